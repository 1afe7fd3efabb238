"""Totals over many games, worked out inside SQLite: for the pages that show a run."""

from collections.abc import Collection
from typing import NamedTuple

from arena.results import search
from arena.results.reader import Reader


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
    ranges = {label: e.payoffs for label, e in reader.manifest.labels.items() if e.payoffs}
    widths = [value for label, (low, high) in ranges.items() for value in (label, high - low)]
    # As `Contest.result` and `rated_pairs`. The width is that of the payoffs, where there are any.
    width = f"CASE t.label {'WHEN ? THEN ? ' * len(ranges)}END" if ranges else "NULL"
    rows = reader.rows(
        f"""SELECT s.engine, o.engine, max(s.game), count(*), sum(coalesce(
            0.5 + (s.score - o.score) / (2 * w.width), (s.rank < o.rank) + (s.rank = o.rank) / 2.0))
        FROM seats s CROSS JOIN seats o ON o.game = s.game CROSS JOIN games g ON g.number = s.game
        CROSS JOIN (SELECT t.id, {width} AS width FROM tables t) w ON w.id = g.table_id
        WHERE {search.among(reader, names)} AND s.game <= ? AND o.engine != s.engine
            AND s.seat = s.side AND o.seat = o.side AND (s.rank != o.rank OR s.rank = 1 OR w.width)
        GROUP BY s.engine, o.engine, (s.game - 1) * ? / ? ORDER BY 3""",
        *widths,
        reader.last,
        stretches,
        max(1, reader.last_number()),
    )
    return [Meetings(reader.names[one], reader.names[other], *rest) for one, other, *rest in rows]
