"""The checks of `arena check`. Each runs on a fresh process, so one fault hides no other."""

import contextlib
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from arena.errors import ArenaError, InputError
from arena.games.registry import OPENSPIEL, canonical_id, find_spec, game_ids
from arena.processes.faults import MAX_VOIDS, EngineError, VoidError
from arena.processes.spec import EngineSpec
from arena.protocol.handshake import LOOKAHEAD
from arena.protocol.lookahead import REFUSED_MOVE
from arena.protocol.narrator import Introduction
from arena.protocol.time_control import TimeControl
from arena.referee.adjudication import adjudicate
from arena.referee.clock import Clock
from arena.referee.hai import HaiEngine
from arena.referee.jobs import Setup, Timeouts
from arena.referee.warm import WarmEngines
from arena.rules.chance import Rng
from arena.rules.game import Game, State

_BRISK = TimeControl(move=0.05)
_GRACE_S = 0.25
_SECONDS_PER_GAME = 0.75  # a slow bot is not taken to the end of a long game
_QUIT_S = 2.0
_HOW_TO_PLAY = (
    "Answer each 'go' in time with one 'bestmove' and a word of the last 'legal' line, and stay "
    "for the next game. Name the games you play in a 'games' line."
)
MARGIN = "margin"  # the check that only warns, since a longer clock may suit the bot
_HOW_TO_SPARE = "Answer within the time that 'go' gives, and keep the margin for accidents."
_HOW_TO_ASK = (
    "Put 'lookahead' in the 'wants' line. Ask only between 'go' and 'bestmove', as in 'try 0 a1 "
    "b2': a world's number, then the whole line of play from the present position. Read one answer "
    "for each question, and pass over other lines, such as 'stop'."
)


class Finding(NamedTuple):
    check: str
    fault: EngineError | None
    remedy: str


