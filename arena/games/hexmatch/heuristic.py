"""How the built-in bots judge a move. Every worth here is on the scale of the game's points."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from arena.games.hexmatch.board import AROUND, CELLS, DIAMOND, EMPTY, GREY, Board
from arena.games.hexmatch.moves import NO_CELL, cell_of, cleared_by, pack, tier_of
from arena.games.hexmatch.puzzles import DIAMONDS_MADE, GREYS_CLEARED, NO_GOAL
from arena.rules.chance import Rng
from arena.rules.game import NO_MOVE

CATALYST_WORTH: Final = 100
GOAL_WORTH: Final = 1000  # of a diamond made or a grey tile cleared, where that is the goal
# Tiles as the makings of diamonds, by tier: merging three gains, and merging more wastes some.
MAKINGS: Final = vec[i64]([0, 2, 8, 28, 90, 290, 260])
FOLLOW_UP_SHARE: Final = 0.8  # of a match that one's own side can make next turn
QUIET_TRIES: Final = 6


def _completing_tiers(one: int, other: int, straight: bool, synergy: bool) -> int:
    if one <= GREY or other <= GREY:
        return 0
    if synergy:
        tiers = [one + other, abs(one - other)]
    elif not straight:
        tiers = [one] if one == other else []
    elif one == other == DIAMOND:
        tiers = list(range(1, DIAMOND + 1))
    else:
        tiers = [min(one, other), DIAMOND] if one == other or DIAMOND in (one, other) else []
    return sum([1 << tier for tier in tiers if GREY < tier <= DIAMOND])


def _pair_table(straight: bool, synergy: bool) -> vec[i64]:
    """At 8 * a + b + 1, a bit for each tier that makes a match of the tiles a >= 0 and b."""
    pairs = [(one, other) for one in range(DIAMOND + 1) for other in range(EMPTY, DIAMOND + 1)]
    return vec[i64]([_completing_tiers(one, other, straight, synergy) for one, other in pairs])


def tier_bits(tiers: list[int]) -> i64:
    bits: i64 = 0
    for tier in tiers:
        bits |= 1 << i64(tier)
    return bits


class Adviser:
    def __init__(self, goal: i64, synergy: bool) -> None:
        self.goal = goal
        self.in_line = _pair_table(True, synergy)
        self.in_triangle = _pair_table(False, synergy)

    def matching_tiers(self, board: Board, cell: i64) -> i64:
        """A bit for each tier that would match on this empty cell. It overlooks rings."""
        tiles, in_line, in_triangle = board.tiles, self.in_line, self.in_triangle
        tiers: i64 = 0
        base = 6 * cell
        for direction in range(i64(6)):
            near = AROUND[base + direction]
            if tiles[near] > GREY:
                row = 8 * tiles[near] + 1
                tiers |= (
                    in_line[row + tiles[AROUND[6 * near + direction]]]
                    | in_line[row + tiles[AROUND[base + (direction + 3) % 6]]]
                    | in_triangle[row + tiles[AROUND[base + (direction + 1) % 6]]]
                )
        return tiers

    def board_worth(self, board: Board) -> i64:
        if self.goal == GREYS_CLEARED:
            return -GOAL_WORTH * board.count(GREY)
        worth: i64 = 0
        if self.goal == DIAMONDS_MADE:
            for tile in board.tiles:
                if tile > GREY:
                    worth += MAKINGS[tile]
        return worth

    def takings_worth(self, points: i64, diamonds: i64) -> i64:
        if self.goal == DIAMONDS_MADE:
            return GOAL_WORTH * diamonds + points // 50
        return points // 50 if self.goal == GREYS_CLEARED else points

    def gain(self, board: Board, move: i64) -> i64:
        """Make the move on `board`, and return what it brings the mover."""
        worth = -self.board_worth(board)
        if cleared_by(move) != NO_CELL:
            board.remove(cleared_by(move))
            worth -= self.takings_worth(CATALYST_WORTH, 0)
        points = board.play(cell_of(move), tier_of(move))
        return worth + self.takings_worth(points, board.diamonds) + self.board_worth(board)

    def best_match(self, board: Board, tiers: i64) -> tuple[i64, i64]:
        """The matching move of these tiers that gains most, and its gain; or `NO_MOVE` and 0."""
        best: i64 = NO_MOVE
        best_gain: i64 = 0
        tiles = board.tiles
        for cell in range(i64(CELLS)):
            matching = self.matching_tiers(board, cell) & tiers if tiles[cell] == EMPTY else 0
            if not matching:
                continue
            for tier in range(i64(1), DIAMOND + 1):
                if matching >> tier & 1:
                    move = pack(tier, cell, NO_CELL)
                    gain = self.gain(board.copy(), move)
                    if gain > best_gain:
                        best, best_gain = move, gain
        return best, best_gain

    def move_value(self, board: Board, move: i64, next_tiers: i64) -> float:
        """The move's gain, with the best match that it leaves: a rival's loses, an ally's adds."""
        after = board.copy()
        gain = float(self.gain(after, move))
        left = float(self.best_match(after, next_tiers)[1])
        if self.goal == NO_GOAL:
            return gain - left
        return gain + FOLLOW_UP_SHARE * left + self.company(board, cell_of(move), tier_of(move))

    def company(self, board: Board, cell: i64, tier: i64) -> int:
        """How much a tile here would prepare matches and cascades with the tiles near it."""
        tiles = board.tiles
        company: i64 = 0
        for direction in range(i64(6)):
            near = AROUND[6 * cell + direction]
            tile, beyond = tiles[near], tiles[AROUND[6 * near + direction]]
            if tile == tier:
                company += 4
            elif tile == DIAMOND or (tile == EMPTY and beyond == tier):
                company += 2
            elif tile > GREY and (tile == tier + 1 or tile == tier - 1):
                company += 1
        return company

    def quick_move(self, board: Board, carousel: list[int], rng: Rng) -> i64:
        """The best match; failing that, of a few placements the loneliest or the most sociable."""
        best = self.best_match(board, tier_bits(carousel))[0]
        if best != NO_MOVE:
            return best
        best_liking: i64 = 0
        for _ in range(QUIET_TRIES):
            tier, cell = rng.pick(carousel), random_empty_cell(board, rng)
            company = self.company(board, cell, tier)
            liking: i64 = -company if self.goal == NO_GOAL else company
            if best == NO_MOVE or liking > best_liking:
                best, best_liking = pack(tier, cell, NO_CELL), liking
        return best


def random_empty_cell(board: Board, rng: Rng) -> i64:
    cell = rng.below(CELLS)
    while board.tiles[cell] != EMPTY:
        cell = rng.below(CELLS)
    return cell
