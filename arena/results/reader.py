"""Queries on a store. None of them holds more than one game or one kind of deal in memory."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from arena.errors import ArenaError, InputError
from arena.ratings.deals import Contest, Deal, Finish
from arena.ratings.standings import Pairing, Standing, standings
from arena.referee.jobs import Forfeit, Moves
from arena.results.schema import APPLICATION_ID, FILE_NAME, FORMAT_VERSION, Manifest, conditions
from arena.rules.outcome import Outcome

EVERY_GAME = 2**62

# Scores count only without an opponent. Leaving them out elsewhere makes more deals alike.
_DEALS = """
SELECT label, round, solo, results, count(*), count(DISTINCT trace) FROM (
    SELECT t.id, t.label, t.round, t.solo, sum(g.fingerprint) AS trace, group_concat(
        g.rotation || ' ' || s.side || ' ' || s.engine || ' ' || s.rank || ' '
        || (s.score * t.solo) || ' ' || (s.forfeit IS NOT NULL)
    ) AS results
    FROM tables t CROSS JOIN games g ON g.table_id = t.id CROSS JOIN seats s ON s.game = g.number
    WHERE +g.number <= ? AND {} GROUP BY t.id, g.deal_index
) GROUP BY id, results
"""


class SeatRow(NamedTuple):
    seat: int
    side: int
    engine: str
    rank: int
    score: int
    forfeit: str | None
    think_s: float
    moves: int


class StoredGame(NamedTuple):
    number: int
    table: int
    label: str
    round: int
    deal_index: int
    rotation: int
    key: str
    plies: int
    reason: str
    duration_s: float
    finished: float
    fingerprint: int
    seats: list[SeatRow]

    def outcome(self) -> Outcome:
        return Outcome([s.rank for s in self.seats], [s.score for s in self.seats], self.reason)


class Reader:
    """Sees the games up to number `last`, so that all its answers agree while a run goes on."""

    def __init__(self, db: sqlite3.Connection, path: Path, last: int = EVERY_GAME) -> None:
        self.db = db
        self.last = last
        if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise InputError(f"{path} is not a Hex Arena store")
        version = db.execute("PRAGMA user_version").fetchone()[0]
        if version > FORMAT_VERSION:
            raise InputError(
                f"{path} has format {version}, and this release reads up to format "
                f"{FORMAT_VERSION}: upgrade hex-arena"
            )
        self.manifest: Manifest = json.loads(db.execute("SELECT json FROM manifest").fetchone()[0])
        self.conditions = {name: conditions(e) for name, e in self.manifest["events"].items()}

    def entrants(self) -> list[str]:
        return [engine["name"] for engine in self.manifest["engines"] if not engine["excluded"]]

    def names(self) -> list[str]:
        return [engine["name"] for engine in self.manifest["engines"]]

    def last_number(self) -> int:
        return min(self.last, self.db.execute("SELECT max(number) FROM games").fetchone()[0] or 0)

    def count(self) -> int:
        query = "SELECT count(*) FROM games WHERE +number <= ?"
        return int(self.db.execute(query, (self.last,)).fetchone()[0])

    def pairings(self) -> list[Pairing]:
        rows = self.db.execute("SELECT round, engines, won FROM pairings ORDER BY rowid")
        return [Pairing(number, tuple(json.loads(names)), bool(won)) for number, names, won in rows]

    def standings(self, order: list[str] | None = None) -> list[Standing]:
        system = self.manifest["settings"]["format"]
        return standings(order or self.entrants(), self.deals(), self.pairings(), system)

    def tables(self) -> dict[str, int]:
        """A table of each label, for a format that has only one."""
        return dict(self.db.execute("SELECT label, id FROM tables"))

    def deals(self, label: str | None = None) -> Iterator[Deal]:
        return self._deals("1") if label is None else self._deals("t.label = ?", label)

    def deals_of_round(self, number: int, before: int) -> Iterator[Deal]:
        return self._deals("t.round = ? AND g.deal_index < ?", number, before)

    def deal(self, table: int, index: int) -> Deal | None:
        return next(self._deals("t.id = ? AND g.deal_index = ?", table, index), None)

    def _deals(self, condition: str, *values: object) -> Iterator[Deal]:
        names = self.names()
        rows = self.db.execute(_DEALS.format(condition), (self.last, *values))
        for label, number, solo, results, copies, distinct in rows:
            contests: defaultdict[int, dict[tuple[int, int], Finish]] = defaultdict(dict)
            for seat in results.split(","):
                rotation, side, engine, rank, score, forfeited = map(int, seat.split())
                sides = contests[0 if solo else rotation]
                mate = sides.get((rotation, side))
                out = bool(forfeited or (mate and mate.forfeited))
                sides[rotation, side] = Finish(names[engine], rank, score, out)
            played = tuple(Contest(tuple(c.values()), bool(solo)) for c in contests.values())
            yield Deal(label, played, copies, distinct, number)

    def games(self, first: int = 1, last: int = EVERY_GAME) -> Iterator[StoredGame]:
        names = self.names()
        rows = self.db.execute(
            """SELECT g.number, t.id, t.label, t.round, g.deal_index, g.rotation, g.key, g.plies,
                g.reason, g.duration_s, g.finished, g.fingerprint,
                s.seat, s.side, s.engine, s.rank, s.score, s.forfeit, s.think_s, s.moves
            FROM games g CROSS JOIN tables t ON t.id = g.table_id
            CROSS JOIN seats s ON s.game = g.number
            WHERE g.number BETWEEN ? AND ? ORDER BY g.number, s.seat""",
            (first, min(last, self.last)),
        )
        game = None
        for row in rows:
            if game is None or game.number != row[0]:
                if game is not None:
                    yield game
                game = StoredGame._make((*row[:12], []))
            game.seats.append(SeatRow._make((row[12], row[13], names[row[14]], *row[15:])))
        if game is not None:
            yield game

    def game_id(self, number: int) -> str:
        return f"{self.manifest['run_id']}-{number}"

    def game(self, game_id: str | int) -> StoredGame:
        """A game by its id, or by the number at the id's end."""
        digits = str(game_id).strip().removeprefix(f"{self.manifest['run_id']}-")
        if digits.isascii() and digits.isdigit() and len(digits) < 18:
            for game in self.games(int(digits), int(digits)):
                return game
        known = f"its ids run from {self.game_id(1)} to {self.game_id(self.last_number())}"
        known = known if self.last_number() else "it is empty"
        raise InputError(f"this run has no game {game_id!r:.60}; {known}")

    def moves(self, number: int) -> Moves:
        row = self.db.execute("SELECT * FROM moves WHERE game = ?", (number,)).fetchone()
        if row is None:
            raise ArenaError(f"the moves of game {self.game_id(number)} are missing")
        return Moves._make(row[1:])

    def forfeits(self, number: int) -> list[Forfeit]:
        rows = self.db.execute(
            "SELECT * FROM forfeits WHERE game = ? ORDER BY ply, seat", (number,)
        )
        return [Forfeit._make(row[1:]) for row in rows]

    def forfeited_games(self) -> Iterator[int]:
        query = "SELECT DISTINCT game FROM forfeits WHERE game <= ? ORDER BY game"
        return (number for (number,) in self.db.execute(query, (self.last,)))

    def forfeit_counts(self) -> dict[tuple[str, str], int]:
        """By engine and kind."""
        names = self.names()
        rows = self.db.execute(
            """SELECT s.engine, f.kind, count(*) FROM forfeits f
            CROSS JOIN seats s ON s.game = f.game AND s.seat = f.seat
            WHERE f.game <= ? GROUP BY 1, 2""",
            (self.last,),
        )
        return {(names[engine], kind): count for engine, kind, count in rows}


@contextmanager
def reading(folder: Path, last: int = EVERY_GAME) -> Iterator[Reader]:
    path = folder if folder.is_file() else folder / FILE_NAME
    if not path.is_file():
        raise InputError(f"there are no results in {folder}: it has no {FILE_NAME}")
    try:
        address = f"{path.resolve().as_uri()}?mode=ro"
        with closing(sqlite3.connect(address, uri=True, timeout=30)) as db:
            yield Reader(db, path, last)
    except sqlite3.DatabaseError as error:
        raise InputError(f"{path} cannot be read: {error}") from error
