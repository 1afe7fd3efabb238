"""Results from outside a run: a CSV file with a row for each side, or a PGN file."""

from __future__ import annotations

import csv
import io
import re
from pathlib import Path

from arena.config.document import read_text
from arena.errors import InputError, unknown
from arena.lazy import pd

SUFFIXES = (".csv", ".tsv", ".pgn")
_MAX_BYTES = 500_000_000
# Comments are matched too, so that a tag inside one is passed over.
_PGN_TAG = re.compile(r'\[\s*(\w+)\s*"((?:[^"\\\n]|\\.)*)"\s*\]|\{[^}]*|;.*|^%.*', re.MULTILINE)
_PGN_RANKS = {"1-0": (1, 2), "0-1": (2, 1), "1/2-1/2": (1, 1), "*": ()}


def _pgn_frame(text: str, path: Path) -> pd.DataFrame:
    games: list[dict[str, str]] = [{}]
    for tag, value in _PGN_TAG.findall(text):
        if tag in ("White", "Black", "Result"):
            games += [{}] * (tag in games[-1])
            games[-1][tag] = re.sub(r"\\(.)", r"\1", value).strip()
    rows = []
    for number, tags in enumerate(games, 1):
        if not (tags.get("White") and tags.get("Black") and tags.get("Result") in _PGN_RANKS):
            raise InputError(
                f"game {number} of {path} needs the tags White, Black and Result "
                f"({', '.join(_PGN_RANKS)}), and has {tags!r:.200}"
            )
        sides = zip(("White", "Black"), _PGN_RANKS[tags["Result"]])
        rows += [(number, side, tags[side], rank) for side, rank in sides]
    frame = pd.DataFrame(rows, columns=["game_id", "side", "engine", "rank"])
    if unfinished := len(games) - len(rows) // 2:
        frame.attrs["notes"] = [f"Games without a result were left out: {unfinished:,}."]
    return frame


def _csv_frame(text: str, path: Path) -> pd.DataFrame:
    try:
        separator = csv.Sniffer().sniff(text.partition("\n")[0], ",;\t").delimiter
        frame = pd.read_csv(
            io.StringIO(text),
            sep=separator,
            dtype="string",
            keep_default_na=False,  # NA may be an engine's name
            na_values=[""],
            skipinitialspace=True,
            index_col=False,
            usecols=lambda _: True,  # a row may end in a separator
        )
    except (csv.Error, ValueError) as error:
        raise InputError(f"{path} is no table with a row of column names: {error}") from None
    frame = frame.rename(columns=lambda name: name.strip().lower().replace(" ", "_"))
    frame = frame.loc[:, ~frame.columns.duplicated()].dropna(how="all")
    frame = frame.apply(lambda column: column.str.strip()) if len(frame) else frame
    if separator == ";" and "score" in frame:  # such a spreadsheet writes 2,5 for 2.5
        frame["score"] = frame["score"].str.replace(",", ".")
    return frame


def read_results(path: Path, label: str | None) -> pd.DataFrame:
    """A frame for `arena.rate`; with a `label`, of that label's games."""
    read = _pgn_frame if path.suffix.lower() == ".pgn" else _csv_frame
    frame = read(read_text(path, _MAX_BYTES).lstrip("\n"), path)
    if label is None:
        return frame
    labels = frame["label"].dropna().unique().tolist() if "label" in frame else []
    if label not in labels:
        raise unknown("label", label, labels)
    return frame[frame["label"] == label]
