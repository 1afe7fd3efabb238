from pathlib import Path
from typing import Annotated

import typer

from arena.cli.shared import Style, StyleOption
from arena.errors import InputError


def rate(
    folders: Annotated[
        list[Path], typer.Argument(metavar="DIR...", help="Runs' folders, or one CSV file.")
    ],
    label: Annotated[str | None, typer.Option(help="Only the games with this label.")] = None,
    anchor: Annotated[
        str | None,
        typer.Option(metavar="NAME[=ELO]", help="Fix this engine's rating; at 0 by default."),
    ] = None,
    style: StyleOption = Style.TABLE,
) -> None:
    """Show the Elo table of one run, of several pooled, or of a CSV file of results.

    \b
    Example:
      arena rate results/monday results/tuesday --format md
    """
    from arena.loaded import pooled
    from arena.report.tables import print_ratings
    from arena.rules.options import read_number

    name, _, elo = (anchor or "").rpartition("=")
    fixed = {"engine": name, "elo": elo} if name and read_number(elo) is not None else anchor
    if not any(path.suffix.lower() in (".csv", ".tsv") and not path.is_dir() for path in folders):
        print_ratings(*pooled(folders).rating_rows(label, fixed), style)
        return
    if folders[1:]:
        raise InputError("a CSV file is rated alone; only runs' folders can be pooled")
    from arena.analysis.csv_results import read_results
    from arena.ratings.frame import rating_rows

    print_ratings(*rating_rows(read_results(folders[0], label), fixed), style)
