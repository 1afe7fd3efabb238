"""What the referee asks of an engine, in whichever dialect. Any method may raise `EngineError`."""

from arena.protocol.narrator import Introduction
from arena.referee.clock import Clock
from arena.referee.jobs import EngineSpec, Timeouts
from arena.referee.process import Process
from arena.rules.game import Game, State
from arena.rules.outcome import Outcome


class Player:
    def __init__(self, spec: EngineSpec, process: Process, timeouts: Timeouts) -> None:
        self.spec = spec
        self.process = process
        self.timeouts = timeouts
        self.identity = ""
        self.info = ""  # what it said of its last move
        self.deals_seen: set[str] = set()

    def greet(self) -> None:
        """Shake hands and set the options."""
        raise NotImplementedError

    def plays(self, game_id: str) -> bool:
        raise NotImplementedError

    def begin(self, game: Game, intro: Introduction, seat: int, seed: int, clock: Clock) -> None:
        """Set up a game, off the clock."""
        raise NotImplementedError

    def witness(self, state: State, move: int) -> None:
        """Note a move, just before it is applied to `state`."""
        raise NotImplementedError

    def prompt(self, state: State, legal: list[int], clock: Clock, timer: float) -> None:
        """Ask for a move, which starts the switchboard's watch."""
        raise NotImplementedError

    def answer(self, limit: float) -> str | None:
        """The move's text, or None once `limit` seconds have passed."""
        raise NotImplementedError

    def interrupt(self) -> None:
        """Call off a prompt, and drop its answer."""
        self.process.send(b"stop\n")
        self.process.board.start_watch()
        if self.answer(self.timeouts.stall) is None:
            raise self.process.silence("stall", "'bestmove' after 'stop'", self.timeouts.stall)

    def finish(self, outcome: Outcome) -> None:
        """Tell how the game ended."""

    def farewell(self) -> None:
        self.process.ask(b"quit\n")
        self.process.close_stdin()
