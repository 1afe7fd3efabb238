"""Reads a class's roster as spreadsheets save it, and tells whose a file is."""

import csv
import functools
import io
import re
import unicodedata
from pathlib import Path

from arena.config.document import read_text
from arena.config.values import MAX_NAME
from arena.errors import InputError
from arena.results.roster import Member, Roster

_MAX_BYTES = 5_000_000
_TITLE_LINES = 20  # that may stand above the columns' names
_SEPARATORS = ",;\t|"


def folded(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split())).casefold()


def read_roster(path: Path) -> Roster:
    return _parsed(read_text(path, _MAX_BYTES), str(path))


def _header(lines: list[str], source: str) -> tuple[int, str]:
    """The place of the line that names the columns, and its separator."""
    for place, line in enumerate(lines[:_TITLE_LINES]):
        for separator in _SEPARATORS:
            cells = next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True))
            if "id" in map(folded, cells):
                return place, separator
    first = next(filter(str.strip, lines), "")
    raise InputError(f"{source} needs a column called 'id', and its first line is {first!r:.100}")


def _rows(text: str, source: str) -> dict[int, list[str]]:
    """From the header on, the rows that are not empty, by their numbers in a spreadsheet."""
    import pandas as pd

    lines = text.split("\n")
    start, separator = _header(lines, source)
    try:
        frame = pd.read_csv(
            io.StringIO("\n".join(lines[start:])),
            sep=separator,
            header=None,
            # A row may be longer than the header, by separators at its end.
            names=range(min(1000, 1 + max(line.count(separator) for line in lines))),
            index_col=False,
            dtype=str,
            keep_default_na=False,  # NA may be an id or a name
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except ValueError as error:
        raise InputError(f"{source} is no table: {str(error).strip()}") from None
    rows = ([cell.strip() for cell in row] for row in frame.fillna("").to_numpy().tolist())
    return {number: row for number, row in enumerate(rows, start + 1) if any(row)}


def _columns(header: list[str], rows: dict[int, list[str]], source: str) -> dict[str, int]:
    """Each column's place, by its name."""
    columns: dict[str, int] = {}
    last = max(place for place, title in enumerate(header) if title)
    for place, title in enumerate(header):
        filled = [number for number, row in rows.items() if row[place]]
        if filled and place > last:
            raise InputError(
                f"{source}, row {filled[0]}: {rows[filled[0]][place]!r:.60} is in a column without "
                "a name. Name it, or put quotes round a cell that holds the separator"
            )
        name = folded(title) if folded(title) in ("id", "name") else title
        if name in ("id", "name") and name in columns:
            raise InputError(f"{source} has two columns called '{name}'")
        if title or filled:
            columns[name if name and name not in columns else f"column {place + 1}"] = place
    return columns


@functools.lru_cache(1)  # a watched ladder asks every second
def _parsed(text: str, source: str) -> Roster:
    rows = _rows(text, source)
    header = rows.pop(min(rows))
    rows = {number: row for number, row in rows.items() if row != header}  # of joined lists
    columns = _columns(header, rows, source)
    members, notes = [], []
    row_of: dict[str, int] = {}
    teams: dict[str, tuple[str, bool]] = {}  # the first spelling, and whether it is a name
    for number, row in rows.items():
        own_id, place = row[columns["id"]], f"{source}, row {number}"
        name = " ".join(row[columns["name"]].split()) if "name" in columns else ""
        if not own_id:
            notes.append(f"row {number} of the roster has no id, and is left out")
            continue
        if re.fullmatch(r"\d[.,]\d+E\+\d+", own_id):
            raise InputError(f"{place}: a spreadsheet has rounded the id {own_id}: make it text")
        if (first := row_of.setdefault(folded(own_id), number)) != number:
            raise InputError(f"{place}: the id {own_id!r:.60} is also in row {first}")
        if len(name or own_id) > MAX_NAME:
            raise InputError(f"{place}: a name has at most {MAX_NAME} characters")
        entrant, named = teams.setdefault(folded(name or own_id), (name or own_id, bool(name)))
        if named != bool(name):
            raise InputError(f"{place}: {entrant!r} is one row's name and another's id")
        cells = tuple(row[column] for column in columns.values())
        members.append(Member(id=own_id, entrant=entrant, cells=cells))
    return Roster(columns=tuple(columns), members=tuple(members), notes=tuple(notes))


class Owners:
    """Finds an id in a text, between word boundaries: the leftmost, and then the longest."""

    def __init__(self, roster: Roster) -> None:
        self.by_id = {folded(member.id): member for member in roster.members}

    def of(self, text: str) -> Member | None:
        text = folded(text)
        gaps = [-1, *(place for place, sign in enumerate(text) if not sign.isalnum()), len(text)]
        words = (text[gap + 1 : end] for gap in gaps for end in reversed(gaps) if end > gap)
        return next(filter(None, map(self.by_id.get, words)), None)
