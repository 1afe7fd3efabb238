"""Holds engines to their memory limit.

It measures resident memory, since an address-space limit would break Java and Node. The measuring
runs in a thread, so that no clock waits for it.
"""

import contextlib
import threading
import time

import psutil

from arena.referee.process import Process, Switchboard

INTERVAL_S = 0.05


def resident_bytes(pid: int) -> int:
    total = 0
    with contextlib.suppress(psutil.Error):
        root = psutil.Process(pid)
        for member in [root, *root.children(recursive=True)]:
            with contextlib.suppress(psutil.Error):
                total += member.memory_info().rss
    return total


def enforce(process: Process) -> None:
    used = resident_bytes(process.pid)
    if used > process.memory_limit:
        process.memory_used = used
        process.kill()


def watch(board: Switchboard) -> None:
    def keep_watch() -> None:
        while not board.closed:
            started = time.monotonic()
            for process in set(board.owners.copy().values()):
                if process.memory_limit:
                    enforce(process)
            time.sleep(max(INTERVAL_S, 10 * (time.monotonic() - started)))

    threading.Thread(target=keep_watch, daemon=True).start()
