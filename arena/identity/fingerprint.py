"""Tells one program from another, by its files. Commands, Python bots and plug-in games share it.

The invariant: two different programs never play under one name, and an unchanged one always
resumes.

A program is the files that its command, its options and its `files` name, and all the code that
those load. Such a file is never taken for the bot's output, unless its name ends in `.log`. A file
that this code mentions, or that is in a folder which it is given, is part of the program too,
unless the bot is seen to write it. The rest of the engine's own folder only may be, so a change
there is noted with the results.
"""

import contextlib
import hashlib
import math
import os
import re
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from arena.errors import InputError
from arena.games.registry import file_of, game_version, plug_in_code
from arena.identity import loads
from arena.identity.hashes import changed_files, file_hash
from arena.processes.launch import PYTHON, expanded, joined, listed_files, locate, named_files
from arena.processes.spec import EngineSpec
from arena.results.engines import StoredEngine
from arena.results.schema import FILE_NAME

if TYPE_CHECKING:
    from arena.bots.packing import Uses

MAX_NEARBY = 2000
_LARGE_BYTES = 10_000_000
_MAX_FOLDER_BYTES = 10**9  # a mentioned folder with more in it holds data sets, and not a program
_SHELLS = {"sh", "bash", "dash", "zsh"}
# The files that mark a folder as a run's results, a tool's cache or a Python environment.
_MARKS = (FILE_NAME, ".lock", "CACHEDIR.TAG", "pyvenv.cfg")
# What a compiler was given, which the debugging data of its output mentions.
_COMPILED_FROM = re.compile(r".*\.(c|h|cc|cpp|hpp|inc|rs|java|go|zig)")
_PROJECT_FILE = re.compile(rf"{_COMPILED_FROM.pattern}|.*\.(cs|hs|kt|js|ts|toml)|Makefile")
_FILE_NAME = re.compile(r"(?!\.\w)[\w./-]{0,200}\w\.[a-z][a-z\d]{1,11}")


def walk(folder: Path) -> Iterator[Path]:
    """The files in a folder and below it, but for hidden ones, logs, caches and results."""
    for place, folders, files in os.walk(folder):
        folders[:] = sorted(
            name
            for name in folders
            if not (name.startswith(".") or name in ("__pycache__", "node_modules"))
            and not any(os.path.exists(os.path.join(place, name, mark)) for mark in _MARKS)
        )
        names = (n for n in sorted(files) if not (n.startswith(".") or n.endswith(".log")))
        yield from filter(os.path.isfile, (Path(place, name) for name in names))


def digest_of(paths: Iterable[Path]) -> str:
    return hashlib.sha256(" ".join(map(file_hash, paths)).encode()).hexdigest()[:16]


def _with_all_loaded(
    paths: Iterable[Path], folder: Path, roots: list[Path], hidden: Collection[Path]
) -> list[Path]:
    found: dict[Path, None] = {}
    queue = list(paths)
    for path in queue:
        if not (path in found or path in hidden or loads.is_system(path) or path.suffix == ".log"):
            found[path] = None
            queue += loads.loaded_by(path, folder, roots)
    return list(found)


class _Mentions(NamedTuple):
    files: set[Path]
    folders: set[Path]
    names: set[str]  # that look like a file's


def _can_be_own(path: Path) -> bool:
    return not (loads.is_system(path) or loads.is_library(path) or path.suffix == ".log")


def _folders(words: Iterable[str], places: Collection[Path]) -> set[Path]:
    """Those that the words name, other than these places and the folders that hold them."""
    found = filter(_can_be_own, set(loads.existing(words, places, os.path.isdir)))
    return {
        path
        for path in found
        if path.parts[2:]  # or it is one such as /tmp
        and path.name not in (".git", "__pycache__")
        and not any(place.is_relative_to(path) for place in (*places, Path.home()))
        and not any(os.path.exists(path / mark) for mark in _MARKS)
    }


def _mentioned(
    found: list[Path], folder: Path, nearby: Iterable[Path] = (), texts: Collection[str] = ()
) -> _Mentions:
    """A file is mentioned by its path, or by its name if it is nearby or in a mentioned folder."""
    paths, folders, names = set[Path](), set[Path](), set[str]()
    sources = [(code, loads.mentions(code)) for code in filter(loads.is_code, found)]
    for code, own in [(None, {*texts}), *sources]:
        words = {*own, *(word.lstrip("/") for word in own)}
        # A path may be built up from the code's own, or from a folder above that.
        homes = {folder, *(p for p in (code.parents if code else ()) if folder in p.parents)}
        homes.update([code.parent] if code else [])
        inner = _folders(words, homes)
        inner |= _folders(words, inner)
        paths.update(loads.existing(words, homes | inner))
        if code is None or loads.is_script(code):  # a binary's words are mostly its compiler's
            folders |= inner
        names.update(filter(_FILE_NAME.fullmatch, loads.quoted(code) if code else own))
        paths.update(path for path in nearby if path.name in own)
    names = {name for name in names if not _COMPILED_FROM.fullmatch(name)}
    return _Mentions(set(filter(_can_be_own, paths)).difference(found), folders, names)


