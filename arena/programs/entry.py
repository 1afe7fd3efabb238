"""A folder, an archive or one source file. It is copied into the results, and built there."""

import os
import shutil
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from arena.config.model import Engine, EngineKeys, ProgramKeys
from arena.identity import fingerprint
from arena.processes.launch import joined
from arena.programs import entries
from arena.programs.base import Program, settings_of
from arena.programs.command import home_of
from arena.programs.entries.unpacking import ARCHIVE
from arena.programs.workshop import Workshop
from arena.results.engines import EngineSettings, StoredEngine
from arena.rules.chance import derive


def only_word(own: Engine) -> str:
    """What may name an entry: the key for that, or else a command of one word."""
    return own.entry or (own.command[0] if own.command and not own.command[1:] else "")


def outside_files(last: StoredEngine | None) -> list[Path]:
    return [Path(word).expanduser() for word in (last.fingerprint.files if last else ())]


def _copy_name(entry: entries.Entry, settings: EngineSettings) -> str:
    """A build may read `env`, so that counts."""
    plain = entry.digest(settings.build)
    steered = settings.build and settings.env
    return derive(plain, repr(sorted(settings.env.items())))[:20] if steered else plain


@dataclass(frozen=True, kw_only=True)
class EntryProgram(Program):
    kind = "entry"

    origin: Path | None = None  # where the paths in its settings start from, if it is the user's

    @classmethod
    def read(cls, name: str, own: Engine, defaults: EngineKeys, base: Path) -> Self | None:
        word, home = only_word(own), Path(home_of(own.dir or defaults.dir, base))
        path = joined(home, os.path.expanduser(word))
        if not own.entry:
            on_path = os.sep not in word and shutil.which(word)
            if not word or on_path or not (path.is_dir() or ARCHIVE.search(word)):
                return None
        return replace(cls.of(name, (path,), own, defaults), origin=home)

    @classmethod
    def of(cls, name: str, sources: tuple[Path, ...], own: Engine, defaults: EngineKeys) -> Self:
        """`own` is what the organiser has set for this one entry."""
        settings, env = settings_of(own, defaults, "builtin")
        command = (own.command if own.entry else None) or defaults.command
        asked = [keys.sandbox for keys in (own, defaults) if keys.sandbox is not None]
        sandbox = asked[0] if asked else cls.handed_in
        files = [] if cls.handed_in else settings.files
        return cls(
            name=name,
            settings=settings.but(command=command, dir=None, files=files, sandbox=sandbox),
            env=env,
            withdrawn=own.withdrawn,
            sources=sources,
        )

    def unpack(self, record: StoredEngine, keys: ProgramKeys) -> entries.Entry:
        record.source = self.sources[0].name
        return entries.read_entry(self.sources[0], keys)

    @property
    def keys(self) -> ProgramKeys:
        given = self.settings.model_dump(include=set(ProgramKeys.model_fields))
        return ProgramKeys.model_construct(**given)

    def prepare(self, record: StoredEngine, shop: Workshop, last: StoredEngine | None) -> None:
        self.store(self.unpack(record, self.keys), record, shop, last)

    def store(
        self, entry: entries.Entry, record: StoredEngine, shop: Workshop, last: StoredEngine | None
    ) -> None:
        command, build = entry.command, entry.build
        same_files = last and last.stored_copy == _copy_name(entry, last.settings)
        if last and same_files and last.own_recipe and record.own_recipe:
            # It keeps the recipe that it was built by, since ours is no part of its files.
            command, build = last.settings.command or command, last.settings.build
        record.settings = self.settings.but(command=command, build=build, options=entry.options)
        record.stored_copy = _copy_name(entry, record.settings)
        record.fingerprint.content = entry.content
        record.left_out = [*record.left_out, *entry.left_out]
        may_count = record.hand_in and record.hand_in.deadline  # a marking run may yet take it
        if last and not (shop.has_versions or same_files or may_count):
            return  # a hand-in's first copy plays on, and any other change is refused

        def make(folder: Path) -> None:
            entry.write(folder)
            shop.build(self.launch(record, shop.copies, self.env), record)

        shop.keep(record, make)
        home = shop.copies / record.stored_copy / entry.home
        lacking = [w for w in record.settings.options.values() if not os.path.exists(home / w)]
        self.find_outside(lacking, record, shop)

    def find_outside(self, words: Iterable[str], record: StoredEngine, shop: Workshop) -> None:
        """An option may name a file that is kept out of the project, as weights are."""
        if self.origin:
            paths = {word: joined(self.origin, word) for word in words}
            record.paths = {word: str(path) for word, path in paths.items() if os.path.isfile(path)}
            spec = self.launch(record, shop.copies, self.env)
            record.fingerprint.paths |= fingerprint.of_copy(spec)

    def mark(self, shop: Workshop, last: StoredEngine | None) -> object:
        return entries.signature([*self.sources, *outside_files(last)])
