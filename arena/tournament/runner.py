"""Plays a plan into a folder, or goes on where an earlier run stopped."""

import contextlib
import dataclasses
import shlex
import shutil
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from arena.contest.lookalikes import lookalikes
from arena.contest.upgrade import carry_over, is_of_format_3
from arena.errors import ArenaError, InputError
from arena.formats import format_of
from arena.formats.base import Block, Format, Wait
from arena.formats.schedule import Schedule
from arena.formats.summary import Size, Stage
from arena.identity.watch import ProgramWatch
from arena.programs.python_bot import drop_pickles
from arena.referee.jobs import Dropped, Record, Reply, StartCheck, StartResult, Task, Void
from arena.results.engines import UNCHECKED, standing_versions
from arena.results.files import LIVE_FOLDER, set_aside
from arena.results.game_files import keep_game_files
from arena.results.manifest import Manifest
from arena.results.reader import reading
from arena.results.schema import FILE_NAME
from arena.results.store import Store, locked, writing
from arena.results.unplayed import dropped_note
from arena.tournament.field import Field
from arena.tournament.intake import Change, Intake, admit
from arena.tournament.machine import check_machine, worker_count
from arena.tournament.plan import Plan
from arena.tournament.preparing import PATIENCE_S, Preparer, workshop_for
from arena.tournament.resume import DifferentRunError, resumed_manifest
from arena.tournament.secrets import close_to_others, has_secrets
from arena.tournament.start_check import check_field
from arena.tournament.traffic_log import append_traffic
from arena.workers.dispatch import Dispatcher, Idle, Interrupts, Stopped
from arena.workers.local import LocalWorkers, Workers

MAX_FAILED_STARTS = 3
_MANY_DROPPED = 10  # deals. They stop the run, if they are also a fifth of it


class Progress(Protocol):
    def say(self, message: str) -> None: ...
    def warn(self, message: str) -> None: ...
    def begin(self, done: int, total: int | None, size: Size, shows_ratings: bool) -> None:
        """Called as play begins, and whenever the field changes."""

    def advance(self, records: list[Record], stage: Stage) -> None:
        """Called several times a second, with the games that were just stored."""


@dataclass(frozen=True)
class RunOptions:
    folder: Path
    fresh: bool = False
    log: bool = False
    watch: bool = False
    strict: bool = False  # refuse to resume even after a change that is only likely


