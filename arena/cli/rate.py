from pathlib import Path
from typing import Annotated

import typer

from arena.cli.shared import Style, StyleOption


def rate(
    folders: Annotated[list[Path], typer.Argument(metavar="DIR...", help="Runs' folders.")],
    label: Annotated[str | None, typer.Option(help="Only the games with this label.")] = None,
    style: StyleOption = Style.TABLE,
) -> None:
    """Show the Elo table of one run, or of several pooled.

    \b
    Example:
      arena rate results/monday results/tuesday --format md
    """
    from arena.report.tables import print_frame
    from arena.results.run import Run, pooled_ratings

    print_frame(pooled_ratings([Run(folder) for folder in folders], label), style)
