"""The tiles on the board, and what follows when one is placed: rings, matches and cascades.

A set of cells is an integer with one bit per cell.
"""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from arena.rules.chance import Rng
from arena.rules.grid import OFF_BOARD, Grid

GRID: Final = Grid("hex:5")
CELLS: Final = 61
EDGE: Final = 61  # an extra cell, always empty, that stands for everything off the board
# The neighbour of `cell` in direction `d` is at 6 * cell + d.
AROUND: Final = vec[i64](
    [EDGE if near == OFF_BOARD else near for near in GRID.neighbours] + [EDGE] * 6
)

EMPTY: Final = -1
GREY: Final = 0
DIAMOND: Final = 6

RING_POINTS: Final = 500
TIER_POINTS: Final = 50


class Match:
    def __init__(self, tier: i64, cells: i64, axes: i64) -> None:
        self.tier = tier
        self.cells = cells
        self.axes = axes  # how many of the three axes hold a run


class Board:
    def __init__(self, tiles: vec[i64], free: i64, synergy: bool, triple_cross: bool) -> None:
        self.tiles = tiles
        self.free = free  # the number of empty cells
        self.synergy = synergy
        self.triple_cross = triple_cross
        # The cascade steps and the diamonds that the latest `play` on this board made.
        self.chain: i64 = 0
        self.diamonds: i64 = 0

    def copy(self) -> "Board":
        return Board(self.tiles[:], self.free, self.synergy, self.triple_cross)

    def put(self, cell: i64, tier: i64) -> None:
        """Fill an empty cell, and resolve nothing."""
        self.tiles[cell] = tier
        self.free -= 1

    def remove(self, cell: i64) -> None:
        if self.tiles[cell] != EMPTY:
            self.tiles[cell] = EMPTY
            self.free += 1

    def remove_with_neighbours(self, cell: i64) -> None:
        self.remove(cell)
        for link in range(6 * cell, 6 * cell + 6):
            self.remove(AROUND[link])

    def count(self, tier: i64) -> i64:
        tiles = self.tiles
        total: i64 = 0
        for cell in range(i64(CELLS)):
            if tiles[cell] == tier:
                total += 1
        return total

    def random_empty_cell(self, rng: Rng) -> i64:
        cell = rng.below(CELLS)
        while self.tiles[cell] != EMPTY:
            cell = rng.below(CELLS)
        return cell

    def play(self, cell: i64, tier: i64) -> i64:
        """Place a tile, resolve all that follows, and return the points."""
        self.put(cell, tier)
        self.chain = 0
        self.diamonds = 0
        points: i64 = 0
        while self.tiles[cell] != EMPTY:
            rings = self.purge_rings(cell)
            if rings:
                return points + RING_POINTS * rings
            matches = self.matches(cell)
            if not matches:
                break
            self.chain += 1
            step_points = self.points_for(matches[0])
            for place in range(1, len(matches)):
                step_points += 2 * self.points_for(matches[place])
            points += step_points * (self.chain if self.chain <= 3 else 5)
            self.merge(cell, matches)
        return points

    def purge_rings(self, cell: i64) -> i64:
        """Clear every ring through the cell, and return their number."""
        directions: i64 = 0
        for direction in range(i64(6)):
            if self.is_ringed(AROUND[6 * cell + direction]):
                directions |= 1 << direction
        if not directions:
            return 0
        rings: i64 = 0
        for direction in range(i64(6)):
            if directions >> direction & 1:
                self.remove_with_neighbours(AROUND[6 * cell + direction])
                rings += 1
        return rings

    def is_ringed(self, centre: i64) -> bool:
        tiles = self.tiles
        before = tiles[AROUND[6 * centre + 5]]
        if before <= GREY:
            return False
        # A ring's tiers are equal, rise by 1 or fall by 1. Modulo 6, that is a step of 0, 1 or 5.
        stride = (tiles[AROUND[6 * centre]] - before + 12) % 6
        if 1 < stride < 5:
            return False
        for link in range(6 * centre, 6 * centre + 6):
            tile = tiles[AROUND[link]]
            if tile <= GREY or (tile - before + 12) % 6 != stride:
                return False
            before = tile
        return True

    def matches(self, cell: i64) -> list[Match]:
        """The matches of one step, lowest tier first."""
        own = self.sum_match(cell) if self.synergy else self.tier_match(cell, self.tiles[cell])
        if own is not None:
            return [own]
        found: list[Match] = []
        if self.tiles[cell] == DIAMOND and not self.synergy:
            for tier in range(i64(1), DIAMOND):
                match = self.tier_match(cell, tier)
                if match is not None:
                    found.append(match)
        return found

    def tier_match(self, cell: i64, tier: i64) -> Match | None:
        """All of one tier's lines and triangles through the cell, as one match."""
        tiles = self.tiles
        cells: i64 = 0
        axes: i64 = 0
        for axis in range(i64(3)):
            run = self.run(cell, axis, tier)
            if run:
                cells |= run
                axes += 1
        if tiles[cell] == tier:
            before = AROUND[6 * cell + 5]
            for link in range(6 * cell, 6 * cell + 6):
                near = AROUND[link]
                if tiles[near] == tier and tiles[before] == tier:
                    cells |= 1 << cell | 1 << near | 1 << before
                before = near
        return Match(tier, cells, axes) if cells else None

    def run(self, cell: i64, axis: i64, tier: i64) -> i64:
        """The cells of the tier's run through `cell`, diamonds included, if it is a match."""
        tiles = self.tiles
        cells: i64 = 1 << cell
        length: i64 = 1
        has_real_tile = tiles[cell] == tier
        for direction in range(axis, 6, 3):
            near = AROUND[6 * cell + direction]
            while tiles[near] == tier or tiles[near] == DIAMOND:
                has_real_tile = has_real_tile or tiles[near] == tier
                cells |= 1 << near
                length += 1
                near = AROUND[6 * near + direction]
        return cells if length >= 3 and has_real_tile else 0

    def sum_match(self, cell: i64) -> Match | None:
        """Master Synergy: all lines and triangles through the cell whose tiles form a sum."""
        cells: i64 = 0
        axes: i64 = 0
        for axis in range(i64(3)):
            ahead, behind = AROUND[6 * cell + axis], AROUND[6 * cell + axis + 3]
            threes = (
                self.adding_up(cell, ahead, behind)
                | self.adding_up(cell, ahead, AROUND[6 * ahead + axis])
                | self.adding_up(cell, behind, AROUND[6 * behind + axis + 3])
            )
            if threes:
                cells |= threes
                axes += 1
        for direction in range(i64(6)):
            beside = AROUND[6 * cell + (direction + 1) % 6]
            cells |= self.adding_up(cell, AROUND[6 * cell + direction], beside)
        if not cells:
            return None
        tier: i64 = 0
        for member in range(i64(CELLS)):
            if cells >> member & 1 and self.tiles[member] > tier:
                tier = self.tiles[member]
        return Match(tier, cells, axes)

    def adding_up(self, cell: i64, second: i64, third: i64) -> i64:
        """The three cells, if the tile in one is the sum of the tiles in the other two."""
        a, b, c = self.tiles[cell], self.tiles[second], self.tiles[third]
        if b > GREY and c > GREY and (a == b + c or b == a + c or c == a + b):
            return 1 << cell | 1 << second | 1 << third
        return 0

    def points_for(self, match: Match) -> i64:
        """A match's points before the cascade's multipliers."""
        size: i64 = 0
        wild = False
        for cell in range(i64(CELLS)):
            if match.cells >> cell & 1:
                size += 1
                wild = wild or self.tiles[cell] > match.tier
        base: i64 = 100 if size == 3 else 250 if size == 4 else 500
        if match.axes >= 2 and self.triple_cross:
            base *= 3
        if wild:
            base = base * 4 // 5
        return base if match.tier == DIAMOND else base + TIER_POINTS * (match.tier + 1)

    def merge(self, cell: i64, matches: list[Match]) -> None:
        """Replace the matched tiles by one of the next tier. Diamonds detonate instead."""
        cells: i64 = 0
        for match in matches:
            cells |= match.cells
        highest = matches[-1].tier
        for member in range(i64(CELLS)):
            if cells >> member & 1:
                if highest == DIAMOND:
                    self.remove_with_neighbours(member)
                else:
                    self.remove(member)
        if highest < DIAMOND:
            self.put(cell, highest + 1)
            if highest + 1 == DIAMOND:
                self.diamonds += 1


def board_with(tiles: dict[str, int], synergy: bool, triple_cross: bool = True) -> Board:
    """A board from cell names and their tiers."""
    board = Board(vec[i64]([EMPTY] * (CELLS + 1)), CELLS, synergy, triple_cross)
    for name, tier in tiles.items():
        board.put(GRID.cell(name), tier)
    return board
