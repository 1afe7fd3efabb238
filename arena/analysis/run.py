"""A stored run: its frames, ratings, standings and replays."""

from __future__ import annotations

import html
import os
import warnings
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

from arena.analysis.engines import EngineRow, engine_row
from arena.analysis.rating_table import (
    RatingTable,
    anchor_notes,
    anchored,
    notes_by_label,
    play_notes,
)
from arena.analysis.standings import standings
from arena.errors import InputError, missing_extra, unknown
from arena.formats import format_of
from arena.formats.base import Format
from arena.formats.sprt import SprtMatch
from arena.formats.tune import Tuner
from arena.lazy import pd
from arena.ratings.elo import Anchor, Ratings, rating_frame, read_anchor
from arena.ratings.frame import seat_advantage
from arena.ratings.payoffs import Payoff
from arena.ratings.sequential import Sprt
from arena.referee.jobs import FORFEITS
from arena.results import export as writers
from arena.results import frames
from arena.results.frames import frame_of
from arena.results.reader import MISSING_LOG, Reader, reading
from arena.results.replay import Replayer
from arena.results.rows import FRAMES
from arena.rules.game import State

if TYPE_CHECKING:
    from matplotlib.figure import Figure

F = TypeVar("F", bound=Format)
T = TypeVar("T")


class Replay(NamedTuple):
    """A page that replays one game. A notebook shows it."""

    page: str

    def _repr_html_(self) -> str:
        frame = 'sandbox="allow-scripts" width="100%" height="640" style="border:0"'
        return f'<iframe {frame} srcdoc="{html.escape(self.page)}"></iframe>'

    def __repr__(self) -> str:
        return "<a replay, for a notebook; its `page` is the HTML>"


