"""A position as JSON, and back: what one seat sees of it, and the secrets that complete it."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from arena.games.trigahex.rules.layout import (
    Layout,
    as_stuck,
    face_of,
    in_reading_order,
    make_piece,
    side_of,
)
from arena.games.trigahex.rules.notation import (
    ACTION_NAMES,
    CARD_NAMES,
    CARD_NUMBERS,
    IN_HAND,
    read_spot,
    spot_name,
)
from arena.games.trigahex.rules.piles import Hand, Pile
from arena.games.trigahex.rules.position import ACTION_CARDS, Position
from arena.rules.chance import Rng
from arena.rules.game import View
from arena.rules.move_texts import Texts

# An entry of the table is a spot, two flags for the card's place in its pile, and the piece.
_LOWEST: Final = 1 << 10
_TOP: Final = 1 << 11
_SPOT_SHIFT: Final = 12


def _entry_json(entry: i64) -> str:
    before = f',"{spot_name(entry >> _SPOT_SHIFT)}":[' if entry & _LOWEST else ","
    after = "]" if entry & _TOP else ""
    return f'{before}{{"side":{side_of(entry)},"card":"{CARD_NAMES[face_of(entry)]}"}}{after}'


_ENTRIES: Final = Texts(_entry_json)


def table(layout: Layout) -> dict[str, list[View]]:
    """The pile on each place, with its lowest card first."""
    piles = {
        spot_name(layout.spot(cell)): [_shown(layout.tops[cell])]
        for cell in in_reading_order(layout.taken)
    }
    for spot, piece in layout.covered:
        piles[spot_name(spot)].insert(-1, _shown(piece))
    return piles


def table_as_json(layout: Layout) -> bytes:
    """The same, without an object for each card."""
    tops, entries = layout.tops, vec[i64]([0] * (len(layout.taken) + len(layout.covered)))
    stacked = vec[i64]([spot for spot, _ in layout.covered])
    count: i64 = 0
    for cell in in_reading_order(layout.taken):
        spot, lowest = layout.spot(cell), i64(_LOWEST)
        for index in range(len(stacked)):
            if stacked[index] == spot:
                entries[count] = spot << _SPOT_SHIFT | lowest | layout.covered[index][1]
                count, lowest = count + 1, 0
        entries[count] = spot << _SPOT_SHIFT | lowest | _TOP | tops[cell]
        count += 1
    return b"{" + _ENTRIES.joined(entries)[1:] + b"}"


def add_cards(view: View, position: Position, seat: int, piles: object) -> None:
    """Add what `seat` knows of the cards. `piles` is the table, in either of its forms."""
    layout, hands, actions = position.layout, position.hands, position.actions
    view["hand"] = _held(hands[seat].cards, CARD_NAMES)
    view["actions"] = _held(actions[seat].cards, ACTION_NAMES)
    view["table"] = piles
    view["won"] = [{"side": side, "at": spot_name(spot)} for spot, side in sorted(layout.won)]
    taken = layout.taken
    view["locked"] = _places(layout, vec[i64]([cell for cell in taken if layout.is_locked(cell)]))
    view["hand_sizes"] = [len(hand.cards) for hand in hands]
    view["known_cards"] = [_held(hand.known, CARD_NAMES) for hand in hands]
    view["deck_sizes"] = [len(deck.cards) for deck in position.decks]
    view["deck_bottoms"] = [_cards(deck.known()) for deck in position.decks]
    view["action_counts"] = [len(hand.cards) for hand in actions]
    view["known_actions"] = [_held(hand.known, ACTION_NAMES) for hand in actions]
    view["action_pile_size"] = len(position.action_pile.cards)
    view["action_pile_bottom"] = _actions(position.action_pile.known())
    if layout.stuck_forever:
        view["stuck"] = _places(layout, vec[i64]([cell for cell in taken if layout.is_stuck(cell)]))


def secrets_of(position: Position) -> View:
    return {
        "hands": [_held(hand.cards, CARD_NAMES) for hand in position.hands],
        "action_hands": [_held(hand.cards, ACTION_NAMES) for hand in position.actions],
        "decks": [_cards(deck.cards[::-1]) for deck in position.decks],
        "action_pile": _actions(position.action_pile.cards[::-1]),
    }


def read_secrets(position: Position, secrets: View) -> None:
    """Put the true cards in the place of those that `sample_position` dealt."""
    for seat in range(len(position.hands)):
        position.hands[seat].cards = _read_cards(secrets["hands"][seat])
        position.actions[seat].cards = _read_actions(secrets["action_hands"][seat])
    for side in range(len(position.decks)):
        position.decks[side].cards = _read_cards(secrets["decks"][side][::-1])
    position.action_pile.cards = _read_actions(secrets["action_pile"][::-1])


def _shown(piece: i64) -> View:
    return {"side": side_of(piece), "card": CARD_NAMES[face_of(piece)]}


def _places(layout: Layout, cells: vec[i64]) -> list[str]:
    return [spot_name(layout.spot(cell)) for cell in in_reading_order(cells)]


def _held(cards: list[int], names: list[str]) -> list[str]:
    return [names[card] for card in (sorted(cards) if len(cards) > 1 else cards)]


def _cards(cards: list[int]) -> list[str]:
    return [CARD_NAMES[card] for card in cards]


def _actions(actions: list[int]) -> list[str]:
    return [ACTION_NAMES[action] for action in actions]


def _read_cards(names: list[str]) -> list[int]:
    return [IN_HAND[CARD_NUMBERS[name]] for name in names]


def _read_actions(names: list[str]) -> list[int]:
    return [ACTION_NAMES.index(name) for name in names]


def _read_layout(view: View, layout: Layout) -> None:
    """Lay the view's cards on an empty layout."""
    piles: dict[str, list[View]] = view["table"]
    stuck: list[str] = view.get("stuck", [])
    for name, pile in piles.items():
        spot = read_spot(name)
        pieces = [make_piece(entry["side"], CARD_NUMBERS[entry["card"]]) for entry in pile]
        # Only the top card is laid: a covered one must not complete a hexagon on the way.
        top: i64 = pieces.pop()
        layout.lay(spot, as_stuck(top) if name in stuck else top)
        layout.covered += [(spot, piece) for piece in pieces]


