"""For `--watch`: a thread that notices changes, and tells the run by messages on a queue.

The thread reads files and puts downloads on the shelf. Only the run's own thread has the field.
"""

import queue
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from arena.contest.layouts import matches
from arena.contest.links import Terms, open_links
from arena.contest.program import HandedIn
from arena.contest.shelf import Shelf
from arena.errors import InputError
from arena.programs.entries import signature
from arena.programs.workshop import Workshop
from arena.results.engines import StoredEngine
from arena.results.roster import Roster
from arena.tournament.machine import check_sandbox
from arena.tournament.plan import Plan, load_plan
from arena.tournament.preparing import last_good, workshop_for

_EVERY_S = 1.0
_TAKEN_IN = {"engines", "entries", "engine_defaults", "roster", "uploads"}


class Change(NamedTuple):
    plan: Plan
    shop: Workshop
    roster: Roster | None  # as it is to be stored
    entrants: list[str]  # whose programs may be others by now


def admit(plan: Plan, folder: Path, watched: bool) -> None:
    """Tell the server, by the run's folder, whose links work and what they take."""
    uploads = plan.config.uploads
    terms = Terms(**uploads.model_dump()) if uploads else None
    withdrawn = [own.name for own in plan.config.engines if own.name and own.withdrawn]
    open_links(folder, plan.roster, terms, withdrawn, watched)


class _Settling:
    """Tells which things have changed and then stayed still, as one being copied in does not."""

    def __init__(self, marks: dict[str, object]) -> None:
        self.told, self.before = marks, marks

    def changed(self, marks: dict[str, object]) -> list[str]:
        still = [k for k, mark in marks.items() if self.told.get(k) != mark == self.before.get(k)]
        self.told = {key: marks[key] if key in still else self.told.get(key) for key in marks}
        self.before = marks
        return still


class Intake:
    def __init__(self, plan: Plan, folder: Path, shop: Workshop, known: list[StoredEngine]) -> None:
        """Make it before the first preparing, so that no change falls between the two."""
        self.first = self.read = self.plan = plan  # `read` is the file as it last could be read
        self.folder, self.shop = folder, shop
        self.known = [engine.model_copy(deep=True) for engine in known]
        self.to_run: queue.SimpleQueue[Change | str | Exception] = queue.SimpleQueue()
        self.from_run: queue.SimpleQueue[list[StoredEngine]] = queue.SimpleQueue()
        self.closed = threading.Event()
        self.complaint = ""
        self.shelves: set[Shelf | None] = set()  # of the entrants in `plan`
        self.files = _Settling({})
        self.downloads = _Settling({})
        self.programs = _Settling(self._program_marks())

    def start(self) -> None:
        threading.Thread(target=self._keep_watch, daemon=True).start()

    def tell(self, engines: Iterable[StoredEngine]) -> None:
        """Tell the thread of the versions that stand, whose files it is to watch."""
        self.from_run.put([e if e.hand_in else e.model_copy(deep=True) for e in engines])

    def news(self) -> Iterator[Change | str]:
        """Changes, and warnings. If the thread has died, it raises the cause."""
        while not self.to_run.empty():
            if isinstance(news := self.to_run.get(), Exception):
                raise news
            yield news

    def close(self) -> None:
        self.closed.set()

    def _program_marks(self) -> dict[str, object]:
        last = last_good(self.known)
        return {n: (p, p.mark(self.shop, last.get(n))) for n, p in self.plan.entrants.items()}

    def _file_marks(self) -> dict[str, object]:
        """What a plan is made from, but for the shelves: the file, the roster and the downloads."""
        plan = self.read
        files = [path for path in (plan.file, plan.roster_file) if path]
        found = [path for path, _, _ in matches(plan.config.entries, plan.base)]
        notes = [path for path in found if path.suffix == ".yml"]
        return {
            "file": signature(files),
            "downloads": (found, signature(notes)),
        }

    def _plan_anew(self, file_changed: bool) -> None:
        assert self.first.file
        complaint, roster = "", self.plan.roster
        try:
            if file_changed:
                self.read = load_plan(self.first.file, self.first.overrides)
            plan = self.read.for_run(self.folder, self.known)
            check_sandbox(plan, self.folder)
            old, new = (p.config.model_dump(exclude=_TAKEN_IN) for p in (self.first, plan))
            if old != new:
                complaint = "only changes to its engines are taken in until the next start"
        except (InputError, OSError) as error:
            # A slip of the organiser's must not hold up the class.
            complaint, plan = str(error), self.plan.for_run(self.folder, self.known, roster=roster)
        if complaint and complaint != self.complaint:
            self.to_run.put(f"playing on as before, since the file has a problem: {complaint}")
        self.complaint = complaint
        if plan.hand_ins:
            plan.hand_ins.take_in([])  # the links need the register
        handed_in = (p for p in plan.entrants.values() if isinstance(p, HandedIn))
        self.shelves = {program.shelf for program in handed_in}
        admit(plan, self.folder, watched=True)
        self.plan, self.shop = plan, workshop_for(plan, self.folder, self.shop.say)

    def _look(self) -> None:
        while not self.from_run.empty():
            self.known = self.from_run.get()
        before, changed = self.plan, self.files.changed(self._file_marks())
        if changed or (before.hand_ins and {*before.hand_ins.shelves().values()} != self.shelves):
            self._plan_anew("file" in changed or bool(self.complaint))
        if hand_ins := self.plan.hand_ins:
            files = hand_ins.delivery.files.items()
            marks: dict[str, object] = {n: signature(f.path for f in own) for n, own in files}
            if arrived := self.downloads.changed(marks):
                hand_ins.take_in(arrived)
        entrants = self.programs.changed(self._program_marks())
        if entrants or self.plan is not before:
            roster = hand_ins.roster_to_store() if hand_ins else None
            self.to_run.put(Change(self.plan, self.shop, roster, entrants))

    def _keep_watch(self) -> None:
        try:
            while not self.closed.wait(_EVERY_S):
                self._look()
        except Exception as error:
            self.to_run.put(error)
