"""A position as plain shapes, and those shapes as SVG.

A hexagon is one unit from its centre to a corner, and y grows downwards. Later shapes cover
earlier ones. The palette is Okabe and Ito's, which the colour-blind can tell apart; a game backs
every colour with a symbol or a letter.
"""

import math
from collections.abc import Iterable
from html import escape

from arena.rules.game import NO_MOVE, State
from arena.rules.grid import Grid

Point = tuple[float, float]

BLUE, RED, GREEN, YELLOW = "#0072b2", "#d55e00", "#009e73", "#f0e442"
PURPLE, ORANGE, SKY = "#cc79a7", "#e69f00", "#56b4e9"
INK, MUTED, RULE, PAPER, WHITE = "#1d2330", "#6b7280", "#b9bfca", "#f4f1ea", "#ffffff"

SEAT_COLOURS = [BLUE, RED, GREEN, PURPLE, ORANGE, SKY]
SEAT_SYMBOLS = "●▲■◆★✚"
SEAT_LETTERS = "XOABCD"  # for diagrams


def centre(q: int, r: int) -> Point:
    return math.sqrt(3) * (q + r / 2), 1.5 * r


def corners(at: Point, size: float = 1.0) -> list[Point]:
    """A hexagon's corners. Its side in direction `d` runs from corner `d` to corner `d + 1`."""
    angles = [math.radians(60 * corner - 30) for corner in range(6)]
    return [(at[0] + size * math.cos(angle), at[1] + size * math.sin(angle)) for angle in angles]


def _number(value: float) -> str:
    return f"{round(value, 2) + 0:g}"


def _paint(fill: str, stroke: str, width: float) -> str:
    outline = f' stroke="{escape(stroke)}" stroke-width="{width:g}"' if stroke else ""
    return f'fill="{escape(fill or "none")}"{outline}'


class Picture:
    def __init__(self) -> None:
        self.shapes: list[str] = []
        self.left = self.top = math.inf
        self.right = self.bottom = -math.inf

    def include(self, at: Point, reach: float = 0.0) -> None:
        """Widen the frame, so that it holds this place whether anything is drawn there or not."""
        self.left, self.right = min(self.left, at[0] - reach), max(self.right, at[0] + reach)
        self.top, self.bottom = min(self.top, at[1] - reach), max(self.bottom, at[1] + reach)

    def _path(self, tag: str, points: Iterable[Point], paint: str) -> None:
        pairs = []
        for point in points:
            self.include(point)
            pairs.append(f"{_number(point[0])},{_number(point[1])}")
        self.shapes.append(f'<{tag} points="{" ".join(pairs)}" {paint}/>')

    def polygon(
        self, points: Iterable[Point], fill: str, stroke: str = "", width: float = 0.06
    ) -> None:
        self._path("polygon", points, _paint(fill, stroke, width))

    def line(self, points: Iterable[Point], stroke: str, width: float = 0.15) -> None:
        self._path("polyline", points, _paint("", stroke, width))

    def circle(
        self, at: Point, radius: float, fill: str, stroke: str = "", width: float = 0.06
    ) -> None:
        self.include(at, radius)
        place = f'cx="{_number(at[0])}" cy="{_number(at[1])}" r="{_number(radius)}"'
        self.shapes.append(f"<circle {place} {_paint(fill, stroke, width)}/>")

    def text(self, at: Point, text: str, size: float = 0.7, fill: str = INK) -> None:
        """Text centred on a point."""
        for sign in (-1, 1):
            self.include((at[0] + sign * 0.3 * size * len(text), at[1] + sign * size / 2))
        place = f'x="{_number(at[0])}" y="{_number(at[1] + 0.35 * size)}"'
        self.shapes.append(
            f'<text {place} font-size="{size:g}" fill="{escape(fill)}">{escape(text)}</text>'
        )

    def lines(self, text: str) -> None:
        """A block of text in fixed-width columns."""
        for row, line in enumerate(text.splitlines()):
            for column, character in enumerate(line):
                if character != " ":
                    self.text((0.6 * column, 1.2 * row), character, 1.0)

    def hexagon(
        self, at: Point, fill: str, stroke: str = RULE, size: float = 1.0, width: float = 0.06
    ) -> None:
        self.polygon(corners(at, size), fill, stroke, width)

    def board(self, grid: Grid) -> list[Point]:
        """Draw the empty, named cells, and return their centres."""
        centres = [centre(q, r) for q, r in grid.places]
        for at, name in zip(centres, grid.names):
            self.hexagon(at, PAPER)
            self.text(at, name, 0.45, MUTED)
        return centres

    def claim(self, at: Point, seat: int) -> None:
        """Fill a cell with a seat's colour and symbol."""
        self.hexagon(at, SEAT_COLOURS[seat], WHITE)
        self.text(at, SEAT_SYMBOLS[seat], 0.8, WHITE)

    def mark(self, at: Point) -> None:
        """Outline the cell of the last move."""
        self.hexagon(at, "", INK, 0.95, 0.2)

    def view_box(self) -> str:
        if not self.shapes:
            return "0 0 1 1"
        left, top = self.left - 0.3, self.top - 0.3
        return " ".join(map(_number, (left, top, self.right + 0.3 - left, self.bottom + 0.3 - top)))

    def svg(self, attributes: str = 'width="560"') -> str:
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{self.view_box()}" {attributes} '
            'text-anchor="middle" font-family="sans-serif" stroke-linejoin="round" '
            f'stroke-linecap="round">{"".join(self.shapes)}</svg>'
        )


def state_svg(state: State, last: int = NO_MOVE) -> str:
    """The table, with each seat's hand below it."""
    whole = Picture()
    state.draw(whole, last)
    whole.include((whole.left, whole.top) if whole.shapes else (0, 0))
    left = whole.left
    for seat in range(state.game.players):
        hand = Picture()
        state.draw_hand(hand, seat)
        if hand.shapes:
            top, height = whole.bottom + 0.4, hand.bottom - hand.top + 0.6
            width = hand.right - hand.left + 0.6
            side = state.game.sides[seat] if state.game.side_count() > 1 else seat
            label = f"{SEAT_SYMBOLS[side]} {seat}"
            whole.text((left + 0.8, top + height / 2), label, 0.8, SEAT_COLOURS[side])
            place = f'x="{left + 2:g}" y="{top:g}" width="{width:g}" height="{height:g}"'
            whole.shapes.append(hand.svg(place))
            whole.include((left + 2 + width, top + height))
    return whole.svg()
