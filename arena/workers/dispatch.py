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
from arena.referee.jobs import Fatal, Job, Record, Reply, Task, Void
from arena.workers.local import Workers

_TICK_S = 0.1
_MAX_SKIPS = 2000
_MAX_HELD = 2000  # games that wait for a service, while later ones are looked for
_FIRST_WAIT_S, _LONGEST_WAIT_S = 0.5, 60.0  # before the run stops, they add up to three minutes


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


def _is_outage(reply: Reply) -> bool:
    return isinstance(reply, Void) and bool(reply.unavailable)


class Voids:
    """Gives out void tasks again. The games of an engine whose service is down wait meanwhile."""

    def __init__(self) -> None:
        self.due: deque[Task] = deque()
        self.held: list[Task] = []
        self.down: dict[str, float] = {}  # by engine, when it is tried again
        self.counts: Counter[Task] = Counter()
        self.outages: Counter[str] = Counter()  # by engine, since it last finished a game

    def add(self, void: Void) -> str:
        """Returns when the task is played again. Raises `ArenaError` if the fault lasts."""
        self.due.append(void.task)
        self.counts[void.task] += 1
        engine, times = void.unavailable, self.counts[void.task]
        if engine and engine not in self.down:  # games that were in play together count once
            self.outages[engine] += 1
            times = max(times, self.outages[engine])
            wait = min(_LONGEST_WAIT_S, _FIRST_WAIT_S * 2 ** (times - 1))
            self.down[engine] = time.monotonic() + wait
        if times >= MAX_VOIDS:
            advice = "\nNobody has forfeited, and the same command goes on" if engine else ""
            raise ArenaError(f"a game was void {MAX_VOIDS} times: {void.cause}{advice}")
        return f" in {self.down[engine] - time.monotonic():.1f} s" if engine else ""

    def must_wait(self, task: Task) -> bool:
        return isinstance(task, Job) and not self.down.keys().isdisjoint(task.engines)

    def catch_up(self, replies: list[Reply]) -> None:
        """Note whose service works, and whose wait is over."""
        for reply in replies if self.outages else ():
            for engine in reply.job.engines if isinstance(reply, Record) else ():
                del self.outages[engine]
        for engine in [name for name, until in self.down.items() if until <= time.monotonic()]:
            del self.down[engine]
            self.due += self.held
            self.held = []


class Dispatcher:
    def __init__(
        self, workers: Workers, interrupts: Interrupts, warn: Callable[[str], None]
    ) -> None:
        self.workers = workers
        self.interrupts = interrupts
        self.warn = warn
        self.voids = Voids()

    def run(self, tasks: Iterable[Task | Idle]) -> Iterator[list[Reply]]:
        """The answers, in batches. It yields at least every tick, if only an empty one.

        Of voids it passes on only those of a service that is down, which the run counts.
        """
        source, voids = iter(tasks), self.voids
        exhausted = cancelled = waiting = False

        def take(count: int) -> list[Task]:
            nonlocal exhausted, waiting
            batch: list[Task] = []
            skipped, waiting = 0, False
            while len(batch) < count and skipped < _MAX_SKIPS and not waiting:
                task: Task | Idle | None = Idle.WAITING
                if voids.due:
                    task = voids.due.popleft()
                elif not exhausted and len(voids.held) < _MAX_HELD:
                    task = next(source, None)
                    exhausted = task is None
                if task is None or isinstance(task, Idle):
                    skipped, waiting = skipped + 1, task is not Idle.BUSY
                else:
                    (voids.held if voids.down and voids.must_wait(task) else batch).append(task)
            return batch

        while not self.interrupts.halted:
            if not self.interrupts.stopping:
                waiting = True  # for a worker, if there is none to call `take`
                self.workers.feed(take)
            elif not cancelled:
                cancelled = True
                if self.workers.busy():
                    self.warn("stopping once the running games end; Ctrl-C again drops them")
                self.workers.cancel_waiting()
            all_out = exhausted and not (voids.due or voids.held)
            if not self.workers.busy() and (cancelled or all_out):
                return
            if waiting and not self.workers.busy():
                time.sleep(_TICK_S)
            replies = self.workers.collect(_TICK_S) if self.workers.busy() else []
            if self.interrupts.halted:
                return  # the signal may have hit the engines too, and that is no crash of theirs
            yield [r for r in replies if not isinstance(r, Fatal | Void) or _is_outage(r)]
            for reply in replies:
                if isinstance(reply, Fatal):
                    raise ArenaError(reply.cause)
            voids.catch_up(replies)
            if lost := [reply for reply in replies if isinstance(reply, Void) and not cancelled]:
                when, *_ = map(voids.add, lost)
                self.warn(f"{lost[0].cause}: {len(lost)} game(s) void, and played again{when}")
