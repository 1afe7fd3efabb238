"""Finds the one program among an entry's files, and its recipe. What is unclear is refused."""

import os
import posixpath
import re
import shlex
import shutil
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath

from arena.config.document import MAX_FILE_BYTES, decode, parse
from arena.config.model import ProgramKeys
from arena.config.section import read_section
from arena.errors import ArenaError, InputError
from arena.identity.loads import imported_names
from arena.processes.launch import PYTHON, SYSTEM_PATH
from arena.programs.entries import recipes
from arena.programs.entries.recipes import BY_MARK, BY_SUFFIX, JAVA, MAKE, PROJECTS, suffix
from arena.programs.entries.unpacking import Files

_KEYS_FILES = ("bot.yaml", "bot.yml")
_HEADERS = (".h", ".hpp")
_DOCUMENT = re.compile(
    r"(?i)\.(pdf|docx?|odt|rtf|pptx?|md|html?)$|(^|/)(readme|licen[cs]e|report)(\.txt)?$"
    r"|(^|/)(\.git\w+|metadata\.yml)(/|$)"
)
_NOT_ITS_OWN = re.compile(r"(^|/)(node_modules|\.[^/]+)/")


class MissingToolError(ArenaError):
    """The machine lacks a compiler or an interpreter that an entry needs."""


@dataclass(frozen=True)
class Choice:
    files: Files
    command: list[str]
    build: list[str] | None
    options: dict[str, str]
    left_out: list[str]  # the files and folders that are not copied


def is_document(name: str) -> bool:
    return bool(_DOCUMENT.search(name))


def unclear(found: Iterable[str]) -> InputError:
    names = sorted(found)
    listed = " and ".join(names[:6]) + (" and more" if names[6:] else "")
    return InputError(
        f"it is not clear how to run it: it has {listed}. "
        "Hand in only one, or add a bot.yaml with a 'command'"
    )


def _nothing_to_run(files: Files) -> InputError:
    if notebooks := [name for name in files if suffix(name) == ".ipynb"]:
        return InputError(
            "a notebook cannot play. Export it with `jupyter nbconvert --to script --output bot "
            f"{shlex.quote(posixpath.basename(notebooks[0]))}`, and hand in that bot.py"
        )
    held = ", ".join(sorted(files)[:10]) + (" and more" if len(files) > 10 else "")
    return InputError(
        "it is not clear how to run it: it has no file called bot or main in Python, C, C++, "
        "JavaScript, Rust or Java, and no Makefile, Cargo.toml or CMakeLists.txt. "
        f"Give it a bot.yaml with a 'command'. It holds: {held or 'nothing'}"
    )


def _base(name: str) -> str:
    return posixpath.basename(name).lower()


def is_mark(name: str) -> bool:
    return _base(name) in BY_MARK or _base(name) in (*MAKE.marks, *_KEYS_FILES)


def _under(folder: str, files: Files) -> Files:
    start = f"{folder}/" if folder else ""
    return {name[len(start) :]: data for name, data in files.items() if name.startswith(start)}


def sources(files: Files) -> list[str]:
    return [name for name in files if suffix(name) in BY_SUFFIX and not _NOT_ITS_OWN.search(name)]


def marks(files: Files) -> list[str]:
    """The files that mark a program, but for those below another's folder, which belong to it.

    Without any, an only source file marks it."""
    by_folder = defaultdict(list)
    for name in files:
        if is_mark(name) and not _NOT_ITS_OWN.search(name):
            by_folder[PurePosixPath(name).parent].append(name)
    outermost = {
        folder: names
        for folder, names in by_folder.items()
        if not any(parent in by_folder for parent in folder.parents)
    }
    # A report's Makefile is no rival to a program.
    code = sources(files)
    with_code = {parent for name in code for parent in PurePosixPath(name).parents}
    rivals = [
        names
        for folder, names in outermost.items()
        if folder in with_code or names[1:] or _base(names[0]) not in MAKE.marks
    ]
    found = [name for names in rivals or outermost.values() for name in names]
    return found or ([] if code[1:] else code)


