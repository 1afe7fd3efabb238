"""An engine's family: its process, and every process and thread that it has started.

Linux's /proc tells who they are and how the scheduler treated them. Without it, the family is the
engine's process group, and nothing is known of waits for a core.
"""

import contextlib
import ctypes
import os
import signal
import sys
import time
from collections.abc import Collection
from typing import NamedTuple

_PR_SET_CHILD_SUBREAPER = 36
_TICKS_PER_S = os.sysconf("SC_CLK_TCK")
_prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" else None


def adopt_orphans() -> None:
    """Make this process the parent of its descendants' orphans, so that none can hide.

    The setting outlasts `exec`.
    """
    if _prctl is not None:
        _prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def read_proc(path: str) -> bytes:
    """A file under /proc, or nothing if its process has gone."""
    try:
        with open(f"/proc/{path}", "rb", buffering=0) as file:
            return file.readall()
    except OSError:
        return b""


def threads(pid: int) -> list[str]:
    try:
        return os.listdir(f"/proc/{pid}/task")
    except OSError:
        return []


def children(pid: int) -> list[int]:
    lists = (read_proc(f"{pid}/task/{thread}/children") for thread in threads(pid))
    return [int(child) for listed in lists for child in listed.split()]


def members(pid: int) -> list[int]:
    """A process and all its descendants."""
    found = [pid]
    for member in found:
        found += children(member)
    return found


def send(pids: Collection[int], number: int) -> None:
    """Signal each process; a negative number stands for a process group."""
    for pid in pids:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.kill(pid, number)


def end_orphans(own: Collection[int]) -> None:
    """Kill the processes that this one has adopted, but for those in the groups that `own` lead."""
    while orphans := [pid for pid in children(os.getpid()) if os.getpgid(pid) not in own]:
        send(orphans, signal.SIGKILL)
        for pid in orphans:
            os.waitpid(pid, 0)


class Usage(NamedTuple):
    """What a family has used since it started, in seconds."""

    cpu: float
    by_thread: dict[int, tuple[float, float]]  # CPU time, and time spent waiting for a core
    doubt: float = 0.0  # time in which it may have been held up, although no count shows it

    def starved_since(self, before: "Usage") -> float:
        """The longest that one thread waited for a core, less what its own family can explain."""
        cpu, longest = self.cpu - before.cpu, 0.0
        for thread, (ran, waited) in self.by_thread.items():
            ran_before, waited_before = before.by_thread.get(thread, (0.0, 0.0))
            unexplained = waited - waited_before - max(0.0, cpu - (ran - ran_before))
            if unexplained > longest and not _stepped_back(thread):
                longest = unexplained
        return longest + self.doubt - before.doubt


def _stepped_back(thread: int) -> bool:
    """Whether a thread has lowered its own priority or moved to other workers' cores."""
    try:
        return (
            os.getpriority(os.PRIO_PROCESS, thread) > os.getpriority(os.PRIO_PROCESS, 0)
            or os.sched_getscheduler(thread) != os.sched_getscheduler(0)
            or not os.sched_getaffinity(thread) <= os.sched_getaffinity(0)
        )
    except OSError:
        return True


def _stat(path: str) -> list[bytes]:
    """The fields of a `stat` file that follow the name, which may have blanks."""
    return read_proc(f"{path}/stat").rpartition(b")")[2].split()


def usage(pid: int) -> Usage:
    cpu, by_thread = 0.0, {}
    for member in members(pid):
        if stat := _stat(str(member)):
            with contextlib.suppress(OSError):
                # The kernel's number for a process's CPU clock, which counts ended threads too.
                cpu += time.clock_gettime(~member << 3 | 2)
            cpu += (int(stat[13]) + int(stat[14])) / _TICKS_PER_S  # of children that have ended
        for thread in threads(member):
            if figures := read_proc(f"{member}/task/{thread}/schedstat").split():
                by_thread[int(thread)] = (int(figures[0]) / 1e9, int(figures[1]) / 1e9)
    return Usage(cpu, by_thread)


def own_usage() -> tuple[float, float]:
    """The seconds for which this thread has run, and those for which it has waited for a core."""
    figures = read_proc("thread-self/schedstat").split()
    return time.thread_time(), int(figures[1]) / 1e9 if figures else 0.0


def wants_a_core(pid: int, at_any_priority: bool = False) -> bool:
    """Whether any thread of the family is running, or is ready to and has not stepped back."""
    return any(
        _stat(f"{member}/task/{thread}")[:1] == [b"R"]
        and (at_any_priority or not _stepped_back(int(thread)))
        for member in members(pid)
        for thread in threads(member)
    )
