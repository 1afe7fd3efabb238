"""The files in and around a run's folder."""

import contextlib
import functools
import itertools
import os
import shutil
import stat
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from arena.errors import ArenaError, InputError
from arena.results.schema import FILE_NAME, PROGRAMS

MAX_FOLDER_BYTES = 230  # a file system takes 255, and `--fresh` adds the date
LOG_NAME = "traffic.log"
LIVE_FOLDER = ".live"  # the games that are being played
_OUTPUTS = (
    f"{FILE_NAME}*",
    f"{LOG_NAME}*",
    "ratings.csv",
    "report.html",
    "public.html",
    "confirm.yaml",
)


def sync(path: Path) -> None:
    """Wait until a file or a folder is on the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextlib.contextmanager
def replacing(path: Path, private: bool = False, lasting: bool = False) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete. `-` is stdout.

    A `private` one, and any folder that is made for it, is for its owner alone. Of a `lasting`
    one, a power cut leaves the old or the new.
    """
    if str(path) == "-":
        yield sys.stdout.buffer
        return
    if path.is_dir() or path.name == FILE_NAME:
        raise InputError(f"cannot write to {path}: name a file that is not a folder or a store")
    draft = path.with_name(f".{path.name[:50]}.{os.getpid()}.part")
    if path.is_symlink() or (path.exists() and not path.is_file()):
        draft = path  # a link, a pipe or a device must stay what it is
    try:
        path.parent.mkdir(0o700 if private else 0o777, parents=True, exist_ok=True)
        opener = functools.partial(os.open, mode=0o600 if private else 0o666)
        with open(draft, "wb", opener=opener) as file:
            yield file
        if lasting:
            sync(draft)
        if draft != path:
            os.replace(draft, path)
        if lasting:
            sync(path.parent)
    except OSError as error:
        raise ArenaError(f"cannot write to {path}: {error.strerror}") from error
    finally:
        if draft != path:
            with contextlib.suppress(OSError):
                draft.unlink()


def _new_folder_near(folder: Path) -> Path:
    """Beside it, or inside it where files cannot be moved out, as from a mounted folder."""
    stamp, folder = time.strftime("%Y%m%d-%H%M%S"), folder.resolve()
    probe = folder / f".probe-{os.getpid()}"
    probe.mkdir(stat.S_IMODE(folder.stat().st_mode))
    stem = os.fsencode(folder.name)[:MAX_FOLDER_BYTES].decode(errors="ignore")
    names = (f"{stem}.{stamp}{f'-{n}' * (n > 1)}" for n in itertools.count(1))
    name = next(n for n in names if not ((folder.parent / n).exists() or (folder / n).exists()))
    try:
        return probe.rename(folder.parent / name)
    except OSError:
        return probe.rename(folder / name)


def set_aside(folder: Path, keep: set[str]) -> Path:
    """Move the arena's own files to a new folder. The stored copies in `keep` stay here as well."""
    aside = _new_folder_near(folder)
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
