"""The arena's end of HAI."""

import re
from typing import Final

from librt.strings import BytesWriter

from arena.errors import InputError
from arena.games.registry import canonical_id
from arena.processes import evidence
from arena.processes.faults import EngineError, VoidError
from arena.processes.process import Process
from arena.processes.spec import EngineSpec
from arena.protocol.handshake import LOOKAHEAD, PROTOCOL_VERSION
from arena.protocol.info import about_move, stored_part, with_earlier_tries
from arena.protocol.lookahead import FORMS, Lookahead
from arena.protocol.narrator import Introduction, Narrator
from arena.protocol.requests import one_line
from arena.referee.clock import Clock
from arena.referee.engine import Engine
from arena.referee.jobs import Timeouts
from arena.referee.questions import Questions
from arena.rules.game import Game, State
from arena.rules.move_texts import Legal
from arena.rules.outcome import Outcome

_MAX_INFO_LINES: Final = 1000
_MAX_CAUSE: Final = 1000
_QUESTION: Final = re.compile(rf"({'|'.join(FORMS)}) \d")  # and not just chatter that starts so


class HaiEngine(Engine):
    def __init__(self, spec: EngineSpec, process: Process, timeouts: Timeouts) -> None:
        super().__init__(spec, process, timeouts)
        self.narrator: Narrator  # from `begin` on
        self.questions: Questions | None = None  # if it looks ahead
        self.stray = ""  # about the last question of this game that was ignored
        self.options: dict[str, str] = {}  # as last set
        self.out = BytesWriter()  # for each prompt, so that it need not grow again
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
                raise evidence.silence(process, "stall", "'haiok'", limit)
            if self.handshake.take(line):
                return
            evidence.pass_over(process, line, "haiok")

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
        self.last_answer = self.stray = ""
        if LOOKAHEAD in self.handshake.wants:
            if not self.spec.lookahead:
                raise EngineError("crash", "it wants 'lookahead', which this tournament forbids")
            if not game.can_rebuild():
                raise EngineError(
                    "crash",
                    f"it wants 'lookahead', and {game.id} cannot rebuild a position from what one "
                    f"seat sees: {game.why_no_rebuild()}",
                )
            self.questions = Questions(self.process, Lookahead(game, intro, seat, seed))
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
                raise evidence.silence(self.process, "stall", "'readyok'", limit)
            if line.lower() == "readyok":
                return
            self.pass_over(line, "readyok")

    def pass_over(self, line: str, awaited: str) -> None:
        """For a line that is not the awaited one."""
        word, *rest = line.split(None, 1) or [""]
        if word.lower() == "unavailable":
            cause = f"is unavailable: {one_line(''.join(rest))[:_MAX_CAUSE] or 'it gave no cause'}"
            if self.may_void:
                raise VoidError(f"{self.spec.name} {cause}", self.spec.name)
            raise EngineError("crash", f"it {cause}")
        evidence.pass_over(self.process, line, awaited)
        if _QUESTION.match(line):
            self.stray = self.process.ignored = f"the question {line!r:.60} was ignored, since " + (
                "its 'wants' line lacks 'lookahead'"
                if self.questions is None
                else "it did not come between 'go' and 'bestmove'"
            )

    def witness(self, state: State, move: int) -> None:
        self.narrator.witness(state, move)

    def prompt(self, state: State, legal: Legal, clock: Clock, timer: float) -> None:
        out = self.out
        out.truncate(0)
        self.narrator.write_turn(out, state, legal)
        clock.write_go(out, timer)
        questions = self.questions
        if questions is not None:
            questions.begin_turn(state.view(self.narrator.seat))
        self.ask_for_move(out.getvalue(), clock)
        self.process.may_ask = questions is not None

    def retry(self, refusal: EngineError, clock: Clock, timer: float) -> bool:
        if self.retried >= self.spec.retries:
            if self.retried:
                refusal.detail += f"; it had been asked again {self.retried} time(s)"
            return False
        self.retried += 1
        out = BytesWriter()
        out.write(f"illegal {one_line(refusal.detail)}\n".encode("utf-8", "replace"))
        clock.write_go_again(out, timer, self.think_s)
        self.process.ask_again(out.getvalue())
        return True

    def next_line(self, limit: float) -> str | None:
        """The next line of a turn that is no question. Those are answered meanwhile."""
        process, questions = self.process, self.questions
        if questions is None or not process.may_ask:
            return process.next_line(limit)
        return questions.other_line(limit)

    def read_answer(self, limit: float) -> str | None:
        process = self.process
        while True:
            line = self.next_line(limit)
            if line is None:
                return None
            move = self.take_line(line)
            if move is None:
                continue
            self.repeated = move == self.last_answer
            if (self.repeated or process.was_paused) and self.go_unread():
                process.ignored = (
                    f"{line!r:.60} was ignored, since it came before the 'go' was read"
                )
                self.infos.clear()
                continue
            return self.accept(move)

    def go_unread(self) -> bool:
        asked = self.questions is not None and self.questions.answered > 0
        return not asked and self.process.question_unread()

    def take_line(self, line: str) -> str | None:
        """The move, if this is a `bestmove` line."""
        move = line[9:]
        if line.startswith("bestmove ") and " " not in move and move.isprintable():  # nearly always
            self.said = ""
            return move
        words = line.split(None, 2)
        word = words[0].lower() if words else ""
        if word == "bestmove":
            self.said = line[8:].strip() if len(words) > 2 else ""
            return words[1] if len(words) > 1 else ""
        if word == "readyok" and self.unanswered:
            self.unanswered -= 1
            return None
        if word == "info":
            if len(self.infos) >= _MAX_INFO_LINES:
                del self.infos[: _MAX_INFO_LINES // 2]
            self.infos.append(stored_part(line[4:]))
        self.pass_over(line, "bestmove")
        return None

    def accept(self, move: str) -> str:
        earlier, self.last_answer, self.info = self.info, move, ""
        if self.infos:
            self.info = about_move(self.infos, move)
            self.infos.clear()
        if self.retried:
            self.info = with_earlier_tries(self.info, earlier)
        return move

    def correction(self, refusal: EngineError, limit: float) -> str:
        """A repeated answer may be a second `bestmove` for the last `go`, with ours to follow."""
        if not self.repeated:
            raise refusal
        self.repeated = False
        self.unanswered += 1
        self.process.send(b"isready\n")
        while self.unanswered:
            line = self.next_line(limit)
            if line is None:
                break
            move = self.take_line(line)
            if move is not None:
                self.think_s = self.process.poller.elapsed()
                return self.accept(move)
        if not self.retried:
            refusal.detail += "; this 'bestmove' repeats its last, and each 'go' gets only one"
        raise refusal

    def end_turn(self) -> None:
        if self.process.may_ask:
            self.process.end_asking()

    def silence(self, kind: str, awaited: str, limit: float) -> EngineError:
        error = super().silence(kind, awaited, limit)
        if self.questions is not None:
            error.detail += self.questions.remark()
        return error

    def leave(self, error: EngineError) -> None:
        if self.questions is not None:
            self.questions.show_end()
        super().leave(error)

    def finish(self, outcome: Outcome) -> None:
        self.process.send(self.narrator.ending(outcome).encode())
        self.process.resume()
