"""What one placement comes to. Each sum is worked out from the rules.

Around e5, clockwise from the east, lie f5, e6, d6, d5, e4 and f4. Its axes are row 5, column e,
and the diagonal c7 d6 e5 f4 g3.
"""

import pytest

import arena
from arena.games.hexmatch.rules.board import CELLS, EMPTY, GRID, board_with
from arena.rules.chance import Rng


def layout(text):
    """`1:c5,d5 2:e4` as cell to tier."""
    groups = [group.split(":") for group in text.split()]
    return {cell: int(tier) for tier, cells in groups for cell in cells.split(",")}


def resolve(before, move, synergy=False):
    board = board_with(layout(before), synergy)
    tier, cell = move.split("@")
    points = board.play(GRID.cell(cell), int(tier))
    assert board.free == CELLS - len(GRID.filled(board.tiles))
    return points, board


def check(before, move, points, after, synergy=False):
    scored, board = resolve(before, move, synergy)
    assert (scored, GRID.filled(board.tiles)) == (points, layout(after))


@pytest.mark.parametrize("pair", ["c5,d5", "d5,f5", "e3,e4", "e6,e7", "d6,f4", "f4,g3", "f5,e6"])
def test_a_line_on_any_axis_or_a_triangle_merges_on_the_placed_cell(pair):
    check(f"1:{pair}", "1@e5", 100 + 100, "2:e5")


@pytest.mark.parametrize(("tier", "bonus"), [(1, 100), (2, 150), (3, 200), (4, 250), (5, 300)])
def test_the_bonus_is_50_for_each_tier_of_the_new_tile(tier, bonus):
    check(f"{tier}:d5,f5", f"{tier}@e5", 100 + bonus, f"{tier + 1}:e5")


@pytest.mark.parametrize(
    ("before", "move"),
    [
        pytest.param("1:d5", "1@e5", id="a pair"),
        pytest.param("1:d5,e6", "1@e5", id="a chain bent at the cell"),
        pytest.param("1:d5,d4", "1@e5", id="a chain bent beside the cell"),
        pytest.param("1:b5,c5", "1@e5", id="a gap"),
        pytest.param("1:d5 2:f5", "1@e5", id="another tier"),
        pytest.param("1:i4,b5", "1@a5", id="round the edge"),
        pytest.param("1:f5 6:e6", "1@e5", id="a wild in a triangle"),
        pytest.param("1:f5,e6", "6@e5", id="a wild placed into a triangle"),
        pytest.param("1:d5 2:f5", "6@e5", id="a wild between two tiers"),
        pytest.param("0:c5,d5", "6@e5", id="a wild and grey tiles"),
        pytest.param("1:c5,f5 0:d5", "1@e5", id="a grey tile in the line"),
        pytest.param("1:f5,e6,d6,d5 0:e4,f4", "2@e5", id="others' tiles do not resolve"),
        pytest.param("1:d5,e4,f4,f5,e6,d6", "3@e5", id="a ring around the cell"),
        pytest.param("2:e6 1:d6 4:d5 5:e4 6:f4", "3@f5", id="six tiers out of order"),
        pytest.param("1:e6 2:d6 3:d5 4:e4 0:f4", "5@f5", id="a grey tile in a ring"),
        pytest.param("2:e6 1:d6,e4 2:d5,f4", "1@f5", id="an alternating ring"),
    ],
)
def test_what_is_no_match(before, move):
    check(before, move, 0, f"{before} {move.replace('@', ':')}")


@pytest.mark.parametrize(
    ("cells", "base"),
    [
        pytest.param("c5,d5,f5", 250, id="four in line"),
        pytest.param("c5,d5,f5,g5", 500, id="five in line"),
        pytest.param("b5,c5,d5,f5,g5", 500, id="six in line"),
        pytest.param("f5,e6,d6", 250, id="two triangles"),
        pytest.param("c5,d5,e4", 250, id="a line and a triangle"),
        pytest.param("c5,d5,e6,e7", 3 * 500, id="two axes"),
        pytest.param("c5,d5,e6,e7,f4,g3", 3 * 500, id="three axes"),
    ],
)
def test_the_base_follows_size_and_axes(cells, base):
    check(f"2:{cells}", "2@e5", base + 150, "3:e5")


