"""Frames as flat text."""

import csv
from typing import Any

import pandas as pd

from arena.protocol.narrator import compact

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def flattened(frame: pd.DataFrame) -> pd.DataFrame:
    """With nested values as JSON text."""
    nested = [name for name, dtype in frame.dtypes.items() if dtype == "object"]
    return frame.assign(**{str(name): frame[name].map(compact).astype("string") for name in nested})


def csv_text(frame: pd.DataFrame, header: bool = True) -> str:
    """CSV in which an apostrophe leads any text that a spreadsheet would run as a formula."""
    frame, stray_return = flattened(frame), False
    for name, column in frame.items():
        if column.dtype == "string":
            frame[name] = column.mask(
                column.str.startswith(_FORMULA_STARTS, na=False), "'" + column
            )
            stray_return |= bool(column.str.contains("\r", regex=False).any())
    # Python's writer quotes a carriage return only if the line ends have one.
    quoting: Any = csv.QUOTE_NONNUMERIC if stray_return else csv.QUOTE_MINIMAL
    return frame.to_csv(index=False, header=header, lineterminator="\n", quoting=quoting)
