import json
from typing import Annotated

import typer

from arena.cli import shared
from arena.cli.run import carry_out


def match(
    game: shared.GameName,
    engines: Annotated[
        list[str], typer.Argument(metavar="ENGINE...", help="A built-in's name, or a command.")
    ],
    deals: Annotated[int | None, typer.Option(help="Per table; 10 by default.")] = None,
    time: shared.Time = None,
    move: shared.MoveTime = None,
    nodes: shared.Nodes = None,
    players: shared.Players = None,
    option: shared.GameOptions = None,
    openings: Annotated[int | None, typer.Option(help="Random moves to open with.")] = None,
    seed: shared.Seed = None,
    out: shared.Out = None,
    workers: shared.Workers = None,
    dry_run: shared.DryRun = False,
    fresh: shared.Fresh = False,
    log: shared.Log = False,
    cluster: shared.Cluster = None,
) -> None:
    """Play a round robin without a file.

    \b
    Example:
      arena match bridge mcts "./bot --fast" -o size=7 --move 0.05
    """
    from arena.referee.launch import file_hashes
    from arena.rules.chance import derive
    from arena.tournament.document import Document
    from arena.tournament.plan import make_plan
    from arena.tournament.runner import RunOptions

    given = {
        "game": game,
        "players": players,
        "options": shared.game_options(option),
        "time": shared.time_control(time, move, nodes),
        "openings": {"random": openings} if openings else None,
        "seed": seed,
        "engines": shared.engine_entries(engines),
    }
    plan = make_plan(Document("", {**given, "deals": deals}))
    # The same command resumes, but a rebuilt bot or another setting gets a folder of its own.
    programs = [file_hashes(spec) for spec in plan.engines.values()]
    plan.name = f"{next(iter(plan.events))}-{derive(json.dumps([given, programs]))[:6]}"
    carry_out(plan, RunOptions(out or plan.default_folder(), workers, cluster, fresh, log), dry_run)
