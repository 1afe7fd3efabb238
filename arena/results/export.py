"""Writes a run's tables to files, part by part."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

import pandas as pd

from arena.errors import InputError, nearest
from arena.protocol.narrator import compact
from arena.results import frames, notation
from arena.results.files import replacing
from arena.results.rows import TABLES
from arena.results.run import Run
from arena.results.text import csv_text, flattened

FORMATS = ("csv", "jsonl", "parquet", "pgn", "sgf")
TABLE_NAMES = (*TABLES, "ratings", "standings", "engines")


def _parts(run: Run, table: str) -> Iterator[pd.DataFrame]:
    if table in TABLES:
        with run.reader() as reader:
            yield from frames.chunks(reader, table)
    elif table == "engines":
        yield run.engines
    else:
        yield run.ratings() if table == "ratings" else run.standings()


def _write_parquet(parts: Iterable[pd.DataFrame], file: BinaryIO) -> None:
    try:
        import pyarrow as pa
        import pyarrow.parquet as pq
    except ImportError:
        raise InputError("parquet needs pyarrow: install the extra 'parquet'") from None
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


def _texts(run: Run, file_format: str, table: str) -> Iterator[str]:
    if file_format in ("pgn", "sgf"):
        with run.reader() as reader:
            yield from notation.pgn(reader) if file_format == "pgn" else notation.sgf(reader)
        return
    for number, part in enumerate(_parts(run, table)):
        if file_format == "csv":
            yield csv_text(part, header=number == 0)
        else:
            yield "".join(f"{compact(row)}\n" for row in records(part))


def export(run: Run, file_format: str, table: str, path: Path) -> None:
    for what, word, known in (("format", file_format, FORMATS), ("table", table, TABLE_NAMES)):
        if word not in known:
            raise InputError(
                f"unknown {what} {word!r}{nearest(word, list(known))}; use {', '.join(known)}"
            )
    if file_format in ("pgn", "sgf") and table != "games":
        raise InputError(f"{file_format} holds games, not the table '{table}'")
    with replacing(path) as file:
        if file_format == "parquet":
            _write_parquet(_parts(run, table), file)
        else:
            file.writelines(text.encode() for text in _texts(run, file_format, table))
