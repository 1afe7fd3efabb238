"""The Bradley-Terry model and its errors, in logits. docs/statistics.md gives the method."""

from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist

import numpy as np

from arena.ratings.graph import Floats, Graph, Indices, components, sums

_NORMAL = NormalDist()
_MAX_STEPS = 200
_MAX_STRIDE = 2.0
_STEP_TOLERANCE = 1e-3  # a step of Newton's method need not be exact, since the next one mends it


@dataclass
class Pairs:
    """A row for each pair of engines in each kind of deal."""

    deal: Indices
    first: Indices
    second: Indices
    won: Floats  # by the first
    played: Floats
    sides: Floats


def _chances(leads: Floats) -> Floats:
    return np.asarray(np.exp(-np.logaddexp(0, -leads)))


def _pairs_within(deal: Indices) -> tuple[Indices, Indices]:
    """Every two places that hold the same number, in a sorted array."""
    first, apart = np.arange(len(deal)), 0
    firsts, seconds = [first[:0]], [first[:0]]
    while len(first):
        apart += 1
        first = first[first + apart < len(deal)]
        first = first[deal[first] == deal[first + apart]]
        firsts.append(first)
        seconds.append(first + apart)
    return np.concatenate(firsts), np.concatenate(seconds)


class Fit:
    """The strengths. Their `errors` cost more, and are worked out when first asked for."""

    def __init__(self, engines: int, pairs: Pairs, copies: Floats, distinct: Floats) -> None:
        """`copies` and `distinct` say how often each kind of deal came up."""
        self.pairs, self.distinct = pairs, distinct
        self.graph = graph = Graph(engines, pairs.first, pairs.second)
        opponents = graph.degrees(np.ones(len(graph.first)))
        self.virtual = (1 / opponents[graph.first] + 1 / opponents[graph.second]) / 2
        self.group = components(engines, list(zip(graph.first.tolist(), graph.second.tolist())))
        self.group_size: Floats = np.bincount(self.group)[self.group].astype(np.float64)
        self.strength = self._maximise(copies)

    def _centred(self, values: Floats) -> Floats:
        return values - sums(self.group, values)[self.group] / self.group_size

    def _maximise(self, copies: Floats) -> Floats:
        pairs, graph, strength = self.pairs, self.graph, np.zeros(self.graph.size)
        won = graph.by_link(pairs.won * copies[pairs.deal]) + self.virtual / 2
        played = graph.by_link(pairs.played * copies[pairs.deal]) + self.virtual

        def likelihood(trial: Floats) -> float:
            lead = graph.gaps(trial)
            return float(won @ lead - played @ np.logaddexp(0, lead))

        for _ in range(_MAX_STEPS):
            chance = _chances(graph.gaps(strength))
            gradient = self._centred(graph.net(won - played * chance))
            step = graph.solve(played * chance * (1 - chance), gradient, _STEP_TOLERANCE)
            step = self._centred(step)
            longest = np.abs(step).max(initial=0)
            step *= _MAX_STRIDE / max(longest, _MAX_STRIDE)
            while np.abs(step).max(initial=0) > 1e-3 and (
                likelihood(strength + step) < likelihood(strength)
            ):
                step /= 2
            strength += step
            if longest < 1e-8:
                break
        return strength

    def clear_leads(self, level: float) -> list[list[int]]:
        """The pairs in which the first leads by over `level` standard errors, in their own deals.

        The leader is taken to have lost one more deal, since a sample may miss a rare, large loss.
        """
        pairs, graph, deals = self.pairs, self.graph, self.distinct[self.pairs.deal]
        surplus, loss = pairs.won - pairs.played / 2, np.zeros(len(graph.first))
        np.maximum.at(loss, graph.link, pairs.played / 2)
        lead, squares = graph.by_link(deals * surplus), graph.by_link(deals * surplus**2)
        ends = np.where(lead > 0, [graph.first, graph.second], [graph.second, graph.first])
        return list(ends.T[np.abs(lead) - loss > level * np.sqrt(squares + loss**2)].tolist())

    @cached_property
    def errors(self) -> "Errors":
        return Errors(self)


