"""Checkers, on the square board."""

from collections.abc import Mapping
from typing import ClassVar

from arena.games.openspiel.favourites.drawing import parameter, winner
from arena.games.openspiel.favourites.square_drawing import Cell, Piece, Rows, SquareBoard, disc
from arena.games.openspiel.game import SpielState
from arena.rules.drawing import Step
from arena.rules.grid_drawing import counted
from arena.rules.picture import INK, ORANGE, WHITE, Picture, Point

_DIRECTIONS = [(-1, -1), (-1, 1), (1, 1), (1, -1)]  # in OpenSpiel's order
_CROWN = [(-3, 3), (-4, -2), (-2, 0), (0, -4), (2, 0), (4, -2), (3, 3)]  # in tenths
_LETTERS = str.maketrans("o8+*", "wWbB")


def _king(picture: Picture, at: Point, piece: Piece) -> None:
    disc(picture, at, piece)
    picture.polygon([(at[0] + x / 10, at[1] + y / 10) for x, y in _CROWN], ORANGE)


def _is_jump(move: int) -> bool:
    return move % 2 == 1


class Checkers(SquareBoard):
    page = "checkers"
    look = "chequered"
    sides = ("White", "Black")
    far_seat = 1
    pieces: ClassVar[Mapping[str, Piece]] = {
        "w": Piece(0, disc, WHITE, "man"),
        "W": Piece(0, _king, WHITE, "king"),
        "b": Piece(1, disc, INK, "man"),
        "B": Piece(1, _king, INK, "king"),
    }

    def read_rows(self, state: SpielState) -> Rows:
        width = parameter(state, "columns")
        return [line[-width:].translate(_LETTERS) for line in str(state.inner).splitlines()[:-1]]

    def cells_of(self, state: SpielState, move: int) -> list[Cell]:
        """An action's number is made of the square, one of four directions, and step or jump."""
        row, column = divmod(move // 8, parameter(state, "columns"))
        (down, across), reach = _DIRECTIONS[move // 2 % 4], 2 if _is_jump(move) else 1
        return [(row, column), (row + reach * down, column + reach * across)]

    def move_names(self, state: SpielState, move: int) -> list[str]:
        squares = map(self.layout(self.rows(state)).name, self.cells_of(state, move))
        return [("x" if _is_jump(move) else "-").join(squares)]

    def count(self, state: SpielState, rows: Rows, seat: int) -> str:
        return counted(self.held(rows, seat), "piece")

    def why_not(self, state: SpielState, cell: Cell) -> str:
        jumping = "; you must make the marked capture" if _is_jump(state.moves[0]) else ""
        return self.why_it_stays(state, cell) + jumping

    def goal(self, state: SpielState) -> str:
        return "Capture or block all the other side's pieces. Whoever can capture must."

    def terms(self, state: SpielState) -> str:
        width, height = parameter(state, "columns"), parameter(state, "rows")
        return f"The board is {width} squares wide and {height} high."

    def prompt(self, state: SpielState, made: list[Step]) -> str:
        if made:
            return "Click the square to go to."
        if _is_jump(state.moves[0]):
            return "You must capture. Click a marked piece."
        return f"You are {self.sides[state.to_move]}. Click a piece to move."

    def ending(self, state: SpielState, names: list[str]) -> str:
        if (seat := winner(state)) is None:
            return "It is a draw: 40 moves went by without a capture."
        if self.held(self.rows(state), 1 - seat):
            return f"{names[seat]} won, since {names[1 - seat]} could not move."
        return f"{names[seat]} won by capturing every piece."
