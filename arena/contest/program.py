"""An entrant's hand-ins as a kind of program. Each is prepared in its turn."""

from dataclasses import dataclass, replace
from typing import Self

from arena.config.model import ProgramKeys
from arena.contest.shelf import Shelf, Shelved
from arena.errors import InputError
from arena.programs import entries
from arena.programs.entries.choosing import MissingToolError
from arena.programs.entry import EntryProgram
from arena.programs.workshop import Workshop
from arena.results.engines import HandIn, StoredEngine


@dataclass(frozen=True, kw_only=True)
class HandedIn(EntryProgram):
    handed_in = True
    shelf: Shelf | None = None  # None for an entry that is tried where it lies
    deadline: float | None = None
    since: float = 0  # a fresh start passes over the hand-ins before this time
    shelved: Shelved | None = None  # the one whose turn it is

    def due(self, shop: Workshop, versions: list[StoredEngine]) -> list[Self]:
        """In a ladder, all that wait. Or else the last again, since its settings may differ."""
        if self.shelf is None:
            return [self]
        hand_ins = self.shelf.hand_ins()
        taken = max((version.offered for version in versions), default=0)
        waiting = [one for one in hand_ins if one.time > taken and one.time >= self.since]
        chosen = waiting if waiting and shop.has_versions and not self.withdrawn else hand_ins[-1:]
        return [replace(self, sources=(one.entry,), shelved=one) for one in chosen]

    def draft(self) -> StoredEngine:
        record = super().draft()
        record.hand_in = HandIn()
        if self.shelved:
            facts, record.offered = self.shelved.facts(), self.shelved.time
            record.source, record.left_out = facts.source, facts.left_out
            record.hand_in = facts.hand_in.model_copy(update={"deadline": self.deadline})
        return record

    def unpack(self, record: StoredEngine, keys: ProgramKeys) -> entries.Entry:
        if self.shelved and (problem := self.shelved.facts().problem):
            raise InputError(problem)
        try:
            return entries.read_entry(self.sources[0], keys)
        except MissingToolError as error:
            # The organiser must decide on a download that counts. Over an upload, anyone could
            # stop the contest so. Like any refused entry, it is tried again at the next start.
            last = self.shelf.hand_ins()[-1] if self.shelf else None
            if last == self.shelved and not (last and last.is_upload):
                raise
            raise InputError(str(error)) from None

    def mark(self, shop: Workshop, last: StoredEngine | None) -> object:
        return self.shelf and self.shelf.mark()
