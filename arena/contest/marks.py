"""The standings as a class's marks: a row for each row of the roster."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from arena.contest.lookalikes import lookalikes
from arena.lazy import Lazy
from arena.results.engines import StoredEngine
from arena.results.roster import Roster

if TYPE_CHECKING:
    import pandas as pd
else:
    pd = Lazy("pandas")

_MAX_REASON = 300
_WAITING = "its newest hand-in has not been taken in: run the tournament file again"


def without_version(name: str) -> str:
    """`Ada` for `Ada@2`. An address, which may be a name too, stays whole."""
    return re.sub(r"@\d+$", "", name)


def one_line(reason: str) -> str:
    """Its first line, and of the output that it quotes, the line that most likely tells why."""
    first, *quoted = [line.strip(" |") for line in reason.strip().split("\n")]
    telling = [line for line in quoted if "error" in line.lower()]
    line = f"{first.rstrip(':')}: {telling[0]}" if telling else first
    line = " ".join(line.split())
    return line if len(line) <= _MAX_REASON else f"{line[: _MAX_REASON - 3]}..."


def reasons(
    shown: list[StoredEngine], newest: dict[str, StoredEngine], engines: list[StoredEngine]
) -> list[str | None]:
    """For each, why it or its newest version does not play, and what looks like another's work."""
    remarks = lookalikes(engines)
    parts = [(one_line(e.reason(newest[e.entrant]) or ""), remarks.get(e.entrant)) for e in shown]
    return ["; ".join(filter(None, own)) or None for own in parts]


def by_roster(
    frame: pd.DataFrame, shown: list[StoredEngine], roster: Roster, waiting: set[str]
) -> pd.DataFrame:
    """`frame` has a row for each of `shown`. Their order stays, and the missing come last."""
    # In a final, an entrant bears the name of the version that it qualified with.
    rows = {without_version(e.entrant): row for row, e in enumerate(shown) if e.hand_in}
    rows |= {engine.entrant: row for row, engine in enumerate(shown)}
    members = sorted(roster.members, key=lambda member: rows.get(member.entrant, len(shown)))
    whole = {name: "Int64" for name, kind in frame.dtypes.items() if kind.kind == "i"}
    marks = frame.astype(whole).reindex([rows.get(member.entrant, -1) for member in members])
    marks = marks.reset_index(drop=True)
    names = {member.entrant for member in members}
    is_final = any(engine.hand_in and engine.entrant not in names for engine in shown)
    absence = "it is not in this final" if is_final else "nothing was handed in"
    for row, member in enumerate(members):
        if member.entrant in waiting and member.entrant in rows:
            marks.loc[row, "reason"] = "; ".join([_WAITING, *marks["reason"][[row]].dropna()])
        elif member.entrant in waiting:
            marks.loc[row, ["status", "reason"]] = ["waiting", _WAITING]
        elif member.entrant not in rows:
            came = roster.no_program.get(member.entrant)
            reason = f"no program came, only {came}" if came else absence
            marks.loc[row, ["status", "reason"]] = ["missing", one_line(reason)]
    titles = [f"roster_{title}" if title in marks else title for title in roster.columns]
    own = pd.DataFrame([member.cells for member in members], columns=titles, dtype="string")
    marks = pd.concat([own, marks], axis=1)
    marks.attrs["notes"] = [*frame.attrs.get("notes", []), *roster.notes]
    if waiting:
        marks.attrs["notes"].append(f"these marks lack {len(waiting)} hand-in(s): see the reasons")
    return marks
