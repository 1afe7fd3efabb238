"""Questions about many games at once, answered inside SQLite: for the pages that show a run."""

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

from arena.results.reader import Reader, StoredGame

_SEAT = "EXISTS (SELECT 1 FROM seats s WHERE s.game = g.number AND {})"
_OTHERS = "(SELECT {}(o.rank) FROM seats o WHERE o.game = s.game AND o.side != s.side)"
_BEST_OTHER = _OTHERS.format("min")
# Without an opponent there are no others, and rank 1 means that the goal was met.
_RESULTS = {
    "won": f"s.rank < coalesce({_BEST_OTHER}, 2)",
    "drew": f"s.rank = {_BEST_OTHER} AND s.rank = 1",
    "lost": "s.rank > 1",
}
_ORDERS = {
    "newest": "g.number DESC",
    "oldest": "g.number",
    "longest": "g.plies DESC, g.number",
    "shortest": "g.plies, g.number",
}


def _among(reader: Reader, names: Collection[str]) -> str:
    return (
        f"s.engine IN ({','.join(str(n) for n, name in enumerate(reader.names) if name in names)})"
    )


def find_games(reader: Reader, query: Mapping[str, str], most: int) -> list[StoredGame]:
    """The games that fit a page's filter. page/filter.js does the same for a report's own games."""
    if query.get("id"):
        return list(reader.games(*[reader.number_of(query["id"]) or 0] * 2))
    manifest, conditions = reader.manifest, ["g.number <= ?"]
    values: list[object] = [reader.last]
    own, opponent = (
        {e.name for e in manifest.versions(query.get(k, ""))} for k in ("engine", "opponent")
    )
    seat = [_among(reader, own)] if query.get("engine") else []
    seat += [_RESULTS[query["result"]]] if query.get("result") in _RESULTS else []
    seat += ["s.forfeit IS NOT NULL"] if query.get("forfeit") else []
    conditions += [_SEAT.format(" AND ".join(seat))] if seat else []
    conditions += [_SEAT.format(_among(reader, opponent))] if query.get("opponent") else []
    if query.get("forfeit"):
        conditions.append("g.number IN (SELECT game FROM forfeits)")
    if re.fullmatch("[0-9]{1,9}", query.get("round", "")):
        conditions.append(f"t.round = {query['round']}")
    for word in query.get("words", "").lower().split()[:10]:
        named = _SEAT.format(
            _among(reader, {name for name in reader.names if word in name.lower()})
        )
        conditions.append(f"(instr(lower(t.label || ' ' || g.reason), ?) OR {named})")
        values.append(word)
    rows = reader.rows(
        f"""SELECT g.number FROM games g CROSS JOIN tables t ON t.id = g.table_id
        WHERE {" AND ".join(conditions)}
        ORDER BY {_ORDERS.get(query.get("sort", ""), _ORDERS["newest"])} LIMIT {most}""",
        *values,
    )
    return [game for (number,) in rows for game in reader.games(number, number)]


class TimeUse(NamedTuple):
    engine: str
    moves: int
    ms_a_move: float
    s_a_game: float
    most_s_in_a_game: float


def time_use(reader: Reader) -> list[TimeUse]:
    rows = reader.rows(
        """SELECT engine, sum(moves), 1000 * sum(think_s) / max(sum(moves), 1), avg(think_s),
        max(think_s) FROM seats WHERE game <= ? GROUP BY engine""",
        reader.last,
    )
    return sorted(TimeUse(reader.names[engine], *figures) for engine, *figures in rows)


class Meetings(NamedTuple):
    engine: str
    opponent: str
    until: int  # the number of the last game in this stretch of the run
    games: int
    points: float


def meetings(reader: Reader, names: Collection[str], stretches: int) -> list[Meetings]:
    """These engines' results against each opponent, in each of some equal stretches of the run."""
    rows = reader.rows(
        f"""SELECT s.engine, o.engine, max(s.game), count(*),
            sum((s.rank < o.rank) + (s.rank = o.rank) / 2.0)
        FROM seats s CROSS JOIN seats o ON o.game = s.game
        WHERE {_among(reader, names)} AND s.game <= ? AND o.engine != s.engine
            AND s.seat = s.side AND o.seat = o.side AND (s.rank != o.rank OR s.rank = 1)
        GROUP BY s.engine, o.engine, (s.game - 1) * ? / ? ORDER BY 3""",
        reader.last,
        stretches,
        max(1, reader.last_number()),
    )
    return [Meetings(reader.names[one], reader.names[other], *rest) for one, other, *rest in rows]
