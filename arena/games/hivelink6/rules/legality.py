"""The moves that a hand allows on a board, and why another one is refused."""

from librt.vecs import vec
from mypy_extensions import i64

from arena.games.hivelink6.rules.board import CELLS, EMPTY, WALLED
from arena.games.hivelink6.rules.cards import COLOURED, HAND_SIZE, NAMES, RANKED, blocks, removes
from arena.games.hivelink6.rules.matching import Matching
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


class Legality:
    def __init__(self, matching: Matching, destroyable_walls: bool) -> None:
        self.matching = matching
        self.destroyable_walls = destroyable_walls

    def removable(self, owner: i64) -> bool:
        return owner != EMPTY and (owner != WALLED or self.destroyable_walls)

    def moves(self, hand: list[int], owners: vec[i64]) -> list[int]:
        """Each card's uses, or its discard if it has none, and then the uses of pairs."""
        moves: list[int] = []
        for place in range(HAND_SIZE):
            card: i64 = hand[place]
            if place == 0 or card != hand[place - 1]:
                before = len(moves)
                self._add_uses(moves, card, owners)
                if len(moves) == before:
                    moves.append(pack(DISCARD, card))
        if self.matching.combines:
            self.add_pairs(moves, hand, owners)
        return moves

    def _add_uses(self, moves: list[int], card: i64, owners: vec[i64]) -> None:
        if card < RANKED:
            for cell in self.matching.reach[card]:
                if owners[cell] == EMPTY:
                    moves.append(pack(PLACE, card, cell))
        if removes(card):
            for cell in range(i64(CELLS)):
                if self.removable(owners[cell]):
                    moves.append(pack(REMOVE, card, cell))
        if blocks(card):
            for cell in range(i64(CELLS)):
                if owners[cell] == EMPTY:
                    moves.append(pack(BLOCK, card, cell))

    def add_pairs(self, moves: list[int], hand: list[int], owners: vec[i64]) -> None:
        for second in range(1, HAND_SIZE):
            for first in range(second):
                card, partner = hand[first], hand[second]
                if self.matching.is_pair(card, partner):
                    for cell in self.matching.pair_reach(card, partner):
                        if owners[cell] == EMPTY:
                            moves.append(pack(COMBINE, card, cell, partner))

    def objection(self, move: i64, hand: list[int], owners: vec[i64]) -> str:
        """What is wrong with a move that `moves` does not list."""
        kind, card, cell = kind_of(move), card_of(move), cell_of(move)
        name = NAMES[card]
        if kind == COMBINE and not self.matching.combines:
            return "cards are played one at a time unless the option 'combine' is set"
        if card not in hand:
            return f"{name} is not in the hand"
        if kind == DISCARD:
            return f"{name} can be played, and only a card with no use may be discarded"
        if kind == REMOVE:
            if not removes(card):
                return "only 'bomb' and 'any' remove"
            return "the cell is empty" if owners[cell] == EMPTY else "walls cannot be removed"
        if kind == BLOCK and not blocks(card):
            return "only 'wall' and 'any' block"
        if kind == COMBINE:
            partner = partner_of(move)
            if partner not in hand:
                return f"{NAMES[partner]} is not in the hand"
            if partner >= COLOURED:
                return "wilds and action cards do not combine"
            if not self.matching.is_pair(card, partner):
                return "the two cards share neither suit nor rank"
            name += f"+{NAMES[partner]}"
        if owners[cell] != EMPTY:
            return "the cell has a wall" if owners[cell] == WALLED else "the cell has a chip"
        return f"{name} does not fit a cell that shows {NAMES[self.matching.labels[cell]]}"
