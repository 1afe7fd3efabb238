"""The generalized sequential probability ratio test, after Michel Van den Bergh's method."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import NormalDist

from arena.errors import InputError

MODELS = ("normalized", "logistic")
_EMPTY_COUNT = 0.001
_ELO_PER_T = 800 / math.log(10)
_EDGE = 1e-3  # a mean score is kept this far from 0 and 1, so that its Elo is finite


@dataclass(frozen=True)
class Sprt:
    llr: float
    lower: float
    upper: float
    counts: list[int]
    verdict: str | None  # h0, h1, or None while the test goes on
    elo: float  # of the match, on the logistic scale, with its 95% interval
    elo_low: float
    elo_high: float
    los: float
    repeated: float = 0.0  # the share of deals that repeat an earlier one move for move
    course: list[float] = field(default_factory=list, repr=False)  # the ratio after each deal


def bounds(alpha: float, beta: float) -> tuple[float, float]:
    if not (alpha > 0 and beta > 0 and alpha + beta < 1):
        raise InputError("'alpha' and 'beta' must be above 0, and add up to less than 1")
    return math.log(beta / (1 - alpha)), math.log((1 - beta) / alpha)


def sprt(
    counts: Sequence[int],
    elo0: float = 0,
    elo1: float = 10,
    model: str = "normalized",
    alpha: float = 0.05,
    beta: float = 0.05,
) -> Sprt:
    """The test's state for 3 counts (losses, draws, wins) or 5 (pair totals), worst first.

    >>> round(sprt([80, 0, 120], elo0=0, elo1=20, model="logistic").llr, 2)
    1.97
    """
    if len(counts) not in (3, 5) or not all(0 <= count < math.inf for count in counts):
        raise InputError("'counts' must be 3 or 5 numbers, none of them negative")
    if model not in MODELS:
        raise InputError(f"'model' must be one of {', '.join(MODELS)}, not {model!r}")
    if not -math.inf < elo0 < elo1 < math.inf:
        raise InputError("'elo0' must be below 'elo1'")
    lower, upper = bounds(alpha, beta)
    ratio = log_likelihood_ratio(counts, elo0, elo1, model)
    verdict = "h1" if ratio >= upper else "h0" if ratio <= lower else None
    return Sprt(ratio, lower, upper, list(counts), verdict, *match_elo(counts))


def _sample(counts: Sequence[int]) -> tuple[float, list[float], list[float]]:
    """The sample's size, its possible scores, and the share of each."""
    padded = [count or _EMPTY_COUNT for count in counts]
    size = sum(padded)
    return size, [k / (len(counts) - 1) for k in range(len(counts))], [n / size for n in padded]


def _moments(scores: list[float], shares: list[float]) -> tuple[float, float]:
    mean = sum(share * score for share, score in zip(shares, scores))
    variance = sum(share * (score - mean) ** 2 for share, score in zip(shares, scores))
    return mean, math.sqrt(variance)


def _elo(score: float) -> float:
    score = min(max(score, _EDGE), 1 - _EDGE)
    return 400 * math.log10(score / (1 - score))


def match_elo(counts: Sequence[int], distinct: float = 1) -> tuple[float, float, float, float]:
    """Elo, its interval and LOS, when only the share `distinct` of the samples is news."""
    size, scores, shares = _sample(counts)
    size *= distinct
    mean, deviation = _moments(scores, shares)
    error = deviation / math.sqrt(size)
    reach = NormalDist().inv_cdf(0.975) * error
    if sum(count > 0 for count in counts) < 2:
        reach = max(reach, 3 / size * max(mean, 1 - mean))  # no spread seen: the rule of three
    return _elo(mean), _elo(mean - reach), _elo(mean + reach), NormalDist(0.5, error).cdf(mean)


def _tilt(shares: list[float], offsets: list[float]) -> list[float] | None:
    """The likeliest distribution under which `offsets` have a mean of 0, if there is one."""
    if min(offsets) >= 0 or max(offsets) <= 0:
        return None
    low, high, slope = -1 / max(offsets), -1 / min(offsets), 0.0
    for _ in range(100):  # Newton's method, kept inside a shrinking bracket
        if min(1 + slope * offset for offset in offsets) <= 0:
            return None
        terms = [offset / (1 + slope * offset) for offset in offsets]
        mean = sum(share * term for share, term in zip(shares, terms))
        step = mean / sum(share * term * term for share, term in zip(shares, terms))
        if abs(mean) < 1e-12 or high - low < 1e-15:
            break
        low, high = (slope, high) if mean > 0 else (low, slope)
        slope = slope + step if low < slope + step < high else (low + high) / 2
    return [share / (1 + slope * offset) for share, offset in zip(shares, offsets)]


def _with_mean(scores: list[float], shares: list[float], elo: float) -> list[float] | None:
    mean = 1 / (1 + 10 ** (-min(max(elo, -2000), 2000) / 400))
    return _tilt(shares, [score - mean for score in scores])


def _with_t_value(scores: list[float], shares: list[float], t: float) -> list[float] | None:
    """The likeliest distribution whose mean lies `t` deviations above a half."""
    guess = [1 / len(scores)] * len(scores)
    for _ in range(30):
        mean, deviation = _moments(scores, guess)
        if deviation < 1e-9:
            return None
        bends = [t * deviation * (1 + ((score - mean) / deviation) ** 2) / 2 for score in scores]
        better = _tilt(shares, [score - 0.5 - bend for score, bend in zip(scores, bends)])
        if better is None or max(abs(new - old) for new, old in zip(better, guess)) < 1e-9:
            return better
        guess = better
    return guess


def log_likelihood_ratio(counts: Sequence[int], elo0: float, elo1: float, model: str) -> float:
    if not any(counts):
        return 0.0
    size, scores, shares = _sample(counts)
    scale = math.sqrt((len(counts) - 1) / 2) / _ELO_PER_T
    t0, t1 = (min(max(elo, -1e6), 1e6) * scale for elo in (elo0, elo1))
    if model == "logistic":
        null, alternative = (_with_mean(scores, shares, elo) for elo in (elo0, elo1))
    else:
        null, alternative = (_with_t_value(scores, shares, t) for t in (t0, t1))
    if null and alternative:
        return size * sum(s * math.log(a / n) for s, a, n in zip(shares, alternative, null))
    # Bounds too far out for the exact fit get its normal approximation.
    mean, deviation = _moments(scores, shares)
    t = (mean - 0.5) / deviation
    return size / 2 * math.log((1 + (t - t0) ** 2) / (1 + (t - t1) ** 2))
