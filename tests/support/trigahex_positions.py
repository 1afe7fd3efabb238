"""Trigahex positions from a few words, and a second, plain reading of its rules to check them."""

import itertools
from collections import Counter

import arena
from arena.games.trigahex.rules.notation import CARD_NAMES
from arena.rules.chance import Rng

PLENTY = ["rrr"] * 30 + ["rrrw", "ggg", "bbb", "rgb", "rbg", "rrg", "rgbw"] * 6


def rotations(card):
    return {card[turn:3] + card[:turn] + card[3:] for turn in range(3)}


def upright(card):
    return min(rotations(card), key=lambda name: name.translate(str.maketrans("rgb", "012")))


def reds(side, places):
    return {place: [(side, "rrr")] for place in places}


def position(table, hand, actions="", *, players=2, changes=None, **options):
    """Seat 0 to move, with these cards. The other hands are full, and hold no action card."""
    game = arena.load_game("trigahex", players, **{"cards": PLENTY, **options})
    view = game.start("").view(0)
    view["table"] = {
        place: [{"side": side, "card": card} for side, card in pile]
        for place, pile in table.items()
    }
    view["hand"], view["actions"] = hand.split(), actions.split()
    view["hand_sizes"][0], view["action_counts"][0] = len(view["hand"]), len(view["actions"])
    view.update(changes or {})
    return game.from_view(view, Rng(1))


def edges_around(x, y):
    """Clockwise from the left: the place beyond each edge, and its own edge that faces back."""
    if (x + y) % 2 == 0:
        return [((x - 1, y), 2), ((x + 1, y), 0), ((x, y + 1), 1)]
    return [((x - 1, y), 1), ((x, y - 1), 2), ((x + 1, y), 0)]


def tops_of(view):
    return {tuple(map(int, name.split(","))): cards[-1] for name, cards in view["table"].items()}


def hexagons_in(tops, white_counts):
    found = {}
    for x, y in tops:
        places = [(x + dx, y + dy) for dx in range(3) for dy in range(2)]
        if (x + y) % 2 == 0 and all(place in tops for place in places):
            cards = [tops[place] for place in places]
            plain = white_counts or not any(card["card"].endswith("w") for card in cards)
            if plain and len({card["side"] for card in cards}) == 1:
                found[x, y] = places
    return found


def moves_by_the_rules(view, locked):
    tops = tops_of(view)
    turned = {name for card in view["hand"] for name in rotations(card)}

    def fitting(place):
        shown = [
            (edge, tops[beyond]["card"][facing])
            for edge, (beyond, facing) in enumerate(edges_around(*place))
            if beyond in tops
        ]
        cards = [card for card in turned if all(card[edge] == colour for edge, colour in shown)]
        return [f"{card}@{place[0]},{place[1]}" for card in cards]

    near = {beyond for place in tops for beyond, _ in edges_around(*place)} or {(0, 0)}
    moves = {move for place in near - set(tops) for move in fitting(place)} or {"pass"}
    for action, place in itertools.product(set(view["actions"]), set(tops) - locked):
        if action != "stack" and f"{place[0]},{place[1]}" in view.get("stuck", []):
            continue
        if action == "remove":
            moves.add(f"remove@{place[0]},{place[1]}")
        else:
            moves.update(f"{action}:{move}" for move in fitting(place))
    return moves


def check_position(state):
    """Cards are conserved; hexagons, locks and moves agree with a plain reading of the rules."""
    game, view, rules = state.game, state.view(state.to_move), state.game.rules()
    hands, decks = state.position.hands, state.position.decks
    for side, deck in enumerate(decks):
        held = [card for hand in hands[side :: len(decks)] for card in hand.cards]
        laid = [e["card"] for cards in view["table"].values() for e in cards if e["side"] == side]
        names = [CARD_NAMES[card] for card in held + deck.cards] + [upright(card) for card in laid]
        assert Counter(names) == Counter(rules["deck"])
    actions = [card for hand in state.position.actions for card in hand.cards]
    assert sorted(Counter(actions + state.position.action_pile.cards).values()) == [6, 6, 6]
    for hand in hands + state.position.actions:
        assert not Counter(hand.known) - Counter(hand.cards)

    tops = tops_of(view)
    hexagons = hexagons_in(tops, rules["white_counts"])
    locked = {place for places in hexagons.values() for place in places}
    assert view["scores"] == [sum(tops[at]["side"] == s for at in hexagons) for s in game.sides]
    assert set(view["locked"]) == {f"{x},{y}" for x, y in locked}
    if state.outcome is None:
        assert set(state.legal_moves()) == moves_by_the_rules(view, locked)
