"""The files that entrants have sent by their links. None is ever changed or removed.

Each is `uploads/MEMBER/TIME/FILE` in the run's folder. A draft takes such a place by being renamed,
so it is there whole or not at all.
"""

import contextlib
import fcntl
import hashlib
import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

UPLOADS = "uploads"
_DRAFTS = ".drafts"
_ABANDONED_S = 24 * 3600


class Upload(NamedTuple):
    time: float
    path: Path


def _shelf(folder: Path, member: str) -> Path:
    """An id may hold any sign, and its letter case may change with the roster's."""
    key = member.casefold()
    readable = re.sub("[^a-z0-9]", "_", key)[:40]
    return folder / UPLOADS / f"{readable}-{hashlib.sha256(key.encode()).hexdigest()[:12]}"


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextlib.contextmanager
def exclusively(folder: Path) -> Iterator[Path]:
    """The uploads' folder, which a run, a server and a command may all want to change at once."""
    home = folder / UPLOADS
    home.mkdir(0o700, exist_ok=True)
    with (home / ".lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield home


def rewrite(path: Path, text: str) -> None:
    """Replace a file so that a power cut leaves the old or the new. Hold the lock for it."""
    draft = path.with_suffix(".part")
    draft.write_text(text, encoding="utf-8")
    _sync(draft)
    draft.replace(path)
    _sync(path.parent)


def _places(folder: Path, members: Iterable[str]) -> list[Path]:
    """The oldest first."""
    places = (place for member in members for place in _shelf(folder, member).glob("[0-9]*"))
    return sorted((p for p in places if p.name.isdecimal()), key=lambda place: int(place.name))


def upload_times(folder: Path, members: Iterable[str]) -> list[float]:
    return [int(place.name) / 1e9 for place in _places(folder, members)]


def last_uploads(folder: Path, members: Iterable[str], count: int) -> list[Upload]:
    """The oldest first."""
    return [
        Upload(int(place.name) / 1e9, path.absolute())
        for place in _places(folder, members)[-count:]
        for path in place.glob("[!.]*")
    ]


@contextlib.contextmanager
def drafting(folder: Path) -> Iterator[Path]:
    """An empty folder for a file that is arriving. It goes, unless the file is kept."""
    drafts = folder / UPLOADS / _DRAFTS
    drafts.mkdir(exist_ok=True)
    draft = Path(tempfile.mkdtemp(dir=drafts))
    try:
        yield draft
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def settle(file: Path) -> None:
    """Wait until a draft is on the disk. That can take long, so do not hold the lock for it."""
    _sync(file)
    _sync(file.parent)


def keep(folder: Path, member: str, team: Iterable[str], file: Path) -> None:
    """Make a settled draft the team's newest, even if the clock has been set back."""
    shelf = _shelf(folder, member)
    shelf.mkdir(exist_ok=True)
    moment = max([time.time_ns(), *(int(place.name) + 1 for place in _places(folder, team))])
    file.parent.rename(shelf / str(moment))


def settle_shelf(folder: Path, member: str) -> None:
    """Wait until what was kept would outlast a power cut."""
    shelf = _shelf(folder, member)
    _sync(shelf)
    _sync(shelf.parent)


def clear_drafts(folder: Path) -> None:
    """Those that a killed server left behind."""
    for draft in (folder / UPLOADS / _DRAFTS).glob("*"):
        with contextlib.suppress(OSError):
            if time.time() - draft.stat().st_mtime > _ABANDONED_S:
                shutil.rmtree(draft)
