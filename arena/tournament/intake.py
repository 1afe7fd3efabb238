"""For `--watch`: a thread that notices changes to the file and its entrants, and prepares them."""

import contextlib
import queue
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from arena.contest.links import Terms, open_links
from arena.errors import InputError
from arena.programs.workshop import Workshop
from arena.results.manifest import Manifest
from arena.tournament.machine import check_sandbox
from arena.tournament.plan import Plan, load_plan
from arena.tournament.preparing import Preparer, Records, last_good, workshop_for

_EVERY_S = 1.0
_TAKEN_IN = {"engines", "entries", "engine_defaults", "roster", "uploads"}


class Arrivals(NamedTuple):
    plan: Plan
    records: Records
    present: set[str]
    times: dict[str, float]  # of the hand-ins that the records are of


def admit(plan: Plan, folder: Path, watched: bool) -> None:
    """Tell the server, by the run's folder, whose links work and what they take."""
    uploads = plan.config.uploads
    terms = Terms(**uploads.model_dump()) if uploads else None
    withdrawn = [own.name for own in plan.config.engines if own.name and own.withdrawn]
    open_links(folder, plan.roster, terms, withdrawn, watched)


class Intake:
    def __init__(
        self, plan: Plan, folder: Path, manifest: Manifest, preparer: Preparer, shop: Workshop
    ) -> None:
        """Make it before the first preparing, so that no change falls between the two."""
        self.first = self.plan = plan
        self.folder = folder
        self.manifest = manifest
        self.preparer = preparer
        self.shop = shop
        self.queue: queue.SimpleQueue[Arrivals | str | Exception] = queue.SimpleQueue()
        self.closed = threading.Event()
        self.taken = self._marks()
        self.begun = plan.hand_ins.times(plan.entrants)
        self.times: dict[str, float] = {}  # as a roster's `taken`
        self.complaint = ""

    def _marks(self) -> dict[str, object]:
        """For each entrant, something that changes when it does."""
        last = last_good(self.manifest.engines)
        programs = self.plan.entrants.items()
        times = self.plan.hand_ins.times(self.plan.entrants)
        return {n: (p, times.get(n), p.mark(self.shop, last.get(n))) for n, p in programs}

    def start(self) -> None:
        self.times = dict(self.manifest.roster.taken) if self.manifest.roster else {}
        threading.Thread(target=self._keep_watch, daemon=True).start()

    def news(self) -> Iterator[Arrivals | str]:
        """Arrivals, and warnings. If the thread has died, it raises the cause."""
        while not self.queue.empty():
            if isinstance(news := self.queue.get(), Exception):
                raise news
            yield news

    def _adopt(self, plan: Plan) -> None:
        check_sandbox(plan, self.folder)
        if (plan.roster, plan.config) != (self.plan.roster, self.plan.config):
            admit(plan, self.folder, watched=True)
        self.plan, self.shop = plan, workshop_for(plan, self.folder, self.shop.say)

    def _read_file(self) -> None:
        assert self.first.file
        complaint = ""
        try:
            plan = load_plan(self.first.file, self.first.overrides)
            plan = plan.for_run(self.folder, self.times)
            if plan.config.model_dump(exclude=_TAKEN_IN) != self.first.config.model_dump(
                exclude=_TAKEN_IN
            ):
                complaint = "only changes to its engines are taken in until the next start"
            self._adopt(plan)
        except (InputError, OSError) as error:
            complaint = str(error)
            if self.plan.roster:  # a slip of the organiser's must not hold up the class
                with contextlib.suppress(InputError, OSError):
                    self._adopt(self.plan.with_roster(self.plan.roster, self.folder, self.times))
        if complaint and complaint != self.complaint:
            self.queue.put(f"playing on as before, since the file has a problem: {complaint}")
        self.complaint = complaint

    def _keep_watch(self) -> None:
        seen = self.taken
        try:
            while not self.closed.wait(_EVERY_S):
                roster = self.plan.hand_ins.roster
                self._read_file()
                before, seen = seen, self._marks()
                # One that is still being copied in differs from a moment ago.
                ready = [n for n, m in seen.items() if self.taken.get(n) != m == before.get(n)]
                ready = self.preparer.begin(self.plan, self.shop, ready, self.manifest.engines)
                self.begun |= self.plan.hand_ins.times(ready)
                present, records = {*seen, *before}, self.preparer.take(_EVERY_S / 4)
                gone = not present.issuperset(self.taken)
                if records or gone or roster != self.plan.hand_ins.roster:
                    times = {name: self.begun[name] for name in records if name in self.begun}
                    self.times |= times
                    self.queue.put(Arrivals(self.plan, records, present, times))
                self.taken = {n: mark for n, mark in self.taken.items() if n in present}
                self.taken |= {name: seen[name] for name in ready}
        except Exception as error:
            self.queue.put(error)

    def close(self) -> None:
        self.closed.set()
