"""The HiveLink6 board and deck, written out apart from the game, and positions for tests."""

from collections import Counter

import arena
from arena.games.hivelink6.rules.cards import names_of
from arena.rules.chance import Rng

PLACES = [(q, r) for r in range(11) for q in range(11) if 5 <= q + r <= 15]
CELLS = [f"{'abcdefghijk'[q]}{r + 1}" for q, r in PLACES]
LABELS = [f"{'roygbpw'[k % 7]}{k % 13 + 1}" for k in range(91)]
LABEL_AT = dict(zip(CELLS, LABELS))
CELL_OF = dict(zip(LABELS, CELLS))
DECK = Counter(LABELS) + Counter(bomb=4, wall=4, any=5)
RED = {f"r{rank}" for rank in range(1, 14)}
SEVENS = {f"{suit}7" for suit in "roygbpw"}
ROW = ["a6", "b6", "c6", "d6", "e6", "f6"]
RING = ["g6", "f7", "e7", "e6", "f5", "g5"]  # round f6


def position(hand, board=None, players=2, seat=0, **options):
    """A position where `seat` is to move, and its hand is filled up with high purple cards."""
    game = arena.load_game("hivelink6", players, **options)
    cards = [*hand.split(), "p13", "p12", "p11", "p10", "p9", "p8"][:6]
    view = game.start("").view(seat) | {"hand": cards, "board": board or {}, "to_move": seat}
    return game.from_view(view, Rng(1))


def chips(cells, owner=0):
    return dict.fromkeys(cells, owner)


def targets(state, prefix):
    return {move.split("@")[1] for move in state.legal_moves() if move.startswith(f"{prefix}@")}


def reached(state, prefix):
    return {LABEL_AT[cell] for cell in targets(state, prefix)}


def play_randomly(state, rng, until):
    while state.outcome is None and not until(state):
        state.apply(state.random_move(rng))


def assert_cards_conserved(state):
    deck = state.deck
    places = [deck.pile, *deck.hands, *deck.used, *deck.discarded]
    assert Counter(name for cards in places for name in names_of(cards)) == DECK
    assert all(len(hand) == 6 for hand in deck.hands)


def discards(state):
    return {move[8:] for move in state.legal_moves() if move.startswith("discard:")}
