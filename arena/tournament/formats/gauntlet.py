"""The first engine against the rest."""

import math
from collections.abc import Iterable, Iterator
from itertools import combinations

from arena.tournament.formats.base import EVERYONE, Format, History, Stage, Table


class Gauntlet(Format):
    takes_latecomers = True

    def _opponents(self, label: str) -> int:
        sides = self.terms.sides[label]
        return (len(self.entrants) if sides == 1 else min(sides, len(self.entrants))) - 1

    def tables(self, label: str) -> Iterable[Table]:
        if self.terms.sides[label] == 1:
            return [EVERYONE]
        first, *rest = self.entrants
        return ((first, *others) for others in combinations(rest, self._opponents(label)))

    def stages(self, history: History) -> Iterator[Stage]:
        yield Stage(1, self.tables, self.deals)

    def games(self, label: str) -> int:
        opponents = self._opponents(label)
        tables = math.comb(len(self.entrants) - 1, opponents)
        return tables * self.games_at_table(label, opponents + 1)
