import sys
import time
from typing import Annotated

import typer

from arena.cli import shared

_WORTH_A_WARNING_S = 30
_PROBING_S = 0.05


def perft(
    game: shared.GameName,
    depth: Annotated[int, typer.Argument(metavar="DEPTH", min=0, max=500)],
    divide: Annotated[bool, typer.Option("--divide", help="A count for each first move.")] = False,
    moves: Annotated[str, typer.Option(help="Moves to make first, in one argument.")] = "",
    players: Annotated[int, typer.Option(help="Seats at the table.")] = 2,
    option: shared.GameOptions = None,
    seed: Annotated[str, typer.Option(help="The deal, where there is one.")] = "1",
) -> None:
    """Count the sequences of DEPTH legal moves, to check a port of the rules.

    \b
    Example:
      arena perft bridge 3 -o size=5 --moves "c3" --divide
    """
    from arena.games.registry import find_spec
    from arena.report.status import duration
    from arena.rules import counting
    from arena.rules.chance import Rng

    state = find_spec(game).load(players, shared.game_options(option)).start(seed)
    for text in moves.split():
        state.play(text)
    started, rng, probes = time.monotonic(), Rng(1), []
    while time.monotonic() - started < _PROBING_S:
        probes.append(counting.positions_to_visit(state, depth, rng))
    positions, steps = map(sum, zip(*probes))
    seconds = positions / len(probes) * (time.monotonic() - started) / steps
    if seconds > _WORTH_A_WARNING_S:
        print(f"This will take about {duration(seconds)}; Ctrl-C stops it.", file=sys.stderr)
    total = 0 if depth else 1
    for text in state.legal_moves() if depth else []:
        after = state.copy()
        after.play(text)
        count = counting.perft(after, depth - 1)
        total += count
        if divide:
            print(f"{text}: {count}", flush=True)
    print(total)
