import itertools
import json
import sys
import time
from typing import Annotated

import typer

from arena.cli import shared

_FOLLOW_S = 2.0


def status(
    folder: shared.Folder,
    as_json: shared.Json = False,
    follow: Annotated[bool, typer.Option("--follow", help="Go on until the run stops.")] = False,
    style: shared.StyleOption = shared.Style.TABLE,
) -> None:
    """Show how far a run is, how long it has left, and how it stands.

    \b
    Example:
      arena status results/patch --follow
    """
    from arena.analysis.run import Run
    from arena.report.status import pace_of
    from arena.report.tables import print_frame
    from arena.report.terminal.summary import facts, main_table, print_summary
    from arena.results.printable import printable

    for look in itertools.count():
        started, run = time.monotonic(), Run(folder)
        pace = pace_of(run)
        last = not (follow and pace.running)
        if as_json or style is shared.Style.JSON:
            print(json.dumps(facts(run) | pace._asdict(), indent=None if follow else 1), flush=True)
        elif style is shared.Style.CSV:  # stdout has one table, and nothing else
            print(printable(f"{run.name}, {pace.words(run)}"), file=sys.stderr, flush=True)
            if last:
                print_frame(main_table(run), style)
        else:
            shared.say([f"{run.name}, {pace.words(run)}"])
            if last:
                print_summary(run, style)
        if last:
            return
        # A large run is looked at less often. The first look is slow only because of imports.
        time.sleep(max(_FOLLOW_S, 10 * (time.monotonic() - started) if look else 0))
