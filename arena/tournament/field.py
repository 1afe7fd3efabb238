"""Which engines play, and as which versions. It keeps the manifest's list of engines."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

from arena.config.format_keys import LadderKeys
from arena.config.model import ProgramKeys
from arena.contest.lookalikes import borrowed
from arena.errors import InputError
from arena.formats import format_of
from arena.formats.base import own_keys
from arena.identity.watch import reclaim_outputs
from arena.processes.launch import doubt_about_program
from arena.processes.spec import EngineSpec
from arena.programs.base import Program
from arena.programs.earlier import launch_again
from arena.referee.jobs import Record, StartResult
from arena.results.engines import (
    GAVE_WAY,
    ORGANISERS_KEYS,
    UNCHECKED,
    StoredEngine,
    standing_versions,
)
from arena.results.manifest import Manifest
from arena.tournament.plan import Plan
from arena.tournament.resume import differences

TRIAL_GAMES = 6  # a version that forfeits so many, and finishes none, gives way
_OWN_KEYS = set(ProgramKeys.model_fields)


class Field:
    def __init__(
        self, manifest: Manifest, plan: Plan, folder: Path, warn: Callable[[str], None]
    ) -> None:
        self.manifest = manifest
        self.plan = plan
        self.folder = folder
        self.warn = warn
        system = format_of(manifest)
        self.has_versions, self.keeps_old = system.has_versions, system.keeps_old_versions
        self.takes_version = system.takes_version
        self.may_join = not manifest.engines or system.takes_latecomers()
        self.specs: dict[str, EngineSpec] = {}  # of all that may be asked to play
        self.offered: set[str] = set()  # the entrants that were last taken in as a new record
        self.unchecked: list[str] = []  # engines that are due a start-up check
        self.refusals: list[str] = []  # why the run cannot go on with these engines
        self.doubts: list[str] = []
        self.withdrawn = {engine.entrant for engine in manifest.engines if engine.withdrawn}

    def by_name(self) -> dict[str, StoredEngine]:
        return {engine.name: engine for engine in self.manifest.engines}

    def _versions(self) -> defaultdict[str, list[StoredEngine]]:
        versions = defaultdict(list)
        for engine in self.manifest.engines:
            versions[engine.entrant].append(engine)
        return versions

    def adopt(self, plan: Plan) -> None:
        """Take in who the entrants are. Their programs follow, through `merge`."""
        self.plan = plan
        for name, own in self._versions().items():
            program = plan.entrants.get(name)
            if program is None:
                self._lose(own)
            elif program.withdrawn:
                self.withdrawn.add(name)
            else:
                self.withdrawn.discard(name)
                for engine in own if program.home else ():
                    if not os.path.isdir(engine.folder):  # the project was moved
                        engine.folder = program.home
                    if changed := ", ".join(reclaim_outputs(engine, program.home)):
                        self.warn(
                            f"{changed} changed after {engine.name} last played here. If the bot "
                            "wrote it, delete or empty it, or have its name end in .log"
                        )
                if program.handed_in or program.is_range:  # it plays on while the next is built
                    self._play_old(own)
        self.touch()

    def merge(self, records: Iterable[StoredEngine]) -> None:
        """Take in programs as they were prepared, in turn."""
        places = {name: place for place, name in enumerate(self.plan.entrants)}
        # They come as their threads end, and join in the order of the file.
        for now in sorted(records, key=lambda record: places.get(record.entrant, 0)):
            program = self.plan.entrants.get(now.entrant)
            own = [engine for engine in self.manifest.engines if engine.entrant == now.entrant]
            if program is None or (program.withdrawn and own):
                continue
            if now.withdrawn:
                self.withdrawn.add(now.entrant)
            standing = standing_versions(own).get(now.entrant)
            is_other = standing and standing.stored_copy != now.stored_copy
            if self.has_versions or (is_other and self.takes_version(now)):
                self._merge_version(program, now, own)
            else:
                self._merge_only_version(program, now, standing)
        self.touch()

    def touch(self) -> None:
        """Work out which versions play."""
        newest = {e.entrant: e for e in self.manifest.engines if not e.problem}
        for engine in self.manifest.engines:
            superseded = engine is not newest.get(engine.entrant) and not self.keeps_old
            out = self.has_versions and (engine.problem or engine.name not in self.specs)
            if engine.entrant in self.withdrawn:
                engine.status = "withdrawn"
            elif engine.excluded:
                engine.status = "excluded"
            else:
                engine.status = "replaced" if superseded or out else "active"
        self.manifest.revision += 1

    def _lose(self, versions: list[StoredEngine]) -> None:
        engine = versions[-1]
        if self.has_versions:
            self.withdrawn.add(engine.entrant)
        elif engine.status == "active" and engine.hand_in and not engine.settings.env:
            self.warn(f"{engine.name} is no longer among the entries, and its copy plays on")
            self._must_play(engine)
        elif engine.status == "active":
            hint = "to keep its games and go on, give it 'withdrawn: true'"
            self.refusals.append(f"engine {engine.name!r} is gone: {hint}")

    def _admit(self, now: StoredEngine, place: StoredEngine | None, version: int = 1) -> None:
        """Add a record, or put it in the `place` of one that never played."""
        record = now.model_copy(update={"version": version, "added": (place or now).added})
        record.first_forfeits = 0 if version > 1 else None
        self.offered.add(record.entrant)
        if version > 1 or (self.has_versions and record.kind != "builtin"):
            record.name = f"{record.entrant}@{version}"
        engines = self.manifest.engines
        if place is None:
            engines.append(record)
        else:
            engines[engines.index(place)] = record
        if not record.excluded:
            record.problem = UNCHECKED
            try:
                self._play(record)
            except InputError as error:  # it has changed again already
                record.problem = str(error)

    def _play(self, engine: StoredEngine) -> None:
        """Under the organiser's present keys. Raises `InputError` if it is no longer to be had."""
        program = self.plan.entrants.get(engine.entrant)
        if program:
            limits = program.settings.model_dump(include=ORGANISERS_KEYS)
        else:
            limits = {"sandbox": self.plan.config.engine_defaults.sandbox is not False}
        engine.settings = engine.settings.but(**limits)
        engine.way = engine.folder and os.path.relpath(engine.folder, self.folder.resolve())
        spec = launch_again(engine, self.folder, program.env if program else {})
        if engine.hand_in and engine.hand_in.borrows is None:
            engine.hand_in.borrows = borrowed(Path(spec.folder))
        if engine.name not in self.specs or engine.excluded:
            self.unchecked.append(engine.name)
            if doubt := doubt_about_program(spec):
                self.warn(f"{engine.name}: {doubt}")
        self.specs[engine.name] = spec

    def _must_play(self, engine: StoredEngine) -> None:
        try:
            self._play(engine)
        except InputError as error:
            self.refusals.append(str(error))

    def _play_old(self, versions: list[StoredEngine]) -> None:
        """Those of an entrant's good versions that should play on, as far as they still can."""
        good = [engine for engine in versions if not engine.problem]
        for engine in good if self.keeps_old else good[-1:]:
            try:
                self._play(engine)
            except InputError as error:
                self.specs.pop(engine.name, None)
                if engine.stored_copy and self.keeps_old and not engine.replaced:
                    self.warn(f"{error}. That version plays no more")

    def _is_same(self, program: Program, engine: StoredEngine, now: StoredEngine) -> bool:
        old, new = (e.settings.model_dump(exclude=ORGANISERS_KEYS) for e in (engine, now))
        return old == new and engine.commit == now.commit and not program.changes(engine, now)

    def _offer_again(self, engine: StoredEngine, now: StoredEngine) -> None:
        """A version keeps the facts of the first hand-in that brought it, but for the deadline."""
        engine.offered = max(engine.offered, now.offered)
        if engine.hand_in and now.hand_in:
            engine.hand_in.deadline = now.hand_in.deadline
            if engine.source == now.source and not engine.hand_in.dated:  # older stores lack it
                engine.hand_in.dated = now.hand_in.dated

    def _go_on(self, engine: StoredEngine, now: StoredEngine) -> None:
        """It is certainly or probably the same program."""
        if engine.is_entry:  # the files that it is given may have moved
            engine.fingerprint = now.fingerprint
        elif likely := engine.fingerprint.go_on_as(now.fingerprint):
            shown = ", ".join(likely[:5]) + (" and more" if likely[5:] else "")
            self.doubts.append(
                f"{shown} changed between two sittings of the run, so the games of {engine.name} "
                "may be by two different programs."
            )
        engine.folder, engine.stored_copy, engine.paths = now.folder, now.stored_copy, now.paths
        self._must_play(engine)

    def _merge_only_version(
        self, program: Program, now: StoredEngine, engine: StoredEngine | None
    ) -> None:
        name = now.name
        if engine:
            self._offer_again(engine, now)
        if engine is None or engine.excluded:
            if self.may_join:
                self._admit(now, engine, engine.version if engine else 1)
            elif engine is None and program.handed_in:
                now.problem = "it came after the start, and this format takes no latecomers"
                self._admit(now, None)
            elif engine is None:
                self.refusals.append(f"engine {name!r} is new, and this run takes no latecomers")
            return
        skipped = ORGANISERS_KEYS | (_OWN_KEYS if program.handed_in else set())
        old, new = (e.settings.model_dump(exclude=skipped) for e in (engine, now))
        self.refusals += differences(f"engine {name!r}", old, new)
        if program.handed_in and engine.hand_in:
            engine.hand_in.passed_over = now.hand_in.passed_over if now.hand_in else None
            if not self._is_same(program, engine, now):
                engine.hand_in.passed_over = f"a later hand-in, {now.source}, does not play"
                self.warn(
                    f"{name} has changed since the run began, and its copy from then plays on. "
                    "Only a ladder takes new versions, and a marking run one that met its "
                    "entrant's deadline, once that has passed"
                )
            self._must_play(engine)
        elif now.excluded:
            self.refusals.append(f"engine {name!r}: {now.excluded}")
        elif changes := program.changes(engine, now):
            self.refusals += [f"the program of engine {name!r} has changed: {w}" for w in changes]
        elif old == new:
            self._go_on(engine, now)

    def _merge_version(
        self, program: Program, now: StoredEngine, versions: list[StoredEngine]
    ) -> None:
        number = len(versions) + 1
        versions = [one for one in versions if one.commit == now.commit or not program.is_range]
        good = [engine for engine in versions if not engine.problem]
        unchanged = bool(good) and not now.excluded and self._is_same(program, good[-1], now)
        if unchanged:
            self._go_on(good[-1], now)
            self._offer_again(good[-1], now)
        self._play_old(versions)
        if unchanged:
            return
        last = versions[-1] if versions else None
        if last and last.problem and self._is_same(program, last, now):
            self._offer_again(last, now)
            if last.excluded:
                self._admit(now, last, last.version)  # another try
        else:
            self._admit(now, None, number)

    def checked(self, result: StartResult) -> None:
        """An engine that has played stays in, even if it fails now, and forfeits if it must."""
        engine = self.by_name()[result.engine]
        if result.advice:
            self.warn(f"{engine.name}: {result.advice}")
        if result.problem is None:
            handshake = result.handshake
            engine.problem = None if engine.excluded else engine.problem
            engine.identity, engine.wants = handshake.name, handshake.wants
            engine.declared = list(handshake.options.values())
        elif engine.excluded:
            engine.problem = result.problem
        self.touch()

    def judge_trials(self, records: Iterable[Record]) -> bool:
        """A new version that forfeits all its first games gives way to the last good one.

        Returns whether the manifest has changed.
        """
        engines, changed = self.manifest.engines, False
        on_trial = {e.name: e for e in engines if e.first_forfeits is not None and not e.problem}
        for record in records if on_trial else ():
            games = min(TRIAL_GAMES, own_keys(LadderKeys, self.plan.config).ladder.games)
            names = record.job.engines
            forfeited = {names[f.seat] for f in record.forfeits if f.kind != "resign"}
            for engine in [on_trial[name] for name in set(names) if name in on_trial]:
                if engine.name in forfeited:
                    engine.first_forfeits = (engine.first_forfeits or 0) + 1
                    if engine.first_forfeits >= games:
                        self._give_way(on_trial.pop(engine.name))
                elif not record.forfeits:  # or it may not have had to move
                    on_trial.pop(engine.name).first_forfeits = None
                changed = True
        return changed

    def _give_way(self, engine: StoredEngine) -> None:
        others = [e for e in self.manifest.versions(engine.entrant) if e is not engine]
        engine.first_forfeits = None
        self._play_old(others)
        before = [e for e in others if not e.problem][-1:]
        if before and before[0].name in self.specs:
            engine.problem = GAVE_WAY
            self.warn(f"{engine.name} forfeited all its first games, so {before[0].name} plays on")
        self.touch()
