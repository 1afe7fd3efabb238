"""A git revision, as an entry. It is all that a checkout would hold, and runs in its own folder."""

import os
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from arena.config.model import Engine, EngineKeys
from arena.errors import InputError
from arena.identity.hashes import file_hash
from arena.processes.launch import listed_files
from arena.programs import entries
from arena.programs.checkout import NO_SUBMODULE, check_out, git
from arena.programs.command import home_of
from arena.programs.entries.choosing import in_folder
from arena.programs.entries.recipes import BY_SUFFIX, suffix
from arena.programs.entries.unpacking import MAX_BYTES, Unpacker, blame, walk
from arena.programs.entry import EntryProgram, only_word, outside_files
from arena.programs.workshop import Workshop
from arena.results.engines import StoredEngine
from arena.results.fingerprint import File
from arena.rules.chance import derive

PREFIX = "git:"


@dataclass(frozen=True, kw_only=True)
class _Checkout(entries.Entry):
    """The entry's `files` are those of the program's folder, and are written over the `tree`."""

    tree: Path

    def digest(self, build: Sequence[str] | None) -> str:
        rest = []  # what `files` does not tell
        for path in walk(self.tree, []):
            data = self.files.get(name := str(path.relative_to(self.tree)))
            runs = os.access(path, os.X_OK) and not (data or b"").startswith(entries.PROGRAM_STARTS)
            if path.is_symlink() or data is None or runs:
                held = os.readlink(path) if path.is_symlink() else file_hash(path)
                rest.append(ascii((name, held, runs)))
        return derive(super().digest(build), *rest)[:20] if rest else super().digest(build)

    def write(self, folder: Path) -> None:
        shutil.copytree(self.tree, folder, symlinks=True, dirs_exist_ok=True)
        super().write(folder)


def _bare(words: list[str] | None) -> list[str]:
    """A line without the words that lead it into its folder."""
    leads = words and words[3:] and words[2].endswith('&& exec "$@"')
    return _bare(words[4:]) if words and leads else words or []


