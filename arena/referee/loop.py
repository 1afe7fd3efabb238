"""The one game loop, for engines and people alike."""

import math
from typing import Final

from mypy_extensions import mypyc_attr

from arena.errors import InputError
from arena.processes.faults import EngineError
from arena.referee.adjudication import adjudicate, decided_by_forfeit
from arena.referee.clock import Clock
from arena.referee.jobs import Forfeit, Setup
from arena.referee.player import Player
from arena.referee.scoresheet import Scoresheet
from arena.rules.chance import Rng, rng_from
from arena.rules.game import NO_TIMER, State
from arena.rules.move_texts import Legal
from arena.rules.outcome import Outcome

_NO_CLOCK: Final = math.nan


@mypyc_attr(allow_interpreted_subclasses=True)
class Observer:
    """Whoever watches a game. It is told between turns, so no clock runs for it."""

    def moving(self, state: State, move: int) -> None:
        """This move is about to be applied to `state`."""

    def forfeited(self, forfeit: Forfeit) -> None:
        pass


class GameLoop:
    def __init__(self, setup: Setup, state: State, clocks: list[Clock], luck: str) -> None:
        self.stall: float = setup.timeouts.stall
        self.state = state
        self.clocks = clocks
        self.luck = luck  # the key for the moves that the referee makes
        self.stand_in: Rng | None = None
        self.players: dict[int, Player] = {}  # by seat, of those that have not forfeited
        self.audience: list[Player] = []  # those, and any that have resigned
        self.observers: list[Observer] = []
        self.forfeits: list[Forfeit] = []
        self.forfeited: dict[int, int] = {}
        self.timer_span = NO_TIMER
        self.timer_left: float = 0.0
        self.think_s: list[float] = [0.0] * state.game.players
        self.sheet = Scoresheet()
        self.least_spare: list[float] = [math.inf] * state.game.players  # of a limit, by seat

    def seat(self, seat: int, player: Player) -> None:
        self.players[seat] = player
        self.audience.append(player)

    def forfeit(self, seat: int, error: EngineError, at_start: bool = False) -> None:
        player = self.players.pop(seat, None)
        if player is not None:
            player.leave(error)
            if error.kind != "resign":
                self.audience.remove(player)
        ply = len(self.sheet.texts)
        self.forfeited[seat] = ply
        forfeit = Forfeit(
            seat,
            error.kind,
            ply,
            error.detail,
            error.limit_s,
            error.taken_s,
            error.traffic,
            error.stderr,
            at_start,
            error.cpu_s,
        )
        self.forfeits.append(forfeit)
        for observer in self.observers:
            observer.forfeited(forfeit)

    def running(self) -> bool:
        if self.state.outcome is not None:
            return False
        return not (self.forfeited and decided_by_forfeit(self.state.game.sides, self.forfeited))

    def play(self, opening: list[int]) -> Outcome:
        if self.running():
            for move in opening:
                self.make(move, "o")
        while self.running():
            self.step()
        outcome = adjudicate(self.state, self.forfeited)
        for player in self.audience:
            player.finish(outcome)
        return outcome

    def step(self) -> None:
        """Have the mover, or its stand-in, make one move or forfeit."""
        seat = self.state.to_move
        player = self.players.get(seat)
        if player is None:
            self.stand_in = self.stand_in or rng_from(self.luck, "stand-in")
            self.make(self.stand_in.pick(self.state.legal()), "s")
            return
        try:
            self.take_turn(seat, player)
        except EngineError as error:
            self.forfeit(seat, error)
        player.end_turn()

    def timer(self) -> float:
        """What is left of the game's own timer, or -1 if none runs."""
        state = self.state
        span = state.timer_span() if state.game.timer else NO_TIMER
        if span != self.timer_span:
            self.timer_span, self.timer_left = span, state.game.timer
        return -1.0 if span == NO_TIMER else self.timer_left

    def take_turn(self, seat: int, player: Player) -> None:
        state, clock = self.state, self.clocks[seat]
        timer = self.timer() if player.timed else -1.0
        limit = clock.left + clock.reserve if clock.timed else self.stall
        rings_first = timer >= 0 and (timer <= limit or not clock.timed)
        legal = state.legal_to_send()
        player.think_s, player.retried = 0.0, 0
        player.prompt(state, legal, clock, timer)
        try:
            move = self.await_move(player, legal, clock, timer, timer if rings_first else limit)
            if move is None and not rings_first:
                raise self.too_late(seat, player, limit)
        finally:
            seconds = player.think_s
            self.think_s[seat] = self.think_s[seat] + seconds
            self.timer_left = max(0.0, self.timer_left - seconds)
        clock.charge(seconds, player.starved() if clock.timed and seconds > clock.left else 0.0)
        left = clock.left * 1000 if clock.runs_down and player.timed else _NO_CLOCK
        self.sheet.note("" if move is None else player.info, player.retried)
        if move is None:
            move = state.timer_move(rng_from(self.luck, "timer", len(self.sheet.texts)))
            self.make(move, "t", seconds, left)
            self.call_off(seat, player)
        else:
            if limit - seconds < self.least_spare[seat]:
                self.least_spare[seat] = limit - seconds
            self.make(move, "e", seconds, left)

    def await_move(
        self, player: Player, legal: Legal, clock: Clock, timer: float, limit: float
    ) -> int | None:
        while True:
            text = player.answer(limit)
            if text is None:
                return None
            try:
                return self.judge(text, legal, player, limit)
            except EngineError as error:
                if error.kind != "illegal" or not player.retry(error, clock, timer):
                    raise

    def too_late(self, seat: int, player: Player, limit: float) -> EngineError:
        """The forfeit, with what a dispute about it needs."""
        error = player.overdue("time" if self.clocks[seat].timed else "stall", limit)
        if error.kind != "time":
            return error
        times = self.sheet.think_times(seat)
        error.detail += f". {self.clocks[seat].about_reserve()}. "
        if times:
            error.detail += (
                f"Its {len(times)} other move(s) in this game took {sum(times) / len(times):.3f} s "
                f"on average and {max(times):.3f} s at most, and the closest had "
                f"{max(0.0, self.least_spare[seat]):.3f} s to spare"
            )
        else:
            error.detail += "It had made no other move in this game"
        return error

    def judge(self, text: str, legal: Legal, player: Player, limit: float) -> int:
        if len(text) == len("resign") and text.lower() == "resign":
            raise EngineError("resign", "it resigned", limit, player.think_s)
        try:
            return player.move_in(text, self.state, legal)
        except InputError as error:
            refusal = player.refusal(str(error), limit)
        return self.judge(player.correction(refusal, limit), legal, player, limit)

    def call_off(self, seat: int, player: Player) -> None:
        try:
            player.interrupt()
            self.clocks[seat].deduct(player.think_s)  # or dawdling would be free thinking time
        except EngineError as error:
            if self.state.outcome is None:
                raise
            self.audience.remove(self.players.pop(seat))
            player.leave(error)  # the result stands, but the process is out of step

    def make(
        self,
        move: int,
        source: str,
        think_s: float = 0.0,
        clock_ms: float = _NO_CLOCK,
    ) -> None:
        state = self.state
        for player in self.audience:
            player.witness(state, move)
        for observer in self.observers:
            observer.moving(state, move)
        self.sheet.add(state.game.text(move), state.to_move, source, think_s, clock_ms)
        state.apply(move)
