"""The one writer of a run's store. A game is there whole or not at all, however the arena dies."""

import contextlib
import fcntl
import json
import os
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from arena.errors import ArenaError, InputError
from arena.ratings.standings import Pairing
from arena.referee.jobs import Moves, Record
from arena.results.manifest import Manifest
from arena.results.reader import Reader
from arena.results.schema import FILE_NAME, FORMAT_1, FORMAT_VERSION, MIGRATIONS, trace_of

LOCK_NAME = ".lock"
_BRIEF_S, _CLOSING_S, _PATIENT_S = 1, 5, 30  # how long other programs' queries are waited for
_DISK_ADVICE = (
    "Is the disk full? The games stored so far are safe, and the same command goes on from them."
)
_ADD_MOVES = (
    f"INSERT INTO moves (game, {', '.join(Moves._fields)}) VALUES (?{', ?' * len(Moves._fields)})"
)
_ADVICE = {
    sqlite3.SQLITE_BUSY: "Another program is using the results; try again when it has finished.",
    sqlite3.SQLITE_CORRUPT: "The file is damaged; --fresh sets it aside and starts anew.",
}


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold a run's folder. The lock goes with the process, so a killed run leaves none behind."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = (folder / LOCK_NAME).open("a")
    except OSError as error:
        raise InputError(f"cannot write results to {folder}: {error.strerror}") from None
    with lock:
        for _ in range(10):  # `is_running` holds the lock for an instant
            with contextlib.suppress(BlockingIOError):
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            time.sleep(0.02)
        else:
            raise InputError(f"{folder} is in use: another arena is running there")
        yield


def is_running(folder: Path) -> bool:
    """Whether an arena holds this folder."""
    try:
        with (folder / LOCK_NAME).open() as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


def _write_manifest(db: sqlite3.Connection, manifest: Manifest, written: dict[int, str]) -> None:
    """Of the engines, only those that differ from their texts in `written` are written."""
    # Unlike pydantic's, this encoder takes the names of files that are not UTF-8.
    text = json.dumps(manifest.model_dump(by_alias=True, exclude={"engines"}))
    db.execute("REPLACE INTO manifest (rowid, json) VALUES (1, ?)", (text,))
    for number, engine in enumerate(manifest.engines):
        if (text := json.dumps(engine.model_dump())) != written.get(number):
            db.execute("REPLACE INTO engines VALUES (?, ?)", (number, text))
            if "build_log" in engine.model_fields_set:  # or it was read without its log
                db.execute("REPLACE INTO build_logs VALUES (?, ?)", (number, engine.build_log))
            written[number] = text