@dataclass(frozen=True, kw_only=True)
class Revision(EntryProgram):
    """Its `sources` are the folder in which it is asked for, and the top of the repository."""

    kind = "revision"

    revision: str = "HEAD"
    has_dir: bool = False
    earlier: StoredEngine | None = None  # in a range, the version that this commit already is

    @classmethod
    def read(cls, name: str, own: Engine, defaults: EngineKeys, base: Path) -> Self | None:
        if not (word := only_word(own)).startswith(PREFIX):
            return None
        directory = own.dir or defaults.dir
        folders = [Path(home_of(directory, base)), *([] if directory else [Path.cwd()])]
        for folder in folders:
            try:
                top = Path(git(folder, "rev-parse", "--show-toplevel"))
            except InputError as error:
                cause = f"{word} needs a repository at {folders[0]}: {error}"
            else:
                return replace(
                    cls.of(name, (folder.resolve(), top), own, defaults),
                    revision=word.removeprefix(PREFIX),
                    origin=folder,
                    has_dir=bool(directory),
                    is_range=".." in word and ":/" not in word and "^{/" not in word,
                )
        raise InputError(cause)

    def _commits(self) -> list[str]:
        """The one commit, or those of the range from the oldest on. There may be none."""
        ask, name = ["rev-parse", "--verify"], [f"{self.revision}^{{commit}}"]
        if self.is_range and ".." in self.revision:
            ask, name = ["rev-list", "--topo-order", "--reverse"], [self.revision, "--"]
        try:
            return git(self.sources[0], *ask, "--end-of-options", *name).split()
        except InputError:
            return []

    def due(self, shop: Workshop, versions: list[StoredEngine]) -> list[Self]:
        """The commits of a range that have not played, and its last, whose settings may differ."""
        commits = self._commits() if self.is_range and shop.keeps_old_versions else []
        played = {one.commit: one for one in versions if not one.excluded}
        waiting = [commit for commit in commits[:-1] if commit not in played] + commits[-1:]
        return [replace(self, revision=c, earlier=played.get(c)) for c in waiting] or [self]

    def prepare(self, record: StoredEngine, shop: Workshop, last: StoredEngine | None) -> None:
        if self.is_range and not shop.keeps_old_versions:
            raise InputError("a range needs 'format: ladder' and 'ladder: {versions: all}'")
        if not (commits := self._commits()):
            what = "commits in" if self.is_range else "revision"
            raise InputError(f"{self.sources[1]} has no {what} {self.revision!r}")
        record.commit, record.source = commits[0], PREFIX + self.revision
        last = self.earlier or last
        with tempfile.TemporaryDirectory() as scratch:
            try:
                with blame("check out a revision"):
                    entry = self._entry(Path(scratch).resolve(), record, shop)
            except InputError as refusal:
                raise InputError(f"in commit {record.commit[:10]}, {refusal}") from None
            if last and self._was_built(entry, record, last, shop):
                lines = last.settings.model_dump(include={"command", "build", "options"})
                record.settings, record.stored_copy = self.settings.but(**lines), last.stored_copy
                self.find_outside(last.paths, record, shop)
            else:
                self.store(entry, record, shop, last)

    def _was_built(
        self, entry: entries.Entry, record: StoredEngine, last: StoredEngine, shop: Workshop
    ) -> bool:
        """A commit keeps its copy while its settings stay, whatever the machine has by now."""
        old, lines = last.settings, [_bare(entry.command), _bare(entry.build)]
        same_lines = lines == [_bare(old.command), _bare(old.build)]
        copied = {file.hash for file in last.fingerprint.paths.values() if file.copied}
        return (
            last.commit == record.commit
            and (same_lines or (record.own_recipe and last.own_recipe))
            and (old.options, old.env) == (entry.options, self.settings.env)
            and copied <= {*record.fingerprint.files.values()} <= {*last.fingerprint.files.values()}
            and (shop.copies / last.stored_copy).is_dir()
        )

    def _ignored(self) -> list[Path]:
        """The files in the working tree that `files` names and git ignores."""
        folder, top = self.sources
        named = listed_files(replace(self.spec, folder=str(folder))).values()
        words = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
        ignored = {top / name for name in git(top, *words).split("\0") if name} if named else set()
        return [path for path in named if not ignored.isdisjoint([path, *path.parents])]

    def _entry(self, tree: Path, record: StoredEngine, shop: Workshop) -> entries.Entry:
        folder, top = self.sources
        repository = Path(git(top, "rev-parse", "--absolute-git-dir"))
        lacking = check_out(repository, top, record.commit or "", tree)
        home = tree / (way := folder.relative_to(top))
        if not (home.is_dir() and home.resolve().is_relative_to(tree)):
            raise InputError(f"there is no folder {way}: commit it, or give 'dir'")
        for path in [path for path in tree.rglob("*") if path.is_symlink()]:
            if not Path(os.path.realpath(path)).is_relative_to(tree):
                lacking[path] = "is a link that leads out of the repository"
        for path in self._ignored():
            copy = Path(os.path.realpath(tree / path.relative_to(top)))
            if copy.is_relative_to(tree) and not copy.exists():
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(path, copy)
                record.fingerprint.paths[str(path)] = File("part", file_hash(copy), copied=True)
        try:
            entry = self._program_in(home, tree, lacking)
        except InputError:
            # A folder of tournament files has no code, and means the repository's program.
            has_code = any(suffix(path.name) in BY_SUFFIX for path in walk(home, []))
            if self.has_dir or has_code or home == tree:
                raise
            entry = self._program_in(tree, tree, lacking)
            shop.say(f"{record.name} is the program at the top of {top}, since {folder} has none")
        for path, reason in lacking.items():
            record.left_out.append(f"{path.relative_to(tree)}")
            shop.say(f"{record.name} is without {record.left_out[-1]}, which {reason}")
            if path.is_symlink() or path.is_file():
                path.unlink()
        return entry

    def _program_in(self, home: Path, tree: Path, lacking: dict[Path, str]) -> entries.Entry:
        for path, reason in lacking.items():
            # A checkout leaves a submodule empty that nobody has asked for.
            if path.is_relative_to(home) and reason != NO_SUBMODULE:
                raise InputError(f"{path.relative_to(tree)} {reason}")
        small = (p for p in walk(home, []) if p.is_file() and p.stat().st_size < MAX_BYTES)
        files = {str(path.relative_to(home)): path.read_bytes() for path in small}
        entry = entries.entry_of(files, self.keys, Unpacker(), unwrap=False)
        way = "/".join(home.relative_to(tree).parts)
        return _Checkout(
            files={os.path.join(way, name): data for name, data in entry.files.items()},
            command=in_folder(way, entry.command),
            build=entry.build and in_folder(way, entry.build),
            options=entry.options,
            left_out=entry.left_out,
            home=way,
            tree=tree,
        )

    def mark(self, shop: Workshop, last: StoredEngine | None) -> object:
        return self._commits(), entries.signature(outside_files(last))
