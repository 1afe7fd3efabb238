"""The Bradley-Terry model and its errors, in logits. docs/statistics.md gives the method."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
import rustworkx
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

_NORMAL = NormalDist()
_MAX_STEPS = 200
_MAX_STRIDE = 2.0


def components(size: int, links: list[tuple[int, int]], strongly: bool = False) -> Indices:
    """A number for each node, equal for those that are linked; `strongly`, in both directions."""
    graph: rustworkx.PyDiGraph[None, None] = rustworkx.PyDiGraph()
    graph.add_nodes_from([None] * size)
    graph.add_edges_from_no_data(links)
    find = (
        rustworkx.strongly_connected_components
        if strongly
        else rustworkx.weakly_connected_components
    )
    numbers = np.zeros(size, np.intp)
    for number, nodes in enumerate(sorted(find(graph), key=min)):
        numbers[list(nodes)] = number
    return numbers


@dataclass
class Pairs:
    """A row for each pair of engines in each kind of deal."""

    deal: Indices
    first: Indices
    second: Indices
    won: Floats  # by the first
    played: Floats
    sides: Floats


class Fit:
    def __init__(self, engines: int, pairs: Pairs, copies: Floats, distinct: Floats) -> None:
        """`copies` and `distinct` say how often each kind of deal came up."""
        self._size = engines
        self._pairs = pairs
        met, self._link = np.unique(pairs.first * engines + pairs.second, return_inverse=True)
        self._first, self._second = np.divmod(met, engines)
        opponents = np.bincount(np.concatenate([self._first, self._second]), minlength=engines)
        self._virtual = (1 / opponents[self._first] + 1 / opponents[self._second]) / 2
        self.group = components(engines, list(zip(self._first.tolist(), self._second.tolist())))
        self.group_size: Floats = np.bincount(self.group)[self.group].astype(np.float64)
        # Adding this projector makes the Hessian invertible, and centres each group on 0.
        self._centring = (self.group[:, None] == self.group) / self.group_size
        self.strength = self._maximise(copies)
        self._estimate_errors(distinct)

    def _by_link(self, values: Floats) -> Floats:
        return np.asarray(np.bincount(self._link, values, len(self._virtual)), np.float64)

    def _laplacian(self, weights: Floats) -> Floats:
        matrix = np.zeros((self._size, self._size))
        matrix[self._first, self._second] = -weights
        matrix += matrix.T
        np.fill_diagonal(matrix, -matrix.sum(axis=1))
        return matrix

    def _chances(self, strength: Floats) -> Floats:
        return np.asarray(np.exp(-np.logaddexp(0, strength[self._second] - strength[self._first])))

    def _maximise(self, copies: Floats) -> Floats:
        pairs, strength = self._pairs, np.zeros(self._size)
        won = self._by_link(pairs.won * copies[pairs.deal]) + self._virtual / 2
        played = self._by_link(pairs.played * copies[pairs.deal]) + self._virtual

        def likelihood(trial: Floats) -> float:
            lead = trial[self._first] - trial[self._second]
            return float(won @ lead - played @ np.logaddexp(0, lead))

        for _ in range(_MAX_STEPS):
            chance = self._chances(strength)
            surplus = won - played * chance
            gradient = np.bincount(self._first, surplus, self._size)
            gradient = gradient - np.bincount(self._second, surplus, self._size)
            hessian = self._laplacian(played * chance * (1 - chance))
            step = np.linalg.solve(hessian + self._centring, gradient)
            longest = np.abs(step).max(initial=0)
            if longest < 1e-8:
                break
            step *= min(1, _MAX_STRIDE / longest)
            while np.abs(step).max() > 1e-3 and likelihood(strength + step) < likelihood(strength):
                step /= 2
            strength += step
        return strength

    def _estimate_errors(self, distinct: Floats) -> None:
        pairs, chance = self._pairs, self._chances(self.strength)
        spread = chance * (1 - chance)
        played = self._by_link(pairs.played * distinct[pairs.deal]) + self._virtual
        inverse = np.linalg.inv(self._laplacian(played * spread) + self._centring) - self._centring
        surplus = pairs.won - pairs.played * chance[self._link]
        keys = np.tile(pairs.deal, 2) * self._size + np.concatenate([pairs.first, pairs.second])
        found, place = np.unique(keys, return_inverse=True)
        deal, engine = np.divmod(found, self._size)
        scores = np.bincount(place, np.concatenate([surplus, -surplus])) * np.sqrt(distinct[deal])
        self._observed = (
            inverse @ self._outer_products(deal, engine, np.asarray(scores, float)) @ inverse
        )
        sides = np.zeros(len(chance))
        np.maximum.at(sides, self._link, pairs.sides)
        padding = self._virtual * (sides + sides**2 * spread)
        self._padding = inverse @ self._laplacian(padding) @ inverse
        self.deals: Floats = np.bincount(engine, distinct[deal], self._size).astype(np.float64)

    def _outer_products(self, deal: Indices, engine: Indices, scores: Floats) -> Floats:
        """Summed over the deals. A deal has few engines, and its entries lie next to each other."""
        upper = np.diag(np.bincount(engine, scores**2, self._size) / 2)
        first, apart = np.arange(len(deal)), 0
        while len(first):
            apart += 1
            first = first[first + apart < len(deal)]
            first = first[deal[first] == deal[first + apart]]
            second = first + apart
            np.add.at(upper, (engine[first], engine[second]), scores[first] * scores[second])
        return upper + upper.T

    def _error(self, observed: Floats, padding: Floats, deals: Floats) -> Floats:
        variance = np.maximum(deals, 1) / np.maximum(deals - 1, 1) * observed + padding
        return np.sqrt(np.maximum(variance, 1e-18))

    def _gap_errors(self, one: Indices, other: Indices) -> Floats:
        observed, padding = (
            matrix[one, one] + matrix[other, other] - 2 * matrix[one, other]
            for matrix in (self._observed, self._padding)
        )
        return self._error(observed, padding, np.minimum(self.deals[one], self.deals[other]))

    def half_widths(self, reference: int | None = None) -> Floats:
        """Of the 95% interval of each strength, less its group's mean or the `reference`'s."""
        error = self._error(self._observed.diagonal(), self._padding.diagonal(), self.deals)
        bend = np.maximum((self.group_size - 1) / self.group_size, 0.5)
        if reference is not None:
            others, everyone = self.group == self.group[reference], np.arange(self._size)
            others[reference] = False
            gaps = self._gap_errors(everyone, np.full(self._size, reference))
            error, bend = np.where(others, gaps, error), np.where(others, 1.0, bend)
        return np.asarray(bend * np.arcsinh(_NORMAL.inv_cdf(0.975) * error / bend))

    def superiority(self, one: Indices, other: Indices) -> Floats:
        """The likelihood that each of `one` is stronger than `other`. It inverts the interval."""
        leads = np.sinh(self.strength[one] - self.strength[other]) / self._gap_errors(one, other)
        likelihood = np.vectorize(_NORMAL.cdf, otypes=[float])(leads)
        return np.where(self.group[one] == self.group[other], likelihood, 0.5)
