"""Ranges of places. `benchmarks/calibration.py` measures how often they hold the truth."""

import numpy as np
import pytest

from arena.ratings.deals import Contest, Deal, Finish
from arena.ratings.elo import Ratings
from arena.ratings.places import against_baselines, ahead_by_rating, ahead_by_share, place_ranges

pytestmark = pytest.mark.once
NAMES = ["a", "b", "c", "d"]


def wins(winner, loser, deals, distinct=None):
    game = Contest((Finish(winner, 1), Finish(loser, 2)))
    return Deal("", (game, game), deals, distinct or deals)


def ranges(deals, by_share):
    ratings = Ratings(deals, NAMES)
    shares, games = map(ratings.tally.share, NAMES), [ratings.tally.games[n] for n in NAMES]
    if by_share:
        return place_ranges([1, 2, 3, 4], ahead_by_share(deals, NAMES, list(shares), games))
    return place_ranges([1, 2, 3, 4], ahead_by_rating(ratings, NAMES))


@pytest.mark.parametrize("by_share", [False, True])
def test_ranges_shrink_with_distinct_deals_to_the_entrants_that_are_equal(by_share):
    def season(deals, distinct=None):
        pairs = ["ab", "ac", "ad", "bc", "cb", "bd", "cd"]
        return [wins(*pair, deals // (2 if {*pair} == {*"bc"} else 1), distinct) for pair in pairs]

    assert ranges(season(200), by_share) == ([1, 2, 2, 4], [1, 3, 3, 4])
    assert ranges(season(2, 1), by_share) == ([1] * 4, [4] * 4)
    assert ranges(season(200, 1), by_share) == ([1] * 4, [4] * 4)
    assert ranges([], by_share) == ([1] * 4, [4] * 4)


def test_a_range_holds_the_place_where_the_stronger_came_behind():
    in_order = np.triu(np.ones((3, 3), bool), 1)
    assert place_ranges([1, 3, 2], in_order) == ([1, 2, 2], [1, 3, 3])


def test_without_an_opponent_the_share_against_a_baseline_compares_the_same_deals():
    def deal(own, copies):
        finishes = (Finish("a", 1, own), Finish("b", 1, 99), Finish("base", 1, 5))
        return Deal("", (Contest(finishes, solo=True),), copies, copies)

    rows = against_baselines([deal(9, 30), deal(1, 10)], ["base"])
    assert [row[:3] for row in rows] == [("b", "base", 1), ("a", "base", 0.75)]
    assert 0.55 < rows[1].low < 0.65
