"""Seats one round of a Swiss: first as few repeated meetings as can be, then small score gaps."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import combinations

from arena.formats.base import Table
from arena.lazy import np, rustworkx

_GAP_UNITS = 10**8  # matching needs whole weights
_NEAR = 16  # how many places apart engines are first tried together
_WHOLE_FIELD = 200  # up to here, all pairs are tried from the start

Meetings = Counter[tuple[int, int]]


def pair_round(scores: Mapping[str, float], earlier: Iterable[Table], size: int) -> list[Table]:
    """The next round's tables, a bye being a table of one. `scores` is in order of standing.

    `earlier` may be a `Counter`, which keeps a long tournament's rounds equally quick.
    """
    counted = Counter(earlier)
    byes = Counter({table[0]: times for table, times in counted.items() if len(table) == 1})
    from_the_bottom = list(scores)[::-1]
    resting = sorted(from_the_bottom, key=byes.__getitem__)[: len(scores) % size]
    field = [name for name in scores if name not in resting]
    place = {name: number for number, name in enumerate(field)}
    met: Meetings = Counter()
    for table, times in counted.items():
        for pair in combinations(sorted(place[name] for name in table if name in place), 2):
            met[pair] += times
    costs = _Costs([scores[name] for name in field], met)
    groups = _match_pairs(costs) if size == 2 else _fill_tables(costs, size)
    tables = [tuple(field[number] for number in group) for group in sorted(map(sorted, groups))]
    return tables + [(name,) for name in resting]


class _Costs:
    """What it costs to seat two engines together. One rematch outweighs all score gaps."""

    def __init__(self, scores: list[float], met: Meetings) -> None:
        self.count = len(scores)
        self.met = met
        spread = max(scores) - min(scores) or 1
        self.levels = [score / spread for score in scores]
        self.rematch = 3 * self.count * _GAP_UNITS + 1

    def __call__(self, one: int, other: int) -> int:
        meetings = self.met.get((one, other) if one < other else (other, one), 0)
        gap = self.levels[one] - self.levels[other]
        return meetings * meetings * self.rematch + round(gap * gap * _GAP_UNITS)

    def matrix(self) -> np.typing.NDArray[np.int64]:
        gaps = np.subtract.outer(self.levels, self.levels)
        costs: np.typing.NDArray[np.int64] = np.rint(gaps * gaps * _GAP_UNITS).astype(np.int64)
        for (one, other), meetings in self.met.items():
            costs[one, other] = costs[other, one] = costs[one, other] + meetings**2 * self.rematch
        return costs


def _match_pairs(costs: _Costs) -> list[list[int]]:
    count = costs.count
    reach = count if count <= _WHOLE_FIELD else _NEAR
    while True:
        near = [(a, b) for a in range(count) for b in range(a + 1, min(count, a + 1 + reach))]
        # Places apart break the ties, so that the answer does not rest on the matcher's whims.
        prices = [costs(a, b) * count**3 + (b - a) ** 2 for a, b in near]
        dearest = max(prices) + 1
        graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
        graph.add_nodes_from(range(count))
        graph.add_edges_from([(a, b, dearest - price) for (a, b), price in zip(near, prices)])
        pairs = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
        if reach >= count or all(costs(a, b) < costs.rematch for a, b in pairs):
            return [list(pair) for pair in pairs]
        reach *= 4


def _fill_tables(costs: _Costs, size: int) -> list[list[int]]:
    """Fill the tables from the top, then swap two engines for as long as that helps."""
    matrix, waiting, filled = costs.matrix(), list(range(costs.count)), []
    while waiting:
        table = [waiting.pop(0)]
        while len(table) < size:
            burdens = matrix[np.ix_(table, waiting[: _NEAR * size])].sum(axis=0)
            table.append(waiting.pop(int(burdens.argmin())))
        filled.append(table)
    tables, unsettled = np.array(filled), set(range(len(filled)))
    while unsettled:
        number = min(unsettled)
        unsettled.remove(number)
        first = max(0, number - _NEAR)
        own, near = tables[number], tables[first : number + 1 + _NEAR]
        across = matrix[own[:, None, None], near]  # by own seat, other table and its seat
        own_now = matrix[own[:, None], own].sum(axis=1)[:, None, None]
        theirs_now = matrix[near[:, :, None], near[:, None, :]].sum(axis=2)
        after = across.sum(axis=2, keepdims=True) + across.sum(axis=0) - 2 * across
        gains = own_now + theirs_now - after
        gains[:, number - first] = 0
        seat, other, their_seat = np.unravel_index(gains.argmax(), gains.shape)
        if gains[seat, other, their_seat] > 0:
            own[seat], near[other, their_seat] = near[other, their_seat], own[seat]
            unsettled |= {number, first + int(other)}
    return [list(table) for table in tables.tolist()]
