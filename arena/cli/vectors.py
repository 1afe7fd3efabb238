from typing import Annotated

import typer

from arena.cli import shared


def vectors(
    game: shared.GameName,
    count: Annotated[int, typer.Option(min=0, help="How many lines to write.")] = 1000,
    players: Annotated[int, typer.Option(help="Seats at the table.")] = 2,
    option: shared.GameOptions = None,
    seed: Annotated[str, typer.Option(help="The first deal, and the moves.")] = "1",
) -> None:
    """Write moves of random games as JSON lines, to test a port of the rules.

    Each has the rules, the whole state, the legal moves, a move, and the state after it.

    \b
    Example:
      arena vectors hexagonos --count 5000 > vectors.jsonl
    """
    from arena.games.registry import find_spec
    from arena.protocol.narrator import compact
    from arena.rules.chance import rng_from

    rules = find_spec(game).load(players, shared.game_options(option))
    state, rng = rules.start(seed), rng_from(seed, "vectors")
    for _ in range(count):
        if state.outcome is not None:
            state = rules.start(rng.key())
        before, legal, move = state.whole(), state.legal_moves(), rules.text(state.random_move(rng))
        state.play(move)
        line = {"rules": rules.rules(), "state": before, "legal": legal, "move": move}
        print(compact({**line, "after": state.whole()}))
