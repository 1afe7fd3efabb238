"""A tournament file, checked against the games and the file system, and ready to run."""

import hashlib
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arena.errors import InputError, nearest
from arena.games.registry import find_spec
from arena.referee.jobs import EngineSpec, Event
from arena.referee.launch import PYTHON, builtin_command
from arena.referee.openings import listed_opening
from arena.results.schema import StoredEvent
from arena.rules.game import Game
from arena.tournament.config import Engine, GameEntry, Openings, Tournament, validate
from arena.tournament.document import Document, Where, parse, read_text
from arena.tournament.formats import FORMATS
from arena.tournament.formats.base import Terms

DEFAULT_DEALS = 10
MAX_OPENINGS_BYTES = 10_000_000


@dataclass
class PlannedEvent:
    event: Event
    rules: Game
    openings: list[str]

    def stored(self) -> StoredEvent:
        event, lines = self.event, "\n".join(self.openings)
        openings = f"{event.random_opening} random moves" if event.random_opening else None
        if lines:
            digest = hashlib.sha256(lines.encode()).hexdigest()[:16]
            openings = f"{len(self.openings)} lines ({digest})"
        return {
            "game": event.game,
            "players": event.players,
            "options": event.options,
            "sides": self.rules.sides,
            "time": str(event.time),
            "openings": openings,
        }


@dataclass
class Plan:
    name: str
    config: Tournament
    events: dict[str, PlannedEvent]
    engines: dict[str, EngineSpec]
    engine_settings: dict[str, dict[str, Any]]  # as stored; they survive a move of the folder
    file: Path | None

    @property
    def deals(self) -> int | None:
        return self.config.deals or (None if self.config.format == "sprt" else DEFAULT_DEALS)

    def terms(self, entrants: list[str], seed: str) -> Terms:
        config = self.config
        return Terms(
            entrants=entrants,
            sides={label: planned.rules.side_count() for label, planned in self.events.items()},
            seed=seed,
            deals=self.deals,
            rotate=config.rotate,
            rounds=config.rounds,
            tables=config.tables,
            tiebreak_deals=config.tiebreak_deals,
        )

    def default_folder(self) -> Path:
        safe = re.sub(r"[^\w .+=@,()-]", "_", self.name).strip(" .")
        return Path("results", safe or "run")


def load_plan(path: Path) -> Plan:
    return make_plan(parse(read_text(path), str(path)), path.absolute())


def make_plan(document: Document, file: Path | None = None) -> Plan:
    config = validate(document)
    base = file.parent if file else Path.cwd()
    plan = Plan(config.name or (file.stem if file else "match"), config, {}, {}, {}, file)
    for place, entry in enumerate(config.games or [GameEntry(game=config.game or "")]):
        where: Where = ("games", place) if config.games else ()
        planned = _event(document, config, entry, where, base)
        label = planned.event.label
        if label in plan.events:
            raise document.error(where, f"two games are labelled '{label}': give each a 'label'")
        plan.events[label] = planned
    for place, engine in enumerate(config.engines):
        try:
            _add_engine(plan, engine, base)
        except InputError as error:
            raise document.error(("engines", place), str(error)) from None
    names = list(plan.engines)
    if config.anchor and config.anchor.engine not in names:
        missing = config.anchor.engine
        raise document.error(
            ("anchor",), f"no engine is named {missing!r}{nearest(missing, names)}"
        )
    try:
        FORMATS[config.format](plan.terms(names, ""))
    except InputError as error:
        raise document.error(("format",), str(error)) from None
    return plan


def _event(
    document: Document, config: Tournament, entry: GameEntry, where: Where, base: Path
) -> PlannedEvent:
    players = config.players if entry.players is None else entry.players
    options = entry.options or config.options
    blamed: Where = ("game",)
    try:
        spec = find_spec(entry.game)
        for name, value in options.items():
            blamed = ("options", name)
            spec.read_options({name: value})
        blamed = ("options",) if players in spec.players else ("players",)
        rules = spec.load(players, options)
    except InputError as error:
        named = re.match(r"option '(\w+)'", str(error))
        blamed = ("options", named[1]) if named else blamed
        raise document.error((*where, *blamed), str(error)) from None
    owner = entry if "openings" in entry.model_fields_set else config
    openings = owner.openings or Openings(random=0)
    try:
        lines = (
            read_openings(base / Path(openings.file).expanduser(), rules) if openings.file else []
        )
    except InputError as error:
        raise document.error((*(where if entry.openings else ()), "openings"), str(error)) from None
    time = entry.time or config.time
    event = Event(
        entry.label or spec.id, spec.id, players, rules.options, time, openings.random or 0
    )
    return PlannedEvent(event, rules, lines)


