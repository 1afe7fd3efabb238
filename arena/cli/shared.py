"""Arguments that several commands take."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from arena.errors import InputError, unknown
from arena.results.printable import say as say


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
Depth = Annotated[str | None, typer.Option(help="Depth per move.")]
GameId = Annotated[
    str, typer.Argument(metavar="GAME_ID", help="An id, just its number, or the game's name.")
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME.OPTION=VALUE", help="An engine's option; may be repeated."),
]
RandomMoves = Annotated[int | None, typer.Option(help="Random moves to open with.")]
Book = Annotated[
    str | None, typer.Option(metavar="FILE", help="Openings, taken in a random order.")
]
Json = Annotated[bool, typer.Option("--json", help="Print the result as one JSON object.")]
FailOn = Annotated[
    str | None,
    typer.Option(metavar="WORDS", help="Exit with 3 on any of: h0, h1, undecided, forfeit."),
]
Port = Annotated[
    int | None, typer.Option(min=0, max=65535, help="By default the first free one from 8000.")
]
Host = Annotated[str, typer.Option(help="Any but the default gives the read-only public view.")]
ENGINE_HELP = "A built-in, a command, a folder, an archive or git:REVISION, perhaps after NAME=."


def game_options(pairs: list[str] | None) -> dict[str, str]:
    options = {}
    for pair in pairs or []:
        key, equals, value = pair.partition("=")
        if not equals or key in options:
            raise InputError(f"--option takes KEY=VALUE, each key once, not {pair!r}")
        options[key] = value
    return options


def time_control(
    time: str | None, move: str | None, nodes: str | None, depth: str | None = None
) -> Any:
    """As a tournament file would give it, or None."""
    limits = {"move": move, "nodes": nodes, "depth": depth}
    per_move = {key: value for key, value in limits.items() if value}
    if time and per_move:
        raise InputError("give either --time, or any of --move, --nodes and --depth")
    return time or per_move or None


def openings(random_moves: int | None, book: str | None) -> dict[str, Any] | None:
    if random_moves and book:
        raise InputError("give either --openings or --book")
    if book:
        return {"file": book, "order": "random"}
    return {"random": random_moves} if random_moves else None


def engines_with_options(words: list[str], settings: list[str] | None) -> list[dict[str, Any]]:
    """Entries of a tournament file, from the engines on a command line and its `--set`s."""
    from arena.programs.words import engine_items

    entries = engine_items(words)
    names = [entry["name"] for entry in entries]
    for setting in settings or []:
        # A name may itself have dots and equals signs, so the longest that fits is meant.
        name = max((n for n in names if setting.startswith(f"{n}.")), key=len, default="")
        option, equals, value = setting.removeprefix(f"{name}.").partition("=")
        if not name and equals and "." in option:
            raise unknown("engine", option.rpartition(".")[0], names)
        if not (name and option and equals):
            raise InputError(f"--set takes NAME.OPTION=VALUE, not {setting!r}")
        entries[names.index(name)].setdefault("options", {})[option] = value
    return entries
