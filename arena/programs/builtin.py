"""A bot that comes with the arena. Its version is its fingerprint."""

import dataclasses
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Self

from arena.bots.builtin import VERSIONS
from arena.config.model import Engine, EngineKeys
from arena.errors import InputError
from arena.processes.launch import builtin_command
from arena.processes.spec import EngineSpec
from arena.programs.base import Program, settings_of
from arena.programs.workshop import Workshop
from arena.results.engines import StoredEngine
from arena.results.fingerprint import File


class BuiltIn(Program):
    kind = "builtin"

    @classmethod
    def read(cls, name: str, own: Engine, defaults: EngineKeys, base: Path) -> Self | None:
        if not (own.builtin or (defaults.builtin and not own.command)):
            return None
        if own.command or own.build or own.files:
            raise InputError("a built-in bot takes no 'command', no 'build' and no 'files'")
        settings, env = settings_of(own, defaults, "command", "protocol", "init", "build", "files")
        return cls(name=name, settings=settings, env=env, withdrawn=own.withdrawn)

    def prepare(self, record: StoredEngine, shop: Workshop, last: StoredEngine | None) -> None:
        bot = self.settings.builtin or ""
        record.fingerprint.paths = {bot: File("part", VERSIONS[bot])}

    @classmethod
    def launch(cls, record: StoredEngine, copies: Path, env: Mapping[str, str]) -> EngineSpec:
        # It needs no files, so it runs on a cluster without a shared folder.
        command = builtin_command(record.settings.builtin or "")
        spec = super().launch(record, copies, env)
        return dataclasses.replace(spec, command=command, folder=os.sep)
