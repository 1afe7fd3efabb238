"""A process that referees one game at a time, and the parent's handle on it."""

import contextlib
import os
import pickle
import resource
import select
import signal
import threading
import traceback
from collections import deque
from typing import Any

import multiprocess
import multiprocess.resource_tracker

from arena.referee.jobs import Fatal, Reply, Setup, Task, Void

_CANCEL = "cancel"
_EXIT_GRACE_S = 3.0
_WANTED_FILES = 4096


def raise_file_limit() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _WANTED_FILES if hard == resource.RLIM_INFINITY else min(hard, _WANTED_FILES)
    if 0 <= soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _die_with_parent() -> None:
    multiprocess.parent_process().join()
    os._exit(1)  # the engines' guards see their pipes close


def _leave(*_: object) -> None:
    signal.signal(signal.SIGTERM, lambda *_: None)
    raise SystemExit(1)


def _serve(connection: Any, packed_setup: bytes, core: int | None) -> None:
    # Ctrl-C is the parent's to handle. Unlike an ignored signal, a handler is not inherited.
    signal.signal(signal.SIGINT, lambda *_: None)
    signal.signal(signal.SIGTERM, _leave)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT})
    threading.Thread(target=_die_with_parent, daemon=True).start()
    if core is not None:
        os.sched_setaffinity(0, {core})
    with contextlib.suppress(EOFError, ConnectionError):
        try:
            from arena.referee.referee import Referee

            with contextlib.closing(Referee(pickle.loads(packed_setup))) as referee:
                _work(connection, referee.handle)
        except (EOFError, ConnectionError):
            raise
        except Exception as error:  # a bug, perhaps in a plug-in game
            place = traceback.extract_tb(error.__traceback__)[-1]
            cause = f"a worker failed with {error!r} at {place.filename}, line {place.lineno}"
            connection.send_bytes(pickle.dumps(Fatal(cause)))


def _work(connection: Any, handle: Any) -> None:
    inbox = select.poll()
    inbox.register(connection.fileno(), select.POLLIN)
    waiting: deque[Task] = deque()
    while True:
        while not waiting or inbox.poll(0):
            message = pickle.loads(connection.recv_bytes())
            if message == _CANCEL:
                while waiting:
                    connection.send_bytes(pickle.dumps(Void(waiting.popleft(), "cancelled")))
            else:
                waiting.extend(message)
        connection.send_bytes(pickle.dumps(handle(waiting.popleft())))


class Worker:
    def __init__(self, setup: Setup, core: int | None = None) -> None:
        # A forked worker would inherit the store's lock, and hold it after its parent's death.
        context = multiprocess.get_context("spawn")
        self.connection, theirs = context.Pipe()
        self.core = core
        self.tasks: deque[Task] = deque()
        self.dead = False
        self.process = context.Process(target=_serve, args=(theirs, pickle.dumps(setup), core))
        self.process.daemon = True
        multiprocess.resource_tracker.ensure_running()  # its start would undo the mask below
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            self.process.start()
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)
            theirs.close()

    def _send(self, message: object) -> None:
        with contextlib.suppress(ConnectionError):  # `receive` will find it dead
            self.connection.send_bytes(pickle.dumps(message))

    def give(self, tasks: list[Task]) -> None:
        self.tasks.extend(tasks)
        self._send(tasks)

    def cancel_waiting(self) -> None:
        self._send(_CANCEL)

    def receive(self) -> list[Reply]:
        """Wait for one reply. If the worker has died, all its tasks come back void."""
        try:
            reply: Reply = pickle.loads(self.connection.recv_bytes())
        except (EOFError, OSError):
            self.dead = True
            lost, self.tasks = self.tasks, deque()
            return [Void(task, "a worker died") for task in lost]
        if self.tasks:
            self.tasks.popleft()
        return [reply]

    def dismiss(self) -> None:
        """Have it leave, dropping the game that it is playing."""
        if self.tasks:
            self.process.terminate()
        self.connection.close()

    def join(self) -> None:
        self.process.join(_EXIT_GRACE_S)
        self.process.kill()
        self.process.join()
        self.process.close()
