"""The files in and around a run's folder."""

import contextlib
import os
import shutil
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from arena.errors import ArenaError, InputError
from arena.results.schema import FILE_NAME, PROGRAMS

LOG_NAME = "traffic.log"
LIVE_FOLDER = ".live"  # the games that are being played
_OUTPUTS = (f"{FILE_NAME}*", f"{LOG_NAME}*", "ratings.csv", "report.html")


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete. `-` is stdout."""
    if str(path) == "-":
        yield sys.stdout.buffer
        return
    if path.is_dir() or path.name == FILE_NAME:
        raise InputError(f"cannot write to {path}: name a file that is not a folder or a store")
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    if path.is_symlink() or (path.exists() and not path.is_file()):
        draft = path  # a link, a pipe or a device must stay what it is
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            yield file
        if draft != path:
            os.replace(draft, path)
    except OSError as error:
        raise ArenaError(f"cannot write to {path}: {error.strerror}") from error
    finally:
        if draft != path:
            with contextlib.suppress(OSError):
                draft.unlink()


def set_aside(folder: Path, keep: set[str]) -> Path:
    """Move the arena's own files to a new folder. The stored copies in `keep` stay here as well."""
    stem = f"{folder.resolve()}.{time.strftime('%Y%m%d-%H%M%S')}"
    aside, number = Path(stem), 1
    while aside.exists():
        number += 1
        aside = Path(f"{stem}-{number}")
    aside.mkdir()
    for path in [path for pattern in _OUTPUTS for path in sorted(folder.glob(pattern))]:
        path.rename(aside / path.name)
    for path in list(folder.glob(f"{PROGRAMS}/*")):
        target = aside / PROGRAMS / path.name
        target.parent.mkdir(exist_ok=True)
        if path.stem not in keep:
            path.rename(target)
        elif path.is_dir():
            shutil.copytree(path, target, symlinks=True)
        else:
            shutil.copy(path, target)
    return aside
