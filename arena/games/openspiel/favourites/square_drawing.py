"""The one drawing for boards of squares: coordinates, pieces, the last move, counts and clicks."""

import functools
from collections.abc import Callable, Iterator, Mapping
from string import ascii_lowercase
from typing import ClassVar, Literal, NamedTuple

from arena.games.openspiel.favourites.drawing import Favourite
from arena.games.openspiel.game import SpielState
from arena.rules.drawing import Step
from arena.rules.picture import (
    INK,
    MUTED,
    PAPER,
    RULE,
    SEAT_COLOURS,
    SEAT_SYMBOLS,
    WHITE,
    Picture,
    Point,
)

Cell = tuple[int, int]  # its row from the top, and its column from the left
Rows = list[str]  # from the top, with a character for each cell
Look = Literal["squares", "chequered", "lines", "holes"]
EMPTY = "."
PITCH = 1.8  # from one cell's centre to the next
_HALF = PITCH / 2
_DARK, _WOOD = "#b9c0ab", "#ecd9ac"
_LAST = "#f0e44299"


class Piece(NamedTuple):
    seat: int
    paint: Callable[[Picture, Point, "Piece"], None]
    fill: str  # its rim is always in its seat's colour
    name: str = "piece"


def disc(picture: Picture, at: Point, piece: Piece) -> None:
    picture.circle(at, 0.68, piece.fill, SEAT_COLOURS[piece.seat], 0.18)


class Layout(NamedTuple):
    look: Look
    columns: tuple[str, ...]  # their names
    rows: tuple[str, ...]
    turned: bool  # it is seen from the far side

    def cells(self) -> Iterator[Cell]:
        return ((r, c) for r in range(len(self.rows)) for c in range(len(self.columns)))

    def name(self, cell: Cell) -> str:
        return self.columns[cell[1]] + self.rows[cell[0]]

    def centre(self, cell: Cell) -> Point:
        row, column = cell
        if self.turned:
            row, column = len(self.rows) - 1 - row, len(self.columns) - 1 - column
        return round(PITCH * column, 2), round(PITCH * row, 2)


