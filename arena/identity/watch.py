"""Watches programs' files during a run, and tells a changed program from what a bot writes.

A change to a file of the program is a change of the program, and so is the coming of a file that
its settings name, once it has started. Any other file is taken for the bot's output if it appears,
changes as the bot starts or quits, or grows at its end. If it changes in another way while games
are played, nobody can tell who wrote it, and the results get a note.
"""

import hashlib
import os
import time
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from arena.errors import ArenaError
from arena.identity.fingerprint import game_files
from arena.identity.hashes import UNREADABLE, file_hash
from arena.processes.launch import locate
from arena.processes.spec import EngineSpec
from arena.results.engines import StoredEngine
from arena.results.manifest import Manifest

_SHARE_OF_TIME = 50  # looking at data files takes one part in so many
_NO_FILE = (0, 0, 0)


def _signature(path: Path) -> tuple[int, int, int]:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return _NO_FILE
    return status.st_size, status.st_mtime_ns, status.st_ino


@dataclass
class _Watched:
    word: str
    path: Path
    digest: str
    signature: tuple[int, int, int] = field(init=False)
    differs: bool = False

    def __post_init__(self) -> None:
        self.signature = _signature(self.path)

    def touched(self) -> bool:
        before, self.signature = self.signature, _signature(self.path)
        return before != self.signature

    def changed(self) -> bool:
        if self.touched():
            self.differs = file_hash(self.path) != self.digest
        return self.differs

    def only_grew(self, size: int) -> bool:
        try:
            with self.path.open("rb") as file:
                return hashlib.sha256(file.read(size)).hexdigest() == self.digest
        except OSError:
            return False


class ProgramWatch:
    def __init__(self, manifest: Manifest) -> None:
        self.manifest = manifest
        self.code: dict[str, list[_Watched]] = {}
        self.data: list[tuple[StoredEngine, _Watched]] = []
        self.games = [
            _Watched(spec.game, path, file_hash(path))
            for spec in manifest.labels.values()
            for paths in game_files(spec.game)
            for path in paths
        ]
        self.next_look = 0.0
        self.idle = False  # ever since the last look

    def add(self, engine: StoredEngine, spec: EngineSpec) -> None:
        if engine.kind == "builtin" or engine.name in self.code:
            return
        at_home = replace(spec, folder=engine.folder or spec.folder)
        self.code[engine.name] = [
            _Watched(word, locate(at_home, word), digest)
            for word, digest in engine.files_in_place().items()
        ]
        for file in self.code[engine.name]:  # it may have changed since its hash was taken
            file.differs = file_hash(file.path) != file.digest
        skipped = {*engine.fingerprint.outputs, *engine.fingerprint.copied}
        missing = dict.fromkeys(
            [*(engine.fingerprint.absent or ()), *engine.fingerprint.awaited], UNREADABLE
        )
        for word, digest in (missing | engine.fingerprint.nearby).items():
            if word not in skipped:
                self.data.append((engine, _Watched(word, locate(at_home, word), digest)))

    def changed_programs(self, names: Iterable[str]) -> dict[str, list[str]]:
        """Those of these engines that are certainly other programs by now, with the files."""
        for file in self.games:
            if file.changed():
                raise ArenaError(
                    f"the code of the game {file.word} changed during the run: {file.path}. Put it "
                    "back to go on, or start anew with --fresh."
                )
        found = {n: [file.word for file in self.code.get(n, ()) if file.changed()] for n in names}
        return {name: words for name, words in found.items() if words}

    def _write_off(self, files: list[tuple[StoredEngine, _Watched]]) -> bool:
        for engine, file in files:
            engine.fingerprint.outputs = [
                *engine.fingerprint.outputs,
                os.path.relpath(file.path, engine.folder),
                file.word,
            ]
            engine.fingerprint.outputs = list(dict.fromkeys(engine.fingerprint.outputs))
        if files:
            self.data = [
                (e, file) for e, file in self.data if file.word not in e.fingerprint.outputs
            ]
        return bool(files)

    def engines_have_run(self) -> None:
        """Whatever has changed while they only started, or only quit, they wrote themselves."""
        self._write_off([(engine, file) for engine, file in self.data if file.touched()])

    def engines_have_started(self, names: Collection[str]) -> None:
        """From now on, a file that their settings name is not theirs if it comes."""
        own = [(engine, file) for engine, file in self.data if engine.name in names]
        self._write_off([(engine, file) for engine, file in own if file.touched()])
        data, self.data = self.data, []
        for engine, file in data:
            if engine.name in names and file.word in (engine.fingerprint.absent or ()):
                self.code[engine.name].append(file)
            else:
                self.data.append((engine, file))

    def look_at_data(self, now: bool = False, idle: bool = False) -> bool:
        """Returns whether the manifest has changed. If `idle`, no game is in play."""
        started, outputs, notes = time.monotonic(), [], len(self.manifest.notes)
        self.idle &= idle
        if not now and started < self.next_look:
            return False
        rested, self.idle = idle and self.idle, idle
        for engine, file in self.data:
            before = file.signature
            if not file.touched() or (
                rested and file.word in engine.fingerprint.mentioned + engine.fingerprint.awaited
            ):
                continue  # if no bot can have written it, the intake makes a new version
            if before == _NO_FILE or (file.signature[0] > before[0] and file.only_grew(before[0])):
                outputs.append((engine, file))
            elif (digest := file_hash(file.path)) != file.digest:
                self.manifest.note(
                    f"{file.word} changed during the run. Unless {engine.name} wrote it, its games "
                    "may be by different programs."
                )
                outputs += [(engine, file)] * file.differs  # it will not stop changing
                engine.fingerprint.nearby[file.word], file.digest, file.differs = (
                    digest,
                    digest,
                    True,
                )
        self.next_look = started + _SHARE_OF_TIME * (time.monotonic() - started)
        return self._write_off(outputs) or notes != len(self.manifest.notes)
