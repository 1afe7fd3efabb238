"""Holds engines to their memory limit, and sandboxed ones to a number of processes and threads.

It measures memory in use, since a limit on address space would break Java and Node. The measuring
runs in a thread, so that no clock waits for it. psutil knows nothing of files held in memory.
"""

import contextlib
import os
import re
import stat
import sys
import threading
import time

from arena.processes import family
from arena.processes.faults import EngineError
from arena.processes.polling import Poller
from arena.processes.process import Process
from arena.processes.spec import EngineSpec

INTERVAL_S = 0.05
MAX_THREADS = 256  # of a sandboxed engine; a process counts as its threads
SANDBOX_STORES = ("/tmp", "/dev/shm")  # they are held in memory
_MB = 2**20


def _resident(pid: int, with_descendants: bool = False) -> int:
    """A quick upper bound, which counts a shared page once for each process."""
    import psutil  # only a worker with a limit to hold waits for it to load

    with contextlib.suppress(psutil.Error):
        leader = psutil.Process(pid)
        others = leader.children(recursive=True) if with_descendants else []
        return sum(one.memory_info().rss for one in [leader, *others])
    return 0


def _proportional(pids: list[int]) -> tuple[int, int]:
    """Ordinary memory and shared memory, with each page divided among those that map it."""
    sums = {b"Pss": 0, b"SwapPss": 0, b"Pss_Shmem": 0}
    for pid in pids:
        rollup = family.read_proc(f"{pid}/smaps_rollup")
        if not rollup:  # a process can make the file unreadable
            sums[b"Pss"] += _resident(pid)
        for name, size in re.findall(rb"(?m)^(Pss|SwapPss|Pss_Shmem): +(\d+)", rollup):
            sums[name] += 1024 * int(size)
    return sums[b"Pss"] + sums[b"SwapPss"] - sums[b"Pss_Shmem"], sums[b"Pss_Shmem"]


def _stored(pids: list[int], sandboxed: bool) -> int:
    """The size of the files that the family keeps in memory."""
    sizes: dict[object, int] = {}
    for folder in SANDBOX_STORES if sandboxed else ():
        with contextlib.suppress(OSError, IndexError):
            inside = f"/proc/{pids[2]}/root{folder}"  # the first two are bubblewrap's own
            disk = os.statvfs(inside)
            sizes[folder] = (disk.f_blocks - disk.f_bfree) * disk.f_frsize
    places = "/memfd:" if sandboxed else ("/memfd:", "/dev/shm/")
    for pid in pids:
        with contextlib.suppress(OSError), os.scandir(f"/proc/{pid}/fd") as files:
            for file in files:
                if os.readlink(file).startswith(places) and stat.S_ISREG(
                    (s := file.stat()).st_mode
                ):
                    sizes[s.st_dev, s.st_ino] = 512 * s.st_blocks
    return sum(sizes.values())


def excess(pid: int, spec: EngineSpec) -> str:
    """How an engine is over a limit, if it is."""
    pids = family.members(pid)
    if spec.sandbox and (count := sum(len(family.threads(p)) for p in pids)) > MAX_THREADS:
        return f"it ran {count} processes and threads, and the sandbox allows {MAX_THREADS}"
    if not spec.memory:
        return ""
    if sys.platform == "linux":
        stored = _stored(pids, spec.sandbox)
        used = stored + sum(map(_resident, pids))
        if used > spec.memory:
            ordinary, shared = _proportional(pids)
            used = ordinary + max(shared, stored)  # a stored file may be mapped as well
    else:
        used = _resident(pid, with_descendants=True)
    if used <= spec.memory:
        return ""
    return f"it used {used / _MB:.0f} MB, and may use {spec.memory / _MB:.0f} MB"


class Watcher:
    def __init__(self, poller: Poller) -> None:
        self.poller = poller
        self.held: dict[Process, EngineSpec] = {}
        self.thread: threading.Thread | None = None

    def hold(self, process: Process, spec: EngineSpec) -> None:
        if spec.memory or spec.sandbox:
            self.held[process] = spec
            if not (self.thread and self.thread.is_alive()):
                self.thread = threading.Thread(target=self._keep_watch, daemon=True)
                self.thread.start()

    def check(self, process: Process, spec: EngineSpec) -> None:
        """Look at once, so that the start-up check does not rest on when the thread looked."""
        if process in self.held and (problem := excess(process.pid, spec)):
            raise EngineError("memory", problem)

    def _keep_watch(self) -> None:
        while not self.poller.closed:
            started = time.thread_time()
            for process, spec in self.held.copy().items():
                if process.stopped:
                    del self.held[process]
                elif (problem := excess(process.pid, spec)) and not process.stopped:
                    process.over_limit = problem
                    process.program.kill()
            time.sleep(max(INTERVAL_S, 10 * (time.thread_time() - started)))
