"""The numbers of each engine's games and forfeits, read once for all who choose among them."""

from collections import defaultdict
from typing import NamedTuple

from arena.results.reader import Reader
from arena.results.search import RESULT


class Batch(NamedTuple):
    """Games that are alike for one engine."""

    label: str
    lost: bool
    numbers: list[int]  # the newest first


def _newest_first(numbers: str) -> list[int]:
    return sorted(map(int, numbers.split(",")), reverse=True)


def games_by_engine(reader: Reader) -> dict[str, list[Batch]]:
    rows = reader.rows(
        f"""SELECT s.engine, t.label, {RESULT} = 'lost', group_concat(s.game)
        FROM games g CROSS JOIN tables t ON t.id = g.table_id
        CROSS JOIN seats s ON s.game = g.number WHERE g.number <= ? GROUP BY 1, 2, 3""",
        reader.last,
    )
    batches = defaultdict(list)
    for engine, label, lost, numbers in rows:
        batches[reader.names[engine]].append(Batch(label, bool(lost), _newest_first(numbers)))
    return dict(batches)


def forfeits_by_engine(reader: Reader, label: str | None) -> dict[str, dict[str, list[int]]]:
    """For each engine and kind of forfeit, the games, the newest first."""
    rows = reader.rows(
        """SELECT s.engine, f.kind, group_concat(f.game) FROM forfeits f
        CROSS JOIN seats s ON s.game = f.game AND s.seat = f.seat
        CROSS JOIN games g ON g.number = f.game CROSS JOIN tables t ON t.id = g.table_id
        WHERE f.game <= ? AND t.label = coalesce(?, t.label) GROUP BY 1, 2""",
        reader.last,
        label,
    )
    kinds: defaultdict[str, dict[str, list[int]]] = defaultdict(dict)
    for engine, kind, numbers in rows:
        kinds[reader.names[engine]][kind] = _newest_first(numbers)
    return dict(kinds)
