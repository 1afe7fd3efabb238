"""What has been handed in, by entrant. Without a roster, a file's name makes the entrant."""

import glob
import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from arena.contest.downloads import name_of, sort_out
from arena.contest.newest import Newest
from arena.contest.shelf import last_uploads
from arena.contest.teams import with_leavers
from arena.processes.launch import joined
from arena.programs import entries
from arena.programs.entry import EntryProgram
from arena.programs.loose_files import LooseFiles, loose_file
from arena.programs.uploaded import Uploaded
from arena.results.roster import Roster

BACKLOG = 3  # of an entrant's uploads that wait, so many of the last are tried


class Found(NamedTuple):
    sources: tuple[Path, ...]
    kind: type[EntryProgram] = EntryProgram


class HandIns(NamedTuple):
    found: dict[str, Found]
    roster: Roster | None = None  # with notes on what matches none of its rows
    paths: tuple[Path, ...] = ()  # with a roster, all that was delivered, whether it plays or not

    def times(self, names: Iterable[str]) -> dict[str, float]:
        """Of the hand-ins that play for those of these entrants that are on the roster."""
        seen = self.roster.seen if self.roster else {}
        return {name: seen[name] for name in names if name in seen}


def _matches(patterns: list[str], base: Path) -> list[Path]:
    paths: dict[Path, None] = {}
    for pattern in map(os.path.expanduser, patterns):
        literal = [pattern] if (base / pattern).exists() else []
        for word in literal or sorted(glob.glob(pattern, root_dir=base)):
            paths[joined(base, word)] = None
    return list(paths)


def by_name(patterns: list[str], base: Path) -> HandIns:
    """A name that has two sources is refused when it is unpacked."""
    found: defaultdict[str, list[Path]] = defaultdict(list)
    for path in filter(entries.is_entry, _matches(patterns, base)):
        found[entries.entry_name(path) or "entry"].append(path)
    return HandIns({name: Found(tuple(paths)) for name, paths in found.items()})


def by_roster(
    patterns: list[str], base: Path, roster: Roster, folder: Path | None, taken: Mapping[str, float]
) -> HandIns:
    """Each entrant's newest. The uploads are in the run's `folder`, which must be held.

    Uploads since the times in `taken` come in turn, so that a good one can play on in the place of
    a broken one that followed it at once.
    """
    paths = _matches(patterns, base)
    owners = with_leavers(roster, folder, taken) if folder else roster
    delivery, newest = sort_out(paths, owners), Newest(folder)
    found, seen, notes = {}, {}, [*roster.notes, *delivery.notes]
    for entrant, members in owners.teams().items():
        uploads = last_uploads(folder, members, BACKLOG) if folder else []
        time, files = newest.of(delivery.hand_ins.get(entrant, []))
        if later := [upload for upload in uploads if upload.time >= time]:
            upload = next((u for u in later if u.time > taken.get(entrant, 0)), later[-1])
            found[entrant], seen[entrant] = Found((upload.path,), Uploaded), upload.time
        elif files:
            kind = LooseFiles if loose_file(files[0]) else EntryProgram
            found[entrant], seen[entrant] = Found(files, kind), time
            if uploads:  # a file's time may be that of its download, and not of its hand-in
                notes.append(
                    f"{name_of(files[0])} is newer than the last upload of {entrant}, and counts "
                    "in its place. Remove it if it was handed in earlier"
                )
    newest.remember()
    told = {"notes": tuple(notes), "no_program": delivery.no_program}
    return HandIns(found, roster.model_copy(update=told | {"seen": seen}), tuple(paths))
