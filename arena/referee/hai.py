"""The arena's end of HAI."""

from typing import Final

from librt.strings import BytesWriter

from arena.errors import InputError
from arena.games.registry import canonical_id
from arena.protocol.handshake import PROTOCOL_VERSION, Handshake
from arena.protocol.narrator import Introduction, Narrator
from arena.referee.clock import Clock
from arena.referee.faults import EngineError
from arena.referee.jobs import EngineSpec, Timeouts
from arena.referee.player import Player
from arena.referee.process import Process
from arena.rules.game import Game, State
from arena.rules.outcome import Outcome

MAX_INFO: Final = 500


class HaiPlayer(Player):
    def __init__(self, spec: EngineSpec, process: Process, timeouts: Timeouts) -> None:
        super().__init__(spec, process, timeouts)
        self.handshake = Handshake()
        self.narrator: Narrator  # from `begin` on

    def greet(self) -> None:
        process, limit = self.process, self.timeouts.start
        process.ask(f"hai {PROTOCOL_VERSION}\n".encode())
        while True:
            line = process.next_line(limit)
            if line is None:
                raise process.silence("stall", "'haiok'", limit)
            if self.handshake.take(line):
                break
        self.identity = self.handshake.name
        try:
            settings = self.handshake.settings(self.spec.options)
        except InputError as error:
            raise EngineError("crash", str(error)) from None
        if settings:
            process.send(settings.encode())

    def plays(self, game_id: str) -> bool:
        games = self.handshake.games
        return not games or game_id in [canonical_id(name) for name in games]

    def begin(self, game: Game, intro: Introduction, seat: int, seed: int, clock: Clock) -> None:
        self.narrator = Narrator(intro, seat, self.handshake.wants)
        self.synchronise(intro.lines(seat, seed))

    def synchronise(self, lines: str) -> None:
        """Send some lines, and wait until the engine has read them."""
        limit = self.timeouts.ready
        self.process.ask(f"{lines}isready\n".encode())
        while True:
            line = self.process.next_line(limit)
            if line is None:
                raise self.process.silence("stall", "'readyok'", limit)
            if line.lower() == "readyok":
                return

    def witness(self, state: State, move: int) -> None:
        self.narrator.witness(state, move)

    def prompt(self, state: State, legal: list[int], clock: Clock, timer: float) -> None:
        self.info = ""
        out = BytesWriter()
        self.narrator.write_turn(out, state, legal)
        clock.write_go(out, timer)
        self.process.ask(out.getvalue())

    def answer(self, limit: float) -> str | None:
        while True:
            line = self.process.next_line(limit)
            if line is None:
                return None
            if line.startswith("bestmove ") and line[9:].isalnum():  # nearly always, and quick
                return line[9:]
            words = line.split(None, 2)
            word = words[0].lower() if words else ""
            if word == "bestmove":
                return words[1] if len(words) > 1 else ""
            if word == "info":
                info = " ".join(line[4 : 5 + MAX_INFO].split())
                # A remark must not push out the figures of the search.
                if not self.info or self.info.startswith("string") or not info.startswith("string"):
                    self.info = info

    def finish(self, outcome: Outcome) -> None:
        self.process.send(self.narrator.ending(outcome).encode())
