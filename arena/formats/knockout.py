"""A bracket, seeded in the file's order. The better half of each table goes through."""

import math
from collections.abc import Iterator
from typing import Any

from arena.config.format_keys import KnockoutKeys
from arena.formats.base import (
    Block,
    Format,
    Shares,
    Table,
    Wait,
    by_round,
    own_keys,
    played_rounds,
    shares,
)
from arena.formats.summary import PlayedTable, Round, RoundsSummary, Size
from arena.ratings.standings import Pairing, Scores, Standing
from arena.results.manifest import Manifest, RunSettings
from arena.results.reader import Reader
from arena.results.store import Store


def first_round(seeds: list[str]) -> list[Table]:
    """The best meets the worst, the top seeds get the byes, and the two best can meet only last."""
    slots = [0]
    while len(slots) < len(seeds):
        slots = [seed for slot in slots for seed in (slot, 2 * len(slots) - 1 - slot)]
    pairs = zip(slots[::2], slots[1::2])
    return [tuple(seeds[seed] for seed in pair if seed < len(seeds)) for pair in pairs]


def snake(seeds: list[str], size: int) -> list[Table]:
    """As few tables as can be, filled to and fro, so that they are about equally strong."""
    count = math.ceil(len(seeds) / size)
    tables: list[list[str]] = [[] for _ in range(count)]
    for place, name in enumerate(seeds):
        lap, step = divmod(place, count)
        tables[-1 - step if lap % 2 else step].append(name)
    return [tuple(table) for table in tables]


class Knockout(Format):
    seeds = slice(None)
    takes_more_deals = False  # they could change who went through
    shows = ("standings", "ratings")
    columns = ("rounds", "games", "share", "byes")

    def __init__(self, manifest: Manifest) -> None:
        super().__init__(manifest)
        self.own = own_keys(KnockoutKeys, manifest.settings)
        sides = max(2, min(self.sides.values()))
        # Format 1 has no such key, and its matches are of two.
        stated = "table_size" in (manifest.settings.model_extra or {})
        self.seats = min(self.own.table_size or sides, sides) if stated else 2
        self.playing = set(self._active())
        self.round = 0

    def carry_over(self, new: RunSettings) -> dict[str, Any]:
        if own_keys(KnockoutKeys, new).table_size is None:
            setattr(new, "table_size", self.seats)  # noqa: B010 (it is an extra field)
        return super().carry_over(new) | {"table_size": self.seats}

    def _bracket(self, field: list[str], first: bool) -> list[Table]:
        if self.seats > 2:
            return snake(sorted(field, key=self.entrants.index), self.seats)
        return first_round(field) if first else list(zip(field[::2], field[1::2]))

    def _places(self, table: Table, final: bool) -> int:
        """How many go through from a table."""
        return 1 if final else max(1, min(self.seats // 2, len(table) - 1))

    def _order(self, table: Table, share: Shares) -> list[str]:
        return sorted(
            table, key=lambda n: (n not in self.playing, -share.get(n, 0), self.entrants.index(n))
        )

    def _tied(self, table: Table, share: Shares, final: bool) -> bool:
        """Whether only seeding parts the last that goes through from the first that does not."""
        order, cut = list(map(share.get, self._order(table, share))), self._places(table, final)
        return cut < len(self.playing.intersection(table)) and order[cut - 1] == order[cut]

    def resume(self, reader: Reader) -> None:
        self.round = max((p.round for p in reader.pairings() if not p.won), default=0)
        self.stage = Round(self.round, len(self._matches()))

    def schedule(self, store: Store) -> Iterator[Block | Wait]:
        if any(pairing.won for pairing in store.pairings()):
            return
        bracket = [p.engines for p in store.pairings() if p.round == self.round]
        field = self.entrants
        while True:
            if not bracket:
                self.round += 1
                self.stage = Round(self.round, len(self._matches()))
                bracket = self._bracket(field, self.round == 1)
                store.save_pairings([Pairing(self.round, table) for table in bracket])
            final, share, deals = len(bracket) == 1, Shares(), self.deals
            while deals.stop <= len(self.deals) + self.own.tiebreak_deals:
                tied = [table for table in bracket if self._tied(table, share, final)]
                if not tied:
                    break
                tables = [tuple(name for name in table if name in self.playing) for table in tied]
                yield from self._blocks(self.round, tables, deals)
                yield Wait.FOR_ALL
                share = shares(store, self.round, deals.stop)
                deals = range(deals.stop, deals.stop + 1)
            field = [n for t in bracket for n in self._order(t, share)[: self._places(t, final)]]
            if final:
                store.save_pairings([Pairing(self.round + 1, tuple(field), won=True)])
                return
            bracket = []

    def _matches(self) -> list[list[Table]]:
        """Each round's tables, if the higher seeds always go through."""
        rounds = [self._bracket(self.entrants, True)]
        while len(rounds[-1]) > 1:
            field = [name for table in rounds[-1] for name in table[: self._places(table, False)]]
            rounds.append(self._bracket(field, False))
        return rounds

    def size(self) -> Size:
        rounds, extra = len(self._matches()), self.own.tiebreak_deals
        return super().size()._replace(rounds=rounds, tiebreak_deals=extra)

    def _games(self, label: str) -> int:
        sizes = [len(table) for tables in self._matches() for table in tables if table[1:]]
        return sum(self._games_in_deal(label, size) for size in sizes)

    def standings(self, reader: Reader, engines: list[str]) -> list[Standing]:
        scores, merits = Scores(), {}
        for number, pairings in by_round(reader.pairings()).items():
            scores.add_round(reader.deals_of_round(number), pairings)
            share = shares(reader, number)
            for pairing in pairings:
                if len(pairing.engines) == 1 and not pairing.won:
                    scores.add_bye(pairing.engines[0], 0)
                for place, name in enumerate(self._order(pairing.engines, share)):
                    # Those that went out in one round rank by their place at its larger tables.
                    merits[name] = (number, -place if self.seats > 2 else 0)
        return scores.placed(engines, lambda row: merits.get(row.engine, (0, 0)))

    def _decided(self, table: PlayedTable, later: set[str]) -> PlayedTable:
        """With those first that are among the `later` round's engines, and what decided that."""
        share = dict(zip(table.engines, table.shares))
        order = sorted(share, key=lambda name: (name not in later, -(share[name] or 0)))
        cut = len(later.intersection(order))
        shown = PlayedTable(order, list(map(share.get, order)), cut)
        if not 0 < cut < len(order):
            return shown
        last, first_out = share[order[cut - 1]] or 0, share[order[cut]] or 0
        if last <= first_out and order[cut] not in self.playing:
            return shown._replace(decided_by="withdrawal")
        return shown._replace(decided_by="seeding") if last == first_out else shown

    def summary(self, reader: Reader) -> RoundsSummary:
        drawn = by_round(reader.pairings())
        fields = {number: {n for p in own for n in p.engines} for number, own in drawn.items()}
        rounds = {
            number: [self._decided(table, fields.get(number + 1, set())) for table in tables]
            for number, tables in played_rounds(reader).items()
        }
        return RoundsSummary(rounds, next((p.engines[0] for p in reader.pairings() if p.won), None))
