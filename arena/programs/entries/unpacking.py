"""Reads the files of a folder or an archive into memory, within the limits and without clutter."""

import bz2
import contextlib
import errno
import gzip
import io
import itertools
import lzma
import os
import posixpath
import re
import stat
import tarfile
import zipfile
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from arena.errors import ArenaError, InputError
from arena.identity.fingerprint import is_generated

MAX_BYTES = 200_000_000
MAX_FILES = 5000
MAX_MEMBERS = 50_000  # of an archive, counting its folders and clutter
ARCHIVE = re.compile(r"\.(zip|tar|tgz|tar\.(gz|bz2|xz)|7z|rar)$", re.IGNORECASE)
_CLUTTER = {"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", "__pycache__", ".git", ".venv"}
_CLUTTER |= {"venv", ".idea", ".vscode"}
_PACKED_TAR: dict[bytes, Callable[[io.BytesIO], io.BufferedIOBase]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_ENTRYS_OWN = (errno.EACCES, errno.ENOENT, errno.ENOTDIR, errno.ELOOP, errno.ENAMETOOLONG)

Files = dict[str, bytes]  # by path


class _Member(NamedTuple):
    size: int
    read: Callable[[], bytes] | None  # None for a link, a device and the like


def is_clutter(name: str) -> bool:
    return name in _CLUTTER or name.startswith("._")


def _kept(inside: Callable[[str], dict[str, bool]], left_out: list[str]) -> Iterator[str]:
    """The files of a tree, without clutter. `inside` lists a folder, with True for its folders."""
    waiting: list[tuple[str, Collection[str]]] = [("", ())]
    while waiting:
        folder, beside = waiting.pop()
        names = inside(folder)
        # The name alone does not tell, since `target` may be a package.
        built = "CACHEDIR.TAG" in names or "Cargo.toml" in beside or "pom.xml" in beside
        if folder and (is_generated(names) or (built and posixpath.basename(folder) == "target")):
            left_out.append(folder)
            continue
        for name, is_folder in sorted(names.items()):
            path = posixpath.join(folder, name)
            if is_clutter(name):
                left_out.append(path)
            elif is_folder:
                waiting.append((path, names))
            else:
                yield path


def walk(top: Path, left_out: list[str]) -> Iterator[Path]:
    """All but the folders and the clutter. Links are not followed."""

    def inside(folder: str) -> dict[str, bool]:
        with os.scandir(top / folder) as listing:
            return {item.name: item.is_dir(follow_symlinks=False) for item in listing}

    return (top / path for path in _kept(inside, left_out))


def _path_of(name: str) -> str:
    """A member's path, without the leading slash that some services write."""
    path = PurePosixPath(name.replace("\\", "/").lstrip("/"))
    if ".." in path.parts or re.match("[A-Za-z]:", str(path)):
        raise InputError(f"{name!r:.80} in the archive is outside its folder")
    if len(os.fsencode(path)) > 1000 or any(len(os.fsencode(part)) > 255 for part in path.parts):
        raise InputError(f"{name!r:.80} in the archive has too long a name")
    if "\0" in name:
        raise InputError(f"{name!r:.80} in the archive is no file's name")
    if len(path.parts) > 40:
        raise InputError(f"{name!r:.80} in the archive is in too many folders")
    return str(path)


def _zip_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> _Member:
    def read() -> bytes:
        if member.flag_bits & 1:
            raise InputError("the zip file has a password")
        # zipfile unpacks all that it reads before it looks at the stated size, and with these two
        # methods a few bytes can stand for many megabytes.
        step = {zipfile.ZIP_BZIP2: 64, zipfile.ZIP_LZMA: 4096}.get(member.compress_type, 2**20)
        with archive.open(member) as file:
            assert isinstance(file, zipfile.ZipExtFile)
            file.MIN_READ_SIZE = step
            return b"".join(iter(lambda: file.read1(step), b""))

    return _Member(member.file_size, None if stat.S_ISLNK(member.external_attr >> 16) else read)


def _zip_members(data: bytes) -> Iterator[tuple[str, _Member | None]]:
    if data.count(b"PK\x01\x02") > MAX_MEMBERS:  # before zipfile reads the whole list
        raise InputError(f"it has over {MAX_FILES:,} files")
    try:  # macOS writes UTF-8 names without saying so
        archive = zipfile.ZipFile(io.BytesIO(data), metadata_encoding="utf-8")
    except UnicodeDecodeError:
        archive = zipfile.ZipFile(io.BytesIO(data))
    for member in archive.infolist():
        is_folder = member.filename.endswith(("/", "\\"))
        yield member.filename, None if is_folder else _zip_member(archive, member)


def _tar_member(archive: tarfile.TarFile, member: tarfile.TarInfo) -> _Member:
    def read() -> bytes:
        if hasattr(tarfile, "data_filter"):  # from Python 3.11.4 on
            tarfile.data_filter(member, "/entry")
        file = archive.extractfile(member)
        assert file
        return file.read()

    return _Member(member.size, read if member.isfile() else None)


def _tar_members(data: bytes) -> Iterator[tuple[str, _Member | None]]:
    archive, earlier = tarfile.TarFile(fileobj=io.BytesIO(data)), dict[str, tarfile.TarInfo]()
    for member in archive:
        # tar stores the second name of a file as a hard link to the first.
        original = earlier.get(member.linkname, member) if member.islnk() else member
        earlier[member.name] = original
        yield member.name, None if member.isdir() else _tar_member(archive, original)
    # tarfile takes a damaged or missing header for the end.
    if not data.startswith(bytes(tarfile.BLOCKSIZE), archive.offset):
        raise tarfile.ReadError("it is damaged or cut short")


@contextlib.contextmanager
def blame(doing: str) -> Iterator[None]:
    """Tells the entry's failures on the disk from the machine's."""
    try:
        yield
    except OSError as error:
        if error.errno in _ENTRYS_OWN:
            raise InputError(f"it cannot be read: {error.strerror}") from None
        raise ArenaError(f"this machine cannot {doing}: {error.strerror or error}") from None


class Unpacker:
    """For one entry: the limits hold for all its archives together."""

    def __init__(self) -> None:
        self.left_out: list[str] = []
        self.count = self.size = 0

    def _admit(self, count: int, size: int) -> None:
        if self.count + count > MAX_FILES:
            raise InputError(f"it has over {MAX_FILES:,} files")
        if self.size + size > MAX_BYTES:
            raise InputError(f"it is larger than {MAX_BYTES // 10**6} MB, unpacked")

    def _read(self, members: dict[str, _Member]) -> Files:
        count, size = len(members), sum(member.size for member in members.values())
        self._admit(count, size)
        self.count, self.size = self.count + count, self.size + size
        files = {}
        for name, member in members.items():
            if member.read:
                files[name] = member.read()
            elif "/node_modules/.bin/" in f"/{name}":
                self.left_out.append(name)
            else:
                raise InputError(f"{name!r:.80} is a link, or is not a plain file")
        return files

    def as_it_is(self, source: Path) -> Files:
        """What a folder holds, or else the one file, even if that is an archive."""
        with blame(f"read {source}"):
            if source.is_dir():
                paths = itertools.islice(walk(source, self.left_out), MAX_FILES + 1)
                found = {str(path.relative_to(source)): (path, path.lstat()) for path in paths}
                if deep := next((n for n in found if n.count("/") >= 40 or len(n) > 1000), None):
                    raise InputError(f"{deep!r:.80} is in too many folders, or has too long a name")
            else:
                found = {source.name: (source, source.stat())}
            return self._read(
                {
                    name: _Member(s.st_size, path.read_bytes if stat.S_ISREG(s.st_mode) else None)
                    for name, (path, s) in found.items()
                }
            )

    def source(self, source: Path) -> Files:
        """What a folder or an archive holds, or else the one file."""
        files = self.as_it_is(source)
        if source.is_dir() or not ARCHIVE.search(source.name):
            return files
        self.count = self.size = 0
        return self.archive(source.name, files[source.name])

    def archive(self, name: str, data: bytes) -> Files:
        try:
            return self._read(self._wanted(self._members(data)))
        except InputError:
            raise
        except MemoryError:
            raise InputError(f"{name} asks for too much memory to be unpacked") from None
        except Exception as error:
            # The data is in memory, so whatever a library raises is the archive's fault.
            cause = f"{str(error) or type(error).__name__:.200}"
            raise InputError(f"{name} cannot be unpacked: {cause}. Make a new zip file") from None

    def _members(self, data: bytes) -> Iterator[tuple[str, _Member | None]]:
        """The contents decide, since `tar czf bot.zip` is a common slip."""
        if data.startswith((b"7z\xbc\xaf", b"Rar!")):
            raise InputError("7z and rar files cannot be unpacked: hand in a zip or a tar file")
        for magic, opened in _PACKED_TAR.items():
            if data.startswith(magic):
                headers = min(MAX_BYTES // 10, 2048 * MAX_FILES)
                data = opened(io.BytesIO(data)).read(MAX_BYTES - self.size + headers + 1)
                self._admit(0, len(data) - headers)
                return _tar_members(data)
        is_tar = data[257:262] == b"ustar" and not data.startswith(b"PK\x03\x04")
        return _tar_members(data) if is_tar else _zip_members(data)

    def _wanted(self, listed: Iterable[tuple[str, _Member | None]]) -> dict[str, _Member]:
        members: dict[str, _Member] = {}
        for count, (name, member) in enumerate(listed):
            if count > MAX_MEMBERS:
                raise InputError(f"it has over {MAX_FILES:,} files")
            if member and (path := _path_of(name)) != ".":
                members[path] = member
        inside: dict[str, dict[str, bool]] = {"": {}}
        for path in members:
            while path:
                is_folder, (path, _, name) = path in inside, path.rpartition("/")
                inside.setdefault(path, {})[name] = is_folder
        for path in inside.keys() & members.keys():
            if members[path].size:  # if empty, it stands for the folder
                raise InputError(f"{path!r:.80} in the archive is both a file and a folder")
        return {path: members[path] for path in _kept(inside.__getitem__, self.left_out)}
