"""The Elo table of some deals."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from arena.errors import InputError, nearest
from arena.lazy import pd
from arena.ratings import doubts
from arena.ratings.balance import Balance
from arena.ratings.deals import Deal
from arena.ratings.fit import Fit, Pairs
from arena.ratings.payoffs import MeanPayoffs
from arena.ratings.tally import Tally
from arena.rules.options import read_number

ELO_PER_LOGIT = 400 / math.log(10)
UNKNOWN_HALF_WIDTH = 1000.0
NOTABLE_REPEATS = 0.05

_Pattern = tuple[str, tuple[tuple[int, int, float, int, int], ...]]

Anchor = str | Mapping[str, Any]


def read_anchor(anchor: Anchor) -> tuple[str, float]:
    """An engine's name and its Elo, from the name alone or from `{"engine": ..., "elo": ...}`."""
    given = {"engine": anchor} if isinstance(anchor, str) else anchor
    elo = read_number(given.get("elo", 0)) if isinstance(given, Mapping) else None
    if elo is None or "engine" not in given:
        raise InputError("an anchor is an engine's name, or {'engine': NAME, 'elo': NUMBER}")
    return str(given["engine"]), elo


class Rating(NamedTuple):
    engine: str
    elo: float
    low: float
    high: float
    games: int
    points: float
    share: float
    los: float  # against the next row; for the last, against the one above
    forfeits: int


class RatingTable(NamedTuple):
    rows: list[Rating]
    notes: list[str]


def rating_frame(rows: list[Rating], notes: list[str]) -> pd.DataFrame:
    kinds = ["string", *["float64"] * 3, "int64", *["float64"] * 3, "int64"]
    dtypes = dict(zip(Rating._fields, kinds))
    frame = pd.DataFrame(rows, columns=list(dtypes)).astype(dtypes)
    frame.attrs["notes"] = notes
    return frame