def test_a_tile_that_only_touches_the_match_stays():
    check("1:c5,d5,e6,c4", "1@e5", 200, "2:e5 1:e6,c4")


@pytest.mark.parametrize(
    ("before", "move", "base"),
    [
        ("3:c5 6:d5", "3@e5", 80),
        ("6:c5,d5", "3@e5", 80),
        ("3:c5,d5", "6@e5", 80),
        ("3:d5 6:f5", "6@e5", 80),
        ("3:c5,d5 6:f5", "3@e5", 200),
        ("3:c5,d5,e6 6:e7", "3@e5", 1200),
    ],
)
def test_a_wild_takes_a_fifth_off_the_base_but_not_off_the_bonus(before, move, base):
    check(before, move, base + 200, "4:e5")


def test_a_wild_makes_every_match_it_can_and_the_later_ones_count_double():
    check("1:c5,d5 3:f5,g5", "6@e5", (80 + 100) + 2 * (80 + 200), "4:e5")
    check("4:c5,d5 1:e6,e7 2:f4,g3", "6@e5", 180 + 2 * 230 + 2 * 330, "5:e5")


def test_two_matches_of_one_step_may_share_a_wild():
    check("1:c5 6:d5 2:f5", "6@e5", 180 + 2 * 230, "3:e5")


@pytest.mark.parametrize("pair", ["d5,f5", "f5,e6"])
def test_three_diamonds_detonate_without_a_bonus_or_a_new_tile(pair):
    check(f"6:{pair}", "6@e5", 100, "")


def test_a_detonation_clears_the_neighbours_of_every_matched_tile():
    check("6:d5,f5 0:c5 1:g4 2:e4 3:c6 4:b5 5:e3", "6@e5", 100, "4:b5 5:e3")


def test_a_detonation_is_the_only_match_of_its_step():
    check("6:d5,f5 1:e6,e7", "6@e5", 100, "1:e7")


def test_detonations_grow_and_triple_like_other_matches():
    check("6:c5,d5,f5", "6@e5", 250, "")
    check("6:c5,d5,e6,e7", "6@e5", 1500, "")


