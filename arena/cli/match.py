import json
from pathlib import Path
from typing import Annotated, Any

import typer

from arena.cli import shared
from arena.cli.playing import carry_out


def match(
    game: shared.GameName,
    engines: Annotated[list[str], typer.Argument(metavar="ENGINE...", help=shared.ENGINE_HELP)],
    deals: Annotated[int | None, typer.Option(help="Per table; 10 by default.")] = None,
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
    """Play a round robin without a file.

    \b
    Example:
      arena match bridge mcts "new=./bot --fast" --set new.Depth=4 -o size=7 --move 0.05
    """
    given = {
        "game": game,
        "players": players,
        "options": shared.game_options(option),
        "time": shared.time_control(time, move, nodes, depth),
        "openings": shared.openings(openings, book),
        "seed": seed,
        "engines": shared.engines_with_options(engines, settings),
    }
    keys = {**given, "deals": deals, "workers": workers, "cluster": cluster}
    out = out or _folder_of_first_release(given)
    carry_out(None, keys, dry_run, as_json, fail_on, out=out, fresh=fresh, log=log)


def _folder_of_first_release(given: dict[str, Any]) -> Path | None:
    """Release 1.0.0 named a match's folder otherwise, and a match that it began goes on there."""
    from arena.bots.builtin import VERSIONS
    from arena.games.registry import canonical_id
    from arena.referee.jobs import EngineSpec
    from arena.referee.launch import file_hash, named_files
    from arena.rules.chance import derive

    programs = []
    for entry in given["engines"]:
        files = named_files(EngineSpec("", tuple(entry.get("command") or [""])))
        hashes = {word: file_hash(path) for word, path in files.items() if path.suffix != ".log"}
        builtin = entry.get("builtin")
        programs.append({builtin: VERSIONS[builtin]} if builtin else hashes)
    entries = [{"name": entry["name"], **entry} for entry in given["engines"]]
    digest = derive(json.dumps([{**given, "engines": entries}, programs]))
    folder = Path("results", f"{canonical_id(given['game'])}-{digest[:6]}")
    return folder if folder.is_dir() else None
