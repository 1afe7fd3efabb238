"""A player that is a process, in whichever protocol."""

from arena.processes import evidence, family
from arena.processes.faults import EngineError, VoidError
from arena.processes.polling import SLICE_S
from arena.processes.process import Process
from arena.processes.spec import EngineSpec
from arena.protocol.handshake import Handshake
from arena.protocol.narrator import Introduction
from arena.referee.clock import Clock
from arena.referee.jobs import Timeouts
from arena.referee.player import Player
from arena.rules.game import Game


class Engine(Player):
    def __init__(self, spec: EngineSpec, process: Process, timeouts: Timeouts) -> None:
        super().__init__()
        self.timed = True
        self.spec = spec
        self.process = process
        self.timeouts = timeouts
        self.handshake = Handshake()
        self.deals_seen: set[str] = set()
        self.prompted = False  # in this game
        self.may_void = False  # whether its `unavailable` makes a game void, and is no forfeit

    def greet(self) -> None:
        """Shake hands."""
        raise NotImplementedError

    def configure(self, options: dict[str, str]) -> None:
        """Set those of the options that do not have these values yet."""

    def plays(self, game_id: str) -> bool:
        raise NotImplementedError

    def advice(self, clock: Clock) -> str:
        """What its owner should know before it plays under this clock, if anything."""
        return ""

    def begin(self, game: Game, intro: Introduction, seat: int, seed: int, clock: Clock) -> None:
        """Set up a game, off the clock."""
        raise NotImplementedError

    def catch_up(self) -> None:
        """Wait until it has dealt with all that it was sent before it was paused."""

    def read_answer(self, limit: float) -> str | None:
        raise NotImplementedError

    def ask_for_move(self, question: bytes, clock: Clock) -> None:
        if not (clock.runs_down and self.prompted):
            self.process.usage_at_clock_start = None
        self.prompted = True
        self.process.ask(question)

    def answer(self, limit: float) -> str | None:
        text = self.read_answer(limit)
        self.think_s = self.process.poller.elapsed()
        return text

    def silence(self, kind: str, awaited: str, limit: float) -> EngineError:
        """The error for a move that did not come."""
        return evidence.silence(self.process, kind, awaited, limit)

    def starved(self) -> float:
        before = self.process.usage_at_question
        return 0.0 if before is None else self.process.usage().starved_since(before)

    def overdue(self, kind: str, limit: float) -> EngineError:
        """Raises `VoidError` if it would have been in time, had the machine given it a core.

        To find that out, it gets as much longer as it had to wait for one.
        """
        process = self.process
        forfeit = self.silence(kind, "move", limit)
        start = process.usage_at_clock_start
        if start is None or forfeit.kind != kind:
            return forfeit
        before, looked = process.usage(), process.poller.elapsed()
        while True:
            try:
                answered = self.read_answer(looked + SLICE_S) is not None
            except EngineError:
                return forfeit
            now, elapsed = process.usage(), process.poller.elapsed()
            starved = now.starved_since(start)
            if answered and elapsed - starved <= limit:
                raise VoidError(
                    f"the machine was too busy, and {self.spec.name} waited {starved:.2f} s for a "
                    "core while its clock ran"
                )
            if answered or not family.wants_a_core(process.pid):
                if elapsed - starved > limit:
                    return forfeit
            # Linux reports a wait only once it is over. If it has run since we last looked, then
            # its waits are known up to that time.
            elif now.cpu > before.cpu and looked - starved > limit:
                return forfeit
            before, looked = now, elapsed

    def interrupt(self) -> None:
        self.process.send(b"stop\n")
        self.process.poller.start_watch()
        if self.answer(self.timeouts.stall) is None:
            raise self.silence("stall", "'bestmove' after 'stop'", self.timeouts.stall)

    def leave(self, error: EngineError) -> None:
        evidence.attach(self.process, error)
        self.process.may_run = False
        if error.kind != "resign":  # after any other fault, a late reply could reach the next game
            self.process.stop()

    def farewell(self) -> None:
        self.process.may_run = True
        self.process.ask(b"quit\n")
        self.process.close_stdin()
