import sys
from pathlib import Path
from typing import Annotated

import typer

from arena.cli.shared import Folder, say
from arena.errors import InputError


def _print_links(folder: Path, renewed: list[str]) -> None:
    """Everyone's, or only the new ones of those in `renewed`."""
    from arena.contest.links import TEAM_PATH, read_links, replace_links
    from arena.results.text import csv_lines

    members = replace_links(folder, renewed) if renewed else []
    links = read_links(folder)
    rows = [(m, links.entrants[m], TEAM_PATH + links.token(m)) for m in members or links.entrants]
    say(csv_lines([("id", "name", "link"), *rows]).split("\n")[:-1])


def feedback(
    folder: Folder,
    out: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="It gets a NAME.html for each.")
    ] = None,
    replays: Annotated[int, typer.Option(min=0, help="How many games each page replays.")] = 30,
    links: Annotated[
        bool, typer.Option("--links", help="Print the private link of each row of the roster.")
    ] = False,
    new_link: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="Replace this id's link, or a team's; may be repeated."),
    ] = None,
) -> None:
    """Write a private page for each entrant: its place, games, build log and forfeits.

    \b
    Example:
      arena feedback results/contest --out feedback
      arena feedback results/contest --links
    """
    if links or new_link:
        _print_links(folder, new_link or [])
    elif out is None:
        raise InputError("give --out FOLDER to write the pages, or --links to list their links")
    if out is None:
        return
    from arena.analysis.run import Run
    from arena.report.pages.feedback import write_feedback

    run = Run(folder)
    if all(engine.settings.builtin for engine in run.stored.engines):
        print("warning: no page was written, since built-in bots get none", file=sys.stderr)
    for path in write_feedback(run, out, replays):
        say([str(path)])
