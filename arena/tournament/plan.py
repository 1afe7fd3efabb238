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
from arena.config.format_keys import FORMAT_KEYS
from arena.config.labels import PlannedLabel, read_labels
from arena.config.model import CommonKeys, Engine, validate
from arena.contest.downloads import sort_out
from arena.contest.hand_ins import HandIns, look_at
from arena.contest.roster import id_key, read_roster
from arena.contest.upgrade import check_upgrade, is_of_format_3
from arena.errors import InputError, nearest
from arena.formats import FORMATS, format_of
from arena.games.registry import remember_file
from arena.identity.fingerprint import all_game_files, check_game_modules, game_code_hash
from arena.processes.launch import joined
from arena.processes.spec import EngineSpec
from arena.programs.base import Program, settings_of
from arena.programs.names import engine_names
from arena.referee.jobs import Setup, Timeouts
from arena.results.engines import StoredEngine
from arena.results.files import MAX_FOLDER_BYTES
from arena.results.manifest import Manifest, RunSettings, StoredAnchor
from arena.results.roster import Roster
from arena.rules.chance import derive
from arena.rules.options import plain_key
from arena.tournament.entrants import is_bare, read_entrants
from arena.tournament.qualifiers import Qualifiers, best_of_run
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
    qualifiers: dict[int, Qualifiers] = dataclasses.field(default_factory=dict)
    hand_ins: HandIns | None = None  # until `for_run`, and where the file takes no entries

    @property
    def base(self) -> Path:
        """The folder that the file's paths start from."""
        return self.file.parent if self.file else Path.cwd()

    @property
    def roster_file(self) -> Path | None:
        keys = self.config.roster
        return joined(self.base, os.path.expanduser(keys.file)) if keys else None

    @property
    def roster(self) -> Roster | None:
        return self.hand_ins.roster if self.hand_ins else None

    @property
    def has_entries(self) -> bool:
        """Whether hand-ins play, either its own or those that it takes from an earlier run."""
        return self.config.takes_entries or any(p.draft().hand_in for p in self.entrants.values())

    def for_run(
        self,
        folder: Path,
        known: list[StoredEngine],
        fresh: bool = False,
        roster: Roster | None = None,
    ) -> "Plan":
        """With the roster and the entries, which only playing needs: a student lacks them.

        `known` are the versions in the run's folder, and a `roster` stands in for the file's.
        Nothing is written.
        """
        if not self.config.takes_entries:
            return self
        if not roster and self.config.roster and self.roster_file:
            roster = read_roster(self.roster_file, self.config.roster)
        delivery = sort_out(self.config.entries, self.base, roster)
        hand_ins = look_at(folder, self.base, roster, delivery, known, fresh)
        if is_of_format_3(folder) and not fresh:
            check_upgrade(hand_ins, self.config)
        teams = roster.teams() if roster else {}
        for name, ids in (team for one in self.qualifiers.values() for team in one.teams.items()):
            if {*map(id_key, ids)}.isdisjoint(map(id_key, teams.get(name, ids))):
                raise InputError(
                    f"the roster gives the name {name!r} to {teams[name][0]}, but in the earlier "
                    f"run it was that of {ids[0]}. Use the roster of that run"
                )
        return _with_entrants(dataclasses.replace(self, hand_ins=hand_ins))

    @property
    def engines(self) -> dict[str, EngineSpec]:
        return {name: program.spec for name, program in self.entrants.items()}

    def default_folder(self) -> Path:
        safe = re.sub(r"[^\w .+=@,()-]", "_", self.name).strip(" .")
        if len(safe.encode()) > MAX_FOLDER_BYTES:
            start = safe.encode()[: MAX_FOLDER_BYTES - 7].decode(errors="ignore")
            safe = f"{start}-{derive(safe)[:6]}"
        return Path("results", safe or "run")

    def setup(self, hidden: set[Path]) -> Setup:
        labels = {label: planned.spec for label, planned in self.labels.items()}
        timeouts = Timeouts(**self.config.timeouts.model_dump(exclude={"build"}))
        code = all_game_files(spec.game for spec in labels.values())
        margin, secrets = self.config.margin, tuple(map(str, hidden))
        return Setup(self.engines, labels, margin, timeouts, secrets=secrets, game_files=code)

    def draft(self) -> Manifest:
        """The manifest of a new run, before anything is known of the engines but their names."""
        config, system = self.config, FORMATS[self.config.format]
        for planned in self.labels.values():
            if planned.source:  # a run that was read since may have named its own copy
                remember_file(planned.spec.game, planned.source)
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
                **config.model_dump(include=set(FORMAT_KEYS[config.format].model_fields)),
            ),
            anchor=StoredAnchor(**config.anchor.model_dump()) if config.anchor else None,
            events={
                label: planned.stored(game_code_hash(planned.spec.game, planned.spec.options))
                for label, planned in self.labels.items()
            },
            engines=[program.draft() for program in self.entrants.values()],
            roster=self.hand_ins.roster_to_store() if self.hand_ins else None,
            finished=False,
            notes=[],
        )


