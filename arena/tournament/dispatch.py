"""Keeps a pool fed, gives out void tasks again, and obeys Ctrl-C."""

import contextlib
import signal
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator

from arena.errors import ArenaError
from arena.referee.jobs import Fatal, Record, Task, Verdict, Void
from arena.tournament.pool import Pool

MAX_VOIDS = 10  # of one task; then the fault is not a passing one
_TICK_S = 0.1
_MAX_SKIPS = 2000


class Interrupts:
    """The first Ctrl-C asks for the running games to be finished, any other signal for a halt."""

    def __init__(self) -> None:
        self.stopping = False
        self.halted = False

    def _handle(self, number: int, frame: object) -> None:
        self.halted = self.halted or self.stopping or number != signal.SIGINT
        self.stopping = True

    @contextlib.contextmanager
    def listening(self) -> Iterator[None]:
        numbers = [signal.SIGINT, signal.SIGTERM]
        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup must keep working
            numbers.append(signal.SIGHUP)
        before = {number: signal.signal(number, self._handle) for number in numbers}
        try:
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)


class Dispatcher:
    def __init__(self, pool: Pool, interrupts: Interrupts, warn: Callable[[str], None]) -> None:
        self.pool = pool
        self.interrupts = interrupts
        self.warn = warn

    def run(self, tasks: Iterable[Task | None]) -> Iterator[list[Record | Verdict]]:
        """The answers, in batches. It yields at least every tick, if only an empty one."""
        source = iter(tasks)
        again: deque[Task] = deque()
        voids: Counter[Task] = Counter()
        exhausted = cancelled = False

        def take(count: int) -> list[Task]:
            nonlocal exhausted
            taken = [again.popleft() for _ in range(min(count, len(again)))]
            skipped = 0
            while len(taken) < count and skipped < _MAX_SKIPS and not exhausted:
                try:
                    task = next(source)
                except StopIteration:
                    exhausted = True
                else:
                    skipped += task is None
                    taken += [task] if task else []
            return taken

        while not self.interrupts.halted:
            if not self.interrupts.stopping:
                self.pool.feed(take)
            elif not cancelled:
                cancelled = True
                self.warn("stopping once the running games end; Ctrl-C again drops them")
                self.pool.cancel_waiting()
            if not self.pool.busy() and (cancelled or (exhausted and not again)):
                return
            replies = self.pool.collect(_TICK_S) if self.pool.busy() else []
            if self.interrupts.halted:
                return  # the signal may have hit the engines too, and that is no crash of theirs
            yield [reply for reply in replies if isinstance(reply, (Record, Verdict))]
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
