from pathlib import Path
from typing import Annotated

import typer

from arena.cli.shared import Folder


def export(
    folder: Folder,
    out: Annotated[Path, typer.Option(metavar="PATH", help="The file to write; - is stdout.")],
    file_format: Annotated[
        str | None,
        typer.Option("--format", help="csv, jsonl, parquet, pgn or sgf; by default PATH's ending."),
    ] = None,
    table: Annotated[
        str,
        typer.Option(
            help="games, seats, sides, moves, positions, forfeits, ratings, standings, payoffs, "
            "payoffs_by_opponent or engines."
        ),
    ] = "games",
    game: Annotated[
        str | None, typer.Option(metavar="GAME_ID", help="Only this game, as sgf.")
    ] = None,
) -> None:
    """Write one of a run's tables to a file.

    \b
    Example:
      arena export results/cup --format parquet --table positions --out train.parquet
    """
    from arena.analysis.run import Run

    Run(folder).export(out, (file_format or out.suffix[1:] or "csv").lower(), table.lower(), game)
