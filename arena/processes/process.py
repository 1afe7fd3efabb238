"""An engine's process and its pipes.

Invariants: no write blocks, and every buffer is bounded.
"""

import contextlib
import fcntl
import os
import select
import struct
import termios
from typing import Final

from arena.processes import family
from arena.processes.faults import EngineError, VoidError, how_it_ended
from arena.processes.polling import QUICK_S, Poller, Served
from arena.processes.spawn import Guarded
from arena.processes.traffic import Traffic
from arena.protocol.requests import MAX_LINE

# Compiled code looks up an imported name on each call, but not a final one.
read: Final = os.read
write: Final = os.write

STDERR_TAIL: Final = 4096
_CHUNK: Final = 65_536
_MAX_BACKLOG: Final = 16 * 2**20
_THIS_THREAD: Final = 0  # to the scheduler's calls


class Process(Served):
    def __init__(self, poller: Poller, name: str, program: Guarded) -> None:
        super().__init__()
        self.poller = poller
        self.name = name
        self.program = program
        child = program.child
        assert child.stdin and child.stdout and child.stderr
        self.pid: int = child.pid
        self.stdin: int = child.stdin.fileno()
        self.stdout: int = child.stdout.fileno()
        self.stderr: int = child.stderr.fileno()
        for fd in (self.stdin, self.stdout, self.stderr):
            os.set_blocking(fd, False)
        poller.watch(self.stdout, self, select.POLLIN)
        poller.watch(self.stderr, self, select.POLLIN)
        poller.processes.append(self)
        self.unsent = b""
        self.partial = b""
        self.lines: list[str] = []  # the next one last
        self.traffic = Traffic()
        self.stderr_tail = b""
        self.spoke = False  # since the last question
        self.ignored = ""  # about a line since the last question that looked like an answer
        self.overlong = b""  # the start of the line that is coming in, if that is being dropped
        # In a turn in which it may ask, its output is kept until it is wanted, and whoever takes a
        # line adds it to the traffic.
        self.may_ask = False
        self.backlog = bytearray()
        self.lent = (0.0, 0.0)  # how long the referee ran, and waited for a core, in such turns
        self.own_usage: tuple[float, float] | None = None  # the referee's, early in this turn
        self.ended = False
        self.stopped = False
        self.paused = False
        self.was_paused = False  # until the last question
        self.asked = 0  # the length of the last question
        # What it had used at the last question, or a millisecond later if answers were quick, and
        # at the first slow question of those that its clock has run for.
        self.usage_at_question: family.Usage | None = None
        self.usage_at_clock_start: family.Usage | None = None
        self.over_limit = ""  # set by the thread that killed it for that

    def pause(self) -> None:
        if not (self.paused or self.stopped):
            self.paused = True
            self.program.pause()

    def resume(self) -> None:
        if self.paused:
            self.paused = False
            self.program.resume()

    def note_usage(self, unseen: float) -> None:
        """`unseen` is how late we come to look. It gets the benefit of the doubt for that time,
        but for what it is known to have run or waited in it."""
        if self.may_ask and self.own_usage is None:
            self.own_usage = family.own_usage()
        before = self.usage_at_question or self.usage()
        if unseen:
            used = self.usage()
            unseen = max(0.0, unseen - (used.cpu - before.cpu) - used.starved_since(before))
        self.usage_at_question = before._replace(doubt=before.doubt - unseen)
        if self.usage_at_clock_start is None:
            self.usage_at_clock_start = self.usage_at_question

    def usage(self) -> family.Usage:
        """While it answers this engine's questions, the referee counts as a thread of it."""
        used = family.usage(self.pid)
        ran, waited = self.lent_so_far()
        threads = {**used.by_thread, _THIS_THREAD: (ran, waited)} if ran else used.by_thread
        return family.Usage(used.cpu + ran, threads, self.poller.frozen)

    def lent_so_far(self) -> tuple[float, float]:
        if self.own_usage is None:
            return self.lent
        ran, waited = family.own_usage()
        return self.lent[0] + ran - self.own_usage[0], self.lent[1] + waited - self.own_usage[1]

    def cpu_used(self) -> float | None:
        """Since the last question, to within a millisecond. None where the system does not tell."""
        before = self.usage_at_question
        if not os.path.exists("/proc/self/stat"):
            return None
        return 0.0 if before is None else max(0.0, self.usage().cpu - before.cpu)

    def end_asking(self) -> None:
        """Drop the questions that are left."""
        self.may_ask = False
        self.lent, self.own_usage = self.lent_so_far(), None
        self.take_backlog(len(self.backlog))

    def take_backlog(self, size: int) -> bytes:
        was_full = len(self.backlog) >= _MAX_BACKLOG
        data = bytes(self.backlog[:size])
        del self.backlog[:size]
        if was_full and len(self.backlog) < _MAX_BACKLOG and not self.stopped:
            self.poller.watch(self.stdout, self, select.POLLIN)
        return data

    def ask(self, data: bytes) -> None:
        """Start the stopwatch and send. Whatever the engine said unasked is dropped."""
        poller = self.poller
        if self.may_ask:
            self.end_asking()
        self.usage_at_question = None
        if poller.wary:
            poller.wary -= 1
            poller.pause_others(self)
            self.usage_at_question = self.usage()
        if self.lines:
            self.lines.clear()
        self.partial = b""
        self.spoke = False
        self.ignored = ""
        self.was_paused = self.paused
        self.asked = len(data)
        poller.start_watch()
        self.send(data)
        self.resume()  # last, since its threads may take our core once they run

    def ask_again(self, data: bytes) -> None:
        """Send another question on the running stopwatch."""
        self.spoke, self.ignored, self.asked = False, "", len(data)
        self.send(data)

    def question_unread(self) -> bool:
        """Whether all of the last question is still in the pipe, so that nothing can answer it."""
        waiting = fcntl.ioctl(self.stdin, termios.FIONREAD, b"\0\0\0\0")
        return bool(struct.unpack("i", waiting)[0] >= self.asked)

    def send(self, data: bytes) -> None:
        if len(self.unsent):
            self.unsent += data
            self.flush()
        else:
            self.offer(data)
        self.remember(">", data)

    def remember(self, mark: str, data: bytes) -> None:
        self.traffic.add(mark, data)
        if self.poller.logging:
            self.poller.note(self.name, mark, data)

    def flush(self) -> None:
        data, self.unsent = self.unsent, b""
        self.offer(data)
        if not self.unsent:
            self.poller.forget(self.stdin)

    def offer(self, data: bytes) -> None:
        """Write as much as the pipe takes, and keep the rest."""
        try:
            written = write(self.stdin, data) if self.stdin >= 0 else len(data)
        except BlockingIOError:
            written = 0
        except BrokenPipeError:
            written = len(data)  # the end of its output, or the clock, will tell
        if written < len(data):
            self.unsent = data[written:]
            self.poller.watch(self.stdin, self, select.POLLOUT)

    def serve(self, fd: int, awaited: bool) -> None:
        if fd == self.stdin:
            self.flush()
            return
        data = read(fd, _CHUNK)
        if not len(data):
            self.poller.forget(fd)
            self.ended = self.ended or fd == self.stdout
        elif fd == self.stderr:
            self.stderr_tail = (self.stderr_tail + data)[-STDERR_TAIL:]
            if self.poller.logging:
                self.poller.note(self.name, "!", data)
        elif self.may_ask and awaited:
            self.spoke, self.quick = True, False
            if self.lines or self.backlog:
                self.backlog += data
                if len(self.backlog) >= _MAX_BACKLOG:
                    self.poller.forget(fd)
            else:
                self.take_output(data, True)
        else:
            self.remember("<", data)
            self.spoke = True
            self.quick = self.poller.elapsed() < QUICK_S
            # An answer cannot come before its question.
            self.take_output(data, awaited and not len(self.unsent))

    def take_output(self, data: bytes, wanted: bool) -> None:
        if not (len(self.partial) or len(self.overlong)):
            try:
                text = data.decode()  # compiled, this is far quicker than with a handler's name
            except UnicodeDecodeError:
                text = data.decode("utf-8", "replace")
            if text.find("\n") == len(text) - 1:  # one whole line, as nearly always
                if wanted:
                    self.lines = [text]
                return
        lines = (self.partial + data).split(b"\n")
        self.partial = lines.pop()
        if lines and (self.overlong or len(lines[0]) > MAX_LINE):
            # Its first word stays if it may be a question, since each of those gets an answer.
            start, self.overlong = self.overlong or lines[0][:20], b""
            lines[:1] = start.split()[:1] if self.may_ask else []
        if len(self.partial) > MAX_LINE:
            self.partial, self.overlong = b"", self.overlong or self.partial[:20]
        if wanted:
            self.lines = [line.decode("utf-8", "replace") for line in reversed(lines)]

    def next_line(self, limit: float) -> str | None:
        """The next line, or None once `limit` seconds have passed since `ask`."""
        while not self.lines:
            if self.may_ask and self.backlog:
                if not self.poller.worked(self, limit):
                    return None
                self.take_output(self.take_backlog(_CHUNK), True)
            elif self.ended:
                raise self.death()
            elif not self.poller.wait(self, limit):
                return None
        line = self.lines.pop().strip()
        return line[1:] if line.startswith("\ufeff") else line

    def death(self) -> EngineError:
        seconds, cpu = self.poller.elapsed(), self.cpu_used()
        if self.over_limit:
            return EngineError("memory", self.over_limit, None, None, cpu)
        return EngineError("crash", how_it_ended(self.program.child), None, seconds, cpu)

    def close_stdin(self) -> None:
        self.poller.forget(self.stdin)
        self.stdin = -1
        if self.program.child.stdin:
            self.program.child.stdin.close()

    def await_exit(self, limit: float) -> bool:
        """Whether its output ends within `limit` seconds on the stopwatch."""
        with contextlib.suppress(VoidError):
            while not self.ended and self.poller.wait(self, limit):
                pass
        return self.ended

    def stop(self) -> None:
        """End the process and all that it started, at once."""
        if self.stopped:
            return
        self.stopped = self.ended = True
        for fd in (self.stdin, self.stdout, self.stderr):
            self.poller.forget(fd)
        self.poller.processes.remove(self)
        self.program.close()
