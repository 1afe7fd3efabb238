"""The cores that this process may use."""

import contextlib
import os
import re
from collections.abc import Iterator
from pathlib import Path

_CGROUPS = Path("/sys/fs/cgroup")
_MEMBERSHIP = Path("/proc/self/cgroup")
# For cgroups v2 and v1: the line that names our group, the root, and the files of quota and period.
_VERSIONS = (
    (r"0::/(.*)", "", ["cpu.max"]),
    (r"\d+:(?:\w+,)*cpu(?:,\w+)*:/(.*)", "cpu", ["cpu.cfs_quota_us", "cpu.cfs_period_us"]),
)


def usable_cores() -> list[int]:
    if hasattr(os, "sched_getaffinity"):
        return sorted(os.sched_getaffinity(0))
    return list(range(os.cpu_count() or 1))


def _text(*files: Path) -> str:
    with contextlib.suppress(OSError):
        return " ".join(os.fsdecode(file.read_bytes()) for file in files)
    return ""


def _quotas() -> Iterator[int]:
    """The whole cores of each CPU quota on our cgroup, or on one that holds it."""
    for line, root, names in _VERSIONS:
        group = Path(*re.findall(f"(?m)^{line}$", _text(_MEMBERSHIP)))
        for folder in (group, *group.parents):
            text = _text(*(_CGROUPS / root / folder / name for name in names))
            if limit := re.match(r"(\d+)\s+(\d+)", text):  # "max" and -1 mean none
                yield int(limit[1]) // int(limit[2])


def core_count() -> int:
    """How many games can be played at once at full speed, as under `docker run --cpus`."""
    return max(1, min([len(usable_cores()), *_quotas()]))


def core_share(number: int, workers: int) -> list[int] | None:
    """One worker's equal share of the cores, or None if there are too few to share out."""
    cores = usable_cores()
    size = len(cores) // workers
    pinnable = size and hasattr(os, "sched_setaffinity")
    return cores[number * size : (number + 1) * size] if pinnable else None
