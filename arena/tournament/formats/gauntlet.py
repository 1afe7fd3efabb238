"""The first engine against the rest."""

import math
from collections.abc import Iterable, Iterator
from itertools import combinations

from arena.tournament.formats.base import EVERYONE, Format, History, Stage, Table


class Gauntlet(Format):
    takes_latecomers = True

    def tables(self, label: str) -> Iterable[Table]:
        if self.terms.sides[label] == 1:
            return [EVERYONE]
        first, *rest = self.entrants
        return ((first, *others) for others in combinations(rest, self.table_size(label) - 1))

    def stages(self, history: History) -> Iterator[Stage]:
        yield Stage(1, self.tables, self.deals)

    def games(self, label: str) -> int:
        opponents = self.table_size(label) - 1
        tables = math.comb(len(self.entrants) - 1, opponents)
        return tables * self.games_at_table(label, opponents + 1)
