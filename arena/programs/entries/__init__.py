"""Reads an entry as it was handed in, and says how to build and run it."""

import contextlib
import hashlib
import itertools
import os
import posixpath
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from arena.config.model import ProgramKeys
from arena.config.values import MAX_NAME
from arena.errors import ArenaError, InputError
from arena.identity.hashes import stamp
from arena.programs.entries import choosing
from arena.programs.entries.recipes import BY_SUFFIX, java_class, suffix
from arena.programs.entries.unpacking import ARCHIVE, MAX_FILES, Files, Unpacker, is_clutter, walk

MAX_NESTING = 3
PROGRAM_STARTS = (b"#!", b"\x7fELF")
# A program that has no recipe is still a hand-in, and its author is told why it cannot play.
_OTHER_PROGRAMS = {".ipynb", ".jar", ".class", ".exe", ".go", ".cs", ".kt", ".ts", ".rb", ".hs"}
# Stored digests rest on this list.
_TEXTS = {".c", ".h", ".cc", ".cpp", ".hpp", ".rs", ".java", ".go", ".zig", ".mk", ".toml"}
_TEXTS |= {".py", ".js", ".sh"}


def _hash(start: str, files: Iterable[tuple[str, bytes]]) -> str:
    digest = hashlib.sha256(start.encode())
    for name, data in files:
        digest.update(os.fsencode(name) + b"\0" + hashlib.sha256(data).digest())
    return digest.hexdigest()[:20]


@dataclass(frozen=True)
class Entry(choosing.Choice):
    home: str = ""  # the folder of its copy that its settings' paths start from

    def digest(self, build: Sequence[str] | None) -> str:
        """Names the copy that these files and this build line give."""
        return _hash(repr(list(build) if build else None), self.files.items())

    @property
    def content(self) -> str:
        """The same for the same program, whatever its documents and its only source's name."""
        only = choosing.sources(self.files)
        files = [
            (suffix(name) if [name] == only else name, data)
            for name, data in self.files.items()
            if not choosing.is_document(name)
        ]
        return _hash("", sorted(files))

    def write(self, folder: Path) -> None:
        try:
            for name, data in self.files.items():
                path = folder / name
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(data)
                # Zip files and Windows lose the execute bit, so the contents count too.
                runs = data.startswith(PROGRAM_STARTS) or os.access(path, os.X_OK)
                path.chmod(0o755 if runs else 0o644)
        except (FileExistsError, IsADirectoryError, NotADirectoryError):
            raise InputError(f"{name!r:.80} is both a file and a folder, or is in one") from None
        except OSError as error:
            raise ArenaError(f"an entry cannot be copied to {folder}: {error.strerror}") from None


def _as_text(name: str) -> str:
    """A file's name may be any bytes, and macOS stores an accent apart from its letter."""
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())


def is_entry(path: Path) -> bool:
    """Whether it may be a program. A report or a hidden file is none."""
    if is_clutter(path.name) or (path.name.startswith(".") and path.name != ".."):
        return False
    if path.is_dir():
        return True
    return bool(ARCHIVE.search(path.name)) or suffix(path.name) in {*BY_SUFFIX, *_OTHER_PROGRAMS}


def entry_name(path: Path) -> str:
    name = path.name
    if not path.is_dir():
        name = ARCHIVE.sub("", name) if ARCHIVE.search(name) else path.stem
    return _as_text(name).strip()[:MAX_NAME]


def signature(sources: Iterable[Path]) -> int:
    """Changes when the entry does, and is quick to work out."""
    marks = []
    for source in sources:
        with contextlib.suppress(OSError):
            paths = itertools.islice(walk(source, []), MAX_FILES + 1)
            marks += [(path, stamp(path)) for path in (paths if source.is_dir() else [source])]
    return hash(tuple(marks))


def _as_on_unix(name: str, data: bytes) -> bytes:
    """Scripts and makefiles do not run with Windows' line ends, nor some compilers with its
    mark."""
    text = data.removeprefix(b"\xef\xbb\xbf")
    script = text.startswith(b"#!") or os.path.basename(name).lower() == "makefile"
    if (script or suffix(name) in _TEXTS) and b"\0" not in text:
        return text.replace(b"\r\n", b"\n")
    return data


def _own_name(name: str, data: bytes, organiser: ProgramKeys) -> str:
    """What a lone file was called before a course's system renamed it."""
    ending = suffix(name)
    if ending not in BY_SUFFIX:
        return name
    for word in (*(organiser.build or ()), *(organiser.command or ())):
        if re.fullmatch(rf"(\./)?[\w-]+\{ending}", word):
            return str(word).removeprefix("./")
    return f"{java_class(data) if ending == '.java' else 'bot'}{ending}"


def _opened(files: Files, unpacker: Unpacker, organiser: ProgramKeys) -> Files:
    """With the archive unpacked, if the program is in one. A program's own archives are data."""
    named = {posixpath.basename(word) for word in organiser.command or ()}
    for depth in itertools.count():
        archives = [name for name in files if ARCHIVE.search(name)]
        if found := choosing.marks(files):
            homes = tuple({name[: name.rfind("/") + 1] for name in found if choosing.is_mark(name)})
            for name in [name for name in archives if not name.startswith(homes)][:MAX_NESTING]:
                if holds_a_program(name, files[name]):
                    raise choosing.unclear([name, *found])
        if found or not archives or any(posixpath.basename(name) in named for name in files):
            break
        if archives[1:]:
            raise choosing.unclear(archives)
        if depth == MAX_NESTING:
            raise InputError(f"it has archives within archives, over {MAX_NESTING} deep")
        inside = unpacker.archive(archives[0], files.pop(archives[0]))
        for name, data in inside.items():
            path = posixpath.join(posixpath.dirname(archives[0]), name)
            if files.setdefault(path, data) != data and not choosing.is_document(path):
                raise InputError(f"{path!r:.80} is both in {archives[0]} and beside it")
    return files


def holds_a_program(name: str, data: bytes) -> bool:
    try:
        return bool(choosing.marks(Unpacker().archive(name, data)))
    except InputError:
        return False


def entry_of(files: Files, organiser: ProgramKeys, unpacker: Unpacker, unwrap: bool) -> Entry:
    """With `unwrap`, the folders round the program are left out."""
    files = _opened(files, unpacker, organiser)
    files = {name: _as_on_unix(name, data) for name, data in sorted(files.items())}
    program = choosing.choose(files, organiser, unwrap)
    left_out = sorted(map(_as_text, unpacker.left_out + program.left_out))
    return Entry(**{**vars(program), "left_out": left_out})


def read_entry(source: Path, organiser: ProgramKeys) -> Entry:
    """Reads a folder, an archive or one source file.

    Raises `InputError` with the reason why this one entry cannot be taken, and `ArenaError` if
    the fault is the machine's."""
    unpacker = Unpacker()
    try:
        files = unpacker.source(source)
        if not (source.is_dir() or ARCHIVE.search(source.name)):
            files = {_own_name(name, data, organiser): data for name, data in files.items()}
        return entry_of(files, organiser, unpacker, unwrap=True)
    except InputError as error:
        raise InputError(_as_text(str(error))) from None