def _size(path: Path) -> int:
    with contextlib.suppress(OSError):
        return path.stat().st_size
    return 0


def _within(folders: Iterable[Path], max_bytes: float = math.inf) -> set[Path]:
    parts = (list(islice(walk(folder), MAX_NEARBY)) for folder in folders)
    return {path for part in parts if sum(map(_size, part)) < max_bytes for path in part}


def _word(path: Path, folder: Path) -> str:
    """The path from the engine's folder."""
    if path.is_relative_to(folder):
        return str(path.relative_to(folder))
    return os.path.relpath(path, os.path.realpath(folder))


def _arguments(spec: EngineSpec) -> list[str]:
    """The words of its settings that may name a file."""
    values = [word.partition("=")[2] for word in spec.command[1:]]
    words = [*spec.command[1:], *values, *spec.options.values(), *" ".join(spec.init).split()]
    return [word for word in (*words, *spec.env.values()) if word]


def _fill(
    record: StoredEngine,
    spec: EngineSpec,
    found: list[Path],
    nearby: set[Path],
    hidden: Collection[Path],
    texts: Collection[str] = (),
) -> None:
    for pattern in spec.files:
        if not listed_files(replace(spec, files=(pattern,))):
            raise InputError(f"'files' has {pattern!r}, which matches nothing in {spec.folder}")
    folder = Path(spec.folder)
    named = {w: p for w, p in named_files(spec).items() if p.suffix != ".log"} | listed_files(spec)
    known = set(named.values())
    files = named | {_word(path, folder): path for path in found if path not in known}
    mentions = _mentioned(found, folder, nearby, texts)
    shown = {*spec.command, *spec.options.values()}  # the values of `env` stay out of the store
    words = [word for word in _arguments(spec) if word in shown or word not in spec.env.values()]
    # Where it names a folder but no file there, it makes up their names as it runs.
    whole = mentions.folders.difference(*(path.parents for path in (*mentions.files, *found)))
    data = _within(_folders(words, [folder])) | _within(whole, _MAX_FOLDER_BYTES)
    said = mentions.files | {path for path in data if not loads.is_code(path)}
    rest = nearby | said
    others = {_word(path, folder): path for path in sorted(rest.difference(files.values(), hidden))}
    record.fingerprint.files = {word: file_hash(path) for word, path in files.items()}
    record.fingerprint.nearby = {word: file_hash(path) for word, path in others.items()}
    record.fingerprint.mentioned = [
        word for word, path in others.items() if path in said and not _COMPILED_FROM.fullmatch(word)
    ]

    def missing(words: Iterable[str]) -> list[str]:
        return [w for w in words if not (w.endswith(".log") or os.path.exists(locate(spec, w)))]

    record.fingerprint.absent = missing(words)
    places = [folder, *sorted(mentions.folders)]
    wanted = (_word(joined(p, expanded(w)), folder) for p in places for w in sorted(mentions.names))
    record.fingerprint.awaited = missing(dict.fromkeys(islice(wanted, MAX_NEARBY)))


def take(
    record: StoredEngine, spec: EngineSpec, shared: Collection[Path], hidden: Collection[Path]
) -> None:
    """Of a command. `shared` folders are not its alone, and `hidden` files are no part of it."""
    folder, words = Path(spec.folder), list(spec.command)
    named = (named_files(spec) | listed_files(spec)).items()
    # A program on the PATH is the machine's, unless it is the launcher of a Python package.
    queue = [
        path
        for word, path in named
        if word != words[0] or os.sep in word or folder in path.parents or loads.is_python(path)
    ]
    search = spec.env.get("PYTHONPATH", os.environ.get("PYTHONPATH", "")).split(os.pathsep)
    roots = [folder, *(joined(folder, entry) for entry in search if entry)]
    queue += loads.launched(words, roots)
    queue += loads.existing(_arguments(spec), [folder])
    if _SHELLS.intersection(map(os.path.basename, words)):
        queue += [path for word in words[1:] for path in loads.in_shell(word, [folder])]
    if not (queue or {"run", "start"}.isdisjoint(words[1:3])):  # such as `cargo run`
        queue += sorted(path for path in _within([folder]) if _PROJECT_FILE.fullmatch(path.name))
    # Python looks beside the script first, and last in the packages that are installed.
    scripts = _with_all_loaded(queue, folder, [], hidden)
    scripts += [script.resolve() for script in scripts if script.is_symlink()]
    added = [root for script in scripts for root in loads.added_roots(script)]
    roots = [*(script.parent for script in scripts), *roots, *added, *loads.installed_roots()]
    found = _with_all_loaded(queue, folder, list(dict.fromkeys(roots)), hidden)
    homes = {folder, *(p.parent for p in found if loads.is_code(p) and folder in p.parents)}
    _fill(record, spec, found, _within(homes.difference(shared)), hidden)


