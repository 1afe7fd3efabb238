"""What `run`, `match` and `sprt` do round `arena.run`: a dry run, the summary and the exit code."""

import functools
import inspect
import json
import sys
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from arena.cli import shared
from arena.errors import unknown
from arena.results.printable import printable, say

if TYPE_CHECKING:
    from arena.tournament.plan import Plan

CONDITIONS = ["h0", "h1", "undecided", "forfeit"]


def _dry_run(plan: "Plan") -> None:
    from arena.report.wording import size_note
    from arena.tournament.estimate import estimate

    size, each, workers, seconds, warnings = estimate(plan)
    lines = [f"{plan.name}: {plan.config.format}, {len(plan.entrants)} engines"]
    for label, games in size.games.items():
        count = "games until a verdict" if games is None else f"{games} games"
        lines.append(
            f"  {label}: {count}" + (f", each up to {each[label]:.1f} s" if each[label] else "")
        )
    total = f"{sum(filter(None, size.games.values()))} games in all{size_note(size)}"
    if None in size.games.values():
        lines.append("The size and time have no bound without a cap in 'deals'.")
    elif seconds is None:
        stall = plan.config.timeouts.stall
        lines += [total, f"Without a clock, time is bounded only by {stall:g} s a move (stall)."]
    else:
        span = timedelta(seconds=round(min(seconds, 1e13)))
        crew = "one worker" if workers == 1 else f"{workers} workers"
        lines += [total, f"At most about {span} with {crew}, if every clock is used up."]
    say(lines)
    print("".join(f"warning: {printable(w)}\n" for w in warnings), end="", file=sys.stderr)


def carry_out(
    file: Path | None,
    keys: dict[str, Any],
    dry_run: bool,
    as_json: bool,
    fail_on: str | None,
    **options: Any,
) -> None:
    from arena import api

    failing = set((fail_on or "").lower().replace(",", " ").split())
    for word in failing.difference(CONDITIONS):
        raise unknown("condition", word, CONDITIONS)
    keys = {key: value for key, value in keys.items() if value is not None}
    if dry_run:
        plan = api.plan_for(file, keys)
        _dry_run(plan.for_run(options.get("out") or plan.default_folder(), []))
        return
    finished = True
    try:
        results = api.run(file, **options, **keys)
    except api.Interrupted as interruption:
        if interruption.run is None:
            print("Interrupted. Run the same command again to go on.", file=sys.stderr)
            raise typer.Exit(130) from None
        results, finished = interruption.run, False
    from arena.report.terminal.summary import facts, print_summary
    from arena.report.wording import shown_folder

    if as_json:
        print(json.dumps(facts(results), indent=1), flush=True)
    else:
        print_summary(results)
    print(f"The results are in {printable(shown_folder(results))}", file=sys.stderr)
    if not finished:
        again = "the same command" + (" without --fresh" if options["fresh"] else "")
        print(f"Interrupted. Run {again} again to go on.", file=sys.stderr)
        raise typer.Exit(130)
    is_test = failing and results.stored.settings.format == "sprt"
    holding = {results.sprt().verdict or "undecided"} if is_test else set()
    if "forfeit" in failing and results.forfeits_by_kind().drop(columns="resign").to_numpy().any():
        holding.add("forfeit")
    if failing & holding:
        print(f"Failed on: {', '.join(sorted(failing & holding))}", file=sys.stderr)
        raise typer.Exit(3)


def _play(
    own: dict[str, Any],
    time: shared.Time = None,
    move: shared.MoveTime = None,
    nodes: shared.Nodes = None,
    depth: shared.Depth = None,
    players: shared.Players = None,
    option: shared.GameOptions = None,
    settings: shared.Settings = None,
    openings: shared.RandomMoves = None,
    book: shared.Book = None,
    seed: shared.Seed = None,
    out: shared.Out = None,
    workers: shared.Workers = None,
    dry_run: shared.DryRun = False,
    fresh: shared.Fresh = False,
    log: shared.Log = False,
    cluster: shared.Cluster = None,
    as_json: shared.Json = False,
    fail_on: shared.FailOn = None,
) -> None:
    keys = own | {
        "players": players,
        "options": shared.game_options(option),
        "time": shared.time_control(time, move, nodes, depth),
        "openings": shared.openings(openings, book),
        "seed": seed,
        "engines": shared.engines_with_options(own["engines"], settings),
        "workers": workers,
        "cluster": cluster,
    }
    carry_out(None, keys, dry_run, as_json, fail_on, out=out, fresh=fresh, log=log)


def without_a_file(keys_of: Callable[..., dict[str, Any]]) -> Callable[..., None]:
    """A command that plays the keys that `keys_of` returns, and takes the options of `_play`."""
    own = inspect.signature(keys_of).parameters
    _, *common = inspect.signature(_play).parameters.values()

    @functools.wraps(keys_of)
    def command(**given: Any) -> None:
        _play(keys_of(**{name: given.pop(name) for name in own}), **given)

    command.__dict__["__signature__"] = inspect.Signature([*own.values(), *common])
    return command
