"""The standings as a class's marks: each mark's evidence, and a row for each row of the roster."""

from __future__ import annotations

import functools
import re
from datetime import datetime
from typing import Any

from arena.contest.lookalikes import lookalikes
from arena.lazy import pd
from arena.results.engines import HandIn, StoredEngine, newest_versions, standing_versions
from arena.results.manifest import Manifest
from arena.results.roster import Roster

NO_PROGRAM = "no program came, only {}"
_MAX_REASON = 300
_WAITING = "its newest hand-in has not been taken in: run the tournament file again"
_OURS = "arena_"  # leads a column of the marks whose name the roster has taken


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


def reasons(shown: list[StoredEngine], engines: list[StoredEngine]) -> list[str | None]:
    """For each, why it or its newest version does not play, and what looks like another's work."""
    remarks, newest = lookalikes(engines), newest_versions(engines)
    standing = standing_versions(engines)
    found = []
    for engine in shown:
        # An old version that plays beside the later ones stands in for none of them.
        latest = newest[engine.entrant] if engine is standing[engine.entrant] else engine
        cause = engine.reason(latest) or (engine.hand_in or HandIn()).passed_over
        found.append((one_line(cause or ""), remarks.get(engine.entrant)))
    return ["; ".join(filter(None, own)) or None for own in found]


def status_of(engine: StoredEngine) -> str:
    """A marking run has a record even for an entrant from which no program came."""
    return "missing" if (engine.problem or "").startswith(NO_PROGRAM.format("")) else engine.status


def is_final(manifest: Manifest) -> bool:
    """Whether its entries qualified in another run, and so bear their versions' names."""
    taken = any(engine.hand_in and engine.added is None for engine in manifest.engines)
    return taken and manifest.settings.format != "marking"


def evidence(shown: list[StoredEngine], names: list[str], roster: Roster | None) -> pd.DataFrame:
    """For each, whose hand-in it is and which, when it came, and whether that was late."""
    deadlines = functools.cache(lambda usual: roster.deadlines(usual) if roster else {})
    rows = []
    for engine, name in zip(shown, names):
        own = engine.hand_in or HandIn()
        own = own.model_copy(update={"deadline": deadlines(own.deadline).get(name, own.deadline)})
        came = own.dated or own.arrived
        moment = datetime.fromtimestamp(int(came)).astimezone().isoformat() if came else None
        digest = engine.program_hash() if engine.stored_copy else None
        rows.append((name, moment, engine.source or None, digest, own.late))
    frame = pd.DataFrame(rows, columns=["entrant", "handed_in", "file", "hash", "late"])
    return frame.astype(dict.fromkeys(frame, "string") | {"late": "bool"})


def by_roster(
    frame: pd.DataFrame, rows: dict[str, int], manifest: Manifest, waiting: set[str]
) -> pd.DataFrame:
    """`rows` has each entrant's row in `frame`. Their order stays, and the missing come last."""
    roster = manifest.roster
    assert roster
    members = sorted(roster.members, key=lambda member: rows.get(member.entrant, len(frame)))
    whole = {name: "Int64" for name, kind in frame.dtypes.items() if kind.kind == "i"}
    marks = frame.astype(whole).reindex([rows.get(member.entrant, -1) for member in members])
    marks = marks.reset_index(drop=True).assign(late=lambda own: own["late"].eq(True))
    marks["entrant"] = pd.array([member.entrant for member in members], dtype="string")
    absence = ["missing", "nothing was handed in"]
    if is_final(manifest):
        absence = ["not qualified", "it is not in this final"]
    for row, member in enumerate(members):
        if member.entrant in waiting and member.entrant in rows:
            marks.loc[row, "reason"] = "; ".join([_WAITING, *marks["reason"][[row]].dropna()])
        elif member.entrant in waiting:
            marks.loc[row, ["status", "reason"]] = ["waiting", _WAITING]
        elif member.entrant not in rows:
            came = roster.no_program.get(member.entrant)
            said = ["missing", one_line(NO_PROGRAM.format(came))] if came else absence
            marks.loc[row, ["status", "reason"]] = said
    renamed = {title: _OURS + title for title in roster.columns if title in marks}
    own = pd.DataFrame([m.cells for m in members], columns=list(roster.columns), dtype="string")
    marks = pd.concat([own, marks.rename(columns=renamed)], axis=1)
    notes = marks.attrs["notes"] = [*frame.attrs.get("notes", []), *roster.notes]
    notes += [
        f"the roster has a column {old!r}, so ours is {new!r}" for old, new in renamed.items()
    ]
    if waiting:
        notes.append(f"these marks lack {len(waiting)} hand-in(s): see the reasons")
    return marks


def without_roster(marks: pd.DataFrame, roster: Roster | None) -> pd.DataFrame:
    """Only the arena's columns, under their usual names."""
    own = marks.iloc[:, len(roster.columns) :] if roster else marks
    return own.rename(columns=lambda title: title.removeprefix(_OURS))


def marks_by_entrant(marks: pd.DataFrame, roster: Roster | None) -> dict[Any, dict[Any, Any]]:
    """What each entrant may see of its marks. The reason is left out, since it can name others."""
    own = without_roster(marks, roster).drop(columns="reason")
    own = own.sort_values("place").drop_duplicates("entrant").set_index("entrant")
    return own.astype(object).where(own.notna(), None).to_dict("index")
