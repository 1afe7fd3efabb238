"""Every place where a streak fits. A line is `length` cells in a row, and is known by its index."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from arena.rules.grid import OFF_BOARD, Grid

# In place of a seat, as the holder of a line:
UNCLAIMED: Final = -1
BLOCKED: Final = -2  # two seats have cells in it


class Lines:
    def __init__(self, grid: Grid, length: int) -> None:
        self.cells: list[list[int]] = []
        crossing: list[list[int]] = [[] for _ in range(grid.size)]
        for first in range(grid.size):
            for direction in range(3):
                run: list[int] = [first]
                while len(run) < length and run[-1] != OFF_BOARD:
                    run.append(grid.neighbours[6 * run[-1] + direction])
                if run[-1] != OFF_BOARD:
                    for cell in run:
                        crossing[cell].append(len(self.cells))
                    self.cells.append(run)
        self.count: i64 = len(self.cells)
        # The lines through `cell` are in `through`, from `starts[cell]` up to `starts[cell + 1]`.
        self.through: vec[i64] = vec[i64]([line for lines in crossing for line in lines])
        self.starts: vec[i64] = vec[i64]([0] * (grid.size + 1))
        for cell, lines in enumerate(crossing):
            self.starts[cell + 1] = self.starts[cell] + len(lines)
