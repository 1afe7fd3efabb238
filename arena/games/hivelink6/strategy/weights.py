"""What shapes, cells and cards are worth.

A shape is a line or a ring of six cells. It is open to a side while it holds no piece but that
side's chips. A cell's worth to a side comes from the open shapes through it: its own, which a chip
there would build on, and its rivals', which the chip would spoil. Fuller shapes count for more.
"""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from arena.games.hivelink6.rules.board import EMPTY, WALLED, Board, unit
from arena.games.hivelink6.rules.cards import COLOURED, RANKED, WALL
from arena.games.hivelink6.rules.legality import Legality
from arena.games.hivelink6.rules.moves import (
    BLOCK,
    COMBINE,
    PLACE,
    REMOVE,
    card_of,
    cell_of,
    kind_of,
)

WEIGHTS: Final[list[float]] = [4, 14, 50, 200, 900, 6, 22, 90, 500, 4, 20, 100, 500, 200, 100, 300]


class Weights:
    def __init__(self, weights: list[float]) -> None:
        whole = [round(weight) for weight in weights]
        # What a shape gives each of its cells, by the chips that it holds.
        self.build = _table([*whole[:5], 1_000_000, 0])  # open to the side itself
        self.spoil = _table([0, *whole[5:9], 20_000, 0])  # open to a rival
        self.revive = _table([0, 0, *whole[9:13]])  # open to the side after one removal
        # What it costs to spend a card that could be kept for an emergency.
        self.wild_price: i64 = whole[13]
        self.wall_price: i64 = whole[14]
        self.remover_price: i64 = whole[15]
        self.pair_price: i64 = 30

    def share(self, tally: i64, side: i64, destroyable_walls: bool) -> i64:
        """What a shape with this tally adds to the worth of each of its cells."""
        own = _count_in(tally, side)
        foreign = _pieces_in(tally) - own
        if foreign == 0:
            return self.build[own]
        if own == 0:
            return 0 if _holder(tally) == EMPTY else self.spoil[foreign]
        if foreign == 1 and (destroyable_walls or not _count_in(tally, WALLED)):
            return self.revive[own]
        return 0

    def chip_worth(self, board: Board, cell: i64, side: i64, destroyable_walls: bool) -> i64:
        worth: i64 = 0
        for shape in board.shapes.through[cell]:
            worth += self.share(board.tallies[shape], side, destroyable_walls)
        return worth

    def wall_worth(self, board: Board, cell: i64, side: i64) -> i64:
        """The rivals' open shapes through a cell, less the side's own."""
        worth: i64 = 0
        for shape in board.shapes.through[cell]:
            tally = board.tallies[shape]
            holder = _holder(tally)
            if holder != EMPTY:
                spoiled = self.spoil[_count_in(tally, holder)]
                worth += -spoiled if holder == side else spoiled
        return worth

    def removal_worth(self, board: Board, cell: i64, side: i64) -> i64:
        """Removing a piece sets back its owner's shapes, and opens those that it spoiled."""
        owner = board.owners[cell]
        worth = self.wall_worth(board, cell, side) * 3 // 4  # the owner may fill the cell again
        for shape in board.shapes.through[cell]:
            rest = board.tallies[shape] - unit(owner)
            holder = _holder(rest)
            if holder != EMPTY and holder != owner:
                chips = _count_in(rest, holder)
                worth += self.build[chips - 1] if holder == side else -self.spoil[chips]
        return worth

    def action_worth(self, board: Board, move: i64, side: i64) -> i64:
        """What a removal, a wall or a discard does on the board."""
        if kind_of(move) == REMOVE:
            return self.removal_worth(board, cell_of(move), side)
        return self.wall_worth(board, cell_of(move), side) if kind_of(move) == BLOCK else 0

    def price(self, move: i64, legality: Legality) -> i64:
        """The cost of the cards that a move spends."""
        card = card_of(move)
        if kind_of(move) == COMBINE:
            return self.pair_price
        if card < COLOURED:
            return 0
        if card < RANKED:
            return 0 if legality.matching.restricted_wilds else self.wild_price
        return self.wall_price if card == WALL else self.remover_price

    def standing(self, board: Board, side: i64) -> i64:
        """The worth of all of a side's open shapes."""
        total: i64 = 0
        for tally in board.tallies:
            if _holder(tally) == side:
                total += self.build[_count_in(tally, side) - 1]
        return total


def _table(numbers: list[int]) -> vec[i64]:
    return vec[i64]([number for number in numbers])  # noqa: C416


def _count_in(tally: i64, owner: i64) -> i64:
    return tally >> 4 * owner & 15


def _pieces_in(tally: i64) -> i64:
    return tally % 15  # since 16 % 15 is 1, this adds up the four-bit counts


def _holder(tally: i64) -> i64:
    """The side whose chips are the only pieces in a shape, or EMPTY."""
    for side in range(i64(WALLED)):
        if tally & 15:
            return side if tally < 16 else EMPTY
        tally >>= 4
    return EMPTY


def places_chip(move: i64) -> bool:
    return kind_of(move) == PLACE or kind_of(move) == COMBINE
