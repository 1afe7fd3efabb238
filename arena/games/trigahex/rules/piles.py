"""Hands and draw piles, for triangles and action cards alike.

Everybody sees what goes under a pile, so everybody knows who draws it later. Both classes keep
that common knowledge beside the cards themselves.
"""

from mypy_extensions import i64


class Hand:
    def __init__(self, cards: list[int], known: list[int]) -> None:
        self.cards = cards
        self.known = known  # those of `cards` that every seat knows to be here

    def copy(self) -> "Hand":
        return Hand(self.cards.copy(), self.known.copy())

    def give_up(self, card: int) -> None:
        self.cards.remove(card)
        # The others stop counting on this card, even if the hand holds a second copy of it.
        if card in self.known:
            self.known.remove(card)


class Pile:
    def __init__(self, cards: list[int], returned: i64) -> None:
        self.cards = cards  # the top card is last
        self.returned = returned  # how many of the bottom cards were put there in the open

    def copy(self) -> "Pile":
        return Pile(self.cards.copy(), self.returned)

    def put_under(self, card: int) -> None:
        self.cards.insert(0, card)
        self.returned += 1

    def deal(self, hand: Hand) -> None:
        """Move the top card, if there is one, to `hand`."""
        if not self.cards:
            return
        card = self.cards.pop()
        hand.cards.append(card)
        if self.returned > len(self.cards):
            self.returned -= 1
            hand.known.append(card)

    def known(self) -> list[int]:
        """The returned cards, in the order in which they will be drawn."""
        cards = self.cards[: self.returned]
        cards.reverse()
        return cards
