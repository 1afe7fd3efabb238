"""Each round seats engines of like score that have not met."""

import math
from collections import Counter
from collections.abc import Iterator
from statistics import fmean
from typing import Any

from arena.config.format_keys import SwissKeys
from arena.formats.base import Block, Format, Table, Wait, by_round, own_keys, played_rounds
from arena.formats.pairing import pair_round
from arena.formats.summary import Round, RoundsSummary, Size
from arena.ratings.standings import BYE_SCORE, Pairing, Scores, Standing
from arena.results.manifest import Manifest, RunSettings
from arena.results.reader import Reader
from arena.results.store import Store
from arena.rules.chance import derive


def _merit(row: Standing) -> tuple[float, ...]:
    return row.score, row.buchholz, row.sonneborn_berger


class Swiss(Format):
    shows = ("standings", "ratings")
    columns = ("score", "buchholz", "sonneborn_berger", "byes")

    def __init__(self, manifest: Manifest) -> None:
        super().__init__(manifest)
        self.seats = max(2, min(*self.sides.values(), len(self._active())))
        stated = own_keys(SwissKeys, manifest.settings).rounds
        self.rounds = stated or math.ceil(math.log2(max(2, len(self.entrants))))

    def takes_latecomers(self) -> bool:
        return True  # they join the next round that is drawn, with no points

    def carry_over(self, new: RunSettings) -> dict[str, Any]:
        needed, rounds = super().carry_over(new), own_keys(SwissKeys, new).rounds
        return needed | {"rounds": rounds} if rounds and rounds >= self.rounds else needed

    def resume(self, reader: Reader) -> None:
        self.stage = Round(max((p.round for p in reader.pairings()), default=0), self.rounds)

    def schedule(self, store: Store) -> Iterator[Block | Wait]:
        field = sorted(self._active(), key=lambda name: derive(self.manifest.seed, "lot", name))
        stored, scores, earlier = by_round(store.pairings()), Scores(), Counter[Table]()
        for number in range(1, self.rounds + 1):
            self.stage, pairings = Round(number, self.rounds), stored.get(number)
            if pairings is None:
                if len(field) < 2:
                    return
                standing = {row.engine: row.score for row in scores.placed(field, _merit)}
                tables = pair_round(standing, earlier, self.seats)
                pairings = [Pairing(number, table) for table in tables]
                store.save_pairings(pairings)
            playing = [pairing.engines for pairing in pairings if len(pairing.engines) > 1]
            yield from self._blocks(number, playing, self.deals)
            yield Wait.FOR_ALL
            self._score(scores, store, pairings)
            earlier.update(pairing.engines for pairing in pairings)

    def _score(self, scores: Scores, reader: Reader, pairings: list[Pairing]) -> None:
        tally = scores.add_round(reader.deals_of_round(pairings[0].round), pairings)
        gone = {engine.name for engine in self.manifest.engines if engine.withdrawn}
        opponents = max(2, *(len(pairing.engines) for pairing in pairings)) - 1
        # With payoffs an even result need not be a half, so a bye gets the round's mean.
        worth = BYE_SCORE
        if self.manifest.has_payoffs and tally.games:
            worth = fmean(map(tally.share, tally.games))
        for pairing in pairings:
            for name in pairing.engines:
                # A table that a withdrawal broke up before it played is a bye for the others.
                stood_up = name not in gone and not gone.isdisjoint(pairing.engines)
                if len(pairing.engines) == 1 or (stood_up and not tally.games[name]):
                    scores.add_bye(name, opponents)
                    scores.score[name] += worth - BYE_SCORE

    def size(self) -> Size:
        return super().size()._replace(rounds=self.rounds)

    def _games(self, label: str) -> int:
        tables = self.rounds * (len(self._active()) // self.seats)
        return tables * self._games_in_deal(label, self.seats)

    def games_left(self, reader: Reader) -> int:
        drawn, active = by_round(reader.pairings()), set(self._active())
        tables = [p.engines for pairings in drawn.values() for p in pairings if p.engines[1:]]
        sizes = [len(table) for table in tables if active.issuperset(table)]
        sizes += [self.seats] * ((self.rounds - len(drawn)) * (len(active) // self.seats))
        games = sum(self._games_in_deal(label, size) for label in self.sides for size in sizes)
        done = sum(row[2] for row in reader.table_progress() if active.issuperset(row[1]))
        return max(0, games * len(self.deals) - done)

    def standings(self, reader: Reader, engines: list[str]) -> list[Standing]:
        scores = Scores()
        for pairings in by_round(reader.pairings()).values():
            self._score(scores, reader, pairings)
        return scores.placed(engines, _merit)

    def summary(self, reader: Reader) -> RoundsSummary:
        return RoundsSummary(played_rounds(reader))
