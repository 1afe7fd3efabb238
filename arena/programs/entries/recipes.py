"""The table of recipes: which file marks a kind of program, and how that is built and run."""

import os
import posixpath
import re
import shlex
import sys
from typing import NamedTuple

from arena.processes.launch import PYTHON
from arena.programs.entries.unpacking import Files


class Recipe(NamedTuple):
    """In the lines, `{main}` is the marking file and `{sources}` those that go with it."""

    marks: tuple[str, ...]  # in lower case
    sources: tuple[str, ...]  # the suffixes of its language
    tools: tuple[str, ...]  # what the machine must have
    build: str
    run: str


def _either(line: str, first: str, second: str) -> str:
    """Newer standards refuse some older programs. Only the first try's messages are kept."""
    return f"{line.replace('?', first)} || {line.replace('?', second)} 2>/dev/null"


def _named(*suffixes: str) -> tuple[str, ...]:
    return tuple(f"{stem}{suffix}" for stem in ("bot", "main") for suffix in suffixes)


def _project(line: str, programs: str) -> str:
    """A project names its own programs. The one called `bot`, or else the only one, is run."""
    find = f"find {programs} -type f -perm -u+x ! -name '*.so*' ! -name '*.dylib'"
    return (
        f"{line} && set -f && IFS='\n' && set -- $({find} -name bot | grep . || {find}) && "
        'if [ $# = 1 ]; then cp "$1" .build/run; '
        'else echo "error: it makes $# programs, so call one bot: $*"; false; fi'
    )


_CPP = (".cpp", ".cc", ".cxx")
MAKE = Recipe(("makefile",), (), ("make",), "", "./bot")
JAVA = Recipe(
    _named(".java"),
    (".java",),
    ("javac", "java"),
    _either("javac -encoding ? -d . -sourcepath {folder} {sources}", "UTF-8", "ISO-8859-1"),
    "java -cp . {class}",
)
LANGUAGES = (
    Recipe(_named(".py"), (".py",), (), "", f"{PYTHON} {{main}}"),
    Recipe(_named(".js", ".mjs"), (".js", ".mjs"), ("node",), "", "node {main}"),
    Recipe(
        _named(".c"),
        (".c",),
        ("cc",),
        _either("cc -O2 -std=? -Iinclude -o bot -x c {sources} -lm -pthread", "gnu2x", "gnu17"),
        "./bot",
    ),
    Recipe(
        _named(*_CPP),
        _CPP,
        ("c++",),
        _either("c++ -O2 -std=? -Iinclude -o bot -x c++ {sources} -pthread", "gnu++2b", "gnu++17"),
        "./bot",
    ),
    Recipe(
        _named(".rs"),
        (".rs",),
        ("rustc",),
        _either("rustc -O --edition ? --crate-name bot -o bot {main}", "2021", "2024"),
        "./bot",
    ),
    JAVA,
)
PROJECTS = (
    Recipe(
        ("cargo.toml",),
        (".rs",),
        ("cargo",),
        _project(
            "cargo build --quiet --release --offline --target-dir .build",
            ".build/release -maxdepth 1",
        ),
        ".build/run",
    ),
    Recipe(
        ("cmakelists.txt",),
        (".c", *_CPP),
        ("cmake", "make", "cc", "c++"),
        _project(
            "cmake -S . -B .build -DCMAKE_BUILD_TYPE=Release >/dev/null"
            " && cmake --build .build -- -s",
            ". -newer .build/CMakeCache.txt ! -path '*/CMakeFiles/*'",
        ),
        ".build/run",
    ),
)
BY_MARK = {mark: recipe for recipe in (*LANGUAGES, *PROJECTS) for mark in recipe.marks}
BY_SUFFIX = {suffix: recipe for recipe in LANGUAGES for suffix in recipe.sources}

_JAVA_COMMENT = re.compile(rb"//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_JAVA_NAME = rb"([\w$\x80-\xff]{1,200})"
_LIBRARIES = {*sys.stdlib_module_names, "arena", "numpy"}
_JAVA_TEST = re.compile(r"(^|/)tests?/|Tests?\.java$|module-info\.java$")


def suffix(name: str) -> str:
    return posixpath.splitext(name)[1].lower()


def _declared(pattern: bytes, source: bytes) -> str:
    found = re.search(pattern, _JAVA_COMMENT.sub(b" ", source))
    return found[1].decode(errors="ignore") if found else ""


def java_package(source: bytes) -> str:
    return _declared(rb"\A\W*package\s+([\w.]{1,200})\s*;", source)


def java_class(source: bytes) -> str:
    """The name that the file must have."""
    public = _declared(rb"(?m)(?:^|;[ \t]*)public\s+(?:final\s+)?class\s+" + _JAVA_NAME, source)
    return (
        public
        or _declared(rb"\bclass\s+(Bot|Main)\b", source)
        or _declared(rb"\bclass\s+" + _JAVA_NAME, source)
        or "Bot"
    )


def lines(recipe: Recipe, main: str, files: Files) -> tuple[list[str] | None, list[str]]:
    """The words that build the program whose marking file is `main`, and those that run it."""
    folder = posixpath.dirname(main)
    package = java_package(files[main]) if recipe is JAVA else ""
    sources = [
        name
        for name in files
        if suffix(name) in recipe.sources
        and (package or posixpath.dirname(name) == folder)
        and not (recipe is JAVA and name != main and _JAVA_TEST.search(name))
    ]
    name = posixpath.splitext(posixpath.basename(main))[0]
    if recipe is JAVA:  # Windows does not mind `bot.java` for `Bot`
        name = (
            _declared(rb"(?i)\bclass\s+(%b)\b" % re.escape(os.fsencode(name)), files[main]) or name
        )
    if suffix(main) == ".py" and name in _LIBRARIES and sources == [main]:
        recipe = recipe._replace(run=f"{PYTHON} -P {{main}}")  # or it would hide that library
    if suffix(main) == ".mjs" and not main.endswith(".mjs"):  # Node knows only the lower case
        recipe = recipe._replace(build="cp {main} {folder}/bot.mjs", run="node {folder}/bot.mjs")
    values = {
        "main": [main],
        "folder": [folder or "."],
        "sources": sources,
        "class": [f"{package}.{name}".lstrip(".")],
    }

    def filled(field: re.Match[str]) -> str:
        return shlex.join(f"./{word}" if word[0] in "-@" else word for word in values[field[1]])

    build, run = (
        re.sub(r"\{(main|folder|sources|class)\}", filled, line)
        for line in (recipe.build, recipe.run)
    )
    return ["sh", "-c", build] if build else None, shlex.split(run)
