"""A position as plain shapes, and those shapes as SVG.

A hexagon is one unit from its centre to a corner, and y grows downwards. Later shapes cover
earlier ones. The palette is Okabe and Ito's, which the colour-blind can tell apart; a game backs
every colour with a symbol or a letter.
"""

import functools
import math
import re
from collections.abc import Iterable
from html import escape
from typing import Any

from arena.rules.grid import Grid

Point = tuple[float, float]
_Shape = tuple[str, float, float, float, float]  # SVG, and its left, top, right and bottom

BLUE, RED, GREEN, YELLOW = "#0072b2", "#d55e00", "#009e73", "#f0e442"
PURPLE, ORANGE, SKY = "#cc79a7", "#e69f00", "#56b4e9"
INK, MUTED, RULE, PAPER, WHITE = "#1d2330", "#6b7280", "#b9bfca", "#f4f1ea", "#ffffff"

SEAT_COLOURS = [BLUE, RED, GREEN, PURPLE, ORANGE, SKY]
SEAT_SYMBOLS = "●▲■◆★✚"
SEAT_LETTERS = "XOABCD"  # for diagrams
_FIXED_WIDTH = 'font-size="1" font-family="monospace" text-anchor="start"'
_TEXT_END = 1500  # characters; some games print their whole history after every move


def emblem(seat: int) -> tuple[str, str]:
    """A seat's colour and symbol. Beyond six seats, the colours repeat and the symbol is a
    number."""
    return SEAT_COLOURS[seat % 6], SEAT_SYMBOLS[seat] if seat < 6 else str(seat)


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


# A replay draws nearly the same shapes for every move, so each is worked out only once.
_remembered = functools.lru_cache(50_000)


@_remembered
def _path(tag: str, points: tuple[Point, ...], fill: str, stroke: str, width: float) -> _Shape:
    xs, ys = zip(*points)
    pairs = " ".join(f"{_number(x)},{_number(y)}" for x, y in points)
    svg = f'<{tag} points="{pairs}" {_paint(fill, stroke, width)}/>'
    return svg, min(xs), min(ys), max(xs), max(ys)


@_remembered
def _hexagon(at: Point, size: float, fill: str, stroke: str, width: float) -> _Shape:
    return _path("polygon", tuple(corners(at, size)), fill, stroke, width)


@_remembered
def _circle(x: float, y: float, radius: float, fill: str, stroke: str, width: float) -> _Shape:
    place = f'cx="{_number(x)}" cy="{_number(y)}" r="{_number(radius)}"'
    svg = f"<circle {place} {_paint(fill, stroke, width)}/>"
    return svg, x - radius, y - radius, x + radius, y + radius


@_remembered
def _text(x: float, y: float, text: str, size: float, fill: str) -> _Shape:
    place = f'x="{_number(x)}" y="{_number(y + 0.35 * size)}"'
    svg = f'<text {place} font-size="{size:g}" fill="{escape(fill)}">{escape(text)}</text>'
    reach = 0.3 * size * len(text)
    return svg, x - reach, y - size / 2, x + reach, y + size / 2


