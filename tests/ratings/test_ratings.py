import itertools
import json
import random
import sys

import numpy as np
import pandas as pd
import pytest
from harness import ROOT

import arena
from arena.errors import InputError
from arena.ratings.deals import Contest, Deal, Finish
from arena.ratings.elo import Ratings
from arena.ratings.standings import Pairing, Scores

sys.path.append(str(ROOT / "benchmarks"))
import calibration

pytestmark = pytest.mark.once

FISHTEST = json.loads((ROOT / "tests/data/fishtest-values.json").read_text())
ORDO = json.loads((ROOT / "tests/data/ordo-values.json").read_text())


def frame_of(games, **columns):
    """From a dict of engine to rank for each game."""
    rows = [(n, engine, rank) for n, game in enumerate(games) for engine, rank in game.items()]
    return pd.DataFrame(rows, columns=["game_id", "engine", "rank"]).assign(**columns)


def match(first, second, wins, draws, losses):
    won, drawn, lost = ({first: a, second: b} for a, b in ((1, 2), (1, 1), (2, 1)))
    return [won] * wins + [drawn] * draws + [lost] * losses


def elos(frame, **keys):
    return arena.rate(frame, **keys).set_index("engine").elo


@pytest.mark.parametrize("case", FISHTEST["llr"])
def test_fishtest_ratios(case):
    test = arena.sprt(case["counts"], elo0=case["elo0"], elo1=case["elo1"], model=case["model"])
    assert test.llr == pytest.approx(case["llr"], abs=1e-3)


@pytest.mark.parametrize("case", FISHTEST["elo"])
def test_fishtest_elo(case):
    test = arena.sprt(case["counts"])
    for key in ("elo", "elo_low", "elo_high", "los"):
        assert getattr(test, key) == pytest.approx(case[key], abs=1e-3)


def test_absurd_bounds_and_counts_stay_finite():
    rng, cases = random.Random(1), list(FISHTEST["must_be_finite"])
    for _ in range(1000):
        elo0 = rng.choice([-1e300, -1e5, -1500, -300, 0, 200, 5000])
        counts = rng.choices([0, 0, 1, 50, 10**9], k=rng.choice([3, 5]))
        elo1 = max(elo0 / 2, elo0 + rng.choice([0.01, 400, 1e9]))
        cases.append(
            {
                "counts": counts,
                "elo0": elo0,
                "elo1": elo1,
                "model": rng.choice(["normalized", "logistic"]),
            }
        )
    for case in cases:
        test = arena.sprt(**case)
        assert np.isfinite([test.llr, test.elo_low, test.elo_high, test.los]).all(), case


@pytest.mark.parametrize(
    "keys", [{"counts": [1, 2]}, {"counts": [1, -1, 1]}, {"elo0": 20}, {"model": "x"}, {"alpha": 0}]
)
def test_sprt_refuses_nonsense(keys):
    with pytest.raises(InputError, match=next(iter(keys))):
        arena.sprt(**{"counts": [1, 2, 3], **keys})


def test_ordos_ratings_of_an_unbalanced_schedule():
    ours = elos(frame_of([game for row in ORDO["results"] for game in match(**row)]))
    for row in ORDO["ratings"]:
        assert ours[row["engine"]] == pytest.approx(row["elo"], abs=1)


def test_true_ratings_come_back_from_an_unbalanced_schedule():
    # a scores 76% against b, as b does against c; a never meets c, and b plays mostly c.
    ours = elos(frame_of(match("a", "b", 760, 0, 240) + match("b", "c", 7600, 0, 2400)))
    assert ours.tolist() == pytest.approx([200, 0, -200], abs=1)


def test_losers_of_one_game_have_not_drawn_with_each_other():
    deals = calibration.simulated_deals([300, 100, -100, -300], 4, True, 2000, random.Random(1))
    assert [row.elo for row in Ratings(deals).rows()] == pytest.approx(
        [300, 100, -100, -300], abs=30
    )


@pytest.mark.parametrize(
    ("games", "note"),
    [
        (match("a", "b", 50, 0, 0), "a won every game"),
        (match("a", "b", 0, 50, 0), None),
        (
            match("a", "b", 3, 0, 2) + match("c", "d", 3, 0, 2) + match("b", "c", 20, 0, 0),
            "a, b won every game against c, d",
        ),
        (match("a", "b", 1, 0, 0), "b lost every game"),
        (match("a", "b", 3, 0, 1) + match("c", "d", 1, 0, 2), "never met"),
        ([*match("a", "b", 3, 0, 1), {"c": 1}], "unknown: c"),
        ([], "no games"),
    ],
)
def test_degenerate_results_give_finite_tables_and_say_what_is_unknown(games, note):
    table = arena.rate(frame_of(games))
    assert np.isfinite(table.drop(columns="engine").to_numpy(float)).all()
    assert (table.high - table.low > 1).all()
    assert note in " ".join(table.attrs["notes"]) if note else table.attrs["notes"] == []


