"""From the file's `engines` and `entries` to the programs that they describe."""

import dataclasses
from collections.abc import Callable
from pathlib import Path

from arena.config.document import Document
from arena.config.model import CommonKeys, Engine
from arena.contest.hand_ins import Found, HandIns
from arena.contest.marks import without_version
from arena.errors import InputError, unknown
from arena.programs import program_for
from arena.programs.base import Program
from arena.programs.earlier import Earlier
from arena.programs.names import engine_names
from arena.results.engines import StoredEngine
from arena.results.manifest import Manifest

_SAFEGUARDS = ("memory", "sandbox", "restart", "ponder", "time")

Environment = Callable[[Manifest, StoredEngine], dict[str, str]]


def _is_bare(own: Engine) -> bool:
    """Whether it only sets keys for a program that is named elsewhere."""
    return not (own.command or own.builtin or own.entry or own.earlier_run)


def own_keys(config: CommonKeys, name: str) -> Engine:
    """What the file sets for the entry of this name."""
    return next((own for own in config.engines if own.name == name and _is_bare(own)), Engine())


def _entry(name: str, found: Found, own: Engine, config: CommonKeys) -> Program:
    return found.kind.of(name, found.sources, own, config.engine_defaults, handed_in=True)


def read_entrants(
    document: Document, config: CommonKeys, base: Path, hand_ins: HandIns, environment: Environment
) -> dict[str, Program]:
    defaults, found, roster = config.engine_defaults, dict(hand_ins.found), hand_ins.roster
    listed = {member.entrant for member in roster.members} if roster else set()
    programs: dict[str, Program] = {}
    final = any(own.earlier_run for own in config.engines)
    barred = {own.name or "": False for own in config.engines if _is_bare(own) and own.withdrawn}
    named = list(enumerate(zip(engine_names(config.engines, defaults), config.engines)))
    for place, (name, own) in named:
        added: list[Program]
        try:
            if own.earlier_run:
                added = _best_of_run(own, config, base, barred, environment)
            elif own.top:
                raise InputError("'top' is for 'from', which names an earlier run")
            elif name in listed and not _is_bare(own):
                raise InputError(f"{name!r} is also on the roster: give one of them another name")
            elif config.uploads and name in listed and own.sandbox is False:
                raise InputError("'uploads' cannot go with 'sandbox: false' for an entrant")
            elif name in found and _is_bare(own):
                added = [_entry(name, found.pop(name), own, config)]
                barred.pop(name, None)
            elif final and name in barred:
                added = []
            elif config.roster and own.name and _is_bare(own) and (name in listed or not roster):
                added = []  # it has handed nothing in yet
            elif (
                roster and own.name and _is_bare(own) and not (defaults.command or defaults.builtin)
            ):
                raise unknown("entrant", name, sorted(listed))
            else:
                added = [program_for(name, own, defaults, base)]
            for program in added:
                if programs.setdefault(program.name, program) is not program:
                    raise InputError(
                        f"two engines are named {program.name!r}: give each a 'name' of its own"
                    )
        except InputError as error:
            raise document.error(("engines", place), str(error)) from None
    for place, (name, _) in named:
        if final and barred.get(name) is False:  # a slip here would let it play after all
            raise document.error(("engines", place), str(unknown("engine", name, list(programs))))
    for name, handed_in in found.items():
        name += " (entry)" if name in programs else ""
        programs[name] = _entry(name, handed_in, Engine(), config)
    return programs


def earlier_folder(own: Engine, base: Path) -> Path:
    """Results go under the current folder, which need not be the file's."""
    path = Path(own.earlier_run or "").expanduser()
    return base / path if (base / path).exists() else path


def _best_of_run(
    own: Engine, config: CommonKeys, base: Path, barred: dict[str, bool], environment: Environment
) -> list[Program]:
    """`barred` are names to pass over, and those that this run knows are marked as found."""
    from arena.analysis.run import Run  # it loads numpy

    if own.model_fields_set - {"earlier_run", "top", "name", "options", *_SAFEGUARDS}:
        keys = ", ".join(("top", "name", "options", *_SAFEGUARDS))
        raise InputError(f"'from' takes only these keys: {keys}")
    if own.name and own.top != 1:
        raise InputError("'from' takes a 'name' only with 'top: 1'")
    run, defaults = Run(earlier_folder(own, base)), config.engine_defaults
    if not run.stored.finished:
        raise InputError(
            f"the run in {own.earlier_run} is not finished, so its best are not known: "
            "run its file to the end, without --watch"
        )
    stored = {engine.name: engine for engine in run.stored.engines}
    contest = any(engine.handed_in for engine in stored.values())
    out = {n: {n, e.entrant, without_version(e.entrant)} & {*barred} for n, e in stored.items()}
    barred.update({word: True for words in out.values() for word in words})
    if run.stored.roster:  # one may be disqualified before any version of it is taken in
        barred.update(dict.fromkeys(barred.keys() & run.stored.roster.teams().keys(), True))
    placed = [stored[name] for name in run.standings()["engine"] if not out[name]]
    placed = [engine for engine in placed if engine.handed_in or not contest]
    if own.top and own.top > len(placed):
        noun = "entries" if contest else "engines"
        raise InputError(f"'top' is {own.top}, and that run placed only {len(placed)} {noun}")
    given: dict[str, object] = {"sandbox": True} if contest else {}
    for layer in (defaults, own):
        given |= {key: getattr(layer, key) for key in layer.model_fields_set & {*_SAFEGUARDS}}
    given |= {"time": str(given["time"])} if given.get("time") else {}
    given |= {"options": {k: str(v or "") for k, v in own.options.items()}} if own.options else {}
    env = {key: str(value or "") for key, value in defaults.env.items()}
    return [
        dataclasses.replace(
            Earlier.of(engine, run.folder, environment(run.stored, engine) | env),
            name=own.name or engine.name,
            settings=engine.settings.but(**given),
        )
        for engine in placed[: own.top]
    ]
