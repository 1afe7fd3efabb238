"""The engines that `from` takes out of an earlier run, as the versions that played there."""

import dataclasses
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import NamedTuple, Self

from arena.config.model import Engine, EngineKeys
from arena.contest.hand_ins import waiting_entrants
from arena.contest.marks import NO_PROGRAM, is_final, without_version
from arena.errors import InputError
from arena.programs.base import Program
from arena.programs.earlier import Earlier
from arena.results.engines import (
    HandIn,
    StoredEngine,
    newest_versions,
    standing_versions,
)
from arena.results.manifest import Manifest

_SAFEGUARDS = ("memory", "sandbox", "restart", "ponder", "time")
_NOT_TAKEN_IN = "a later hand-in waits: run the ladder's file again, and then this one"

Environment = Callable[[Manifest, StoredEngine], dict[str, str]]


class Qualifiers(NamedTuple):
    programs: list[Program]
    known: set[str]  # every name by which that run knows an entrant
    teams: dict[str, list[str]]  # the ids of its entrants, if it had a roster
    doubt: str  # about the hand-ins that it has not taken in


class _Marked(Earlier):
    """An entrant of a marking run. Like any hand-in, its faults cost it alone, and its first copy
    plays on. One that cannot play is there too, so that its marks say why."""

    handed_in = True

    @classmethod
    def of(cls, engine: StoredEngine, run_folder: Path, env: Mapping[str, str]) -> Self:
        if not (engine.excluded or engine.withdrawn):
            return super().of(engine, run_folder, env)
        engine.stored_copy = ""
        program = cls(
            name="", settings=engine.settings, env={}, stored=engine, run_folder=run_folder
        )
        return dataclasses.replace(program, withdrawn=engine.withdrawn)

    def draft(self) -> StoredEngine:
        return super().draft().model_copy(update={"status": "withdrawn"} if self.withdrawn else {})


def _whole_class(
    manifest: Manifest, barred: Collection[str], waiting: Collection[str]
) -> list[StoredEngine]:
    """A record for each entrant from which anything came."""
    newest = newest_versions(manifest.engines)
    entries = [engine for engine in standing_versions(manifest.engines).values() if engine.hand_in]
    for engine in entries:
        if engine.hand_in and not (engine.problem or engine.withdrawn):
            refused = engine.reason(newest[engine.entrant])
            engine.hand_in.passed_over = _NOT_TAKEN_IN if engine.entrant in waiting else refused
    for name, came in manifest.roster.no_program.items() if manifest.roster else ():
        entries.append(StoredEngine(name=name, entrant=name, kind="entry", hand_in=HandIn()))
        entries[-1].problem = NO_PROGRAM.format(came)
    for engine in entries:
        if not _words(engine).isdisjoint(barred):
            engine.status = "withdrawn"
    return entries


def _words(engine: StoredEngine) -> set[str]:
    return {engine.name, engine.entrant, without_version(engine.entrant)}


def best_of_run(
    own: Engine,
    defaults: EngineKeys,
    base: Path,
    barred: Collection[str],
    environment: Environment,
    marking: bool,
) -> Qualifiers:
    """`barred` are the names to pass over. A `marking` run takes every entrant, as itself."""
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
    stored = {engine.name: engine for engine in standing_versions(run.stored.engines).values()}
    contest = any(engine.hand_in for engine in stored.values())
    marking, final = marking and contest, is_final(run.stored)
    waiting = sorted(waiting_entrants(run.stored, run.folder).difference(barred))
    if marking and not own.top:
        placed = _whole_class(run.stored, barred, waiting)
    else:
        placed = [stored[name] for name in run.standings()["engine"] if name in stored]
        placed = [e for e in placed if _words(e).isdisjoint(barred) and (e.hand_in or not contest)]
    given: dict[str, object] = {"sandbox": True} if contest else {}
    for layer in (defaults, own):
        given |= {key: getattr(layer, key) for key in layer.model_fields_set & {*_SAFEGUARDS}}
    given |= {"time": str(given["time"])} if given.get("time") else {}
    given |= {"options": {k: str(v or "") for k, v in own.options.items()}} if own.options else {}
    env = {key: str(value or "") for key, value in defaults.env.items()}
    programs: list[Program] = []
    with run.reader() as reader:
        for engine in placed[: own.top]:
            engine.build_log = reader.build_log(engine) if engine.name in stored else ""
            entrant = without_version(engine.entrant) if final else engine.entrant
            kind, name = (_Marked, entrant) if marking else (Earlier, engine.name)
            program = kind.of(engine, run.folder, environment(run.stored, engine) | env)
            name, settings = own.name or name, engine.settings.but(**given)
            programs.append(dataclasses.replace(program, name=name, settings=settings))
    teams = run.stored.roster.teams() if run.stored.roster else {}
    names = ", ".join(waiting)
    doubt = names and f"the run in {own.earlier_run} has not taken in the newest hand-in of {names}"
    return Qualifiers(programs, set(teams).union(*map(_words, run.stored.engines)), teams, doubt)
