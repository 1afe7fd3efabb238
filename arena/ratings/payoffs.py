"""Each engine's mean score in games whose aim is the score, with the deal as the unit of error."""

import math
from collections import defaultdict
from dataclasses import dataclass
from statistics import NormalDist, fmean
from typing import NamedTuple

from arena.ratings.deals import Deal, Finish

_Z = NormalDist().inv_cdf(0.975)


class Payoff(NamedTuple):
    engine: str
    label: str
    mean: float
    low: float
    high: float
    total: float
    games: int
    forfeits: int


@dataclass
class _Sample:
    """One engine's deals in one label, each as its mean score."""

    ends: tuple[float, float]
    games: int = 0
    total: float = 0.0
    forfeits: int = 0
    deals: int = 0  # those that repeat no other
    mean: float = 0.0  # of these
    squares: float = 0.0  # of their distances from that mean

    def add(self, games: list[list[Finish]], deal: Deal) -> None:
        """Each of the `games` has the engine's own sides. They share it, as they do its points."""
        scores = [sum(finish.score for finish in own) / len(own) for own in games]
        self.forfeits += deal.copies * sum(finish.forfeited for own in games for finish in own)
        self.games += deal.copies * len(scores)
        self.total += deal.copies * sum(scores)
        if deal.distinct:
            gap = fmean(scores) - self.mean
            self.squares += gap**2 * self.deals * deal.distinct / (self.deals + deal.distinct)
            self.deals += deal.distinct
            self.mean += gap * deal.distinct / self.deals

    def interval(self) -> tuple[float, float, float]:
        """The mean and its ends. Each end is worked out as if one more deal had gone to that
        extreme, since a small sample may well have missed a rare, large payoff."""
        mean, count, limits = self.total / self.games, self.deals + 1, []
        for sign, extreme in zip((-1, 1), self.ends):
            gap = extreme - mean
            squares = self.squares + gap**2 * self.deals / count
            limits.append(mean + gap / count + sign * _Z * math.sqrt(squares) / count)
        return mean, max(limits[0], self.ends[0]), min(limits[1], self.ends[1])


class MeanPayoffs:
    def __init__(self) -> None:
        # By opponent, where None stands for all; then by engine and label.
        self._samples: defaultdict[str | None, dict[tuple[str, str], _Sample]] = defaultdict(dict)
        self._sums: defaultdict[str, set[float]] = defaultdict(set)  # of a game's points, by label

    def add(self, deal: Deal) -> None:
        ends = deal.contests[0].payoffs
        if ends is None:
            return
        games: defaultdict[tuple[str, str | None], list[list[Finish]]] = defaultdict(list)
        for contest in deal.contests:
            engines = {finish.engine for finish in contest.finishes}
            for engine in engines:
                own = [finish for finish in contest.finishes if finish.engine == engine]
                for opponent in (None, *(() if contest.solo else engines - {engine})):
                    games[engine, opponent].append(own)
            fair = not (contest.solo or any(finish.forfeited for finish in contest.finishes))
            if fair and len(self._sums[deal.label]) < 2:
                self._sums[deal.label].add(round(sum(map(contest.points, contest.finishes)), 6))
        for (engine, opponent), played in games.items():
            samples = self._samples[opponent]
            samples.setdefault((engine, deal.label), _Sample(ends)).add(played, deal)

    def rows(self, opponent: str | None = None) -> list[Payoff]:
        """Over all games, or over those in which `opponent` had another side. The best is first."""
        rows = [
            Payoff(*key, *sample.interval(), sample.total, sample.games, sample.forfeits)
            for key, sample in self._samples.get(opponent, {}).items()
        ]
        return sorted(rows, key=lambda row: (-row.mean, row.engine))

    def general_sum(self) -> list[str]:
        """The labels in which the sides' scores did not always add up to the same."""
        return [label for label, sums in self._sums.items() if len(sums) > 1]
