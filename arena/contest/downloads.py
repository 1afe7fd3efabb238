"""Whose the files are that a course's system has delivered, and which of them belong together."""

import contextlib
import functools
import re
from collections import defaultdict
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from arena.contest.roster import Owners
from arena.programs import entries
from arena.programs.entries.unpacking import is_clutter
from arena.programs.loose_files import loose_file
from arena.results.roster import Roster

TOGETHER_S = 10  # files whose times are this close came in one download
_GRADESCOPE = "submission_metadata.yml"


class HandIn(NamedTuple):
    files: tuple[Path, ...]  # more than one if they lie loose, and then the newest is first
    stated: float | None = None  # when it was handed in, if its system says


class Delivery(NamedTuple):
    hand_ins: dict[str, list[HandIn]]  # by entrant
    no_program: dict[str, str]  # by entrant, the names of its other files
    notes: list[str]


class _Submission(NamedTuple):
    submitters: list[list[str]]  # each one's id, address and name
    time: float | None


def file_time(path: Path) -> float:
    with contextlib.suppress(OSError):
        return path.stat().st_mtime
    return 0


def _submission(keys: dict[str, Any]) -> _Submission:
    people = keys.get(":submitters") or []
    submitters = [[str(one.get(key, "")) for key in (":sid", ":email", ":name")] for one in people]
    with contextlib.suppress(ValueError):
        written = re.sub(r" (?=[Z+-])", "", str(keys.get(":created_at")))
        return _Submission(submitters, datetime.fromisoformat(written).timestamp())
    return _Submission(submitters, None)


@functools.lru_cache(16)
def _submissions(file: Path, mark: int) -> dict[str, _Submission] | None:
    """Gradescope's folders, by name; None if its file cannot be read. `mark` is for the cache."""
    import yaml

    try:  # with a base loader, ids stay text
        listed = yaml.load(file.read_bytes(), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        return {name: _submission(keys) for name, keys in listed.items()}
    except (OSError, yaml.YAMLError, AttributeError):
        return None


def _gathered(paths: list[Path]) -> list[HandIn]:
    """One entrant's files as hand-ins. Of loose files, an earlier download's are passed over."""
    loose: defaultdict[tuple[Path, str], list[tuple[int, Path]]] = defaultdict(list)
    hand_ins = []
    for path in paths:
        if named := loose_file(path):
            loose[path.parent, named.user].append((named.number, path))
        elif entries.is_entry(path):
            hand_ins.append(HandIn((path,)))
    for numbered in loose.values():
        files = [path for _, path in sorted(numbered, reverse=True)]
        if newest := next(filter(entries.is_entry, files), None):
            since = file_time(newest) - TOGETHER_S
            hand_ins.append(HandIn(tuple(path for path in files if file_time(path) >= since)))
    return hand_ins


def name_of(path: Path) -> str:
    return path.name.encode(errors="replace").decode()


def sort_out(paths: list[Path], roster: Roster) -> Delivery:
    owners = Owners(roster)
    files: defaultdict[str, list[Path]] = defaultdict(list)
    hand_ins: defaultdict[str, list[HandIn]] = defaultdict(list)
    lists = {folder / _GRADESCOPE for folder in {path.parent for path in paths}}
    listed = {f.parent: _submissions(f, entries.signature([f])) for f in lists if f.exists()}
    notes = [
        f"{folder.name}/{_GRADESCOPE} cannot be read, so it is not known whose the folders are"
        for folder, submissions in sorted(listed.items())
        if submissions is None
    ]
    for path in paths:
        submission = (listed.get(path.parent) or {}).get(path.name)
        if submission and submission.submitters:
            for words in submission.submitters:
                if member := next(filter(None, map(owners.of, words)), None):
                    hand_ins[member.entrant].append(HandIn((path,), submission.time))
                else:
                    who = ", ".join(filter(None, words))
                    notes.append(f"{name_of(path)} is by {who}, who is not on the roster")
        elif is_clutter(path.name) or path.name.startswith("."):
            continue
        elif path.parent in listed and re.fullmatch(r"submission_\d+", path.name):
            notes.append(f"{path.name} matches nobody on the roster")  # its number is no id
        elif member := owners.of(path.name):
            files[member.entrant].append(path)
        elif entries.is_entry(path):
            notes.append(f"{name_of(path)} matches nobody on the roster")
    for entrant, own in files.items():
        hand_ins[entrant] += _gathered(own)
    no_program = {e: ", ".join(map(name_of, own)) for e, own in files.items() if not hand_ins[e]}
    return Delivery({e: found for e, found in hand_ins.items() if found}, no_program, notes)