@pytest.mark.parametrize(
    ("steps", "points"),
    [
        (2, 200 + 2 * 250),
        (3, 200 + 2 * 250 + 3 * 300),
        (4, 200 + 2 * 250 + 3 * 300 + 5 * 350),
        (5, 200 + 2 * 250 + 3 * 300 + 5 * 350 + 5 * 400),
    ],
)
def test_cascade_steps_count_1_2_3_5_5(steps, points):
    spokes = ["1:f5,g5", "2:e6,e7", "3:d6,c7", "4:d5,c5", "5:e4,e3"]
    scored, board = resolve(" ".join(spokes[:steps]), "1@e5")
    assert (scored, GRID.filled(board.tiles)) == (points, {"e5": steps + 1})
    assert (board.chain, board.diamonds) == (steps, steps // 5)


def test_a_new_diamond_is_wild_at_once_and_still_counts_as_made():
    scored, board = resolve("5:c5,d5 1:e6,e7", "5@e5")
    assert (scored, GRID.filled(board.tiles)) == (400 + 2 * 180, {"e5": 2})
    assert (board.chain, board.diamonds) == (2, 1)


def test_a_new_diamond_may_detonate():
    check("5:c5,d5 6:e4,f4", "5@e5", 400 + 2 * 100, "")


def test_both_multipliers_apply_to_a_later_match_of_a_later_step():
    check("5:c5,d5 1:e6,e7 2:f4,g3", "5@e5", 400 + 2 * 180 + 2 * 2 * 230, "3:e5")


@pytest.mark.parametrize("centre", ["", "0:e5", "5:e5"])
@pytest.mark.parametrize(
    ("others", "tier"),
    [
        pytest.param("2:e6,d6,d5,e4,f4", 2, id="one tier"),
        pytest.param("6:e6,d6,d5,e4,f4", 6, id="diamonds"),
        pytest.param("4:e6 5:d6 6:d5 1:e4 2:f4", 3, id="clockwise"),
        pytest.param("6:e6 5:d6 4:d5 3:e4 2:f4", 1, id="anticlockwise"),
    ],
)
def test_a_ring_scores_500_and_goes_with_its_centre(others, tier, centre):
    check(f"{others} {centre} 1:a5", f"{tier}@f5", 500, "1:a5")


def test_a_diamond_is_not_wild_in_a_ring():
    check("2:e6,d6,d5,f4 6:e4", "2@f5", 0, "2:e6,d6,d5,f4,f5 6:e4")


def test_a_ring_comes_before_a_match_and_is_no_link_of_a_chain():
    scored, board = resolve("2:e6,d6,d5,e4,f4,g5,h5", "2@f5")
    assert (scored, GRID.filled(board.tiles), board.chain) == (500, layout("2:g5,h5"), 0)


def test_two_rings_score_500_each():
    check("2:e6,d6,d5,e4,f4 2:g4,h4,h5,g6,f6", "2@f5", 1000, "")


def test_a_ring_closed_by_a_cascade_has_no_multiplier():
    check("2:e6,d6,d5,e4,f4 1:g5,h5", "1@f5", 200 + 500, "")


@pytest.mark.parametrize(
    ("before", "move", "points", "after"),
    [
        pytest.param("1:c5 2:d5", "3@e5", 100 + 200, "4:e5", id="the sum is placed"),
        pytest.param("5:d5 3:f5", "2@e5", 100 + 300, "6:e5", id="a term is placed"),
        pytest.param("1:f5 2:e6", "1@e5", 100 + 150, "3:e5", id="a triangle"),
        pytest.param("1:c5 2:d5 5:f5", "3@e5", 250 + 300, "6:e5", id="threes overlap"),
        pytest.param("1:c5,e6 2:d5,e7", "3@e5", 1500 + 200, "4:e5", id="two axes"),
        pytest.param("2:d5 6:f5 1:g4,a5", "4@e5", 100, "1:a5", id="a 6 detonates"),
        pytest.param("1:c5,d5,e6 4:e7", "2@e5", 250 + 2 * 350, "5:e5", id="a cascade"),
        pytest.param("2:e6,d6,d5,e4,f4", "2@f5", 500, "", id="a ring"),
        pytest.param("2:c5,d5", "2@e5", 0, "2:c5,d5,e5", id="equal tiles"),
        pytest.param("2:c5,d5", "6@e5", 0, "2:c5,d5 6:e5", id="no wilds"),
        pytest.param("6:c5,d5", "6@e5", 0, "6:c5,d5,e5", id="three diamonds"),
        pytest.param("0:c5 3:d5", "3@e5", 0, "0:c5 3:d5,e5", id="grey is not zero"),
        pytest.param("1:d5 2:e6", "3@e5", 0, "1:d5 2:e6 3:e5", id="a bent chain"),
    ],
)
def test_master_synergy(before, move, points, after):
    check(before, move, points, after, synergy=True)


@pytest.mark.parametrize("synergy", [False, True])
def test_the_bots_quick_look_finds_exactly_the_tiers_that_match(synergy):
    rng, strategy = Rng(1), arena.load_game("hexmatch", synergy=synergy).strategy
    seen = set()
    for _ in range(20):
        board = board_with({name: rng.below(7) for name in GRID.names if rng.below(3)}, synergy)
        for cell in (cell for cell in range(CELLS) if board.tiles[cell] == EMPTY):
            expected = 0
            for tier in range(1, 7):
                after = board.copy()
                after.put(cell, tier)
                expected |= bool(after.matches(cell)) << tier
            assert strategy.matching_tiers(board, cell) == expected
            seen.add(expected)
    assert len(seen) > 6
