"""Frames as flat text."""

from __future__ import annotations

import csv
from collections.abc import Iterable
from types import SimpleNamespace

from arena.lazy import pd
from arena.protocol.narrator import compact

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def flattened(frame: pd.DataFrame) -> pd.DataFrame:
    """With nested values as JSON text."""
    nested = [name for name, dtype in frame.dtypes.items() if dtype == "object"]
    return frame.assign(**{str(name): frame[name].map(compact).astype("string") for name in nested})


def _cell(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value


def csv_lines(rows: Iterable[Iterable[object]]) -> str:
    """CSV in which an apostrophe leads any text that a spreadsheet would run as a formula."""
    lines: list[str] = []
    # Python's writer quotes a carriage return only if its line ends have one.
    writer = csv.writer(SimpleNamespace(write=lines.append), lineterminator="\r\n")
    writer.writerows(map(_cell, row) for row in rows)
    return "".join(f"{line[:-2]}\n" for line in lines)


def csv_text(frame: pd.DataFrame, header: bool = True) -> str:
    frame = flattened(frame)
    rows = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    return csv_lines([list(frame.columns), *rows] if header else rows)
