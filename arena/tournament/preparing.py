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

import psutil

from arena.config.format_keys import LadderKeys
from arena.errors import InputError
from arena.formats import FORMATS
from arena.formats.base import own_keys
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
    return Workshop(
        copies=folder.resolve() / PROGRAMS,
        setup=plan.setup(plan.engines, secret_paths(plan, folder)),
        build_seconds=plan.config.timeouts.build,
        say=say,
        shared={plan.base, Path.home(), *(home for home, count in homes.items() if count > 1)},
        hidden={
            *filter(
                None,
                [plan.file, plan.roster_file, *(spec.book_file for spec in plan.labels.values())],
            )
        }
        | (_own_output() if builds_in_place else set()),
        has_versions=has_versions,
        keeps_old_versions=has_versions
        and own_keys(LadderKeys, plan.config).ladder.versions == "all",
    )


def last_good(engines: list[StoredEngine]) -> Records:
    return {name: e for name, e in standing_versions(engines).items() if not e.problem}


@dataclasses.dataclass
class _Job:
    """The programs of one folder, or one program that has none. They are prepared in turn."""

    programs: list[Program]
    shop: Workshop
    thread: threading.Thread | None = None


class Preparer:
    def __init__(self) -> None:
        self.jobs: dict[str, _Job] = {}
        self.done: queue.SimpleQueue[tuple[_Job, Records | Exception]] = queue.SimpleQueue()
        self.places = threading.Semaphore(core_count())

    def begin(
        self, plan: Plan, shop: Workshop, names: Iterable[str], known: list[StoredEngine]
    ) -> list[str]:
        """Returns the entrants whose jobs were begun, each in the place of any that it still had.

        A build among an engine's own files changes those files, so it is left to finish.
        """
        names = [name for name in names if plan.entrants[name].home not in self.jobs]
        groups: dict[str, list[Program]] = {}
        # Builds come first, since an engine without one may use what another builds.
        for program in sorted(plan.entrants.values(), key=lambda p: not p.settings.build):
            groups.setdefault(program.home or program.name, []).append(program)
        last = last_good(known)
        for key in dict.fromkeys(plan.entrants[name].home or name for name in names):
            job = _Job(groups[key], dataclasses.replace(shop, stop=threading.Event(), built=[]))
            before, self.jobs[key] = self.jobs.get(key), job
            job.thread = threading.Thread(target=self._work, args=[job, last, before], daemon=True)
            job.thread.start()
        return names

    def _work(self, job: _Job, last: Records, before: _Job | None) -> None:
        if before and before.thread:
            before.shop.stop.set()
            before.thread.join()
        self.places.acquire()
        over = threading.Event()

        def make_room() -> None:
            over.wait(PATIENCE_S)
            self.places.release()

        threading.Thread(target=make_room, daemon=True).start()
        try:
            due = (program for program in job.programs if not job.shop.stop.is_set())
            self.done.put((job, {p.name: p.prepared(job.shop, last.get(p.name)) for p in due}))
        except Exception as error:
            self.done.put((job, error))
        finally:
            over.set()

    def take(self, seconds: float | None = None) -> Records:
        """What is ready, once all is or the time is up. It raises what a job could not get past."""
        records: Records = {}
        deadline = None if seconds is None else time.monotonic() + seconds
        with contextlib.suppress(queue.Empty):
            while self.jobs:
                left = None if deadline is None else max(0, deadline - time.monotonic())
                job, result = self.done.get(timeout=left)
                key = job.programs[0].home or job.programs[0].name
                if self.jobs.get(key) is job:
                    del self.jobs[key]
                    if isinstance(result, Exception):
                        raise result
                    records |= result
        return records

    def close(self) -> None:
        for job in self.jobs.values():
            job.shop.stop.set()
        deadline = time.monotonic() + 1
        for thread in filter(None, (job.thread for job in self.jobs.values())):
            thread.join(max(0, deadline - time.monotonic()))


@contextlib.contextmanager
def prepared(plan: Plan, say: Callable[[str], None]) -> Iterator[tuple[Setup, Records]]:
    """For play outside a run: the plan's programs, with their copies in a folder that then goes."""
    with tempfile.TemporaryDirectory() as folder, contextlib.closing(Preparer()) as preparer:
        shop = workshop_for(plan, Path(folder), say)
        preparer.begin(plan, shop, plan.entrants, [])
        records = preparer.take()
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
