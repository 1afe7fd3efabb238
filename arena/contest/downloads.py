"""Sorts the files that `entries` matches by entrant, and names those that are nobody's."""

import json
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from arena.contest import layouts
from arena.contest.layouts import ID, Named
from arena.contest.roster import id_key
from arena.errors import InputError
from arena.programs import entries
from arena.results.roster import Roster


class Delivery(NamedTuple):
    files: dict[str, list[Named]]  # by entrant; `authors` has only that entrant's ids by now
    paths: list[Path]  # all that was matched, whoever's it is
    notes: list[str]  # for the organiser
    advice: dict[Path, tuple[str, str]]  # for what fits no layout: an id in it, and a pattern


def name_of(path: Path) -> str:
    return path.name.encode(errors="replace").decode()


def entries_line(patterns: list[str], delivery: Delivery) -> str:
    """The line of the tournament file that would take the downloads which fit no layout."""
    more = dict.fromkeys(pattern for _, pattern in delivery.advice.values())
    kept = patterns if delivery.files else []
    return f"entries: {json.dumps([*kept, *more], ensure_ascii=False)}"


def _named(path: Path, found_by: list[tuple[str, str]], ids: dict[str, str]) -> Named | None:
    """A pattern with `{id}` comes before the layouts, unless it gives nobody on the roster."""
    own = [layouts.by_pattern(path, word, pattern) for word, pattern in found_by if ID in pattern]
    words = [word for named in own if named for word in named.authors[0]]
    by_pattern = Named(path, "your own", [words]) if words else None
    if any(id_key(word) in ids for word in words) or len(own) == len(found_by):
        return by_pattern
    return layouts.by_layout(path, ids) or by_pattern


def _owners(named: Named, ids: dict[str, str], notes: list[str]) -> dict[str, list[str]]:
    """The ids of its authors, by entrant."""
    owners: dict[str, list[str]] = {}
    for words in named.authors:
        known = [key for key in map(id_key, words) if key in ids]
        names = sorted({ids[key] for key in known})
        if len(names) == 1:
            owners.setdefault(names[0], []).append(known[0])
        elif names:
            who = " or ".join(names)
            notes.append(f"{name_of(named.path)} could be by {who}, so it plays for nobody")
        elif entries.is_entry(named.path):
            who = f": nobody has the id {words[0]!r}" if words and words[0] else ""
            notes.append(f"{name_of(named.path)} matches nobody on the roster{who}")
    return owners


def sort_out(patterns: list[str], base: Path, roster: Roster | None) -> Delivery:
    """Without a roster, a file's name or its `{id}` is the name of its entrant."""
    found: defaultdict[Path, list[tuple[str, str]]] = defaultdict(list)
    for path, word, pattern in layouts.matches(patterns, base):
        found[path].append((word, pattern))
    ids = {id_key(member.id): member.entrant for member in roster.members} if roster else {}
    files: defaultdict[str, list[Named]] = defaultdict(list)
    notes: list[str] = []
    strays: dict[Path, list[tuple[str, str]]] = {}
    for path, found_by in found.items():
        if path.name.startswith("."):
            continue
        try:
            named = _named(path, found_by, ids) if roster or ID in found_by[0][1] else None
        except InputError as error:
            notes.append(f"{error}, so it is not known whose the folders beside it are")
            continue
        if roster and named:
            for entrant, own in _owners(named, ids, notes).items():
                files[entrant].append(named._replace(authors=[own]))
        elif roster and entries.is_entry(path):
            strays[path] = list(layouts.patterns_for(found_by[0][0], path, ids))
        elif entries.is_entry(path):
            name = named.authors[0][0] if named else entries.entry_name(path) or "entry"
            files[name].append(Named(path, "plain", [[name]]))
    # The pattern that takes the most files is the likeliest, as where an id is in `hw-3` too.
    uses = Counter(pattern for choices in strays.values() for _, pattern in choices)
    advice = {p: max(own, key=lambda pair: uses[pair[1]]) for p, own in strays.items() if own}
    for path in strays:
        hint = f"; the pattern {advice[path][1]} in 'entries' would" if path in advice else ""
        notes.append(f"{name_of(path)} matches nobody on the roster{hint}")
    return Delivery(dict(files), list(found), list(dict.fromkeys(notes)), advice)
