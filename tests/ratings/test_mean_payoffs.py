import random
import sys
from collections import Counter

import pytest
from harness import ROOT

from arena.ratings.deals import Contest, Deal, Finish
from arena.ratings.elo import Ratings
from arena.ratings.likelihood import levels, log_likelihood_ratio, ratio_of_shares

sys.path.append(str(ROOT / "benchmarks"))
import calibration

pytestmark = pytest.mark.once


def deal(one, other, copies=1, ends=(-10, 10)):
    finishes = (Finish("a", 1 + (one < other), one), Finish("b", 1 + (other < one), other))
    return Deal("", (Contest(finishes, payoffs=ends),), copies, copies)


def test_many_small_wins_lose_to_a_few_large_ones():
    ratings = Ratings([deal(1, -1, 800), deal(-9, 9, 200)])
    assert [(row.engine, row.share) for row in ratings.rows()] == [
        ("b", pytest.approx(0.55)),
        ("a", pytest.approx(0.45)),
    ]
    best = ratings.payoffs.rows()[0]
    assert best[2:5] == pytest.approx((1, 1 - 0.248, 1 + 0.248), abs=0.015)  # 1.96 * 4 / 1000**0.5
    assert ratings.payoffs.general_sum() == []
    assert Ratings([deal(1, 1), deal(3, 3)]).payoffs.general_sum() == [""]


def test_a_forfeit_is_a_whole_loss_even_against_the_lowest_score():
    out, poor = Finish("a", 3, -10, forfeited=True), Finish("b", 2, -10)
    contest = Contest((out, poor, Finish("c", 1, 10)), payoffs=(-10, 10))
    assert [result for *_, result in contest.rated_pairs()] == [0, 0, 0]


@pytest.mark.parametrize("kind", calibration.PAYOFFS)
def test_intervals_cover(kind):
    assert min(calibration.payoff_coverage(kind, deals=30, trials=100)) >= 0.92


def test_levels_keep_the_mean_and_are_few():
    rng, seen = random.Random(1), set()
    for score in [0, 0.5, 1, *(0.5 + rng.uniform(-1, 1) ** 5 / 2 for _ in range(3000))]:
        parts = levels(score)
        assert sum(parts.values()) == pytest.approx(1)
        assert sum(level * count for level, count in parts.items()) == pytest.approx(score)
        seen.update(parts)
    assert (min(seen), max(seen), len(seen) < 200) == (0, 1, True)


@pytest.mark.parametrize("model", ["normalized", "logistic"])
def test_shares_that_are_pairs_of_games_give_the_ratio_of_their_counts(model):
    counts, shares = [10, 40, 90, 55, 20], Counter()
    for quarters, count in enumerate(counts):
        for _ in range(count):
            shares.update(levels(quarters / 4))
    expected = log_likelihood_ratio(counts, 0, 20, model)
    assert ratio_of_shares(shares, 2, 0, 20, model) == pytest.approx(expected)
