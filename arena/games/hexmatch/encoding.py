"""Hex Match as arrays: planes, and then fields. A move is a tier, a cell and maybe a catalyst."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i32, i64, u8

from arena.games.float32.bits import ONE, float32
from arena.games.float32.encoding import Float32Encoding
from arena.games.hexmatch.rules.board import AROUND, CELLS, DIAMOND, EMPTY
from arena.games.hexmatch.rules.game import (
    CAROUSEL_SLOTS,
    CATALYST_POINTS,
    CATALYSTS,
    TILES_PER_TIER,
    HexMatch,
    HexMatchState,
)
from arena.games.hexmatch.rules.moves import NO_CELL, cell_of, cleared_by, pack, tier_of
from arena.games.hexmatch.rules.puzzles import NO_GOAL, SCORE
from arena.rules.encoding import GridPlanes
from arena.rules.game import NO_MOVE
from arena.rules.outcome import squash

# The actions. Those below FIRST_CELL are the tiers.
FIRST_CELL: Final = 6
FIRST_DIRECTION: Final = 67
NO_CATALYST: Final = 73

# The planes are the empty cells, the grey tiles, the six tiers and the chosen cell.
PLANES: Final = 9

# Where each field starts.
CAROUSEL: Final = 729
CHOSEN_TIER: Final = 735
UNSEEN: Final = 741
GOAL: Final = 747
COUNTERS: Final = 751
SEATS: Final = 755
PER_SEAT: Final = 6
UPCOMING_TILES: Final = 4  # the longest reserve of any puzzle

LONGEST_CASCADE: Final = 6


class HexMatchEncoding(Float32Encoding[HexMatchState]):
    def __init__(self, game: HexMatch) -> None:
        upcoming = 0 if game.hidden else DIAMOND * UPCOMING_TILES
        super().__init__([SEATS + PER_SEAT * game.players + upcoming], NO_CATALYST + 1)
        self.starts = GridPlanes(game, PLANES).starts

    def write(
        self, state: HexMatchState, seat: i64, chosen: list[int], out: vec[i32], at: i64
    ) -> None:
        game, tiles, starts = state.hexmatch, state.board.tiles, self.starts
        for cell in range(i64(CELLS)):
            out[at + starts[cell] + tiles[cell] - EMPTY] = ONE
        for action in chosen:
            if action < FIRST_CELL:
                out[at + CHOSEN_TIER + action] = ONE
            elif action < FIRST_DIRECTION:
                out[at + starts[action - FIRST_CELL] + PLANES - 1] = ONE

        # The tiles are counted in place, and the counts then turned into shares.
        for tier in state.carousel:
            out[at + CAROUSEL + tier - 1] += 1
        for place in range(state.drawn, len(state.pile)):
            index: i64 = state.pile[place] - 1
            out[at + UNSEEN + index] += 1
            if not game.hidden and place < state.drawn + UPCOMING_TILES:
                upcoming = at + SEATS + PER_SEAT * game.players
                out[upcoming + DIAMOND * (place - state.drawn) + index] = ONE
        for index in range(i64(DIAMOND)):
            offered, unseen = at + CAROUSEL + index, at + UNSEEN + index
            out[offered] = float32(float(out[offered]) / CAROUSEL_SLOTS)
            out[unseen] = float32(float(out[unseen]) / float(TILES_PER_TIER[index]))

        scores = state.tally(CATALYST_POINTS)
        out[at + GOAL + game.goal] = ONE
        if game.goal != NO_GOAL:
            done: i64 = scores[0] if game.goal == SCORE else state.progress()
            out[at + COUNTERS] = _share(done, game.amount)
        out[at + COUNTERS + 1] = _share(state.reserve, game.supply)
        out[at + COUNTERS + 2] = _share(state.turn, game.turn_limit or game.supply)
        out[at + COUNTERS + 3] = _share(state.timeouts, game.players)

        for step in range(game.players):
            other, field = (seat + step) % game.players, at + SEATS + PER_SEAT * step
            out[field] = ONE if other == state.to_move else 0
            out[field + 1] = _share(state.catalysts[other], CATALYSTS)
            out[field + 2] = _share(state.points[other], state.points[other] + 10_000)
            out[field + 3] = float32(squash(float(scores[other] - scores[seat]) / 1000.0))
            out[field + 4] = _share(state.chains[other], LONGEST_CASCADE)
            out[field + 5] = _share(state.diamonds[other], state.diamonds[other] + 5)

    def actions_of(self, state: HexMatchState, move: int) -> list[int]:
        cell = cell_of(move)
        actions: list[int] = [tier_of(move) - 1, FIRST_CELL + cell]
        if _clearable(state, cell):
            direction: i64 = 0  # it reaches 6, for NO_CATALYST, if no neighbour is cleared
            while direction < 6 and AROUND[6 * cell + direction] != cleared_by(move):
                direction += 1
            actions.append(FIRST_DIRECTION + direction)
        return actions

    def mark_legal(self, state: HexMatchState, chosen: list[int], out: vec[u8], at: i64) -> None:
        if not chosen:
            for tier in state.carousel:
                out[at + tier - 1] = 1
        elif len(chosen) == 1:
            for cell in range(i64(CELLS)):
                if state.board.tiles[cell] == EMPTY:
                    out[at + FIRST_CELL + cell] = 1
        else:
            directions = _clearable(state, chosen[1] - FIRST_CELL)
            for direction in range(i64(6)):
                if directions >> direction & 1:
                    out[at + FIRST_DIRECTION + direction] = 1
            out[at + NO_CATALYST] = 1

    def move_of(self, state: HexMatchState, chosen: list[int]) -> int:
        if len(chosen) < 2:
            return NO_MOVE
        cell: i64 = chosen[1] - FIRST_CELL
        cleared: i64 = NO_CELL
        if len(chosen) == 2:
            if _clearable(state, cell):
                return NO_MOVE
        elif chosen[2] != NO_CATALYST:
            cleared = AROUND[6 * cell + chosen[2] - FIRST_DIRECTION]
        return pack(chosen[0] + 1, cell, cleared)


def _clearable(state: HexMatchState, cell: i64) -> i64:
    """A bit for each direction from the cell in which the mover could spend a catalyst."""
    directions: i64 = 0
    if state.catalysts[state.to_move]:
        for direction in range(i64(6)):
            if state.board.tiles[AROUND[6 * cell + direction]] != EMPTY:
                directions |= 1 << direction
    return directions


def _share(part: i64, whole: i64) -> i32:
    return ONE if part >= whole else float32(float(part) / float(whole))
