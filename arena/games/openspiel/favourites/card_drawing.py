"""The one drawing for games of cards or dice.

A game describes its `Table`, which holds only what everyone may know. A seat's own cards come from
`hand`, and are drawn apart, or on the table that is drawn for that seat alone.
"""

from typing import NamedTuple

from arena.games.openspiel.favourites.drawing import Favourite
from arena.games.openspiel.game import SpielState
from arena.rules.picture import INK, MUTED, RED, RULE, WHITE, Picture, Point, emblem

FACE_DOWN = "?"
_PLACE_WIDTH = 7.0
_PLACES_IN_A_ROW = 3
_CARDS_IN_A_ROW = 5
_DEEDS_SHOWN = 3
_FELT = "#e3efe6"
_CORNERS = [(-1, -1), (1, 1), (1, -1), (-1, 1)]
_PIPS = {
    "1": [(0, 0)],
    "2": _CORNERS[:2],
    "3": [*_CORNERS[:2], (0, 0)],
    "4": _CORNERS,
    "5": [*_CORNERS, (0, 0)],
    "6": [*_CORNERS, (-1, 0), (1, 0)],
}


class Place(NamedTuple):
    """What everyone knows of one seat."""

    cards: list[str]
    stake: str
    deeds: list[str]  # its moves so far, in words


class Table(NamedTuple):
    headline: str
    shared: list[str]  # the cards in the middle
    note: str
    places: list[Place]


class CardTable(Favourite):
    dice = False
    viewer: int | None = None

    def table(self, state: SpielState) -> Table:
        raise NotImplementedError

    def hand(self, state: SpielState, seat: int) -> list[str]:
        raise NotImplementedError

    def face(self, seat: int) -> None:
        self.viewer = seat

    def diagram(self, state: SpielState, seat: int | None) -> str:
        table = self.table(state)
        lines = [table.headline, *[f"In the middle: {card}" for card in table.shared], table.note]
        for number, place in enumerate(table.places):
            cards = self.hand(state, number) if seat in (None, number) else place.cards
            parts = [" ".join(cards), place.stake, ", ".join(place.deeds)]
            whose = f"seat {number}{' (you)' if number == seat else ''}"
            lines.append(f"{whose}: {'; '.join(filter(None, parts))}")
        return "\n".join(filter(None, lines))

    def draw(self, state: SpielState, picture: Picture, last: int) -> None:
        table = self.table(state)
        across = min(len(table.places), _PLACES_IN_A_ROW)
        half, top = across * _PLACE_WIDTH / 2, 5.2 if table.shared else 2.6
        cards = max(self._height(len(place.cards)) for place in table.places)
        height = cards + 2.4 + 0.8 * _DEEDS_SHOWN
        bottom = top + height * -(-len(table.places) // across)
        picture.polygon([(-half, -1), (half, -1), (half, bottom), (-half, bottom)], _FELT, RULE)
        picture.text((0, 0), table.headline, 0.9)
        picture.text((0, 1.1), table.note, 0.6, MUTED)
        self._lay(picture, (0, 1.9), table.shared, MUTED)
        for seat, place in enumerate(table.places):
            x = _PLACE_WIDTH * (seat % across + 0.5) - half
            y, (colour, symbol) = top + height * (seat // across), emblem(seat)
            picture.text((x, y), f"{symbol} You" if seat == self.viewer else symbol, 0.8, colour)
            seen = self.hand(state, seat) if seat == self.viewer else place.cards
            self._lay(picture, (x, y + 0.7), seen, colour)
            picture.text((x, y + cards + 1.1), place.stake, 0.6, MUTED)
            for line, deed in enumerate(place.deeds[-_DEEDS_SHOWN:]):
                picture.text((x, y + cards + 1.9 + 0.8 * line), deed, 0.68, colour)

    def draw_hand(self, state: SpielState, picture: Picture, seat: int) -> None:
        if seat == self.viewer:
            return
        self._lay(picture, (0, 0), self.hand(state, seat), emblem(seat)[0])
        picture.include((-8, 0))
        picture.include((8, 0))

    def _size(self) -> Point:
        return (1.15, 1.15) if self.dice else (1.7, 2.4)

    def _height(self, cards: int) -> float:
        return (self._size()[1] + 0.15) * -(-cards // _CARDS_IN_A_ROW)

    def _lay(self, picture: Picture, top: Point, cards: list[str], back: str) -> None:
        """Draw cards side by side, below a point. `back` is the colour of one that is face down."""
        width, height = self._size()
        across = min(len(cards), _CARDS_IN_A_ROW)
        for number, card in enumerate(cards):
            x = top[0] + (width + 0.15) * (number % across - (across - 1) / 2)
            y = top[1] + (height + 0.15) * (number // across) + height / 2
            corners = [(-1, -1), (1, -1), (1, 1), (-1, 1)]
            outline = [(x + dx * width / 2, y + dy * height / 2) for dx, dy in corners]
            picture.polygon(outline, back if card == FACE_DOWN else WHITE, back, 0.08)
            if self.dice and card in _PIPS:
                for dx, dy in _PIPS[card]:
                    picture.circle((x + 0.3 * dx, y + 0.3 * dy), 0.11, INK)
            else:
                ink = WHITE if card == FACE_DOWN else RED if "♥" in card else INK
                picture.text((x, y), card, 0.7 if self.dice or card[2:] else 0.9, ink)