class ConductCheck:
    def __init__(self, spec: EngineSpec, patience: float, setup: Setup | None = None) -> None:
        self.spec = spec
        self.patience = patience
        timeouts = Timeouts(patience, patience, patience)
        self.engines = WarmEngines(setup or Setup({spec.name: spec}, {}, timeouts=timeouts))
        self.claimed: list[str] = []
        self.looks_ahead = False
        self.rng = Rng(1)
        self.grace = _GRACE_S
        self.warnings: list[Finding] = []

    def findings(self, games: list[str]) -> Iterator[Finding]:
        with contextlib.closing(self.engines):
            handshake = self._run(
                "handshake",
                self._handshake,
                "Answer the line 'hai 1' with the line 'haiok', and flush stdout after each line.",
            )
            yield handshake
            if handshake.fault:
                return
            games = games or self.claimed or game_ids()
            yield self._run(
                "options",
                self._options,
                "Take 'setoption' for each declared option, give each a default within its range, "
                "and answer 'isready' with 'readyok'.",
            )
            if self.looks_ahead:
                yield self._run(
                    LOOKAHEAD, partial(self._play, games[0], _BRISK, strict=True), _HOW_TO_ASK
                )
            for game in games:
                yield self._run(f"game {game}", partial(self._play, game, _BRISK), _HOW_TO_PLAY)
            clocks = {"time": TimeControl(2, 0.02), "movetime": TimeControl(move=0.2)}
            for name, control in {**clocks, "nodes": TimeControl(nodes=100)}.items():
                yield self._run(
                    f"clock {name}",
                    partial(self._play, games[0], control),
                    "'go' may carry 'time' and 'inc', or 'movetime', or 'nodes' alone. Times are "
                    "in milliseconds. Keep within whichever is there.",
                )
            yield self._run(
                "stop",
                partial(self._stop, games[0]),
                "Each 'go' gets exactly one 'bestmove', with or without a 'stop'. Ignore a 'stop' "
                "that comes after your answer, or among the answers to your questions.",
            )
            yield self._run(
                "unknown lines",
                partial(self._unknown, games[0]),
                "Ignore empty lines and lines whose first word you do not know, however long.",
            )
            yield self._run("quit", self._quit, "Exit on the line 'quit'.")
            yield from self.warnings[:1]

    def in_games(self, games: dict[str, Game]) -> Iterator[Finding]:
        """Only whether it plays these games, by label, under the setup's own clocks."""
        setup = self.engines.setup
        self.grace = setup.margin
        with contextlib.closing(self.engines):
            for label, game in games.items() if self.spec.protocol == "hai" else ():
                control = self.spec.time or setup.labels[label].time
                yield self._run(f"game {label}", partial(self._play, game, control), _HOW_TO_PLAY)
            yield from self.warnings[:1]

    def _run(self, name: str, check: Callable[[HaiEngine], None], remedy: str) -> Finding:
        for _ in range(MAX_VOIDS):
            try:
                player = self.engines.launch(self.spec)
            except EngineError as error:
                return Finding(name, error, "Give a command that starts the bot.")
            assert isinstance(player, HaiEngine)
            try:
                player.greet()
                player.configure(self.spec.options)
                check(player)
                return Finding(name, None, remedy)
            except EngineError as error:
                player.leave(error)
                return Finding(name, error, _HOW_TO_ASK if player.stray else remedy)
            except VoidError as error:
                cause = str(error)
            finally:
                self.engines.abandon_game()
        raise ArenaError(f"the check '{name}' was void {MAX_VOIDS} times: {cause}")

    def _handshake(self, player: HaiEngine) -> None:
        known, self.looks_ahead = game_ids(), LOOKAHEAD in player.handshake.wants
        named = map(canonical_id, player.handshake.games)
        self.claimed = [game for game in named if game in known or game.startswith(OPENSPIEL)]
        if player.handshake.games and not self.claimed:
            raise EngineError("crash", f"its 'games' line names none of: {' '.join(known)}")

    def _options(self, player: HaiEngine) -> None:
        options = [
            option
            for option in player.handshake.options.values()
            if option.default and option.kind != "button"
        ]
        try:
            player.synchronise("".join(option.setting(option.default) for option in options))
        except InputError as error:
            raise EngineError("crash", f"the default of its {error}") from None

    def _begin(self, player: HaiEngine, game: str | Game, seat: int, clock: Clock) -> State:
        if isinstance(game, str):
            spec = find_spec(game)
            game = spec.load(2 if 2 in spec.players else spec.players[0], {})
        if not player.plays(game.id):
            raise EngineError("crash", f"its 'games' line does not name {game.id}")
        player.begin(game, Introduction(game), seat % game.players, 1, clock)
        return game.start(f"check {seat}")

    def _answer(self, player: HaiEngine, limit: float) -> str:
        text = player.answer(limit)
        if text is None:
            raise player.overdue("time", limit)
        return text

    def _no_second_answer(self, player: HaiEngine, seconds: float) -> None:
        self.engines.poller.start_watch()
        player.last_answer = ""
        player.end_turn()
        if player.read_answer(seconds) is not None:
            raise EngineError("illegal", "it sent a second 'bestmove' for one 'go'")
        if player.stray and player.questions:
            raise EngineError("illegal", player.stray)

    def _move(self, player: HaiEngine, state: State, clock: Clock) -> int | None:
        """The bot's move, or None if it resigns."""
        legal, timer = state.legal_to_send(), state.game.timer if state.timer_runs() else -1
        player.retried = 0
        player.prompt(state, legal, clock, timer)
        while True:
            text = self._answer(player, clock.left + self.grace if clock.timed else self.patience)
            try:
                move = None if text.lower() == "resign" else player.move_in(text, state, legal)
            except InputError as error:
                refusal = player.refusal(str(error), None)
                if not player.retry(refusal, clock, timer):
                    raise refusal from None
            else:
                clock.charge(player.think_s, player.starved())
                return move

    def _no_refusal(self, player: HaiEngine, game: Game) -> None:
        """With secrets, a line of play that fits one world may well be refused in another."""
        refusal = player.questions.refusal if player.questions else ""
        if refusal and not (game.hidden and refusal.startswith(REFUSED_MOVE)):
            raise EngineError("illegal", f"a question was answered with {refusal!r}")

    def _play(
        self, game: str | Game, control: TimeControl, player: HaiEngine, strict: bool = False
    ) -> None:
        """`strict` takes a refused question for a fault."""
        for turn in range(2):
            clock = Clock(control)
            state = self._begin(player, game, turn, clock)
            seat, answers = player.narrator.seat, 0
            deadline = time.monotonic() + _SECONDS_PER_GAME
            while state.outcome is None and (time.monotonic() < deadline or answers < 2):
                move: int | None = state.random_move(self.rng)
                if state.to_move == seat:
                    move, answers = self._move(player, state, clock), answers + 1
                    if strict:
                        self._no_refusal(player, state.game)
                    self._no_second_answer(player, 0.02 if answers == 1 else 0)
                if move is None:
                    break
                player.witness(state, move)
                state.apply(move)
            player.finish(adjudicate(state, {} if state.outcome else {seat: 0}))
            if clock.late_moves > max(1, answers // 2):
                detail = (
                    f"it lives on the margin: {clock.late_moves} of its {answers} moves at "
                    f"{control} came late. Late moves use up that reserve, and then it forfeits"
                )
                self.warnings.append(Finding(MARGIN, EngineError("time", detail), _HOW_TO_SPARE))

    def _stop(self, game_id: str, player: HaiEngine) -> None:
        clock = Clock(TimeControl(move=1.0))
        state = self._begin(player, game_id, 0, clock)
        player.prompt(state, state.legal(), clock, 0.05)
        player.process.send(b"stop\n")
        self._answer(player, self.patience)
        self._no_second_answer(player, 0.2)

    def _unknown(self, game_id: str, player: HaiEngine) -> None:
        player.synchronise(f"future 1 2 3\n\ngolden é\nlegalese {'x ' * 20_000}\n")
        clock = Clock(_BRISK)
        self._move(player, self._begin(player, game_id, 0, clock), clock)

    def _quit(self, player: HaiEngine) -> None:
        player.process.ask(b"quit\n")
        if not player.process.await_exit(_QUIT_S):
            raise EngineError("stall", f"it was still running {_QUIT_S:g} s after 'quit'")
