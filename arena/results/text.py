"""Frames as flat text."""

import pandas as pd

from arena.protocol.narrator import compact

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def flattened(frame: pd.DataFrame) -> pd.DataFrame:
    """With nested values as JSON text."""
    nested = [name for name, dtype in frame.dtypes.items() if dtype == "object"]
    return frame.assign(**{str(name): frame[name].map(compact).astype("string") for name in nested})


def csv_text(frame: pd.DataFrame, header: bool = True) -> str:
    """CSV in which an apostrophe leads any text that a spreadsheet would run as a formula."""
    frame = flattened(frame)
    for name, column in frame.items():
        if column.dtype == "string":
            frame[name] = column.mask(
                column.str.startswith(_FORMULA_STARTS, na=False), "'" + column
            )
    return frame.to_csv(index=False, header=header, lineterminator="\n")
