"""One stored run, with what only its own format and store can tell."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from arena.analysis.engines import EngineRow, engine_row
from arena.analysis.results import Results
from arena.analysis.standings import standings
from arena.errors import InputError
from arena.formats import format_of
from arena.formats.base import Format
from arena.formats.sprt import SprtMatch
from arena.formats.tune import Tuner
from arena.lazy import pd
from arena.ratings.elo import Ratings
from arena.ratings.sequential import Sprt
from arena.results import export as writers
from arena.results import frames
from arena.results.frames import frame_of
from arena.results.reader import MISSING_LOG, Reader, reading
from arena.results.replay import Replayer
from arena.results.rows import FRAMES
from arena.results.unplayed import unplayed_notes
from arena.rules.game import State

F = TypeVar("F", bound=Format)


class Run(Results):
    """The games that were stored in one folder when it was loaded."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        super().__init__()
        self.folder = Path(folder).expanduser().absolute()
        with reading(self.folder) as reader:
            self.last_number, self.stored = reader.known, reader.manifest
            self.notes = [*self.stored.notes, *([MISSING_LOG] if reader.lacks_log else [])]
            self.notes += unplayed_notes(reader)

    @property
    def runs(self) -> Sequence[Run]:
        """The single runs that it is made of."""
        return [self]

    def __repr__(self) -> str:
        return f"<Run {self.name!r} in {self.folder}>"

    @contextmanager
    def reader(self) -> Iterator[Reader]:
        with reading(self.folder, self.last_number, self.stored) as reader:
            yield reader

    def readers(self) -> Iterator[Reader]:
        with self.reader() as reader:
            yield reader

    @cached_property
    def engines(self) -> pd.DataFrame:
        return frame_of(EngineRow, list(map(engine_row, self.stored.engines)))

    def _rate(self, label: str | None) -> Ratings:
        with self.reader() as reader:
            return Ratings(reader.deals(label), self.stored.admitted())

    def replay(self, game_id: str | int) -> list[State]:
        """A game's first position, and the one after each move."""
        with self.reader() as reader:
            return Replayer(reader).states(reader.game(game_id))

    @cached_property
    def format(self) -> Format:
        system = format_of(self.stored)
        with self.reader() as reader:
            system.resume(reader)
        return system

    def _as(self, kind: type[F], noun: str) -> F:
        if not isinstance(self.format, kind):
            raise InputError(f"this run is a {self.stored.settings.format}, not {noun}")
        return self.format

    def _standings(self, everyone: bool) -> pd.DataFrame:
        with self.reader() as reader:
            return standings(self, reader, self.format, everyone)

    def sprt(self) -> Sprt:
        return self._as(SprtMatch, "an sprt").state()

    def tuned(self) -> pd.DataFrame:
        """Each tuned option, with its value at the start and the one that it has reached."""
        tuner = self._as(Tuner, "a tune")
        values = tuner.values()
        rows = [(option.name, option.start, float(values[option.name])) for option in tuner.options]
        frame = pd.DataFrame(rows, columns=["option", "start", "value"])
        return frame.astype({"option": "string", "start": float})

    @cached_property
    def tuning(self) -> pd.DataFrame:
        """The course of a tune: a column for each option, and a row for each number of deals."""
        tuner = self._as(Tuner, "a tune")
        frame = pd.DataFrame(tuner.course, columns=[option.name for option in tuner.options])
        return frame.astype(float).rename_axis("deals")

    def export(self, path: Path, file_format: str, table: str, game_id: str | None = None) -> None:
        writers.check(file_format, table, game_id)
        if file_format in writers.GAME_FORMATS:
            with self.reader() as reader:
                writers.write_games(reader, file_format, path, game_id)
        elif table in FRAMES:
            writers.write_frame(frames.parts(self.readers, table), file_format, path)
        elif table == "payoffs_by_opponent":
            writers.write_frame([self.payoffs("opponent")], file_format, path)
        else:
            frame = self.engines if table == "engines" else getattr(self, table)()
            writers.write_frame([frame], file_format, path)
