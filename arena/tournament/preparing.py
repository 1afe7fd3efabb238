"""Prepares a plan's programs in threads, so that no build holds up another, or a signal."""

import contextlib
import dataclasses
import os
import queue
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import psutil

from arena.config.format_keys import LadderKeys
from arena.errors import InputError
from arena.formats import FORMATS
from arena.formats.base import own_keys
from arena.processes.build import BuildStoppedError
from arena.processes.cores import core_count
from arena.processes.launch import named_files
from arena.programs import launch
from arena.programs.base import Program
from arena.programs.workshop import Workshop
from arena.referee.jobs import Setup
from arena.results.engines import StoredEngine, standing_versions
from arena.results.schema import PROGRAMS
from arena.tournament.plan import Plan
from arena.tournament.secrets import secret_paths

PATIENCE_S = 5.0  # a build that takes longer may hang, so others no longer wait for it

Records = dict[str, StoredEngine]  # by entrant


def _own_output() -> set[Path]:
    """The files that this command's output goes to, directly or through `tee`."""
    paths: set[Path] = set()
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error, OSError):
            if os.getpgid(process.pid) == os.getpgrp():
                files = process.open_files()
                paths.update(Path(f.path) for f in files if getattr(f, "mode", "r") != "r")
    return paths


def workshop_for(plan: Plan, folder: Path, say: Callable[[str], None]) -> Workshop:
    homes = Counter(
        home
        for program in plan.entrants.values()
        if program.home
        for home in {Path(program.home), *(p.parent for p in named_files(program.spec).values())}
    )
    builds_in_place = any(p.home and p.settings.build for p in plan.entrants.values())
    has_versions = FORMATS[plan.config.format].has_versions
    own_files = [plan.file, plan.roster_file, *(spec.book_file for spec in plan.labels.values())]
    keeps_all = has_versions and own_keys(LadderKeys, plan.config).ladder.versions == "all"
    return Workshop(
        copies=folder.resolve() / PROGRAMS,
        setup=plan.setup(secret_paths(plan, folder)),
        build_seconds=plan.config.timeouts.build,
        say=say,
        shared={plan.base, Path.home(), *(home for home, count in homes.items() if count > 1)},
        hidden={*filter(None, own_files), *(_own_output() if builds_in_place else ())},
        has_versions=has_versions,
        keeps_old_versions=keeps_all,
    )


def last_good(engines: list[StoredEngine]) -> Records:
    return {name: e for name, e in standing_versions(engines).items() if not e.problem}


class Prepared(NamedTuple):
    """The message that a job has some records ready, in the order in which they are to count."""

    job: str
    records: list[StoredEngine]
    is_last: bool


class Preparer:
    """Only the thread that made it may call it. Its own threads answer through a queue.

    A job is the programs of one folder, or those of one entrant that has none.
    """

    def __init__(self) -> None:
        self.jobs: dict[str, threading.Thread] = {}
        self.answers: queue.SimpleQueue[Prepared | Exception] = queue.SimpleQueue()
        self.places = threading.Semaphore(core_count())
        self.stop = threading.Event()

    def begin(
        self, plan: Plan, shop: Workshop, names: Iterable[str], known: list[StoredEngine]
    ) -> list[str]:
        """Returns the entrants whose jobs were begun. One whose last job is not over must wait."""
        keys = {name: program.home or name for name, program in plan.entrants.items()}
        names = [name for name in names if keys[name] not in self.jobs]
        groups: dict[str, list[Program]] = {keys[name]: [] for name in names}
        # Builds come first, since an engine without one may use what another builds.
        for program in sorted(plan.entrants.values(), key=lambda p: not p.settings.build):
            groups.get(keys[program.name], []).append(program)
        versions: dict[str, list[StoredEngine]] = {p.name: [] for g in groups.values() for p in g}
        for engine in known:
            if engine.entrant in versions:
                versions[engine.entrant].append(engine.model_copy(deep=True))
        for key, programs in groups.items():
            own = dataclasses.replace(shop, stop=self.stop, built=[])
            self.jobs[key] = threading.Thread(
                target=self._work, args=[key, programs, own, versions], daemon=True
            )
            self.jobs[key].start()
        return names

    def _work(
        self,
        key: str,
        programs: list[Program],
        shop: Workshop,
        versions: dict[str, list[StoredEngine]],
    ) -> None:
        try:
            records = []
            for program in programs:
                last = last_good(versions[program.name]).get(program.name)
                for turn in program.due(shop, versions[program.name]):
                    with self._place():
                        records.append(turn.prepared(shop, last))
                    if not program.home:  # in a folder, a later build may still refute it
                        self.answers.put(Prepared(key, [records.pop()], False))
            self.answers.put(Prepared(key, records, True))
        except Exception as error:
            self.answers.put(error)

    @contextlib.contextmanager
    def _place(self) -> Iterator[None]:
        """Wait for a core. It passes on when the work is over, or has taken suspiciously long."""
        self.places.acquire()
        over = threading.Event()

        def make_room() -> None:
            over.wait(PATIENCE_S)
            self.places.release()

        threading.Thread(target=make_room, daemon=True).start()
        try:
            if self.stop.is_set():
                raise BuildStoppedError("the run is over")
            yield
        finally:
            over.set()

    def take(self, seconds: float | None = None) -> list[StoredEngine]:
        """What is ready, once all is or the time is up. It raises what a job could not get past."""
        records = []
        deadline = None if seconds is None else time.monotonic() + seconds
        with contextlib.suppress(queue.Empty):
            while self.jobs:
                left = None if deadline is None else max(0, deadline - time.monotonic())
                if isinstance(answer := self.answers.get(timeout=left), Exception):
                    raise answer
                records += answer.records
                if answer.is_last:
                    del self.jobs[answer.job]
        return records

    def close(self) -> None:
        self.stop.set()
        deadline = time.monotonic() + 1
        for thread in self.jobs.values():
            thread.join(max(0, deadline - time.monotonic()))


@contextlib.contextmanager
def prepared(plan: Plan, say: Callable[[str], None]) -> Iterator[tuple[Setup, Records]]:
    """For play outside a run: the plan's programs, with their copies in a folder that then goes."""
    with tempfile.TemporaryDirectory() as folder, contextlib.closing(Preparer()) as preparer:
        shop = workshop_for(plan, Path(folder), say)
        preparer.begin(plan, shop, plan.entrants, [])
        records = {record.name: record for record in preparer.take()}
        specs = {n: launch(records[n], shop.copies, p.env) for n, p in plan.entrants.items()}
        yield dataclasses.replace(shop.setup, engines=specs), records


@contextlib.contextmanager
def ready_setup(plan: Plan, say: Callable[[str], None]) -> Iterator[Setup]:
    """The same, where every program must be able to play."""
    with prepared(plan, say) as (setup, records):
        for record in records.values():
            if record.excluded:
                raise InputError(f"{record.name} cannot play: {record.excluded}")
        yield setup
