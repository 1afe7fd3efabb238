"""The first engine against the rest."""

import math
from collections.abc import Iterable, Iterator
from itertools import combinations

from arena.errors import InputError
from arena.formats.base import EVERYONE, Block, Format, Table
from arena.results.store import Store


class Gauntlet(Format):
    seeds = slice(1)

    def check(self, declared: bool = False) -> list[str]:
        if self.manifest.engines[0].excluded:
            raise InputError("a gauntlet needs its first engine")
        return super().check()

    def takes_latecomers(self) -> bool:
        return len(self.entrants) >= max(self.sides.values())  # or copies have filled its tables

    def tables(self, label: str) -> Iterable[Table]:
        if self.sides[label] == 1:
            return [EVERYONE]
        first, *rest = self.entrants
        opponents = self._table_size(label, len(self.entrants)) - 1
        return ((first, *others) for others in combinations(rest, opponents))

    def schedule(self, store: Store) -> Iterator[Block]:
        return self._blocks(1, self.tables, self.deals)

    def _games(self, label: str) -> int:
        field = len(self._active())
        size = field if self.sides[label] == 1 else self._table_size(label, len(self.entrants))
        tables = math.comb(field - 1, size - 1) if self.entrants[0] in self._active() else 0
        return tables * self._games_in_deal(label, size)
