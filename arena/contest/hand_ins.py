"""What each entrant has handed in, in order. Downloads are put on the shelf as uploads are.

A download arrives when it is first seen, or when its contents have changed. It is known by its
name and its contents, so downloading it again changes nothing. Files' times play no part.
"""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from arena.contest import shelf
from arena.contest.downloads import Delivery, name_of
from arena.contest.gathering import Contents, Download, gather
from arena.contest.register import Register, Sighting, read_register
from arena.contest.roster import id_key
from arena.errors import ArenaError
from arena.results.engines import HandIn, StoredEngine, newest_versions
from arena.results.manifest import Manifest
from arena.results.roster import Roster


@dataclass(frozen=True)
class HandIns:
    """One look at a class. Only `take_in` writes, and the run's folder must be held for it."""

    folder: Path  # of the run
    base: Path  # of the tournament file
    roster: Roster | None
    delivery: Delivery
    register: Register
    since: dict[str, float]  # by entrant, the time of the first hand-in that this run is to take

    def shelves(self) -> dict[str, shelf.Shelf]:
        """Of the entrants that have handed something in."""
        shelves = self.register.shelves(self.folder)
        return {
            name: shelves[name]
            for name in (self.roster.teams() if self.roster else self.delivery.files)
            if name in self.delivery.files or not shelves[name].is_empty()
        }

    def is_new(self, entrant: str, download: Download, digest: str) -> bool:
        """Whether it arrives now. From now on, it has been seen."""
        folder = os.path.relpath(download.parts[0].path.parent, self.base)
        folder, new = folder.encode(errors="replace").decode(), True
        now = Sighting(names=download.names, folder=folder, contents=digest, entrant=entrant)
        for author in download.parts[0].authors[0]:
            seen = self.register.seen.setdefault(author, [])
            named = [sighting for sighting in seen if sighting.names == now.names]
            here = [sighting for sighting in named if sighting.folder == now.folder]
            last = (here or named or [now])[-1]
            if same := last is not now and last.contents == now.contents:
                now.entrant, new = last.entrant, False
            if not (here and same):
                seen[:] = [*(sighting for sighting in seen if sighting not in here), now]
        return new

    def put(
        self, entrant: str, download: Download, contents: Contents, moment_ns: int | None = None
    ) -> None:
        first, own = download.parts[0], self.register.shelves(self.folder)[entrant]
        hand_in = HandIn(dated=first.dated, marked_late=first.late)
        facts = shelf.Facts(
            source=download.title,
            hand_in=hand_in,
            left_out=[name.encode(errors="replace").decode() for name in contents.left_out],
            problem=contents.problem.encode(errors="replace").decode(),
        )
        with shelf.drafting(self.folder) as draft:
            for name, data in contents.files.items():
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                (draft / name).write_bytes(data)
            if not contents.files:
                (draft / "entry").mkdir()
            (draft / shelf.FACTS).write_text(facts.model_dump_json(), encoding="utf-8")
            shelf.settle(draft)
            with shelf.exclusively(self.folder):
                own.keep(draft, moment_ns)
        own.settle()

    def _forget(self, download: Download) -> None:
        for author in download.parts[0].authors[0]:
            self.register.seen[author] = [
                sighting
                for sighting in self.register.seen[author]
                if sighting.names != download.names
            ]

    def _take_downloads(self, entrant: str) -> None:
        files = self.delivery.files[entrant]
        authors = {author for file in files for author in file.authors[0]}
        known = [one.names for author in authors for one in self.register.seen.get(author, ())]
        found = sorted(gather(files, known), key=lambda download: download.order or 0)
        digests = [(download, download.read().digest()) for download in found]
        arrived = [pair for pair in digests if self.is_new(entrant, *pair)]
        # The members of a team may all have handed in the same.
        same = len({digest for _, digest in arrived}) == 1
        new = [download for download, _ in (arrived[:1] if same else arrived)]
        orders = {download.order for download in new}
        layouts = {download.parts[0].layout for download in new}
        if new[1:] and (None in orders or len(orders) < len(new) or len(layouts) > 1):
            both = Download([part for download in new for part in download.parts])
            problem = f"it was handed in twice, as {both.title}, and the organiser must keep one"
            for download in new:  # so that the one that is kept arrives
                self._forget(download)
            if self.is_new(entrant, both, ""):
                self.put(entrant, both, Contents({}, [], problem))
            return
        for download in new:
            self.put(entrant, download, download.read())

    def take_in(self, entrants: Iterable[str]) -> None:
        """Put on the shelf what has arrived of these entrants' downloads."""
        try:
            for entrant in entrants:
                self._take_downloads(entrant)
        except OSError as error:
            raise ArenaError(
                f"cannot keep the hand-ins in {self.folder / shelf.UPLOADS}: {error.strerror}. "
                "Nobody is left out for that: put it right, and run the same command again"
            ) from error
        self.register.save(self.folder)

    def _left_behind(self, roster: Roster) -> Iterator[str]:
        """A note for each entrant that has no program, though one of its rows had one before."""
        shelves, teams = self.register.shelves(self.folder), roster.teams()
        now = {id_key(member.id): member.entrant for member in roster.members}
        for one in self.register.entrants:
            if (old := one.names[-1]) not in teams and not shelves[old].is_empty():
                for new in sorted({now[key] for key in one.ids if key in now}):
                    if shelves[new].is_empty():
                        yield f"{new} must hand in anew: the hand-ins of {old} stay with {old}"

    def roster_to_store(self) -> Roster | None:
        """With the notes for the organiser, and what came from those who gave no program."""
        if self.roster is None:
            return None
        shelves, no_program = self.register.shelves(self.folder), {}
        for entrant, files in self.delivery.files.items():
            if shelves[entrant].is_empty():
                seen = (one for f in files for one in self.register.seen.get(f.authors[0][0], ()))
                former = next((f", which was made for {one.entrant}" for one in seen), "")
                no_program[entrant] = ", ".join(name_of(file.path) for file in files) + former
        notes = (*self.roster.notes, *self.delivery.notes, *self._left_behind(self.roster))
        return self.roster.model_copy(update={"notes": notes, "no_program": no_program})


def look_at(
    folder: Path,
    base: Path,
    roster: Roster | None,
    delivery: Delivery,
    known: list[StoredEngine],
    fresh: bool,
) -> HandIns:
    """`known` are the versions in the run's folder. A `fresh` start sets them aside."""
    register = read_register(folder)
    teams = roster.teams() if roster else {name: [] for name in delivery.files}
    register.enrol(teams, () if fresh else {engine.entrant for engine in known})
    if not fresh:
        return HandIns(folder, base, roster, delivery, register, {})
    # What was downloaded for an entrant that is no more arrives again, and each entrant begins
    # with its last good hand-in.
    names = {name for one in register.entrants if one.names[-1] in teams for name in one.names}
    for seen in register.seen.values():
        seen[:] = [sighting for sighting in seen if sighting.entrant in names]
    since = {engine.entrant: engine.offered for engine in known if not engine.problem}
    return HandIns(folder, base, roster, delivery, register, since)


def waiting_entrants(manifest: Manifest, folder: Path) -> set[str]:
    """Those on the roster whose newest hand-in the run has yet to take in."""
    newest, shelves = newest_versions(manifest.engines), read_register(folder).shelves(folder)
    return {
        name
        for name in (manifest.roster.teams() if manifest.roster else ())
        for last in (shelves[name].hand_ins()[-1:] if name in shelves else ())
        if name not in newest or (last.time > newest[name].offered and not newest[name].withdrawn)
    }
