"""Queries on a store.

Each query is read to its end before anything is yielded, and large tables are read page by page.
So a reader that is paused holds no lock, and keeps no run from starting or from closing its file.
"""

import json
import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from arena.errors import ArenaError, InputError
from arena.games.registry import remember_file
from arena.ratings.deals import Contest, Deal, Finish, varies
from arena.ratings.standings import Pairing
from arena.referee.jobs import Forfeit, GameOptions, Moves
from arena.results.engines import StoredEngine
from arena.results.game_files import find_game_files
from arena.results.manifest import Manifest
from arena.results.schema import APPLICATION_ID, FILE_NAME, FORMAT_VERSION, deal_id
from arena.results.upgrade import upgraded
from arena.rules.chance import derive
from arena.rules.outcome import Outcome

EVERY_GAME = 2**62
MISSING_LOG = (
    f"This {FILE_NAME} was copied while its run was open, without its log, {FILE_NAME}-wal, so it "
    "may lack the latest games."
)
_PAGE = 5000
_IS_RUN = "SELECT instr(json, ?) FROM manifest"  # parsing a season's takes far longer

# Scores count only with payoffs, or without an opponent. Leaving them out elsewhere makes more
# deals alike.
_EACH_DEAL = """
SELECT t.id, g.deal_index, t.label, t.round, t.solo, sum(g.fingerprint) AS trace, group_concat(
    g.rotation || ' ' || s.side || ' ' || s.engine || ' ' || s.rank || ' '
    || CASE WHEN t.solo OR t.label IN ({scored}) THEN s.score ELSE 0 END
    || ' ' || (s.forfeit IS NOT NULL)
) AS results
FROM tables t CROSS JOIN games g ON g.table_id = t.id CROSS JOIN seats s ON s.game = g.number
WHERE +g.number <= ? AND {condition} GROUP BY t.id, g.deal_index
"""
_KINDS_OF_DEAL = f"""
SELECT id, label, round, solo, results, count(*), count(DISTINCT trace) FROM ({_EACH_DEAL})
GROUP BY id, results
"""
# A forfeit may be an accident, and a stand-in moves at random, so such games show no variety.
_STARTS = """
SELECT number, fingerprint, (SELECT group_concat(engine) FROM seats WHERE game = number)
FROM games WHERE table_id = ? AND deal_index >= ? AND deal_index < ? AND +number <= ?
AND NOT EXISTS (SELECT 1 FROM forfeits WHERE game = number) GROUP BY fingerprint
"""
_GAMES = """
SELECT g.number, t.id, t.label, t.round, g.deal_index, g.rotation, g.key, g.plies, g.reason,
    g.duration_s, g.finished, g.fingerprint,
    s.seat, s.side, s.engine, s.rank, s.score, s.forfeit, s.think_s, s.moves
FROM games g CROSS JOIN tables t ON t.id = g.table_id CROSS JOIN seats s ON s.game = g.number
WHERE g.number IN (SELECT value FROM json_each(?)) ORDER BY g.number, s.seat
"""


class Seat(NamedTuple):
    seat: int
    side: int
    engine: str
    rank: int
    score: float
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
    seats: list[Seat]

    def outcome(self) -> Outcome:
        return Outcome([s.rank for s in self.seats], [s.score for s in self.seats], self.reason)

    def names(self) -> list[str]:
        return [seat.engine for seat in self.seats]


class NumberedDeal(NamedTuple):
    number: int  # its index at its table
    deal: Deal
    trace: int  # equal for deals that repeat each other, in their luck and their moves
    table: int


def _read_seat(text: str) -> tuple[int, int, int, int, float, bool]:
    rotation, side, engine, rank, score, forfeited = text.split()
    return int(rotation), int(side), int(engine), int(rank), float(score), forfeited == "1"


