"""Reads programs' code for the files that it loads or mentions, without running it."""

import contextlib
import dis
import functools
import json
import os
import re
import sys
import sysconfig
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from types import CodeType
from urllib.parse import unquote

from arena.processes.launch import expanded, joined, with_values

_MAX_SCANNED_BYTES = 5_000_000
_MAX_TEXT_BYTES = 100_000  # a longer text is data, and no settings
_SCRIPTS = {".py", ".js", ".mjs", ".cjs", ".sh", ".rb", ".pl"}
_COMPILED = {".class", ".jar", ".so", ".wasm"}
_SITES = {"site-packages", "dist-packages"}
_LIBRARIES = [Path(sysconfig.get_path(key)) for key in ("stdlib", "purelib", "platlib")]
_LIBRARIES.append(Path(__file__).parents[1])


def read_start(path: Path, size: int = _MAX_SCANNED_BYTES) -> bytes:
    with contextlib.suppress(OSError), path.open("rb") as file:
        return file.read(size)
    return b""


def is_script(path: Path) -> bool:
    return path.suffix in _SCRIPTS or read_start(path, 2) == b"#!"


def is_code(path: Path) -> bool:
    return is_script(path) or path.suffix in _COMPILED or read_start(path, 4) == b"\x7fELF"


@functools.lru_cache(1)
def _own_installs(site: Path, stamp: int) -> tuple[list[Path], set[Path]]:
    """The folders of this machine that packages were installed from, and the installed files."""
    from importlib.metadata import Distribution  # it is slow to load

    folders, files = [], set[Path]()
    for note in site.glob("*.dist-info/direct_url.json"):
        with contextlib.suppress(OSError, ValueError, KeyError):
            origin = json.loads(note.read_bytes())
            source = Path(unquote(origin["url"]).removeprefix("file://"))
            if source.exists() and not note.parent.name.startswith("hex_arena-"):
                folders += [source] if origin.get("dir_info", {}).get("editable") else []
                files.update(site / file for file in Distribution.at(note.parent).files or ())
    return folders, files


def _own_packages() -> tuple[list[Path], set[Path]]:
    site = Path(sysconfig.get_path("purelib"))
    return _own_installs(site, site.stat().st_mtime_ns) if site.is_dir() else ([], set())


def installed_roots() -> list[Path]:
    """Where Python finds the user's own packages, once those are installed."""
    places = [Path(entry).absolute() for entry in sys.path]
    first = next((n for n, place in enumerate(places) if _SITES & {*place.parts}), len(places))
    return [*places[first:], *_own_packages()[0]]


@functools.lru_cache(10_000)
def is_installed(path: Path | str) -> bool:
    """Whether a file is part of Python, of the arena, or of an installed package."""
    return bool(_SITES & {*Path(path).parts}) or any(map(Path(path).is_relative_to, _LIBRARIES))


def is_library(path: Path) -> bool:
    """Whether a file is installed, and not from a folder of the user's own."""
    return is_installed(path) and path not in _own_packages()[1]


def is_system(path: Path) -> bool:
    """Interpreters and tools that a wrapper calls are the machine's, and change with it."""
    places = ("/usr/bin", "/usr/lib", "/usr/local/bin", "/usr/local/lib", "/usr/share", "/bin")
    tools = any(map(path.is_relative_to, (*places, "/usr/sbin", "/etc", "/proc", "/sys", "/dev")))
    return tools or bool(re.fullmatch(r"python[\d.]*|node|java", path.name))


def existing(
    words: Iterable[str], folders: Collection[Path], test: Callable[[Path], bool] = os.path.isfile
) -> Iterator[Path]:
    usable = (expanded(word) for word in words if 0 < len(word) < 1000 and word.isprintable())
    paths = (Path(folder, word) for word in usable for folder in folders)
    return (joined("", path) for path in paths if test(path))


def python_module(name: str, roots: Collection[Path]) -> Iterator[Path]:
    """The user's files that importing a dotted name would run: those of the first root with any."""
    parts = name.split(".")
    if parts[0] == "arena":  # in a clone of the arena, its source is among the roots
        return
    stems = ["/".join(parts[:depth]) for depth in range(1, len(parts) + 1)]
    endings = (".py", "/__init__.py", ".so", sysconfig.get_config_var("EXT_SUFFIX"))
    for root in roots:
        if found := list(existing([stem + end for stem in stems for end in endings], [root])):
            yield from (path for path in found if not is_library(path))
            return


def is_python(path: Path) -> bool:
    return path.suffix == ".py" or bool(re.match(rb"#!.*python", read_start(path, 200)))


def python_blocks(source: Path | bytes | str) -> list[CodeType]:
    """The compiled module first, and then all its functions and classes."""
    text = read_start(source) if isinstance(source, Path) else source
    try:
        # Not `ast.parse`, which fails now and then beside other threads (CPython bug 106905).
        blocks = [compile(text, "", "exec", dont_inherit=True)]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
    for block in blocks:
        blocks += [constant for constant in block.co_consts if isinstance(constant, CodeType)]
    return blocks


def python_steps(block: CodeType) -> list[dis.Instruction]:
    return [step for step in dis.get_instructions(block) if step.opname != "EXTENDED_ARG"]


def _texts(blocks: Iterable[CodeType]) -> set[str]:
    values = [constant for block in blocks for constant in block.co_consts]
    for value in values:
        values += value if isinstance(value, tuple | frozenset) else ()
    return {value for value in values if isinstance(value, str)}


