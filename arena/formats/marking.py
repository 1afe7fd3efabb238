"""Judges a class's final programs on fresh games.

Every engine that is no entry is a baseline. Each entrant plays the very same deals against each
baseline, and then the entrants meet at a sample of tables. Places go by rating, which allows for
the opponents that each was drawn against.
"""

import math
import time
from collections import Counter
from collections.abc import Iterator
from itertools import chain, combinations, product

from arena.config.format_keys import RoundRobinKeys
from arena.errors import InputError
from arena.formats.base import EVERYONE, Block, Format, Table, own_keys
from arena.formats.round_robin import balanced_sample
from arena.ratings.standings import Pairing
from arena.results.engines import HandIn, StoredEngine
from arena.results.manifest import Manifest
from arena.results.reader import Reader
from arena.results.store import Store
from arena.rules.chance import derive

_BASELINES, _TABLES = 1, 2  # the two rounds
_TABLES_EACH = 8  # unless `tables` says otherwise, each entrant sits at so many, or a few more


class Marking(Format):
    shows = ("standings",)
    columns = ("elo", "low", "high", "games")

    def __init__(self, manifest: Manifest) -> None:
        super().__init__(manifest)
        playing = [e for e in manifest.engines if e.status == "active" and not e.excluded]
        self.field = [engine.name for engine in playing if engine.hand_in]
        self.baselines = [engine.name for engine in playing if not engine.hand_in]
        self.seats = {label: min(sides, len(self.field)) for label, sides in self.sides.items()}
        self.drawn: dict[int, list[Table]] = {}  # by their size, once it has resumed

    def check(self, declared: bool = False) -> list[str]:
        if not self.field:
            raise InputError("there is nobody to mark: give 'entries', or 'from' a run with some")
        return super().check()

    def takes_latecomers(self) -> bool:
        return True

    def takes_version(self, engine: StoredEngine) -> bool:
        """Only one that met a deadline which has passed, so that nobody tries until it is lucky."""
        own, roster = engine.hand_in or HandIn(), self.manifest.roster
        deadlines = roster.deadlines(own.deadline) if roster else {}
        deadline = deadlines.get(engine.entrant, own.deadline or 0)
        return 0 < (own.dated or own.arrived or 0) <= deadline <= time.time()

    def _count(self, size: int) -> int:
        """How many tables the whole field would be given at once."""
        stated, field = own_keys(RoundRobinKeys, self.manifest.settings).tables, len(self.field)
        wanted = max(stated or field * math.ceil(_TABLES_EACH / size), math.ceil(field / size))
        return min(wanted, math.comb(field, size))

    def _draw(self, size: int, stored: list[Table]) -> list[Table]:
        """Stored tables stay. A latecomer gets as many as the others, with those who sat least."""
        seed, count = self.manifest.seed, self._count(size)
        tables = dict.fromkeys(stored or balanced_sample(self.field, size, count, seed))
        sat = Counter(chain(*tables))
        fewest = min((sat[name] for name in self.field if sat[name]), default=0)
        possible = math.comb(len(self.field) - 1, size - 1)
        for name in self.field:
            while sat[name] < min(possible, max(fewest, count * size // len(self.field))):
                others = sorted(
                    {*self.field} - {name}, key=lambda o: (sat[o], derive(seed, name, o))
                )
                choices = (tuple(sorted([name, *rest])) for rest in combinations(others, size - 1))
                table = next(table for table in choices if table not in tables)
                tables[table] = None
                sat.update(table)
        return list(tables)

    def resume(self, reader: Reader) -> None:
        stored = [pairing.engines for pairing in reader.pairings()]
        for size in set(self.seats.values()) - {0, 1}:
            tables = self._draw(size, [table for table in stored if len(table) == size])
            self.drawn[size] = list(filter(set(self.field).issuperset, tables))

    def schedule(self, store: Store) -> Iterator[Block]:
        stored = {pairing.engines for pairing in store.pairings()}
        new = [table for table in chain(*self.drawn.values()) if table not in stored]
        store.save_pairings([Pairing(_TABLES, table) for table in new])
        pairs: list[Table] = list(product(self.field, self.baselines))
        for block in self._blocks(
            _BASELINES, lambda label: pairs if self.sides[label] > 1 else [EVERYONE], self.deals
        ):
            yield block._replace(baseline=block.table[1]) if block.table else block
        yield from self._blocks(
            _TABLES, lambda label: self.drawn.get(self.seats[label], []), self.deals
        )

    def _games(self, label: str) -> int:
        size, tables = self.seats[label], 0
        if self.sides[label] == 1:
            return len(self.field) + len(self.baselines)
        if size > 1:
            tables = len(self.drawn[size]) if self.drawn else self._count(size)
        return (len(self.field) * len(self.baselines) + tables) * self._games_in_deal(label, size)