class Picture:
    def __init__(self) -> None:
        self.shapes: list[str] = []
        self.left = self.top = math.inf
        self.right = self.bottom = -math.inf

    def _cover(self, left: float, top: float, right: float, bottom: float) -> None:
        if left < self.left or top < self.top or right > self.right or bottom > self.bottom:
            self.left, self.top = min(self.left, left), min(self.top, top)
            self.right, self.bottom = max(self.right, right), max(self.bottom, bottom)

    def _add(self, shape: _Shape) -> None:
        svg, left, top, right, bottom = shape
        self.shapes.append(svg)
        self._cover(left, top, right, bottom)

    def include(self, at: Point, reach: float = 0.0) -> None:
        """Widen the frame, so that it holds this place whether anything is drawn there or not."""
        self._cover(at[0] - reach, at[1] - reach, at[0] + reach, at[1] + reach)

    def polygon(
        self, points: Iterable[Point], fill: str, stroke: str = "", width: float = 0.06
    ) -> None:
        self._add(_path("polygon", tuple(points), fill, stroke, width))

    def line(self, points: Iterable[Point], stroke: str, width: float = 0.15) -> None:
        if path := tuple(points):
            self._add(_path("polyline", path, "", stroke, width))

    def circle(
        self, at: Point, radius: float, fill: str, stroke: str = "", width: float = 0.06
    ) -> None:
        self._add(_circle(*at, radius, fill, stroke, width))

    def text(self, at: Point, text: str, size: float = 0.7, fill: str = INK) -> None:
        """Text centred on a point."""
        self._add(_text(*at, text, size, fill))

    def lines(self, text: str) -> None:
        """A block of text in fixed-width columns. One too long to read loses its middle."""
        if len(text) > 2 * _TEXT_END:
            text = f"{text[:_TEXT_END]}\n...\n{text[-_TEXT_END:]}"
        for row, line in enumerate(re.findall(r"(?m)^$|.{1,120}", text.expandtabs())):
            words = escape(line).replace(" ", "\N{NO-BREAK SPACE}")
            svg = f'<text y="{1.2 * row:g}" {_FIXED_WIDTH} fill="{INK}">{words}</text>'
            self._add((svg, 0, 1.2 * row - 0.9, 0.61 * len(line), 1.2 * row + 0.3))

    def hexagon(
        self, at: Point, fill: str, stroke: str = RULE, size: float = 1.0, width: float = 0.06
    ) -> None:
        self._add(_hexagon(at, size, fill, stroke, width))

    def board(self, grid: Grid) -> list[Point]:
        """Draw the empty, named cells, and return their centres."""
        cells, centres = _empty_board(grid)
        self.paste(cells)
        return centres.copy()

    def paste(self, part: "Picture") -> None:
        """Add a picture that is kept from move to move, such as a board, as one shape."""
        if part.shapes[1:]:
            part.shapes = ["".join(part.shapes)]
        self.shapes += part.shapes
        if part.shapes:
            self._cover(part.left, part.top, part.right, part.bottom)

    def claim(self, at: Point, seat: int) -> None:
        """Fill a cell with a seat's colour and symbol."""
        colour, symbol = emblem(seat)
        self.hexagon(at, colour, WHITE)
        self.text(at, symbol, 0.8, WHITE)

    def mark(self, at: Point) -> None:
        """Outline the cell of the last move."""
        self.hexagon(at, "", INK, 0.95, 0.2)

    def view_box(self) -> str:
        if self.left > self.right:
            return "0 0 1 1"
        left, top = self.left - 0.3, self.top - 0.3
        return " ".join(map(_number, (left, top, self.right + 0.3 - left, self.bottom + 0.3 - top)))

    def svg(self, attributes: str = 'width="560"') -> str:
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{self.view_box()}" {attributes} '
            'text-anchor="middle" font-family="sans-serif" stroke-linejoin="round" '
            f'stroke-linecap="round">{"".join(self.shapes)}</svg>'
        )


@functools.lru_cache(16)
def _empty_board(grid: Grid) -> tuple[Picture, list[Point]]:
    cells, centres = Picture(), [centre(q, r) for q, r in grid.places]
    for at, name in zip(centres, grid.names):
        cells.hexagon(at, PAPER)
        cells.text(at, name, 0.45, MUTED)
    return cells, centres


def state_svg(state: Any, last: int = -2) -> str:
    """A state's table, with each seat's hand below it. `last` is `NO_MOVE` by default."""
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
            colour, symbol = emblem(side)
            whole.text((left + 0.8, top + height / 2), f"{symbol} {seat}", 0.8, colour)
            place = f'x="{left + 2:g}" y="{top:g}" width="{width:g}" height="{height:g}"'
            whole.shapes.append(hand.svg(place))
            whole.include((left + 2 + width, top + height))
    return whole.svg()
