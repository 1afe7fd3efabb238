"""Where every card is, and how a move changes that."""

from typing import Final

from mypy_extensions import i64

from arena.games.trigahex.rules.layout import (
    Layout,
    face_of,
    make_piece,
    side_of,
)
from arena.games.trigahex.rules.notation import (
    IN_HAND,
    PLACE,
    REMOVE,
    REPLACE,
    ROTATIONS,
    STACK,
    card_of,
    is_white,
    kind_of,
    spot_of,
)
from arena.games.trigahex.rules.piles import Hand, Pile

ACTION_CARDS: Final = [REMOVE] * 6 + [REPLACE] * 6 + [STACK] * 6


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
