"""The first engine against the second, until the sequential test has its verdict."""

import dataclasses
import math
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Literal

from arena.config.format_keys import SprtKeys
from arena.errors import InputError
from arena.formats.base import Block, Format, own_keys
from arena.formats.in_order import DealsInOrder
from arena.formats.summary import Ratio, Size, SprtSummary
from arena.ratings import likelihood
from arena.ratings.deals import Deal, varies
from arena.ratings.sequential import Sprt, bounds, state_of
from arena.referee.jobs import Record
from arena.results.manifest import Manifest
from arena.results.reader import NumberedDeal, Reader
from arena.results.store import Store

MOST_REPEATS = 50  # of earlier deals, in a row; then no new ones are to be had
_FEW_LINES = 500


def stretched(shares: Mapping[float, float]) -> Mapping[float, float]:
    """The same deals, as if the range of scores were at most twice the largest lead so far."""
    stretch = 0.25 / (max((abs(share - 0.5) for share in shares), default=0) or 1)
    return {0.5 + (s - 0.5) * stretch: n for s, n in shares.items()} if stretch > 1 else shares


def payoff_ratio(
    shares: Mapping[float, float], games: int, elo0: float, elo1: float, model: str
) -> float:
    """The log-likelihood ratio where the score is the aim.

    The plain ratio allows for extreme scores that have not come up yet. Where the stakes are
    small, that favours the normalized bound nearer 0, and so it counts only as far as the ratio
    at the deals' own scale agrees.
    """
    ratio = likelihood.ratio_of_shares(shares, games, elo0, elo1, model)
    if model == "logistic" or (own := stretched(shares)) is shares:
        return ratio
    return sorted([0.0, ratio, likelihood.ratio_of_shares(own, games, elo0, elo1, model)])[1]


class Evidence:
    """Counts one label's deals. Equal ones count once, until the engines are seen to vary."""

    def __init__(self) -> None:
        self.deals, self.traces, self.varied = 0, set[int](), False
        self.games: dict[Hashable, int] = {}
        self.looked = 0  # at the games of so many deals

    def add(self, reader: Reader, found: NumberedDeal) -> None:
        self.deals += 1
        self.traces.add(found.trace)
        if self.distinct() < self.deals:
            # Deals that were played ahead must not count, or the test would depend on its workers.
            unseen, self.looked = range(self.looked, found.number + 1), found.number + 1
            self.varied = varies(reader.starts(found.table, unseen), self.games)

    def distinct(self) -> int:
        return self.deals if self.varied else len(self.traces)