def _unimported(files: Files) -> list[str]:
    """The source file that no other imports, if there is just one."""
    code = [name for name in sources(files) if _base(name) != "__init__.py"]
    stems = {name: PurePosixPath(name).stem for name in code}
    used = {
        w for name in sources(files) for w in imported_names(name, files[name]) - {stems.get(name)}
    }
    found = [name for name in code if stems[name] not in used]
    return [] if found[1:] else found


def _organisers_folder(files: Files, organiser: ProgramKeys) -> str | None:
    """The outermost folder in which the organiser's lines find a file that they name."""
    words = {posixpath.normpath(w) for w in (*(organiser.command or ()), *(organiser.build or ()))}
    folders = {
        name.removesuffix(word).rstrip("/")
        for word in words
        for name in files
        if f"/{name}".endswith(f"/{word}")
    }
    outermost = min(folders, key=len, default="")
    nested = all(PurePosixPath(folder).is_relative_to(outermost) for folder in folders)
    return outermost if folders and nested else None


def _folder(files: Files, organiser: ProgramKeys) -> tuple[str, list[str]]:
    """The program's folder, and the names of the marking files in it."""
    found = marks(files) or _unimported(files)
    has_keys = any(_base(name) in _KEYS_FILES for name in found)
    folder = None if has_keys else _organisers_folder(files, organiser)
    if folder is None and organiser.command:
        found = [n for n in found if _base(n).startswith("bot.") or _base(n) in MAKE.marks]
    if folder is None:
        folders = {posixpath.dirname(name) for name in found}
        if len(folders) > 1 and not organiser.command:
            raise unclear(found)
        folder = folders.pop() if len(folders) == 1 else ""
    return folder, [posixpath.basename(n) for n in found if posixpath.dirname(n) == folder]


def _main(found: list[str], files: Files) -> str | None:
    """`bot.*` comes before a project's file, and that before `main.*`, unless it builds them."""
    names = [name for name in found if _base(name) in BY_MARK or suffix(name) in BY_SUFFIX]
    bots = [name for name in names if _base(name).startswith("bot.")]
    projects = [name for name in names if BY_MARK.get(_base(name)) in PROJECTS]
    if makefiles := [files[name] for name in found if _base(name) in MAKE.marks]:
        # What a Makefile makes is ./bot, whatever scripts lie beside it.
        compiled = any(BY_SUFFIX[suffix(name)].run == MAKE.run for name in sources(files))
        makes_bot = compiled or projects or re.search(rb"\bbot\b", makefiles[0])
        choices = bots or ([] if makes_bot else names)
        return choices[0] if len(choices) == 1 else None
    built = {ending for name in projects for ending in BY_MARK[_base(name)].sources}
    choices = [name for name in bots if suffix(name) not in built] or projects or names
    if choices[1:]:
        raise unclear(choices)
    # In Java, a Main beside a Bot starts it, if the Bot cannot start itself.
    is_java = choices and suffix(choices[0]) == ".java"
    if is_java and not re.search(rb"\bmain\s*\(", files[choices[0]]):
        choices = [name for name in names if _base(name) == "main.java"] or choices
    return choices[0] if choices else None


def _own_keys(found: list[str], files: Files) -> ProgramKeys:
    for name in sorted(name for name in found if _base(name) in _KEYS_FILES)[:1]:
        if len(files[name]) > MAX_FILE_BYTES:
            raise InputError(f"{name} is too large")
        document = parse(decode(files[name], name), name)
        if document.data is not None:
            return read_section(ProgramKeys, document)
    return ProgramKeys()


def _without_wrapping(files: Files, folder: str) -> tuple[str, list[str]]:
    """The innermost folder around the program that has only documents outside it, and those."""
    while True:
        outside = [name for name in files if folder and not name.startswith(f"{folder}/")]
        if all(map(is_document, outside)):
            return folder, outside
        folder = posixpath.dirname(folder)


