from itertools import zip_longest
from pathlib import Path
from typing import Annotated

import typer

from arena.cli import shared
from arena.errors import InputError


def rerun(
    folder: shared.Folder,
    game_id: shared.GameId,
    out: Annotated[Path, typer.Option(metavar="DIR2", help="A new folder for the game.")],
    engine: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=COMMAND", help="Another program in NAME's seat; may be repeated."
        ),
    ] = None,
    from_ply: Annotated[int, typer.Option(min=0, help="Keep so many of the stored moves.")] = 0,
) -> None:
    """Play one game again, with the same deal, seats and seeds. DIR stays as it is.

    \b
    Example:
      arena rerun results/patch 17 --engine new=./fixed --from-ply 30 --out again
    """
    from arena.programs.words import engine_item
    from arena.report.game_text import ending_lines
    from arena.results.reader import reading
    from arena.tools.rerun import rerun as play_again

    others = {}
    for pair in engine or []:
        name, _, command = pair.partition("=")
        if not command:
            raise InputError(f"--engine takes NAME=COMMAND, not {pair!r}")
        others[name] = engine_item(command)
    play_again(folder, game_id, out, others, from_ply)
    with reading(folder) as first, reading(out) as second:
        before = first.moves(first.game(game_id).number).texts.split()
        after = second.moves(1).texts.split()
        same = next((n for n, (a, b) in enumerate(zip_longest(before, after)) if a != b), None)
        change = f"It departs from the stored game at ply {same}."
        if same is None:
            change = "The moves are the same as before."
        shared.say([*ending_lines(second, second.game(1), str(out)), change])
