"""Serves the questions of a bot that looks ahead, on that bot's clock.

The work is done in slices of a millisecond, and only while the bot takes its answers. The log and a
forfeit's evidence keep just a turn's first exchanges, its first refusal and its last exchange.
"""

from collections.abc import Callable
from time import monotonic
from typing import Final

from librt.strings import BytesWriter

from arena.processes.process import Process
from arena.protocol.lookahead import FORMS, Lookahead
from arena.rules.game import View

_SLICE_S: Final = 0.001
_BATCH_BYTES: Final = 32_768  # half a pipe
_SHOWN: Final = 2


def _question_in(line: str) -> list[str]:
    """The words of a question, and none for any other line."""
    words = line.split()
    if words and words[0] not in FORMS:
        words[0] = words[0].lower()
        if words[0] not in FORMS:
            return []
    return words


class Questions:
    def __init__(self, process: Process, lookahead: Lookahead) -> None:
        self.process = process
        self.lookahead = lookahead
        self.waiting: list[str] = []  # the words of the question to be answered next, if any
        self.answered = 0  # in this turn
        self.refusal = ""  # the first of this turn
        self.unshown = 0  # exchanges since the last one that was shown
        self.last_question: list[str] = []
        self.last_batch = b""  # of answers
        self.copy_to: Callable[[bytes], object] | None = None  # is given all the answers

    def begin_turn(self, view: View) -> None:
        self.lookahead.begin_turn(view)
        self.waiting, self.answered, self.refusal = [], 0, ""

    def other_line(self, limit: float) -> str | None:
        """The next line that is no question, or None once `limit` seconds have passed."""
        while self.serve(limit):
            line = self.process.next_line(limit)
            if line is None:
                break
            self.waiting = _question_in(line)
            if not self.waiting:
                if line[:4] != "info":  # which may come after every question
                    self.show()
                self.process.remember("<", line.encode() or b"\n")
                return line
        return None

    def serve(self, limit: float) -> bool:
        """Answer the waiting question, and all that came with it. False if `limit` comes first."""
        process = self.process
        poller = process.poller
        while self.waiting:
            if process.ended:
                raise process.death()
            if process.unsent:
                in_time = poller.wait(process, limit)
            else:
                self.answer_some(poller.now + _SLICE_S)
                in_time = poller.worked(process, limit)
            if not in_time:
                return False
        return True

    def answer_some(self, until: float) -> None:
        out, lines, show = BytesWriter(), self.process.lines, False
        while self.waiting and not show:
            start = len(out)
            if not self.lookahead.answer(self.waiting, out, until):
                break
            self.answered += 1
            self.unshown += 1
            self.last_question = self.waiting
            show = self.answered <= _SHOWN
            if out[start] == ord("r") and not self.refusal:
                show, self.refusal = True, out.getvalue()[start:].decode().strip()
            self.waiting = _question_in(lines[-1]) if lines else []
            if self.waiting:
                lines.pop()
                if len(out) > _BATCH_BYTES or monotonic() > until:
                    break
        if len(out):
            self.last_batch = out.getvalue()
            self.process.offer(self.last_batch)
            if self.copy_to is not None:
                self.copy_to(self.last_batch)
        if show:
            self.show()

    def show(self) -> None:
        """Add the last exchange to the traffic, if it is not there yet."""
        process = self.process
        if self.unshown > 1:
            process.remember("#", f"{self.unshown - 1:,} more answered, and then:".encode())
        if self.unshown:
            process.remember("<", " ".join(self.last_question).encode())
            process.remember(">", self.last_batch[:-1].rpartition(b"\n")[2])
        self.unshown = 0

    def remark(self) -> str:
        """What its questions may have to do with a forfeit on time."""
        remark = f"; {self.answered:,} question(s) had been answered" if self.answered else ""
        if self.refusal:
            remark += f"; one answer was {self.refusal!r}"
        if self.waiting and not self.process.unsent:
            remark += f"; the arena was at work on {' '.join(self.waiting)!r:.60}, on its clock"
        return remark

    def show_end(self) -> None:
        """The turn has ended in a forfeit."""
        self.show()
        if self.waiting:
            self.process.remember("<", " ".join(self.waiting).encode())
