"""An engine's process and its pipes.

Invariants: no write blocks; all live engines' output is drained while any one is awaited; every
buffer is bounded; and while one engine is awaited, the others are paused.

Pausing costs more than a quick move does. So the others are paused only once a wait has lasted a
millisecond, and from then on before each question, until several answers in a row were quick.
"""

import contextlib
import fcntl
import os
import select
import signal
import struct
import subprocess
import termios
import time
from typing import Final

from arena.processes import family
from arena.processes.faults import EngineError, VoidError
from arena.processes.spawn import Guarded
from arena.processes.traffic import Traffic
from arena.protocol.requests import MAX_LINE

# Compiled code looks up an imported name on each call, but not a final one.
read: Final = os.read
write: Final = os.write
monotonic: Final = time.monotonic
sched_yield: Final = os.sched_yield

STDERR_TAIL: Final = 4096
MAX_GAME_LOG: Final = 4 * 2**20
SLICE_S: Final = 0.025
_CHUNK: Final = 65_536
_MAX_BACKLOG: Final = 16 * 2**20
_LATE_S: Final = 0.005  # waking later than this is the machine's doing, and costs no engine time
_SUSPENDED_S: Final = 0.5
_QUICK_S: Final = 50e-6  # for an answer this quick, sleeping and waking cost more than waiting
_SLOW_S: Final = 0.00099  # `poll` rounds it up to a millisecond
_QUICK_ANSWERS: Final = 4
_THIS_THREAD: Final = 0  # to the scheduler's calls
_SIGNALLED: Final = 128  # a sandbox or a shell exits with this plus the signal that ended its child


def _own_usage() -> tuple[float, float]:
    """The seconds for which this thread has run, and those for which it has waited for a core."""
    figures = family.read_proc("thread-self/schedstat").split()
    return time.thread_time(), int(figures[1]) / 1e9 if figures else 0.0


class Poller:
    """Serves the pipes of all live engines, and keeps the stopwatch."""

    def __init__(self, logging: bool) -> None:
        self.poller = select.poll()
        self.poll = self.poller.poll
        self.owners: dict[int, Process] = {}
        self.processes: list[Process] = []
        self.now: float = monotonic()
        self.started: float = self.now
        self.busy: float = family.own_busy_time()  # as last read
        self.looked_up: float = self.now  # from work on an engine's questions
        self.slow = False  # whether this wait has lasted a millisecond
        self.wary = 0  # for so many more questions, the others are paused beforehand
        self.logging = logging
        self.log: list[str] = []
        self.logged = 0
        self.log_started: float = self.now
        self.closed = False

    def watch(self, fd: int, process: "Process", events: int) -> None:
        self.owners[fd] = process
        self.poller.register(fd, events)

    def forget(self, fd: int) -> None:
        if self.owners.pop(fd, None) is not None:
            self.poller.unregister(fd)

    def start_watch(self) -> None:
        self.now = self.started = monotonic()
        self.slow = False

    def elapsed(self) -> float:
        return self.now - self.started

    def pause_others(self, running: "Process") -> None:
        for process in self.processes:
            if process is not running and not process.may_run:
                process.pause()

    def wait(self, awaited: "Process", limit: float) -> bool:
        """Serve the pipes once. Returns False if `limit` seconds have passed on the stopwatch."""
        if not self.slow and self.elapsed() >= _SLOW_S:
            self.slow_down(awaited)
        span = min(limit - self.elapsed(), SLICE_S if self.slow else _SLOW_S)
        if span < 1e-6:  # not 0: a credit for lateness can leave a rounding error
            return False
        events = self.spin() if awaited.quick else None
        if not events:
            events = self.poll(int(span * 1000) + 1)
        self.read_watch(span)
        self.serve(events, awaited)
        return True

    def serve(self, events: list[tuple[int, int]], awaited: "Process") -> None:
        for fd, _ in events:
            process = self.owners.get(fd)
            if process is not None:
                process.serve(fd, process is awaited)

    def worked(self, awaited: "Process", limit: float) -> bool:
        """Charge it the time since the watch was last read. Returns False if `limit` has passed."""
        before, self.now = self.now, monotonic()
        if self.now - self.looked_up > SLICE_S:
            self.looked_up = self.now
            self.rule_out_suspension(self.now - before)
            self.serve(self.poll(0), awaited)
        if not self.slow and self.elapsed() >= _SLOW_S:
            self.slow_down(awaited)
        return self.elapsed() < limit

    def read_watch(self, expected: float) -> None:
        before, self.now = self.now, monotonic()
        late = self.now - before - expected
        if late > _LATE_S:
            self.rule_out_suspension(late)
            self.started += late

    def rule_out_suspension(self, late: float) -> None:
        # Waiting for a core is no suspension, or a bot could earn a replay by crowding us out.
        busy, self.busy = self.busy, family.own_busy_time()
        if late - (self.busy - busy) > _SUSPENDED_S:
            raise VoidError(f"the arena was suspended for {late:.1f} s")

    def slow_down(self, awaited: "Process") -> None:
        self.slow, self.wary = True, _QUICK_ANSWERS
        self.pause_others(awaited)
        awaited.note_usage()
        self.read_watch(0.0)
        self.busy = family.own_busy_time()

    def spin(self) -> list[tuple[int, int]]:
        """Look out for a quick answer without going to sleep."""
        while True:
            events = self.poll(0)
            if events or monotonic() - self.started > _QUICK_S:
                return events
            sched_yield()  # the engine may need this core

    def note(self, name: str, mark: str, data: bytes) -> None:
        if self.logged < MAX_GAME_LOG:
            start = f"{monotonic() - self.log_started:10.6f} {name} {mark} "
            lines = data.decode("utf-8", "replace").splitlines()
            self.log.append("".join([f"{start}{line}\n" for line in lines]))
            self.logged += len(self.log[-1])
            if self.logged >= MAX_GAME_LOG:
                self.log.append("the rest of this game's traffic is left out\n")

    def take_log(self) -> str:
        if not self.logging:
            return ""
        text = "".join(self.log)
        self.log, self.logged, self.log_started = [], 0, monotonic()
        return text


