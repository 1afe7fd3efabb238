"""Linear algebra on the graph of who met whom, which in a large ladder is nearly empty."""

from collections.abc import Iterator

import numpy as np
import rustworkx
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

_BLOCK = 64  # rows that are worked on at a time


def components(size: int, links: list[tuple[int, int]], strongly: bool = False) -> Indices:
    """A number for each node, equal for those that are linked; `strongly`, in both directions."""
    graph: rustworkx.PyDiGraph[None, None] = rustworkx.PyDiGraph()
    graph.add_nodes_from([None] * size)
    graph.add_edges_from_no_data(links)
    weak, strong = rustworkx.weakly_connected_components, rustworkx.strongly_connected_components
    numbers = np.zeros(size, np.intp)
    for number, nodes in enumerate(sorted(strong(graph) if strongly else weak(graph), key=min)):
        numbers[list(nodes)] = number
    return numbers


def sums(places: Indices, values: Floats, size: int = 0) -> Floats:
    """The total of the values at each place."""
    return np.asarray(np.bincount(places, values, size), np.float64)


def _invert(matrix: Floats) -> None:
    """A positive definite matrix, in place and by halves: half the work of `inv`, and no copies."""
    half = len(matrix) // 2
    if half < _BLOCK:
        matrix[:] = np.linalg.inv(matrix)
        return
    top, corner, bottom = matrix[:half, :half], matrix[:half, half:], matrix[half:, half:]
    _invert(top)
    solved = top @ corner
    bottom -= corner.T @ solved
    _invert(bottom)
    corner[:] = -(solved @ bottom)
    top -= corner @ solved.T
    matrix[half:, :half] = corner.T


class Graph:
    """Nodes and the links between them. With a weight for each link it is a matrix, its Laplacian:
    the sum of `weight * x x'`, where `x` is +1 and -1 at the link's ends."""

    def __init__(self, size: int, first: Indices, second: Indices) -> None:
        """`first` is below `second`. A pair may come often, and `link` gives each one's number."""
        self.size = size
        met, self.link = np.unique(first * size + second, return_inverse=True)
        self.first, self.second = np.divmod(met, size)

    def by_link(self, values: Floats) -> Floats:
        return sums(self.link, values, len(self.first))

    def degrees(self, weights: Floats) -> Floats:
        return sums(self.first, weights, self.size) + sums(self.second, weights, self.size)

    def gaps(self, values: Floats) -> Floats:
        return values[self.first] - values[self.second]

    def net(self, flows: Floats) -> Floats:
        """What each node gains, when each link carries its flow to its first end."""
        return sums(self.first, flows, self.size) - sums(self.second, flows, self.size)

    def solve(self, weights: Floats, target: Floats, tolerance: float) -> Floats:
        """A vector that the Laplacian takes to `target`, by conjugate gradients."""
        degrees = self.degrees(weights)
        scale = 1 / np.where(degrees > 0, degrees, 1)
        found, rest = np.zeros(self.size), target.copy()
        direction = scale * rest
        error = rest @ direction
        enough = error * tolerance**2
        for _ in range(2 * self.size):
            image = self.net(weights * self.gaps(direction))
            if error <= enough or direction @ image <= 0:
                break
            step = error / (direction @ image)
            found += step * direction
            rest -= step * image
            error, before = rest @ (scale * rest), error
            direction = scale * rest + error / before * direction
        return found

    def inverse(self, weights: Floats, group: Indices) -> Floats:
        """The Laplacian's pseudo-inverse, but for a constant within each connected group."""
        matrix = (group[:, None] == group) / np.bincount(group)[group]
        matrix[self.first, self.second] -= weights
        matrix[self.second, self.first] -= weights
        matrix[np.diag_indices(self.size)] += self.degrees(weights)
        _invert(matrix)
        return np.asarray(matrix)

    def products(self, weights: Floats, matrix: Floats) -> Iterator[tuple[Floats, Floats]]:
        """Some rows of `matrix` at a time, and those rows of its product with several Laplacians.

        `weights` has a row for each Laplacian, and so has the product.
        """
        ends = np.concatenate([self.first, self.second])
        order = np.argsort(ends, kind="stable")
        others = np.concatenate([self.second, self.first])[order]
        both = np.tile(weights, 2)[:, order]
        starts = np.searchsorted(ends[order], np.arange(self.size + 1)).tolist()
        for top in range(0, self.size, _BLOCK):
            rows = matrix[top : top + _BLOCK]
            product = np.empty((len(weights), *rows.shape))
            for node, row in enumerate(rows, top):
                own = slice(starts[node], starts[node + 1])
                product[:, node - top] = both[:, own] @ (row - matrix[others[own]])
            yield rows, product
