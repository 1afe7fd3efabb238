"""Othello, on the square board."""

from collections.abc import Mapping
from typing import ClassVar

from arena.games.openspiel.favourites.drawing import winner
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
from arena.rules.picture import INK, WHITE

_SIZE = 8
_PASS = _SIZE * _SIZE


class Othello(SquareBoard):
    page = "othello"
    sides = ("Black", "White")
    pieces: ClassVar[Mapping[str, Piece]] = {"x": Piece(0, disc, INK), "o": Piece(1, disc, WHITE)}

    def read_rows(self, state: SpielState) -> Rows:
        lines = [line.split() for line in str(state.inner).splitlines() if line[:1].isdigit()]
        return ["".join(words[1:-1]).replace("-", EMPTY) for words in lines]

    def row_names(self, count: int) -> list[str]:
        return [str(row + 1) for row in range(count)]

    def cells_of(self, state: SpielState, move: int) -> list[Cell]:
        return [] if move == _PASS else [divmod(move, _SIZE)]

    def count(self, state: SpielState, rows: Rows, seat: int) -> str:
        return counted(self.held(rows, seat), "disc")

    def why_not(self, state: SpielState, cell: Cell) -> str:
        free = self.rows(state)[cell[0]][cell[1]] == EMPTY
        return "a disc there would turn none over" if free else "it is taken"

    def goal(self, state: SpielState) -> str:
        return "Trap lines of the other colour to turn them over, and end with the most discs."

    def prompt(self, state: SpielState, made: list[Step]) -> str:
        if state.moves == [_PASS]:
            return "You can turn no disc over, so you must pass."
        return f"You are {self.sides[state.to_move]}. Click a marked square."

    def ending(self, state: SpielState, names: list[str]) -> str:
        rows = self.rows(state)
        fewer, more = sorted(self.held(rows, seat) for seat in (0, 1))
        why = "the board is full" if fewer + more == _SIZE * _SIZE else "neither side can move"
        if (seat := winner(state)) is None:
            return f"It is a draw with {more} discs each: {why}."
        return f"{names[seat]} won by {more} discs to {fewer}: {why}."
