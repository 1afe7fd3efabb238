"""A command line, which plays among its own files."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from arena.config.model import Engine, EngineKeys
from arena.errors import InputError
from arena.identity import fingerprint
from arena.identity.hashes import changed_files, file_hash
from arena.identity.snapshot import Snapshot
from arena.processes.launch import joined, listed_files, locate
from arena.processes.spec import EngineSpec
from arena.programs.base import Program, settings_of
from arena.programs.entries import signature
from arena.programs.workshop import Workshop
from arena.results.engines import StoredEngine


def home_of(directory: str | None, base: Path) -> str:
    return str(joined(base, os.path.expanduser(directory or ".")))


def _recipe(spec: EngineSpec) -> object:
    """A build's line, with the variables by which compilers are commonly steered."""
    return spec.build, {k: v for k, v in spec.env.items() if re.fullmatch(r"\w*FLAGS|CC|CXX", k)}


@dataclass(frozen=True, kw_only=True)
class Command(Program):
    kind = "command"

    paths: dict[str, str] = field(default_factory=dict)

    @classmethod
    def read(cls, name: str, own: Engine, defaults: EngineKeys, base: Path) -> Self | None:
        settings, env = settings_of(own, defaults, "builtin")
        if not (settings.command or own.withdrawn):
            return None
        home, program, paths = home_of(settings.dir, base), (settings.command or [""])[0], {}
        # A path that leads nowhere from `dir` may be meant from the file's folder.
        lost = os.sep in program and not (settings.build or Path(home, program).exists())
        if lost and (base / program).exists():
            up = os.path.relpath(os.path.realpath(base), os.path.realpath(home))
            paths[program] = os.path.join(up, program)
        return cls(
            name=name, settings=settings, env=env, home=home, withdrawn=own.withdrawn, paths=paths
        )

    def draft(self) -> StoredEngine:
        return super().draft().model_copy(update={"paths": self.paths})

    def prepare(self, record: StoredEngine, shop: Workshop, last: StoredEngine | None) -> None:
        spec = self.spec
        if spec.build:
            self._build(record, shop, last)
        record.fingerprint.paths = fingerprint.of_command(spec, shop.shared, shop.hidden)
        if spec.build:
            self._refuse_clashes(record, shop)
        if shop.keeps_old_versions:
            shop.keep(record, Snapshot(record, spec).write)

    def _inputs(self, shop: Workshop, last: StoredEngine | None) -> str:
        spec, files = self.spec, last.fingerprint.paths if last else {}
        written = {locate(spec, word) for word, file in files.items() if file.written}
        return fingerprint.build_inputs(spec, shop.hidden | written)

    def _build(self, record: StoredEngine, shop: Workshop, last: StoredEngine | None) -> None:
        spec, record.fingerprint.built_from = self.spec, self._inputs(shop, last)
        for other, done in shop.built:
            if (other.build, other.env) == (spec.build, spec.env):
                record.build_log = done.build_log
                return
        before = last and (last.fingerprint.built_from, last.settings.build, last.settings.env)
        same = before == (record.fingerprint.built_from, self.settings.build, self.settings.env)
        if last and same and locate(spec, spec.command[0]).exists():
            return
        shop.build(spec, record)
        built_from = self._inputs(shop, last)  # what it wrote is no reason to build again
        for done in (record, *(done for _, done in shop.built)):
            done.fingerprint.built_from = built_from

    def _refuse_clashes(self, record: StoredEngine, shop: Workshop) -> None:
        """The later of two builds of one file would play under both names, or not be made."""
        spec = self.spec
        for other, done in shop.built:
            files = done.fingerprint.files
            alike = {*files} == {*record.fingerprint.files} and _recipe(other) != _recipe(spec)
            if words := changed_files(other, files) or list(files) * alike:
                done.problem = (
                    f"{done.name} and {self.name} build the same file in different ways: "
                    f"{', '.join(words[:5])} in {self.home}. Give each a 'dir' or a file of its own"
                )
                raise InputError(done.problem)
        shop.built.append((spec, record))

    def changes(self, earlier: StoredEngine, now: StoredEngine) -> list[str]:
        spec = self.spec
        return earlier.fingerprint.changes(now.fingerprint, lambda w: file_hash(locate(spec, w)))

    def mark(self, shop: Workshop, last: StoredEngine | None) -> object:
        spec, files = self.spec, last.fingerprint.paths if last else {}
        known = [w for w, file in files.items() if file.role != "nearby" and not file.written]
        paths = [locate(spec, w) for w in sorted({*known, *listed_files(spec), spec.command[0]})]
        return signature(paths), spec.build and self._inputs(shop, last)
