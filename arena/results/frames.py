"""Rows as pandas frames with proper dtypes."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, get_type_hints

import pandas as pd

from arena.referee.jobs import FORFEITS, SOURCES
from arena.results.reader import Reader
from arena.results.rows import FRAMES, ForfeitKind, Nested, Source, Time

_DTYPES: dict[Any, Any] = {
    str: "string",
    str | None: "string",
    int: "int64",
    int | None: "Int64",
    float: "float64",
    float | None: "float64",
    ForfeitKind: pd.CategoricalDtype(list(FORFEITS)),
    Source: pd.CategoricalDtype(list(SOURCES.values())),
    Nested: object,
}


def frame_of(row_type: type, rows: Sequence[tuple[Any, ...]]) -> pd.DataFrame:
    """A frame with a column for each field of a named tuple."""
    columns, data = get_type_hints(row_type, include_extras=True), {}
    for (name, kind), values in zip(columns.items(), zip(*rows) if rows else [()] * len(columns)):
        if kind == Time:
            milliseconds = pd.Series([round(value * 1000) for value in values], dtype="int64")
            data[name] = milliseconds.astype("datetime64[ms]").dt.tz_localize("UTC")
        else:
            data[name] = pd.Series(list(values), dtype=_DTYPES[kind])
    return pd.DataFrame(data)


def parts(reader: Reader, name: str) -> Iterator[pd.DataFrame]:
    """A frame in parts of bounded size. There is at least one, so that the columns are known."""
    row_type, read, size = FRAMES[name]
    rows = read(reader)
    yield frame_of(row_type, list(islice(rows, size)))
    while part := list(islice(rows, size)):
        yield frame_of(row_type, part)
