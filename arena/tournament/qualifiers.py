"""The engines that `from` takes out of an earlier run, as the versions that played there."""

import dataclasses
from collections.abc import Callable, Collection
from pathlib import Path
from typing import NamedTuple

from arena.config.model import Engine, EngineKeys
from arena.contest.hand_ins import waiting_entrants
from arena.contest.marks import without_version
from arena.errors import InputError
from arena.programs.base import Program
from arena.programs.earlier import Earlier
from arena.results.engines import StoredEngine
from arena.results.manifest import Manifest

_SAFEGUARDS = ("memory", "sandbox", "restart", "ponder", "time")

Environment = Callable[[Manifest, StoredEngine], dict[str, str]]


class Qualifiers(NamedTuple):
    programs: list[Program]
    known: set[str]  # every name by which that run knows an entrant
    teams: dict[str, list[str]]  # the ids of its entrants, if it had a roster
    doubt: str  # about the hand-ins that it has not taken in


def best_of_run(
    own: Engine,
    defaults: EngineKeys,
    base: Path,
    barred: Collection[str],
    environment: Environment,
    marking: bool = False,
) -> Qualifiers:
    """`barred` are the names to pass over."""
    from arena.analysis.run import Run  # it loads numpy

    if own.model_fields_set - {"earlier_run", "top", "name", "options", *_SAFEGUARDS}:
        keys = ", ".join(("top", "name", "options", *_SAFEGUARDS))
        raise InputError(f"'from' takes only these keys: {keys}")
    if own.name and own.top != 1:
        raise InputError("'from' takes a 'name' only with 'top: 1'")
    path = Path(own.earlier_run or "").expanduser()
    run = Run(base / path if (base / path).exists() else path)  # results go under the current one
    if not run.stored.finished:
        raise InputError(
            f"the run in {own.earlier_run} is not finished, so its best are not known: "
            "run its file to the end, without --watch"
        )
    stored = {engine.name: engine for engine in run.stored.engines}
    contest = any(engine.hand_in for engine in stored.values())
    words = {name: {name, e.entrant, without_version(e.entrant)} for name, e in stored.items()}
    placed = [stored[name] for name in run.standings()["engine"] if words[name].isdisjoint(barred)]
    placed = [engine for engine in placed if engine.hand_in or not contest][: own.top]
    given: dict[str, object] = {"sandbox": True} if contest else {}
    for layer in (defaults, own):
        given |= {key: getattr(layer, key) for key in layer.model_fields_set & {*_SAFEGUARDS}}
    given |= {"time": str(given["time"])} if given.get("time") else {}
    given |= {"options": {k: str(v or "") for k, v in own.options.items()}} if own.options else {}
    env = {key: str(value or "") for key, value in defaults.env.items()}
    programs: list[Program] = []
    with run.reader() as reader:
        for engine in placed:
            engine.build_log = reader.build_log(engine)
            program = Earlier.of(engine, run.folder, environment(run.stored, engine) | env)
            name, settings = own.name or engine.name, engine.settings.but(**given)
            programs.append(dataclasses.replace(program, name=name, settings=settings))
    teams = run.stored.roster.teams() if run.stored.roster else {}
    waiting = ", ".join(sorted(waiting_entrants(run.stored, run.folder).difference(barred)))
    doubt = (
        waiting and f"the run in {own.earlier_run} has not taken in the newest hand-in of {waiting}"
    )
    return Qualifiers(programs, set(teams).union(*words.values()), teams, doubt)
