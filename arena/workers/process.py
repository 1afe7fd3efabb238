"""Starts the workers' processes, as forks of one fresh Python that has loaded their code.

The forks share its memory. The caller itself is never forked, since a fork would keep the store's
lock after the caller's death. Nor is the stock `forkserver` used, since it runs the caller's script
again and refuses a daemonic caller.
"""

import contextlib
import gc
import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import Any

import multiprocess  # type: ignore[import-untyped]
from multiprocess.connection import Connection  # type: ignore[import-untyped]

SIGNALS = {signal.SIGINT, signal.SIGTERM}  # they are blocked until a fork has its own handlers


class Forker:
    """Each fork calls `target` with a connection. None outlives the forker, or its caller."""

    def __init__(self, target: Callable[[Any], None]) -> None:
        self.target = target
        self.env: dict[str, str] | None = None  # in the place of the caller's
        self.process: subprocess.Popen[bytes] | None = None

    def _start(self) -> None:
        self.requests, theirs = socket.socketpair()
        main = (
            f"import sys; sys.path[:] = {list(map(os.fspath, sys.path))!a}; "
            f"from {self.target.__module__} import {self.target.__name__} as target; "
            f"from {__name__} import serve; serve(target, {theirs.fileno()})"
        )
        before = signal.pthread_sigmask(signal.SIG_BLOCK, SIGNALS)
        try:
            command = [sys.executable, "-P", "-c", main]
            self.process = subprocess.Popen(command, env=self.env, pass_fds=[theirs.fileno()])
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)
            theirs.close()

    def fork(self, connection: Any) -> tuple[int, int]:
        """The new process's id, and a file that becomes readable when it ends."""
        for _ in range(2):  # the forker may have died since the last time
            if self.process is None:
                self._start()
            with contextlib.suppress(ConnectionError):
                socket.send_fds(self.requests, [b"+"], [connection.fileno()])
                pid, files, _, _ = socket.recv_fds(self.requests, 20, 1)
                if files:
                    return int(pid), files[0]
            self.close()
        raise OSError("its process could not be made")

    def close(self) -> None:
        if self.process:
            self.requests.close()
            self.process.wait()
            self.process = None


def _die_with_parent() -> None:
    multiprocess.parent_process().join()
    os._exit(1)  # the engines' guards see their pipes close


def serve(target: Callable[[Any], None], requests_file: int) -> None:
    """The forker's own loop. The socket of its requests closes however its caller ends."""
    requests = socket.socket(fileno=requests_file)

    def begin(file: int) -> None:
        requests.close()
        threading.Thread(target=_die_with_parent, daemon=True).start()
        target(Connection(file))

    gc.freeze()  # or each fork's collections would write to all the pages that it shares
    with contextlib.suppress(ConnectionError):
        while files := socket.recv_fds(requests, 1, 1)[1]:
            fork = multiprocess.get_context("fork").Process(target=begin, args=files)
            fork.start()
            os.close(files[0])
            socket.send_fds(requests, [b"%d" % fork.pid], [fork.sentinel])
    for fork in multiprocess.active_children():
        fork.kill()
