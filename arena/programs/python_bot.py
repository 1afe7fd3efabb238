"""A `Bot` that was given to `arena.run`. It plays from a pickle, beside its own modules."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

from arena.bots.kit import PACKED_FILE
from arena.config.model import Engine, EngineKeys
from arena.errors import InputError
from arena.identity import fingerprint
from arena.identity.snapshot import Snapshot
from arena.programs.base import settings_of
from arena.programs.command import Command, home_of
from arena.programs.workshop import Workshop
from arena.results.engines import StoredEngine
from arena.rules.chance import derive

if TYPE_CHECKING:
    from arena.bots.packing import PackedBot


@dataclass(frozen=True, kw_only=True)
class PythonBot(Command):
    kind = "python"

    bot: "PackedBot"

    @classmethod
    def read(cls, name: str, own: Engine, defaults: EngineKeys, base: Path) -> Self | None:
        if own.bot is None:
            return None
        if not hasattr(own.bot, "uses"):
            raise InputError("'bot' takes a Python object, in `arena.run`; a file has 'command'")
        settings, env = settings_of(own, defaults, "builtin", "build", "protocol", "init")
        home = home_of(settings.dir, base)
        return cls(
            name=name, settings=settings, env=env, home=home, withdrawn=own.withdrawn, bot=own.bot
        )

    def prepare(self, record: StoredEngine, shop: Workshop, last: StoredEngine | None) -> None:
        spec, bot = self.spec, self.bot
        if last and (last.settings.command or [])[-1:] == [bot.digest_here]:
            record.settings = record.settings.but(command=last.settings.command)
        fingerprint.take_of_python(record, spec, bot.uses, shop.hidden)
        snapshot = (
            Snapshot(record, spec, bot.uses.path, bot.uses.texts)
            if shop.keeps_old_versions
            else None
        )
        parts = (self.name, bot.digest, record.stored_copy, bot.uses.folder, *bot.uses.path)
        record.fingerprint.content = derive(*parts)[:20]
        # Bots that differ only in their random generators are one program, but not one pickle.
        own = derive(record.fingerprint.content, hashlib.sha256(bot.data).hexdigest())[:20]
        record.stored_copy = (
            last.stored_copy
            if last and last.fingerprint.content == record.fingerprint.content
            else own
        )

        def write(folder: Path) -> None:
            path = [snapshot.place(entry) for entry in bot.uses.path] if snapshot else []
            start = "." if snapshot else bot.uses.folder
            (folder / PACKED_FILE).write_bytes(bot.pickled(start, [*path, *bot.uses.path]))
            if snapshot:
                snapshot.write(folder)

        shop.keep(record, write)

    def changes(self, earlier: StoredEngine, now: StoredEngine) -> list[str]:
        same = earlier.settings.command == now.settings.command  # it ends with their hash
        return ([] if same else ["its code or its values"]) + super().changes(earlier, now)