def _home(main: str, files: Files) -> str:
    """Where a recipe runs: in its file's folder, unless that is only a project's sources."""
    folder = posixpath.dirname(main)
    if suffix(main) == ".java" and recipes.java_package(files[main]):
        return ""
    only_code = all(suffix(name) in (*BY_SUFFIX, *_HEADERS) for name in _under(folder, files))
    return posixpath.dirname(folder) if _base(folder) == "src" and only_code else folder


def _as_run(words: list[str], home: str) -> list[str]:
    if os.path.isabs(os.path.expanduser(words[0])) or ".." in PurePosixPath(words[0]).parts:
        raise InputError(f"{words[0]} is outside its folder: name the program without a path")
    if re.search("[\0\ud800-\udfff]", "".join([home, *words])):
        raise InputError("its command, or the name of a source file, is not UTF-8 text")
    if re.fullmatch(r"python[\d.]*|py", words[0]):
        words = [PYTHON, *words[1:]]  # the one that has numpy and the kit
    return in_folder(home, words)


def in_folder(home: str, words: list[str]) -> list[str]:
    line = f'cd {shlex.quote(f"./{home}")} && exec "$@"'
    return ["sh", "-c", line, "sh", *words] if home else words


def _require(tools: Iterable[str], mark: str) -> None:
    for tool in tools:
        if not (shutil.which(tool) or shutil.which(tool, path=SYSTEM_PATH)):
            raise MissingToolError(
                f"this machine has no '{tool}', which an entry's {mark} needs: "
                "install it, or withdraw that entry"
            )


def _java_renamed(path: str, files: Files) -> str:
    """A file such as `Bot (1).java` does not compile until it has its class's name."""
    wanted = posixpath.join(posixpath.dirname(path), f"{recipes.java_class(files[path])}.java")
    files[wanted] = files.pop(path)
    return wanted


def choose(files: Files, organiser: ProgramKeys, unwrap: bool) -> Choice:
    folder, found = _folder(files, organiser)
    top, left_out = _without_wrapping(files, folder if unwrap else "")
    files = _under(top, files)
    home = folder = folder.removeprefix(top).lstrip("/")
    own = _own_keys(found, _under(home, files))
    command, build = own.command or organiser.command, own.build or organiser.build
    if not command and all(_base(name) in _KEYS_FILES for name in found):
        # A bot.yaml without a command may lie above the program.
        others = {n: data for n, data in _under(home, files).items() if n not in found}
        below, found = _folder(others, ProgramKeys())
        folder = posixpath.join(home, below).rstrip("/")
    if build:  # it need not put the program where a project's recipe would
        found = [name for name in found if BY_MARK.get(_base(name)) not in PROJECTS]
    else:
        home = folder
    tools = set[str]()
    makefile = next((name for name in found if _base(name) in MAKE.marks), None)
    if makefile and not build:
        # With -B a program that was built on another machine is not taken for up to date.
        build, tools = ["make", "-B", "-f", makefile], {*MAKE.tools}
    main = None if command else _main(found, _under(folder, files))
    if main:
        recipe = BY_MARK.get(_base(main)) or BY_SUFFIX[suffix(main)]
        path = posixpath.join(folder, main)
        if recipe is JAVA and _base(main) not in BY_MARK:
            path = _java_renamed(path, files)
        if not build:
            home = _home(path, files)
        inside = posixpath.relpath(f"/{path}", f"/{home}")
        line, command = recipes.lines(recipe, inside, _under(home, files))
        tools |= {tool for tool in recipe.tools if not build or tool == command[0]}
        build = build or line
    elif not (command or makefile):
        raise _nothing_to_run(files)
    _require(sorted(tools), main or makefile or "")
    options = {name: str(text or "") for name, text in {**own.options, **organiser.options}.items()}
    command, build = _as_run(command or [MAKE.run], home), build and _as_run(build, home)
    return Choice(dict(sorted(files.items())), command, build, options, left_out)
