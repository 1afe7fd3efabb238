"""The arena's end of HAI."""

from typing import Final

from librt.strings import BytesWriter

from arena.errors import InputError
from arena.games.registry import canonical_id
from arena.protocol.handshake import PROTOCOL_VERSION
from arena.protocol.info import about_move
from arena.protocol.narrator import Introduction, Narrator
from arena.referee.clock import Clock
from arena.referee.engine import Engine
from arena.referee.faults import EngineError
from arena.referee.jobs import EngineSpec, Timeouts
from arena.referee.process import Process
from arena.rules.game import Game, State
from arena.rules.outcome import Outcome

MAX_INFO: Final = 500
_MAX_INFO_LINES: Final = 1000


class HaiEngine(Engine):
    def __init__(self, spec: EngineSpec, process: Process, timeouts: Timeouts) -> None:
        super().__init__(spec, process, timeouts)
        self.narrator: Narrator  # from `begin` on
        self.options: dict[str, str] = {}  # as last set
        self.infos: list[str] = []
        self.last_answer = ""
        self.repeated = False  # whether the last answer is the same as the one before
        self.unanswered = 0  # so many `isready` lines

    def greet(self) -> None:
        process, limit = self.process, self.timeouts.start
        process.ask(f"hai {PROTOCOL_VERSION}\n".encode())
        while True:
            line = process.next_line(limit)
            if line is None:
                raise process.silence("stall", "'haiok'", limit)
            if self.handshake.take(line):
                return
            process.pass_over(line, "haiok")

    def configure(self, options: dict[str, str]) -> None:
        if options == self.options:
            return
        changed = {name: text for name, text in options.items() if self.options.get(name) != text}
        try:
            self.process.send(self.handshake.settings(changed).encode())
        except InputError as error:
            raise EngineError("crash", str(error)) from None
        self.options = options

    def plays(self, game_id: str) -> bool:
        games = self.handshake.games
        return not games or game_id in [canonical_id(name) for name in games]

    def begin(self, game: Game, intro: Introduction, seat: int, seed: int, clock: Clock) -> None:
        self.narrator = Narrator(intro, seat, self.handshake.wants)
        self.last_answer = ""
        self.synchronise(intro.lines(seat, seed))

    def catch_up(self) -> None:
        self.synchronise("")

    def synchronise(self, lines: str) -> None:
        """Send some lines, and wait until the engine has read them."""
        limit = self.timeouts.ready
        self.unanswered = 0  # `ask` drops what has come so far
        self.process.ask(f"{lines}isready\n".encode())
        while True:
            line = self.process.next_line(limit)
            if line is None:
                raise self.process.silence("stall", "'readyok'", limit)
            if line.lower() == "readyok":
                return
            self.process.pass_over(line, "readyok")

    def witness(self, state: State, move: int) -> None:
        self.narrator.witness(state, move)

    def prompt(self, state: State, legal: list[int], clock: Clock, timer: float) -> None:
        out = BytesWriter()
        self.narrator.write_turn(out, state, legal)
        clock.write_go(out, timer)
        self.ask_for_move(out.getvalue(), clock)

    def read_answer(self, limit: float) -> str | None:
        process = self.process
        while True:
            line = process.next_line(limit)
            if line is None:
                return None
            move = self.take_line(line)
            if move is None:
                continue
            self.repeated = move == self.last_answer
            if (self.repeated or process.was_paused) and process.question_unread():
                process.ignored = (
                    f"{line!r:.60} was ignored, since it came before the 'go' was read"
                )
                self.infos.clear()
                continue
            return self.accept(move)

    def take_line(self, line: str) -> str | None:
        """The move, if this is a `bestmove` line."""
        if line.startswith("bestmove ") and line[9:].isalnum():  # nearly always, and quick
            return line[9:]
        words = line.split(None, 2)
        word = words[0].lower() if words else ""
        if word == "bestmove":
            return words[1] if len(words) > 1 else ""
        if word == "readyok" and self.unanswered:
            self.unanswered -= 1
            return None
        if word == "info":
            if len(self.infos) >= _MAX_INFO_LINES:
                del self.infos[: _MAX_INFO_LINES // 2]
            self.infos.append(line[4 : 5 + MAX_INFO])
        self.process.pass_over(line, "bestmove")
        return None

    def accept(self, move: str) -> str:
        self.last_answer, self.info = move, ""
        if self.infos:
            self.info = about_move(self.infos, move)
            self.infos.clear()
        return move

    def correction(self, refusal: EngineError, limit: float) -> str:
        """A repeated answer may be a second `bestmove` for the last `go`, with ours to follow."""
        if not self.repeated:
            raise refusal
        self.repeated = False
        self.unanswered += 1
        self.process.send(b"isready\n")
        while self.unanswered:
            line = self.process.next_line(limit)
            if line is None:
                break
            move = self.take_line(line)
            if move is not None:
                self.taken = self.process.poller.elapsed()
                return self.accept(move)
        refusal.detail += "; this 'bestmove' repeats its last, and each 'go' gets only one"
        raise refusal

    def finish(self, outcome: Outcome) -> None:
        self.process.send(self.narrator.ending(outcome).encode())
        self.process.resume()
