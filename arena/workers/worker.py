"""A process that referees one game at a time, and the parent's handle on it."""

import contextlib
import gc
import os
import pickle
import resource
import select
import signal
import threading
import time
import traceback
from collections import deque
from collections.abc import Collection
from typing import Any

from multiprocess.connection import Pipe, wait  # type: ignore[import-untyped]

from arena.processes import family
from arena.referee.jobs import Fatal, Job, Record, Reply, Setup, Task, Void
from arena.referee.referee import Referee
from arena.workers.process import SIGNALS, Forker

_CANCEL = "cancel"
_EXIT_GRACE_S = 3.0
_IDLE_MS = 50  # without a task for so long, it pauses its engines
_HOLD_S = 0.008  # games that end within it go back in one message
_WANTED_FILES = 4096


def raise_file_limit() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _WANTED_FILES if hard == resource.RLIM_INFINITY else min(hard, _WANTED_FILES)
    if 0 <= soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _leave(*_: object) -> None:
    signal.signal(signal.SIGTERM, lambda *_: None)
    raise SystemExit(1)


def _send(connection: Any, message: object) -> None:
    connection.send_bytes(pickle.dumps(message))  # `send` would use dill, which is far slower


def _receive(connection: Any) -> Any:
    return pickle.loads(connection.recv_bytes())


def worker_main(connection: Any) -> None:
    # Ctrl-C is the parent's to handle. Unlike an ignored signal, a handler is not inherited.
    signal.signal(signal.SIGINT, lambda *_: None)
    signal.signal(signal.SIGTERM, _leave)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, SIGNALS)
    family.adopt_orphans()
    with contextlib.suppress(EOFError, ConnectionError):
        try:
            setup, cores = _receive(connection)
            if cores:
                os.sched_setaffinity(0, cores)
            with contextlib.closing(Referee(setup)) as referee:
                gc.freeze()  # or each full collection would go through all of the games' tables
                _work(connection, referee)
        except (EOFError, ConnectionError):
            raise
        except Exception:
            _send(connection, [Fatal(f"a worker failed:\n{traceback.format_exc()}")])
        finally:
            family.end_orphans(())


def _is_followed_by(reply: Reply, task: Task) -> bool:
    """Whether the task is another game like the one just played, and so likely to be as short."""
    if not (isinstance(reply, Record) and isinstance(task, Job)):
        return False
    return reply.job.label == task.label and set(reply.job.engines) == set(task.engines)


def _work(connection: Any, referee: Referee) -> None:
    inbox = select.poll()
    inbox.register(connection.fileno(), select.POLLIN)
    waiting: deque[Task] = deque()
    held: list[Reply] = []
    engines, ended, sent = referee.engines, 0, 0.0
    while True:
        if not waiting and not inbox.poll(_IDLE_MS):
            engines.pause_idle()
        while not waiting or inbox.poll(0):
            message = _receive(connection)
            if isinstance(message, Setup):
                referee.update(message)
            elif isinstance(message, list):
                waiting.extend(message)
            elif message == _CANCEL and waiting:
                _send(connection, [*held, *(Void(task, "cancelled") for task in waiting)])
                held, waiting = [], deque()
        held.append(referee.handle(waiting.popleft()))
        now = time.monotonic()
        if not (now - sent < _HOLD_S and waiting and _is_followed_by(held[-1], waiting[0])):
            _send(connection, held)
            held, sent = [], now
        if ended != engines.launched - len(engines.poller.processes):
            ended = engines.launched - len(engines.poller.processes)
            family.end_orphans(engines.own_processes())


class Worker:
    def __init__(self, forker: Forker, setup: Setup, cores: list[int] | None = None) -> None:
        """The forker's target is `worker_main`."""
        self.connection, theirs = Pipe()
        self.setup, self.cores = setup, cores
        self.tasks: deque[Task] = deque()
        self.dead = False
        self.sending = threading.Lock()
        with theirs:
            self.pid, self.ended = forker.fork(theirs)
        self._send((setup, cores))
        self._due: Setup | None = None

    def _send(self, message: object) -> None:
        with self.sending, contextlib.suppress(OSError):  # `receive` will find it dead
            _send(self.connection, message)

    def update(self, setup: Setup) -> None:
        """It goes with the next tasks, since a worker reads nothing while it plays."""
        if setup != self.setup:
            self.setup = self._due = setup

    def give(self, tasks: list[Task]) -> None:
        if self._due:
            self._send(self._due)
            self._due = None
        self.tasks.extend(tasks)
        self._send(tasks)

    def has_room(self, depth: int) -> bool:
        # A large setup could fill the pipe while the worker waits for us to read its replies.
        return len(self.tasks) <= (0 if self._due else depth * 2 // 3)

    def cancel_waiting(self) -> None:
        self._send(_CANCEL)

    def receive(self) -> list[Reply]:
        """Wait for the next replies. If the worker has died, all its tasks come back void."""
        try:
            replies: list[Reply] = _receive(self.connection)
        except (EOFError, OSError):
            self.dead = True
            lost, self.tasks = self.tasks, deque()
            return [Void(task, "a worker died") for task in lost]
        for _ in range(min(len(replies), len(self.tasks))):
            self.tasks.popleft()
        return replies


def dismiss(workers: Collection[Worker]) -> None:
    """Have them leave, dropping the games that they are playing, and wait until they have."""
    for worker in workers:
        if worker.tasks:
            family.send([worker.pid], signal.SIGTERM)
        worker.connection.close()
    for worker in workers:
        if not wait([worker.ended], _EXIT_GRACE_S):
            family.send([worker.pid], signal.SIGKILL)
            wait([worker.ended])
        os.close(worker.ended)