class Errors:
    """The covariance has two parts, the observed spread and a padding. Each is a Laplacian between
    two copies of the Hessian's inverse, and only the entries that are asked for are worked out."""

    def __init__(self, fit: Fit) -> None:
        pairs, graph, distinct, size = fit.pairs, fit.graph, fit.distinct, fit.graph.size
        self._strength, self._group, self._group_size = fit.strength, fit.group, fit.group_size
        chance = _chances(graph.gaps(fit.strength))
        spread = chance * (1 - chance)
        played = graph.by_link(pairs.played * distinct[pairs.deal]) + fit.virtual
        self._inverse = graph.inverse(played * spread, fit.group)

        surplus = pairs.won - pairs.played * chance[graph.link]
        keys = np.tile(pairs.deal, 2) * size + np.concatenate([pairs.first, pairs.second])
        found, place = np.unique(keys, return_inverse=True)
        deal, engine = np.divmod(found, size)
        scores = sums(place, np.concatenate([surplus, -surplus])) * np.sqrt(distinct[deal])
        self.deals = sums(engine, distinct[deal], size)
        # A deal's scores add up to 0, so their outer product is a Laplacian too.
        one, other = _pairs_within(deal)
        self._shared = shared = Graph(size, engine[one], engine[other])
        self._weights = np.zeros((2, len(shared.first)))
        self._weights[0] = shared.by_link(-scores[one] * scores[other])

        sides = np.zeros(len(chance))
        np.maximum.at(sides, graph.link, pairs.sides)
        met = np.searchsorted(
            shared.first * size + shared.second, graph.first * size + graph.second
        )
        self._weights[1, met] = fit.virtual * (sides + sides**2 * spread)

    def _entries(self, columns: Indices | slice) -> Floats:
        """Of both parts, in each engine's row and the column that is given for it."""
        total = np.zeros((2, len(self._inverse)))
        for rows, product in self._shared.products(self._weights, self._inverse):
            total += np.einsum("ri,pri->pi", rows[:, columns], product)
        return total

    @cached_property
    def _variances(self) -> Floats:
        return self._entries(slice(None))

    def _error(self, parts: Floats, deals: Floats) -> Floats:
        variance = np.maximum(deals, 1) / np.maximum(deals - 1, 1) * parts[0] + parts[1]
        return np.asarray(np.sqrt(np.maximum(variance, 1e-18)))

    def _gap_errors(self, one: Indices, other: Indices, shared: Floats) -> Floats:
        parts = self._variances[:, one] + self._variances[:, other] - 2 * shared
        return self._error(parts, np.minimum(self.deals[one], self.deals[other]))

    def half_widths(self, reference: int | None = None) -> Floats:
        """Of the 95% interval of each strength, less its group's mean or the `reference`'s."""
        error, size = self._error(self._variances, self.deals), len(self.deals)
        bend = np.maximum((self._group_size - 1) / self._group_size, 0.5)
        if reference is not None:
            others, fixed = self._group == self._group[reference], np.full(size, reference)
            others[reference] = False
            gaps = self._gap_errors(np.arange(size), fixed, self._entries(fixed))
            error, bend = np.where(others, gaps, error), np.where(others, 1.0, bend)
        return np.asarray(bend * np.arcsinh(_NORMAL.inv_cdf(0.975) * error / bend))

    def _superiority(self, one: Indices, other: Indices, shared: Floats) -> Floats:
        """It inverts the interval."""
        lead = np.sinh(self._strength[one] - self._strength[other])
        likelihood = np.vectorize(_NORMAL.cdf, otypes=[float])
        chances = likelihood(lead / self._gap_errors(one, other, shared))
        return np.where(self._group[one] == self._group[other], chances, 0.5)

    def superiority(self, rivals: Indices) -> Floats:
        """The likelihood that each engine is stronger than its rival."""
        return self._superiority(np.arange(len(rivals)), rivals, self._entries(rivals))

    def superiority_among(self, some: Indices) -> Floats:
        """The likelihood that each row is stronger than each column, for these engines."""
        shared = np.zeros((2, len(some), len(some)))
        for rows, product in self._shared.products(self._weights, self._inverse.take(some, 1)):
            shared += rows.T @ product
        return self._superiority(some[:, None], some[None, :], shared)
