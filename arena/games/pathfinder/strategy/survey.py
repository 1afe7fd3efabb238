"""An upper bound on the length of a trail."""

from librt.vecs import vec
from mypy_extensions import i64

from arena.games.pathfinder.rules.course import NOWHERE, Course


class Survey:
    """The free cells that can be reached from `origin`, split into biconnected blocks.

    A block is a group of cells that stays connected when any one of them is taken away. Two blocks
    share at most one cell, which a trail can pass only once. So a trail stays in the blocks between
    its two ends, and their sizes bound its length. The method is Hopcroft and Tarjan's.
    """

    def __init__(self, course: Course, free: vec[i64], origin: i64) -> None:
        size = course.terrain.size
        self.around: vec[i64] = course.terrain.around
        self.order: vec[i64] = vec[i64]([NOWHERE] * (size + 1))  # when the search found each cell
        self.cells: vec[i64] = vec[i64]([origin] * size)  # the inverse of `order`
        self.parents: vec[i64] = vec[i64]([NOWHERE] * size)
        self.count: i64 = 1
        # Per cell, an upper bound on the length of a trail to it, or 0 if there is no such trail.
        self.bounds: vec[i64] = vec[i64]([0] * size)
        self.largest_block: i64 = 1
        self.explore(free, origin)
        self.measure(origin)

    def explore(self, free: vec[i64], origin: i64) -> None:
        around, order = self.around, self.order
        tried = vec[i64]([0] * len(order))
        order[origin] = 0
        cell = origin
        while cell != NOWHERE:
            if tried[cell] == 6:
                cell = self.parents[cell]
                continue
            near = around[6 * cell + tried[cell]]
            tried[cell] += 1
            if free[near] and order[near] == NOWHERE:
                order[near] = self.count
                self.cells[self.count] = near
                self.count += 1
                self.parents[near] = cell
                cell = near

    def measure(self, origin: i64) -> None:
        around, order, parents = self.around, self.order, self.parents
        low = order[:]
        added = vec[i64]([1] * len(order))  # in the end, the size of the block that a cell opens
        for place in range(self.count - 1, 0, -1):
            cell = self.cells[place]
            for link in range(6 * cell, 6 * cell + 6):
                if NOWHERE < order[around[link]] < low[cell]:
                    low[cell] = order[around[link]]
            parent = parents[cell]
            if low[cell] < order[parent]:
                low[parent] = min(low[parent], low[cell])
                added[parent] += added[cell]
                added[cell] = 0
        self.bounds[origin] = 1
        for place in range(1, self.count):
            cell = self.cells[place]
            self.bounds[cell] = self.bounds[parents[cell]] + added[cell]
            self.largest_block = max(self.largest_block, added[cell] + 1)
