"""Watches programs' files during a run, and tells a changed program from what a bot writes.

A change to a part of the program is a change of the program, and so is the coming of a file that
its settings name, once it has started. Any other file is taken for the bot's output if it appears,
changes as the bot starts or quits, or grows at its end. If it changes in another way while games
are played, nobody can tell who wrote it, and the results get a note.

When a sitting ends, the outputs' hashes are kept. One that is replaced by the next was the user's.
"""

import hashlib
import os
import time
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path

from arena.errors import ArenaError
from arena.identity.fingerprint import all_game_files
from arena.identity.hashes import UNREADABLE, file_hash, size_of, stamp
from arena.identity.loads import read_start
from arena.processes.launch import expanded, joined, locate
from arena.processes.spec import EngineSpec
from arena.results.engines import StoredEngine
from arena.results.fingerprint import File
from arena.results.manifest import Manifest

_SHARE_OF_TIME = 50  # looking at data files takes one part in so many


class _Watched:
    def __init__(self, engine: StoredEngine, word: str, path: Path) -> None:
        self.engine, self.word, self.path = engine, word, path
        self.file = engine.fingerprint.paths[word]
        self.stamp = stamp(path)[:-1]  # new rights or links are no writing
        self.was_noted = False

    def touched(self) -> bool:
        before, self.stamp = self.stamp, stamp(self.path)[:-1]
        return before != self.stamp

    def write_off(self, surely: bool) -> None:
        file = File(self.file.role, None, "surely" if surely else "maybe")
        # A later sitting may know it by its plain path, and not by the word in the settings.
        for word in (self.word, os.path.relpath(self.path, self.engine.folder)):
            self.engine.fingerprint.paths[word] = file


def _outputs(engine: StoredEngine) -> dict[str, File]:
    return {word: file for word, file in engine.fingerprint.paths.items() if file.written}


def _has_grown(path: Path, size: int, digest: str | None) -> bool:
    """Whether a file that had this size and hash has only been added to."""
    return size_of(path) > size and hashlib.sha256(read_start(path, size)).hexdigest() == digest


def reclaim_outputs(engine: StoredEngine, home: str) -> list[str]:
    """As a sitting begins, the outputs that the user has changed become data again.

    Deleting or emptying one is no change. Nor is it if a file that the bot surely writes has only
    grown, since the bot may have played in another run.
    """
    paths, changed = engine.fingerprint.paths, []
    for word, file in _outputs(engine).items():
        path = joined(home, expanded(word))
        paths[word] = file._replace(hash=None)
        is_log = file.written == "surely" and _has_grown(path, file.size, file.hash)
        if file.hash and size_of(path) and file_hash(path) != file.hash and not is_log:
            paths[word] = File(file.role, file.hash, late=True)
            changed.append(word)
    return changed


class ProgramWatch:
    def __init__(self, manifest: Manifest, folder: Path) -> None:
        self.manifest = manifest
        # Engines start before the store is opened, so only this tells of a sitting cut off there.
        self.unsettled = folder / ".unsettled"
        for engine in manifest.engines if self.unsettled.exists() else ():
            engine.fingerprint.paths |= {
                w: f._replace(hash=None) for w, f in _outputs(engine).items()
            }
        self.code: defaultdict[str, list[_Watched]] = defaultdict(list)  # by engine
        self.data: set[_Watched] = set()
        self.specs: dict[str, EngineSpec] = {}  # of the engines, among their own files
        games = {spec.game for spec in manifest.labels.values()}
        self.games = {(g, p): file_hash(p) for g in games for p in map(Path, all_game_files([g]))}
        self.next_look = 0.0
        self.idle = False  # ever since the last look

    def add(self, engine: StoredEngine, spec: EngineSpec) -> None:
        if engine.kind == "builtin" or engine.name in self.specs:
            return
        spec = self.specs[engine.name] = replace(spec, folder=engine.folder or spec.folder)
        if _outputs(engine):
            self.unsettled.touch()
        for word, file in engine.fingerprint.paths.items():
            watched = _Watched(engine, word, locate(spec, word))
            if file.written or file.copied:
                continue
            if file.role == "part" and file.hash:
                self.code[engine.name].append(watched)
            else:
                self.data.add(watched)

    def changed_programs(self, names: Iterable[str]) -> dict[str, list[str]]:
        """The engines among these that are certainly other programs by now, with the files."""
        for (game, path), digest in self.games.items():
            if file_hash(path) != digest:
                raise ArenaError(
                    f"the code of the game {game} changed during the run: {path}. Put it back to "
                    "go on, or start anew with --fresh."
                )
        found = defaultdict(list)
        for one in (one for name in names for one in self.code[name]):
            if file_hash(one.path) != (one.file.hash or UNREADABLE):
                found[one.engine.name].append(one.word)
        return found

    def _write_off(self, files: list[_Watched], surely: bool = True) -> None:
        for file in files:
            file.write_off(surely)
        self.data.difference_update(files)

    def engines_have_run(self) -> None:
        """Whatever has changed while they only quit, they wrote themselves."""
        self._write_off([one for one in self.data if one.touched()])
        for engine in (e for e in self.manifest.engines if e.name in self.specs):
            for word, file in _outputs(engine).items():
                path = locate(self.specs[engine.name], word)
                engine.fingerprint.paths[word] = file._replace(
                    hash=file_hash(path), size=size_of(path)
                )
        self.unsettled.unlink(missing_ok=True)

    def engines_have_started(self, names: Collection[str]) -> None:
        """From now on, a file that their settings name is not theirs if it comes."""
        self._write_off([one for one in self.data if one.engine.name in names and one.touched()])
        for one in [o for o in self.data if o.engine.name in names and o.file.role == "part"]:
            self.data.remove(one)
            self.code[one.engine.name].append(one)

    def look_at_data(self, now: bool = False, idle: bool = False) -> bool:
        """Returns whether the manifest has changed. If `idle`, no game is in play."""
        started, outputs, notes = time.monotonic(), [], len(self.manifest.notes)
        self.idle &= idle
        if not now and started < self.next_look:
            return False
        rested, self.idle = idle and self.idle, idle
        for one in self.data:
            before = one.stamp
            if not one.touched() or (rested and one.file.role == "mentioned"):
                continue  # if no bot can have written it, the intake makes a new version
            if not before or _has_grown(one.path, before[0], one.file.hash):
                outputs.append(one)
            elif (digest := file_hash(one.path)) != one.file.hash:
                self.manifest.note(
                    f"{one.word} changed during the run. Unless {one.engine.name} wrote it, its "
                    "games may be by different programs."
                )
                outputs += [one] * one.was_noted  # it will not stop changing
                one.file, one.was_noted = one.file._replace(hash=digest), True
                one.engine.fingerprint.paths[one.word] = one.file
        self.next_look = started + _SHARE_OF_TIME * (time.monotonic() - started)
        self._write_off([one for one in outputs if not one.file.hash])  # those that have come
        self._write_off([one for one in outputs if one.file.hash], surely=False)
        return bool(outputs) or notes != len(self.manifest.notes)
