"""Frames as tables for people, and as text for other programs."""

import json
import re
import sys
from typing import Any

import pandas as pd
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from arena.results.export import records
from arena.results.printable import printable, printable_lines
from arena.results.text import csv_text

_PATTERNS = {"elo": "z.0f", "low": "z.0f", "high": "z.0f", "share": ".1%", "los": ".1%"}


def cell(column: str, value: Any) -> str:
    if value is None or value is pd.NA or value != value:
        return ""
    if isinstance(value, float):
        return format(value, _PATTERNS.get(column, ".2f"))
    return printable(str(value))


def _cells(frame: pd.DataFrame) -> list[list[str]]:
    return [
        [cell(*pair) for pair in zip(frame.columns, row)] for row in frame.astype(object).values
    ]


def rich_table(frame: pd.DataFrame) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for name in frame.columns:
        numeric = pd.api.types.is_numeric_dtype(frame[name])
        table.add_column(
            Text(name), justify="right" if numeric else "left", no_wrap=numeric, overflow="fold"
        )
    for row in _cells(frame):
        table.add_row(*map(Text, row))
    return table


def markdown(frame: pd.DataFrame) -> str:
    numeric = [pd.api.types.is_numeric_dtype(dtype) for dtype in frame.dtypes]
    rows = [[re.sub(r"([\\|*_`\[\]<>&~])", r"\\\1", text) for text in row] for row in _cells(frame)]
    rule = ["---:" if right else "---" for right in numeric]
    return "".join(f"| {' | '.join(row)} |\n" for row in [list(frame.columns), rule, *rows])


def print_frame(frame: pd.DataFrame, style: str = "table") -> None:
    """The frame to stdout, and its notes to stderr."""
    if style == "table":
        Console(width=None if sys.stdout.isatty() else 1000).print(rich_table(frame))
    elif style == "json":
        print(json.dumps(records(frame), indent=1))
    else:
        print(printable_lines(csv_text(frame)) if style == "csv" else markdown(frame), end="")
    sys.stdout.flush()
    for note in frame.attrs.get("notes", []):
        print(f"note: {printable(note)}", file=sys.stderr)
