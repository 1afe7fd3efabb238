"""Where tasks are played: the interface, and the workers on this machine."""

import contextlib
import select
import time
from collections.abc import Callable
from typing import Protocol

import psutil

from arena.errors import ArenaError
from arena.processes import family
from arena.processes.cores import core_count, core_share, usable_cores
from arena.referee.jobs import Record, Reply, Setup, Task
from arena.workers.process import Forker
from arena.workers.worker import Worker, dismiss, raise_file_limit, worker_main

_QUEUED_WORK_S = 0.05
_MAX_QUEUE = 128
_CROWDED_S = 3.0  # the span over which the use of the cores is measured


class Workers(Protocol):
    def update(self, setup: Setup) -> None:
        """Play all further tasks under this setup."""

    def feed(self, take: Callable[[int], list[Task]]) -> None:
        """Ask `take` for as many tasks as there is room for."""

    def busy(self) -> bool:
        """Whether any task is still to be answered."""

    def collect(self, timeout: float) -> list[Reply]: ...

    def cancel_waiting(self) -> None:
        """Give up the tasks that have not begun."""

    def close(self) -> None: ...


class Pace:
    """How long a game takes lately, and so how many make up some seconds of work."""

    def __init__(self) -> None:
        self.seconds: float | None = None

    def note(self, replies: list[Reply]) -> None:
        for reply in replies:
            if isinstance(reply, Record):
                known = reply.duration_s if self.seconds is None else self.seconds
                self.seconds = 0.8 * known + 0.2 * reply.duration_s

    def games_in(self, seconds: float, most: int) -> int:
        return min(most, 1 + int(seconds / self.seconds)) if self.seconds else 1


class LocalWorkers:
    def __init__(
        self, setup: Setup, size: int, affinity: bool | None, warn: Callable[[str], None]
    ) -> None:
        raise_file_limit()
        self.setup, self.warn = setup, warn
        self.may_crowd = size > core_count()
        self.measured = (0.0, 0.0)  # when, and the CPU time that the games had wanted by then
        cores = usable_cores()
        self.vacant = [
            core_share(n, size)
            if affinity is None
            else [cores[n % len(cores)]]
            if affinity
            else None
            for n in reversed(range(size))
        ]
        self.forker = Forker(worker_main)
        self.workers: dict[int, Worker] = {}
        self.poller = select.poll()
        self.pace = Pace()

    def update(self, setup: Setup) -> None:
        self.setup = setup
        for worker in self.workers.values():
            worker.update(setup)

    def _hire(self) -> Worker:
        try:
            worker = Worker(self.forker, self.setup, self.vacant.pop())
        except OSError as error:
            raise ArenaError(
                f"cannot start a worker: {error.strerror or error}; use fewer, or raise 'ulimit -n'"
            ) from error
        self.workers[worker.connection.fileno()] = worker
        self.poller.register(worker.connection.fileno(), select.POLLIN)
        return worker

    def feed(self, take: Callable[[int], list[Task]]) -> None:
        # Short games are queued, so that no worker waits; long ones are not, so that none idles.
        depth = self.pace.games_in(_QUEUED_WORK_S, _MAX_QUEUE)
        for worker in self.workers.values():
            if worker.has_room(depth) and (tasks := take(depth - len(worker.tasks))):
                worker.give(tasks)
        while self.vacant and (tasks := take(1)):
            self._hire().give(tasks)

    def busy(self) -> bool:
        return any(worker.tasks for worker in self.workers.values())

    def collect(self, timeout: float) -> list[Reply]:
        queued = min((len(worker.tasks) for worker in self.workers.values()), default=0)
        if queued > 4 and self.pace.seconds:
            # A commit for each short game would cost a core, so most of the queue is waited for.
            time.sleep(0.7 * min(_QUEUED_WORK_S, queued * self.pace.seconds))
        replies: list[Reply] = []
        ready = self.poller.poll(timeout * 1000)
        while ready:
            for fd, _ in ready:
                worker = self.workers[fd]
                replies += worker.receive()
                if worker.dead:
                    self.poller.unregister(fd)
                    self.vacant.append(self.workers.pop(fd).cores)
                    dismiss([worker])
            ready = self.poller.poll(0)
        self.pace.note(replies)
        # Until a game has ended, it is the engines' start that takes the cores.
        if self.may_crowd and self.pace.seconds is not None:
            self._mind_the_cores()
        return replies

    def _mind_the_cores(self) -> None:
        """More workers than cores do harm only if their engines compute, rather than wait."""
        (then, before), now = self.measured, time.monotonic()
        if now - then < _CROWDED_S or not self.forker.process:
            return
        pid, count, cores = self.forker.process.pid, len(self.workers), core_count()
        # Waits for a core count too, or a machine that others load would hide the need.
        used = sum(waited for _, waited in family.usage(pid).by_thread.values())
        for process in psutil.Process(pid).children(recursive=True):
            with contextlib.suppress(psutil.Error):
                used += sum(process.cpu_times()[:4])  # with that of its ended children
        self.measured = (now, used)
        if then and count > cores and used - before > 0.75 * cores * (now - then):
            self.may_crowd = False
            self.warn(f"{count} busy workers share {cores} cores, so engines may lose on time")

    def cancel_waiting(self) -> None:
        for worker in self.workers.values():
            worker.cancel_waiting()

    def close(self) -> None:
        dismiss(self.workers.values())
        self.workers = {}
        self.forker.close()