class Run:
    """The games that were stored when it was loaded. Each frame is read when first asked for."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder).expanduser().absolute()
        with reading(self.folder) as reader:
            self.last_number, self.stored = reader.known, reader.manifest
            self.notes = [*self.stored.notes, *([MISSING_LOG] if reader.lacks_log else [])]
        self._known: dict[Hashable, Any] = {}

    @property
    def name(self) -> str:
        return self.stored.name

    @property
    def seed(self) -> str:
        return self.stored.seed

    @property
    def labels(self) -> list[str]:
        return list(self.stored.labels)

    @property
    def has_payoffs(self) -> bool:
        return self.stored.has_payoffs

    @property
    def runs(self) -> Sequence[Run]:
        """The single runs that it is made of."""
        return [self]

    def _once(self, key: Hashable, work: Callable[[], T]) -> T:
        if key not in self._known:
            self._known[key] = work()
        return cast(T, self._known[key])

    @cached_property
    def manifest(self) -> dict[str, Any]:
        """What was asked for, as plain values. `stored` is the same with types."""
        return self.stored.model_dump(mode="json", by_alias=True)

    def __repr__(self) -> str:
        return f"<Run {self.name!r} in {self.folder}>"

    @contextmanager
    def reader(self) -> Iterator[Reader]:
        with reading(self.folder, self.last_number, self.stored) as reader:
            yield reader

    def readers(self) -> Iterator[Reader]:
        """One for each store that it is made of."""
        for run in self.runs:
            with run.reader() as reader:
                yield reader

    def count(self) -> int:
        """How many games it has."""
        return sum(reader.count() for reader in self.readers())

    def _whole(self, frame: str) -> pd.DataFrame:
        if MISSING_LOG in self.notes:
            warnings.warn(MISSING_LOG, stacklevel=4)
        return pd.concat(frames.parts(self.readers, frame), ignore_index=True)

    @cached_property
    def games(self) -> pd.DataFrame:
        return self._whole("games")

    @cached_property
    def seats(self) -> pd.DataFrame:
        return self._whole("seats")

    @cached_property
    def sides(self) -> pd.DataFrame:
        """As `seats`, but with a team as one row."""
        return self._whole("sides")

    @cached_property
    def moves(self) -> pd.DataFrame:
        return self._whole("moves")

    @cached_property
    def positions(self) -> pd.DataFrame:
        """A row for each move, with what its seat saw and how the game ended for it."""
        return self._whole("positions")

    @cached_property
    def forfeits(self) -> pd.DataFrame:
        """Each forfeit, with its evidence."""
        return self._whole("forfeits")

    @cached_property
    def engines(self) -> pd.DataFrame:
        return frame_of(EngineRow, list(map(engine_row, self.stored.engines)))

    def require_label(self, label: str | None) -> None:
        if label is not None and label not in self.labels:
            raise unknown("label", label, self.labels)

    def names_of(self, name: str) -> set[str]:
        """The engines that a name stands for: one, or all versions of an entrant."""
        if versions := self.stored.versions(name):
            return {engine.name for engine in versions}
        raise unknown("engine", name, [engine.name for engine in self.stored.engines])

    def _rate(self, label: str | None) -> Ratings:
        with self.reader() as reader:
            return Ratings(reader.deals(label), self.stored.admitted())

    def rated(self, label: str | None = None) -> Ratings:
        self.require_label(label)
        label = label if self.labels[1:] else None
        return self._once(("fit", label), lambda: self._rate(label))

    def ratings(self, label: str | None = None, anchor: Anchor | None = None) -> pd.DataFrame:
        """The Elo table of one label, or of all. `attrs["notes"]` says what it cannot know."""
        return rating_frame(*self.rating_rows(label, anchor))

    def rating_rows(
        self,
        label: str | None = None,
        anchor: Anchor | None = None,
        shown: Collection[str] | None = None,
    ) -> RatingTable:
        """The same table and its notes, without waiting for pandas to load.

        With `shown`, the notes speak only of those engines.
        """
        ratings, key = self.rated(label), (label, read_anchor(anchor) if anchor else None)
        rows, fixed = self._once(key, lambda: anchored(ratings, self.stored, anchor))
        varied = [name for name, spec in self.stored.labels.items() if spec.openings]
        doubts = self._once((label, frozenset(shown or ())), lambda: ratings.notes(shown, varied))
        on_scale = anchor_notes(fixed, self.stored, shown or ())
        return RatingTable(list(rows), doubts + self.notes_on_play(label) + on_scale)

    def notes_on_play(self, label: str | None = None) -> list[str]:
        """What a reader must know of how the games were played, whatever is made of them."""
        return play_notes(self.rated(label), self.stored) + self.notes

    def label_notes(self, label: str) -> list[str]:
        """For a label's table, where those of all labels and the overall one are shown together."""
        by_label = {name: self.rated(name) for name in self.labels}
        return list(self._once("labels", lambda: notes_by_label(by_label, self.rated()))[label])

    def payoffs(self) -> pd.DataFrame:
        """Each engine's mean score a game, with a 95% interval, in the labels that have payoffs."""
        labels = [label for label, spec in self.stored.labels.items() if spec.payoffs]
        return frame_of(
            Payoff, [row for label in labels for row in self.rated(label).payoffs.rows()]
        )

    def crosstable(self, label: str | None = None, counts: bool = False) -> pd.DataFrame:
        """The share that each row scored against each column, or how often they met."""
        return self.rated(label).crosstable(counts)

    def los(self, label: str | None = None) -> pd.DataFrame:
        """The likelihood that each row is stronger than each column."""
        return self.rated(label).superiority()

    def score_by_seat(self) -> pd.DataFrame:
        """The mean points of each seat, by label, with a 95% interval."""
        return seat_advantage(frames.parts(self.readers, "seats"))

    def forfeits_by_kind(self) -> pd.DataFrame:
        counts, names = Counter[tuple[str, str]](), self.stored.admitted()
        for reader in self.readers():
            counts.update(reader.forfeit_counts())
        rows = [[counts.get((name, kind), 0) for kind in FORFEITS] for name in names]
        return pd.DataFrame(rows, pd.Index(names, dtype="string", name="engine"), list(FORFEITS))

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

    def standings(self, all: bool = False) -> pd.DataFrame:
        """The places of those that still play. With `all`, everyone else follows, unplaced."""
        return self._once(("standings", all), lambda: self._standings(all)).copy()

    def _standings(self, everyone: bool) -> pd.DataFrame:
        with self.reader() as reader:
            rated = partial(self.rating_rows, None, None)
            return standings(reader, self.format, rated, everyone)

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
        writers.check(file_format, table, game_id)
        if file_format in writers.GAME_FORMATS:
            with self.reader() as reader:
                writers.write_games(reader, file_format, path, game_id)
        elif table in FRAMES:
            writers.write_frame(frames.parts(self.readers, table), file_format, path)
        else:
            frame = self.engines if table == "engines" else getattr(self, table)()
            writers.write_frame([frame], file_format, path)

    def plot(self, kind: str = "ratings", label: str | None = None) -> Figure:
        """A matplotlib figure of the `ratings`, the `crosstable` or the `think_times`."""
        try:
            from arena.report.plots import plot  # matplotlib is an extra
        except ImportError:
            raise missing_extra("plotting", "plots") from None
        return plot(self, kind, label)

    def show(self, game_id: str | int) -> Replay:
        from arena.report.pages.html import replay_page  # most runs are never shown

        return Replay(replay_page(self, game_id))
