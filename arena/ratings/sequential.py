"""The state of a sequential probability ratio test, and the Elo of its match."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import NormalDist
from typing import Any

from arena.errors import InputError
from arena.ratings.likelihood import ELO_PER_T, Sample, log_likelihood_ratio, moments, sample

MODELS = ("normalized", "logistic")
_Z = NormalDist().inv_cdf(0.975)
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
    nelo: float = 0.0  # normalized Elo, with its 95% interval
    nelo_low: float = 0.0
    nelo_high: float = 0.0
    wins: int = 0  # of a run's first engine, against each side of the other
    draws: int = 0
    losses: int = 0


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
    repeated: float = 0.0,
) -> Sprt:
    """The test's state for 3 counts (losses, draws, wins) or 5 (pair totals), worst first.

    The share `repeated` of the samples are copies of others, and add no evidence.

    >>> round(sprt([80, 0, 120], elo0=0, elo1=20, model="logistic").llr, 2)
    1.97
    """
    if len(counts) not in (3, 5) or not all(0 <= count < math.inf for count in counts):
        raise InputError("'counts' must be 3 or 5 numbers, none of them negative")
    if model not in MODELS:
        raise InputError(f"'model' must be one of {', '.join(MODELS)}, not {model!r}")
    if not -math.inf < elo0 < elo1 < math.inf:
        raise InputError("'elo0' must be below 'elo1'")
    if not 0 <= repeated < 1:
        raise InputError("'repeated' must be a share, from 0 and below 1")
    ratio = (1 - repeated) * log_likelihood_ratio(counts, elo0, elo1, model)
    return state_of(sample(counts), ratio, list(counts), bounds(alpha, beta), repeated)


def state_of(
    taken: Sample, ratio: float, counts: list[int], ends: tuple[float, float], repeated: float
) -> Sprt:
    """A test's state at this ratio. A game with payoffs has no `counts`."""
    verdict = "h1" if ratio >= ends[1] else "h0" if ratio <= ends[0] else None
    return Sprt(ratio, *ends, counts, verdict, repeated=repeated, **_estimate(taken, 1 - repeated))


def _elo(score: float) -> float:
    score = min(max(score, _EDGE), 1 - _EDGE)
    return 400 * math.log10(score / (1 - score))


def _estimate(taken: Sample, distinct: float) -> dict[str, Any]:
    """The match's Elo, intervals and LOS, when only the share `distinct` of the samples is new."""
    size, scores, shares, games = taken
    size *= distinct
    mean, deviation = moments(scores, shares)
    # A few samples may show next to no spread. Then the rule of three sets the interval.
    reach = max(_Z * deviation / math.sqrt(size), 3 / size * max(mean, 1 - mean))
    # Normalized Elo is in units of the spread, which is taken to be what the interval implies.
    unit = reach / _Z * math.sqrt(size * games) / ELO_PER_T
    return {
        "elo": _elo(mean),
        "elo_low": _elo(mean - reach),
        "elo_high": _elo(mean + reach),
        "los": NormalDist(0.5, reach / _Z).cdf(mean),
        "nelo": (mean - 0.5) / unit,
        "nelo_low": (mean - reach - 0.5) / unit,
        "nelo_high": (mean + reach - 0.5) / unit,
    }
