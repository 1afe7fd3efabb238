"""Ratings from any pandas frame of results."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from arena.errors import InputError
from arena.ratings.deals import Contest, Deal, Finish
from arena.ratings.elo import Ratings

_REQUIRED = ("game_id", "engine", "rank")


def rate(frame: pd.DataFrame, anchor: Mapping[str, Any] | None = None) -> pd.DataFrame:
    """The Elo table of a frame with a row per seat or side: `game_id`, `engine` and `rank`.

    It uses `deal`, `side`, `sides`, `score`, `forfeit`, `label` and `fingerprint`, if there.

    >>> games = pd.DataFrame({"game_id": [1, 1], "engine": ["a", "b"], "rank": [1, 2]})
    >>> rate(games).elo.round().tolist()
    [95.0, -95.0]
    """
    for column in _REQUIRED:
        if column not in frame:
            raise InputError(f"the frame has no column '{column}'; it needs {', '.join(_REQUIRED)}")
        if frame[column].isna().any():
            raise InputError(f"the column '{column}' has missing values")
    return Ratings(_deals(frame)).table(anchor)


def _rows(frame: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    def column(name: str, fallback: Any) -> Any:
        if name not in frame:
            return fallback
        given = frame[name].tolist()
        return [own if pd.isna(value) else value for value, own in zip(given, fallback)]

    try:
        ranks = pd.to_numeric(frame["rank"]).tolist()
    except (ValueError, TypeError) as error:
        raise InputError(f"the column 'rank' must hold numbers: {error}") from None
    games, zeros = frame["game_id"].tolist(), [0] * len(frame)
    return zip(
        column("label", zeros),
        column("deal", games),
        games,
        column("side", range(len(frame))),
        map(str, frame["engine"].tolist()),
        ranks,
        column("score", zeros),
        column("forfeit", zeros),
        column("sides", zeros),
        column("fingerprint", games),
    )


def _from_one(finishes: tuple[Finish, ...], sides: int) -> tuple[Finish, ...]:
    """With the best rank as 1, as it is not in pandas' average ranks; unless a side is missing."""
    if len(finishes) < sides:
        return finishes
    best = min(finish.rank for finish in finishes)
    return tuple(finish._replace(rank=finish.rank - best + 1) for finish in finishes)


def _deals(frame: pd.DataFrame) -> Iterator[Deal]:
    games_by_deal: defaultdict[tuple[Any, Any], dict[Any, dict[Any, Finish]]] = defaultdict(dict)
    traces: defaultdict[tuple[Any, Any], set[Any]] = defaultdict(set)
    opposed: dict[tuple[Any, Any], int] = {}  # the sides at the table, or 0 if not given
    for label, deal, game, side, engine, rank, score, forfeit, sides, trace in _rows(frame):
        finishes = games_by_deal[label, deal].setdefault(game, {})
        forfeited = bool(forfeit) or (side in finishes and finishes[side].forfeited)
        finishes[side] = Finish(engine, rank, score, forfeited)
        traces[label, deal].add(trace)
        if sides > 1 or len(finishes) > 1:
            opposed[label, deal] = sides
    seen = set()
    for key, games in games_by_deal.items():
        finished = [tuple(finishes.values()) for finishes in games.values()]
        contests = tuple(Contest(_from_one(f, opposed.get(key, 0))) for f in finished)
        if key not in opposed:
            contests = (Contest(tuple(finishes[0] for finishes in finished), solo=True),)
        moves = (key[0], frozenset(traces[key]))
        yield Deal(str(key[0]), contests, distinct=int(moves not in seen))
        seen.add(moves)
