from typing import Annotated

import typer

from arena.cli import shared
from arena.cli.playing import carry_out
from arena.errors import InputError


def sprt(
    game: shared.GameName,
    new: Annotated[str, typer.Argument(metavar="NEW", help=shared.ENGINE_HELP)],
    old: Annotated[str, typer.Argument(metavar="OLD", help="The same, for the baseline.")],
    bounds: Annotated[str, typer.Option(metavar="ELO0,ELO1", help="The two hypotheses.")] = "0,10",
    model: Annotated[str | None, typer.Option(help="normalized, the default, or logistic.")] = None,
    alpha: Annotated[str | None, typer.Option(help="The risk of a false pass; 0.05.")] = None,
    beta: Annotated[str | None, typer.Option(help="The risk of a false fail; 0.05.")] = None,
    deals: Annotated[int | None, typer.Option(help="A cap; none by default.")] = None,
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
    """Test whether NEW is stronger than OLD, playing only as long as it takes to tell.

    \b
    Example:
      arena sprt bridge ./new ./old --bounds 0,10 --openings 2 --nodes 1000 --fail-on h0,undecided
    """
    elos = bounds.strip("[]() ").replace(",", " ").split()
    if len(elos) != 2:
        raise InputError(f"--bounds takes two numbers, as in 0,10, not {bounds!r}")
    keys = {
        "format": "sprt",
        "sprt": {"elo0": elos[0], "elo1": elos[1], "model": model, "alpha": alpha, "beta": beta},
        "game": game,
        "players": players,
        "options": shared.game_options(option),
        "time": shared.time_control(time, move, nodes, depth),
        "openings": shared.openings(openings, book),
        "seed": seed,
        "engines": shared.engines_with_options([new, old], settings),
        "deals": deals,
        "workers": workers,
        "cluster": cluster,
    }
    carry_out(None, keys, dry_run, as_json, fail_on, out=out, fresh=fresh, log=log)