class SquareBoard(Favourite):
    look: Look = "squares"
    sides = ("", "")  # the seats' names
    pieces: ClassVar[Mapping[str, Piece]] = {}  # by their character in `rows`
    far_seat: int | None = None  # the seat whose pieces start at the top, if a side has a home
    turned = False
    _read: tuple[SpielState, int, Rows] | None = None  # with the number of its moves by then

    # What a game gives.

    def read_rows(self, state: SpielState) -> Rows:
        raise NotImplementedError

    def cells_of(self, state: SpielState, move: int) -> list[Cell]:
        """The cells to click for a legal move, in order. A pass has none."""
        raise NotImplementedError

    def last_cells(self, state: SpielState, last: int) -> list[Cell]:
        """The cells of the move that was just made."""
        return self.cells_of(state, last)

    def column_names(self, count: int) -> list[str]:
        return list(ascii_lowercase[:count])

    def row_names(self, count: int) -> list[str]:
        return [str(count - row) for row in range(count)]

    def count(self, state: SpielState, rows: Rows, seat: int) -> str:
        """How a seat stands, such as "12 discs"."""
        return ""

    def stressed(self, state: SpielState, rows: Rows) -> dict[Cell, int]:
        """The cells to frame, such as a winning line, each with the seat that it counts for."""
        return {}

    def why_not(self, state: SpielState, cell: Cell) -> str:
        """Why no legal move begins at a cell."""
        return "it is taken"

    # What it gets.

    def rows(self, state: SpielState) -> Rows:
        """`read_rows`, remembered, since each of a position's moves asks for them."""
        read, made = self._read, state.inner.move_number()
        if not (read and read[0] is state and read[1] == made):
            read = self._read = (state, made, self.read_rows(state))
        return read[2]

    def face(self, seat: int) -> None:
        self.turned = seat == self.far_seat

    def layout(self, rows: Rows) -> Layout:
        names = tuple(self.column_names(len(rows[0]))), tuple(self.row_names(len(rows)))
        return Layout(self.look, *names, self.turned)

    def held(self, rows: Rows, seat: int) -> int:
        """How many pieces a seat has on the board."""
        marks = "".join(rows)
        return sum(marks.count(mark) for mark, piece in self.pieces.items() if piece.seat == seat)

    def _standing(self, state: SpielState, rows: Rows, seat: int) -> str:
        return ": ".join(filter(None, [self.sides[seat], self.count(state, rows, seat)]))

    def diagram(self, state: SpielState, seat: int | None) -> str:
        rows = self.rows(state)
        layout, way = self.layout(rows), -1 if seat is not None and seat == self.far_seat else 1
        width = max(map(len, layout.columns))
        lines = [
            f"{name:>2} " + " ".join(mark.rjust(width) for mark in marks[::way])
            for name, marks in [*[*zip(layout.rows, rows)][::way], ("", layout.columns)]
        ]
        for owner in (0, 1):
            marks = "".join(mark for mark, piece in self.pieces.items() if piece.seat == owner)
            to_move = ", to move" if owner == state.to_move and state.outcome is None else ""
            standing = self._standing(state, rows, owner)
            lines.append(f"seat {owner} ({marks}){to_move}{f' - {standing}' if standing else ''}")
        return "\n".join(lines)

    def draw(self, state: SpielState, picture: Picture, last: int) -> None:
        rows = self.rows(state)
        layout = self.layout(rows)
        picture.paste(_empty_board(layout))
        for cell in self.last_cells(state, last) if last >= 0 else []:
            picture.polygon(_square(layout.centre(cell), _HALF), _LAST, INK, 0.07)
        for row, marks in enumerate(rows):
            picture.shapes += [
                _stamp(layout.centre((row, column)), self.pieces[mark]).shapes[0]
                for column, mark in enumerate(marks)
                if mark != EMPTY
            ]
        for (row, column), seat in self.stressed(state, rows).items():
            at = layout.centre((row, column))
            if rows[row][column] == EMPTY:
                picture.polygon(_square(at, 0.25), SEAT_COLOURS[seat])
            else:
                picture.polygon(_square(at, _HALF - 0.08), "", SEAT_COLOURS[seat], 0.16)
        # The words grow with the board, so that they stay legible when it is fitted to a phone.
        size = round(max(0.45, PITCH * len(layout.columns) / 20), 2)
        middle, top = _HALF * (len(layout.columns) - 1), picture.bottom
        for seat in (0, 1):
            if standing := self._standing(state, rows, seat):
                at = (middle, top + size * (0.9 + 1.25 * seat))
                symbol = (self.symbols or SEAT_SYMBOLS)[seat]
                picture.text(at, f"{symbol} {standing}", size, SEAT_COLOURS[seat])

    def move_names(self, state: SpielState, move: int) -> list[str]:
        cells = self.cells_of(state, move)
        return [self.layout(self.rows(state)).name(cells[0]) if cells else "Pass"]

    def spot(self, layout: Layout, cell: Cell, piece: Piece | None = None) -> Step:
        """A cell to click, with a preview of the piece that would stand on it."""
        at, noun = layout.centre(cell), "point" if self.look == "lines" else "square"
        preview = _stamp(at, piece) if piece else None
        number = cell[0] * len(layout.columns) + cell[1]
        label = f"the {noun} {layout.name(cell)}"
        return Step("table", label, at, _HALF - 0.04, preview, number, dotted=self.look == "lines")

    def new_piece(self, state: SpielState) -> Piece:
        return next(piece for piece in self.pieces.values() if piece.seat == state.to_move)

    def steps(self, state: SpielState, move: int) -> list[Step]:
        rows = self.rows(state)
        layout = self.layout(rows)
        match self.cells_of(state, move):
            case [cell]:
                return [self.spot(layout, cell, self.new_piece(state))]
            case [(row, column), target]:
                moved = self.pieces[rows[row][column]]
                return [self.spot(layout, (row, column)), self.spot(layout, target, moved)]
        return [Step("button", "Pass")]

    def attempts(self, state: SpielState) -> list[tuple[Step, str]]:
        layout = self.layout(self.rows(state))
        firsts = {cell for move in state.moves for cell in self.cells_of(state, move)[:1]}
        return [
            (self.spot(layout, cell), self.why_not(state, cell))
            for cell in layout.cells()
            if cell not in firsts
        ]

    def refusal(self, state: SpielState, made: list[Step], spot: Step) -> str:
        if not made:
            return super().refusal(state, made, spot)
        rows = self.rows(state)
        layout = self.layout(rows)
        start, end = (divmod(step.number, len(rows[0])) for step in (made[0], spot))
        piece = self.pieces[rows[start[0]][start[1]]]
        return f"your {piece.name} on {layout.name(start)} may not go to {layout.name(end)}"

    def why_it_stays(self, state: SpielState, cell: Cell) -> str:
        """`why_not`, for a game whose moves begin with a piece."""
        piece = self.pieces.get(self.rows(state)[cell[0]][cell[1]])
        if piece is None or piece.seat != state.to_move:
            return (
                f"click one of your own pieces first, the {self.sides[state.to_move].lower()} ones"
            )
        return f"that {piece.name} has no legal move"


def _square(at: Point, half: float) -> list[Point]:
    x, y = at
    return [(x - half, y - half), (x + half, y - half), (x + half, y + half), (x - half, y + half)]


@functools.lru_cache(4096)
def _stamp(at: Point, piece: Piece) -> Picture:
    """A piece as one shape, so that a frame of a replay differs little from the one before."""
    picture = Picture()
    piece.paint(picture, at, piece)
    picture.shapes = ["".join(picture.shapes)]
    return picture


@functools.lru_cache(16)
def _empty_board(layout: Layout) -> Picture:
    picture, height, width = Picture(), len(layout.rows), len(layout.columns)
    right, bottom = PITCH * (width - 1), PITCH * (height - 1)
    edge = [(-_HALF, -_HALF), (right + _HALF, -_HALF)]
    edge += [(right + _HALF, bottom + _HALF), (-_HALF, bottom + _HALF)]
    picture.polygon(edge, {"lines": _WOOD, "holes": RULE}.get(layout.look, PAPER), RULE)
    for cell in layout.cells():
        at = layout.centre(cell)
        if layout.look == "holes":
            picture.circle(at, 0.72, WHITE)
        elif layout.look == "squares":
            picture.polygon(_square(at, _HALF), "", RULE)
        elif layout.look == "chequered" and sum(cell) % 2:
            picture.polygon(_square(at, _HALF), _DARK)
    size = min(1.1, 0.35 + 0.04 * width)
    for row, name in enumerate(layout.rows):
        y = layout.centre((row, 0))[1]
        if name:
            picture.text((-_HALF - 0.8 * size, y), name, size, MUTED)
        if layout.look == "lines":
            picture.line([(0, y), (right, y)], MUTED, 0.05)
    for column, name in enumerate(layout.columns):
        x = layout.centre((0, column))[0]
        picture.text((x, bottom + _HALF + 0.7 * size), name, size, MUTED)
        if layout.look == "lines":
            picture.line([(x, 0), (x, bottom)], MUTED, 0.05)
    return picture