class Reader:
    """Sees the games up to number `last`, so that all its answers agree while a run goes on."""

    def __init__(
        self,
        db: sqlite3.Connection,
        path: Path,
        last: int = EVERY_GAME,
        manifest: Manifest | None = None,
    ) -> None:
        """A `manifest` that was read from this store earlier saves reading it again."""
        self.db = db
        self.path = path
        self.last = last
        had_log = self._has_log()
        if self._one("PRAGMA application_id") != APPLICATION_ID:
            raise InputError(f"{path} is not a Hex Arena store")
        self.version: int = self._one("PRAGMA user_version")
        if self.version > FORMAT_VERSION:
            raise InputError(
                f"{path} has format {self.version}, and this release reads up to format "
                f"{FORMAT_VERSION}: upgrade hex-arena"
            )
        if manifest and not self._one(_IS_RUN, json.dumps(manifest.run_id)):
            raise InputError(f"{path.parent} holds another run by now: load it again")
        self.known = self.last_number()  # read first, so the manifest has all these games' engines
        self.use(manifest or self._read_manifest())
        left_open = self.manifest.open
        if left_open is None:  # format 1 does not say
            left_open = not self.manifest.finished and self._one("PRAGMA journal_mode") == "wal"
        self.lacks_log = left_open and not had_log and not self._has_log()

    def _read_manifest(self) -> Manifest:
        try:
            keys = json.loads(self._one("SELECT json FROM manifest"))
            if "engines" in keys:
                manifest = upgraded(keys)
            else:
                rows = self.rows("SELECT json FROM engines ORDER BY number")
                engines = [json.loads(text) for (text,) in rows]
                manifest = Manifest.model_validate(keys | {"engines": engines})
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(f"{self.path} has a damaged manifest: {str(error)[:300]}") from None
        find_game_files(manifest, self.path.resolve().parent)
        return manifest

    def use(self, manifest: Manifest) -> None:
        self.manifest = manifest
        for spec in manifest.labels.values():
            if spec.source:
                remember_file(spec.game, spec.source)
        self.names = [engine.name for engine in manifest.engines]
        self._conditions = {label: spec.conditions() for label, spec in manifest.labels.items()}

    def _has_log(self) -> bool:
        with suppress(FileNotFoundError):
            return Path(f"{self.path.resolve()}-wal").stat().st_size > 0
        return False

    def rows(self, query: str, *values: object) -> list[Any]:
        return self.db.execute(query, values).fetchall()

    def _one(self, query: str, *values: object) -> Any:
        rows = self.rows(query, *values)
        return rows[0][0] if rows else None

    def last_number(self) -> int:
        return min(self.last, int(self._one("SELECT max(number) FROM games") or 0))

    def count(self) -> int:
        # Counting all of a table is far quicker than counting those that meet a condition.
        query = "SELECT (SELECT count(*) FROM games) - count(*) FROM games WHERE number > ?"
        return int(self._one(query, self.last))

    def has_fractions(self) -> bool:
        """Whether its scores need more than integers."""
        query = "SELECT 1 FROM seats WHERE typeof(score) = 'real' AND game <= ? LIMIT 1"
        return self.manifest.has_payoffs or bool(self._one(query, self.last))

    def pairings(self) -> list[Pairing]:
        rows = self.rows("SELECT round, engines, won FROM pairings ORDER BY rowid")
        return [Pairing(number, tuple(json.loads(names)), bool(won)) for number, names, won in rows]

    def deals(self, label: str | None = None) -> Iterator[Deal]:
        return self._deals(kind for kind in self.kinds_of_deal() if label in (None, kind[1]))

    def kinds_of_deal(self) -> list[Any]:
        """For each table, how often each pattern of results came up. A finished run has kept it."""
        query = "SELECT json FROM kinds_of_deal WHERE last = ? AND games = ?"
        kept = self.version > 3 and self._one(query, self.last_number(), self.count())
        if kept:
            return list(json.loads(kept))
        kinds = self._kinds("1")
        repeating = {(table, label) for table, label, *_, copies, new in kinds if new < copies}
        varied = {table for table, label in repeating if self.is_varied(table, label)}
        return [(*kind[:-1], kind[-2]) if kind[0] in varied else kind for kind in kinds]

    def is_varied(self, table: int, label: str) -> bool:
        """Whether a table's equal deals all count: its game has chance, or its engines vary."""
        return self.manifest.labels[label].chance or varies(self.starts(table), {})

    def starts(self, table: int, deals: range = range(EVERY_GAME)) -> Iterator[tuple[str, int]]:
        """For each different game of a table: its seating and opening, and its fingerprint."""
        for number, moves, seats in self.rows(_STARTS, table, deals.start, deals.stop, self.last):
            yield f"{seats} {self.opening(number)}", moves

    def _kinds(self, condition: str, *values: object) -> list[Any]:
        return self._deal_rows(_KINDS_OF_DEAL, condition, *values)

    def _deal_rows(self, query: str, condition: str, *values: object) -> list[Any]:
        scored = [label for label, spec in self.manifest.labels.items() if spec.payoffs]
        query = query.format(scored=",".join("?" * len(scored)), condition=condition)
        return self.rows(query, *scored, self.last, *values)

    def deals_of_round(self, number: int, before: int = EVERY_GAME) -> Iterator[Deal]:
        for label in self.manifest.labels:  # with the label, SQLite can use its index
            condition = "t.label = ? AND t.round = ? AND g.deal_index < ?"
            yield from self._deals(self._kinds(condition, label, number, before))

    def deal(self, table: int, index: int) -> Deal | None:
        return next(self._deals(self._kinds("t.id = ? AND g.deal_index = ?", table, index)), None)

    def numbered_deals(self, numbers: range) -> list[NumberedDeal]:
        """The deals with these indexes, at all tables."""
        condition = "g.deal_index >= ? AND g.deal_index < ?"
        rows = self._deal_rows(_EACH_DEAL, condition, numbers.start, numbers.stop)
        return [
            NumberedDeal(
                index,
                Deal(label, self._contests(label, results, solo), 1, 1, number),
                hash((table, index)) if self.manifest.labels[label].chance else trace,
                table,
            )
            for table, index, label, number, solo, trace, results in rows
        ]

    def _deals(self, kinds: Iterable[Any]) -> Iterator[Deal]:
        for _, label, number, solo, results, copies, distinct in kinds:
            yield Deal(label, self._contests(label, results, solo), copies, distinct, number)

    def _contests(self, label: str, results: str, solo: bool) -> tuple[Contest, ...]:
        contests: defaultdict[int, dict[tuple[int, int], Finish]] = defaultdict(dict)
        for rotation, side, engine, rank, score, forfeited in sorted(
            map(_read_seat, results.split(","))
        ):
            sides = contests[0 if solo else rotation]
            mate = sides.get((rotation, side))
            out = forfeited or bool(mate and mate.forfeited)
            sides[rotation, side] = Finish(self.names[engine], rank, score, out)
        payoffs = self.manifest.labels[label].payoffs
        return tuple(Contest(tuple(c.values()), bool(solo), payoffs) for c in contests.values())

    def games(self, first: int = 1, last: int = EVERY_GAME) -> Iterator[StoredGame]:
        return self.games_numbered(range(first, min(last, self.last_number()) + 1))

    def games_numbered(self, numbers: Sequence[int]) -> Iterator[StoredGame]:
        """Those of these games that there are, in the order given."""
        for start in range(0, len(numbers), _PAGE):
            wanted, page = list(numbers[start : start + _PAGE]), dict[int, StoredGame]()
            for row in self.rows(_GAMES, json.dumps(wanted)):
                if row[0] not in page:
                    page[row[0]] = StoredGame._make((*row[:12], []))
                page[row[0]].seats.append(Seat._make((*row[12:14], self.names[row[14]], *row[15:])))
            yield from (page[number] for number in wanted if number in page)

    def game_id(self, number: int) -> str:
        return f"{self.manifest.run_id}-{number}"

    def deal_id(self, game: StoredGame) -> str:
        return deal_id(game.key, self._conditions[game.label])

    def game_name(self, game: StoredGame) -> str:
        """A name that, unlike its id, is the same in every run of one file under one seed."""
        name = f"{self.deal_id(game)}-{game.rotation}"
        if self.manifest.settings.format == "marking":  # all entrants play the same deals
            name += f"-{derive(*game.names())[:8]}"
        return name

    def number_of(self, game_id: str | int) -> int | None:
        """Of a game, by its id, by the number at the id's end, or by its name."""
        word = str(game_id).strip().removeprefix(f"{self.manifest.run_id}-")
        if re.fullmatch("[0-9]{1,17}", word):
            return next((game.number for game in self.games(int(word), int(word))), None)
        if named := re.fullmatch("(d[0-9a-f]{16})-([0-9]{1,9})(-[0-9a-f]{8})?", word):
            query = """SELECT g.number, g.key, t.label FROM games g CROSS JOIN tables t
                ON t.id = g.table_id WHERE g.rotation = ? AND g.number BETWEEN ? AND ?"""
            last = self.last_number()
            for start in range(1, last + 1, _PAGE):
                page = self.rows(query, int(named[2]), start, min(last, start + _PAGE - 1))
                for number, key, label in page:
                    same_deal = deal_id(key, self._conditions[label]) == named[1]
                    if same_deal and self.game_name(self.game(number)) == word:
                        return int(number)
        return None

    def game(self, game_id: str | int) -> StoredGame:
        if number := self.number_of(game_id):
            return next(self.games(number, number))
        known = f"its ids run from {self.game_id(1)} to {self.game_id(self.last_number())}"
        known = known if self.last_number() else "it is empty"
        raise InputError(f"this run has no game {game_id!r:.60}; {known}")

    def moves(self, number: int) -> Moves:
        rows = self.rows("SELECT * FROM moves WHERE game = ?", number)
        if not rows:
            raise ArenaError(f"the moves of game {self.game_id(number)} are missing")
        return Moves(*rows[0][1:])  # formats 1 and 2 lack the last

    def opening(self, number: int) -> str:
        """The moves that the arena made before the engines took over."""
        query = "SELECT texts, length(sources) - length(ltrim(sources, 'o')) FROM moves"
        rows = self.rows(f"{query} WHERE game = ? AND sources LIKE 'o%'", number)
        return " ".join(rows[0][0].split()[: rows[0][1]]) if rows else ""

    def options(self, number: int) -> GameOptions:
        """The values that the format gave to engines' options for this one game."""
        text = self.version > 1 and self._one("SELECT json FROM options WHERE game = ?", number)
        return tuple(map(tuple, json.loads(text or "[]")))

    def stderr(self, number: int) -> dict[int, str]:
        """By seat, the end of what each entry that lost this game without a forfeit wrote."""
        query = "SELECT seat, text FROM stderr WHERE game = ?"
        return dict(self.rows(query, number)) if self.version > 2 else {}

    def build_log(self, engine: StoredEngine) -> str:
        if engine.build_log or self.version < 4:
            return engine.build_log
        query = "SELECT text FROM build_logs WHERE engine = ?"
        return str(self._one(query, self.names.index(engine.name)) or "")

    def forfeits(self, number: int) -> list[Forfeit]:
        rows = self.rows("SELECT * FROM forfeits WHERE game = ? ORDER BY ply, seat", number)
        return [Forfeit(*row[1:]) for row in rows]

    def forfeited_games(self) -> list[int]:
        query = "SELECT DISTINCT game FROM forfeits WHERE game <= ? ORDER BY game"
        return [number for (number,) in self.rows(query, self.last)]

    def engines_at(self, table: int) -> list[str]:
        return list(json.loads(self._one("SELECT engines FROM tables WHERE id = ?", table)))

    def info_lines(self) -> Iterator[str]:
        for start in range(1, self.last_number() + 1, _PAGE // 10):
            query = "SELECT infos FROM moves WHERE game BETWEEN ? AND ? AND infos != ''"
            for (infos,) in self.rows(query, start, min(self.last, start + _PAGE // 10 - 1)):
                yield from filter(None, infos.split("\n"))

    def forfeit_counts(self) -> dict[tuple[str, str], int]:
        """By engine and kind."""
        rows = self.rows(
            """SELECT s.engine, f.kind, count(*) FROM forfeits f
            CROSS JOIN seats s ON s.game = f.game AND s.seat = f.seat
            WHERE f.game <= ? GROUP BY 1, 2""",
            self.last,
        )
        return {(self.names[engine], kind): count for engine, kind, count in rows}

    def dropped(self, deals: range = range(EVERY_GAME)) -> dict[tuple[int, int], int]:
        """The games of each deal that an error in the game cost, by its table and index."""
        query = "SELECT table_id, deal_index, games FROM dropped WHERE deal_index BETWEEN ? AND ?"
        rows = self.rows(query, deals.start, deals.stop - 1) if self.version > 3 else []
        return {(table, index): games for table, index, games in rows}

    def table_progress(self) -> list[tuple[str, tuple[str, ...], int, int]]:
        """For each table: its label, its engines, its games, and the index after its last deal.

        A dropped deal counts as played, since it is due no more.
        """
        dropped = "UNION ALL SELECT table_id, games, deal_index FROM dropped" * (self.version > 3)
        rows = self.rows(
            f"""SELECT t.label, t.engines, sum(games), max(last) + 1 FROM (
                SELECT table_id, count(*) AS games, max(deal_index) AS last FROM games
                WHERE +number <= ? GROUP BY table_id {dropped}
            ) CROSS JOIN tables t ON t.id = table_id GROUP BY t.id""",
            self.last,
        )
        return [(label, tuple(json.loads(names)), games, end) for label, names, games, end in rows]

    def recent_finishes(self, count: int) -> list[float]:
        """When each of the latest games was stored, the earliest first."""
        query = "SELECT finished FROM games WHERE number <= ? ORDER BY number DESC LIMIT ?"
        return [finished for (finished,) in reversed(self.rows(query, self.last, count))]


def _connect(path: Path) -> sqlite3.Connection:
    address = path.resolve().as_uri()
    if Path(f"{path.resolve()}-journal").exists():
        # A writer died in the middle of a change, and only a connection that may write can undo it.
        with closing(sqlite3.connect(f"{address}?mode=rw", uri=True, timeout=30)) as db:
            db.execute("PRAGMA user_version").fetchall()
    return sqlite3.connect(f"{address}?mode=ro", uri=True, timeout=30)


@contextmanager
def reading(
    folder: Path, last: int = EVERY_GAME, manifest: Manifest | None = None
) -> Iterator[Reader]:
    path = folder if folder.is_file() else folder / FILE_NAME
    if not path.is_file():
        raise InputError(f"there are no results in {folder}: it has no {FILE_NAME}")
    try:
        with closing(_connect(path)) as db:
            yield Reader(db, path, last, manifest)
    except sqlite3.DatabaseError as error:
        raise InputError(f"{path} cannot be read: {error}") from error
