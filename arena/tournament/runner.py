"""Plays a plan into a folder, or goes on where an earlier run stopped."""

import contextlib
import os
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from arena.errors import InputError
from arena.referee.jobs import Audition, Job, Record, Setup, Timeouts, Verdict
from arena.referee.launch import changed_files
from arena.referee.sandbox import require_sandbox
from arena.results.reader import reading
from arena.results.schema import FILE_NAME, Manifest
from arena.results.sprt_course import SprtCourse
from arena.results.store import Store, locked, writing
from arena.tournament.continuity import draft_manifest
from arena.tournament.dispatch import Dispatcher, Interrupts
from arena.tournament.formats import FORMATS
from arena.tournament.formats.base import Stage
from arena.tournament.plan import Plan
from arena.tournament.pool import LocalPool, Pool, usable_cores
from arena.tournament.schedule import Schedule
from arena.tournament.traffic_log import LOG_NAME, append_traffic

MAX_FAILED_STARTS = 3
SAFE_SEED_LENGTH = 20
_OUTPUTS = (f"{FILE_NAME}*", f"{LOG_NAME}*", "ratings.csv", "report.html")


class Observer(Protocol):
    def warn(self, message: str) -> None: ...
    def begin(self, done: int, total: int | None) -> None: ...
    def advance(self, records: list[Record], status: str) -> None:
        """Called several times a second, with the games that were just stored."""


@dataclass(frozen=True)
class RunOptions:
    folder: Path
    workers: int | None = None
    cluster: str | None = None
    fresh: bool = False
    log: bool = False


def worker_count(plan: Plan, options: RunOptions) -> int:
    return options.workers or plan.config.workers or len(usable_cores())


def _set_aside(folder: Path) -> Path:
    """Move the arena's own files to a new folder. Whatever else is there stays."""
    stem = f"{folder.resolve()}.{time.strftime('%Y%m%d-%H%M%S')}"
    aside, number = Path(stem), 1
    while aside.exists():
        number += 1
        aside = Path(f"{stem}-{number}")
    aside.mkdir()
    for pattern in _OUTPUTS:
        for path in sorted(folder.glob(pattern)):
            path.rename(aside / path.name)
    return aside


