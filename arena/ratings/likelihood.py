"""The log-likelihood ratio of the generalized SPRT, after Michel Van den Bergh's method.

Under each hypothesis it takes the likeliest distribution of results that fits the hypothesis.
"""

import functools
import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

MAX_ELO = 2000  # a bound further out is taken as this one
ELO_PER_T = 800 / math.log(10)
_EMPTY_COUNT = 0.001
_MILD_T = 0.3
_GRID = 24
_STEPS = 8  # levels of a score for each doubling of its distance from a half
_NEAREST = 2.0**-14  # level to a half


class Sample(NamedTuple):
    size: float
    scores: list[float]  # that are possible, from 0 to 1
    shares: list[float]  # of each score
    games: float  # that each score is the mean of


def sample(counts: Sequence[float]) -> Sample:
    """From the counts of evenly spaced scores."""
    padded, top = [count or _EMPTY_COUNT for count in counts], len(counts) - 1
    size = sum(padded)
    return Sample(size, [k / top for k in range(top + 1)], [n / size for n in padded], top / 2)


def sample_of_levels(counts: Mapping[float, float], games: int) -> Sample:
    """From the counts of any scores. The extremes stay possible, even if they never came up."""
    padded = {0.0: _EMPTY_COUNT, 1.0: _EMPTY_COUNT, **counts}
    size = sum(padded.values())
    return Sample(size, list(padded), [count / size for count in padded.values()], games)


def levels(score: float) -> dict[float, float]:
    """A score as one count, shared between the two nearest of about 200 levels.

    That keeps its mean, and adds under 0.4% to its squared distance from a half. So a test of
    real scores costs the same for each deal, however long it runs.
    """
    lead = score - 0.5
    step = max(_NEAREST, math.ldexp(0.5 / _STEPS, math.frexp(lead)[1]))
    below, part = divmod(round(lead / step, 9), 1)
    parts = {0.5 + below * step: 1 - part, 0.5 + (below + 1) * step: part}
    return {level: count for level, count in parts.items() if count}


def moments(scores: list[float], shares: list[float]) -> tuple[float, float]:
    """The mean and the standard deviation."""
    mean = sum(share * score for share, score in zip(shares, scores))
    variance = sum(share * (score - mean) ** 2 for share, score in zip(shares, scores))
    return mean, math.sqrt(variance)


def _slope(shares: list[float], offsets: list[float]) -> float:
    """Shares divided by `1 + slope * offset` are the likeliest whose offsets have a mean of 0."""
    low, high, slope = -(1 - 1e-15) / max(offsets), -(1 - 1e-15) / min(offsets), 0.0
    for _ in range(100):  # Newton's method, kept inside a shrinking bracket
        terms = [offset / (1 + slope * offset) for offset in offsets]
        mean = sum(share * term for share, term in zip(shares, terms))
        if abs(mean) < 1e-12 or high - low < 1e-13 * abs(slope):
            break
        step = mean / sum(share * term * term for share, term in zip(shares, terms))
        low, high = (slope, high) if mean > 0 else (low, slope)
        slope = slope + step if low < slope + step < high else (low + high) / 2
    return slope


def _cost(shares: list[float], offsets: list[float], sign: float) -> float:
    """The likelihood that is lost by having the offsets' mean at 0, or on the side of `sign`."""
    if sign * sum(share * offset for share, offset in zip(shares, offsets)) > 0:
        return 0.0
    if min(offsets) >= 0 or max(offsets) <= 0:
        return math.inf
    slope = _slope(shares, offsets)
    return sum(share * math.log1p(slope * offset) for share, offset in zip(shares, offsets))


def _t_offsets(scores: list[float], t: float, deviation: float) -> list[float]:
    """Their mean is 0 for a distribution with this deviation and a mean `t` of them above a
    half."""
    mean = 0.5 + t * deviation
    return [s - 0.5 - t * (deviation + (s - mean) ** 2 / deviation) / 2 for s in scores]


