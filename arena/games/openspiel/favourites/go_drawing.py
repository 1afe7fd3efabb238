"""Go, on the crossings of the square board."""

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
from arena.rules.drawing import Mode, Step
from arena.rules.grid_drawing import counted
from arena.rules.picture import INK, WHITE

_COLUMNS = "abcdefghjklmnopqrstuvwxyz"  # Go has no column i


class Go(SquareBoard):
    page = "go"
    look = "lines"
    sides = ("Black", "White")
    pieces: ClassVar[Mapping[str, Piece]] = {"X": Piece(0, disc, INK), "O": Piece(1, disc, WHITE)}

    def read_rows(self, state: SpielState) -> Rows:
        lines = [line.split() for line in str(state.inner).splitlines()]
        return [words[1].replace("+", EMPTY) for words in lines if words and words[0].isdigit()]

    def column_names(self, count: int) -> list[str]:
        return list(_COLUMNS[:count])

    def cells_of(self, state: SpielState, move: int) -> list[Cell]:
        size = parameter(state, "board_size")
        return [] if move == size * size else [(size - 1 - move // size, move % size)]

    def count(self, state: SpielState, rows: Rows, seat: int) -> str:
        stones = counted(self.held(rows, seat), "stone")
        if state.outcome is not None:
            stones += f" + {[*_territory(rows).values()].count(seat)} empty"
        return f"{stones} + {_bonus(state):g}" if seat else stones

    def stressed(self, state: SpielState, rows: Rows) -> dict[Cell, int]:
        return {} if state.outcome is None else _territory(rows)

    def why_not(self, state: SpielState, cell: Cell) -> str:
        if self.rows(state)[cell[0]][cell[1]] != EMPTY:
            return "it is taken"
        return "a stone there would have no liberty, or would take back a ko at once"

    def goal(self, state: SpielState) -> str:
        return (
            "Hold the most points, with stones and the empty points that only they surround. "
            f"White adds {_bonus(state):g}. Capture dead stones before you pass, or they count."
        )

    def terms(self, state: SpielState) -> str:
        size, handicap = parameter(state, "board_size"), parameter(state, "handicap")
        return (
            f"The board is {size} by {size}, the komi is {parameter(state, 'komi'):g}, and the "
            f"handicap is {handicap if handicap > 1 else 'none'}. The game ends after "
            f"{state.spiel.loaded.game.max_game_length()} moves at the latest."
        )

    def prompt(self, state: SpielState, made: list[Step]) -> str:
        return f"You are {self.sides[state.to_move]}. Click a point, or pass."

    def ending(self, state: SpielState, names: list[str]) -> str:
        rows, seat = self.rows(state), winner(state)
        owners = [*_territory(rows).values()]
        black, white = (self.held(rows, side) + owners.count(side) for side in (0, 1))
        points, history = [black, white + _bonus(state)], state.inner.history()
        passed = history[-2:] == [len(rows) ** 2] * 2
        at_limit = len(history) >= state.spiel.loaded.game.max_game_length()
        if seat is None and (points[0] != points[1] or not (passed or at_limit)):
            return "It is a draw: an earlier position of the board came back."
        why = "after two passes" if passed else f"at the limit of {len(history)} moves"
        if seat is None:
            return f"It is a draw with {black} points each, {why}."
        return f"{names[seat]} won by {points[seat]:g} points to {points[1 - seat]:g}, {why}."

    def modes(self) -> list[Mode]:
        return [Mode(f"{size} by {size}", 2, {"board_size": size}) for size in (9, 13, 19)]


def _bonus(state: SpielState) -> float:
    """What White adds to its area: the komi, and a point for each handicap stone."""
    handicap = parameter(state, "handicap")
    return float(parameter(state, "komi") + (handicap if handicap > 1 else 0))


def _territory(rows: Rows) -> dict[Cell, int]:
    """The empty points from which stones of only one colour can be reached, with their seat."""
    marks = {(r, c): mark for r, line in enumerate(rows) for c, mark in enumerate(line)}
    unseen = {cell for cell, mark in marks.items() if mark == EMPTY}
    owners: dict[Cell, int] = {}
    while unseen:
        region, borders = [unseen.pop()], set()
        for r, c in region:
            for near in ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)):
                if near in unseen:
                    unseen.remove(near)
                    region.append(near)
                elif marks.get(near, EMPTY) != EMPTY:
                    borders.add(marks[near])
        if len(borders) == 1:
            owners |= dict.fromkeys(region, "XO".index(borders.pop()))
    return owners
