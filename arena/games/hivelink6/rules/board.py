"""The chips and walls on the board, and how full each winning shape is."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from arena.rules.grid import OFF_BOARD, Grid

CELLS: Final = 91
LINK: Final = 6  # chips in a winning shape
EMPTY: Final = -1
WALLED: Final = 6  # the owner of a cell with a wall; the sides are 0 to 5
NO_SHAPE: Final = -1


class Shapes:
    """Every set of six cells that wins: the lines, and after them the rings."""

    def __init__(self, grid: Grid) -> None:
        lines, rings = [], []
        for cell in range(CELLS):
            for direction in range(3):
                line: list[int] = [cell]
                while len(line) < LINK and line[-1] != OFF_BOARD:
                    line.append(grid.neighbours[6 * line[-1] + direction])
                if line[-1] != OFF_BOARD:
                    lines.append(line)
            ring: list[int] = [grid.neighbours[6 * cell + direction] for direction in range(6)]
            if OFF_BOARD not in ring:
                rings.append(ring)
        self.line_count: i64 = len(lines)
        self.count: i64 = len(lines) + len(rings)
        # The cells of shape `s` start at LINK * s.
        self.cells: vec[i64] = vec[i64]([cell for shape in lines + rings for cell in shape])
        through: list[list[int]] = [[] for _ in range(CELLS)]
        for number, shape in enumerate(lines + rings):
            for member in shape:
                through[member].append(number)
        # For each cell, the shapes that it is part of.
        self.through = vec[vec[i64]]([vec[i64](numbers) for numbers in through])


def unit(owner: i64) -> i64:
    """What one piece adds to a shape's tally, which counts each owner's pieces in four bits."""
    return 1 << 4 * owner


class Board:
    def __init__(self, shapes: Shapes, owners: vec[i64], tallies: vec[i64]) -> None:
        self.shapes = shapes
        self.owners = owners  # per cell a side, WALLED or EMPTY
        self.tallies = tallies  # per shape

    def copy(self) -> "Board":
        return Board(self.shapes, self.owners[:], self.tallies[:])

    def change(self, cell: i64, owner: i64) -> None:
        """Fill an empty cell, or empty a full one."""
        step = -unit(self.owners[cell]) if owner == EMPTY else unit(owner)
        self.owners[cell] = owner
        tallies = self.tallies
        for shape in self.shapes.through[cell]:
            tallies[shape] += step

    def completed(self, cell: i64) -> i64:
        """The first shape that the chip on this cell completes, or NO_SHAPE."""
        tallies, full = self.tallies, LINK * unit(self.owners[cell])
        for shape in self.shapes.through[cell]:
            if tallies[shape] == full:
                return shape
        return NO_SHAPE

    def first_completed(self) -> i64:
        """The first shape on the whole board that one side's chips fill, or NO_SHAPE."""
        for shape in range(self.shapes.count):
            owner = self.owners[self.shapes.cells[LINK * shape]]
            if EMPTY < owner < WALLED and self.tallies[shape] == LINK * unit(owner):
                return shape
        return NO_SHAPE


def empty_board(shapes: Shapes) -> Board:
    return Board(shapes, vec[i64]([EMPTY] * CELLS), vec[i64]([0] * shapes.count))
