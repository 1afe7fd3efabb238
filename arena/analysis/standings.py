"""A run's table of places, with a row for each entrant."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, NamedTuple

from arena.analysis.rating_table import RatingTable
from arena.contest.hand_ins import waiting_entrants
from arena.contest.marks import by_roster, reasons
from arena.formats.base import Format
from arena.lazy import Lazy
from arena.ratings.elo import Ratings
from arena.ratings.standings import Standing
from arena.results.engines import StoredEngine, newest_versions, standing_versions
from arena.results.frames import frame_of
from arena.results.reader import Reader

if TYPE_CHECKING:
    import pandas as pd
else:
    pd = Lazy("pandas")


class Rung(NamedTuple):
    """A place that goes by rating, and so needs no tie-breaks."""

    place: int
    engine: str
    score: float
    games: int
    share: float
    forfeits: int
    elo: float | None
    low: float | None
    high: float | None
    entrant: str


def _by_rating(table: RatingTable, engines: list[StoredEngine]) -> list[Rung]:
    entrants = {engine.name: engine.entrant for engine in engines}
    rows = [
        Rung(0, name, r.points, r.games, r.share, r.forfeits, r.elo, r.low, r.high, entrants[name])
        for r in table.rows
        if (name := r.engine) in entrants
    ]
    rows += [
        Rung(0, engine.name, 0, 0, 0, 0, None, None, None, engine.entrant)
        for engine in engines
        if engine.excluded
    ]
    return [row._replace(place=place) for place, row in enumerate(rows, 1)]


def standings(
    reader: Reader,
    system: Format,
    rated: Callable[[Collection[str]], RatingTable],
    everyone: bool,
    ratings: Callable[[], Ratings] | None = None,
) -> pd.DataFrame:
    """The places of those that still play. With `everyone`, the others follow, unplaced.

    `rated` gives the ratings, with the notes that bear on some engines.
    """
    engines = reader.manifest.engines
    own = {engine.name: engine for engine in standing_versions(engines).values()}
    placed = [engine for engine in own.values() if not (engine.excluded or engine.withdrawn)]
    others = [engine for engine in own.values() if engine.excluded or engine.withdrawn]
    groups = [placed, others] if everyone and others else [placed]
    if "elo" in system.columns:
        table = rated({engine.name for group in groups for engine in group})
        frame = frame_of(Rung, [row for group in groups for row in _by_rating(table, group)])
        frame.attrs["notes"] = table.notes
    else:
        names = ([engine.name for engine in group] for group in groups)
        frame = frame_of(Standing, [row for own in names for row in system.standings(reader, own)])
    spec, *more = reader.manifest.labels.values()
    if spec.payoffs and not more:
        low, high = spec.payoffs
        frame["payoff"] = (low + (high - low) * frame["share"]).where(frame["games"] > 0)
    if everyone:
        frame["place"] = frame["place"].astype("Int64").where(frame.index < len(placed))
        newest, shown = newest_versions(engines), [own[name] for name in frame["engine"]]
        frame["status"] = pd.array([e.status for e in shown], dtype="string")
        frame["reason"] = pd.array(reasons(shown, newest, engines), dtype="string")
        if roster := reader.manifest.roster:
            waiting = waiting_entrants(reader.manifest, reader.path.parent)
            return by_roster(frame, shown, roster, waiting)
    return frame
