"""Rows as pandas frames with proper dtypes."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import pandas as pd

from arena.referee.jobs import FORFEITS, SOURCES
from arena.results.reader import Reader
from arena.results.rows import TABLES, Row

_DTYPES: dict[str, Any] = {
    "forfeit": pd.CategoricalDtype(list(FORFEITS)),
    "source": pd.CategoricalDtype(list(SOURCES.values())),
    "json": object,
}


def _frame(columns: dict[str, str], rows: list[Row]) -> pd.DataFrame:
    data = {}
    for (name, kind), values in zip(columns.items(), zip(*rows) if rows else [()] * len(columns)):
        if kind == "time":
            milliseconds = pd.Series([round(value * 1000) for value in values], dtype="int64")
            data[name] = milliseconds.astype("datetime64[ms]").dt.tz_localize("UTC")
        else:
            data[name] = pd.Series(list(values), dtype=_DTYPES.get(kind, kind))
    return pd.DataFrame(data)


def chunks(reader: Reader, table: str) -> Iterator[pd.DataFrame]:
    """A table in parts of bounded size. There is at least one, so that the columns are known."""
    columns, rows = TABLES[table].columns, TABLES[table].rows(reader)
    size = 1000 if table in ("positions", "forfeits") else 20_000
    yield _frame(columns, list(islice(rows, size)))
    while part := list(islice(rows, size)):
        yield _frame(columns, part)


def whole(reader: Reader, table: str) -> pd.DataFrame:
    return pd.concat(chunks(reader, table), ignore_index=True)
