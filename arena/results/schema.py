"""The store's tables. A reader takes any format as it is, and a writer migrates it first."""

import hashlib
from collections.abc import Iterable, Sequence

from arena.rules.chance import derive

FORMAT_VERSION = 4
APPLICATION_ID = int.from_bytes(b"HexA")
FILE_NAME = "results.sqlite"
PROGRAMS = "programs"  # the folder of entries' stored copies

FORMAT_1 = f"""
BEGIN;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = 1;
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


# What takes a store from each format to the next. A new store is made in format 1, and migrated.
MIGRATIONS = {
    1: """
    BEGIN;
    ALTER TABLE forfeits ADD COLUMN cpu_s REAL;
    CREATE TABLE options (game INTEGER PRIMARY KEY, json TEXT NOT NULL);
    CREATE TABLE kinds_of_deal (last INTEGER NOT NULL, games INTEGER NOT NULL, json TEXT NOT NULL);
    PRAGMA user_version = 2;
    COMMIT;
    """,
    # A score may now be a fraction, which SQLite keeps as it is in a column of integers.
    2: """
    BEGIN;
    ALTER TABLE moves ADD COLUMN retries BLOB NOT NULL DEFAULT x'';
    CREATE TABLE stderr (game INTEGER, seat INTEGER, text TEXT NOT NULL, PRIMARY KEY (game, seat));
    PRAGMA user_version = 3;
    COMMIT;
    """,
    # The engines move out of the manifest when it is next saved, and are read there until then.
    3: """
    BEGIN;
    CREATE TABLE engines (number INTEGER PRIMARY KEY, json TEXT NOT NULL);
    CREATE TABLE build_logs (engine INTEGER PRIMARY KEY, text TEXT NOT NULL);
    CREATE TABLE dropped (
        deal_index INTEGER, table_id INTEGER, games INTEGER NOT NULL, cause TEXT NOT NULL,
        PRIMARY KEY (deal_index, table_id)
    );
    CREATE TABLE outages (engine INTEGER PRIMARY KEY, games INTEGER NOT NULL);
    DELETE FROM kinds_of_deal; -- earlier formats took more deals for repeats
    PRAGMA user_version = 4;
    COMMIT;
    """,
}


def deal_id(key: str, played_under: str) -> str:
    """The name that a deal is published under. It does not give the key away."""
    return "d" + derive(key, played_under)[:16]


def trace_of(key: str, engines: Sequence[str], moves: str, forfeits: Iterable[str]) -> int:
    """Equal for games with the same engines and moves. 48 bits, so that SQLite can add them up."""
    accident = key if set(forfeits) - {"illegal", "resign"} else ""  # not the bot's choice
    text = "\0".join([*engines, moves, accident])
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=6).digest())
