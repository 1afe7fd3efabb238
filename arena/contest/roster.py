"""Reads a class's roster as spreadsheets and course systems save it, and makes its entrants.

Rows with the same team are one entrant, called by it. Any other row is an entrant of its own,
called by its name, or by its id where the file has no names.
"""

import csv
import io
import json
import re
import unicodedata
from pathlib import Path

from arena.config.document import read_text
from arena.config.model import RosterKeys, read_deadline
from arena.config.values import MAX_NAME
from arena.errors import InputError
from arena.results.roster import Member, Roster

_MAX_BYTES = 5_000_000
_TITLE_LINES = 20  # that may stand above the headings
_SEPARATORS = ",;\t|"

Rows = dict[int, list[str]]  # by their numbers in a spreadsheet


def folded(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split())).casefold()


def plain_id(text: str) -> str:
    """pandas saves the id 101 as 101.0, if its column has an empty cell."""
    return re.sub(r"^(\d+)\.0$", r"\1", text)


def id_key(text: str) -> str:
    """Equal for the spellings of one id."""
    return plain_id(folded(text))


def roster_line(keys: RosterKeys, **changes: str) -> str:
    """The line of the tournament file with these changes, for a message to quote."""
    given = keys.model_dump(exclude_defaults=True) | changes
    plain = re.compile(r'"([\w./-]+(?: [\w./-]+)*)"')  # such a word needs no quotes in YAML
    return "roster: " + plain.sub(r"\1", json.dumps(given, ensure_ascii=False))


def _rows(text: str, heading: str, source: str, keys: RosterKeys) -> Rows:
    """The rows that are not empty, from the one that has this heading on."""
    lines = text.split("\n")
    for start, line in enumerate(lines[:_TITLE_LINES]):
        for separator in _SEPARATORS:
            cells = next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True))
            if folded(heading) not in map(folded, cells):
                continue
            # A quote that is never closed would swallow the empty row at the end.
            table = io.StringIO("\n".join([*lines[start:], "\n"]))
            rows = list(csv.reader(table, delimiter=separator, skipinitialspace=True))
            if rows[-1]:
                raise csv.Error(f"a quote in row {start + len(rows)} is never closed")
            stripped = ([cell.strip() for cell in row] for row in rows)
            return {number: row for number, row in enumerate(stripped, start + 1) if any(row)}
    first = next(filter(str.strip, lines), "")
    raise InputError(
        f"{source} needs a column called {heading!r}, and its first line is {first!r:.200}. If "
        f"the ids have another heading, write: {roster_line(keys, id='HEADING')}"
    )


def _columns(header: list[str], rows: Rows, source: str) -> dict[str, int]:
    """Each column's place, by its heading. Short rows are filled up."""
    last = max(place for place, title in enumerate(header) if title)
    for number, row in rows.items():
        if stray := next(filter(None, row[last + 1 :]), None):
            raise InputError(
                f"{source}, row {number}: {stray!r:.60} is in a column without a name. Name it, "
                "or put quotes round a cell that holds the separator"
            )
        row += [""] * (len(header) - len(row))
    columns: dict[str, int] = {}
    for place, title in enumerate(header):
        if title or any(row[place] for row in rows.values()):
            columns[title if title and title not in columns else f"column {place + 1}"] = place
    return columns


def _places(header: list[str], given: list[str], usual: str, source: str) -> list[int]:
    """Where the headings are that the tournament file gives, or else the usual one, if it is."""
    places = []
    for heading in given or [usual]:
        found = [place for place, title in enumerate(header) if folded(title) == folded(heading)]
        if found[1:]:
            raise InputError(f"{source} has two columns called {heading!r}")
        if given and not found:
            raise InputError(f"{source} has no column {heading!r}; it has: {', '.join(header)}")
        places += found
    return places


def _member(cells: dict[str, str], row: tuple[str, ...], has_names: bool, teams: str) -> Member:
    """`teams` is the advice for a roster whose names are those of its teams."""
    if re.fullmatch(r"\d[.,]\d+E\+\d+", cells["id"]):
        raise InputError(f"a spreadsheet has rounded the id {cells['id']}: make it text")
    entrant = cells["team"] or (cells["name"] if has_names else cells["id"])
    if not entrant:
        raise InputError(f"its name is blank. Fill it in, or name another column as 'name'{teams}")
    if len(entrant) > MAX_NAME:
        raise InputError(f"a name has at most {MAX_NAME} characters")
    try:
        until = read_deadline(cells["until"]).timestamp() if cells["until"] else None
    except InputError as error:
        raise InputError(f"'until' {error}") from None
    return Member(id=cells["id"], entrant=entrant, cells=row, until=until)


def read_roster(path: Path, keys: RosterKeys) -> Roster:
    source = str(path)
    try:
        rows = _rows(read_text(path, _MAX_BYTES), keys.id or "id", source, keys)
    except csv.Error as error:
        raise InputError(f"{source} is no table: {error}") from None
    header = rows.pop(min(rows))
    rows = {number: row for number, row in rows.items() if row != header}  # of joined lists
    columns = _columns(header, rows, source)
    places = {
        usual: _places(header, [given] if isinstance(given, str) else given or [], usual, source)
        for usual, given in keys.model_dump(exclude={"file"}).items()
    }
    if places["name"] == places["team"]:
        places["name"] = []
    teams = ""
    if len(places["name"]) == 1:
        line = roster_line(keys, team=header[places["name"][0]])
        teams = f". If the names are those of teams, write: {line}"
    members, notes = [], []
    row_of: dict[str, int] = {}
    entrants: dict[str, tuple[int, str, bool]] = {}  # the first row, its spelling, and if a team
    for number, row in rows.items():
        row[places["id"][0]] = plain_id(row[places["id"][0]])
        cells = {key: " ".join(" ".join(row[n] for n in at).split()) for key, at in places.items()}
        if not cells["id"]:
            said = next(filter(None, row))
            notes.append(f"row {number} of the roster, {said!r:.40}, has no id, and is left out")
            continue
        try:
            if (first := row_of.setdefault(id_key(cells["id"]), number)) != number:
                raise InputError(f"the id {cells['id']!r:.60} is also in row {first}")
            carried = tuple(row[place] for place in columns.values())
            member = _member(cells, carried, bool(places["name"]), teams)
            own = (number, member.entrant, bool(cells["team"]))
            first, name, is_team = entrants.setdefault(folded(member.entrant), own)
            if first != number and not (is_team and cells["team"]):
                raise InputError(
                    f"row {first} is called {name!r} too, and two entrants cannot share a name. "
                    f"Change one name, or give each row a 'team'{teams}"
                )
        except InputError as error:
            raise InputError(f"{source}, row {number}: {error}") from None
        members.append(member.model_copy(update={"entrant": name}))
    return Roster(columns=tuple(columns), members=tuple(members), notes=tuple(notes))
