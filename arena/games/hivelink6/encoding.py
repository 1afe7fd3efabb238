"""HiveLink6 as arrays: the board's planes, and then fields. A move is its cards and then a cell."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i32, i64, u8

from arena.games.float32.bits import ONE, float32, table
from arena.games.float32.encoding import Float32Encoding
from arena.games.hivelink6.rules.board import CELLS, EMPTY, WALLED
from arena.games.hivelink6.rules.cards import ANY, HAND_SIZE, RANKED
from arena.games.hivelink6.rules.game import UNEVEN_TURN_ORDER, HiveLink, HiveLinkState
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
from arena.rules.encoding import GridPlanes, seats_after
from arena.rules.game import NO_MOVE

CARDS: Final = 94  # the different ones, which are also the first actions
DECK_SIZE: Final = 104.0
FIRST_CELL: Final = 94
DISCARD_ACTION: Final = 185

# The planes. One for each side follows these.
EMPTY_PLANE: Final = 0
WALL_PLANE: Final = 1
FIT_PLANE: Final = 2
FIRST_SIDE: Final = 3

# Where each field starts, counted from the end of the planes.
HAND: Final = 0
CHOSEN: Final = 94
SPENT: Final = 188
COUNTED: Final = 282
PLAYED_BY_OTHERS: Final = 376
COUNTERS: Final = 470
SEATS: Final = 473
PER_SEAT: Final = 3

_OF_A_HAND: Final = table([cards / HAND_SIZE for cards in range(HAND_SIZE + 1)])
_FIFTHS: Final = table([cards / 5 for cards in range(6)])
_QUARTERS: Final = table([cards / 4 for cards in range(5)])


class HiveLinkEncoding(Float32Encoding[HiveLinkState]):
    def __init__(self, game: HiveLink) -> None:
        self.sides: i64 = game.side_count()
        planes = GridPlanes(game, FIRST_SIDE + self.sides)
        self.starts = planes.starts
        self.fields: i64 = planes.rows * planes.columns * (FIRST_SIDE + self.sides)
        order = len(UNEVEN_TURN_ORDER) if game.uneven_teams else 0
        size = self.fields + SEATS + PER_SEAT * game.players + order
        super().__init__([size], DISCARD_ACTION + 1)

    def write(
        self, state: HiveLinkState, seat: i64, chosen: list[int], out: vec[i32], at: i64
    ) -> None:
        game, deck, owners, starts = state.hivelink, state.deck, state.board.owners, self.starts
        side: i64 = game.sides[seat]
        for cell in range(i64(CELLS)):
            owner = owners[cell]
            plane: i64 = EMPTY_PLANE if owner == EMPTY else WALL_PLANE
            if EMPTY < owner < WALLED:
                plane = FIRST_SIDE + seats_after(side, owner, self.sides)
            out[at + starts[cell] + plane] = ONE
        for card in deck.hands[seat]:
            if card < RANKED:
                for cell in game.legality.matching.reach[card]:
                    out[at + starts[cell] + FIT_PLANE] += 1
        for start in starts:  # the counts of the cards that fit become shares
            out[at + start + FIT_PLANE] = _OF_A_HAND[i64(out[at + start + FIT_PLANE])]

        at += self.fields
        _count(deck.hands[seat], out, at + HAND)
        _count(deck.used[seat], out, at + SPENT)
        _count(deck.discarded[seat], out, at + SPENT)
        for action in chosen:
            if action < CARDS:
                out[at + CHOSEN + action] = ONE
        out[at + COUNTERS] = float32(len(deck.pile) / DECK_SIZE)
        out[at + COUNTERS + 1] = float32(float(state.turns) / float(game.max_turns))
        counted = deck.card_counts.get(seat)
        if counted is not None:
            _count(counted.unseen, out, at + COUNTED)
            out[at + COUNTERS + 2] = float32(float(counted.held) / float(len(counted.unseen)))

        for step in range(game.players):
            other, field = (seat + step) % game.players, at + SEATS + PER_SEAT * step
            out[field] = ONE if other == state.to_move else 0
            out[field + 1] = ONE if game.sides[other] == side else 0
            out[field + 2] = float32(len(deck.discarded[other]) / DECK_SIZE)
            if step:
                _count(deck.used[other], out, at + PLAYED_BY_OTHERS)
        if game.uneven_teams:
            out[at + SEATS + PER_SEAT * game.players + state.turns % len(UNEVEN_TURN_ORDER)] = ONE

    def actions_of(self, state: HiveLinkState, move: int) -> list[int]:
        if kind_of(move) == COMBINE:
            return [card_of(move), partner_of(move), _last_action(move)]
        return [card_of(move), _last_action(move)]

    def mark_legal(self, state: HiveLinkState, chosen: list[int], out: vec[u8], at: i64) -> None:
        if not chosen:
            for card in state.deck.hands[state.to_move]:  # each has a use, or can be discarded
                out[at + card] = 1
            return
        for move in state.legal():
            if card_of(move) == chosen[0]:
                paired = kind_of(move) == COMBINE
                if len(chosen) == 1:
                    out[at + (partner_of(move) if paired else _last_action(move))] = 1
                elif paired and partner_of(move) == chosen[1]:
                    out[at + _last_action(move)] = 1

    def move_of(self, state: HiveLinkState, chosen: list[int]) -> int:
        if not chosen or chosen[-1] < FIRST_CELL:
            return NO_MOVE
        card: i64 = chosen[0]
        cell: i64 = chosen[-1] - FIRST_CELL
        if cell == CELLS:
            return pack(DISCARD, card)
        if len(chosen) == 3:
            return pack(COMBINE, card, cell, chosen[1])
        if card < RANKED:
            return pack(PLACE, card, cell)
        return pack(BLOCK if state.board.owners[cell] == EMPTY else REMOVE, card, cell)


def _last_action(move: i64) -> i64:
    return DISCARD_ACTION if kind_of(move) == DISCARD else FIRST_CELL + cell_of(move)


def _count(cards: list[int], out: vec[i32], at: i64) -> None:
    """Add each card, as a share of its copies in the deck."""
    for card in cards:
        if card < RANKED:
            out[at + card] = ONE
        else:
            shares, copies = _FIFTHS if card == ANY else _QUARTERS, i64(0)
            while shares[copies] != out[at + card]:
                copies += 1
            out[at + card] = shares[copies + 1]
