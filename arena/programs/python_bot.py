"""A `Bot` that was given to `arena.run`. It plays from a pickle, beside its own modules."""

import contextlib
import hashlib
import pickle
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from arena.bots.kit import PACKED_FILE
from arena.config.model import Engine, EngineKeys
from arena.errors import InputError
from arena.identity import fingerprint
from arena.identity.packing import Digest, PackedBot
from arena.identity.snapshot import Snapshot
from arena.programs.base import settings_of
from arena.programs.command import Command, home_of
from arena.programs.workshop import Workshop
from arena.results.engines import StoredEngine
from arena.results.reader import reading
from arena.results.schema import FILE_NAME, PROGRAMS
from arena.results.upgrade import keep_old_digest
from arena.rules.chance import derive

_PRIVATE = 0o600  # a bot's values may hold a key to a service


def drop_pickles(folder: Path) -> None:
    """Delete the copies of bots that the run in `folder` lacks, or that will not play again."""
    pickles, engines = list(folder.glob(f"{PROGRAMS}/*/{PACKED_FILE}")), []
    with contextlib.suppress(InputError, OSError):  # a damaged store may yet need them all
        if pickles and (folder / FILE_NAME).exists():
            with reading(folder) as reader:
                engines = reader.manifest.engines
        # A version on trial may give way to the one before it.
        trials = {e.entrant for e in engines if e.first_forfeits is not None and not e.problem}
        bots = {e.stored_copy for e in engines if e.kind == "python"}
        needed = {
            e.stored_copy
            for e in engines
            if e.kind != "python" or e.status == "active" or (e.replaced and e.entrant in trials)
        }
        for file in pickles:
            if file.parent.name not in needed:
                shutil.rmtree(file.parent, ignore_errors=True)
            elif file.parent.name in bots:
                file.chmod(_PRIVATE)  # earlier releases left it open


@dataclass(frozen=True, kw_only=True)
class PythonBot(Command):
    kind = "python"

    bot: PackedBot

    @classmethod
    def read(cls, name: str, own: Engine, defaults: EngineKeys, base: Path) -> Self | None:
        if own.bot is None:
            return None
        if not isinstance(own.bot, PackedBot):
            raise InputError("'bot' takes a Python object, in `arena.run`; a file has 'command'")
        settings, env = settings_of(own, defaults, "builtin", "build", "protocol", "init")
        home = home_of(settings.dir, base)
        return cls(
            name=name, settings=settings, env=env, home=home, withdrawn=own.withdrawn, bot=own.bot
        )

    def prepare(self, record: StoredEngine, shop: Workshop, last: StoredEngine | None) -> None:
        spec, bot = self.spec, self.bot
        keep_old_digest(record, last, lambda: Digest(bot.bot, None).text)
        record.fingerprint.paths = fingerprint.of_bot(spec, bot, shop.hidden)
        keeps = shop.keeps_old_versions
        snapshot = Snapshot(record, spec, bot.path, bot.uses.texts) if keeps else None
        content = derive(self.name, bot.digest, record.stored_copy, bot.folder, *bot.path)[:20]
        record.fingerprint.content = content
        # Bots that differ only in their random generators are one program, but not one pickle.
        record.stored_copy = derive(content, hashlib.sha256(bot.data).hexdigest())[:20]
        if last and last.fingerprint.content == content:
            record.stored_copy = last.stored_copy

        def write(folder: Path) -> None:
            start, path = bot.folder, bot.path
            if snapshot:
                snapshot.write(folder)
                start, path = ".", [*map(snapshot.place, path), *path]
            (folder / PACKED_FILE).touch(_PRIVATE)
            (folder / PACKED_FILE).write_bytes(pickle.dumps((start, path)) + bot.data)

        shop.keep(record, write)

    def changes(self, earlier: StoredEngine, now: StoredEngine) -> list[str]:
        same = earlier.settings.command == now.settings.command  # it ends with their hash
        return ([] if same else ["its code or its values"]) + super().changes(earlier, now)
