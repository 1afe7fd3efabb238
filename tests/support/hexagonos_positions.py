"""Hexágonos positions, set up tile by tile."""

import arena
from arena.games.hexagonos.rules.layout import Layout

AROUND = ["1,0", "0,1", "-1,1", "-1,0", "0,-1", "1,-1"]  # clockwise from east


def red(dots, power=""):
    """A tile that fits any other red one, whichever way it is turned."""
    return f"r{dots}" * 6 + (f"/{power}" if power else "")


ONE, STEAL, BLUE = red(1), red(2, "steal"), "b1" * 6


def position(hands, table=None, pile=(), **options):
    """Seat 0 is to move. The table has a red 1 unless it is given; the pile is in drawing order."""
    table = table or {"0,0": ONE}
    tiles = [*(tile for hand in hands for tile in hand), *table.values(), *pile]
    size = max(len(hand) for hand in hands)
    # The same list whoever holds what, and long enough for a deal.
    tiles = sorted(tiles) + [ONE] * (size * len(hands) + 10)
    game = arena.load_game("hexagonos", len(hands), tiles=tiles, hand=size, **options)
    state = game.start("")
    state.hands = [sorted(game.tiles.kind(tile) for tile in hand) for hand in hands]
    state.pile = [game.tiles.kind(tile) for tile in reversed(pile)]
    state.layout = Layout(game.tiles, game.stacking)
    for name, tile in table.items():
        state.layout.lay(game.notation.read_place(name), game.tiles.faces[tile])
    return state


def in_a_row(*steps):
    """Move texts that lay each tile east of the one before. Other moves stay as they are."""
    moves, q = [], 0
    for step in steps:
        lays = step not in ("pass", "decline", "timeout") and not step.startswith("skip:")
        q += lays
        moves.append(f"{step}@{q},0" if lays else step)
    return moves


def play(state, *steps):
    """A copy of the state after `in_a_row(*steps)`."""
    state = state.copy()
    for move in in_a_row(*steps):
        state.play(move)
    return state
