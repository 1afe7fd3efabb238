"""Format 1 of the store. Every later release must open what this describes."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from typing import Any, TypedDict

from arena.rules.chance import derive

FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"HexA")
FILE_NAME = "results.sqlite"

SCHEMA = f"""
BEGIN;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE manifest (json TEXT NOT NULL);
CREATE TABLE pairings (round INTEGER NOT NULL, engines TEXT NOT NULL, won INTEGER NOT NULL);
CREATE TABLE tables (
    id INTEGER PRIMARY KEY, label TEXT NOT NULL, round INTEGER NOT NULL, engines TEXT NOT NULL,
    solo INTEGER NOT NULL, UNIQUE (label, round, engines)
);
CREATE TABLE games (
    number INTEGER PRIMARY KEY, table_id INTEGER NOT NULL, deal_index INTEGER NOT NULL,
    rotation INTEGER NOT NULL, key TEXT NOT NULL, plies INTEGER NOT NULL, reason TEXT NOT NULL,
    duration_s REAL NOT NULL, finished REAL NOT NULL, fingerprint INTEGER NOT NULL,
    UNIQUE (table_id, deal_index, rotation)
);
CREATE TABLE seats (
    game INTEGER, seat INTEGER, side INTEGER NOT NULL, engine INTEGER NOT NULL,
    rank INTEGER NOT NULL, score INTEGER NOT NULL, forfeit TEXT, think_s REAL NOT NULL,
    moves INTEGER NOT NULL, PRIMARY KEY (game, seat)
) WITHOUT ROWID;
CREATE TABLE moves (
    game INTEGER PRIMARY KEY, texts TEXT NOT NULL, seats TEXT NOT NULL, sources TEXT NOT NULL,
    think_ms BLOB NOT NULL, clock_ms BLOB NOT NULL, infos TEXT NOT NULL
);
CREATE TABLE forfeits (
    game INTEGER, seat INTEGER, kind TEXT NOT NULL, ply INTEGER NOT NULL, detail TEXT NOT NULL,
    limit_s REAL, taken_s REAL, traffic TEXT NOT NULL, stderr TEXT NOT NULL,
    at_start INTEGER NOT NULL, PRIMARY KEY (game, seat)
);
"""


class StoredEngine(TypedDict):
    name: str
    settings: dict[str, Any]  # as the tournament file gave them
    files: dict[str, str]  # SHA-256, by the word of the command that names the file
    identity: str
    excluded: str | None  # why it was left out


class StoredEvent(TypedDict):
    game: str
    players: int
    options: dict[str, Any]
    sides: list[int]
    time: str
    openings: str | None


class Manifest(TypedDict):
    """What was asked for. `seats.engine` is an index into `engines`, which only ever grows."""

    run_id: str
    name: str
    seed: str
    arena_version: str
    settings: dict[str, Any]
    anchor: dict[str, Any] | None
    events: dict[str, StoredEvent]
    engines: list[StoredEngine]
    finished: bool
    notes: list[str]  # what a reader of the ratings must know


def conditions(event: StoredEvent) -> str:
    """All but the key that decides a game's luck."""
    return json.dumps([event["game"], event["players"], event["options"], event["openings"]])


def deal_id(key: str, played_under: str) -> str:
    """The name that a deal is published under. It does not give the key away."""
    return "d" + derive(key, played_under)[:16]


def program_hash(engine: StoredEngine) -> str:
    return hashlib.sha256(" ".join(sorted(engine["files"].values())).encode()).hexdigest()


def fingerprint(key: str, engines: Sequence[str], moves: str, forfeits: Iterable[str]) -> int:
    """Equal for games that repeat each other. 48 bits, so that SQLite can add them up."""
    accident = key if set(forfeits) - {"illegal", "resign"} else ""  # not the bot's choice
    text = "\0".join([*engines, moves, accident])
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=6).digest())
