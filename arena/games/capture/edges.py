"""The sides of a grid's hexagons. An edge is its index, by first cell and then by direction."""

from librt.vecs import vec
from mypy_extensions import i64

from arena.errors import MalformedMoveError
from arena.rules.grid import DIRECTIONS, OFF_BOARD, Grid


class Edges:
    def __init__(self, grid: Grid) -> None:
        self.names: list[str] = []
        self.index: dict[str, int] = {}  # holds both names of a shared edge
        # The edge of `cell` in direction `d` is at 6 * cell + d.
        self.around: vec[i64] = vec[i64]([0] * (6 * grid.size))
        firsts: list[int] = []
        seconds: list[int] = []
        for cell in range(grid.size):
            for direction in range(6):
                name = f"{grid.names[cell]}:{DIRECTIONS[direction]}"
                near = grid.neighbours[6 * cell + direction]
                if near == OFF_BOARD or near > cell:
                    edge: i64 = len(self.names)
                    self.names.append(name)
                    firsts.append(cell)
                    seconds.append(near)
                else:
                    edge = self.around[6 * near + (direction + 3) % 6]
                self.index[name] = edge
                self.around[6 * cell + direction] = edge
        self.count: i64 = len(self.names)
        self.first: vec[i64] = vec[i64](firsts)
        self.second: vec[i64] = vec[i64](seconds)  # OFF_BOARD along the rim

    def edge(self, name: str) -> int:
        edge = self.index.get(name)
        if edge is None:
            raise MalformedMoveError(
                f"{name!r:.40} is not an edge of this board, such as {self.names[0]}"
            )
        return edge

    def across(self, edge: i64, cell: i64) -> i64:
        """The cell on the other side of one of `cell`'s edges, or OFF_BOARD."""
        return self.first[edge] + self.second[edge] - cell
