"""What a run and a pool of runs have in common: frames, ratings and payoffs."""

from __future__ import annotations

import warnings
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator
from functools import cached_property
from typing import Any, TypeVar, cast

from arena.analysis.rating_table import anchor_notes, anchored, notes_by_label, play_notes
from arena.errors import InputError, unknown
from arena.lazy import pd
from arena.ratings.doubts import forfeited
from arena.ratings.elo import Anchor, Ratings, RatingTable, rating_frame, read_anchor
from arena.ratings.frame import seat_advantage
from arena.ratings.payoffs import Payoff
from arena.referee.jobs import FORFEITS
from arena.results import frames
from arena.results.frames import frame_of
from arena.results.manifest import Manifest
from arena.results.reader import MISSING_LOG, Reader

T = TypeVar("T")


def _frame(name: str) -> cached_property[pd.DataFrame]:
    def read(results: Results) -> pd.DataFrame:
        if MISSING_LOG in results.notes:
            warnings.warn(MISSING_LOG, stacklevel=3)
        return pd.concat(frames.parts(results.readers, name), ignore_index=True)

    return cached_property(read)


class Results(ABC):
    """The games of one store or of several. Each frame is read when first asked for."""

    stored: Manifest
    notes: list[str]

    games = _frame("games")
    seats = _frame("seats")
    sides = _frame("sides")  # as `seats`, but with a team as one row
    moves = _frame("moves")
    positions = _frame("positions")  # each move, with what its seat saw and how its game ended
    forfeits = _frame("forfeits")  # with their evidence

    def __init__(self) -> None:
        self._known: dict[Hashable, Any] = {}

    @abstractmethod
    def readers(self) -> Iterator[Reader]:
        """Yields a reader of each store that the games are in."""

    @abstractmethod
    def _rate(self, label: str | None) -> Ratings: ...

    @abstractmethod
    def _standings(self, everyone: bool) -> pd.DataFrame: ...

    @property
    def name(self) -> str:
        return self.stored.name

    @property
    def seed(self) -> str:
        return self.stored.seed

    @property
    def labels(self) -> list[str]:
        return list(self.stored.labels)

    def _once(self, key: Hashable, work: Callable[[], T]) -> T:
        if key not in self._known:
            self._known[key] = work()
        return cast(T, self._known[key])

    @cached_property
    def manifest(self) -> dict[str, Any]:
        """What was asked for, as plain values. `stored` is the same with types."""
        return self.stored.model_dump(mode="json", by_alias=True)

    def count(self) -> int:
        """How many games it has."""
        return sum(reader.count() for reader in self.readers())

    def require_label(self, label: str | None) -> None:
        if label is not None and label not in self.labels:
            raise unknown("label", label, self.labels)

    def names_of(self, name: str) -> set[str]:
        """The engines that a name stands for: one, or all versions of an entrant."""
        if versions := self.stored.versions(name):
            return {engine.name for engine in versions}
        raise unknown("engine", name, [engine.name for engine in self.stored.engines])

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

    def payoffs(self, by: str | None = None) -> pd.DataFrame:
        """Each engine's mean score a game, with a 95% interval, in the labels that have payoffs.

        With `by="opponent"`, a row covers only the games against one opponent.
        """
        if by not in (None, "opponent"):
            raise InputError(f"'by' must be None or 'opponent', not {by!r:.60}")
        labels = [self.rated(label) for label, spec in self.stored.labels.items() if spec.payoffs]
        overall = [row for rated in labels for row in rated.payoffs.rows()]
        frame = frame_of(Payoff, overall)
        if by:
            met = [(n, row) for r in labels for n in r.engines for row in r.payoffs.rows(n)]
            frame = frame_of(Payoff, [row for _, row in met])
            frame.insert(1, by, pd.Series([name for name, _ in met], dtype="string"))
            frame = frame.sort_values(["label", "engine", by], ignore_index=True)
        frame.attrs["notes"] = forfeited(overall)
        return frame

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

    def standings(self, all: bool = False) -> pd.DataFrame:
        """The places of those that still play. With `all`, everyone else follows, unplaced."""
        return self._once(("standings", all), lambda: self._standings(all)).copy()