class Store(Reader):
    def __init__(self, path: Path, warn: Callable[[str], None]) -> None:
        super().__init__(sqlite3.connect(path, timeout=_BRIEF_S), path)
        self.warn = warn
        self._patiently("PRAGMA journal_mode = WAL")
        self.db.execute("PRAGMA synchronous = NORMAL")  # a power cut may lose games, never corrupt
        while self.version < FORMAT_VERSION:
            self.db.executescript(MIGRATIONS[self.version])
            self.version += 1
        self._next = self.last_number() + 1
        self.given_up = self.dropped()
        self._engine_ids: dict[str, int] = {}
        self._written: dict[int, str] = dict(self.rows("SELECT number, json FROM engines"))

    def _patiently(self, statement: str) -> None:
        try:
            self.db.execute(statement)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            self.warn(f"waiting up to {_PATIENT_S} s for another program to let go of {self.path}")
        self.db.execute(f"PRAGMA busy_timeout = {_PATIENT_S * 1000}")
        self.db.execute(statement)

    def begin(self, manifest: Manifest) -> None:
        """Mark the main file as open, so that a copy of it without its log can say so."""
        manifest.open, manifest.opened = True, time.time()
        self.save_manifest(manifest)
        self.db.execute("PRAGMA wal_checkpoint(PASSIVE)")

    def save_manifest(self, manifest: Manifest) -> None:
        written = dict(self._written)  # a failed write must not count
        with self.db:
            _write_manifest(self.db, manifest, written)
        self._written = written
        self.use(manifest)
        self._engine_ids = {name: place for place, name in enumerate(self.names)}

    def engine_id(self, name: str) -> int:
        return self._engine_ids[name]

    def save_pairings(self, pairings: Sequence[Pairing]) -> None:
        rows = [(pairing.round, json.dumps(pairing.engines), pairing.won) for pairing in pairings]
        with self.db:
            self.db.executemany("INSERT INTO pairings VALUES (?, ?, ?)", rows)

    def table_id(self, label: str, number: int, engines: Sequence[str], solo: bool) -> int:
        """A new table is committed with the next games."""
        identity = (label, number, json.dumps(engines))
        query = "SELECT id FROM tables WHERE label = ? AND round = ? AND engines = ?"
        row = self.db.execute(query, identity).fetchone()
        if row is None:
            insert = "INSERT INTO tables VALUES (NULL, ?, ?, ?, ?)"
            return self.db.execute(insert, (*identity, solo)).lastrowid or 0
        return int(row[0])

    def played(self, table: int, deals: range) -> dict[tuple[int, int], int]:
        """The number of each stored game, by its deal and rotation."""
        query = """SELECT deal_index, rotation, number FROM games
            WHERE table_id = ? AND deal_index >= ? AND deal_index < ?"""
        rows = self.rows(query, table, deals.start, deals.stop)
        return {(index, rotation): number for index, rotation, number in rows}

    def add(self, records: Sequence[Record]) -> range:
        """Commit some games, and return their numbers."""
        games, seats, moves, forfeits, options, stderr = [], [], [], [], [], []
        now = time.time()
        for number, record in enumerate(records, self._next):
            job, played = record.job, record.moves
            kinds = {forfeit.seat: forfeit.kind for forfeit in record.forfeits}
            trace = trace_of(job.key, job.engines, played.texts, kinds.values())
            plies = len(played.seats)
            games.append(
                (number, *job.slot, job.key, plies, record.reason, record.duration_s, now, trace)
            )
            moves.append((number, *played))
            forfeits += [(number, *forfeit) for forfeit in record.forfeits]
            options += [(number, json.dumps(job.options))] if job.options else []
            stderr += [(number, *own) for own in record.stderr.items()] if record.stderr else []
            for seat, side in enumerate(self.manifest.labels[job.label].sides):
                who = (number, seat, side, self._engine_ids[job.engines[seat]])
                result = (record.ranks[seat], record.scores[seat], kinds.get(seat))
                effort = (record.think_s[seat], played.seats.count(chr(48 + seat)))
                seats.append((*who, *result, *effort))
        with self.db:
            self.db.executemany("INSERT INTO games VALUES (?,?,?,?,?,?,?,?,?,?)", games)
            self.db.executemany("INSERT INTO seats VALUES (?,?,?,?,?,?,?,?,?)", seats)
            self.db.executemany(_ADD_MOVES, moves)
            self.db.executemany("INSERT INTO forfeits VALUES (?,?,?,?,?,?,?,?,?,?,?)", forfeits)
            self.db.executemany("INSERT INTO options VALUES (?,?)", options)
            self.db.executemany("INSERT INTO stderr VALUES (?,?,?)", stderr)
        self._next += len(records)
        return range(self._next - len(records), self._next)

    def _delete_games(self, condition: str, *values: int) -> None:
        numbers = f"SELECT number FROM games WHERE {condition}"
        for table in ("seats", "moves", "forfeits", "options", "stderr"):
            self.db.execute(f"DELETE FROM {table} WHERE game IN ({numbers})", values)
        self.db.execute(f"DELETE FROM games WHERE {condition}", values)

    def drop_deals_from(self, index: int) -> None:
        """Forget the games that were played ahead of a sequential test's last deal."""
        with self.db:
            self._delete_games("deal_index >= ?", index)
            self.db.execute("DELETE FROM dropped WHERE deal_index >= ?", (index,))

    def drop_deal(self, table: int, index: int, games: int, cause: str) -> None:
        """Give up a deal of so many games for good, with those of them that are stored."""
        with self.db:
            self._delete_games("table_id = ? AND deal_index = ?", table, index)
            self.db.execute("INSERT INTO dropped VALUES (?,?,?,?)", (index, table, games, cause))
        self.given_up[table, index] = games

    def count_outage(self, engine: str) -> None:
        count = """INSERT INTO outages VALUES (?, 1)
            ON CONFLICT (engine) DO UPDATE SET games = games + 1"""
        with self.db:
            self.db.execute(count, (self._engine_ids[engine],))

    def sum_up(self) -> None:
        """Keep what ratings are made from, which takes seconds to gather from a million games."""
        kept = (self.last_number(), self.count(), json.dumps(self.kinds_of_deal()))
        with self.db:
            self.db.execute("DELETE FROM kinds_of_deal")
            self.db.execute("INSERT INTO kinds_of_deal VALUES (?, ?, ?)", kept)

    def close(self) -> None:
        """Leave one whole file, which can be copied, and read from a folder that is not
        writable."""
        with contextlib.suppress(sqlite3.Error):
            self.db.rollback()
            self.manifest.open = False
            self.save_manifest(self.manifest)
            self.db.execute(f"PRAGMA busy_timeout = {_CLOSING_S * 1000}")
            _, pages, moved = self.db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            if moved < pages:
                self.warn(
                    f"another program is reading {self.path}, so the latest games are still in "
                    f"{FILE_NAME}-wal. Copy both files, or run the same command again"
                )
            self.db.execute("PRAGMA busy_timeout = 0")
            self.db.execute("PRAGMA journal_mode = DELETE")
        self.db.close()


def _create(path: Path, manifest: Manifest) -> None:
    draft = path.with_suffix(".new")
    for leftover in (draft, Path(f"{draft}-journal"), Path(f"{path}-wal"), Path(f"{path}-shm")):
        leftover.unlink(missing_ok=True)
    with contextlib.closing(sqlite3.connect(draft)) as db:
        db.execute("PRAGMA synchronous = OFF")  # it is only a draft, until the last commit
        db.executescript(f"{FORMAT_1} COMMIT; {' '.join(MIGRATIONS.values())}")
        db.execute("PRAGMA synchronous = FULL")
        _write_manifest(db, manifest, {})
        db.commit()
    os.replace(draft, path)


@contextlib.contextmanager
def writing(folder: Path, manifest: Manifest, warn: Callable[[str], None]) -> Iterator[Store]:
    """Open or create the store of a `locked` folder, and put this manifest in it."""
    path = folder / FILE_NAME
    try:
        if not path.exists():
            _create(path, manifest)
        with contextlib.closing(Store(path, warn)) as store:
            store.begin(manifest)
            yield store
    except sqlite3.DatabaseError as error:
        advice = _ADVICE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, _DISK_ADVICE)
        raise ArenaError(f"cannot write to {path}: {error}. {advice}") from error