def _sample_pile(
    unseen: list[int], hands: list[Hand], sizes: list[int], bottom: list[int], rng: Rng
) -> Pile:
    """Fill `hands` to `sizes` with cards that are not accounted for, and pile up the rest."""
    for card in bottom + [card for hand in hands for card in hand.cards]:
        unseen.remove(card)
    rng.shuffle(unseen)
    for hand, size in zip(hands, sizes):
        while len(hand.cards) < size:
            hand.cards.append(unseen.pop())
    return Pile(bottom[::-1] + unseen, len(bottom))


def sample_position(view: View, deck: list[int], layout: Layout, rng: Rng) -> Position:
    """A position that gives `view`, with the cards that its seat cannot see dealt by `rng`.

    `layout` is empty, and becomes the position's own.
    """
    hands = [Hand(_read_cards(known), _read_cards(known)) for known in view["known_cards"]]
    actions = [Hand(_read_actions(known), _read_actions(known)) for known in view["known_actions"]]
    hands[view["seat"]].cards = _read_cards(view["hand"])
    actions[view["seat"]].cards = _read_actions(view["actions"])

    _read_layout(view, layout)
    sides = len(view["deck_sizes"])
    unseen = [deck.copy() for _ in range(sides)]
    for cell in layout.taken:
        unseen[side_of(layout.tops[cell])].remove(IN_HAND[face_of(layout.tops[cell])])
    for _, piece in layout.covered:
        unseen[side_of(piece)].remove(IN_HAND[face_of(piece)])

    decks = []
    for side in range(sides):
        sizes, bottom = view["hand_sizes"][side::sides], _read_cards(view["deck_bottoms"][side])
        decks.append(_sample_pile(unseen[side], hands[side::sides], sizes, bottom, rng))
    used = _read_actions(view["action_pile_bottom"])
    action_pile = _sample_pile(ACTION_CARDS.copy(), actions, view["action_counts"], used, rng)
    return Position(layout, hands, decks, actions, action_pile)
