"""Tic-tac-toe and Connect Four, in which a line of one's own marks wins."""

from collections.abc import Mapping
from typing import ClassVar

from arena.games.openspiel.favourites.drawing import parameter, winner
from arena.games.openspiel.favourites.square_drawing import (
    EMPTY,
    Cell,
    Piece,
    Rows,
    SquareBoard,
    disc,
)
from arena.games.openspiel.game import SpielState
from arena.rules.drawing import Step
from arena.rules.grid_drawing import counted
from arena.rules.picture import BLUE, RED, SEAT_SYMBOLS, WHITE, Picture, Point

_DIRECTIONS = {(0, 1): "row", (1, 0): "column", (1, 1): "diagonal", (1, -1): "diagonal"}


def _cross(picture: Picture, at: Point, piece: Piece) -> None:
    x, y = at
    for slant in (-0.5, 0.5):
        picture.line([(x - 0.5, y - slant), (x + 0.5, y + slant)], piece.fill, 0.2)


def _nought(picture: Picture, at: Point, piece: Piece) -> None:
    picture.circle(at, 0.52, "", piece.fill, 0.2)


def _counter(picture: Picture, at: Point, piece: Piece) -> None:
    disc(picture, at, piece)
    picture.text(at, SEAT_SYMBOLS[piece.seat], 0.7, WHITE)


class _Lines(SquareBoard):
    def length(self, state: SpielState) -> int:
        raise NotImplementedError

    def read_rows(self, state: SpielState) -> Rows:
        return str(state.inner).split()

    def _line(self, state: SpielState) -> tuple[list[Cell], str]:
        """A finished game's winning line, and what such a line is called."""
        if state.outcome is not None and (seat := winner(state)) is not None:
            rows = self.rows(state)
            own = [(r, c) for r, c in self.layout(rows).cells() if rows[r][c] == "xo"[seat]]
            for row, column in own:
                for (down, across), kind in _DIRECTIONS.items():
                    line = [
                        (row + n * down, column + n * across) for n in range(self.length(state))
                    ]
                    if all(cell in own for cell in line):
                        return line, kind
        return [], ""

    def stressed(self, state: SpielState, rows: Rows) -> dict[Cell, int]:
        return {(r, c): self.pieces[rows[r][c]].seat for r, c in self._line(state)[0]}

    def ending(self, state: SpielState, names: list[str]) -> str:
        if (seat := winner(state)) is None:
            return (
                f"It is a draw: the board is full, and nobody has {self.length(state)} in a line."
            )
        return f"{names[seat]} won with {self.length(state)} in a {self._line(state)[1]}."


class TicTacToe(_Lines):
    page = "tic_tac_toe"
    symbols = "✕○"
    pieces: ClassVar[Mapping[str, Piece]] = {
        "x": Piece(0, _cross, BLUE),
        "o": Piece(1, _nought, RED),
    }

    def length(self, state: SpielState) -> int:
        return 3

    def row_names(self, count: int) -> list[str]:
        return ["1", "2", "3"]

    def cells_of(self, state: SpielState, move: int) -> list[Cell]:
        return [divmod(move, 3)]

    def goal(self, state: SpielState) -> str:
        return "Get three of your marks in a row, a column or a diagonal."

    def prompt(self, state: SpielState, made: list[Step]) -> str:
        return f"Click a free square for your {'XO'[state.to_move]}."


class ConnectFour(_Lines):
    page = "connect_four"
    look = "holes"
    pieces: ClassVar[Mapping[str, Piece]] = {
        "x": Piece(0, _counter, BLUE),
        "o": Piece(1, _counter, RED),
    }

    def length(self, state: SpielState) -> int:
        return int(parameter(state, "x_in_row"))

    def column_names(self, count: int) -> list[str]:
        """They start at 0, so that a typed number means the same as a column and as an action."""
        return [str(column) for column in range(count)]

    def row_names(self, count: int) -> list[str]:
        return [""] * count

    def _free(self, state: SpielState, column: int) -> int:
        return sum(marks[column] == EMPTY for marks in self.rows(state))

    def cells_of(self, state: SpielState, move: int) -> list[Cell]:
        return [(self._free(state, move) - 1, move)]

    def last_cells(self, state: SpielState, last: int) -> list[Cell]:
        return [(self._free(state, last), last)]

    def count(self, state: SpielState, rows: Rows, seat: int) -> str:
        return counted(self.held(rows, seat), "disc")

    def move_names(self, state: SpielState, move: int) -> list[str]:
        return [f"column {move}"]

    def steps(self, state: SpielState, move: int) -> list[Step]:
        return [super().steps(state, move)[0]._replace(label=f"column {move}")]

    def twins(self, state: SpielState) -> list[Step]:
        """A click anywhere in a column drops a disc into it."""
        layout = self.layout(self.rows(state))
        drops = {move: self.steps(state, move)[0] for move in state.moves}
        return [
            drop._replace(at=layout.centre(cell))
            for cell in layout.cells()
            if (drop := drops.get(cell[1])) and drop.at != layout.centre(cell)
        ]

    def attempts(self, state: SpielState) -> list[tuple[Step, str]]:
        layout = self.layout(self.rows(state))
        return [
            (self.spot(layout, cell)._replace(label=f"column {cell[1]}"), "that column is full")
            for cell in layout.cells()
            if cell[1] not in state.moves
        ]

    def goal(self, state: SpielState) -> str:
        return (
            f"Get {self.length(state)} of your discs in a row, a column or a diagonal. The board "
            f"is {parameter(state, 'columns')} wide and {parameter(state, 'rows')} high."
        )

    def prompt(self, state: SpielState, made: list[Step]) -> str:
        return "Click a column to drop a disc into it."
