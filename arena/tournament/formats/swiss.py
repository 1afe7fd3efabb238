"""Each round seats engines of like score that have not met."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from arena.ratings.standings import Pairing
from arena.rules.chance import derive
from arena.tournament.formats.base import Format, History, Stage, Table, Terms, stage_of

_GAP_UNITS = 10**8  # matching needs whole weights
_NEAR = 16  # how many places apart engines are first tried together
_WHOLE_FIELD = 200  # up to here, all pairs are tried from the start

Meetings = Counter[tuple[int, int]]


class Swiss(Format):
    def __init__(self, terms: Terms) -> None:
        super().__init__(terms)
        self.size = min(max(2, min(terms.sides.values())), len(self.entrants))
        self.rounds = terms.rounds or math.ceil(math.log2(len(self.entrants)))

    def stages(self, history: History) -> Iterator[Stage]:
        drawn = sorted(self.entrants, key=lambda name: derive(self.terms.seed, "lot", name))
        pairings = history.pairings()
        for number in range(1, self.rounds + 1):
            if not any(pairing.round == number for pairing in pairings):
                scores = {row.engine: row.score for row in history.standings(drawn)}
                tables = pair_round(scores, [pairing.engines for pairing in pairings], self.size)
                new = [Pairing(number, table) for table in tables]
                history.save_pairings(new)
                pairings += new
            playing = [p.engines for p in pairings if p.round == number and len(p.engines) > 1]
            yield stage_of(number, playing, self.deals)

    def games(self, label: str) -> int:
        tables = self.rounds * (len(self.entrants) // self.size)
        return tables * self.games_at_table(label, self.size)


def pair_round(scores: Mapping[str, float], earlier: Sequence[Table], size: int) -> list[Table]:
    """The next round's tables, a bye being a table of one. `scores` is in order of standing."""
    byes = Counter(table[0] for table in earlier if len(table) == 1)
    from_the_bottom = list(scores)[::-1]
    resting = sorted(from_the_bottom, key=byes.__getitem__)[: len(scores) % size]
    field = [name for name in scores if name not in resting]
    place = {name: number for number, name in enumerate(field)}
    met: Meetings = Counter()
    for table in earlier:
        met.update(combinations(sorted(place[name] for name in table if name in place), 2))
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


def _match_pairs(costs: _Costs) -> list[list[int]]:
    import rustworkx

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
    waiting, tables = list(range(costs.count)), []

    def burden(engine: int, table: list[int], leaving: int = -1) -> int:
        return sum(costs(engine, other) for other in table if other not in (engine, leaving))

    while waiting:
        table = [waiting.pop(0)]
        while len(table) < size:
            table.append(min(waiting[: _NEAR * size], key=lambda engine: burden(engine, table)))
            waiting.remove(table[-1])
        tables.append(table)
    improved = True
    while improved:
        improved = False
        for number, one in enumerate(tables):
            for other in tables[number + 1 : number + 1 + _NEAR]:
                for i in range(size):
                    for j in range(size):
                        a, b = one[i], other[j]
                        if burden(a, other, b) + burden(b, one, a) < burden(a, one) + burden(
                            b, other
                        ):
                            one[i], other[j], improved = b, a, True
    return tables
