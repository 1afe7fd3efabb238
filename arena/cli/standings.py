from typing import Annotated

import typer

from arena.cli.shared import Folder, Style, StyleOption

_DECIMALS = 4  # of the marks, which go into a gradebook


def standings(
    folder: Folder,
    everyone: Annotated[
        bool, typer.Option("--all", help="Also those left out, with the reason; a class's marks.")
    ] = False,
    style: StyleOption = Style.TABLE,
) -> None:
    """Show places, scores, tie-breaks, byes and forfeits.

    \b
    Example:
      arena standings results/cup --format csv
    """
    from arena.analysis.run import Run
    from arena.report.tables import print_frame
    from arena.report.terminal.summary import standings_for_people

    run = Run(folder)
    frame, roster = run.standings(everyone), run.stored.roster
    if style in (Style.TABLE, Style.MD):
        shown = standings_for_people(run, everyone)
        for place, title in enumerate(roster.columns if everyone and roster else ()):
            shown.insert(place, title, frame[title], allow_duplicates=True)
        frame = shown
    elif "best" in frame:
        frame = frame.round(_DECIMALS)
    print_frame(frame, style)
