from pathlib import Path
from typing import Annotated

import typer

from arena.cli.shared import Style, StyleOption
from arena.errors import InputError


def rate(
    folders: Annotated[
        list[Path], typer.Argument(metavar="DIR...", help="Runs' folders, or one CSV or PGN file.")
    ],
    label: Annotated[str | None, typer.Option(help="Only the games with this label.")] = None,
    anchors: Annotated[
        list[str] | None,
        typer.Option(
            "--anchor", metavar="NAME[=ELO]", help="Fix this engine's rating; at 0 by default."
        ),
    ] = None,
    style: StyleOption = Style.TABLE,
) -> None:
    """Show the Elo table of one run, of several pooled, or of a CSV or PGN file of results.

    \b
    Example:
      arena rate results/monday results/tuesday --format md
    """
    from arena.analysis.result_files import SUFFIXES, read_results
    from arena.loaded import pooled
    from arena.ratings.frame import rating_rows
    from arena.report.tables import print_ratings
    from arena.rules.options import read_number

    anchor, *more = anchors or [""]
    if more:
        raise InputError("give one --anchor: it only shifts the scale, and the games set the gaps")
    name, _, elo = anchor.rpartition("=")
    fixed = {"engine": name, "elo": elo} if name and read_number(elo) is not None else anchor
    if not any(path.suffix.lower() in SUFFIXES and not path.is_dir() for path in folders):
        print_ratings(*pooled(folders).rating_rows(label, fixed), style)
        return
    if folders[1:]:
        raise InputError("a CSV or PGN file is rated alone; only runs' folders can be pooled")
    frame = read_results(folders[0], label)
    rows, notes = rating_rows(frame, fixed)
    print_ratings(rows, notes + frame.attrs.get("notes", []), style)