def _read_document(path: Path, overrides: Mapping[str, Any] | None = None) -> Document:
    document = parse(read_text(path), str(path))
    if overrides and isinstance(document.data, dict):
        replaced = set(map(plain_key, overrides))
        replaced |= {"game", "games"} if replaced & {"game", "games"} else set()
        kept = {key: v for key, v in document.data.items() if plain_key(key) not in replaced}
        document.data = {**kept, **overrides}
        document.lines = {at: n for at, n in document.lines.items() if not replaced & {*at[:1]}}
    return document


def load_plan(path: Path, overrides: Mapping[str, Any] | None = None) -> Plan:
    """`overrides` take the place of the file's keys."""
    plan = make_plan(_read_document(path, overrides), joined("", path))
    plan.overrides = overrides or {}
    return plan


def make_plan(document: Document, file: Path | None = None) -> Plan:
    config = validate(document)
    plan = Plan(config.name or (file.stem if file else "match"), config, {}, {}, file)
    plan.document, plan.labels = document, read_labels(document, config, plan.base)
    for planned in plan.labels.values():
        check_game_modules(planned.spec.game)
    barred = {own.name for own in config.engines if own.name and own.withdrawn and is_bare(own)}
    marking = config.format == "marking"
    for place, own in enumerate(config.engines):
        try:
            if own.earlier_run:
                plan.qualifiers[place] = best_of_run(
                    own, config.engine_defaults, plan.base, barred, environment_of, marking
                )
        except InputError as error:
            raise document.error(("engines", place), str(error)) from None
    plan = _with_entrants(plan)
    for place, planned in enumerate(plan.labels.values()):
        if planned.game.guessable and plan.has_entries:
            raise document.error(
                ("games", place) if config.games else ("game",),
                f"{planned.spec.game} has so few seeds that an entry could find the deal by trying "
                "them all. Choose another game, or list programs that you trust under 'engines'",
            )
    return plan


def _with_entrants(plan: Plan) -> Plan:
    document, config = plan.document, plan.config
    plan.entrants = read_entrants(document, config, plan.base, plan.qualifiers, plan.hand_ins)
    if config.takes_entries and not plan.hand_ins:
        return plan
    names = list(plan.entrants)
    # An entry may be yet to come, or to go, and an anchor may be one of its versions.
    anchor = config.anchor.engine if config.anchor and not config.takes_entries else None
    if anchor is not None and anchor not in names and anchor.rpartition("@")[0] not in names:
        raise document.error(("anchor",), f"no engine is named {anchor!r}{nearest(anchor, names)}")
    try:
        plan.entrants = {
            name: dataclasses.replace(plan.entrants[stands_for], name=name)
            for name, stands_for in FORMATS[config.format].contestants(names).items()
        }
        if not config.takes_entries:  # entries are counted once it is known which are left out
            format_of(plan.draft()).check()
    except InputError as error:
        raise document.error(("format",), str(error)) from None
    return plan


def environment_of(manifest: Manifest, engine: StoredEngine) -> dict[str, str]:
    """Values for a stored engine's `env`: those in the file that it played under, or else ours."""
    env = dict(os.environ)
    if engine.settings.env and manifest.file:
        with contextlib.suppress(InputError):
            config = validate(_read_document(Path(manifest.file)))
            listed = zip(engine_names(config.engines, config.engine_defaults), config.engines)
            own = dict(listed).get(engine.entrant, Engine())
            env |= settings_of(own, config.engine_defaults)[1]
    return env
