"""Waits for one engine while it serves the pipes of all, and keeps the stopwatch.

Invariants: all live engines' output is drained while any one is awaited, and the others are paused.

Pausing costs more than a quick move does. So the others are paused only once a wait has lasted a
millisecond, and from then on before each question, until several answers in a row were quick.

On a busy machine we wake late. If the answer is there by then, it may have come at any time in the
delay, which is therefore not charged. If it is not, the engine was still thinking, and is charged.
"""

import os
import select
import time
from typing import Final

from arena.processes import family
from arena.processes.faults import VoidError

# Compiled code looks up an imported name on each call, but not a final one.
monotonic: Final = time.monotonic
sched_yield: Final = os.sched_yield

MAX_GAME_LOG: Final = 4 * 2**20
SLICE_S: Final = 0.025
QUICK_S: Final = 50e-6  # for an answer this quick, sleeping and waking cost more than waiting
_LATE_S: Final = 0.005  # waking later than this is the machine's doing
_SUSPENDED_S: Final = 0.5
_SLOW_S: Final = 0.00099  # `poll` rounds it up to a millisecond
_QUICK_ANSWERS: Final = 4


class Served:
    """What the poller needs of a process."""

    def __init__(self) -> None:
        self.quick = False  # as its last answer was
        self.may_run = False  # while others are awaited: it ponders, or has been told to quit

    def serve(self, fd: int, awaited: bool) -> None:
        raise NotImplementedError

    def pause(self) -> None:
        raise NotImplementedError

    def note_usage(self, unseen: float) -> None:
        raise NotImplementedError


class Poller:
    """Serves the pipes of all live engines, and keeps the stopwatch."""

    def __init__(self, logging: bool) -> None:
        self.poller = select.poll()
        self.poll = self.poller.poll
        self.owners: dict[int, Served] = {}
        self.processes: list[Served] = []
        self.now: float = monotonic()
        self.started: float = self.now
        self.delay: float = 0.0  # of our last waking, which is off the stopwatch until the next
        self.frozen: float = (
            0.0  # all delays so far in which the whole machine may have stood still
        )
        self.usage = family.own_usage()
        self.measured: float = self.now  # when `usage` was read
        self.looked_up: float = self.now  # from work on an engine's questions
        self.slow = False  # whether this wait has lasted a millisecond
        self.wary = 0  # for so many more questions, the others are paused beforehand
        self.logging = logging
        self.log: list[str] = []
        self.logged = 0
        self.log_started: float = self.now
        self.closed = False

    def watch(self, fd: int, process: Served, events: int) -> None:
        self.owners[fd] = process
        self.poller.register(fd, events)

    def forget(self, fd: int) -> None:
        if self.owners.pop(fd, None) is not None:
            self.poller.unregister(fd)

    def start_watch(self) -> None:
        self.now = self.started = monotonic()
        self.slow, self.delay = False, 0.0

    def elapsed(self) -> float:
        return self.now - self.started - self.delay

    def pause_others(self, running: Served) -> None:
        for process in self.processes:
            if process is not running and not process.may_run:
                process.pause()

    def wait(self, awaited: Served, limit: float) -> bool:
        """Serve the pipes once. Returns False if `limit` seconds have passed on the stopwatch."""
        self.delay = 0.0
        if not self.slow and self.elapsed() >= _SLOW_S:
            self.slow_down(awaited)
            self.serve(self.poll(0), awaited)
            return True
        span = min(limit - self.elapsed(), SLICE_S if self.slow else _SLOW_S)
        if span <= 0:
            return False
        events = self.spin() if awaited.quick else None
        if not events:
            events = self.poll(int(span * 1000) + 1)
        self.read_watch(span)
        # The delay may have come after the poll.
        self.serve(self.poll(0) if self.delay else events, awaited)
        return True

    def serve(self, events: list[tuple[int, int]], awaited: Served) -> None:
        for fd, _ in events:
            process = self.owners.get(fd)
            if process is not None:
                process.serve(fd, process is awaited)

    def worked(self, awaited: Served, limit: float) -> bool:
        """Charge it the time since the watch was last read. Returns False if `limit` has passed."""
        self.read_watch(0.0)
        if self.now - self.looked_up > SLICE_S:
            self.looked_up = self.now
            self.serve(self.poll(0), awaited)
        if not self.slow and self.now - self.started >= _SLOW_S:
            self.slow_down(awaited)
        self.delay = 0.0
        return self.elapsed() < limit

    def read_watch(self, expected: float) -> None:
        """`expected` is the longest that we meant to sleep since it was last read."""
        before, self.now = self.now, monotonic()
        if self.now - (self.measured if self.slow else before) > _LATE_S:
            self.measure_delay(self.now - before, expected)

    def measure_delay(self, passed: float, expected: float) -> None:
        before, self.usage, self.measured = self.usage, family.own_usage(), self.now
        ran, waited = self.usage[0] - before[0], self.usage[1] - before[1]
        # Waiting for a core is no suspension, or a bot could earn a replay by crowding us out.
        frozen = passed - expected - ran - waited
        if frozen > _SUSPENDED_S:
            raise VoidError(f"the arena was suspended for {frozen:.1f} s")
        if frozen > _LATE_S:
            self.frozen += frozen
        # Only in a slow wait is the usage read often enough to tell of this one waking.
        delay = max(passed - expected, min(passed, waited) if self.slow else 0.0)
        self.delay = delay if delay > _LATE_S else 0.0

    def slow_down(self, awaited: Served) -> None:
        self.pause_others(awaited)
        unseen = monotonic() - self.started
        awaited.note_usage(unseen if unseen > _LATE_S else 0.0)
        self.read_watch(0.0)
        self.slow, self.wary = True, _QUICK_ANSWERS
        self.usage, self.measured = family.own_usage(), self.now

    def spin(self) -> list[tuple[int, int]]:
        """Look out for a quick answer without going to sleep."""
        while True:
            events = self.poll(0)
            if events or monotonic() - self.started > QUICK_S:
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