class Ratings:
    """Takes the deals as a stream, and keeps only one entry for each pattern of results."""

    def __init__(self, deals: Iterable[Deal], engines: Iterable[str] = ()) -> None:
        self.tally = Tally()
        self.balance = Balance()
        self.payoffs = MeanPayoffs()
        self._index = {engine: place for place, engine in enumerate(engines)}
        self._counts: defaultdict[_Pattern, list[int]] = defaultdict(lambda: [0, 0])
        self._meetings: Counter[str] = Counter()  # by label
        self._repeated: Counter[str] = Counter()  # games, by label
        self._games = 0
        for deal in deals:
            self._add(deal)
        self.engines = list(self._index)

    def __contains__(self, engine: str) -> bool:
        return engine in self._index

    def is_known(self, engine: str) -> bool:
        """Whether it has a result against another engine."""
        return bool(self.fit.group_size[self._index[engine]] > 1)

    def _add(self, deal: Deal) -> None:
        self.tally.add(deal)
        self.balance.add(deal)
        self.payoffs.add(deal)
        self._games += deal.games() * deal.copies
        self._repeated[deal.label] += deal.games() * (deal.copies - deal.distinct)
        index = self._index
        pairs: dict[tuple[int, int], tuple[float, int, int]] = {}
        for contest in deal.contests:
            for finish in contest.finishes:
                index.setdefault(finish.engine, len(index))
            self._meetings[deal.label] += deal.copies * sum(1 for _ in contest.meetings())
            sides = 2 if contest.solo else len(contest.finishes)
            for one, other, result in contest.rated_pairs():
                pair = (index[one], index[other])
                if pair[0] > pair[1]:
                    pair, result = (pair[1], pair[0]), 1 - result
                won, played, _ = pairs.get(pair, (0.0, 0, 0))
                pairs[pair] = (won + result, played + 1, sides)
        if pairs:
            count = self._counts[deal.label, tuple(sorted((*p, *r) for p, r in pairs.items()))]
            count[0] += deal.copies
            count[1] += deal.distinct

    @cached_property
    def fit(self) -> Fit:
        meetings = +self._meetings
        weights = {label: meetings.total() / len(meetings) / n for label, n in meetings.items()}
        rows = [
            (place, first, second, won * weights[label], played * weights[label], sides)
            for place, (label, pairs) in enumerate(self._counts)
            for first, second, won, played, sides in pairs
        ]
        columns = np.array(rows, dtype=np.float64).reshape(-1, 6).T
        deal, first, second = columns[:3].astype(np.intp)
        copies, distinct = np.array(list(self._counts.values()), np.float64).reshape(-1, 2).T
        return Fit(len(self.engines), Pairs(deal, first, second, *columns[3:]), copies, distinct)

    def ranking(self) -> list[int]:
        fit = self.fit
        return sorted(
            range(len(self.engines)),
            key=lambda i: (
                fit.group_size[i] == 1,
                -round(float(fit.strength[i]), 9),
                self.engines[i],
            ),
        )

    def rows(self, anchor: Anchor | None = None) -> list[Rating]:
        fit, tally, order = self.fit, self.tally, self.ranking()
        elo, reference = fit.strength * ELO_PER_LOGIT, None
        if anchor:
            name, fixed = read_anchor(anchor)
            if name not in self._index:
                raise InputError(f"the anchor {name!r} is not here{nearest(name, self.engines)}")
            reference = self._index[name]
            elo = elo - elo[reference] + fixed
        reach = fit.errors.half_widths(reference) * ELO_PER_LOGIT
        reach[fit.group_size == 1] = UNKNOWN_HALF_WIDTH
        neighbours = np.zeros(len(order), np.intp)
        neighbours[order] = order[1:] + order[-2:][:1]
        chances = fit.errors.superiority(neighbours)[order].tolist()
        return [
            Rating(
                name,
                float(elo[i]),
                float(elo[i] - reach[i]),
                float(elo[i] + reach[i]),
                tally.games[name],
                tally.points[name],
                tally.share(name),
                chance,
                tally.forfeits[name],
            )
            for i, chance in zip(order, chances)
            for name in [self.engines[i]]
        ]

    def _square(self, values: Any) -> pd.DataFrame:
        names = [self.engines[i] for i in self.ranking()]
        index = pd.Index(names, dtype="string", name="engine")
        return pd.DataFrame(values, index=index, columns=index.rename("opponent"), dtype=float)

    def superiority(self) -> pd.DataFrame:
        return self._square(self.fit.errors.superiority_among(np.array(self.ranking(), np.intp)))

    def crosstable(self, counts: bool = False) -> pd.DataFrame:
        tally, names = self.tally, [self.engines[i] for i in self.ranking()]
        if counts:
            return self._square([[tally.met[a][b] for b in names] for a in names]).astype("int64")
        return self._square(
            [[tally.against(a, b) if tally.met[a][b] else math.nan for b in names] for a in names]
        )

    def unlinked(self, shown: Collection[str] | None = None) -> list[str]:
        return doubts.unlinked(self.engines, self.fit.group.tolist(), shown or self._index)

    def unbounded(self, shown: Collection[str] | None = None) -> list[str]:
        return doubts.unbounded(self.engines, self.tally, shown or self._index)

    def notes(
        self, shown: Collection[str] | None = None, varied: Collection[str] = ()
    ) -> list[str]:
        """What a table of the engines `shown` cannot know. The labels `varied` have openings."""
        if not self._games:
            return ["There are no games yet, so nothing is known of any rating."]
        notes, repeated = self.unlinked(shown) + self.unbounded(shown), +self._repeated
        notes += doubts.cycle(self.engines, self.fit, shown or self._index)
        if repeated.total() >= NOTABLE_REPEATS * self._games:
            more = "'openings: {random: 2}'" if repeated.keys() - varied else "more openings"
            notes.append(
                f"{repeated.total() / self._games:.0%} of the games repeat earlier ones move for "
                f"move, and count once in the intervals. Vary them with {more}."
            )
        return notes


def performance(results: Iterable[Sequence[float]]) -> float:
    """The Elo that explains some results, each an opponent's Elo, the games and the points."""
    elos, games, points = np.array(list(results), np.float64).T
    virtual = games / games.sum()  # one drawn game in all, which keeps a perfect score finite
    low, high = elos.min() - 4000, elos.max() + 4000
    while high - low > 0.1:
        middle = (low + high) / 2
        expected = (games + virtual) @ (0.5 + np.tanh((middle - elos) / ELO_PER_LOGIT / 2) / 2)
        low, high = (middle, high) if expected < points.sum() + 0.5 else (low, middle)
    return float(low)
