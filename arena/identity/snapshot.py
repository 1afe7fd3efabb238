"""Copies a program's files, so that this version can play on after they have changed."""

import os
import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from arena.identity.loads import is_script, is_system, named_in_text, read_start
from arena.processes.launch import expanded, joined, locate, with_values
from arena.processes.spec import EngineSpec
from arena.results.engines import StoredEngine
from arena.rules.chance import derive

_OUTSIDE = ".outside"  # in a copy, for the files that were not in the engine's folder


class Snapshot:
    def __init__(
        self,
        record: StoredEngine,
        spec: EngineSpec,
        roots: Iterable[str] = (),
        texts: Iterable[str] = (),
    ) -> None:
        """It names the copy in a record that has its fingerprint.

        `roots` hold more of its code, and `texts` are the values of a Python bot.
        """
        self.home = Path(spec.folder)
        files = record.fingerprint.paths
        # The parts come last, since the names of stored copies rest on this order.
        hashes = record.fingerprint.hashes("mentioned", "nearby") | record.fingerprint.files
        paths = {word: locate(spec, word) for word in hashes}
        named = {
            word: path
            for word in (*with_values(spec.command), *spec.options.values())
            if (path := joined(self.home, expanded(word))) in paths.values() and not is_system(path)
            if path == locate(spec, word)  # or it is a namesake of the program on the PATH
        }
        places = [self.home, *map(Path, roots), *(path.parent for path in named.values())]
        self.files = {
            word: path
            for word, path in paths.items()
            if any(map(path.is_relative_to, places)) and not is_system(path)
        }
        record.stored_copy = derive(*(f"{word} {hashes[word]}" for word in self.files))[:20]
        moved = {word: self.place(path) for word, path in named.items()}
        meant = {word: moved.get(path, path) for word, path in record.paths.items()}
        record.paths = moved | meant
        # What it reaches by an absolute path, it goes on reading there.
        code = [paths[word] for word in record.fingerprint.files if is_script(paths[word])]
        texts = [*texts, *spec.env.values(), *spec.init, *(w for w in spec.command if " " in w)]
        data = record.fingerprint.hashes("part", "mentioned")
        texts += [text for word in data for text in named_in_text(paths[word]) if "/" in text]
        spelled = b" ".join([*map(read_start, code), *(t.encode(errors="replace") for t in texts)])
        homes = (
            re.escape(os.fsencode(p)) for p in {self.home, *(p.parent for p in self.files.values())}
        )
        if not re.search(rb"(?:%s)(?![\w.-])" % b"|".join(homes), spelled):
            files |= {word: files[word]._replace(copied=True) for word in self.files}

    def place(self, path: str | Path) -> str:
        """Where a path is in the copy, from the copy's own folder."""
        if Path(path).is_relative_to(self.home):
            return os.path.join(".", Path(path).relative_to(self.home))
        return f"./{_OUTSIDE}{path}"

    def write(self, folder: Path) -> None:
        for path in filter(os.path.exists, self.files.values()):
            target = folder / self.place(path)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, target)
