"""The hashes of files."""

import functools
import hashlib
import time
from pathlib import Path

from arena.bots.builtin import VERSIONS
from arena.processes.launch import locate
from arena.processes.spec import EngineSpec

UNREADABLE = "unreadable"  # in place of a hash


@functools.lru_cache(10_000)
def _hash(path: Path, *stamp: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def file_hash(path: Path) -> str:
    """Remembered for as long as the file stays untouched."""
    try:
        status = path.stat()
        # A file system's clock may be too coarse to tell two writes within a moment apart.
        fresh = time.time_ns() if time.time() - status.st_ctime < 2 else 0
        return _hash(path, status.st_ino, status.st_size, status.st_ctime_ns, fresh)
    except OSError:
        return UNREADABLE


def changed_files(spec: EngineSpec, earlier: dict[str, str]) -> list[str]:
    """Those of the words in `earlier` whose file has another hash now."""
    if spec.builtin:
        return [word for word, version in earlier.items() if VERSIONS.get(word) != version]
    return [word for word, digest in earlier.items() if file_hash(locate(spec, word)) != digest]
