import pytest

from arena.rules.outcome import Outcome, after_forfeits, rank_by, seat_points


def test_a_rank_is_one_more_than_the_sides_ahead():
    assert rank_by([5, 9, 5, 1], [0, 1, 2, 3]) == [2, 1, 2, 4]
    assert rank_by([1, 2], [0, 1, 0, 1]) == [2, 1, 2, 1]


@pytest.mark.parametrize(
    ("ranks", "sides", "points"),
    [
        ([1, 1, 3], [0, 1, 2], [0.75, 0.75, 0]),
        ([1, 2, 3, 1], [0, 1, 2, 0], [1, 0.5, 0, 1]),
        ([1, 1], [0, 0], [1, 1]),
        ([2], [0], [0]),
    ],
)
def test_points_are_the_share_of_the_other_sides_beaten(ranks, sides, points):
    assert seat_points(Outcome(ranks, [0] * len(ranks), "end"), sides, None) == points


def test_points_and_forfeits_go_by_the_payoffs():
    outcome = Outcome([1, 2, 3], [1.5, 0, -1.5], "end")
    assert seat_points(outcome, [0, 1, 2], (-2, 4)) == pytest.approx([3.5 / 6, 2 / 6, 0.5 / 6])
    assert seat_points(outcome, [0, 1, 2], None) == [1, 0.5, 0]
    assert after_forfeits(outcome.scores, [0, 1, 2], [0], True, (-2, 4)) == [-2, 0, -1.5]
    assert after_forfeits([0, 0], [0, 1], [1], False, (-2, 2)) == [2, -2]
    assert after_forfeits([3, 1], [0, 1], [0], False, None) == [3, 1]
