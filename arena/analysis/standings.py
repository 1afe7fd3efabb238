"""A run's table of places. With entries, the whole table is their marks."""

from __future__ import annotations

from typing import NamedTuple

from arena.analysis.results import Results
from arena.contest.hand_ins import waiting_entrants
from arena.contest.marks import by_roster, evidence, is_final, reasons, status_of, without_version
from arena.formats.base import Format
from arena.formats.marking import Marking
from arena.lazy import pd
from arena.ratings.elo import RatingTable
from arena.ratings.places import against_baselines, ahead_by_rating, ahead_by_share, place_ranges
from arena.ratings.standings import Standing
from arena.results.engines import StoredEngine, standing_versions
from arena.results.frames import frame_of
from arena.results.reader import Reader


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
    places: dict[tuple[bool, float], int] = {}  # equal ratings share a place
    return [
        row._replace(place=places.setdefault((row.games > 0, round(row.elo or 0, 4)), place))
        for place, row in enumerate(rows, 1)
    ]


def _among_entrants(
    frame: pd.DataFrame, rows: list[int], run: Results, reader: Reader, system: Format
) -> pd.DataFrame:
    """With places and their ranges for these rows alone, and the shares against baselines."""
    own = frame.loc[rows]
    names, places = own["engine"].tolist(), own["place"].rank(method="min").astype(int).tolist()
    if "standings" in system.shows:  # where results choose the opponents, shares cannot be compared
        ahead = ahead_by_rating(run.rated(), names)
    else:
        ahead = ahead_by_share(reader.deals(), names, own["share"].tolist(), own["games"].tolist())
    best, worst = place_ranges(places, ahead)
    ranges = pd.DataFrame({"place": places, "best": best, "worst": worst}, rows, dtype="Int64")
    marks = ranges.reindex(frame.index).join(frame.drop(columns="place"))
    baselines = system.baselines if isinstance(system, Marking) else []
    shares = against_baselines(reader.deals(), baselines) if baselines else []
    for name in baselines:
        for end, suffix in (("mean", ""), ("low", "_low"), ("high", "_high")):
            figures = {row.engine: getattr(row, end) for row in shares if row.label == name}
            marks[f"vs_{name}{suffix}"] = marks["engine"].map(figures).astype(float)
    marks.attrs = frame.attrs
    return marks


def standings(run: Results, reader: Reader, system: Format, everyone: bool) -> pd.DataFrame:
    """The places of those that still play. With `everyone`, the others follow, unplaced."""
    manifest, engines = reader.manifest, reader.manifest.engines
    standing = {engine.name: engine for engine in standing_versions(engines).values()}
    beside = ("active", "excluded") if system.keeps_old_versions else ()
    own = standing | {engine.name: engine for engine in engines if engine.status in beside}
    placed = [engine for engine in own.values() if not (engine.excluded or engine.withdrawn)]
    others = [engine for engine in own.values() if engine.excluded or engine.withdrawn]
    groups = [placed, others] if everyone and others else [placed]
    if "elo" in system.columns:
        table = run.rating_rows(shown={engine.name for group in groups for engine in group})
        frame = frame_of(Rung, [row for group in groups for row in _by_rating(table, group)])
        frame.attrs["notes"] = list(table.notes)
    else:
        names = ([engine.name for engine in group] for group in groups)
        frame = frame_of(Standing, [row for own in names for row in system.standings(reader, own)])
    shown = [own[name] for name in frame["engine"]]
    if system.keeps_old_versions and any(engine.commit for engine in shown):
        frame["commit"] = pd.array([engine.commit for engine in shown], dtype="string")
    spec, *more = manifest.labels.values()
    if spec.payoffs and not more:
        low, high = spec.payoffs
        frame["payoff"] = (low + (high - low) * frame["share"]).where(frame["games"] > 0)
    final = is_final(manifest)
    entrants = [without_version(e.entrant) if final else e.entrant for e in shown]
    rows = [row for row, engine in enumerate(shown) if engine.hand_in and engine.name in standing]
    are_marks = isinstance(system, Marking) or (everyone and (rows or manifest.roster))
    if are_marks:
        counted = [row for row in rows if row < len(placed)]
        frame = _among_entrants(frame, counted, run, reader, system)
    if not everyone:
        return frame.dropna(subset="place").reset_index(drop=True)
    frame["place"] = frame["place"].astype("Int64").where(frame.index < len(placed))
    due = set(system.unfinished(reader) if are_marks and not manifest.finished else ())
    statuses = ["unfinished" if e.name in due else status_of(e) for e in shown]
    frame["status"] = pd.array(statuses, dtype="string")
    frame["reason"] = pd.array(reasons(shown, engines), dtype="string")
    if not are_marks:
        return frame
    # Marks have only the figures that their places go by. A share may contradict a rating.
    bearing = {"place", "engine", "games", "forfeits", *system.columns}
    idle = {*Standing._fields} - (bearing - {"share"} if "elo" in bearing else bearing)
    frame = frame.drop(columns=[*idle, "entrant"], errors="ignore")
    for title, column in evidence(shown, entrants, manifest.roster).items():
        frame[title] = column
    if due:
        frame.attrs.setdefault("notes", []).append("games are still due, so no place is final")
    if not manifest.roster:
        return frame
    waiting = waiting_entrants(manifest, reader.path.parent)
    return by_roster(frame, {entrants[row]: row for row in rows}, manifest, waiting)
