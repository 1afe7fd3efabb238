"""Rows as pandas frames with proper dtypes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, get_type_hints

from arena.lazy import pd
from arena.protocol.info import own_fields
from arena.ratings.deals import PAYOFF_COLUMNS
from arena.referee.jobs import FORFEITS, SOURCES
from arena.results.manifest import Manifest
from arena.results.reader import Reader
from arena.results.rows import FRAMES, ForfeitKind, Nested, Score, Source, Time

MAX_OWN_KEYS = 50
_DTYPES: dict[Any, Any] = {
    str: "string",
    str | None: "string",
    bool: "bool",
    int: "int64",
    int | None: "Int64",
    float: "float64",
    float | None: "float64",
    ForfeitKind: FORFEITS,
    Source: tuple(SOURCES.values()),
    Nested: object,
    Score: "float64",
}


def frame_of(row_type: type, rows: Sequence[tuple[Any, ...]]) -> pd.DataFrame:
    """A frame with a column for each field of a named tuple."""
    columns, data = get_type_hints(row_type, include_extras=True), {}
    for (name, kind), values in zip(columns.items(), zip(*rows) if rows else [()] * len(columns)):
        if kind == Time:
            milliseconds = pd.Series([round(value * 1000) for value in values], dtype="int64")
            data[name] = milliseconds.astype("datetime64[ms]").dt.tz_localize("UTC")
        else:
            dtype = _DTYPES[kind]
            dtype = pd.CategoricalDtype(list(dtype)) if isinstance(dtype, tuple) else dtype
            data[name] = pd.Series(list(values), dtype=dtype)
    return pd.DataFrame(data)


def parts(readers: Callable[[], Iterable[Reader]], name: str) -> Iterator[pd.DataFrame]:
    """A large frame of some stores, in parts of bounded size that all have the same columns.

    There is at least one part, so that the columns are known.
    """
    lines = (line for reader in readers() for line in reader.info_lines())
    own_keys = _own_info_keys(lines) if name == "moves" else {}
    scored = "score" in FRAMES[name].row_type.__annotations__
    whole = scored and not any(reader.has_fractions() for reader in readers())
    by_score = name in ("seats", "sides") and any(r.manifest.has_payoffs for r in readers())
    for reader in readers():
        for part in _parts(reader, name):
            part = part.astype({"score": "int64"}) if whole else part
            part = _with_payoffs(part, reader.manifest) if by_score else part
            yield _with_own_info(part, own_keys) if own_keys else part


def _parts(reader: Reader, name: str) -> Iterator[pd.DataFrame]:
    row_type, read, size = FRAMES[name]
    rows = read(reader)
    yield frame_of(row_type, list(islice(rows, size)))
    while part := list(islice(rows, size)):
        yield frame_of(row_type, part)


def _with_payoffs(seats: pd.DataFrame, manifest: Manifest) -> pd.DataFrame:
    """With the range of each label's payoffs, from which `arena.rate` knows to go by the score."""
    ranges = {label: spec.payoffs for label, spec in manifest.labels.items() if spec.payoffs}
    columns = {
        name: seats["label"].map({label: ends[end] for label, ends in ranges.items()}).astype(float)
        for end, name in enumerate(PAYOFF_COLUMNS)
    }
    return seats.assign(**columns)


def _own_info_keys(lines: Iterable[str]) -> dict[str, str]:
    """The keys of bots' own in their `info` lines, each with the dtype of its column."""
    dtypes: dict[str, str] = {}
    for line in lines:
        for key, value in own_fields(line).items():
            if key in dtypes or len(dtypes) < MAX_OWN_KEYS:
                is_text = isinstance(value, str) or dtypes.get(key) == "string"
                dtypes[key] = "string" if is_text else "float64"
    return dtypes


def _with_own_info(moves: pd.DataFrame, dtypes: dict[str, str]) -> pd.DataFrame:
    said = [own_fields(line) for line in moves["info"].fillna("")]
    columns = {
        f"info_{key}": pd.Series([fields.get(key) for fields in said], dtype=dtype)
        for key, dtype in dtypes.items()
    }
    return moves.assign(**columns)
