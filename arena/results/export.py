"""Writes a run's tables to files, part by part."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from arena.errors import InputError, missing_extra, unknown
from arena.lazy import pd
from arena.protocol.narrator import compact
from arena.results import notation
from arena.results.files import replacing
from arena.results.printable import printable_lines
from arena.results.reader import Reader
from arena.results.rows import FRAMES
from arena.results.text import csv_text, flattened

FRAME_FORMATS = ("csv", "jsonl", "parquet")
GAME_FORMATS = ("pgn", "sgf")
TABLE_NAMES = (*FRAMES, "ratings", "standings", "payoffs", "payoffs_by_opponent", "engines")


def check(file_format: str, table: str, game_id: str | None) -> None:
    """Refuse an export that cannot be written."""
    if file_format not in (*FRAME_FORMATS, *GAME_FORMATS):
        raise unknown("format", file_format, [*FRAME_FORMATS, *GAME_FORMATS])
    if table not in TABLE_NAMES:
        raise unknown("table", table, list(TABLE_NAMES))
    if game_id and file_format != "sgf":
        raise InputError("a single game is exported as sgf")
    if file_format in GAME_FORMATS and table != "games":
        raise InputError(f"{file_format} holds games, not the table '{table}'")


def _write_parquet(parts: Iterable[pd.DataFrame], file: BinaryIO) -> None:
    try:
        import pyarrow as pa
        import pyarrow.parquet as pq
    except ImportError:
        raise missing_extra("parquet", "parquet") from None
    tables = (pa.Table.from_pandas(flattened(part), preserve_index=False) for part in parts)
    first = next(tables)
    with pq.ParquetWriter(file, first.schema) as writer:
        writer.write_table(first)
        for table in tables:
            writer.write_table(table)


def records(frame: pd.DataFrame) -> list[dict[str, object]]:
    """A frame's rows as JSON values."""
    rows = json.loads(frame.to_json(orient="records", date_format="iso", double_precision=15))
    return list(rows)


def _texts(parts: Iterable[pd.DataFrame], file_format: str) -> Iterator[str]:
    for number, part in enumerate(parts):
        if file_format == "csv":
            yield csv_text(part, header=number == 0)
        else:
            yield "".join(f"{compact(row)}\n" for row in records(part))


def _write_texts(texts: Iterable[str], path: Path) -> None:
    safe = printable_lines if str(path) == "-" else str  # stdout may end in a terminal
    with replacing(path) as file:
        file.writelines(safe(text).encode(errors="replace") for text in texts)


def write_frame(parts: Iterable[pd.DataFrame], file_format: str, path: Path) -> None:
    if file_format == "parquet":
        with replacing(path) as file:
            _write_parquet(parts, file)
    else:
        _write_texts(_texts(parts, file_format), path)


def write_games(reader: Reader, file_format: str, path: Path, game_id: str | None = None) -> None:
    """All games, or one, in another program's notation."""
    if file_format == "pgn":
        _write_texts(notation.pgn(reader), path)
        return
    games = [reader.game(game_id)] if game_id else None
    if games and reader.manifest.labels[games[0].label].game != "bridge":
        raise InputError(f"sgf is for Bridge Battle, and game {game_id} is {games[0].label}")
    _write_texts(notation.sgf(reader, games or reader.games()), path)