class Runner:
    def __init__(self, plan: Plan, options: RunOptions, observer: Observer) -> None:
        self.plan = plan
        self.options = options
        self.observer = observer
        self.interrupts = Interrupts()
        self.began = False  # whether the store was opened
        self.failed_starts: Counter[str] = Counter()
        self.absent: frozenset[str] = frozenset()

    def run(self) -> bool:
        """Returns whether the tournament was played to its end."""
        folder = self.options.folder
        self._check_machine()
        with locked(folder), self.interrupts.listening():
            stored = (folder / FILE_NAME).exists()
            earlier = None
            if stored and not self.options.fresh:
                with reading(folder) as reader:
                    earlier = reader.manifest
            manifest = draft_manifest(self.plan, earlier, folder)
            with contextlib.closing(self._open_pool(manifest)) as pool:
                dispatcher = Dispatcher(pool, self.interrupts, self.observer.warn)
                self._audition(dispatcher, manifest, earlier)
                if self.interrupts.stopping:
                    return False
                if stored and self.options.fresh:
                    self.observer.warn(f"the old results are now in {_set_aside(folder)}")
                with writing(folder, manifest) as store:
                    self.began = True
                    finished = self._play(dispatcher, store)
                    self._check_programs(manifest)
                    store.save_manifest({**manifest, "finished": finished})
        return finished

    def _check_machine(self) -> None:
        config, warn = self.plan.config, self.observer.warn
        local = not (self.options.cluster or config.cluster)
        if any(spec.sandbox for spec in self.plan.engines.values()):
            if local:
                require_sandbox()
            for spec in self.plan.engines.values():
                if spec.sandbox and Path(spec.folder).resolve() == self.options.folder.resolve():
                    raise InputError(
                        f"{spec.name} would see the results in its folder: change --out"
                    )
            if config.seed and len(config.seed) < SAFE_SEED_LENGTH:
                warn("a bot can guess a seed this short, and then the cards: leave 'seed' out")
        if config.affinity and not (local and hasattr(os, "sched_setaffinity")):
            raise InputError("'affinity' needs Linux, and is for local workers only")
        workers, cores = worker_count(self.plan, self.options), len(usable_cores())
        if local and workers > cores:
            warn(f"{workers} workers share {cores} cores, so engines may lose on time")

    def _secrets(self) -> set[Path]:
        """Whatever tells a seed: the file, this run's folder, and any run that a bot could see."""
        engines = self.plan.engines.values()
        homes = {Path(spec.folder) for spec in engines if spec.sandbox and not spec.builtin}
        secrets = {self.options.folder.resolve(), Path("results").resolve()}
        for home in homes:
            for path in home.rglob(f"{FILE_NAME}*"):
                secrets.add(path if path.parent == home else path.parent)
        return secrets | ({self.plan.file} if self.plan.file else set())

    def _open_pool(self, manifest: Manifest) -> Pool:
        plan, config = self.plan, self.plan.config
        setup = Setup(
            plan.engines,
            {label: planned.event for label, planned in plan.events.items()},
            config.margin,
            Timeouts(**config.timeouts.model_dump()),
            self.options.log,
            tuple(map(str, self._secrets())),
        )
        if address := self.options.cluster or config.cluster:
            from arena.tournament.cluster import ClusterPool

            files = {e["name"]: e["files"] for e in manifest["engines"] if not e["excluded"]}
            return ClusterPool(address, setup, files, self.observer.warn)
        return LocalPool(setup, worker_count(plan, self.options), config.affinity)

    def _audition(
        self, dispatcher: Dispatcher, manifest: Manifest, earlier: Manifest | None
    ) -> None:
        """Check that each engine starts, and note in the manifest those that are left out."""
        engines = {e["name"]: e for e in manifest["engines"] if not e["excluded"]}
        problems = {}
        for verdicts in dispatcher.run(map(Audition, engines)):
            for verdict in verdicts:
                assert isinstance(verdict, Verdict)
                name = verdict.audition.engine
                engines[name]["identity"] = verdict.identity or engines[name]["identity"]
                if verdict.problem:
                    problems[name] = verdict.problem
        listing = "".join(f"\n  {name}: {problems[name]}" for name in engines if name in problems)
        if problems and self.plan.config.on_broken == "refuse":
            raise InputError(f"{len(problems)} engine(s) failed the start-up check:{listing}")
        # An engine with games in the store stays in the schedule, and forfeits if it must.
        veterans = (
            {e["name"] for e in earlier["engines"] if not e["excluded"]} if earlier else set()
        )
        for name in problems.keys() - veterans:
            engines[name]["excluded"] = problems[name]
        left = [name for name in engines if not engines[name]["excluded"]]
        needed = max(FORMATS[self.plan.config.format].fewest_entrants, min(2, len(engines)))
        challenger = (
            manifest["settings"]["order"][0] if self.plan.config.format == "gauntlet" else None
        )
        if len(left) < needed or (challenger and challenger not in left):
            raise InputError(f"the tournament cannot be played without these engines:{listing}")
        if problems:
            self.observer.warn(f"these engines failed the start-up check:{listing}")
        if staying := sorted(problems.keys() & veterans):
            self.observer.warn(f"{', '.join(staying)} began this run, and may forfeit the rest")
        excluded = [engine["name"] for engine in manifest["engines"] if engine["excluded"]]
        if excluded:
            self.observer.warn(f"playing without {', '.join(excluded)}")

    def _play(self, dispatcher: Dispatcher, store: Store) -> bool:
        config = self.plan.config
        entrants = [name for name in self.plan.engines if name in store.entrants()]
        system = FORMATS[config.format](self.plan.terms(entrants, store.manifest["seed"]))
        test = SprtCourse(store) if config.format == "sprt" else None
        self.observer.begin(store.count(), system.total())
        if test and self._settled(test, store):
            return True
        for stage in system.stages(store):
            status = f"round {stage.round}" if config.format in ("swiss", "knockout") else ""
            for replies in dispatcher.run(self._jobs(store, stage)):
                records = [reply for reply in replies if isinstance(reply, Record)]
                self._keep(records, store)
                settled = test is not None and self._settled(test, store)
                if test and test.course:
                    status = f"LLR {test.course[-1]:.2f} ({test.lower:.2f}, {test.upper:.2f})"
                self.observer.advance(records, status)
                if settled:
                    return True
            if self.interrupts.stopping:
                return False
        return True

    def _settled(self, test: SprtCourse, store: Store) -> bool:
        test.advance()
        if test.decided:
            store.drop_deals_from(len(test.course))  # or the run would depend on its workers
        return test.decided

    def _jobs(self, store: Store, stage: Stage) -> Iterator[Job | None]:
        for job in Schedule(self.plan, store).jobs(stage):
            yield job._replace(absent=self.absent) if job and self.absent else job

    def _keep(self, records: list[Record], store: Store) -> None:
        if not records:
            return
        for number, record in zip(store.add(records), records):
            engines = record.job.engines
            if self.options.log:
                heading = f"game {store.game_id(number)}: {', '.join(engines)}"
                append_traffic(self.options.folder, heading, record.log)
            if record.forfeits or self.failed_starts:
                self._count_failed_starts(record)

    def _count_failed_starts(self, record: Record) -> None:
        engines = record.job.engines
        failed = {engines[forfeit.seat] for forfeit in record.forfeits if forfeit.at_start}
        for name in set(engines) - self.absent:
            self.failed_starts[name] = self.failed_starts[name] + 1 if name in failed else 0
            if self.failed_starts[name] >= MAX_FAILED_STARTS:
                self.absent |= {name}
                self.observer.warn(
                    f"{name} failed to start {MAX_FAILED_STARTS} times running, and forfeits its "
                    "other games unplayed"
                )

    def _check_programs(self, manifest: Manifest) -> None:
        for engine in manifest["engines"]:
            spec = self.plan.engines.get(engine["name"])
            if (
                spec
                and not engine["excluded"]
                and (changed := changed_files(spec, engine["files"]))
            ):
                manifest["notes"].append(
                    f"{', '.join(changed)} changed during the run, so the games of "
                    f"{spec.name} may be by two different programs."
                )
