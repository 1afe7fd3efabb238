"""How the built-in bots play HiveLink6.

A shape is a line or a ring of six cells. It is open to a side while it holds no piece but that
side's chips. A cell's worth to a side comes from the open shapes through it: its own, which a chip
there would build on, and its rivals', which the chip would spoil. Fuller shapes count for more.
"""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from arena.games.hivelink6.rules.board import CELLS, EMPTY, LINK, WALLED, Board, unit
from arena.games.hivelink6.rules.cards import COLOURED, HAND_SIZE, RANKED, WALL, blocks, removes
from arena.games.hivelink6.rules.game import HiveLink, HiveLinkState
from arena.games.hivelink6.rules.legality import Legality
from arena.games.hivelink6.rules.moves import (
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
from arena.rules.hints import NEVER, SearchHints
from arena.rules.hooks import squash
from arena.rules.outcome import side_points
from arena.rules.strategy import Strategy

# What a shape gives each of its cells, by the chips that it holds.
BUILD: Final = vec[i64]([4, 14, 50, 200, 900, 1_000_000, 0])  # open to the side itself
SPOIL: Final = vec[i64]([0, 6, 22, 90, 500, 20_000, 0])  # open to a rival
REVIVE: Final = vec[i64]([0, 0, 4, 20, 100, 500])  # open to the side after one removal

# What it costs to spend a card that could be kept for an emergency.
WILD_PRICE: Final = 200
WALL_PRICE: Final = 100
REMOVER_PRICE: Final = 300
PAIR_PRICE: Final = 30

NOISE: Final = 16  # a playout adds a random worth below this to each card's move

NO_CELL: Final = -1
WORST: Final = -(1 << 40)


class HiveLinkStrategy(Strategy[HiveLinkState]):
    def __init__(self, game: HiveLink) -> None:
        super().__init__(
            SearchHints(
                exploration=0.3,
                width=8,
                prior=0.3,
                horizon=24,
                expand_after=NEVER,  # the next seat's hand differs in every sampled deal
                score_scale=1500.0,
                moves_per_seat=50,
            )
        )
        self.side_count: i64 = game.side_count()
        # A cache, which is quickest when each position that it is shown resembles the one before.
        self.cell_worths = CellWorths(game)

    def move_value(self, state: HiveLinkState, move: int) -> float:
        """What the move does on the board, less the price of the cards that it spends."""
        board, legality = state.board, state.hivelink.legality
        side: i64 = state.hivelink.sides[state.to_move]
        if _places_chip(move):
            worth = _chip_worth(board, cell_of(move), side, legality.destroyable_walls)
        else:
            worth = _action_worth(board, move, side)
        return float(worth - _price(move, legality))

    def candidates(self, state: HiveLinkState) -> list[int]:
        side = state.hivelink.sides[state.to_move]
        self.cell_worths.update(state.board)
        return self.cell_worths.cheapest_moves(state.board, state.legal(), side)

    def playout_move(self, state: HiveLinkState, rng: Rng) -> int:
        hand, side = state.deck.hands[state.to_move], state.hivelink.sides[state.to_move]
        self.cell_worths.update(state.board)
        return self.cell_worths.quick_move(state.board, hand, side, rng)

    def playout(self, state: HiveLinkState, rng: Rng) -> None:
        """The moves of `playout_move`, but quicker, since only one cell changes at a time."""
        board, sides, worths = state.board, state.hivelink.sides, self.cell_worths
        worths.update(board)
        left: i64 = self.hints.horizon
        while left > 0 and state.outcome is None:
            seat = state.to_move
            move = worths.quick_move(board, state.deck.hands[seat], sides[seat], rng)
            state.apply(move)
            if kind_of(move) != DISCARD:
                worths.update_around(board, cell_of(move))
            left -= 1

    def value(self, state: HiveLinkState, side: int) -> float:
        if state.outcome is not None:
            return side_points(state.outcome.ranks, state.hivelink.sides, side)
        standings = [_standing(state.board, each) for each in range(self.side_count)]
        own = standings.pop(side)
        return squash(float(own - max(standings)) / self.hints.score_scale)


class CellWorths:
    """What a chip on each cell is worth to each side, and the moves that follow from that."""

    def __init__(self, game: HiveLink) -> None:
        self.shapes = game.shapes
        self.legality = game.legality
        self.sides: i64 = game.side_count()
        self.worths = vec[i64]([0] * (CELLS * self.sides))  # at CELLS * side + cell
        self.shares = vec[i64]([0] * (game.shapes.count * self.sides))  # at sides * shape + side
        self.tallies = vec[i64]([-1] * game.shapes.count)  # those that the shares were made from

    def update(self, board: Board) -> None:
        """Value the shapes again that differ from those of the last board."""
        tallies, known = board.tallies, self.tallies
        for shape in range(self.shapes.count):
            if tallies[shape] != known[shape]:
                self._revalue(shape, tallies[shape])

    def update_around(self, board: Board, cell: i64) -> None:
        """`update`, for a board that differs from the last one only in this cell."""
        tallies = board.tallies
        for shape in self.shapes.through[cell]:
            self._revalue(shape, tallies[shape])

    def _revalue(self, shape: i64, tally: i64) -> None:
        self.tallies[shape] = tally
        for side in range(self.sides):
            share = _share(tally, side, self.legality.destroyable_walls)
            step = share - self.shares[self.sides * shape + side]
            if step:
                self.shares[self.sides * shape + side] = share
                worths, cells = self.worths, self.shapes.cells
                for place in range(LINK * shape, LINK * shape + LINK):
                    worths[CELLS * side + cells[place]] += step

    def move_worth(self, board: Board, move: i64, side: i64) -> i64:
        """The same as `HiveLinkStrategy.move_value`, but from the cached worths."""
        price = _price(move, self.legality)
        if _places_chip(move):
            return self.worths[CELLS * side + cell_of(move)] - price
        return _action_worth(board, move, side) - price

    def _prospects(self, board: Board, card: i64, side: i64) -> i64:
        """The worth of all the empty cells that a card fits."""
        total: i64 = 0
        if card < RANKED:
            for cell in self.legality.matching.reach[card]:
                if board.owners[cell] == EMPTY:
                    total += self.worths[CELLS * side + cell]
        return total

    def cheapest_moves(self, board: Board, moves: list[int], side: i64) -> list[int]:
        """One move for each effect on the board: the one that spends the least useful cards."""
        best: dict[int, tuple[int, int, int]] = {}
        for move in moves:
            kind = kind_of(move)
            loss = self._prospects(board, card_of(move), side)
            if kind == COMBINE:
                loss += self._prospects(board, partner_of(move), side)
            effect = pack(PLACE if kind == COMBINE else kind, 0, cell_of(move))
            rating = (int(self.move_worth(board, move, side)), -int(loss), move)
            if effect not in best or rating > best[effect]:
                best[effect] = rating
        return [move for _, _, move in best.values()]

    def quick_move(self, board: Board, hand: list[int], side: i64, rng: Rng) -> i64:
        """A good move for a simulation: each card's best use, compared with a little noise."""
        best: i64 = 0
        best_worth: i64 = WORST
        for place in range(HAND_SIZE):
            card: i64 = hand[place]
            if card < RANKED:
                move = self._best_placement(board, card, side)
            else:
                move = self._best_action(board, card, side)
            worth = self.move_worth(board, move, side) + rng.below(NOISE)
            if worth > best_worth:
                best, best_worth = move, worth
        if self.legality.matching.combines:
            pairs: list[int] = []
            self.legality.add_pairs(pairs, hand, board.owners)
            for move in pairs:
                worth = self.move_worth(board, move, side)
                if worth > best_worth:
                    best, best_worth = move, worth
        return best

    def _best_placement(self, board: Board, card: i64, side: i64) -> i64:
        owners, worths = board.owners, self.worths
        best: i64 = NO_CELL
        best_worth: i64 = WORST
        for cell in self.legality.matching.reach[card]:
            worth = worths[CELLS * side + cell]
            if worth > best_worth and owners[cell] == EMPTY:
                best, best_worth = cell, worth
        return pack(DISCARD, card) if best == NO_CELL else pack(PLACE, card, best)

    def _best_action(self, board: Board, card: i64, side: i64) -> i64:
        """An action card aimed at the cell of most worth, and at an own chip only if it must."""
        owners, worths = board.owners, self.worths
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


def _share(tally: i64, side: i64, destroyable_walls: bool) -> i64:
    """What a shape with this tally adds to the worth of each of its cells."""
    own = _count_in(tally, side)
    foreign = _pieces_in(tally) - own
    if foreign == 0:
        return BUILD[own]
    if own == 0:
        return 0 if _holder(tally) == EMPTY else SPOIL[foreign]
    if foreign == 1 and (destroyable_walls or not _count_in(tally, WALLED)):
        return REVIVE[own]
    return 0


def _chip_worth(board: Board, cell: i64, side: i64, destroyable_walls: bool) -> i64:
    worth: i64 = 0
    for shape in board.shapes.through[cell]:
        worth += _share(board.tallies[shape], side, destroyable_walls)
    return worth


def _wall_worth(board: Board, cell: i64, side: i64) -> i64:
    """The rivals' open shapes through a cell, less the side's own."""
    worth: i64 = 0
    for shape in board.shapes.through[cell]:
        tally = board.tallies[shape]
        holder = _holder(tally)
        if holder != EMPTY:
            spoiled = SPOIL[_count_in(tally, holder)]
            worth += -spoiled if holder == side else spoiled
    return worth


def _removal_worth(board: Board, cell: i64, side: i64) -> i64:
    """Removing a piece sets back its owner's shapes, and opens those that it spoiled."""
    owner = board.owners[cell]
    worth = _wall_worth(board, cell, side) * 3 // 4  # the owner may fill the cell again
    for shape in board.shapes.through[cell]:
        rest = board.tallies[shape] - unit(owner)
        holder = _holder(rest)
        if holder != EMPTY and holder != owner:
            chips = _count_in(rest, holder)
            worth += BUILD[chips - 1] if holder == side else -SPOIL[chips]
    return worth


def _places_chip(move: i64) -> bool:
    return kind_of(move) == PLACE or kind_of(move) == COMBINE


def _action_worth(board: Board, move: i64, side: i64) -> i64:
    """What a removal, a wall or a discard does on the board."""
    if kind_of(move) == REMOVE:
        return _removal_worth(board, cell_of(move), side)
    return _wall_worth(board, cell_of(move), side) if kind_of(move) == BLOCK else 0


def _price(move: i64, legality: Legality) -> i64:
    """The cost of the cards that a move spends."""
    card = card_of(move)
    if kind_of(move) == COMBINE:
        return PAIR_PRICE
    if card < COLOURED:
        return 0
    if card < RANKED:
        return 0 if legality.matching.restricted_wilds else WILD_PRICE
    return WALL_PRICE if card == WALL else REMOVER_PRICE


def _standing(board: Board, side: i64) -> i64:
    """The worth of all of a side's open shapes."""
    total: i64 = 0
    for tally in board.tallies:
        if _holder(tally) == side:
            total += BUILD[_count_in(tally, side) - 1]
    return total
