import contextlib
import sys
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli.shared import Cluster, DryRun, Fresh, Log, Out, Workers, say
from arena.results.printable import printable

if TYPE_CHECKING:
    from arena.tournament.plan import Plan
    from arena.tournament.runner import RunOptions


def run(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A tournament file.")],
    out: Out = None,
    workers: Workers = None,
    dry_run: DryRun = False,
    fresh: Fresh = False,
    log: Log = False,
    cluster: Cluster = None,
) -> None:
    """Play a tournament file, or go on where it stopped.

    \b
    Example:
      arena run cup.yaml --workers 4
    """
    from arena.tournament.plan import load_plan
    from arena.tournament.runner import RunOptions

    plan = load_plan(file)
    carry_out(plan, RunOptions(out or plan.default_folder(), workers, cluster, fresh, log), dry_run)


def carry_out(plan: "Plan", options: "RunOptions", dry_run: bool) -> None:
    from arena.report.progress import progress_for
    from arena.tournament.runner import Runner

    if dry_run:
        _describe(plan, options)
        return
    with contextlib.closing(progress_for(options.folder)) as progress:
        runner = Runner(plan, options, progress)
        finished = runner.run()
    if runner.began:
        _summarise(options.folder)
    if finished and 0 < progress.resumed == progress.done:
        print("Nothing was played: these are earlier results. --fresh plays anew.", file=sys.stderr)
    if not finished:
        again = "the same command" + (" without --fresh" if options.fresh and runner.began else "")
        print(f"Interrupted. Run {again} again to go on.", file=sys.stderr)
        raise typer.Exit(130)


def _summarise(folder: Path) -> None:
    from arena.report.summary import print_summary
    from arena.results.export import export
    from arena.results.run import Run

    results = Run(folder)
    export(results, "csv", "ratings", folder / "ratings.csv")
    print_summary(results)
    sys.stdout.flush()
    print(f"The results are in {printable(str(folder))}", file=sys.stderr)


def _describe(plan: "Plan", options: "RunOptions") -> None:
    from arena.tournament.estimate import estimate
    from arena.tournament.runner import worker_count

    rows, workers = estimate(plan), worker_count(plan, options)
    lines = [f"{plan.name}: {plan.config.format}, {len(plan.engines)} engines"]
    for label, games, seconds in rows:
        count = "games until a verdict" if games is None else f"{games} games"
        lines.append(f"  {label}: {count}" + (f", each up to {seconds:.1f} s" if seconds else ""))
    if any(row.games is None for row in rows):
        lines.append("The size and time have no bound without a cap in 'deals'.")
    else:
        lines.append(f"{sum(row.games or 0 for row in rows)} games in all")
        if plan.config.format == "knockout":
            lines[-1] += f", and up to {plan.config.tiebreak_deals} more deals for each tied match"
        if all(row.seconds_per_game for row in rows):
            total = sum((row.games or 0) * (row.seconds_per_game or 0) for row in rows) / workers
            longest = max(row.seconds_per_game or 0 for row in rows)
            span = timedelta(seconds=round(min(max(total, longest), 1e13)))
            lines.append(f"At most about {span} with {workers} workers, if every clock is used up.")
        else:
            stall = plan.config.timeouts.stall
            lines.append(f"Under a node limit, time is bounded only by {stall:g} s a move (stall).")
    say(lines)
