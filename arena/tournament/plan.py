"""A tournament file, checked against the games and the file system, and ready to run."""

import contextlib
import dataclasses
import os
import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arena.config.document import Document, parse, read_text
from arena.config.labels import PlannedLabel, read_labels
from arena.config.model import CommonKeys, validate
from arena.contest.hand_ins import HandIns, by_name, by_roster
from arena.contest.roster import read_roster
from arena.errors import InputError, nearest
from arena.formats import FORMATS, format_of
from arena.identity.fingerprint import all_game_files, check_game_modules, game_code_hash
from arena.processes.launch import joined
from arena.processes.spec import EngineSpec
from arena.programs.base import Program, settings_of
from arena.referee.jobs import Setup, Timeouts
from arena.results.engines import StoredEngine
from arena.results.files import MAX_FOLDER_BYTES
from arena.results.manifest import Manifest, RunSettings, StoredAnchor
from arena.results.roster import Roster
from arena.rules.chance import derive
from arena.rules.options import plain_key
from arena.tournament.entrants import own_keys, read_entrants
from arena.version import VERSION


@dataclass
class Plan:
    name: str
    config: CommonKeys
    labels: dict[str, PlannedLabel]
    entrants: dict[str, Program]
    file: Path | None
    overrides: Mapping[str, Any] = dataclasses.field(default_factory=dict)
    document: Document = dataclasses.field(default_factory=lambda: Document(""))
    roster: Roster | None = None  # as it was read; `hand_ins` has it with its notes
    hand_ins: HandIns = dataclasses.field(default_factory=lambda: HandIns({}))

    @property
    def base(self) -> Path:
        """The folder that the file's paths start from."""
        return self.file.parent if self.file else Path.cwd()

    @property
    def roster_file(self) -> Path | None:
        named = self.config.roster
        return joined(self.base, os.path.expanduser(named)) if named else None

    def with_roster(
        self, roster: Roster, folder: Path | None, taken: Mapping[str, float]
    ) -> "Plan":
        """With each entrant's newest hand-in, counting the uploads in the run's `folder`."""
        hand_ins = by_roster(self.config.entries, self.base, roster, folder, taken)
        return _with_entrants(dataclasses.replace(self, roster=roster), hand_ins)

    def for_run(self, folder: Path | None, taken: Mapping[str, float] | None = None) -> "Plan":
        """With the roster read, which only playing needs: a student has the file without it."""
        file = self.roster_file
        return self.with_roster(read_roster(file), folder, taken or {}) if file else self

    @property
    def engines(self) -> dict[str, EngineSpec]:
        return {name: program.spec for name, program in self.entrants.items()}

    def default_folder(self) -> Path:
        safe = re.sub(r"[^\w .+=@,()-]", "_", self.name).strip(" .")
        if len(safe.encode()) > MAX_FOLDER_BYTES:
            start = safe.encode()[: MAX_FOLDER_BYTES - 7].decode(errors="ignore")
            safe = f"{start}-{derive(safe)[:6]}"
        return Path("results", safe or "run")

    def setup(self, engines: dict[str, EngineSpec], hidden: set[Path], log: bool = False) -> Setup:
        labels = {label: planned.spec for label, planned in self.labels.items()}
        timeouts = Timeouts(**self.config.timeouts.model_dump(exclude={"build"}))
        code = all_game_files(spec.game for spec in labels.values())
        secrets = tuple(map(str, hidden))
        return Setup(engines, labels, self.config.margin, timeouts, log, secrets, game_files=code)

    def draft(self) -> Manifest:
        """The manifest of a new run, before anything is known of the engines but their names."""
        config, system = self.config, FORMATS[self.config.format]
        return Manifest(
            run_id=secrets.token_hex(4),
            name=self.name,
            seed=config.seed or secrets.token_hex(16),
            arena_version=VERSION,
            file=str(self.file) if self.file else None,
            settings=RunSettings(
                format=config.format,
                rotate=config.rotate,
                margin=config.margin,
                timeouts=config.timeouts.model_dump(exclude={"build"}),
                deals=config.deals or system.default_deals,
                order=list(self.entrants)[system.seeds],
                **config.model_dump(include=set(system.Keys.model_fields)),
            ),
            anchor=StoredAnchor(**config.anchor.model_dump()) if config.anchor else None,
            events={
                label: planned.stored(game_code_hash(planned.spec.game, planned.spec.options))
                for label, planned in self.labels.items()
            },
            engines=[program.draft() for program in self.entrants.values()],
            roster=self.hand_ins.roster,
            finished=False,
            notes=[],
        )


def load_plan(path: Path, overrides: Mapping[str, Any] | None = None) -> Plan:
    """`overrides` take the place of the file's keys."""
    document = parse(read_text(path), str(path))
    if overrides and isinstance(document.data, dict):
        replaced = set(map(plain_key, overrides))
        replaced |= {"game", "games"} if replaced & {"game", "games"} else set()
        kept = {key: v for key, v in document.data.items() if plain_key(key) not in replaced}
        document.data = {**kept, **overrides}
        document.lines = {at: n for at, n in document.lines.items() if not replaced & {*at[:1]}}
    plan = make_plan(document, joined("", path))
    plan.overrides = overrides or {}
    return plan


def make_plan(document: Document, file: Path | None = None) -> Plan:
    config = validate(document)
    plan = Plan(config.name or (file.stem if file else "match"), config, {}, {}, file)
    plan.document, plan.labels = document, read_labels(document, config, plan.base)
    for planned in plan.labels.values():
        check_game_modules(planned.spec.game)
    return _with_entrants(plan, by_name([] if config.roster else config.entries, plan.base))


def _with_entrants(plan: Plan, hand_ins: HandIns) -> Plan:
    document, config, plan.hand_ins = plan.document, plan.config, hand_ins
    plan.entrants = read_entrants(document, config, plan.base, hand_ins, environment_of)
    names = list(plan.entrants)
    # An entry may be yet to come, or to go, and an anchor may be one of its versions.
    if (
        config.anchor
        and not config.takes_entries
        and {*names}.isdisjoint(_stems(config.anchor.engine))
    ):
        missing = config.anchor.engine
        raise document.error(
            ("anchor",), f"no engine is named {missing!r}{nearest(missing, names)}"
        )
    try:
        plan.entrants = {
            name: own
            if name == stands_for
            else dataclasses.replace(own, name=name, handed_in=False)
            for name, stands_for in FORMATS[config.format].contestants(names).items()
            for own in [plan.entrants[stands_for]]
        }
        if not config.takes_entries:  # entries are counted once it is known which are left out
            format_of(plan.draft()).check()
    except InputError as error:
        raise document.error(("format",), str(error)) from None
    return plan


def _stems(name: str) -> set[str]:
    return {name, name.rpartition("@")[0]}


def environment_of(manifest: Manifest, engine: StoredEngine) -> dict[str, str]:
    """Values for a stored engine's `env`: those in the file that it played under, or else ours."""
    env = dict(os.environ)
    if engine.settings.env and manifest.file:
        with contextlib.suppress(InputError):
            plan = load_plan(Path(manifest.file))
            if program := plan.entrants.get(engine.entrant):
                env |= program.env
            elif engine.handed_in:
                config = plan.config
                env |= settings_of(own_keys(config, engine.entrant), config.engine_defaults)[1]
    return env
