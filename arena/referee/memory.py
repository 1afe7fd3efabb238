"""Holds engines to their memory limit.

It measures resident memory, since an address-space limit would break Java and Node. The measuring
runs in a thread, so that no clock waits for it.
"""

import contextlib
import threading
import time
from pathlib import Path

import psutil

from arena.referee.process import Process, Switchboard

INTERVAL_S = 0.05
_LISTS_CHILDREN = Path("/proc/thread-self/children").exists()


def family(pid: int) -> list[int]:
    """A process and its descendants."""
    if not _LISTS_CHILDREN:  # psutil scans the whole machine, which is far slower
        with contextlib.suppress(psutil.Error):
            return [pid, *(child.pid for child in psutil.Process(pid).children(recursive=True))]
        return []
    members = [pid]
    for member in members:
        with contextlib.suppress(OSError):
            for thread in Path(f"/proc/{member}/task").iterdir():
                members += map(int, (thread / "children").read_bytes().split())
    return members


def resident_bytes(pid: int) -> int:
    total = 0
    for member in set(family(pid)):
        with contextlib.suppress(psutil.Error):
            total += psutil.Process(member).memory_info().rss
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
