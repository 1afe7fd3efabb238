"""Keeps the workers fed, gives out void tasks again, and obeys Ctrl-C."""

import contextlib
import signal
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto

from arena.errors import ArenaError
from arena.processes.faults import MAX_VOIDS
from arena.referee.jobs import Fatal, Record, StartResult, Task, Void
from arena.workers.local import Workers

_TICK_S = 0.1
_MAX_SKIPS = 2000


class Idle(Enum):
    """What a source of tasks gives when it has none just now."""

    BUSY = auto()  # it is passing over games that are stored, and lets us take a breath
    WAITING = auto()  # for results, or for news


class Stopped(BaseException):
    """A signal cut short some work that may be dropped at any point."""


class Interrupts:
    """The first Ctrl-C asks for the running games to be finished, any other signal for a halt."""

    def __init__(self) -> None:
        self.stopping = False
        self.halted = False
        self._raises = False

    def _handle(self, number: int, frame: object) -> None:
        self.halted = self.halted or self.stopping or number != signal.SIGINT
        self.stopping = True
        if self._raises:
            self._raises = False
            raise Stopped

    @contextlib.contextmanager
    def at_once(self) -> Iterator[None]:
        """Within it, a signal raises `Stopped`."""
        try:
            self._raises = True
            if self.stopping:
                raise Stopped
            yield
        finally:
            self._raises = False

    @contextlib.contextmanager
    def listening(self) -> Iterator[None]:
        numbers = [signal.SIGINT, signal.SIGTERM]
        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup must keep working
            numbers.append(signal.SIGHUP)
        if threading.current_thread() is not threading.main_thread():  # only that one gets signals
            numbers = []
        before = {number: signal.signal(number, self._handle) for number in numbers}
        try:
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)


class Dispatcher:
    def __init__(
        self, workers: Workers, interrupts: Interrupts, warn: Callable[[str], None]
    ) -> None:
        self.workers = workers
        self.interrupts = interrupts
        self.warn = warn

    def run(self, tasks: Iterable[Task | Idle]) -> Iterator[list[Record | StartResult]]:
        """The answers, in batches. It yields at least every tick, if only an empty one."""
        source = iter(tasks)
        again: deque[Task] = deque()
        voids: Counter[Task] = Counter()
        exhausted = cancelled = waiting = False

        def take(count: int) -> list[Task]:
            nonlocal exhausted, waiting
            batch = [again.popleft() for _ in range(min(count, len(again)))]
            skipped, waiting = 0, False
            while len(batch) < count and skipped < _MAX_SKIPS and not (exhausted or waiting):
                task = next(source, None)
                exhausted, waiting = task is None, task is Idle.WAITING
                skipped += task is Idle.BUSY
                batch += [] if task is None or isinstance(task, Idle) else [task]
            return batch

        while not self.interrupts.halted:
            if not self.interrupts.stopping:
                self.workers.feed(take)
            elif not cancelled:
                cancelled = True
                if self.workers.busy():
                    self.warn("stopping once the running games end; Ctrl-C again drops them")
                self.workers.cancel_waiting()
            if not self.workers.busy() and (cancelled or (exhausted and not again)):
                return
            if not self.workers.busy() and (waiting or not self.workers.available()):
                time.sleep(_TICK_S)
            replies = self.workers.collect(_TICK_S) if self.workers.busy() else []
            if self.interrupts.halted:
                return  # the signal may have hit the engines too, and that is no crash of theirs
            yield [reply for reply in replies if isinstance(reply, (Record, StartResult))]
            lost = [reply for reply in replies if isinstance(reply, Void) and not cancelled]
            for reply in replies:
                if isinstance(reply, Fatal):
                    raise ArenaError(reply.cause)
            for void in lost:
                voids[void.task] += 1
                if voids[void.task] >= MAX_VOIDS:
                    raise ArenaError(f"a game was void {MAX_VOIDS} times: {void.cause}")
                again.append(void.task)
            if lost:
                self.warn(f"{lost[0].cause}: {len(lost)} game(s) void, and played again")
