"""Whose a downloaded file is, by the way in which course systems name them.

An id is always a whole field of a layout, and is never searched for inside a name.
"""

import contextlib
import fnmatch
import functools
import glob
import itertools
import os
import re
from collections.abc import Collection, Iterator
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from arena.contest.roster import id_key
from arena.errors import InputError
from arena.lazy import yaml
from arena.processes.launch import joined
from arena.programs import entries

ID = "{id}"  # in a pattern of `entries`
_GRADESCOPE = "submission_metadata.yml"
# The first layout that fits a name decides. Canvas is last, since the others' names may fit it too.
_LAYOUTS = {
    "Moodle": r"(?P<name>.*)_(?P<id>\d+)_assign(?:submission_file(?:_(?P<file>.*))?|(?P<note>.*))",
    "Blackboard": r"(?P<start>.*)_attempt_(?P<date>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)?",
    "Brightspace": r"(?P<id>\d+)-\d+ - .*? - (?P<date>[^-]*\d{4}[^-]*?)(?: - (?P<file>.+))?",
    "Canvas": r"\w*?(?P<late>_LATE|_late)?_(?P<id>\d+)_(?P<number>\d+)_(?P<file>.+)",
}


class Named(NamedTuple):
    """A downloaded file or folder, with what its name says."""

    path: Path
    layout: str
    authors: list[list[str]]  # for each, the fields that may be their id
    file: str = ""  # what its author called it, if it lies loose among the others' files
    number: int = 0  # Canvas counts files up as they come
    dated: float | None = None
    late: bool = False


def _moment(text: str) -> float | None:
    """A date without a zone is this machine's. A file's name has no colon in its time."""
    import dateutil.parser  # a short match would wait for it

    text = re.sub(r"-(\d\d)-(\d\d)-(\d\d)$", r" \1:\2:\3", " ".join(text.split()))
    with contextlib.suppress(ValueError, OverflowError):
        text = re.sub(r"(\d{4}) (\d\d?)[_ ]?(\d\d)\b", r"\1 \2:\3", text)
        return dateutil.parser.parse(text, default=datetime(1970, 1, 1)).timestamp()
    return None


@functools.lru_cache(16)
def _submissions(file: Path, mark: int) -> dict[str, Any] | None:
    """Gradescope's notes by folder, or None if they cannot be read. `mark` is for the cache."""
    try:
        # Gradescope's writer may end the document after any submission, and then write on.
        text = re.sub(rb"(?m)^\.\.\.\r?$", b"", file.read_bytes())
        # With a base loader, ids stay text.
        listed = yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        return {
            name: (
                [[p.get(":sid", ""), p.get(":email", "")] for p in keys.get(":submitters") or ()],
                _moment(keys.get(":created_at", "")),
            )
            for name, keys in listed.items()
        }
    except (OSError, yaml.YAMLError, AttributeError):
        return None


@functools.lru_cache(16)
def _assignment(folder: Path, mark: int) -> str:
    """Blackboard's first field, which all names in a folder share. `mark` is for the cache."""
    names = (re.fullmatch(_LAYOUTS["Blackboard"], name) for name in os.listdir(folder))
    columns = zip(*(name["start"].split("_")[:-1] for name in names if name))
    shared = itertools.takewhile(lambda words: len(set(words)) == 1, columns)
    return "".join(f"{words[0]}_" for words in shared)


def by_layout(path: Path, ids: Collection[str]) -> Named | None:
    """What a name says, if it fits a layout. Raises `InputError` if its notes cannot be read."""
    notes = path.parent / _GRADESCOPE
    listed = _submissions(notes, entries.signature([notes])) if notes.exists() else {}
    if listed is None:
        raise InputError(f"{path.parent.name}/{_GRADESCOPE} cannot be read")
    if path.name in listed:
        authors, dated = listed[path.name]
        return Named(path, "Gradescope", authors or [[]], dated=dated)
    if entries.is_entry(path) and id_key(entries.entry_name(path)) in ids:
        return Named(path, "plain", [[entries.entry_name(path)]])
    for layout, pattern in _LAYOUTS.items():
        if found := re.fullmatch(pattern, path.name, re.DOTALL):
            fields = found.groupdict("")
            if start := fields.get("start"):  # an id may hold `_`, and so may an assignment's name
                assignment = _assignment(path.parent, path.parent.stat().st_mtime_ns)
                fields["id"] = start[len(assignment) or start.rfind("_") + 1 :]
            # Moodle's grading worksheet writes a word before the number.
            others = [fields["name"], f"Participant {fields['id']}"] if "name" in fields else []
            return Named(
                path,
                layout,
                [] if fields.get("note") else [[fields["id"], *others]],
                "" if path.is_dir() else fields["file"],
                int(fields.get("number", 0)),
                _moment(fields["date"]) if "date" in fields else None,
                bool(fields.get("late")),
            )
    return None


def by_pattern(path: Path, word: str, pattern: str) -> Named | None:
    """What `{id}` may stand for in a path, which `word` spells as the pattern does."""
    before, _, after = os.path.normpath(pattern).partition(ID)
    word = os.path.normpath(word)
    stem = os.path.join(os.path.dirname(word), entries.entry_name(path))
    for text in (stem, word):
        starts = [n for n in range(len(text)) if fnmatch.fnmatchcase(text[:n], before)]
        ends = [n for n in range(len(text), 0, -1) if fnmatch.fnmatchcase(text[n:], after)]
        if ids := [text[a:b] for a in starts for b in ends if a < b and "/" not in text[a:b]]:
            return Named(path, "your own", [ids])
    return None


def matches(patterns: list[str], base: Path) -> Iterator[tuple[Path, str, str]]:
    """Each path that `entries` matches, as its pattern spells it too, and that pattern."""
    for pattern in map(os.path.expanduser, patterns):
        wide = f"{os.path.normpath(pattern).replace(ID, '*')}*" if ID in pattern else pattern
        literal = [pattern] if (base / pattern).exists() else []
        for word in literal or sorted(glob.glob(wide, root_dir=base)):
            yield joined(base, word), word, pattern


def patterns_for(word: str, path: Path, ids: Collection[str]) -> Iterator[tuple[str, str]]:
    """Each id that stands in a name, with a pattern that would take it. It is only advice."""
    name = entries.entry_name(path)
    gaps = [-1, *(place for place, sign in enumerate(name) if not sign.isalnum()), len(name)]
    for start, end in ((gap + 1, end) for gap in gaps for end in reversed(gaps) if end > gap):
        if (own := id_key(name[start:end])) in ids:
            pattern = f"{glob.escape(name[:start])}{ID}{glob.escape(name[end:])}"
            yield own, os.path.join(glob.escape(os.path.dirname(word)), pattern)