class Process:
    def __init__(self, poller: Poller, name: str, program: Guarded) -> None:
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
        self.quick = False  # as its last answer was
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
        self.may_run = False  # while others are awaited: it ponders, or has been told to quit
        self.asked = 0  # the length of the last question
        # What it had used a millisecond after the last question, and after the first slow
        # question of those that its clock has run for.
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

    def note_usage(self) -> None:
        if self.may_ask and self.own_usage is None:
            self.own_usage = _own_usage()
        self.usage_at_question = self.usage()
        if self.usage_at_clock_start is None:
            self.usage_at_clock_start = self.usage_at_question

    def usage(self) -> family.Usage:
        """While it answers this engine's questions, the referee counts as a thread of it."""
        used = family.usage(self.pid)
        ran, waited = self.lent_so_far()
        if not ran:
            return used
        return family.Usage(used.cpu + ran, {**used.by_thread, _THIS_THREAD: (ran, waited)})

    def lent_so_far(self) -> tuple[float, float]:
        if self.own_usage is None:
            return self.lent
        ran, waited = _own_usage()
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
        if poller.wary:
            poller.wary -= 1
            poller.pause_others(self)
        if self.lines:
            self.lines.clear()
        self.partial = b""
        self.spoke = False
        self.ignored = ""
        self.usage_at_question = None
        self.was_paused = self.paused
        self.asked = len(data)
        if self.paused:
            self.send(data)  # first, since its threads may take our core once they run
            self.resume()
            poller.start_watch()
        else:
            poller.start_watch()
            self.send(data)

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
            self.quick = self.poller.elapsed() < _QUICK_S
            # An answer cannot come before its question.
            self.take_output(data, awaited and not len(self.unsent))

    def take_output(self, data: bytes, wanted: bool) -> None:
        if not (len(self.partial) or len(self.overlong)):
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

    def pass_over(self, line: str, word: str) -> None:
        """Note a line that is not the awaited `word`, in case that is glued to other text."""
        place = line.lower().find(word)
        if place >= 0:
            shown = line[max(0, place - 40) : place + 40]
            self.ignored = f"the line {shown!r} was ignored: '{word}' must start a line as a word"

    def death(self) -> EngineError:
        taken, cpu = self.poller.elapsed(), self.cpu_used()
        if self.over_limit:
            return EngineError("memory", self.over_limit, None, None, cpu)
        try:
            code = self.program.child.wait(0.2)
        except subprocess.TimeoutExpired:
            return EngineError("crash", "it closed its stdout", None, taken, cpu)
        detail = f"it exited with code {code}"
        if code < 0:
            detail = f"it was ended by signal {-code} ({signal.strsignal(-code)})"
        elif _SIGNALLED < code < _SIGNALLED + 32:
            number = code - _SIGNALLED
            detail += f", which stands for signal {number} ({signal.strsignal(number)})"
        return EngineError("crash", detail, None, taken, cpu)

    def silence(self, kind: str, awaited: str, limit: float) -> EngineError:
        """The error for an answer that did not come, with its likely cause."""
        cpu = self.cpu_used()
        if self.program.child.poll() is not None:  # a child of its own keeps its stdout open
            return self.death()
        detail = f"no {awaited} within {limit:.4g} s"
        if cpu is not None:
            detail += f", in which it used {cpu:.3f} s of CPU time"
        if self.unsent:
            detail += "; it does not read its stdin"
        elif self.ignored:
            detail += f"; {self.ignored}"
        elif self.overlong:
            detail += f"; it sent a line of over {MAX_LINE} bytes"
        elif self.partial:
            detail += "; its last line has no newline"
        elif not self.spoke and cpu is not None and cpu < limit / 2:
            detail += "; it sent nothing (if it did print, it must flush stdout after each line)"
        return EngineError(kind, detail, limit, max(limit, self.poller.elapsed()), cpu)

    def attach_evidence(self, error: EngineError) -> None:
        if self.stderr in self.poller.owners:
            with contextlib.suppress(BlockingIOError):
                self.serve(self.stderr, False)
        error.traffic = self.traffic.last_lines()
        error.stderr = self.stderr_tail.decode("utf-8", "replace")
        error.cpu_s = error.cpu_s or self.cpu_used()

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
