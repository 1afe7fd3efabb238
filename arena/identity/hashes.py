"""The hashes of files."""

import hashlib
import os
import time
from pathlib import Path

from arena.bots.builtin import VERSIONS
from arena.processes.launch import locate
from arena.processes.spec import EngineSpec
from arena.results.fingerprint import UNREADABLE as UNREADABLE

_known: dict[Path, tuple[tuple[int, ...], str]] = {}  # a file's stamp, and the hash that it had


def stamp(path: Path) -> tuple[int, ...]:
    """A file's size first, and last the time when it was touched. It is empty for no file."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return ()
    return status.st_size, status.st_mtime_ns, status.st_ino, status.st_ctime_ns


def file_hash(path: Path) -> str:
    """The hash is remembered for as long as the file stays untouched."""
    now, (then, digest) = stamp(path), _known.get(path, ((), UNREADABLE))
    if now != then:
        try:
            with path.open("rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()
        except OSError:
            return UNREADABLE
        # A file system's clock may be too coarse to tell two writes within a moment apart.
        if now and abs(time.time() - now[-1] / 1e9) > 2:
            _known[path] = now, digest
    return digest


def size_of(path: Path) -> int:
    return sum(stamp(path)[:1])


def changed_files(spec: EngineSpec, earlier: dict[str, str]) -> list[str]:
    """The words in `earlier` whose file has another hash now."""
    if spec.builtin:
        return [word for word, version in earlier.items() if VERSIONS.get(word) != version]
    return [word for word, digest in earlier.items() if file_hash(locate(spec, word)) != digest]
