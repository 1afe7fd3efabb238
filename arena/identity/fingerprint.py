"""Tells one program from another, by its files. Commands, Python bots and plug-in games share it.

The invariant: two different programs never play under one name, and an unchanged one always
resumes.

A program is the files that its command, its options and its `files` name, and all the code that
those load. Such a file is never taken for the bot's output, unless its name ends in `.log`. A file
that the program's code or text files mention, or that is in a folder which it is given, is part of
the program too, unless the bot is seen to write it. The rest of the engine's own folder only may
be, so a change there is noted with the results.
"""

import contextlib
import functools
import hashlib
import math
import os
import re
import sys
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

from arena.errors import InputError
from arena.games.registry import file_of, game_version, plug_in_code
from arena.identity import loads
from arena.identity.hashes import file_hash, size_of, stamp
from arena.identity.packing import PackedBot
from arena.processes.launch import expanded, joined, listed_files, locate, named_files, with_values
from arena.processes.spec import EngineSpec
from arena.results.files import LIVE_FOLDER
from arena.results.fingerprint import File
from arena.results.schema import FILE_NAME, PROGRAMS

MAX_NEARBY = 2000
_LARGE_BYTES = 10_000_000
_MAX_FOLDER_BYTES = 10**9  # a mentioned folder with more in it holds data sets, and not a program
_SHELLS = {"sh", "bash", "dash", "zsh"}
# What a compiler was given, which the debugging data of its output mentions.
_COMPILED_FROM = re.compile(r".*\.(c|h|cc|cpp|hpp|inc|rs|java|go|zig)")
_PROJECT_FILE = re.compile(rf"{_COMPILED_FROM.pattern}|.*\.(cs|hs|kt|js|ts|toml)|Makefile")
_FILE_NAME = re.compile(r"(?!\.\w)[\w./-]{0,200}\w\.[a-z][a-z\d]{1,11}")


def is_generated(inside: Collection[str]) -> bool:
    """Whether a folder with these names in it is a run's results or a Python environment."""
    no_store_yet = ".lock" in inside and {".lock", LIVE_FOLDER, PROGRAMS}.issuperset(inside)
    return no_store_yet or any(name in inside for name in (FILE_NAME, "pyvenv.cfg", "conda-meta"))


def walk(folder: Path) -> Iterator[Path]:
    """The files in a folder and below it, but for hidden ones, logs, caches and results."""
    for place, folders, files in os.walk(folder):
        if place != str(folder) and _is_spare(place, [*folders, *files]):
            folders[:] = files = []
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        names = (n for n in sorted(files) if not (n.startswith(".") or n.endswith(".log")))
        yield from filter(os.path.isfile, (Path(place, name) for name in names))


def _is_spare(folder: Path | str, inside: Collection[str]) -> bool:
    """An entry keeps such caches and modules, since the name of its copy rests on them."""
    spare = (".git", "__pycache__", "node_modules")
    return Path(folder).name in spare or "CACHEDIR.TAG" in inside or is_generated(inside)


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


def _can_be_own(path: Path) -> bool:
    return not (loads.is_system(path) or loads.is_library(path) or path.suffix == ".log")


def _folders(words: Iterable[str], places: Collection[Path]) -> set[Path]:
    """The folders that the words name, other than these places and the folders that hold them."""
    found = filter(_can_be_own, set(loads.existing(words, places, os.path.isdir)))
    return {
        path
        for path in found
        if path.parts[2:]  # or it is one such as /tmp
        and not any(place.is_relative_to(path) for place in (*places, Path.home()))
        and not _is_spare(path, _listing(path))
    }


def _listing(folder: Path) -> list[str]:
    with contextlib.suppress(OSError):
        return os.listdir(folder)
    return []


