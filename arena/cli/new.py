import re
import shlex
import shutil
from pathlib import Path
from typing import Annotated

import typer

from arena.cli.shared import say
from arena.errors import InputError, nearest

_ALIASES = {"py": "python", "js": "javascript", "node": "javascript", "rs": "rust", "c++": "cpp"}
_SOURCES = {".c", ".cpp", ".java", ".js", ".py", ".rs", ".yaml"}


def _starters() -> Path:
    package = Path(__file__).parents[1]
    shipped = package / "starters"
    return shipped if shipped.is_dir() else package.parent / "engines"


def new(
    language: Annotated[
        str,
        typer.Argument(
            metavar="LANGUAGE",
            help="python, c, cpp, javascript, rust, java, kit (Python kit) or llm (asks a model).",
        ),
    ],
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    search: Annotated[
        bool,
        typer.Option("--search", help="A bot that searches, in place of one that plays at random."),
    ] = False,
) -> None:
    """Copy a starter bot, with a tournament file for it.

    \b
    Example:
      arena new rust my-bot --search
    """
    known = sorted(path.parent.name for path in _starters().glob("*/tournament.yaml"))
    word = _ALIASES.get(language.lower(), language.lower())
    if word not in known:
        raise InputError(
            f"there is no starter for {language!r}{nearest(word, known)}; "
            f"there are: {', '.join(known)}"
        )
    # A searcher's files replace the plain starter's. The kit's only starter searches already.
    found = [
        *_starters().glob(f"{word}/*"),
        *(_starters().glob(f"search/{word}/*") if search else []),
    ]
    by_name = {path.name: path for path in found if path.suffix in _SOURCES}
    files = [by_name[name] for name in sorted(by_name)]
    taken = [path.name for path in files if (folder / path.name).exists()]
    if taken or folder.is_file():
        raise InputError(f"{folder / taken[0] if taken else folder} is there already")
    folder.mkdir(parents=True, exist_ok=True)
    for path in files:
        shutil.copyfile(path, folder / path.name)
    build = re.findall("(?m)^# Build: (.*)", (folder / "tournament.yaml").read_text())
    enter = [] if folder == Path() else [f"cd {shlex.quote(str(folder))}"]
    steps = [*enter, *build, "arena run tournament.yaml --fresh"]
    names = " and ".join(path.name for path in files)
    say([f"Wrote {names}. To play it:", *(f"  {step}" for step in steps)])
