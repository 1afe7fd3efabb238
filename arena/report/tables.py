"""Frames as tables for people, and as text for other programs."""

from __future__ import annotations

import io
import json
import math
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from arena.lazy import pd
from arena.ratings.elo import Rating, rating_frame
from arena.results.export import records
from arena.results.printable import printable, printable_lines
from arena.results.text import csv_text

_MOST_FOLDED_ROWS = 500  # fitting a table to the terminal takes about a millisecond a row
_PATTERNS = {"elo": "z.0f", "low": "z.0f", "high": "z.0f", "share": ".1%", "los": ".1%"}
_PATTERNS["payoff"] = "z.3f"


def cell(column: str, value: Any) -> str:
    if value is None or type(value).__name__ == "NAType" or value != value:
        return ""
    if isinstance(value, float):
        return format(value, _PATTERNS.get("share" if column.startswith("vs_") else column, ".2f"))
    return printable(str(value))


class TextTable(NamedTuple):
    """Cells as people read them."""

    columns: list[str]
    numeric: list[bool]
    rows: list[list[str]]


def text_table(columns: Iterable[str], rows: Iterable[Sequence[Any]]) -> TextTable:
    names, values = list(columns), list(rows)
    numeric = [not any(isinstance(row[n], str) for row in values) for n in range(len(names))]
    # An interval is written like the figure that it is about.
    kinds = ["payoff" if "mean" in names and n in ("mean", "low", "high") else n for n in names]
    return TextTable(names, numeric, [list(map(cell, kinds, row)) for row in values])


def frame_table(frame: pd.DataFrame) -> TextTable:
    return text_table(map(str, frame.columns), frame.astype(object).to_numpy().tolist())


def ratings_table(rows: list[Rating]) -> TextTable:
    """The last row has no next row to be compared with."""
    return text_table(Rating._fields, rows[:-1] + [row._replace(los=math.nan) for row in rows[-1:]])


def rich_table(shown: TextTable) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for name, numeric in zip(shown.columns, shown.numeric):
        table.add_column(
            Text(name), justify="right" if numeric else "left", no_wrap=numeric, overflow="fold"
        )
    for row in shown.rows:
        table.add_row(*map(Text, row))
    return table


def plain_lines(shown: TextTable) -> Iterator[str]:
    """Laid out like `rich_table`, but never folded, and a hundred times as quickly."""
    rows = [list(map(printable, shown.columns)), *shown.rows]
    widths = [max(map(_width, column)) for column in zip(*rows)]
    for number, row in enumerate(rows):
        cells = (
            " " * (width - _width(text)) + text if right else text + " " * (width - _width(text))
            for text, width, right in zip(row, widths, shown.numeric)
        )
        yield "  ".join(cells) + "\n"
        if number == 0:
            rule = "─" if (sys.stdout.encoding or "utf").lower().startswith("utf") else "-"
            yield rule * (sum(widths) + 2 * len(widths) - 2) + "\n"


def _width(text: str) -> int:
    return len(text) if text.isascii() else cell_len(text)


def markdown(shown: TextTable) -> str:
    rows = [[re.sub(r"([\\|*_`\[\]<>&~])", r"\\\1", text) for text in row] for row in shown.rows]
    rule = ["---:" if right else "---" for right in shown.numeric]
    return "".join(f"| {' | '.join(row)} |\n" for row in [shown.columns, rule, *rows])


def print_notes(notes: Iterable[str]) -> None:
    sys.stdout.flush()
    for note in notes:
        print(f"note: {printable(note)}", file=sys.stderr)


def print_table(shown: TextTable, style: str) -> None:
    if style == "md":
        print(markdown(shown), end="")
    elif sys.stdout.isatty() and len(shown.rows) <= _MOST_FOLDED_ROWS:
        Console().print(rich_table(shown))
    else:
        sys.stdout.writelines(plain_lines(shown))


def print_frame(frame: pd.DataFrame, style: str = "table") -> None:
    """The frame to stdout, and its notes to stderr."""
    if style == "json":
        print(json.dumps(records(frame), indent=1))
    elif style == "csv":
        if isinstance(sys.stdout, io.TextIOWrapper):  # it is a file for programs, in any locale
            sys.stdout.reconfigure(encoding="utf-8", errors="replace")
        print(printable_lines(csv_text(frame)), end="")
    else:
        print_table(frame_table(frame), style)
    print_notes(frame.attrs.get("notes", []))


def print_ratings(rows: list[Rating], notes: list[str], style: str) -> None:
    if style in ("json", "csv"):
        print_frame(rating_frame(rows, notes), style)
    else:
        print_table(ratings_table(rows), style)
        print_notes(notes)
