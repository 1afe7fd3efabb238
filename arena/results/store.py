"""The one writer of a run's store. A game is there whole or not at all, however the arena dies."""

import contextlib
import fcntl
import json
import os
import sqlite3
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from arena.errors import ArenaError, InputError
from arena.ratings.standings import Pairing
from arena.referee.jobs import Record
from arena.results.reader import Reader
from arena.results.schema import FILE_NAME, SCHEMA, Manifest, fingerprint

LOCK_NAME = ".lock"
_DISK_ADVICE = (
    "Is the disk full? The games stored so far are safe, and the same command goes on from them."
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
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"{folder} is in use: another arena is running there") from None
        yield


class Store(Reader):
    def __init__(self, path: Path) -> None:
        super().__init__(sqlite3.connect(path, timeout=30), path)
        self.db.execute("PRAGMA journal_mode = WAL")
        self.db.execute("PRAGMA synchronous = NORMAL")  # a power cut may lose games, never corrupt
        self._next = self.last_number() + 1
        self._engine_ids: dict[str, int] = {}

    def save_manifest(self, manifest: Manifest) -> None:
        with self.db:
            self.db.execute("UPDATE manifest SET json = ?", (json.dumps(manifest),))
        self.manifest = manifest
        self._engine_ids = {name: place for place, name in enumerate(self.names())}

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

    def played(self, table: int, deals: range) -> set[tuple[int, int]]:
        """The deal and rotation of each stored game."""
        query = """SELECT deal_index, rotation FROM games
            WHERE table_id = ? AND deal_index >= ? AND deal_index < ?"""
        return set(self.db.execute(query, (table, deals.start, deals.stop)))

    def add(self, records: Sequence[Record]) -> range:
        """Commit some games, and return their numbers."""
        games, seats, moves, forfeits = [], [], [], []
        now = time.time()
        for number, record in enumerate(records, self._next):
            job, played = record.job, record.moves
            kinds = {forfeit.seat: forfeit.kind for forfeit in record.forfeits}
            trace = fingerprint(job.key, job.engines, played.texts, kinds.values())
            plies = len(played.seats)
            games.append(
                (number, *job.slot, job.key, plies, record.reason, record.duration_s, now, trace)
            )
            moves.append((number, *played))
            forfeits += [(number, *forfeit) for forfeit in record.forfeits]
            for seat, side in enumerate(self.manifest["events"][job.label]["sides"]):
                who = (number, seat, side, self._engine_ids[job.engines[seat]])
                result = (record.ranks[seat], record.scores[seat], kinds.get(seat))
                seats.append((*who, *result, record.think_s[seat], played.seats.count(str(seat))))
        with self.db:
            self.db.executemany("INSERT INTO games VALUES (?,?,?,?,?,?,?,?,?,?)", games)
            self.db.executemany("INSERT INTO seats VALUES (?,?,?,?,?,?,?,?,?)", seats)
            self.db.executemany("INSERT INTO moves VALUES (?,?,?,?,?,?,?)", moves)
            self.db.executemany("INSERT INTO forfeits VALUES (?,?,?,?,?,?,?,?,?,?)", forfeits)
        self._next += len(records)
        return range(self._next - len(records), self._next)

    def drop_deals_from(self, index: int) -> None:
        """Forget the games that were played ahead of a sequential test's last deal."""
        beyond = "SELECT number FROM games WHERE deal_index >= ?"
        with self.db:
            for table in ("seats", "moves", "forfeits"):
                self.db.execute(f"DELETE FROM {table} WHERE game IN ({beyond})", (index,))
            self.db.execute("DELETE FROM games WHERE deal_index >= ?", (index,))

    def close(self) -> None:
        # A single file can be copied, and read from a folder that is not writable.
        with contextlib.suppress(sqlite3.Error):
            self.db.rollback()
            self.db.execute("PRAGMA busy_timeout = 0")
            self.db.execute("PRAGMA journal_mode = DELETE")
        self.db.close()


def _create(path: Path, manifest: Manifest) -> None:
    draft = path.with_suffix(".new")
    for leftover in (draft, Path(f"{draft}-journal"), Path(f"{path}-wal"), Path(f"{path}-shm")):
        leftover.unlink(missing_ok=True)
    with contextlib.closing(sqlite3.connect(draft)) as db:
        db.executescript(SCHEMA)
        db.execute("INSERT INTO manifest VALUES (?)", (json.dumps(manifest),))
        db.commit()
    os.replace(draft, path)


@contextlib.contextmanager
def writing(folder: Path, manifest: Manifest) -> Iterator[Store]:
    """Open or create the store of a `locked` folder, and put this manifest in it."""
    path = folder / FILE_NAME
    try:
        if not path.exists():
            _create(path, manifest)
        with contextlib.closing(Store(path)) as store:
            store.save_manifest(manifest)
            yield store
    except sqlite3.DatabaseError as error:
        advice = _ADVICE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, _DISK_ADVICE)
        raise ArenaError(f"cannot write to {path}: {error}. {advice}") from error
