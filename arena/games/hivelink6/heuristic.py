"""How the built-in bots judge cells and moves.

A shape is open to a side while nothing but that side's chips lies in it. A cell is worth the open
shapes through it, the fuller the more: a side's own to build on, and its rivals' to spoil.
"""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from arena.games.hivelink6.board import (
    CELLS,
    EMPTY,
    LINK,
    WALLED,
    Board,
    count_in,
    pieces_in,
    unit,
)
from arena.games.hivelink6.cards import COLOURED, HAND_SIZE, RANKED, WALL, blocks, removes
from arena.games.hivelink6.legality import Legality
from arena.games.hivelink6.moves import (
    BLOCK,
    COMBINE,
    DISCARD,
    PLACE,
    REMOVE,
    card_of,
    cell_of,
    kind_of,
    pack,
    partner_of,
)
from arena.rules.chance import Rng

# What a shape gives each of its cells, by the chips that it holds.
BUILD: Final = vec[i64]([4, 14, 50, 200, 900, 1_000_000, 0])  # open to the side itself
SPOIL: Final = vec[i64]([0, 6, 22, 90, 500, 20_000, 0])  # open to a rival
REVIVE: Final = vec[i64]([0, 0, 4, 20, 100, 500])  # open to the side after one removal

WILD_PRICE: Final = 200
WALL_PRICE: Final = 100
REMOVER_PRICE: Final = 300
PAIR_PRICE: Final = 30
NOISE: Final = 16

NO_CELL: Final = -1
WORST: Final = -(1 << 40)


def _holder(tally: i64) -> i64:
    """The side whose chips are the only pieces in a shape, or EMPTY."""
    for side in range(i64(WALLED)):
        if tally & 15:
            return side if tally < 16 else EMPTY
        tally >>= 4
    return EMPTY


