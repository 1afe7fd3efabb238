"""Every possible table, or a balanced sample of them."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations

from arena.config.format_keys import RoundRobinKeys
from arena.errors import InputError
from arena.formats.base import EVERYONE, Block, Format, Table, own_keys
from arena.results.manifest import Manifest
from arena.results.store import Store
from arena.rules.chance import rng_from


class RoundRobin(Format):
    fewest_entrants = 1

    def __init__(self, manifest: Manifest) -> None:
        super().__init__(manifest)
        self.sample_size = own_keys(RoundRobinKeys, manifest.settings).tables
        self._samples: dict[int, list[Table]] = {}

    def check(self, declared: bool = False) -> list[str]:
        warnings = super().check()
        if len(self.entrants) < min(2, len(self.manifest.engines)):
            raise InputError("only one engine is left")
        for label in self.sides:
            needed = math.ceil(len(self.entrants) / self._size(label))
            if self._count(label) < needed:
                raise InputError(f"'tables' must be at least {needed}, for every engine to play")
        return warnings

    def takes_latecomers(self) -> bool:
        # Neither a sample nor a table that copies have filled would fit a larger field.
        return self.sample_size is None and len(self.entrants) >= max(self.sides.values())

    def _size(self, label: str) -> int:
        return self._table_size(label, len(self.entrants))

    def _count(self, label: str) -> int:
        possible = math.comb(len(self.entrants), self._size(label))
        return min(possible, self.sample_size or possible)

    def tables(self, label: str) -> Iterable[Table]:
        size, count = self._size(label), self._count(label)
        if self.sides[label] == 1:
            return [EVERYONE]
        if count == math.comb(len(self.entrants), size):
            return combinations(self.entrants, size)
        if size not in self._samples:
            self._samples[size] = balanced_sample(self.entrants, size, count, self.manifest.seed)
        return self._samples[size]

    def schedule(self, store: Store) -> Iterator[Block]:
        return self._blocks(1, self.tables, self.deals)

    def _games(self, label: str) -> int:
        field = len(self._active())
        size = field if self.sides[label] == 1 else self._size(label)
        tables = min(self._count(label), math.comb(field, size))
        return tables * self._games_in_deal(label, size)


def balanced_sample(entrants: list[str], size: int, count: int, seed: str) -> list[Table]:
    """Distinct tables at which all engines sit equally often, give or take one."""
    names = sorted(entrants)
    possible = math.comb(len(names), size)
    if count > possible // 2:  # the few that are left out are easier to balance
        left_out = set(balanced_sample(names, size, possible - count, seed))
        return [table for table in combinations(names, size) if table not in left_out]
    rng = rng_from(seed, "tables", size)
    sat = dict.fromkeys(names, 0)
    met: dict[str, Counter[str]] = {name: Counter() for name in names}
    tables: dict[Table, None] = {}
    noise = 0.5
    while len(tables) < count:
        chosen: list[str] = []
        merit = {name: sat[name] + noise * rng.fraction() for name in names}
        for _ in range(size):
            chosen.append(min(merit, key=merit.__getitem__))
            del merit[chosen[-1]]
            for other, meetings in met[chosen[-1]].items():
                if other in merit:
                    merit[other] += meetings / (size * (1 + sat[chosen[-1]]))
        table = tuple(sorted(chosen))
        noise = noise * 1.2 if table in tables else 0.5 / (size * (1 + sat[table[0]]))
        if table not in tables:
            tables[table] = None
            for name in table:
                sat[name] += 1
                met[name].update(other for other in table if other != name)
    _even_out(tables, sat)
    return list(tables)


def _even_out(tables: dict[Table, None], sat: dict[str, int]) -> None:
    # The busiest engine is at more tables without the idlest than the reverse, so one of those
    # can always be handed over without making a table that is there already.
    while max(sat.values()) - min(sat.values()) > 1:
        busiest, idlest = max(sat, key=sat.__getitem__), min(sat, key=sat.__getitem__)
        for table in tables:
            swapped = tuple(sorted({*table, idlest} - {busiest}))
            if busiest in table and idlest not in table and swapped not in tables:
                break
        del tables[table]
        tables[swapped] = None
        sat[busiest] -= 1
        sat[idlest] += 1