def imports(blocks: Iterable[CodeType], folder: Path, roots: Collection[Path]) -> Iterator[Path]:
    """`folder` is where relative imports start from."""
    for block in blocks:
        steps = python_steps(block)
        for level, names, step in zip(steps, steps[1:], steps[2:]):
            if step.opname == "IMPORT_NAME":
                places = [folder.joinpath(*[".."] * (level.argval - 1))] if level.argval else roots
                for name in names.argval or [""]:
                    yield from python_module(".".join(filter(None, [step.argval, name])), places)
        if not {"import_module", "__import__"}.isdisjoint(block.co_names):
            for text in sorted(_texts([block])):
                yield from python_module(text, roots)


def added_roots(path: Path) -> list[Path]:
    """Where a script that alters `sys.path` may have Python look."""
    if not (is_python(path) and b"sys.path" in read_start(path)):
        return []
    above = list(path.parents[:3])
    return [*above, *existing(sorted(mentions(path)), above, os.path.isdir)]


def launched(words: list[str], folders: list[Path]) -> Iterator[Path]:
    """The files behind the words of a command, with those that Python and Java find by name."""
    yield from existing(with_values(words), folders)
    for flag, value in zip(words, words[1:]):
        if flag == "-m":
            yield from python_module(f"{value}.__main__", [*folders, *installed_roots()])
        elif flag in ("-cp", "-classpath", "--class-path"):
            yield from existing(value.split(":"), folders)
            folders = [*folders, *(folders[0] / entry for entry in value.split(":"))]
        elif flag == "-c" and any("python" in word for word in words[:2]):
            yield from imports(python_blocks(value), folders[0], [*folders, *installed_roots()])
        elif "python" in flag:
            yield from existing([f"{value}/__main__.py"], folders)
    if "java" in map(os.path.basename, words):
        yield from existing([f"{word.replace('.', '/')}.class" for word in words], folders)


def in_shell(script: str, folders: list[Path]) -> Iterator[Path]:
    # Variables and substitutions nearly always stand for the script's own folder.
    text = re.sub(r"""(?m)(^|\s)#.*|\d?>>?\s*\S+""", " ", script)
    text = re.sub(r"""(\$\{[^}]*\}|\$\w+|\$\([^)]*\)|`[^`]*`)"?/""", "./", text)
    words = [*re.findall(r"""[^\s"';|&()<]+""", text), *re.findall(r"""["']([^"'\n]+)["']""", text)]
    moves = [folders[0] / place for verb, place in zip(words, words[1:]) if verb == "cd"]
    return launched(words, [*folders, *moves])


def loaded_by(path: Path, folder: Path, roots: list[Path]) -> Iterator[Path]:
    """The code that one file of a program certainly loads."""
    if is_python(path):
        yield from imports(python_blocks(path), path.parent, roots)
    elif path.suffix == ".sh" or re.match(rb"#!.*\b(ba|da|z)?sh\b", read_start(path, 200)):
        yield from in_shell(read_start(path).decode(errors="ignore"), [folder, path.parent])
    elif path.suffix in (".js", ".mjs", ".cjs"):
        text = read_start(path).decode(errors="ignore")
        names = re.findall(r"""["'](\.\.?/[^"'\n]+)["']""", text)
        found = existing(
            [n + end for n in names for end in ("", ".js", "/index.js")], [path.parent]
        )
        yield from filter(is_code, found)
    elif path.suffix == ".class":
        code = read_start(path)
        yield from (c for c in path.parent.glob("*.class") if os.fsencode(c.stem) in code)


def mentions(path: Path) -> set[str]:
    """The words in a file of code that may be the names of files and folders."""
    if is_python(path):
        return _texts(python_blocks(path))
    text = (
        re.sub(rb"(?m)^\s*(#|//).*", b"", read_start(path)) if is_script(path) else read_start(path)
    )
    # A program looks for its shared libraries from $ORIGIN, which is its own folder.
    words = set(re.findall(rb"[\w./-]{4,}", text.replace(b"$ORIGIN", b".")))
    return {word.decode().rstrip(".") for word in words if b"." in word or b"/" in word}


def quoted(path: Path) -> set[str]:
    """The words in a file of code that are whole strings, and may be the names of files."""
    words = re.findall(rb"""["'\0]([\w./-]{4,})(?=["'\0])""", read_start(path))
    return set(map(bytes.decode, words))


def named_in_text(path: Path) -> set[str]:
    """The values and the words in a short text file, such as one of settings."""
    text = read_start(path, _MAX_TEXT_BYTES + 1)
    if len(text) > _MAX_TEXT_BYTES or b"\0" in text or path.suffix in (".md", ".rst", ".html"):
        return set()
    values = {value.strip() for value in re.split(r"""[\n"'=:,;<>()[\]{}]""", os.fsdecode(text))}
    return values | {word for value in values for word in value.split() if re.search("[./]", word)}


def imported_names(name: str, source: bytes) -> set[str]:
    """The words by which a source file of an entry may bring in another."""
    if name.lower().endswith(".py"):
        steps = (step for block in python_blocks(source) for step in python_steps(block))
        return {
            p for s in steps if s.opname.startswith("IMPORT_") for p in str(s.argval).split(".")
        }
    text = re.sub(r"//.*|/\*[\s\S]*?(?:\*/|\Z)", "", source.decode(errors="ignore"))
    if not name.lower().endswith(".java"):  # which needs no import for a class beside it
        text = " ".join(re.findall(r"\b(?:import|from|require|include|mod)\b.*", text))
    return set(re.findall(r"[\w-]+", text))
