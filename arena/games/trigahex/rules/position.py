"""Where every card is, how a move changes that, and what a seat knows of it."""

from typing import Final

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
    PLACE,
    REMOVE,
    REPLACE,
    ROTATIONS,
    STACK,
    card_of,
    is_white,
    kind_of,
    read_spot,
    spot_name,
    spot_of,
)
from arena.games.trigahex.rules.piles import Hand, Pile
from arena.rules.chance import Rng
from arena.rules.game import View

ACTION_CARDS: Final = [REMOVE] * 6 + [REPLACE] * 6 + [STACK] * 6
# Each pile of one card as a view shows it, by side and card.
_LONE: Final[list[list[list[View]]]] = [
    [[{"side": side, "card": name}] for name in CARD_NAMES] for side in range(3)
]


class Position:
    def __init__(
        self,
        layout: Layout,
        hands: list[Hand],
        decks: list[Pile],
        actions: list[Hand],
        action_pile: Pile,
    ) -> None:
        self.layout = layout
        self.hands = hands  # per seat
        self.decks = decks  # per side
        self.actions = actions  # per seat
        self.action_pile = action_pile

    def copy(self) -> "Position":
        return Position(
            self.layout.copy(),
            [hand.copy() for hand in self.hands],
            [deck.copy() for deck in self.decks],
            [hand.copy() for hand in self.actions],
            self.action_pile.copy(),
        )

    def side(self, seat: i64) -> i64:
        return seat % len(self.decks)

    def playable(self, seat: i64) -> i64:
        """The mask of all the ways in which the seat's cards can lie."""
        mask: i64 = 0
        for card in self.hands[seat].cards:
            mask |= ROTATIONS[card]
        return mask

    def holds(self, seat: i64, action: int) -> bool:
        return action in self.actions[seat].cards

    def refill(self, seat: i64, size: i64) -> None:
        hand, deck = self.hands[seat], self.decks[self.side(seat)]
        while len(hand.cards) < size and deck.cards:
            deck.deal(hand)

    def perform(self, seat: i64, move: i64) -> None:
        """Carry out a legal move other than a pass."""
        kind, spot, card = kind_of(move), spot_of(move), card_of(move)
        if kind != PLACE:
            self.actions[seat].give_up(kind)
            self.action_pile.put_under(kind)
        if kind == REMOVE:
            self.return_to_deck(self.layout.lift(spot))
            return
        self.hands[seat].give_up(IN_HAND[card])
        piece = make_piece(self.side(seat), card)
        if kind == REPLACE:
            self.return_to_deck(self.layout.swap(spot, piece))
        else:
            self.layout.lay(spot, piece)
        if is_white(card):
            self.action_pile.deal(self.actions[seat])

    def return_to_deck(self, piece: i64) -> None:
        self.decks[side_of(piece)].put_under(IN_HAND[face_of(piece)])

    def knowledge(self, seat: int, shared: bool) -> View:
        layout = self.layout
        piles: dict[str, list[View]] = {}
        locked = []
        for cell in in_reading_order(layout.taken):
            name = spot_name(layout.spot(cell))
            top = layout.tops[cell]
            piles[name] = _LONE[side_of(top)][face_of(top)] if shared else [_shown(top)]
            if layout.is_locked(cell):
                locked.append(name)
        for spot, piece in layout.covered:
            pile = piles[spot_name(spot)] = piles[spot_name(spot)].copy()
            pile.insert(-1, _shown(piece))
        view: View = {
            "hand": _cards(sorted(self.hands[seat].cards)),
            "actions": _actions(sorted(self.actions[seat].cards)),
            "table": piles,
            "won": [{"side": side, "at": spot_name(spot)} for spot, side in sorted(layout.won)],
            "locked": locked,
            "hand_sizes": [len(hand.cards) for hand in self.hands],
            "known_cards": [_cards(sorted(hand.known)) for hand in self.hands],
            "deck_sizes": [len(deck.cards) for deck in self.decks],
            "deck_bottoms": [_cards(deck.known()) for deck in self.decks],
            "action_counts": [len(hand.cards) for hand in self.actions],
            "known_actions": [_actions(sorted(hand.known)) for hand in self.actions],
            "action_pile_size": len(self.action_pile.cards),
            "action_pile_bottom": _actions(self.action_pile.known()),
        }
        if layout.stuck_forever:
            stuck = [cell for cell in in_reading_order(layout.taken) if layout.is_stuck(cell)]
            view["stuck"] = [spot_name(layout.spot(cell)) for cell in stuck]
        return view

    def secrets(self) -> View:
        return {
            "hands": [_cards(sorted(hand.cards)) for hand in self.hands],
            "action_hands": [_actions(sorted(hand.cards)) for hand in self.actions],
            "decks": [_cards(deck.cards[::-1]) for deck in self.decks],
            "action_pile": _actions(self.action_pile.cards[::-1]),
        }

    def read_secrets(self, secrets: View) -> None:
        """Put the true cards in the place of those that `sample_position` dealt."""
        for seat in range(len(self.hands)):
            self.hands[seat].cards = _read_cards(secrets["hands"][seat])
            self.actions[seat].cards = _read_actions(secrets["action_hands"][seat])
        for side in range(len(self.decks)):
            self.decks[side].cards = _read_cards(secrets["decks"][side][::-1])
        self.action_pile.cards = _read_actions(secrets["action_pile"][::-1])


def _shown(piece: i64) -> View:
    return _LONE[side_of(piece)][face_of(piece)][0].copy()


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
