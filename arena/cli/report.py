from pathlib import Path
from typing import Annotated

import typer

from arena.cli.shared import Folder, say


def report(
    folder: Folder,
    out: Annotated[
        Path | None, typer.Option(help="Instead of DIR/report.html, or DIR/public.html.")
    ] = None,
    replays: Annotated[int, typer.Option(min=0, help="How many games get a replay.")] = 100,
    game: Annotated[
        list[str] | None, typer.Option(metavar="GAME_ID", help="Replay this too; may be repeated.")
    ] = None,
    engine: Annotated[
        str | None, typer.Option(help="Only this engine's games and forfeits.")
    ] = None,
    label: Annotated[str | None, typer.Option(help="List only the games with this label.")] = None,
    max_mb: Annotated[float, typer.Option(min=0, max=1e4, help="No replay beyond this size.")] = 10,
    public: Annotated[
        bool, typer.Option("--public", help="Without any bot's output, paths or build log.")
    ] = False,
) -> None:
    """Write a run's report, with replays, as one HTML file.

    \b
    Example:
      arena report results/cup --replays 20 --engine mine
    """
    from arena.analysis.run import Run
    from arena.report.pages.audience import ORGANISER, PUBLIC
    from arena.report.pages.report import Selection, report_page
    from arena.report.terminal.progress import counted
    from arena.results.files import replacing

    audience = PUBLIC if public else ORGANISER
    selection = Selection(replays, tuple(game or ()), engine, label, int(max_mb * 1e6), audience)
    page = report_page(Run(folder), selection, lambda games: counted(games, "replays"))
    home = folder if folder.is_dir() else folder.parent
    path = out or home / ("public.html" if public else "report.html")
    with replacing(path, private=not public) as file:
        file.write(page.encode())
    if str(path) != "-":
        say([str(path)])
