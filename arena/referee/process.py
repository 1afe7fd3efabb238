"""An engine's process and its pipes.

Invariants: no write blocks; all live engines' output is drained while any one is awaited; every
buffer is bounded; and no process outlives the referee, however that dies.
"""

import contextlib
import errno
import os
import select
import signal
import subprocess
from collections import deque
from os import read, sched_yield, write
from time import monotonic
from typing import Final

from arena.referee.faults import EngineError, SuspendedError

MAX_LINE: Final = 65_536
STDERR_TAIL: Final = 4096
MAX_GAME_LOG: Final = 4 * 2**20
_CHUNK: Final = 65_536
_SLICE_S: Final = 0.025
_LATE_S: Final = 0.005  # waking later than this is the machine's doing, and costs no engine time
_SUSPENDED_S: Final = 0.5
_QUICK_S: Final = 50e-6  # for an answer this quick, sleeping and waking cost more than waiting
_ENGINES_OWN: Final = (errno.ENOENT, errno.EACCES, errno.ENOEXEC, errno.ENOTDIR, errno.E2BIG)
# The guard leads the engine's process group. Its pipe closes when the referee dies.
_GUARD: Final = 'read pid; read never; kill -s KILL -- ${pid:+"-$pid" "$pid"} 0'


class Switchboard:
    """Polls the pipes of all live engines, and keeps the time."""

    def __init__(self, logging: bool) -> None:
        self.poller = select.poll()
        self.poll = self.poller.poll
        self.owners: dict[int, Process] = {}
        self.now: float = monotonic()
        self.started: float = self.now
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

    def elapsed(self) -> float:
        return self.now - self.started

    def wait(self, awaited: "Process", limit: float) -> bool:
        """Serve the pipes once. Returns False if `limit` seconds have passed on the watch."""
        span = min(limit - self.elapsed(), _SLICE_S)
        if span < 1e-6:  # not 0: a credit for lateness can leave a rounding error
            return False
        events = self.spin() if awaited.quick else []
        if not events:
            events = self.poll(int(span * 1000) + 1)
        before, self.now = self.now, monotonic()
        late = self.now - before - span
        if late > _SUSPENDED_S:
            raise SuspendedError(f"the arena was suspended for {late:.1f} s")
        if late > _LATE_S:
            self.started += late
        for fd, _ in events:
            process = self.owners.get(fd)
            if process is not None:
                process.serve(fd, process is awaited)
        return True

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
        text = "".join(self.log)
        self.log, self.logged, self.log_started = [], 0, monotonic()
        return text