def test_all_pairs_split_is_no_certainty():
    frame = frame_of((match("a", "b", 1, 0, 1)) * 20, deal=lambda rows: rows.game_id // 2)
    assert (arena.rate(frame).high > 5).all()


def test_games_of_one_deal_are_not_independent():
    frame = frame_of(match("a", "b", 120, 0, 80))
    alone, together = (arena.rate(frame.assign(deal=frame.game_id // n)) for n in (1, 4))
    assert together.elo[0] == pytest.approx(alone.elo[0])
    assert (together.high - together.low)[0] == pytest.approx(
        2 * (alone.high - alone.low)[0], rel=0.05
    )


def test_labels_weigh_the_same():
    frame = frame_of(match("a", "b", 750, 0, 250) + match("a", "b", 25, 0, 75))
    assert elos(frame.assign(label=frame.game_id // 1000)).abs().max() < 1e-6
    assert elos(frame)["a"] > 50


def test_an_anchor_shifts_the_scale_and_intervals_are_of_the_gap():
    frame = frame_of(match("a", "b", 76, 0, 24))
    free, anchored = arena.rate(frame), arena.rate(frame, {"engine": "b", "elo": 1500})
    assert anchored.elo.tolist() == pytest.approx([1500 + 2 * free.elo[0], 1500])
    assert anchored.low[0] == pytest.approx(1500 + 2 * free.low[0])
    assert free.los[0] > 0.999 > 0.001 > free.los[1]


def test_a_frame_that_cannot_be_rated():
    frame = frame_of(match("a", "b", 1, 0, 0))
    with pytest.raises(InputError, match="no column 'rank'"):
        arena.rate(frame.drop(columns="rank"))
    with pytest.raises(InputError, match="missing values"):
        arena.rate(frame.assign(rank=[1, None]))


@pytest.mark.parametrize(("sides", "one_winner"), [(2, True), (4, True), (4, False)])
@pytest.mark.parametrize("deals", [10, pytest.param(100, marks=pytest.mark.slow)])
def test_intervals_cover(sides, one_winner, deals):
    field = [300, 100, -100, -300]
    assert calibration.coverage(field, sides, one_winner, deals, trials=150) >= 0.93


@pytest.mark.parametrize("model", [pytest.param("normalized", marks=pytest.mark.slow), "logistic"])
def test_sprt_keeps_its_error_rates(model):
    sampling_error = 2 * (0.05 * 0.95 / 150) ** 0.5
    assert max(calibration.sprt_errors(model, 100, 0.2, trials=150)) <= 0.05 + sampling_error


def test_draws_count_however_the_ranks_are_numbered():
    frame = frame_of(match("a", "b", 10, 88, 2))
    for ranks in (frame.groupby("game_id")["rank"].rank(), frame["rank"] - 1):
        pd.testing.assert_frame_equal(arena.rate(frame.assign(rank=ranks)), arena.rate(frame))


@pytest.mark.parametrize("elo1", [100, 200, 240, 250, 400, 1000])
def test_wide_bounds_end_a_one_sided_test_quickly(elo1):
    assert arena.sprt([0, 0, 0, 0, 10], 0, elo1).verdict == "h1"
    assert arena.sprt([10, 0, 0, 0, 0], 0, elo1).verdict == "h0"


def test_far_bounds_get_the_likeliest_fit():
    # With every pair won, that is a game without draws, whose chance follows from its t-value.
    t = 250 * 2**0.5 * np.log(10) / 800
    chance = (1 + t / (1 + t * t) ** 0.5) / 2
    assert arena.sprt([0, 0, 0, 0, 1000], 0, 250).llr == pytest.approx(
        1000 * np.log(2 * chance), rel=1e-3
    )


@pytest.mark.parametrize(
    "counts",
    [c for c in itertools.product([0, 1, 4], repeat=3) if any(c)]
    + [(0, 0, 0, 1, 1), (0, 0, 9, 0, 0)],
)
def test_elo_interval_and_los_agree_for_any_counts(counts):
    test = arena.sprt(counts)
    assert test.elo_low <= test.elo <= test.elo_high
    assert (test.los > 0.975) == (test.elo_low > 0) == (test.nelo_low > 0)
    assert (test.los < 0.025) == (test.elo_high < 0) == (test.nelo_high < 0)
    assert sum(counts) > 5 or 0.025 < test.los < 0.975


def test_games_that_lack_a_side_are_left_out():
    frame = frame_of(match("a", "b", 40, 0, 0) + match("a", "c", 0, 0, 10), sides=2)
    table = arena.rate(frame[frame.engine != "c"])
    assert (table.points.tolist(), table.games.tolist()) == ([40, 0], [40, 40])
    assert "10 games lack a side" in table.attrs["notes"][-1]


def test_names_that_became_numbers_and_an_anchor_by_name():
    with pytest.raises(InputError, match="dtype"):
        arena.rate(frame_of(match(1.1, 1.2, 1, 0, 0)))
    assert elos(frame_of(match("a", "b", 3, 0, 1)), anchor="b")["b"] == 0


def test_a_bye_counts_as_an_opponent_with_ones_own_score():
    scores = Scores()
    scores.add_round(
        [Deal("", (Contest((Finish("a", 1), Finish("b", 1))),))], [Pairing(1, ("a", "b"))]
    )
    scores.add_bye("c", 1)
    assert {scores.row(name)[2:5] for name in "abc"} == {(0.5, 0.5, 0.25)}


def test_twelve_wins_of_twelve_are_clear_and_four_of_four_are_not():
    twelve, four = (
        frame_of(match("a", "b", n, 0, 0), deal=lambda rows: rows.game_id // 2) for n in (12, 4)
    )
    assert arena.rate(twelve).low[0] > 0 > arena.rate(four).low[0]
