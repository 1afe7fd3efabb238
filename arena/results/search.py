"""Finds a run's games. `arena list` and the pages all ask here, and SQLite does the work."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple, Self

from arena.games.registry import find_spec
from arena.referee.jobs import FORFEITS
from arena.results.reader import Reader, StoredGame

_MOST_WORDS = 10
_ORDERS = {
    "newest": "g.number DESC",
    "oldest": "g.number",
    "longest": "g.plies DESC, g.number",
    "shortest": "g.plies, g.number",
}
_GAMES = "games g CROSS JOIN tables t ON t.id = g.table_id"
_STANDING = "({0}.forfeit IS NOT NULL, {0}.rank, -{0}.score)"
_OWN, _OTHER = _STANDING.format("s"), _STANDING.format("o")

# Of the seat `s` in the game `g` at the table `t`. Without an opponent, the rivals are the other
# engines on that deal, and an engine has won if it beat more of them than beat it.
RESULT = f"""CASE
WHEN s.forfeit IS NOT NULL THEN 'lost'
WHEN t.solo THEN (
    SELECT CASE WHEN lead > 0 THEN 'won' WHEN lead < 0 THEN 'lost' ELSE 'drew' END FROM (
        SELECT sum(({_OWN} < {_OTHER}) - ({_OWN} > {_OTHER})) AS lead
        FROM games d CROSS JOIN seats o ON o.game = d.number AND o.seat = 0
        WHERE d.table_id = g.table_id AND d.deal_index = g.deal_index AND d.number != g.number))
WHEN s.rank > 1 THEN 'lost'
WHEN EXISTS (SELECT 1 FROM seats o WHERE o.game = s.game AND o.side != s.side AND o.rank = 1)
    THEN 'drew'
ELSE 'won' END"""


class GameFilter(NamedTuple):
    """What a game must fit. An engine may be named by its entrant, for all its versions."""

    engine: str | None = None
    result: str | None = None  # won, drew or lost: of `engine`, or else of any seat
    forfeit: bool = False  # the same seat's
    opponent: str | None = None  # it plays too
    label: str | None = None
    round: int | None = None
    words: str = ""  # each is part of the label, the game's name, a seat's name or how it ended
    sort: str = "newest"

    @classmethod
    def from_query(cls, query: Mapping[str, str]) -> Self:
        """From an address's parameters. One that is empty or makes no sense is left out."""
        number, result, order = (query.get(key, "") for key in ("round", "result", "sort"))
        return cls(
            engine=query.get("engine") or None,
            result=result if result in ("won", "drew", "lost") else None,
            forfeit=bool(query.get("forfeit")),
            opponent=query.get("opponent") or None,
            label=query.get("label") or None,
            round=int(number) if re.fullmatch("[0-9]{1,9}", number) else None,
            words=query.get("words", ""),
            sort=order if order in _ORDERS else "newest",
        )


def folded(text: str) -> str:
    """Without case or accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def among(reader: Reader, names: Collection[str]) -> str:
    """The condition that the seat `s` is one of these engines."""
    numbers = [str(number) for number, name in enumerate(reader.names) if name in names]
    return f"s.engine IN ({','.join(numbers)})"


def _plays(reader: Reader, name: str) -> str:
    return among(reader, {engine.name for engine in reader.manifest.versions(name)})


def _any_seat(*conditions: str) -> str:
    return f"EXISTS (SELECT 1 FROM seats s WHERE s.game = g.number AND {' AND '.join(conditions)})"


def _with_word(reader: Reader, word: str, own: str) -> tuple[str, list[object]]:
    """A kind of forfeit is that of a seat that meets the condition `own`."""
    labels = [
        label
        for label, spec in reader.manifest.labels.items()
        if word in folded(f"{label} {spec.game} {find_spec(spec.game).title}")
    ]
    named = among(reader, {name for name in reader.names if word in folded(name)})
    kinds = ",".join(f"'{kind}'" for kind in FORFEITS if word in f"{kind} forfeit")
    seat = _any_seat(f"({named} OR ({own} AND s.forfeit IN ({kinds})))")
    condition = (
        f"(t.label IN ({','.join('?' * len(labels))}) OR instr(lower(g.reason), ?) OR {seat})"
    )
    return condition, [*labels, word]


def find_numbers(reader: Reader, wanted: GameFilter, most: int | None = None) -> list[int]:
    parts: list[tuple[str, list[object]]] = [("g.number <= ?", [reader.last])]
    own = "1" if wanted.engine is None else _plays(reader, wanted.engine)
    seat = [] if wanted.engine is None else [own]
    if wanted.forfeit:
        parts.append(("g.number IN (SELECT game FROM forfeits)", []))  # it spares most games a look
        seat.append("s.forfeit IS NOT NULL")
    if wanted.result:
        parts.append((_any_seat(*seat, f"{RESULT} = ?"), [wanted.result]))
    elif seat:
        parts.append((_any_seat(*seat), []))
    if wanted.opponent is not None:
        parts.append((_any_seat(_plays(reader, wanted.opponent)), []))
    for column, value in (("label", wanted.label), ("round", wanted.round)):
        if value is not None:
            parts.append((f"t.{column} = ?", [value]))
    parts += [_with_word(reader, word, own) for word in folded(wanted.words).split()[:_MOST_WORDS]]
    rows = reader.rows(
        f"""SELECT g.number FROM {_GAMES} WHERE {" AND ".join(part for part, _ in parts)}
        ORDER BY {_ORDERS[wanted.sort]} LIMIT ?""",
        *(value for _, values in parts for value in values),
        -1 if most is None else most,
    )
    return [number for (number,) in rows]


def find_games(reader: Reader, wanted: GameFilter, most: int | None = None) -> Iterator[StoredGame]:
    return reader.games_numbered(find_numbers(reader, wanted, most))


def seat_results(reader: Reader, game: StoredGame) -> list[str]:
    """For each seat, whether it won, drew or lost."""
    query = f"""SELECT {RESULT} FROM {_GAMES} CROSS JOIN seats s ON s.game = g.number
        WHERE g.number = ? ORDER BY s.seat"""
    return [result for (result,) in reader.rows(query, game.number)]
