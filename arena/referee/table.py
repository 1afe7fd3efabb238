"""One game, move by move."""

import math
import struct
from typing import Final

from arena.errors import InputError
from arena.referee.adjudication import adjudicate, decided_by_forfeit
from arena.referee.bench import Bench
from arena.referee.clock import Clock
from arena.referee.faults import EngineError
from arena.referee.jobs import Forfeit, Moves
from arena.referee.player import Player
from arena.rules.chance import Rng, rng_from
from arena.rules.game import NO_TIMER, TIMEOUT, State
from arena.rules.outcome import Outcome

_NO_CLOCK: Final = math.nan


class Table:
    def __init__(self, bench: Bench, state: State, clocks: list[Clock], luck: str) -> None:
        self.bench = bench
        self.board = bench.board
        self.margin: float = bench.setup.margin
        self.stall: float = bench.setup.timeouts.stall
        self.state = state
        self.clocks = clocks
        self.luck = luck
        self.stand_in: Rng | None = None
        self.players: dict[int, Player] = {}  # the seats that are still played by their engine
        self.resigned: list[Player] = []
        self.forfeits: list[Forfeit] = []
        self.forfeited: dict[int, int] = {}
        self.timer_span = NO_TIMER
        self.timer_left: float = 0.0
        self.think_s: list[float] = [0.0] * state.game.players
        self.texts: list[str] = []
        self.movers: list[str] = []
        self.sources: list[str] = []
        self.think_ms: list[float] = []
        self.clock_ms: list[float] = []
        self.infos: list[str] = []

    def forfeit(self, seat: int, error: EngineError, at_start: bool = False) -> None:
        player = self.players.pop(seat, None)
        if player is not None and error.kind == "resign":
            player.process.attach_evidence(error)
            self.resigned.append(player)
        elif player is not None:
            self.bench.expel(player, error)
        ply = len(self.texts)
        self.forfeited[seat] = ply
        self.forfeits.append(
            Forfeit(
                seat,
                error.kind,
                ply,
                error.detail,
                error.limit_s,
                error.taken_s,
                error.traffic,
                error.stderr,
                at_start,
            )
        )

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
        return self.finish()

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

    def finish(self) -> Outcome:
        outcome = adjudicate(self.state, self.forfeited)
        for player in [*self.players.values(), *self.resigned]:
            player.finish(outcome)
        return outcome

    def timer(self) -> float:
        """What is left of the game's own timer, or -1 if none runs."""
        state = self.state
        span = state.timer_span() if state.game.timer else NO_TIMER
        if span != self.timer_span:
            self.timer_span, self.timer_left = span, state.game.timer
        return -1.0 if span == NO_TIMER else self.timer_left

    def take_turn(self, seat: int, player: Player) -> None:
        state, clock, timer = self.state, self.clocks[seat], self.timer()
        limit = clock.left + self.margin if clock.timed else self.stall
        rings_first = timer >= 0 and (timer <= limit or not clock.timed)
        legal = state.legal()
        player.prompt(state, legal, clock, timer)
        text = player.answer(timer if rings_first else limit)
        taken = self.board.elapsed()
        self.think_s[seat] += taken
        self.timer_left = max(0.0, self.timer_left - taken)
        if text is None and not rings_first:
            raise player.process.silence("time" if clock.timed else "stall", "move", limit)
        clock.charge(taken)
        left = clock.left * 1000 if clock.runs_down else _NO_CLOCK
        if text is None:
            self.make(TIMEOUT, "t", taken, left)
            self.call_off(player)
            return
        if text.lower() == "resign":
            raise EngineError("resign", "it resigned", limit, taken)
        try:
            move = state.parse(text, legal)
        except InputError as error:
            raise EngineError("illegal", str(error), limit, taken) from None
        self.make(move, "e", taken, left, player.info)

    def call_off(self, player: Player) -> None:
        try:
            player.interrupt()
        except EngineError as error:
            if self.state.outcome is None:
                raise
            self.bench.expel(player, error)  # the result stands, but the process is out of step
            self.players = {s: other for s, other in self.players.items() if other is not player}

    def make(
        self,
        move: int,
        source: str,
        think_s: float = 0.0,
        clock_ms: float = _NO_CLOCK,
        info: str = "",
    ) -> None:
        state = self.state
        for player in self.players.values():
            player.witness(state, move)
        for player in self.resigned:
            player.witness(state, move)
        self.texts.append(state.game.text(move))
        self.movers.append(chr(48 + state.to_move))
        self.sources.append(source)
        self.think_ms.append(think_s * 1000)
        self.clock_ms.append(clock_ms)
        self.infos.append(info)
        state.apply(move)

    def packed_moves(self) -> Moves:
        floats = f"<{len(self.texts)}f"
        return Moves(
            " ".join(self.texts),
            "".join(self.movers),
            "".join(self.sources),
            struct.pack(floats, *self.think_ms),
            struct.pack(floats, *self.clock_ms),
            "\n".join(self.infos) if any(self.infos) else "",
        )