class SprtMatch(Format):
    default_deals = None
    seeds = slice(None)
    shows = ()  # a table of ratings would give a second figure for the one gap

    def __init__(self, manifest: Manifest) -> None:
        super().__init__(manifest)
        self.test = own_keys(SprtKeys, manifest.settings).sprt
        self.lower, self.upper = bounds(self.test.alpha, self.test.beta)
        self.in_order = DealsInOrder({label: self._games_in_deal(label, 2) for label in self.sides})
        most = max(self.sides.values())
        self.games_in_sample = 2 if most > 2 or (most == 2 and manifest.settings.rotate) else 1
        self.counts = [0] * (2 * self.games_in_sample + 1)
        self.shares: Counter[float] = Counter()  # finer counts, for payoffs
        self.results: Counter[int] = Counter()  # of the patch: 1 ahead, 0 level, -1 behind
        self.evidence = {label: Evidence() for label in self.sides}
        self.repeats_in_a_row = 0
        self.course: list[float] = []
        self.ratio = 0.0  # after the last deal
        self.stage = Ratio(0, self.lower, self.upper)

    def check(self, declared: bool = False) -> list[str]:
        if len(self.entrants) != 2:
            raise InputError("an sprt takes exactly two engines: the patch, then its baseline")
        found = []
        sides = [e for e in self.manifest.engines if declared and not e.excluded]
        if len(sides) == 2 and len({(e.program_hash(), e.how_it_is_run()) for e in sides}) == 1:
            hint = ". A revision has no uncommitted changes" if sides[0].commit else ""
            found.append(f"{sides[0].name} and {sides[1].name} are the same program{hint}")
        for label, spec in self.manifest.labels.items():
            size = spec.book.lines if spec.book else 0
            if not spec.chance and (spec.openings is None or 0 < size < _FEW_LINES):
                cause = f"its book has only {size} lines" if size else "it has no openings"
                found.append(
                    f"{label}: {cause}, so deterministic bots will repeat their games. Repeats are "
                    "no evidence, and the test stops without a verdict if it runs out of new deals"
                )
        return found

    def schedule(self, store: Store) -> Iterator[Block]:
        return self._blocks(1, [tuple(self.entrants)], self.deals)

    def resume(self, reader: Reader) -> None:
        for deals in self.in_order.take(reader):
            known = self._distinct()
            for found in deals:
                self._count(found.deal)
                self.evidence[found.deal.label].add(reader, found)
            self.repeats_in_a_row = 0 if self._distinct() > known else self.repeats_in_a_row + 1
            self.ratio = (1 - self._repeated()) * self._ratio()
            self.course.append(self.ratio)
            self.stage = Ratio(self.ratio, self.lower, self.upper)
            decided = not self.lower < self.ratio < self.upper
            self.finished = decided or self.repeats_in_a_row >= MOST_REPEATS
            if self.finished:
                return

    def take(self, store: Store, records: Sequence[Record]) -> None:
        self.resume(store)
        if self.finished:
            store.drop_deals_from(len(self.course))  # or the run would depend on its workers

    def _ratio(self) -> float:
        hypotheses = self.test.elo0, self.test.elo1, self.test.model
        if self.manifest.has_payoffs:
            return payoff_ratio(self.shares, self.games_in_sample, *hypotheses)
        return likelihood.log_likelihood_ratio(self.counts, *hypotheses)

    def _count(self, deal: Deal) -> None:
        """In the nearest of the counts. With more than two sides, a halfway share goes inwards."""
        patch, middle = self.entrants[0], self.games_in_sample
        share = deal.share(patch)
        lead = (share - 0.5) * 2 * middle
        self.counts[middle + int(math.copysign(math.ceil(abs(lead) - 0.5 - 1e-9), lead))] += 1
        if self.manifest.has_payoffs:
            self.shares.update(likelihood.levels(share))
        for contest in deal.contests:
            for one, _, result in contest.rated_pairs():
                ahead = (result > 0.5) - (result < 0.5)
                self.results[ahead if one == patch else -ahead] += 1

    def _distinct(self) -> int:
        return sum(evidence.distinct() for evidence in self.evidence.values())

    def _repeated(self) -> float:
        return 1 - self._distinct() / sum(self.counts) if any(self.counts) else 0.0

    def state(self) -> Sprt:
        taken, counts = likelihood.sample(self.counts), list(self.counts)
        if self.manifest.has_payoffs:
            taken, counts = likelihood.sample_of_levels(self.shares, self.games_in_sample), []
        state = state_of(taken, self.ratio, counts, (self.lower, self.upper), self._repeated())
        return dataclasses.replace(
            state,
            verdict=None if self.manifest.mixed else state.verdict,
            course=self.course,
            wins=self.results[1],
            draws=self.results[0],
            losses=self.results[-1],
        )

    def size(self) -> Size:
        deals, games = self.manifest.settings.deals, self.in_order.games_in_deal
        return Size({label: deals and deals * games[label] for label in games}, "at most")

    def _given_up(self) -> Literal["changed", "repeats", "cap"] | None:
        if self.manifest.mixed:
            return "changed"
        if not self.lower < self.ratio < self.upper:
            return None
        capped = len(self.course) >= self.deals.stop
        return "repeats" if self.finished else "cap" if capped else None

    def summary(self, reader: Reader) -> SprtSummary:
        patch, baseline = self.entrants
        times = {e.name: e.settings.time for e in self.manifest.engines if e.settings.time}
        commits = {e.name: e.commit for e in self.manifest.engines if e.commit}
        return SprtSummary(
            patch,
            baseline,
            self.test,
            self.state(),
            self._distinct(),
            self._given_up(),
            times,
            commits,
        )