class Runner:
    def __init__(self, plan: Plan, options: RunOptions, progress: Progress) -> None:
        self.plan = plan
        self.options = options
        self.progress = progress
        self.interrupts = Interrupts()
        self.began = False  # whether the store was opened
        self.told: set[str] = set()
        self.due: dict[str, None] = {}  # entrants that have changed, and are yet to be prepared
        self.intake: Intake | None = None
        self.failed_starts: Counter[str] = Counter()
        self.absent: frozenset[str] = frozenset()
        self.unanswered = 0  # games that were handed out and have not come back

    def run(self) -> bool:
        """Returns whether the tournament was played to its end."""
        options, warn = self.options, self.progress.warn
        earlier = self._earlier()
        known = earlier.engines if earlier else []
        plan = self.plan = self.plan.for_run(options.folder, known, options.fresh)
        check_machine(plan, options.folder, warn)
        with locked(options.folder), self.interrupts.listening(), contextlib.ExitStack() as stack:
            stack.callback(drop_pickles, options.folder)
            if has_secrets(plan):
                close_to_others(options.folder, warn)
            try:
                with self.interrupts.at_once():
                    self._draft(stack)
            except Stopped:
                return False
            workers = stack.enter_context(contextlib.closing(self._hire()))
            self.dispatcher = Dispatcher(workers, self.interrupts, warn)
            check_field(self.field, self.dispatcher, plan.config.on_broken == "exclude", warn)
            if self.interrupts.stopping:
                return False
            self.programs.engines_have_started(self.field.specs)
            system = format_of(self.manifest)
            for warning in system.check(declared=True):
                warn(warning)
            if options.fresh and (options.folder / FILE_NAME).exists():
                keep = {spec.copy for spec in self.field.specs.values()}
                drop_pickles(aside := set_aside(options.folder, keep))
                warn(f"the old results are now in {aside}")
            keep_game_files(self.manifest, options.folder, self.setup.game_files)
            with writing(options.folder, self.manifest, warn) as store:
                self.began = True
                try:
                    self.manifest.finished = self._play(system, store)
                finally:
                    self.programs.look_at_data(now=True)
                    workers.close()
                    self.programs.engines_have_run()
                store.sum_up()
        return self.manifest.finished

    def _earlier(self) -> Manifest | None:
        """The manifest that is in the folder. A fresh start goes on even if it is damaged."""
        folder, fresh = self.options.folder, self.options.fresh
        with contextlib.suppress(*[InputError] * fresh):
            if (folder / FILE_NAME).exists():
                with reading(folder) as reader:
                    return reader.manifest
        return None

    def _draft(self, stack: contextlib.ExitStack) -> None:
        """Get the programs ready, and the manifest to play under."""
        plan, options = self.plan, self.options
        earlier = self._earlier()  # again, now that no other run can change it
        self.manifest, changes = resumed_manifest(plan, None if options.fresh else earlier)
        self.field = Field(self.manifest, plan, options.folder, self.progress.warn)
        self.programs = ProgramWatch(self.manifest, options.folder)
        # A run that will be refused takes nothing in, and goes on only to name all that differs.
        if (hand_ins := plan.hand_ins) and not changes:
            if is_of_format_3(options.folder):
                carry_over(hand_ins, earlier.engines if earlier else [])
            hand_ins.take_in(hand_ins.delivery.files)
            self.manifest.roster = hand_ins.roster_to_store()
        if not changes:  # it comes before the builds, so that a restart keeps no hand-in waiting
            admit(plan, options.folder, options.watch)
        if plan.config.uploads:
            folder = shlex.quote(str(options.folder))
            self.progress.say(f"`arena feedback {folder} --links` lists the links to hand in by")
        shop = self.shop = workshop_for(plan, options.folder, self.progress.say)
        preparer = self.preparer = stack.enter_context(contextlib.closing(Preparer()))
        if options.watch:
            if not (self.field.has_versions and plan.file):
                raise InputError("only a ladder can be watched: give the file 'format: ladder'")
            self.intake = Intake(plan, options.folder, shop, self.manifest.engines)
            stack.callback(self.intake.close)
        live = options.folder.absolute() / LIVE_FOLDER
        shutil.rmtree(live, ignore_errors=True)
        live.mkdir(exist_ok=True)
        stack.callback(shutil.rmtree, live, ignore_errors=True)
        self.setup = dataclasses.replace(shop.setup, log=options.log, live_folder=str(live))
        preparer.begin(plan, shop, plan.entrants, self.manifest.engines)
        # Under --watch, the intake brings those that take long.
        records = preparer.take(PATIENCE_S if options.watch else None)
        self.field.adopt(plan)
        self.field.merge(records)
        changes += self.field.refusals + (self.field.doubts if options.strict else [])
        if changes:
            raise DifferentRunError(options.folder, changes)
        self._take_field()

    def _take_field(self) -> None:
        for doubt in self.field.doubts:
            self.manifest.note(doubt)
        roster = self.manifest.roster
        remarks = {*lookalikes(self.manifest.engines).values(), *(roster.notes if roster else ())}
        remarks.update(self.field.doubts, self.field.refusals)
        for remark in sorted(remarks - self.told):
            self.told.add(remark)
            self.progress.warn(remark)
        engines = self.field.by_name()
        if self.intake:
            self.intake.tell(standing_versions(self.manifest.engines).values())
        for name, spec in self.field.specs.items():
            self.programs.add(engines[name], spec)
        self.setup = dataclasses.replace(self.setup, engines=self.setup.engines | self.field.specs)

    def _hire(self) -> Workers:
        config = self.plan.config
        self.setup = dataclasses.replace(self.setup, engines=dict(self.field.specs))
        if address := config.cluster:
            from arena.workers.cluster import ClusterWorkers  # Dask is slow to load

            return ClusterWorkers(
                address, self.setup, self.manifest, self.interrupts, self.progress.warn
            )
        return LocalWorkers(
            self.setup, worker_count(self.plan), config.affinity, self.progress.warn
        )

    def _announce(self, system: Format, store: Store) -> None:
        done, left = store.count(), system.games_left(store)
        total = None if left is None else done + left
        self.progress.begin(done, total, system.size(), bool(system.shows))

    def _play(self, system: Format, store: Store) -> bool:
        system.open_ended = self.intake is not None
        self.schedule = Schedule(self.plan.labels, store)
        system.resume(store)
        self._announce(system, store)
        if self.intake:
            self.intake.start()
        if system.finished:
            return True
        for replies in self.dispatcher.run(self._tasks(system, store)):
            records = self._played(replies, system, store)
            revision = self.manifest.revision
            records = self._by_unchanged_programs(records, system)
            self._keep(records, store)
            if replies:
                system.take(store, records)
                if self.field.judge_trials(records):
                    store.save_manifest(self.manifest)
            idle = bool(self.intake) and not (self.unanswered or replies)
            if self.programs.look_at_data(idle=idle):
                store.save_manifest(self.manifest)
            self._take_in([r for r in replies if isinstance(r, StartResult)])
            if self.manifest.revision != revision:
                self._take_field()
                self.dispatcher.workers.update(self.setup)
                store.save_manifest(self.manifest)
                self._announce(system, store)
            self.progress.advance(records, system.stage)
            if system.finished:
                return True
        # A watched ladder has no end but Ctrl-C, and is finished if nothing is left to play.
        return not self.interrupts.stopping or (system.open_ended and not system.games_left(store))

    def _tasks(self, system: Format, store: Store) -> Iterator[Task | Idle]:
        steps = system.schedule(store)
        while True:
            while self.field.unchecked:
                yield StartCheck(self.field.unchecked.pop(0))
            # With no third engine, no later game could go ahead while one's service is down.
            while self.dispatcher.voids.down and len(self.field.specs) < 3:
                yield Idle.WAITING
            try:
                with self.interrupts.at_once():  # drawing tables can take long
                    step = next(steps, None)
            except Stopped:
                return
            if isinstance(step, Block):
                jobs = self.schedule.jobs(step)
                self.unanswered += len(jobs)
                for job in jobs:
                    yield job._replace(absent=self.absent) if self.absent else job
                if not jobs:
                    yield Idle.BUSY
            elif step is Wait.FOR_ALL:
                while self.unanswered:
                    yield Idle.WAITING
            elif step is Wait.A_WHILE:
                yield Idle.WAITING
            else:
                return

    def _played(self, replies: list[Reply], system: Format, store: Store) -> list[Record]:
        """The games that count. What became of the others is noted in the store."""
        for reply in replies:
            if isinstance(reply, Void):
                store.count_outage(reply.unavailable)
            elif isinstance(reply, Dropped) and reply.job.slot[:2] not in store.given_up:
                self._drop_deal(reply, store)
        ended = [reply for reply in replies if isinstance(reply, Record | Dropped)]
        self.unanswered -= len(ended)
        system.drop([reply.job for reply in ended if reply.job.slot[:2] in store.given_up])
        return [r for r in ended if isinstance(r, Record) and r.job.slot[:2] not in store.given_up]

    def _drop_deal(self, reply: Dropped, store: Store) -> None:
        table, index, _ = reply.job.slot
        games = len(self.schedule.rotations(reply.job.label, store.engines_at(table)))
        store.drop_deal(table, index, games, reply.cause)
        seated = ", ".join(reply.job.engines)
        self.progress.warn(f"{reply.job.label}: a deal of {seated} is dropped: {reply.cause}")
        count = len(store.given_up)
        if count >= _MANY_DROPPED and 4 * count * games > store.last_number():
            raise ArenaError(f"the game fails too often to judge by. {dropped_note(store)}")

    def _by_unchanged_programs(self, records: list[Record], system: Format) -> list[Record]:
        """No game is stored that a changed program may have played."""
        changed = self.programs.changed_programs({n for r in records for n in r.job.engines})
        for name, words in changed.items():
            cause = f"the program of {name} changed during the run: {', '.join(words)}"
            if not self.field.has_versions:
                raise ArenaError(
                    f"{cause}. The stored games are all from before that. Put it back to go on, "
                    "or start anew with --fresh. A file that the bot itself writes needs a name "
                    "that ends in .log."
                )
            if self.field.specs.pop(name, None):
                self.progress.warn(f"{cause}. That version plays no more")
                self.field.touch()
        if changed:
            system.drop([r.job for r in records if not changed.keys().isdisjoint(r.job.engines)])
        return [record for record in records if changed.keys().isdisjoint(record.job.engines)]

    def _take_in(self, results: list[StartResult]) -> None:
        """While a ladder is watched: new versions, and how their start-up checks came out."""
        for news in self.intake.news() if self.intake else ():
            if isinstance(news, Change):
                self.shop, self.due = news.shop, self.due | dict.fromkeys(news.entrants)
                same_entrants = news.plan.entrants == self.field.plan.entrants
                if not same_entrants or news.roster != self.manifest.roster:
                    self.manifest.roster = news.roster
                    self.field.adopt(news.plan)
            else:
                self.progress.warn(news)
        if self.due:
            due = [name for name in self.due if name in self.field.plan.entrants]
            begun = self.preparer.begin(self.field.plan, self.shop, due, self.manifest.engines)
            self.due = dict.fromkeys(name for name in due if name not in begun)
        if records := self.preparer.take(0):
            known = {engine.name: engine.problem for engine in self.manifest.engines}
            self.field.merge(records)
            for engine in self.manifest.engines:
                if engine.problem not in (None, UNCHECKED, known.get(engine.name)):
                    self.progress.warn(f"{engine.name} is left out: {engine.problem}")
        for result in results:
            self.field.checked(result)
            self.programs.engines_have_started([result.engine])
            if result.problem:
                self.progress.warn(f"{result.engine} failed the start-up check: {result.problem}")
            else:
                self.progress.say(f"{result.engine} joins")

    def _keep(self, records: list[Record], store: Store) -> None:
        if not records:
            return
        for number, record in zip(store.add(records), records):
            if self.options.log:
                heading = f"game {store.game_id(number)}: {', '.join(record.job.engines)}"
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
                self.progress.warn(
                    f"{name} failed to start {MAX_FAILED_STARTS} times running, and forfeits its "
                    "other games unplayed"
                )