class _Mentions:
    """A file is mentioned by its path, or by its name if it is nearby or in a mentioned folder."""

    def __init__(self, folder: Path, found: list[Path], nearby: Collection[Path]) -> None:
        self.folder, self.nearby = folder, defaultdict[str, list[Path]](list)
        for path in nearby:
            self.nearby[path.name].append(path)
        self.files, self.folders = set[Path](), set[Path]()
        self.names = set[str]()  # that look like a file's
        self.read = set(filter(loads.is_code, found))
        for code in self.read:
            self.add(loads.mentions(code), code)

    def follow(self, paths: Iterable[Path], hidden: Collection[Path]) -> bool:
        """Read the scripts and texts among these for more names. Returns whether any was new."""
        new = {*paths}.difference(self.read, hidden)
        self.read |= new
        listing = functools.cache(lambda place: {"", ".", "..", "~", *_listing(place)})
        for path in new:
            if loads.is_script(path):
                loaded = loads.loaded_by(path, self.folder, [path.parent, self.folder])
                self.files.update(filter(_can_be_own, loaded))
                self.add(loads.mentions(path), path)
            elif words := loads.named_in_text(path):
                # Most words of a book or a table lead nowhere, and need not be looked for.
                starts = listing(self.folder) | listing(path.parent)
                own = {w for w in words if w.split("/")[0] in starts or _FILE_NAME.fullmatch(w)}
                self.add(own, path)
        return bool(new)

    def add(self, own: set[str], source: Path | None = None) -> None:
        words = {*own, *(word.lstrip("/") for word in own)}
        # A path may be built up from the source's own, or from a folder above that.
        above = source.parents if source else ()
        homes = {self.folder, *above[:1], *(p for p in above if self.folder in p.parents)}
        inner = _folders(words, homes)
        inner |= _folders(words, inner)
        by_name = (path for name in own for path in self.nearby.get(name, ()))
        self.files.update(filter(_can_be_own, {*loads.existing(words, homes | inner), *by_name}))
        code = source if source and loads.is_code(source) else None
        if not code or loads.is_script(code):  # a binary's words are mostly its compiler's
            self.folders |= inner
        names = filter(_FILE_NAME.fullmatch, loads.quoted(code) if code else own)
        self.names.update(name for name in names if not _COMPILED_FROM.fullmatch(name))


def _within(folders: Iterable[Path], max_bytes: float = math.inf) -> set[Path]:
    parts = (list(islice(walk(folder), MAX_NEARBY)) for folder in folders)
    return {path for part in parts if sum(map(size_of, part)) < max_bytes for path in part}


def _word(path: Path, spec: EngineSpec) -> str:
    """The path from the engine's folder."""
    if path.is_relative_to(spec.folder):
        word = str(path.relative_to(spec.folder))
        # The command's first word stands for its program, which may be another on the PATH.
        return f"./{word}" if word == spec.command[0] and path != locate(spec, word) else word
    return os.path.relpath(path, os.path.realpath(spec.folder))


def _arguments(spec: EngineSpec) -> list[str]:
    """The words of its settings that may name a file."""
    words = [*with_values(spec.command[1:]), *spec.options.values()]
    return [word for word in (*words, *" ".join(spec.init).split(), *spec.env.values()) if word]


def _with_data(
    spec: EngineSpec, found: list[Path], nearby: set[Path], hidden: set[Path], texts: set[str]
) -> dict[str, File]:
    """The program whose code is `found`, with the files that it is given or mentions."""
    for pattern in spec.files:
        if not listed_files(replace(spec, files=(pattern,))):
            raise InputError(f"'files' has {pattern!r}, which matches nothing in {spec.folder}")
    folder = Path(spec.folder)
    named = {w: p for w, p in named_files(spec).items() if p.suffix != ".log"} | listed_files(spec)
    known = set(named.values())
    parts = named | {_word(path, spec): path for path in found if path not in known}
    mentions = _Mentions(folder, found, nearby)
    mentions.add(texts)
    shown = {*spec.command, *spec.options.values()}  # the values of `env` stay out of the store
    words = [word for word in _arguments(spec) if word in shown or word not in spec.env.values()]
    said, data = set[Path](), _within(_folders(words, [folder]))
    while True:
        # Where it names a folder but no file there, it makes up their names as it runs.
        whole = mentions.folders.difference(*(path.parents for path in (*mentions.files, *found)))
        data |= _within(whole, _MAX_FOLDER_BYTES)
        new = mentions.files | {path for path in data - said if not loads.is_code(path)}
        said |= {path for path in new if not _COMPILED_FROM.fullmatch(path.name)}
        if not mentions.follow([*found, *said], hidden):
            break
    files = {word: File("part", file_hash(path)) for word, path in parts.items()}
    for path in sorted((nearby | mentions.files | said).difference(parts.values(), hidden)):
        files[_word(path, spec)] = File("mentioned" if path in said else "nearby", file_hash(path))
    places = [folder, *sorted(mentions.folders)]
    wanted = (_word(joined(p, expanded(w)), spec) for p in places for w in sorted(mentions.names))
    for word in (*words, *islice(wanted, MAX_NEARBY)):
        if not (word.endswith(".log") or os.path.exists(locate(spec, word))):
            files[word] = File("part" if word in words else "mentioned", None)
    return files


