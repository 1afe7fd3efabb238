"""A lasting rating list. Each version plays its games against the opponents that tell most.

A game tells most when its result is least certain. So opponents are drawn by how near they are on
a quick running estimate, and less often the more they have been met. The published ratings are
fitted to all games, as in any format.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from arena.config.format_keys import LadderKeys
from arena.errors import InputError
from arena.formats.base import BLOCK, Block, Format, Table, Wait, own_keys
from arena.formats.summary import Size
from arena.lazy import np
from arena.ratings.deals import Contest, Finish
from arena.referee.jobs import Job, Record
from arena.results.manifest import Manifest, RunSettings
from arena.results.reader import Reader
from arena.results.store import Store
from arena.rules.chance import derive

_TABLES_EACH = 40  # a version's games are spread over at least about so many tables
_LEAST_WEIGHT = 1e-9


class Ladder(Format):
    fewest_entrants = 0  # more may come
    default_deals = None
    has_versions = True
    shows = ("standings",)
    columns = ("elo", "low", "high", "games", "share")

    def __init__(self, manifest: Manifest) -> None:
        from arena.ratings.running import RunningRatings  # it loads numpy

        super().__init__(manifest)
        self.own = own_keys(LadderKeys, manifest.settings).ladder
        self.keeps_old_versions = self.own.versions == "all"
        self.quota = math.ceil(self.own.games / len(self.sides))  # in each label
        self.estimate = RunningRatings()
        self.planned = {label: Counter[str]() for label in self.sides}  # games, by engine
        self.next_deal: Counter[tuple[str, Table]] = Counter()
        self.in_play = 0  # games that are handed out
        self.dropped = False  # whether `planned` counts games that will never be stored

    def check(self, declared: bool = False) -> list[str]:
        if self.manifest.settings.deals:
            raise InputError("a ladder takes 'ladder: {games: N}' in place of 'deals'")
        return []

    def takes_latecomers(self) -> bool:
        return True

    def carry_over(self, new: RunSettings) -> dict[str, Any]:
        return super().carry_over(new) | own_keys(LadderKeys, new).model_dump()

    def _games_each(self, label: str) -> int:
        """How many games each engine at a table has in one deal."""
        return self._games_in_deal(label, 1)

    def _size(self, label: str, field: int) -> int:
        return min(max(2, self.sides[label]), field)

    def schedule(self, store: Store) -> Iterator[Block | Wait]:
        from arena.ratings.elo import Ratings  # it loads numpy

        ratings = Ratings(store.deals())
        self.estimate.start_from(ratings.engines, ratings.fit.strength, ratings.tally)
        yield from self._catch_up(store)
        rng = np.random.default_rng(int(derive(self.manifest.seed, "ladder", store.count()), 16))
        while True:
            revision = self.manifest.revision
            for block in self._tables(self._active(), rng):
                games = self._games_in_deal(block.label, len(block.table))
                self.in_play += len(block.deals) * games
                yield block
                if self.manifest.revision != revision:
                    break
            while self.open_ended and self.manifest.revision == revision and not self.dropped:
                self.stage = None if self.in_play else "waiting"
                yield Wait.A_WHILE
            self.stage = None
            if self.manifest.revision == revision:
                yield Wait.FOR_ALL
                if self.dropped:
                    yield from self._catch_up(store)
                elif self.manifest.revision == revision:
                    return

    def _catch_up(self, store: Store) -> Iterator[Block]:
        """With no game in play, count anew from the store, and finish the deals that have gaps."""
        self.planned = {label: Counter[str]() for label in self.sides}
        self.next_deal, self.dropped = Counter(), False
        for label, table, games, end in store.table_progress():
            self._book(label, table, end)
            missing = end * self._games_in_deal(label, len(table)) - games
            if missing and set(table).issubset(self._active()):
                self.in_play += missing
                yield Block(1, label, table, range(end), own_lines=True)
            elif missing:  # one has left, so the others are still due the unfinished deals
                unfinished = min(missing, end) * self._games_each(label)
                self.planned[label].subtract(dict.fromkeys(table, unfinished))

    def _book(self, label: str, table: Table, deals: int) -> range:
        first = self.next_deal[label, table]
        self.next_deal[label, table] += deals
        for name in table:
            self.planned[label][name] += deals * self._games_each(label)
        return range(first, first + deals)

    def _tables(self, field: list[str], rng: np.random.Generator) -> Iterator[Block]:
        """Tables for this field, each round the version that has the fewest games."""
        latest: dict[str, str] = {}
        for engine in self.manifest.engines:
            if not engine.excluded:
                self.estimate.add(engine.name, like=latest.get(engine.entrant))
            if not engine.problem:
                latest[engine.entrant] = engine.name
        labels, places = list(self.sides), self.estimate.places(field)
        planned = np.array([[self.planned[label][name] for name in field] for label in labels])
        while len(field) > 1 and planned.min() < self.quota:
            row, needy = divmod(int(planned.argmin()), len(field))
            label, each = labels[row], self._games_each(labels[row])
            weights = self.estimate.worth_meeting(places[needy], places) + _LEAST_WEIGHT
            weights[planned[row] < self.quota] *= 4  # their games are due anyway
            weights[needy] = 0
            # The largest of these scores are a weighted sample without replacement.
            scores = weights / rng.exponential(size=len(field))
            others = self._size(label, len(field)) - 1
            seats = [needy, *np.argpartition(-scores, others - 1)[:others]]
            due = math.ceil((self.quota - planned[row, needy]) / each)
            deals = min(due, BLOCK, max(1, self.quota // (each * _TABLES_EACH)))
            planned[row, seats] += deals * each
            table = tuple(sorted(field[seat] for seat in seats))
            self.estimate.note_meeting(places[seats])
            yield Block(1, label, table, self._book(label, table, deals), own_lines=True)

    def take(self, store: Store, records: Sequence[Record]) -> None:
        self.in_play -= len(records)
        contests, solo_deals = [], set()
        for record in records:
            spec = self.manifest.labels[record.job.label]
            if spec.side_count > 1:
                out = {spec.sides[forfeit.seat] for forfeit in record.forfeits}
                seats = zip(spec.sides, record.job.engines, record.ranks, record.scores)
                teams = {
                    side: Finish(n, rank, score, side in out) for side, n, rank, score in seats
                }
                contests.append(Contest(tuple(teams.values()), payoffs=spec.payoffs))
            else:
                solo_deals.add(record.job.slot[:2])
        contests += [deal.contests[0] for slot in solo_deals if (deal := store.deal(*slot))]
        self.estimate.take(pair for contest in contests for pair in contest.rated_pairs())

    def drop(self, jobs: Sequence[Job]) -> None:
        self.in_play -= len(jobs)
        self.dropped |= bool(jobs)

    def _wanted(self, label: str, field: int) -> int:
        """How many games a version's tables must play for it to have its quota."""
        deals = math.ceil(self.quota / self._games_each(label))
        return deals * self._games_in_deal(label, self._size(label, field))

    def _games_for(self, label: str, played: list[int]) -> int:
        """The fewest more games for a field whose tables have played so many for each engine.

        It counts games and not deals, since the other half of a begun deal is no whole deal.
        """
        size = self._size(label, len(played))
        if size < 2:
            return 0
        in_deal, wanted = self._games_in_deal(label, size), self._wanted(label, len(played))
        due = [max(0, wanted - games) for games in played]
        left = max(*due, math.ceil(sum(due) / size))
        return left if any(played) else math.ceil(left / in_deal) * in_deal

    def size(self) -> Size:
        played = [0] * len(self._active())
        return Size({label: self._games_for(label, played) for label in self.sides}, "at least")

    def _played(self, reader: Reader) -> dict[str, list[int]]:
        """By label, how many games each active version's tables have played."""
        played = {label: Counter[str]() for label in self.sides}
        for label, table, games, _ in reader.table_progress():
            played[label].update(dict.fromkeys(table, games))
        return {label: [games[name] for name in self._active()] for label, games in played.items()}

    def games_left(self, reader: Reader) -> int:
        return sum(self._games_for(*played) for played in self._played(reader).items())

    def unfinished(self, reader: Reader) -> list[str]:
        return [
            name
            for label, played in self._played(reader).items()
            for name, games in zip(self._active(), played)
            if games < self._wanted(label, len(played))
        ]
