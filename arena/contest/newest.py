"""Which of an entrant's downloaded hand-ins is the newest, and since when.

Gradescope says when each came. Any other has the time that its files bore when the arena first saw
those contents under that name. So downloading it again does not make it newer than an upload.
"""

import contextlib
import functools
import hashlib
import itertools
import json
import os
import re
import time
from pathlib import Path
from typing import NamedTuple

from arena.contest.downloads import TOGETHER_S, HandIn, file_time
from arena.contest.shelf import UPLOADS, exclusively, rewrite
from arena.errors import ArenaError
from arena.programs import entries
from arena.programs.entries.unpacking import MAX_BYTES, MAX_FILES, walk

_SIGHTINGS = Path(UPLOADS, "seen.json")


class Sighting(NamedTuple):
    contents: str  # a hash, of the names too
    time: float
    seen: float


@functools.lru_cache(10_000)
def _look_at(sources: tuple[Path, ...], mark: int) -> tuple[str, float]:
    """A hash of a hand-in, and the time of its newest file. `mark` is for the cache."""
    digest, newest, room = hashlib.sha256(), 0.0, MAX_BYTES
    for source in sources:
        with contextlib.suppress(OSError):
            paths = itertools.islice(walk(source, []), MAX_FILES) if source.is_dir() else [source]
            for path in filter(Path.is_file, paths):
                digest.update(os.fsencode(path.relative_to(source.parent)) + b"\0")
                newest, room = max(newest, file_time(path)), room - path.stat().st_size
                if room >= 0:  # or it is refused anyway
                    with path.open("rb") as file:
                        digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:24], newest


def _numbers(hand_in: HandIn) -> list[int]:
    """So that `bot-1.py` follows `bot.py`, and `v10` follows `v9`."""
    return [int(digits) for digits in re.findall("[0-9]+", hand_in.files[0].name)]


class Newest:
    """One look at all entrants' hand-ins. Without a run's folder, nothing is remembered."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        self.now = time.time()
        self.by_path: dict[str, Sighting] = {}
        if folder and (folder / _SIGHTINGS).exists():
            try:
                stored = json.loads((folder / _SIGHTINGS).read_bytes())
                self.by_path = {path: Sighting(*values) for path, values in stored.items()}
            except (OSError, ValueError) as error:
                raise ArenaError(f"cannot read {folder / _SIGHTINGS}: {error}") from None
        self.by_contents = {sighting.contents: sighting for sighting in self.by_path.values()}
        self.news: dict[str, Sighting] = {}

    def _sighting(self, hand_in: HandIn) -> Sighting:
        contents, written = _look_at(hand_in.files, entries.signature(hand_in.files))
        if hand_in.stated:
            return Sighting(contents, min(hand_in.stated, self.now), hand_in.stated)
        path = str(hand_in.files[0])
        known = self.by_path.get(path)
        if not (known and known.contents == contents):
            # An archive's times have no zone, so they may lie ahead.
            first = Sighting(contents, min(written, self.now), self.now)
            known = self.news[path] = first if known else self.by_contents.get(contents, first)
        return known

    def of(self, hand_ins: list[HandIn]) -> tuple[float, tuple[Path, ...]]:
        """The time and the files of the newest of one entrant's."""
        sighted = [(self._sighting(hand_in), hand_in) for hand_in in hand_ins]
        if not sighted:
            return 0, ()
        last = max((sighting for sighting, _ in sighted), key=lambda sighting: sighting.time)
        # Unzipping gives all files about the same time, and then their names decide.
        rivals = [
            (_numbers(hand_in), sighting.time, hand_in.files)
            for sighting, hand_in in sighted
            if sighting.seen == last.seen and sighting.time >= last.time - TOGETHER_S
        ]
        return last.time, max(rivals)[-1]

    def remember(self) -> None:
        if self.folder and self.news:
            with exclusively(self.folder):
                rewrite(self.folder / _SIGHTINGS, json.dumps(self.by_path | self.news))