class Process:
    def __init__(
        self, board: Switchboard, name: str, command: list[str], folder: str, env: dict[str, str]
    ) -> None:
        self.board = board
        self.name = name
        pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
        guard = ["/bin/sh", "-c", _GUARD]
        self.guard = subprocess.Popen(
            guard, bufsize=0, stdin=pipe, stdout=nowhere, stderr=nowhere, env={}, process_group=0
        )
        try:
            self.child = subprocess.Popen(
                command,
                bufsize=0,
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                cwd=folder,
                env=env,
                process_group=self.guard.pid,
            )
        except OSError as error:
            self.guard.communicate()
            if error.errno not in _ENGINES_OWN:
                raise
            hint = "; a script needs a #! line that names an installed interpreter, and no CRLF"
            raise EngineError(
                "crash", f"{command[0]} cannot start: {error.strerror}{hint}"
            ) from None
        child = self.child
        assert self.guard.stdin and child.stdin and child.stdout and child.stderr
        self.pid: int = child.pid
        with contextlib.suppress(BrokenPipeError):
            self.guard.stdin.write(b"%d\n" % child.pid)
        self.stdin: int = child.stdin.fileno()
        self.stdout: int = child.stdout.fileno()
        self.stderr: int = child.stderr.fileno()
        for fd in (self.stdin, self.stdout, self.stderr):
            os.set_blocking(fd, False)
        board.watch(self.stdout, self, select.POLLIN)
        board.watch(self.stderr, self, select.POLLIN)
        self.unsent = b""
        self.partial = b""
        self.lines: list[str] = []  # the next one last
        self.traffic: deque[tuple[str, bytes]] = deque(maxlen=24)
        self.stderr_tail = b""
        self.quick = False  # as its last answer was
        self.spoke = False  # since the last question
        self.overlong = False  # the line that is coming in is being dropped
        self.ended = False
        self.stopped = False
        self.memory_limit = 0
        self.memory_used = 0  # set only once it is over the limit

    def ask(self, data: bytes) -> None:
        """Start the watch and send. Whatever the engine said unasked is dropped."""
        self.lines.clear()
        self.spoke = False
        self.board.start_watch()
        self.send(data)

    def send(self, data: bytes) -> None:
        self.unsent = self.unsent + data if self.unsent else data
        self.flush()
        self.remember(">", data)

    def remember(self, mark: str, data: bytes) -> None:
        self.traffic.append((mark, data))
        if self.board.logging:
            self.board.note(self.name, mark, data)

    def flush(self) -> None:
        data = self.unsent
        try:
            written = write(self.stdin, data) if self.stdin >= 0 else len(data)
        except BlockingIOError:
            written = 0
        except BrokenPipeError:
            written = len(data)  # the end of its output, or the clock, will tell
        if written < len(data):
            self.unsent = data[written:]
            self.board.watch(self.stdin, self, select.POLLOUT)
        else:
            self.unsent = b""
            self.board.forget(self.stdin)

    def serve(self, fd: int, awaited: bool) -> None:
        if fd == self.stdin:
            self.flush()
            return
        data = read(fd, _CHUNK)
        if not data:
            self.board.forget(fd)
            self.ended = self.ended or fd == self.stdout
        elif fd == self.stderr:
            self.stderr_tail = (self.stderr_tail + data)[-STDERR_TAIL:]
            if self.board.logging:
                self.board.note(self.name, "!", data)
        else:
            self.remember("<", data)
            self.spoke = True
            self.quick = self.board.elapsed() < _QUICK_S
            # An answer cannot come before its question.
            self.take_output(data, awaited and not self.unsent)

    def take_output(self, data: bytes, wanted: bool) -> None:
        if not (self.partial or self.overlong) and data.find(b"\n") == len(data) - 1:
            if wanted:  # one whole line, as nearly always
                self.lines = [data.decode("utf-8", "replace")]
            return
        lines = (self.partial + data).split(b"\n")
        self.partial = lines.pop()
        if lines and (self.overlong or len(lines[0]) > MAX_LINE):
            self.overlong = False
            del lines[0]
        if len(self.partial) > MAX_LINE:
            self.partial, self.overlong = b"", True
        if wanted:
            self.lines = [line.decode("utf-8", "replace") for line in reversed(lines)]

    def next_line(self, limit: float) -> str | None:
        """The next line, or None once `limit` seconds have passed since `ask`."""
        while not self.lines:
            if self.ended:
                raise self.death()
            if not self.board.wait(self, limit):
                return None
        return self.lines.pop().strip().removeprefix("\ufeff")

    def death(self) -> EngineError:
        if self.memory_used:
            used, limit = self.memory_used / 2**20, self.memory_limit / 2**20
            return EngineError("memory", f"it used {used:.0f} MB, and may use {limit:.0f} MB")
        taken = self.board.elapsed()
        try:
            code = self.child.wait(0.2)
        except subprocess.TimeoutExpired:
            return EngineError("crash", "it closed its stdout", None, taken)
        if code >= 0:
            return EngineError("crash", f"it exited with code {code}", None, taken)
        detail = f"it was ended by signal {-code} ({signal.strsignal(-code)})"
        return EngineError("crash", detail, None, taken)

    def silence(self, kind: str, awaited: str, limit: float) -> EngineError:
        """The error for an answer that did not come, with its likely cause."""
        if self.child.poll() is not None:  # a child of its own keeps its stdout open
            return self.death()
        detail = f"no {awaited} within {limit:.4g} s"
        if self.unsent:
            detail += "; it does not read its stdin"
        elif self.overlong:
            detail += f"; it sent a line of over {MAX_LINE} bytes"
        elif self.partial:
            detail += "; its last line has no newline"
        elif not self.spoke:
            detail += "; it sent nothing (if it did print, it must flush stdout after each line)"
        return EngineError(kind, detail, limit, self.board.elapsed())

    def attach_evidence(self, error: EngineError) -> None:
        if self.stderr in self.board.owners:
            with contextlib.suppress(BlockingIOError):
                self.serve(self.stderr, False)
        lines = [
            f"{mark} {line[:300]}{' ...' if len(line) > 300 else ''}"
            for mark, data in self.traffic
            for line in data.decode("utf-8", "replace").splitlines()[-20:]
        ]
        error.traffic = "\n".join(lines[-20:])
        error.stderr = self.stderr_tail.decode("utf-8", "replace")

    def close_stdin(self) -> None:
        self.board.forget(self.stdin)
        self.stdin = -1
        if self.child.stdin:
            self.child.stdin.close()

    def await_exit(self, limit: float) -> bool:
        """Whether its output ends within `limit` seconds on the watch."""
        with contextlib.suppress(SuspendedError):
            while not self.ended and self.board.wait(self, limit):
                pass
        return self.ended

    def kill(self) -> None:
        if self.stopped:
            return
        # A wrapper such as `timeout` moves to a group of its own, which bears its id.
        groups = [self.guard.pid] + ([self.pid] if self.child.returncode is None else [])
        for group in groups:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(group, signal.SIGKILL)

    def stop(self) -> None:
        """End the process and all that it started, at once."""
        if self.stopped:
            return
        self.kill()
        self.stopped = self.ended = True
        for fd in (self.stdin, self.stdout, self.stderr):
            self.board.forget(fd)
        for process in (self.child, self.guard):
            process.kill()
            process.wait()
            for pipe in (process.stdin, process.stdout, process.stderr):
                if pipe:
                    pipe.close()
