"""How sure a place is, and how well an entrant did against a baseline.

A range of places leaves out only the rivals that are surely ahead or surely behind. Each entrant's
comparisons share its 5% of doubt among them, so the range holds its true place 95 times in 100.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from arena.ratings.deals import Contest, Deal, Finish
from arena.ratings.elo import Ratings
from arena.ratings.payoffs import MeanPayoffs, Payoff
from arena.ratings.tally import Tally

Ahead = NDArray[np.bool_]  # whether each row is surely stronger than each column
_NORMAL = NormalDist()


def _z(entrants: int) -> float:
    """How many standard errors make a lead sure."""
    return _NORMAL.inv_cdf(1 - 0.025 / max(1, entrants - 1))


def ahead_by_rating(ratings: Ratings, names: Sequence[str]) -> Ahead:
    index, errors = {name: n for n, name in enumerate(ratings.engines)}, ratings.fit.errors
    some, z = np.array([index[name] for name in names], np.intp), _z(len(names))
    # An error that is estimated from few deals may be too small, as Student's t allows for.
    sure = [_NORMAL.cdf(z + 2 * z**3 / max(1, deals)) for deals in errors.deals[some]]
    return np.asarray(errors.superiority_among(some) > np.maximum.outer(sure, sure))


def ahead_by_share(
    deals: Iterable[Deal], names: Sequence[str], shares: Sequence[float], games: Sequence[int]
) -> Ahead:
    """By points per game, with the deal as the unit of error."""
    index = {name: number for number, name in enumerate(names)}
    covariance, distinct = np.zeros((len(names), len(names))), np.zeros(len(names))
    for deal in deals:
        tally = Tally()
        tally.add(deal)
        own = {index[name]: name for name in tally.games if name in index}
        surplus = [
            (tally.points[n] - tally.games[n] * shares[i]) / games[i] for i, n in own.items()
        ]
        covariance[np.ix_([*own], [*own])] += np.outer(surplus, surplus) / max(1, deal.distinct)
        distinct[[*own]] += deal.distinct
    z, variance = _z(len(names)), covariance.diagonal()
    # As in Wilson's interval, since a few deals that all end alike show no spread.
    step = 1 / np.maximum(distinct, 0.5)
    padding = (z * np.add.outer(step, step)) ** 2 / 2
    error = np.sqrt(np.add.outer(variance, variance) - 2 * covariance + padding)
    return np.asarray(np.subtract.outer(shares, shares) > z * error)


def place_ranges(places: Sequence[int], ahead: Ahead) -> tuple[list[int], list[int]]:
    """Each one's best and worst place. A lead counts only where the places agree with it, so a
    range holds its place even in a format where the stronger may come behind."""
    sure = ahead & np.less.outer(places, places)
    return (1 + sure.sum(axis=0)).tolist(), (len(places) - sure.sum(axis=1)).tolist()


def against_baselines(deals: Iterable[Deal], baselines: Collection[str]) -> list[Payoff]:
    """Each entrant's share of the points, with its interval. The label is the baseline's name."""
    means = MeanPayoffs()
    for deal in deals:
        shares: defaultdict[tuple[str, str], list[Contest]] = defaultdict(list)
        for contest in deal.contests:
            for rival in {f.engine: f for f in contest.finishes if f.engine in baselines}.values():
                for own in (f for f in contest.finishes if f.engine not in baselines):
                    share = contest.result(own, rival) if contest.solo else contest.points(own)
                    # A share is a payoff between 0 and 1, and gets the same kind of interval.
                    as_payoff = Contest((Finish(own.engine, 1, share),), True, (0, 1))
                    shares[own.engine, rival.engine].append(as_payoff)
        for (_, baseline), contests in shares.items():
            means.add(deal._replace(label=baseline, contests=tuple(contests)))
    return means.rows()
