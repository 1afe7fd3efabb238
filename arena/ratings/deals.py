"""Results as the statistics see them: deals, made of contests, made of pairs of sides."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

from arena.rules.outcome import payoff_points

PAYOFF_COLUMNS = ("min_score", "max_score")  # of a frame that has games with payoffs


class Finish(NamedTuple):
    """How one side did in one game."""

    engine: str
    rank: float
    score: float = 0
    forfeited: bool = False


class Contest(NamedTuple):
    """Sides that are compared with each other: those of a game, or those that played one deal
    without an opponent."""

    finishes: tuple[Finish, ...]
    solo: bool = False
    payoffs: tuple[float, float] | None = None  # the lowest and highest score, if it is the aim

    def result(self, one: Finish, other: Finish) -> float:
        """1 if `one` did better, a half for a tie, 0 if it did worse.

        With payoffs it is a half, plus half the lead in points. A forfeit is the whole loss.
        """
        if self.payoffs:
            lead = other.forfeited - one.forfeited or self.points(one) - self.points(other)
            return 0.5 + lead / 2
        first, second = (0, one.rank, 0.0), (0, other.rank, 0.0)
        if self.solo:
            first, second = ((int(f.forfeited), f.rank, -f.score) for f in (one, other))
        return 1.0 if first < second else 0.5 if first == second else 0.0

    def points(self, finish: Finish) -> float:
        """The share of the other sides that this one beat, a tie counting half; or with payoffs,
        its score on a scale from 0 to 1."""
        if self.payoffs:
            return 0.0 if finish.forfeited else payoff_points(finish.score, self.payoffs)
        others = len(self.finishes) - 1
        if not others:
            return 0.5
        return (sum(self.result(finish, other) for other in self.finishes) - 0.5) / others

    def meetings(self) -> Iterator[tuple[Finish, Finish, float]]:
        """Every two sides of different engines, with the first one's result."""
        for one, other in combinations(self.finishes, 2):
            if one.engine != other.engine:
                yield one, other, self.result(one, other)

    def rated_pairs(self) -> Iterator[tuple[str, str, float]]:
        """The meetings that count. Two losers of one game did not draw with each other."""
        for one, other, result in self.meetings():
            if result != 0.5 or self.solo or self.payoffs or one.rank <= 1:
                yield one.engine, other.engine, result


class Deal(NamedTuple):
    """Games that share their luck. One value stands for all deals with the same results."""

    label: str
    contests: tuple[Contest, ...]
    copies: int = 1
    distinct: int = 1  # how many of the copies are evidence; the others are repeats
    round: int = 1

    def games(self) -> int:
        return sum(len(contest.finishes) if contest.solo else 1 for contest in self.contests)

    def share(self, engine: str) -> float:
        """An engine's mean result against the others, over the pairs that count."""
        results = [
            result if one == engine else 1 - result
            for contest in self.contests
            for one, other, result in contest.rated_pairs()
            if engine in (one, other)
        ]
        return sum(results) / len(results) if results else 0.5


def varies(games: Iterable[tuple[Hashable, int]], earlier: dict[Hashable, int]) -> bool:
    """Whether two games had the same start and different moves. Each is a start and a fingerprint.

    Engines that do this draw each game anew, so even equal deals of theirs are evidence.
    The games are added to `earlier`.
    """
    return any(earlier.setdefault(start, moves) != moves for start, moves in games)