def take_of_copy(record: StoredEngine, spec: EngineSpec) -> None:
    """Of a program that plays from a copy: the files elsewhere that its settings name."""
    outside = replace(spec, files=tuple(w for w in spec.files if os.path.isabs(expanded(w))))
    words = [*(w for w in _arguments(spec) if w != PYTHON), *listed_files(outside)]
    paths = {word: Path(expanded(word)) for word in words if os.path.isabs(expanded(word))}
    record.fingerprint.files = {
        w: file_hash(p) for w, p in paths.items() if p.is_file() and _can_be_own(p)
    }


def take_of_python(
    record: StoredEngine, spec: EngineSpec, uses: "Uses", hidden: Collection[Path]
) -> None:
    """Of a `Bot`, from what was met while it was pickled."""
    folder, roots = Path(uses.folder), [*map(Path, uses.path), *loads.installed_roots()]
    queue = [*map(Path, uses.files), *loads.imports(uses.code, folder, roots)]
    queue += [path for name in uses.installed for path in loads.python_module(name, roots)]
    queue += [*listed_files(spec).values(), *loads.existing(spec.options.values(), [folder])]
    found = _with_all_loaded(queue, folder, roots, hidden)
    _fill(record, spec, found, set(), hidden, uses.texts)


def changes(earlier: StoredEngine, now: StoredEngine, spec: EngineSpec) -> list[str]:
    """The files by which a program is certainly no longer the one that `earlier` recorded."""
    said = {
        w: earlier.fingerprint.nearby[w]
        for w in earlier.fingerprint.mentioned + now.fingerprint.mentioned
        if w in earlier.fingerprint.nearby
    }
    certain = {
        w: digest
        for w, digest in (said | earlier.fingerprint.files).items()
        if w not in earlier.fingerprint.outputs
    }
    changed = changed_files(spec, certain)
    if (
        earlier.fingerprint.absent is None
    ):  # that record may not have had all that is looked for now
        return changed
    expected = {*earlier.fingerprint.absent, *earlier.fingerprint.awaited, *listed_files(spec)}
    added = sorted(
        {*now.fingerprint.files, *now.fingerprint.mentioned}
        - {*earlier.fingerprint.files, *earlier.fingerprint.nearby, *earlier.fingerprint.outputs}
    )
    return changed + [w for w in added if w in expected or loads.is_code(locate(spec, w))]


def game_files(game_id: str) -> tuple[list[Path], list[Path]]:
    """A plug-in game's own code, and the user's other files that it loads or mentions."""
    homes = plug_in_code(game_id)
    files = [file for home in homes for file in (walk(home) if home.is_dir() else [home])]
    own = [file for file in files if file.suffix in (".py", ".so")]
    if not own:
        return [], []
    folder = homes[0].parent
    found = _with_all_loaded(own, folder, [folder, *loads.installed_roots()], ())
    return own, sorted({*found, *_mentioned(found, folder, files).files}.difference(own))


def check_game_modules(game_id: str) -> None:
    """Python has one module of a name, so a game could get the helper of another."""
    own, others = game_files(game_id)
    for file in others if file_of(game_id) else ():
        if file.suffix == ".py" and file.parent == own[0].parent and file.stem.isidentifier():
            found = sys.modules.get(file.stem) or find_spec(file.stem)
            used = Path(getattr(found, "__file__", getattr(found, "origin", None)) or file)
            if used.is_file() and used.resolve() != file.resolve() and _can_be_own(used):
                raise InputError(
                    f"the game {game_id} would get {used} in place of {file}: rename one of them"
                )


def game_code_hash(game_id: str, options: Mapping[str, object]) -> str | None:
    """It starts with the hash of the game's own code. Our own games have none."""
    version, (own, others) = game_version(game_id), game_files(game_id)
    if not (version or own):
        return None
    words = (value for value in options.values() if isinstance(value, str))
    others += loads.existing(words, [Path.cwd()])
    return f"({version})" * bool(version) + " ".join(digest_of(f) for f in (own, others) if f)


def build_inputs(spec: EngineSpec, skipped: Collection[Path]) -> str:
    """A hash of all that a build could read: its folder, and what that reaches with `../`."""
    folder = Path(spec.folder)
    paths = {*walk(folder), *listed_files(spec).values()}.difference(skipped)
    texts = [(folder, " ".join(spec.build).encode())]
    texts += [(path.parent, loads.read_start(path, 100_000)) for path in paths]
    for place, text in texts:
        for word in set() if b"\0" in text else set(re.findall(rb"(?:\.\./)+\w[\w./-]*", text)):
            outside = joined(place, word.decode())
            if not folder.is_relative_to(outside):
                paths.update(islice(walk(outside), MAX_NEARBY) if outside.is_dir() else [outside])
    return hashlib.sha256(
        " ".join(map(_quick_hash, sorted(paths - {*skipped}))).encode()
    ).hexdigest()


def _quick_hash(path: Path) -> str:
    status = path.stat() if os.path.isfile(path) else None
    large = status and status.st_size > _LARGE_BYTES
    return f"{status.st_size} {status.st_mtime_ns}" if status and large else file_hash(path)


def all_game_files(game_ids: Iterable[str]) -> tuple[str, ...]:
    """The code and data of the plug-ins among these games."""
    return tuple(str(path) for game in game_ids for part in game_files(game) for path in part)