def _minimum(function: Callable[[float], float], low: float, high: float) -> float:
    """The least value: a golden-section search round each dip of a coarse grid."""
    places = [low + (high - low) * step / _GRID for step in range(-1, _GRID + 2)]
    values, shrink = list(map(function, places)), (math.sqrt(5) - 1) / 2
    least = min(values)
    for step in range(1, _GRID + 2):
        is_dip = values[step - 1] >= values[step] <= values[step + 1]
        if is_dip and 0 < abs(values[step]) < math.inf:
            left, right = places[step - 1], places[step + 1]
            inner = right - shrink * (right - left)
            value = function(inner)
            for _ in range(24):
                other = left + right - inner
                if (found := function(other)) < value:
                    inner, other, value = other, inner, found
                left, right = (other, right) if other < inner else (left, other)
            least = min(least, value)
    return least


def cost_of_far_t(scores: list[float], shares: list[float], t: float) -> float:
    """The likelihood that is lost by a t-value of `t`, searching over the fitted deviation.

    Each deviation gives a linear bound. A t-value nearer 0 than the sample's must keep to all of
    them, and one further out needs only to pass one.
    """
    mean, deviation = moments(scores, shares)
    sign = math.copysign(1, t - (mean - 0.5) / deviation)
    flip = 1 if sign * t > 0 else -1

    def cost(log_deviation: float) -> float:
        return flip * _cost(shares, _t_offsets(scores, t, math.exp(log_deviation)), sign)

    widest = 0.5 / math.sqrt(1 + t * t)  # that of a game without draws
    return flip * _minimum(cost, math.log(min(widest / 60, deviation)), math.log(widest))


def cost_of_mild_t(scores: list[float], shares: list[float], t: float) -> float:
    fitted = [1 / len(scores)] * len(scores)
    for _ in range(50):
        mean, deviation = moments(scores, fitted)
        offsets = [s - 0.5 - t * (deviation + (s - mean) ** 2 / deviation) / 2 for s in scores]
        slope = _slope(shares, offsets)
        better = [share / (1 + slope * offset) for share, offset in zip(shares, offsets)]
        change, fitted = max(abs(new - old) for new, old in zip(better, fitted)), better
        if change < 1e-9:
            break
    return sum(share * math.log(share / fit) for share, fit in zip(shares, fitted))


def _cost_of(taken: Sample, elo: float, model: str) -> float:
    scores, shares, elo = taken.scores, taken.shares, min(max(elo, -MAX_ELO), MAX_ELO)
    if model == "logistic":
        mean = 1 / (1 + 10 ** (-elo / 400))
        return _cost(shares, [score - mean for score in scores], 0)
    t = elo * math.sqrt(taken.games) / ELO_PER_T
    # Plain iteration is ten times as quick, but with far bounds or next to no spread it can settle
    # on a fit that is not the likeliest.
    spread = moments(scores, shares)[1]
    mild = abs(t) <= min(_MILD_T, max(min(0.1, 4 * spread), 2 * spread))
    return (cost_of_mild_t if mild else cost_of_far_t)(scores, shares, t)


def _ratio(taken: Sample, elo0: float, elo1: float, model: str) -> float:
    return taken.size * (_cost_of(taken, elo0, model) - _cost_of(taken, elo1, model))


@functools.lru_cache(10_000)
def _ratio_of_counts(counts: tuple[float, ...], elo0: float, elo1: float, model: str) -> float:
    return _ratio(sample(counts), elo0, elo1, model)


def log_likelihood_ratio(counts: Sequence[float], elo0: float, elo1: float, model: str) -> float:
    return _ratio_of_counts(tuple(counts), elo0, elo1, model) if any(counts) else 0.0


def ratio_of_shares(
    shares: Mapping[float, float], games_in_deal: int, elo0: float, elo1: float, model: str
) -> float:
    """The same for a game with payoffs. `shares` adds up the `levels` of each deal's share."""
    return _ratio(sample_of_levels(shares, games_in_deal), elo0, elo1, model) if shares else 0.0
