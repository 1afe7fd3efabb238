"""Each entrant's hand-ins, in the order in which they came. None is ever changed or removed.

Each is `uploads/SHELF/TIME/ENTRY` in the run's folder, and a download has its facts beside it. A
draft takes such a place by being renamed, so it is there whole or not at all.
"""

import contextlib
import fcntl
import hashlib
import re
import shutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel

from arena.results.engines import HandIn
from arena.results.files import sync

UPLOADS = "uploads"
FACTS = ".facts.json"
_DRAFTS = ".drafts"
_ABANDONED_S = 24 * 3600
_APART_NS = 1000  # so that two times still differ as floats


class Facts(BaseModel, defer_build=True):
    source: str  # the name under which it came
    hand_in: HandIn
    left_out: list[str] = []
    problem: str = ""  # why there is nothing to build


class Shelved(NamedTuple):
    place: Path

    @property
    def time(self) -> float:
        return int(self.place.name) / 1e9

    @property
    def entry(self) -> Path:
        return next((p for p in self.place.iterdir() if p.name != FACTS), self.place / "entry")

    @property
    def is_upload(self) -> bool:
        return not (self.place / FACTS).exists()

    def facts(self) -> Facts:
        if self.is_upload:
            return Facts(source=self.entry.name, hand_in=HandIn(arrived=self.time, uploaded=True))
        facts = Facts.model_validate_json((self.place / FACTS).read_bytes())
        facts.hand_in.arrived = self.time
        return facts


class Shelf(NamedTuple):
    """One entrant's. It lies in a folder for each of its keys, and grows in the first."""

    folder: Path  # of the run
    keys: tuple[str, ...]

    def homes(self) -> list[Path]:
        """A key may hold any sign."""
        homes = []
        for key in self.keys:
            readable, digest = re.sub("[^a-z0-9]", "_", key)[:40], hashlib.sha256(key.encode())
            homes.append(self.folder.absolute() / UPLOADS / f"{readable}-{digest.hexdigest()[:12]}")
        return homes

    def hand_ins(self) -> list[Shelved]:
        """The oldest first."""
        places = (p for home in self.homes() for p in home.glob("[0-9]*") if p.name.isdecimal())
        return sorted(map(Shelved, places), key=lambda shelved: int(shelved.place.name))

    def is_empty(self) -> bool:
        return not any(any(home.glob("[0-9]*")) for home in self.homes())

    def mark(self) -> list[int]:
        """Something that is quick to work out, and changes when the shelf grows."""
        return [home.stat().st_mtime_ns for home in self.homes() if home.exists()]

    def keep(self, draft: Path, moment_ns: int | None = None) -> None:
        """Make a settled draft the newest, even if the clock has been set back. Hold the lock."""
        home, last = self.homes()[0], self.hand_ins()[-1:]
        home.mkdir(exist_ok=True)
        after = [int(shelved.place.name) + _APART_NS for shelved in last]
        place = home / str(moment_ns or max([time.time_ns(), *after]))
        if not place.exists():
            draft.rename(place)

    def settle(self) -> None:
        """Wait until what was kept would outlast a power cut."""
        sync(self.homes()[0])
        sync(self.folder / UPLOADS)


@contextlib.contextmanager
def exclusively(folder: Path) -> Iterator[None]:
    """Hold the uploads' folder, which a run, a server and a command may all want to change."""
    (folder / UPLOADS).mkdir(0o700, exist_ok=True)
    with (folder / UPLOADS / ".lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


@contextlib.contextmanager
def drafting(folder: Path) -> Iterator[Path]:
    """An empty folder for a hand-in that is arriving. It goes, unless it is kept."""
    drafts = folder / UPLOADS / _DRAFTS
    drafts.parent.mkdir(0o700, exist_ok=True)
    drafts.mkdir(exist_ok=True)
    for old in drafts.iterdir():  # a killed server may have left some behind
        with contextlib.suppress(OSError):
            if time.time() - old.stat().st_mtime > _ABANDONED_S:
                shutil.rmtree(old)
    draft = Path(tempfile.mkdtemp(dir=drafts))
    try:
        yield draft
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def settle(draft: Path) -> None:
    """Wait until a draft is on the disk. That can take long, so do not hold the lock for it."""
    for path in (*draft.rglob("*"), draft):
        sync(path)
