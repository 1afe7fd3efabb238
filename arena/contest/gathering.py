"""Puts one entrant's downloaded files together into hand-ins, and reads them."""

import contextlib
import hashlib
import os
import re
from collections.abc import Iterable
from typing import NamedTuple

from arena.contest.downloads import name_of
from arena.contest.layouts import Named
from arena.errors import InputError
from arena.programs import entries
from arena.programs.entries.choosing import is_document
from arena.programs.entries.recipes import BY_MARK, BY_SUFFIX, suffix
from arena.programs.entries.unpacking import ARCHIVE, Files, Unpacker

# Canvas adds this to a name that its author has used before, as in `bot-1.py` or `bot.tar-1.gz`.
_REPEAT = re.compile(r"-(\d+|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12})(?=(\.[a-zA-Z]\w*)*$)")


class Contents(NamedTuple):
    """A download as it goes on the shelf."""

    files: Files  # all under one name, which is the entry
    left_out: list[str]
    problem: str = ""  # why it cannot be read

    def digest(self) -> str:
        """It is the same for a lone file under any name."""
        parts = [(n.partition("/")[2], hashlib.sha256(d).digest()) for n, d in self.files.items()]
        return hashlib.sha256(ascii([self.problem, sorted(parts)]).encode()).hexdigest()[:24]


class Download(NamedTuple):
    """One hand-in: a folder, a file, or some files that lie loose. The newest is the first."""

    parts: list[Named]

    @property
    def names(self) -> list[str]:
        return sorted(name_of(part.path) for part in self.parts)

    @property
    def title(self) -> str:
        return " and ".join(name_of(part.path) for part in self.parts if not _is_report(part))

    @property
    def order(self) -> float | None:
        return self.parts[0].number or self.parts[0].dated

    def read(self) -> Contents:
        unpacker, first = Unpacker(), self.parts[0]
        try:
            if first.path.is_dir():
                files = {f"entry/{n}": data for n, data in unpacker.as_it_is(first.path).items()}
                return Contents(files, unpacker.left_out)
            parts = [part for part in self.parts if not _is_report(part)]
            read = [(part, unpacker.as_it_is(part.path)[part.path.name]) for part in parts]
            files = _as_handed_in(read)
        except InputError as error:
            return Contents({}, [], str(error))
        return Contents(
            {f"entry/{n}": d for n, d in files.items()} if len(files) > 1 else files, []
        )


def _own_name(part: Named) -> str:
    name = _REPEAT.sub("", part.file) if part.number else part.file
    return name if name.strip(".") else part.path.name


def _is_report(part: Named) -> bool:
    return bool(part.file) and is_document(_own_name(part))


def _may_be_program(part: Named) -> bool:
    return entries.is_entry(part.path.with_name(_own_name(part)) if part.file else part.path)


def _as_handed_in(parts: list[tuple[Named, bytes]]) -> Files:
    """Loose files under the names that their author gave them. Of two namesakes the later counts.

    A data file such as `layer-1.txt` keeps that name as well, unless the code asks for `layer.txt`.
    """
    files = {_own_name(part): data for part, data in reversed(parts)}
    code = b"\n".join(data for name, data in files.items() if suffix(name) in BY_SUFFIX)
    for part, data in parts:
        if not (_may_be_program(part) or os.fsencode(_own_name(part)) in code):
            files.setdefault(part.file if part.file.strip(".") else part.path.name, data)
    # An author who has changed language leaves an older `bot` or `main` behind.
    names = [_own_name(part) for part, _ in parts if parts[0][0].number]
    mains = [name for name in names if name.lower() in BY_MARK and suffix(name) in BY_SUFFIX]
    older = {name for name in mains if suffix(name) != suffix(mains[0])}
    return {name: data for name, data in files.items() if name not in older}


def _stands_alone(part: Named) -> bool:
    """Whether it is a hand-in by itself, as a folder is, or an archive with a program in it."""
    if part.file and ARCHIVE.search(name := _own_name(part)):
        with contextlib.suppress(InputError):
            return entries.holds_a_program(name, Unpacker().as_it_is(part.path)[part.path.name])
    return not part.file


def gather(files: Iterable[Named], known: Iterable[list[str]] = ()) -> list[Download]:
    """A student's loose files of one date are one hand-in.

    Canvas gives no date, so there the files of each `known` hand-in stay apart from later ones.
    """
    loose: dict[object, list[Named]] = {}
    groups = []
    for part in sorted(files, key=lambda part: (-part.number, part.path)):
        if _stands_alone(part):
            groups.append([part])
        else:
            loose.setdefault((part.path.parent, *part.authors[0], part.dated), []).append(part)
    for parts in loose.values():
        for names in known if parts[0].number else ():
            if len(same := [p for p in parts if name_of(p.path) in names]) == len(names):
                groups.append(same)
                parts = [part for part in parts if part not in same]
        groups.append(parts)
    return [Download(parts) for parts in groups if any(map(_may_be_program, parts))]
