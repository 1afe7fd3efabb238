"""What every kind of program answers: how it is prepared, what tells it from another, and how it
is launched."""

import hashlib
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Self

from arena.config.model import Engine, EngineKeys
from arena.errors import InputError
from arena.processes.spec import EngineSpec
from arena.programs.workshop import Workshop
from arena.protocol.time_control import parse_time_control
from arena.results.engines import EngineSettings, StoredEngine


def env_hashes(env: Mapping[str, str]) -> dict[str, str]:
    return {key: hashlib.sha256(value.encode()).hexdigest()[:12] for key, value in env.items()}


def settings_of(
    own: Engine, defaults: EngineKeys, *never_inherited: str
) -> tuple[EngineSettings, dict[str, str]]:
    """An engine's keys over the file's defaults, and the values of its `env`."""
    inherited = defaults.model_fields_set - own.model_fields_set - {*never_inherited}
    engine = own.model_copy(update={key: getattr(defaults, key) for key in inherited})
    options = {key: str(text or "") for key, text in {**defaults.options, **own.options}.items()}
    env = {key: str(text or "") for key, text in {**defaults.env, **own.env}.items()}
    if not all(re.fullmatch("[^=\0]+", key) for key in env):
        raise InputError("'env' takes names and values, as in {THREADS: 1}")
    if engine.protocol == "gtp" and (engine.builtin or own.options):
        raise InputError("'protocol: gtp' takes a 'command', and 'init' in place of 'options'")
    if own.init and engine.protocol != "gtp":
        raise InputError("'init' is for 'protocol: gtp'")
    keys = {key: getattr(engine, key) for key in EngineSettings.model_fields}
    keys |= {"options": options, "env": env_hashes(env), "time": engine.time and str(engine.time)}
    return EngineSettings.model_validate(keys | {"sandbox": bool(engine.sandbox)}), env


@dataclass(frozen=True, kw_only=True)
class Program:
    """An entrant's program as the file describes it. Preparing it gives the record of a version."""

    kind: ClassVar[str]
    handed_in: ClassVar[bool] = False  # then its faults never stop a run

    name: str
    settings: EngineSettings
    env: dict[str, str]
    home: str = ""  # the folder of its own files, if it plays with them
    sources: tuple[Path, ...] = ()  # what it is copied from, if it does not
    withdrawn: bool = False
    is_range: bool = False  # then each of its commits is a version, apart from the others

    @classmethod
    def read(cls, name: str, own: Engine, defaults: EngineKeys, base: Path) -> Self | None:
        """The program that an item of `engines` describes, if it is of this kind."""
        raise NotImplementedError

    def due(self, shop: Workshop, versions: list[StoredEngine]) -> list[Self]:
        """What is to be prepared in turn, given the versions that its entrant has in the run."""
        return [self]

    def prepare(self, record: StoredEngine, shop: Workshop, last: StoredEngine | None) -> None:
        """Copy and build it, and put its fingerprint in `record`. `last` is its last good version.

        `InputError` is for what is the program's own fault, and any other error for the machine's.
        """
        raise NotImplementedError

    def changes(self, earlier: StoredEngine, now: StoredEngine) -> list[str]:
        """The parts in which it is certainly not the program of an earlier record."""
        if earlier.stored_copy != now.stored_copy:
            return ["its files"]
        before, after = earlier.fingerprint.files, now.fingerprint.files
        same = sorted(before.values()) == sorted(after.values())  # wherever they are by now
        return [] if same else list(after or before)

    def mark(self, shop: Workshop, last: StoredEngine | None) -> object:
        """Something that is quick to work out, and differs whenever its files may have changed."""
        return None

    @classmethod
    def launch(cls, record: StoredEngine, copies: Path, env: Mapping[str, str]) -> EngineSpec:
        settings, copy = record.settings, record.stored_copy

        def meant(word: str) -> str:
            flag, equals, path = word.partition("=")
            return record.paths.get(word) or f"{flag}{equals}{record.paths.get(path, path)}"

        return EngineSpec(
            name=record.name,
            command=tuple(map(meant, settings.command or [""])),
            folder=str(copies / copy if copy else record.folder or Path(settings.dir or "")),
            copy=copy,
            handed_in=record.hand_in is not None,
            options={name: meant(value) for name, value in settings.options.items()},
            env=dict(env),
            time=parse_time_control(settings.time) if settings.time else None,
            init=tuple(settings.init),
            files=tuple(settings.files),
            build=tuple(settings.build or ()),
            **settings.model_dump(
                exclude={"command", "dir", "options", "env", "time", "init", "files", "build"}
            ),
        )

    def draft(self) -> StoredEngine:
        """Its record before it is prepared."""
        return StoredEngine(
            name=self.name,
            entrant=self.name,
            kind=self.kind,
            added=time.time(),
            offered=time.time(),
            settings=self.settings,
            folder=self.home,
            own_recipe=not (self.settings.command or self.settings.build),
            status="withdrawn" if self.withdrawn else "active",
        )

    @property
    def spec(self) -> EngineSpec:
        """How it would be launched among its own files."""
        return self.launch(self.draft(), Path(), self.env)

    def prepared(self, shop: Workshop, last: StoredEngine | None) -> StoredEngine:
        """The record of it as it is now. `problem` says why it cannot play, if it cannot."""
        record = self.draft()
        try:
            if self.withdrawn:
                raise InputError("it was withdrawn")
            self.prepare(record, shop, last)
        except InputError as error:
            record.problem = str(error)
        return record