def of_command(spec: EngineSpec, shared: set[Path], hidden: set[Path]) -> dict[str, File]:
    """The `shared` folders are not the engine's alone, and `hidden` files are no part of it."""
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
    queue += (p for p in loads.launched(words, roots) if p != folder / words[0])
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
    return _with_data(spec, found, _within(homes - shared), hidden, set())


def of_copy(spec: EngineSpec) -> dict[str, File]:
    """A program that plays from a copy also has the files elsewhere that its settings name."""
    outside = replace(spec, files=tuple(w for w in spec.files if os.path.isabs(expanded(w))))
    words = [*_arguments(spec), *listed_files(outside)]
    paths = {word: Path(expanded(word)) for word in words if os.path.isabs(expanded(word))}
    own = {word: path for word, path in paths.items() if path.is_file() and _can_be_own(path)}
    return {word: File("part", file_hash(path)) for word, path in own.items()}


def of_bot(spec: EngineSpec, bot: PackedBot, hidden: set[Path]) -> dict[str, File]:
    """The files of a `Bot` follow from what was met while it was pickled."""
    folder, roots = Path(bot.folder), [*map(Path, bot.path), *loads.installed_roots()]
    queue = [*map(Path, bot.uses.files), *loads.imports(bot.uses.code, folder, roots)]
    queue += [path for name in bot.uses.installed for path in loads.python_module(name, roots)]
    queue += [*listed_files(spec).values(), *loads.existing(spec.options.values(), [folder])]
    found = _with_all_loaded(queue, folder, roots, hidden)
    return _with_data(spec, found, set(), hidden, bot.uses.texts)


def _game_files(game_id: str) -> list[list[Path]]:
    """A plug-in game's own code, the files that it loads or mentions, and those that they name."""
    homes = plug_in_code(game_id)
    files = [file for home in homes for file in (walk(home) if home.is_dir() else [home])]
    own = [file for file in files if file.suffix in (".py", ".so")]
    if not own:
        return [[], [], []]
    folder = homes[0].parent
    found = _with_all_loaded(own, folder, [folder, *loads.installed_roots()], ())
    mentions = _Mentions(folder, found, files)
    others = {*found, *mentions.files}.difference(own)
    while mentions.follow(mentions.files, ()):
        pass
    return [own, sorted(others), sorted(mentions.files.difference(own, others))]


def all_game_files(game_ids: Iterable[str]) -> tuple[str, ...]:
    """The code and data of the plug-ins among these games."""
    return tuple(str(path) for game in game_ids for part in _game_files(game) for path in part)


def check_game_modules(game_id: str) -> None:
    """Python has one module of a name, so a game could get the helper of another."""
    own, others, _ = _game_files(game_id)
    for file in others if file_of(game_id) else ():
        if file.suffix == ".py" and file.parent == own[0].parent and file.stem.isidentifier():
            found = sys.modules.get(file.stem) or find_spec(file.stem)
            used = Path(getattr(found, "__file__", getattr(found, "origin", None)) or file)
            if used.is_file() and file_hash(used) != file_hash(file) and _can_be_own(used):
                raise InputError(
                    f"the game {game_id} would get {used} in place of {file}: rename one of them"
                )


def game_code_hash(game_id: str, options: Mapping[str, object]) -> str | None:
    """It starts with the hash of the game's own code. Our own games have none."""
    version, (own, others, more) = game_version(game_id), _game_files(game_id)
    if not (version or own):
        return None
    words = (value for value in options.values() if isinstance(value, str))
    others += loads.existing(words, [Path.cwd()])
    digests = (_digest(map(file_hash, paths))[:16] for paths in (own, others, more) if paths)
    return f"({version})" * bool(version) + " ".join(digests)


def _digest(hashes: Iterable[str]) -> str:
    return hashlib.sha256(" ".join(hashes).encode()).hexdigest()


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
    return _digest(map(_quick_hash, sorted(paths - {*skipped})))


def _quick_hash(path: Path) -> str:
    return " ".join(map(str, stamp(path)[:2])) if size_of(path) > _LARGE_BYTES else file_hash(path)
