"""A run's results, with what its format makes of them."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from arena.errors import InputError, unknown
from arena.lazy import Lazy
from arena.ratings.sequential import Sprt
from arena.ratings.standings import Standing
from arena.results import export as writers
from arena.results.frames import frame_of
from arena.results.results import Results
from arena.results.rows import FRAMES
from arena.tournament.formats import format_of
from arena.tournament.formats.base import Format
from arena.tournament.formats.sprt import SprtMatch
from arena.tournament.formats.tune import Tuner

if TYPE_CHECKING:
    import pandas as pd
else:
    pd = Lazy("pandas")

TABLE_NAMES = (*FRAMES, "ratings", "standings", "engines")
F = TypeVar("F", bound=Format)


class RunResults(Results):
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

    def standings(self, all: bool = False) -> pd.DataFrame:
        """The places of those that still play. With `all`, everyone else follows, unplaced."""
        engines = self.stored.engines
        # An entrant stands as the last of its versions that has played.
        standing = {engine.entrant: engine for engine in engines}
        standing |= {engine.entrant: engine for engine in engines if not engine.excluded}
        own = {engine.name: engine for engine in standing.values()}
        placed = [name for name, engine in own.items() if not (engine.excluded or engine.withdrawn)]
        with self.reader() as reader:
            rows = self.format.standings(reader, placed)
            if all and len(placed) < len(own):
                others = [name for name in own if name not in set(placed)]
                rows += self.format.standings(reader, others)
        frame = frame_of(Standing, rows)
        if "elo" in self.format.columns:
            ratings = self.ratings()
            frame = frame.merge(ratings[["engine", "elo", "low", "high"]], "left", on="engine")
            frame["entrant"] = pd.array([own[n].entrant for n in frame["engine"]], dtype="string")
            frame.attrs["notes"] = ratings.attrs["notes"]
        if all:
            frame["place"] = frame["place"].astype("Int64").where(frame.index < len(placed))
            reasons = {e.entrant: e for e in engines}
            shown = [own[name] for name in frame["engine"]]
            frame["status"] = pd.array([e.status for e in shown], dtype="string")
            frame["reason"] = pd.array(
                [e.reason(reasons[e.entrant]) for e in shown], dtype="string"
            )
        return frame

    def sprt(self) -> Sprt:
        return self._as(SprtMatch, "an sprt").state()

    def tuned(self) -> pd.DataFrame:
        """Each tuned option, with the value that it started from and the one that it has
        reached."""
        tuner = self._as(Tuner, "a tune")
        values = tuner.values()
        rows = [(option.name, option.start, float(values[option.name])) for option in tuner.options]
        return pd.DataFrame(rows, columns=["option", "start", "value"]).astype(
            {"option": "string", "start": float}
        )

    @cached_property
    def tuning(self) -> pd.DataFrame:
        """The course of a tune: a column for each option, and a row for each number of deals."""
        tuner = self._as(Tuner, "a tune")
        frame = pd.DataFrame(tuner.course, columns=[option.name for option in tuner.options])
        return frame.astype(float).rename_axis("deals")

    def export(self, path: Path, file_format: str, table: str, game_id: str | None = None) -> None:
        if file_format not in (*writers.FRAME_FORMATS, *writers.GAME_FORMATS):
            raise unknown("format", file_format, [*writers.FRAME_FORMATS, *writers.GAME_FORMATS])
        if table not in TABLE_NAMES:
            raise unknown("table", table, list(TABLE_NAMES))
        if game_id and file_format != "sgf":
            raise InputError("a single game is exported as sgf")
        if file_format in writers.FRAME_FORMATS:
            small = self.ratings if table == "ratings" else self.standings
            parts = (
                self.parts(table)
                if table in FRAMES
                else [self.engines if table == "engines" else small()]
            )
            writers.write_frame(parts, file_format, path)
        elif table != "games":
            raise InputError(f"{file_format} holds games, not the table '{table}'")
        else:
            with self.reader() as reader:
                writers.write_games(reader, file_format, path, game_id)