class Appraisal:
    """Each cell's worth to each side. It follows a board through `change`."""

    def __init__(self, board: Board, legality: Legality, sides: i64) -> None:
        self.board = board
        self.legality = legality
        self.sides = sides
        self.worths = vec[i64]([0] * (CELLS * sides))  # at CELLS * side + cell
        self.shares = vec[i64]([0] * (board.shapes.count * sides))  # at sides * shape + side
        for shape in range(board.shapes.count):
            self._revalue(shape)

    def change(self, cell: i64, owner: i64) -> None:
        self.board.change(cell, owner)
        for shape in self.board.shapes.through[cell]:
            self._revalue(shape)

    def _revalue(self, shape: i64) -> None:
        tally = self.board.tallies[shape]
        for side in range(self.sides):
            share = self._share(tally, side)
            step = share - self.shares[self.sides * shape + side]
            if step:
                self.shares[self.sides * shape + side] = share
                worths, cells = self.worths, self.board.shapes.cells
                for place in range(LINK * shape, LINK * shape + LINK):
                    worths[CELLS * side + cells[place]] += step

    def _share(self, tally: i64, side: i64) -> i64:
        own = count_in(tally, side)
        foreign = pieces_in(tally) - own
        if foreign == 0:
            return BUILD[own]
        if own == 0:
            return 0 if _holder(tally) == EMPTY else SPOIL[foreign]
        if foreign == 1 and (self.legality.destroyable_walls or not count_in(tally, WALLED)):
            return REVIVE[own]
        return 0

    def _wall_worth(self, cell: i64, side: i64) -> i64:
        """The rivals' open shapes through a cell, less the side's own."""
        worth: i64 = 0
        for shape in self.board.shapes.through[cell]:
            tally = self.board.tallies[shape]
            holder = _holder(tally)
            if holder != EMPTY:
                spoiled = SPOIL[count_in(tally, holder)]
                worth += -spoiled if holder == side else spoiled
        return worth

    def _removal_worth(self, cell: i64, side: i64) -> i64:
        """It sets back the shapes that the piece is part of, and opens those that it spoiled."""
        owner = self.board.owners[cell]
        worth = self._wall_worth(cell, side) * 3 // 4  # a chip, unlike a wall, can be undone
        for shape in self.board.shapes.through[cell]:
            rest = self.board.tallies[shape] - unit(owner)
            holder = _holder(rest)
            if holder != EMPTY and holder != owner:
                chips = count_in(rest, holder)
                worth += BUILD[chips - 1] if holder == side else -SPOIL[chips]
        return worth

    def move_worth(self, move: i64, side: i64) -> i64:
        """What the move does on the board, less the price of the cards that it spends."""
        kind, cell = kind_of(move), cell_of(move)
        price = PAIR_PRICE if kind == COMBINE else self._price(card_of(move))
        if kind == DISCARD:
            return -price
        if kind == REMOVE:
            return self._removal_worth(cell, side) - price
        if kind == BLOCK:
            return self._wall_worth(cell, side) - price
        return self.worths[CELLS * side + cell] - price

    def _price(self, card: i64) -> i64:
        """What a card is worth if it is kept for an emergency."""
        if card < COLOURED:
            return 0
        if card < RANKED:
            return 0 if self.legality.matching.restricted_wilds else WILD_PRICE
        return WALL_PRICE if card == WALL else REMOVER_PRICE

    def standing(self, side: i64) -> i64:
        """The worth of all of a side's open shapes."""
        total: i64 = 0
        for tally in self.board.tallies:
            if _holder(tally) == side:
                total += BUILD[count_in(tally, side) - 1]
        return total

    def _prospects(self, card: i64, side: i64) -> i64:
        """The worth of all the empty cells that a card fits."""
        total: i64 = 0
        if card < RANKED:
            for cell in self.legality.matching.reach[card]:
                if self.board.owners[cell] == EMPTY:
                    total += self.worths[CELLS * side + cell]
        return total

    def thriftiest(self, moves: list[int], side: i64) -> list[int]:
        """Of the moves that have one effect on the board, the one that best spares the hand."""
        best: dict[int, tuple[int, int, int]] = {}
        for move in moves:
            kind = kind_of(move)
            loss = self._prospects(card_of(move), side)
            if kind == COMBINE:
                loss += self._prospects(partner_of(move), side)
            effect = pack(PLACE if kind == COMBINE else kind, 0, cell_of(move))
            rating = (int(self.move_worth(move, side)), -int(loss), move)
            if effect not in best or rating > best[effect]:
                best[effect] = rating
        return [move for _, _, move in best.values()]

    def quick_move(self, hand: list[int], side: i64, rng: Rng) -> i64:
        """A good move for a simulation: each card's likeliest use, compared with a little noise."""
        best: i64 = 0
        best_worth: i64 = WORST
        for place in range(HAND_SIZE):
            card: i64 = hand[place]
            move = self._placing(card, side) if card < RANKED else self._action(card, side)
            worth = self.move_worth(move, side) + rng.below(NOISE)
            if worth > best_worth:
                best, best_worth = move, worth
        if self.legality.matching.combines:
            pairs: list[int] = []
            self.legality.add_pairs(pairs, hand, self.board.owners)
            for move in pairs:
                worth = self.move_worth(move, side)
                if worth > best_worth:
                    best, best_worth = move, worth
        return best

    def _placing(self, card: i64, side: i64) -> i64:
        owners, worths = self.board.owners, self.worths
        best: i64 = NO_CELL
        best_worth: i64 = WORST
        for cell in self.legality.matching.reach[card]:
            worth = worths[CELLS * side + cell]
            if worth > best_worth and owners[cell] == EMPTY:
                best, best_worth = cell, worth
        return pack(DISCARD, card) if best == NO_CELL else pack(PLACE, card, best)

    def _action(self, card: i64, side: i64) -> i64:
        """An action card aimed at the cell of most worth, and at an own chip only if it must."""
        owners, worths = self.board.owners, self.worths
        best = pack(DISCARD, card)
        best_worth: i64 = WORST
        for cell in range(i64(CELLS)):
            owner = owners[cell]
            worth = -1 if owner == side else worths[CELLS * side + cell]
            if worth > best_worth:
                if owner == EMPTY and blocks(card):
                    best, best_worth = pack(BLOCK, card, cell), worth
                elif removes(card) and self.legality.removable(owner):
                    best, best_worth = pack(REMOVE, card, cell), worth
        return best
