"""A version that played in an earlier run, exactly as it played there."""

import shlex
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from arena.errors import InputError
from arena.identity.hashes import changed_files
from arena.processes.launch import joined
from arena.processes.spec import EngineSpec
from arena.programs import launch
from arena.programs.base import Program, env_hashes
from arena.programs.workshop import Workshop
from arena.results.engines import StoredEngine
from arena.results.schema import PROGRAMS

_ITS_STORY = {"name", "entrant", "version", "added", "settings", "status", "first_forfeits"}


def launch_again(engine: StoredEngine, run_folder: Path, env: Mapping[str, str]) -> EngineSpec:
    """Raises `InputError` if it is no longer to be had. The store lacks the values in `env`."""
    name, hashes = engine.name, engine.settings.env
    if engine.kind == "command" and engine.way and not Path(engine.folder).is_dir():
        engine.folder = str(joined(run_folder, engine.way))
    env = {key: env[key] for key in hashes if key in env}
    if lacking := [key for key, digest in hashes.items() if env_hashes(env).get(key) != digest]:
        raise InputError(
            f"{name} played with other values of {', '.join(lacking)} in its 'env', and the "
            "results keep only their hashes: set them again"
        )
    spec = launch(engine, run_folder.resolve() / PROGRAMS, env)
    if spec.copy and not Path(spec.folder).is_dir():
        raise InputError(f"the copy of {name} is missing from {Path(spec.folder).parent}")
    at_home = replace(spec, folder=engine.folder or spec.folder)
    if changed := changed_files(at_home, engine.fingerprint.files_in_place("mentioned")):
        raise InputError(
            f"{name} is no longer the program that played there: {shlex.join(changed)} in "
            f"{at_home.folder} changed or went"
        )
    return spec


@dataclass(frozen=True, kw_only=True)
class Earlier(Program):
    stored: StoredEngine
    run_folder: Path

    @classmethod
    def of(cls, engine: StoredEngine, run_folder: Path, env: Mapping[str, str]) -> Self:
        return cls(
            name=engine.name,
            settings=engine.settings,
            env=launch_again(engine, run_folder, env).env,
            home="" if engine.stored_copy else engine.folder,
            stored=engine,
            run_folder=run_folder,
        )

    def draft(self) -> StoredEngine:
        kept = self.stored.model_dump(exclude=_ITS_STORY)
        kept["build_log"] = self.stored.build_log
        return StoredEngine(**kept, name=self.name, entrant=self.name, settings=self.settings)

    @property
    def spec(self) -> EngineSpec:
        return launch(self.draft(), self.run_folder / PROGRAMS, self.env)

    def prepare(self, record: StoredEngine, shop: Workshop, last: StoredEngine | None) -> None:
        if record.stored_copy:
            source = self.spec.folder
            shop.keep(record, lambda to: shutil.copytree(source, to, True, dirs_exist_ok=True))
