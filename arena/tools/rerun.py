"""Plays one stored game again, into a run of its own."""

import dataclasses
import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from arena.config.model import Engine, EngineKeys
from arena.errors import InputError, unknown
from arena.formats import FORMATS
from arena.formats.round_robin import RoundRobin
from arena.identity.fingerprint import all_game_files
from arena.processes.spec import EngineSpec
from arena.programs import program_for
from arena.programs.base import env_hashes
from arena.programs.earlier import launch_again
from arena.programs.workshop import Workshop
from arena.protocol.time_control import parse_time_control
from arena.referee import single
from arena.referee.jobs import Job, LabelSpec, Setup, Slot, Timeouts
from arena.results.engines import StoredEngine
from arena.results.manifest import Manifest
from arena.results.reader import reading
from arena.results.schema import FILE_NAME, PROGRAMS
from arena.results.store import locked, writing
from arena.tournament.plan import environment_of
from arena.tournament.secrets import close_to_others

_BUILD_S = 120


def stored_setup(manifest: Manifest, engines: dict[str, EngineSpec], *hidden: Path) -> Setup:
    """The setup that a run was played under. Its openings come with each job."""
    labels = {
        label: LabelSpec(
            label, spec.game, spec.players, spec.options, parse_time_control(spec.time)
        )
        for label, spec in manifest.labels.items()
    }
    code = all_game_files(spec.game for spec in labels.values())
    paths = [*(str(path.resolve()) for path in hidden), *filter(None, [manifest.file])]
    settings = manifest.settings
    return Setup(
        engines,
        labels,
        settings.margin,
        Timeouts(**settings.timeouts),
        False,
        tuple(paths),
        game_files=code,
    )


def _replaced(
    engine: StoredEngine, keys: Mapping[str, Any], env: Mapping[str, str], shop: Workshop
) -> StoredEngine:
    """Another program in an engine's seat, with its options and limits."""
    program = program_for(engine.name, Engine.model_validate(keys), EngineKeys(), Path.cwd())
    own = program.settings.model_dump(include={"builtin", "command", "dir", "files", "build"})
    env = {key: env[key] for key in engine.settings.env if key in env}
    settings = engine.settings.but(**own, env=env_hashes(env))
    record = dataclasses.replace(program, settings=settings, env=env).prepared(shop, None)
    if record.excluded:
        raise InputError(f"{engine.name} cannot play: {record.excluded}")
    return record


def rerun(
    folder: Path, game_id: str, out: Path, others: Mapping[str, Mapping[str, Any]], from_ply: int
) -> None:
    """`others` are programs to play in place of the engines of those names."""
    if (out / FILE_NAME).exists() or out.resolve().is_relative_to(folder.resolve()):
        raise InputError(f"{out} has results already, or is inside {folder}: choose another --out")
    with reading(folder) as reader:
        game, manifest = reader.game(game_id), reader.manifest
        moves, opening = reader.moves(game.number).texts.split(), reader.opening(game.number)
        options = reader.options(game.number)
    forfeited = any(seat.forfeit for seat in game.seats)
    if from_ply > len(moves) - (not forfeited):
        raise InputError(f"--from-ply is {from_ply}, and the game ended after {len(moves)} moves")
    names = list(dict.fromkeys(game.names()))
    engines = [engine for engine in manifest.engines if engine.name in names]
    for name in others.keys() - {word for e in engines for word in (e.name, e.entrant)}:
        raise unknown("engine", name, names)
    specs, setup = {}, stored_setup(manifest, {}, folder, out)
    shop = Workshop(out.resolve() / PROGRAMS, setup, _BUILD_S, print, {Path.cwd()}, set())
    for place, engine in enumerate(engines):
        env, home = environment_of(manifest, engine), folder
        if other := others.get(engine.name) or others.get(engine.entrant):
            engines[place], home = _replaced(engine, other, env, shop), out
        try:
            specs[engine.name] = launch_again(engines[place], home, env)
        except InputError as error:
            raise InputError(
                f"{error}. Say what plays there, with --engine {engine.name}=COMMAND"
            ) from None
        engine.status, engine.problem = "active", None
    opening = max(opening, " ".join(moves[:from_ply]), key=len)
    slot = Slot(1, game.deal_index, game.rotation)
    job = Job(slot, game.label, game.key, tuple(game.names()), opening, options=options)
    with single.checked_referee(dataclasses.replace(setup, engines=specs)) as referee:
        referee.engines.dismiss_all()  # the game gets new processes, as under a debugger
        record = single.play(referee.handle, job)
    source = f"{manifest.run_id}-{game.number}"
    manifest.run_id, manifest.engines, manifest.anchor = secrets.token_hex(4), engines, None
    manifest.name, manifest.finished = f"{manifest.name}, game {source} again", True
    manifest.labels, manifest.notes = {game.label: manifest.labels[game.label]}, []
    manifest.settings.format = next(name for name, kind in FORMATS.items() if kind is RoundRobin)
    with locked(out), writing(out, manifest, print) as store:
        if not folder.stat().st_mode & 0o077:  # it has the same seed
            close_to_others(out, print)
        solo = manifest.labels[game.label].side_count == 1
        table = store.table_id(game.label, game.round, sorted(names), solo)
        store.add([record._replace(job=job._replace(slot=slot._replace(table=table)))])
