"""Ratings from any pandas frame of results."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from arena.errors import InputError
from arena.lazy import pd
from arena.ratings.deals import PAYOFF_COLUMNS, Contest, Deal, Finish
from arena.ratings.elo import Anchor, Ratings, RatingTable, rating_frame

_Z = 1.959964
_FALSE = ("", "0", "0.0", "false", "no", "none")
_REQUIRED = ("game_id", "engine", "rank")
_NUMBERS = ("rank", "score", "sides", *PAYOFF_COLUMNS)


def rate(frame: pd.DataFrame, anchor: Anchor | None = None) -> pd.DataFrame:
    """The Elo table of a frame with a row per seat or side: `game_id`, `engine` and `rank`.

    It uses `deal`, `side`, `sides`, `score`, `forfeit`, `label`, `fingerprint` and `varied`, if
    there. Where `min_score` and `max_score` are given, the results go by the score.

    >>> games = pd.DataFrame({"game_id": [1, 1], "engine": ["a", "b"], "rank": [1, 2]})
    >>> rate(games).elo.round().tolist()
    [95.0, -95.0]
    """
    return rating_frame(*rating_rows(frame, anchor))


def rating_rows(frame: pd.DataFrame, anchor: Anchor | None) -> RatingTable:
    for column in _REQUIRED:
        if column not in frame:
            raise InputError(
                f"the table has no column '{column}'. It needs a row for each side of a game, "
                f"with the columns {', '.join(_REQUIRED)}, as in an export of 'sides'"
            )
        if frame[column].isna().any():
            raise InputError(f"the column '{column}' has missing values")
    if any(isinstance(name, float) for name in frame["engine"].unique().tolist()):
        raise InputError(
            "the column 'engine' holds fractions, so names such as 1.1 and 1.10 may have been "
            "merged: read it as text, with dtype={'engine': str}"
        )
    partial: list[Any] = []
    ratings = Ratings(frame_deals(frame, partial))
    lacking = [f"{len(partial)} games lack a side, and were left out."] if partial else []
    return RatingTable(ratings.rows(anchor), ratings.notes() + lacking + _reused_ids(frame))


def _reused_ids(frame: pd.DataFrame) -> list[str]:
    """Warns of a `game_id` that seems to stand for several games."""
    game = [name for name in ("label", "deal", "game_id") if name in frame]
    owner = "side" if "side" in frame and frame["side"].notna().all() else "engine"
    # The seats of a team share their side, and agree in their engine and rank.
    rows = frame.drop_duplicates([*game, "side", "engine", "rank"]) if owner == "side" else frame
    ids = rows["game_id"][rows.duplicated([*game, owner])].unique()
    return [
        f"One {owner} has several results under {len(ids):,} of the game ids, such as {first}. "
        "Each id is rated as one game: give every game its own, and related games one 'deal'."
        for first in ids[:1]
    ]


def _rows(frame: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    def column(name: str, fallback: Any) -> Any:
        if name not in frame:
            return fallback
        try:
            given = (pd.to_numeric(frame[name]) if name in _NUMBERS else frame[name]).tolist()
        except (ValueError, TypeError) as error:
            raise InputError(f"the column '{name}' must hold numbers: {error}") from None
        return [own if pd.isna(value) else value for value, own in zip(given, fallback)]

    games, zeros = frame["game_id"].tolist(), [0] * len(frame)
    # Between engines that vary no game repeats another, so each is its own trace.
    traces = zip(column("varied", zeros), games, column("fingerprint", games))
    return zip(
        column("label", zeros),
        column("deal", games),
        games,
        column("side", range(len(frame))),
        map(str, frame["engine"].tolist()),
        column("rank", zeros),
        column("score", zeros),
        column("forfeit", zeros),
        column("sides", zeros),
        (trace if str(varied).lower() in _FALSE else (game,) for varied, game, trace in traces),
        zip(*(column(name, zeros) for name in PAYOFF_COLUMNS)),
    )


def _from_one(finishes: Collection[Finish]) -> tuple[Finish, ...]:
    """With the best rank as 1, as it is not in pandas' average ranks."""
    best = min(finish.rank for finish in finishes)
    return tuple(finish._replace(rank=finish.rank - best + 1) for finish in finishes)


def _checked(score: float, low: float, high: float) -> tuple[float, float]:
    if low == high or not low <= score <= high:
        raise InputError(f"the score {score} is not in a range from {low} to {high}")
    return low, high


def frame_deals(frame: pd.DataFrame, partial: list[Any]) -> Iterator[Deal]:
    """The deals of a frame. The ids of games that lack a side go to `partial` instead."""
    games_by_deal: defaultdict[tuple[Any, Any], dict[Any, dict[Any, Finish]]] = defaultdict(dict)
    traces: defaultdict[tuple[Any, Any], set[Any]] = defaultdict(set)
    side_counts: defaultdict[tuple[Any, Any], int] = defaultdict(int)
    payoffs: dict[tuple[Any, Any], tuple[float, float]] = {}
    for label, deal, game, side, engine, rank, score, forfeit, sides, trace, ends in _rows(frame):
        if any(ends):
            payoffs[label, deal] = _checked(score, *ends)
        finishes = games_by_deal[label, deal].setdefault(game, {})
        forfeited = str(forfeit).lower() not in _FALSE or (
            side in finishes and finishes[side].forfeited
        )
        finishes[side] = Finish(engine, rank, score, forfeited)
        traces[label, deal].add(trace)
        side_counts[label, deal] = max(side_counts[label, deal], sides, len(finishes))
    seen = set()
    for key, games in games_by_deal.items():
        whole = [list(sides.values()) for sides in games.values() if len(sides) == side_counts[key]]
        partial += [game for game, sides in games.items() if len(sides) < side_counts[key]]
        contests = tuple(Contest(_from_one(sides), False, payoffs.get(key)) for sides in whole)
        if side_counts[key] == 1:
            contests = (Contest(tuple(sides[0] for sides in whole), True, payoffs.get(key)),)
        moves = (key[0], frozenset(traces[key]))
        if contests:
            yield Deal(str(key[0]), contests, distinct=int(moves not in seen))
        seen.add(moves)


def seat_advantage(parts: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """From a frame of seats, in parts. The deal is the unit of error, and the interval Wilson's."""
    keys = ["label", "seat"]
    sums = [part.groupby([*keys, "deal"])["points"].agg(["count", "sum"]) for part in parts]
    deals = pd.concat(sums).groupby([*keys, "deal"]).sum()
    totals = deals.groupby(keys).sum()
    games, mean = totals["count"], totals["sum"] / totals["count"]
    surplus = deals["sum"] - deals["count"] * (
        deals.groupby(keys)["sum"].transform("sum") / deals.groupby(keys)["count"].transform("sum")
    )
    count = surplus.groupby(keys).size()
    variance = (surplus**2).groupby(keys).sum() / games**2 * count / (count - 1)
    # As many independent games as would give this variance, but never more than there were.
    size = (mean * (1 - mean) / variance).fillna(count).clip(upper=games)
    middle = (mean + _Z**2 / (2 * size)) / (1 + _Z**2 / size)
    reach = _Z * (mean * (1 - mean) / size + _Z**2 / (4 * size**2)) ** 0.5 / (1 + _Z**2 / size)
    columns = {"games": games, "points": mean, "low": middle - reach, "high": middle + reach}
    return pd.DataFrame(columns).reset_index()