def read_openings(path: Path, rules: Game) -> list[str]:
    if rules.hidden:
        raise InputError(
            f"the legal moves of {rules.id} depend on the deal, so it takes no openings file; "
            "use 'openings: {random: N}'"
        )
    start, openings = rules.start(""), []
    for number, line in enumerate(read_text(path, MAX_OPENINGS_BYTES).split("\n"), 1):
        words = [word.strip(",;") for word in line.partition("#")[0].split()]
        try:
            moves = listed_opening(start, " ".join(words))
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
        if moves:
            end = start.copy()
            for move in moves:
                end.apply(move)
            if end.outcome is not None:
                raise InputError(f"{path}, line {number}: this opening ends the game")
            openings.append(" ".join(map(rules.text, moves)))
    if not openings:
        raise InputError(f"{path} has no openings")
    return openings


def default_name(command: list[str]) -> str:
    """The script's name if the command has one, or else the program's."""
    scripts = [word for word in command if re.search(r"\.(py|js|mjs|jar|java|sh|rb|pl)$", word)]
    return Path(scripts[0]).stem if scripts else Path(command[0]).name.strip("{}")


def _add_engine(plan: Plan, own: Engine, base: Path) -> None:
    defaults = plan.config.engine_defaults
    inherited = defaults.model_fields_set - own.model_fields_set
    if own.builtin or own.command:
        inherited -= {"builtin", "command"}
    if own.builtin:
        inherited -= {"protocol", "init"}
    engine = own.model_copy(update={key: getattr(defaults, key) for key in inherited})
    if bool(engine.builtin) == bool(engine.command):
        raise InputError("an engine needs either 'builtin' or 'command'")
    if engine.protocol == "gtp" and (engine.builtin or own.options):
        raise InputError("'protocol: gtp' takes a 'command', and 'init' in place of 'options'")
    if own.init and engine.protocol != "gtp":
        raise InputError("'init' is for 'protocol: gtp'")
    name = engine.name or engine.builtin or default_name(engine.command or [PYTHON])
    if name in plan.engines:
        raise InputError(f"two engines are named {name!r}: give each a 'name' of its own")
    options = {key: value or "" for key, value in {**defaults.options, **own.options}.items()}
    env = {key: value or "" for key, value in {**defaults.env, **own.env}.items()}
    if not all(re.fullmatch("[^=\0]+", key) for key in env):
        raise InputError("'env' takes names and values, as in {THREADS: 1}")
    folder = Path(os.path.normpath(base / os.path.expanduser(engine.dir or ".")))
    command = list(engine.command or builtin_command(engine.builtin or ""))
    if os.sep in command[0] and not os.path.exists(folder / command[0]):  # noqa: SIM102
        if os.path.exists(base / command[0]):
            command[0] = os.path.join(os.path.relpath(base, folder), command[0])
    plan.engines[name] = EngineSpec(
        name=name,
        command=tuple(command),
        # A built-in bot needs no files, so it runs on a cluster without a shared folder.
        folder=os.sep if engine.builtin else str(folder),
        builtin=engine.builtin,
        options=options,
        env=env,
        time=engine.time,
        protocol=engine.protocol,
        init=tuple(engine.init),
        restart=engine.restart,
        memory=engine.memory,
        sandbox=engine.sandbox,
    )
    # The environment may hold keys, and a store gets passed round.
    digests = {key: hashlib.sha256(value.encode()).hexdigest()[:12] for key, value in env.items()}
    plan.engine_settings[name] = {
        **engine.model_dump(exclude={"name", "time"}),
        "options": options,
        "env": digests,
        "time": str(engine.time) if engine.time else None,
    }
