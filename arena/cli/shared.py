"""Arguments that several commands take."""

import os
import shlex
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from arena.bots.builtin import BUILT_IN
from arena.errors import InputError
from arena.results.printable import printable_lines


class Style(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"
    MD = "md"


Folder = Annotated[Path, typer.Argument(metavar="DIR", help="A run's folder.")]
GameName = Annotated[str, typer.Argument(metavar="GAME", help="A game's id: see `arena games`.")]
StyleOption = Annotated[Style, typer.Option("--format", case_sensitive=False)]
Out = Annotated[Path | None, typer.Option(metavar="DIR", help="Where the results go.")]
Workers = Annotated[int | None, typer.Option(min=1, max=4096, help="Games at once.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Only say how large and long it is.")]
Fresh = Annotated[bool, typer.Option("--fresh", help="Set the old results aside.")]
Log = Annotated[bool, typer.Option("--log", help="Keep all traffic in traffic.log.")]
Cluster = Annotated[str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler.")]
Players = Annotated[int | None, typer.Option(help="Seats at the table.")]
Seed = Annotated[str | None, typer.Option(help="Fixes the deals.")]
GameOptions = Annotated[
    list[str] | None,
    typer.Option("--option", "-o", metavar="KEY=VALUE", help="A game option; may be repeated."),
]
Time = Annotated[str | None, typer.Option(help="Seconds plus increment, such as 10+0.1.")]
MoveTime = Annotated[str | None, typer.Option(help="Seconds per move.")]
Nodes = Annotated[str | None, typer.Option(help="Nodes per move.")]


def say(lines: Iterable[str]) -> None:
    print(printable_lines("\n".join(lines)), flush=True)


def game_options(pairs: list[str] | None) -> dict[str, str]:
    options = {}
    for pair in pairs or []:
        key, equals, value = pair.partition("=")
        if not equals or key in options:
            raise InputError(f"--option takes KEY=VALUE, each key once, not {pair!r}")
        options[key] = value
    return options


def time_control(time: str | None, move: str | None, nodes: str | None) -> Any:
    """As a tournament file would give it, or None."""
    per_move = {key: value for key, value in (("move", move), ("nodes", nodes)) if value}
    if time and per_move:
        raise InputError("give either --time, or --move and --nodes")
    return time or per_move or None


def engine_entries(words: list[str]) -> list[dict[str, Any]]:
    """Entries of a tournament file for built-in names and command lines, each with its own name."""
    from arena.tournament.plan import default_name

    entries: dict[str, dict[str, Any]] = {}
    for word in words:
        try:
            command = (
                [os.path.abspath(word)]
                if os.sep in word and os.path.isfile(word)
                else shlex.split(word)
            )
        except ValueError as error:
            raise InputError(f"the command {word!r} cannot be split into words: {error}") from None
        entry = {"builtin": word.lower()} if word.lower() in BUILT_IN else {"command": command}
        name = stem = default_name(command or ["engine"])
        number = 1
        while name in entries:
            number += 1
            name = f"{stem}-{number}"
        entries[name] = {"name": name, **entry}
    return list(entries.values())
