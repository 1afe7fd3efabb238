import pytest
from hexagonos_positions import AROUND, BLUE, ONE, STEAL, play, position, red

import arena
from arena.errors import IllegalMoveError, InputError, MalformedMoveError
from arena.rules.chance import Rng
from arena.rules.game import NO_TIMER

TWO, DOUBLE, SKIP, REVERSE = (red(1, power) for power in ("two", "double", "skip", "reverse"))
THEFT = f"steal:{STEAL}"
RAINBOW = "r1o2y3g4b5p6"
# Plain neighbours of 0,0 that show it the colours of RAINBOW.
RING = {place: f"{colour}1" * 6 for place, colour in zip(AROUND, "roygbp")}


def tile_set(**options):
    return arena.load_game("hexagonos", **options).rules()["tile_set"]


def refused(state, move, reason):
    with pytest.raises(IllegalMoveError, match=reason):
        state.play(move)


def test_the_box_has_120_colour_orders_and_five_of_each_special():
    tiles = tile_set()
    assert len(tiles) == 150
    assert len({tile[::2] for tile in tiles[:120]}) == 120
    assert [tiles[0], tiles[1], tiles[119]] == [RAINBOW, "r2o3y4g5p6b1", "r6p1b2g3y4o5"]
    assert tiles[120:122] == ["*1o2y3g4b5p6", "r2*3g4y5p6b1"]
    assert [tile.index("*") for tile in tiles[120:125]] == [0, 2, 4, 6, 8]
    powers = ["/two", "/reverse", "/double", "/skip", "/steal"]
    assert [tile[12:] for tile in tiles[125:]] == [power for power in powers for _ in range(5)]
    assert tiles[149] == tiles[83] + "/steal"


def test_wilds_and_specials_can_be_left_out():
    assert tile_set(wilds=False) == tile_set()[:120] + tile_set()[125:]
    assert tile_set(specials=False) == tile_set()[:120]
    own = [ONE] * 13 + ["*1" * 6, TWO]
    assert tile_set(tiles=" ".join(own).upper()) == own
    assert tile_set(tiles=own, wilds=False) == [ONE] * 13 + [TWO]
    assert tile_set(tiles=own, specials=False) == [ONE] * 13


def test_the_deal():
    view = arena.new_game("hexagonos", 4, seed=3).view(0)
    assert (view["hand_sizes"], view["pile"], list(view["table"])) == ([6] * 4, 125, ["0,0"])
    assert (view["to_move"], view["scores"]) == (0, [0] * 4)


@pytest.mark.parametrize("tile", [TWO, DOUBLE, SKIP, REVERSE, STEAL])
def test_the_first_tile_has_no_power(tile):
    view = arena.new_game("hexagonos", 3, tiles=[tile] * 20).view(0)
    assert (view["to_move"], view["phase"], view["direction"]) == (0, "place", 1)
    assert view["turns_to_lose"] == [0, 0, 0]


def test_every_touching_side_scores_both_its_dots():
    state = position([["r2o3y4g5p6b1"], ["o4b5y1r6p2g3"]], {"0,0": RAINBOW})
    state.play("g5p6b1r2o3y4@1,0")  # red 2 on red 1
    state.play("y1r6p2g3o4b5@0,1")  # orange 4 on orange 2, and blue 5 on blue 1
    assert state.scores() == [3, 12]


def test_a_tile_must_be_held_touch_and_match():
    state = position([[RAINBOW], [BLUE]], {"0,0": ONE, "2,0": BLUE})
    refused(state, f"{BLUE}@3,0", "not in the hand")
    refused(state, f"{RAINBOW}@0,0", "taken")
    refused(state, f"{RAINBOW}@5,5", "no neighbour")
    refused(state, f"{RAINBOW}@1,0", "differ towards e, w")
    refused(state, "g4b5p6r1o2y3@1,0", "differ towards e$")
    refused(state, "pass", "fits")
    refused(state, "decline", "no points")
    refused(state, "skip:1", "skip_choice")


@pytest.mark.parametrize(
    "text",
    [f"{RAINBOW}@{place}" for place in ("", "1", "01,0", "-0,1", "+1,0", "1001,0", "1,0@")]
    + [RAINBOW, "r1o2y3g4b5p5@1,0", "steal:", "steal:pass", "skip:", "skip:-1", "skip:01"],
)
def test_malformed_moves(text):
    with pytest.raises(MalformedMoveError):
        arena.load_game("hexagonos").read_move(text)


def test_equal_and_symmetric_tiles_give_each_move_once():
    state = position([[ONE, ONE, "r1b1" * 3, "b1r1" * 3], [ONE]])
    assert len(state.legal_moves()) == 12


def test_a_wild_side_matches_any_colour_and_scores_its_dots():
    state = position([["b1b1b1*4b1b1"], ["g2" * 6]], {"0,0": red(3)})
    assert play(state, "b1b1b1*4b1b1").scores() == [7, 0]
    refused(state, "*4b1b1b1b1b1@1,0", "differ")
    state = position([["g2" * 6], [ONE]], {"0,0": "*5r1r1r1r1r1"})
    assert state.legal_moves() == ["g2" * 6 + "@1,0"]
    assert play(state, "g2" * 6).scores() == [7, 0]


def test_two_places_again_and_settles_at_the_end_of_the_turn():
    state = position([[TWO, red(3)], [ONE]], pile=[red(4), red(5), red(6)])
    view = play(state, TWO).view(0)
    assert (view["to_move"], view["scores"], view["hand"]) == (0, [0, 0], [red(3)])
    view = play(state, TWO, red(3)).view(0)
    assert (view["to_move"], view["scores"], view["hand"]) == (1, [6, 0], [red(4), red(5)])
    assert view["turns_taken"] == [1, 0]


def test_two_draws_first_for_an_empty_hand_and_may_follow_a_two():
    state = position([[TWO], [ONE]], pile=[TWO, red(3), red(4)])
    view = play(state, TWO, TWO, red(3)).view(0)
    assert (view["to_move"], view["scores"], view["hand"]) == (1, [8, 0], [red(4)])


def test_two_with_nothing_to_follow_it():
    assert play(position([[TWO], [ONE]]), TWO).to_move == 1
    state = play(position([[TWO, BLUE], [BLUE]]), TWO, "pass", "pass")
    assert (state.scores(), state.outcome) == ([2, 0], None)


def test_double_doubles_the_turn_so_far_and_no_more():
    state = position([[TWO, DOUBLE, red(4)], [ONE]])
    assert play(state, TWO, DOUBLE).scores() == [8, 0]
    assert play(state, red(4), ONE, DOUBLE).scores() == [5 + 4, 5]


@pytest.mark.parametrize(("players", "following"), [(2, 1), (3, 2), (6, 5)])
def test_reverse(players, following):
    state = position([[REVERSE, ONE]] * players)
    assert play(state, REVERSE).to_move == following
    assert play(state, REVERSE, ONE).to_move == following - 1
    assert play(state, REVERSE, REVERSE).to_move == 0


def test_skip_hits_the_neighbour_in_the_direction_of_play():
    state = position([[SKIP, REVERSE, ONE]] * 4)
    view = play(state, SKIP).view(0)
    assert (view["to_move"], view["turns_taken"]) == (2, [1, 1, 0, 0])
    assert play(state, REVERSE, SKIP).to_move == 1
    assert play(position([[SKIP, ONE]] * 2), SKIP).to_move == 0


def test_skip_is_wasted_on_a_neighbour_who_is_out():
    assert play(position([[SKIP, ONE], [], [ONE]]), SKIP).to_move == 2


def test_chosen_skips_name_any_other_seat_and_add_up():
    state = position([[SKIP, ONE, ONE, ONE]] * 3 + [[]], skip_choice=True)
    naming = play(state, SKIP)
    assert (naming.legal_moves(), naming.scores()) == (["skip:1", "skip:2", "skip:3"], [0] * 4)
    refused(naming, "skip:0", "another seat")
    twice = (SKIP, "skip:2", SKIP, "skip:2")
    assert [play(state, *twice, *[ONE] * n).to_move for n in range(5)] == [0, 1, 0, 1, 2]


def test_a_thief_takes_the_turns_points_and_play_goes_on_after_the_thief():
    state = position([[red(5), ONE], [ONE] * 2, [STEAL, ONE], [ONE] * 2], pile=[red(3), red(4)])
    asked = play(state, red(5))
    assert (asked.to_move, asked.scores()) == (2, [6, 0, 0, 0])
    assert {move.split("@")[0] for move in asked.legal_moves()} == {THEFT, "decline"}
    refused(asked, f"{STEAL}@2,0", "the choice is")
    refused(asked, f"steal:{ONE}@2,0", "only a /steal")
    view = play(state, red(5), THEFT).view(2)
    assert (view["scores"], view["turns_taken"]) == ([0, 0, 6 + 7, 0], [1, 0, 1, 0])
    assert (view["to_move"], view["hand"]) == (3, [ONE, red(4)])


def test_seats_are_asked_in_the_order_of_play():
    state = position([[ONE, REVERSE, STEAL], [STEAL], [ONE], [STEAL]])
    for tile, order in [(ONE, [1, 3, 1]), (REVERSE, [3, 1, 3])]:
        stages = [play(state, tile, *["decline"] * n) for n in range(3)]
        assert [stage.to_move for stage in stages] == order
        assert ["decline" in stage.legal_moves() for stage in stages] == [True, True, False]


def test_a_steal_takes_a_whole_turn_and_can_be_stolen_back():
    state = position([[TWO, DOUBLE, STEAL], [STEAL, ONE]])
    assert play(state, TWO).to_move == 0
    assert play(state, TWO, DOUBLE, THEFT).scores() == [0, 8 + 3]
    assert play(state, TWO, DOUBLE, THEFT, THEFT).scores() == [8 + 3 + 4, 0]


def test_a_steal_tile_is_plain_on_its_owners_turn():
    state = play(position([[ONE, ONE], [STEAL]]), ONE, "decline")
    refused(state, f"{THEFT}@2,0", "no points")
    state.play(f"{STEAL}@2,0")
    assert state.scores() == [2, 3]


def test_nobody_is_asked_after_a_turn_without_points_or_without_a_turn_left():
    assert "decline" not in play(position([[BLUE], [STEAL]]), "pass").legal_moves()
    assert (
        "decline" not in play(position([[red(0)], [STEAL]], {"0,0": red(0)}), red(0)).legal_moves()
    )
    assert play(position([[ONE, STEAL], [ONE]], turns=1), ONE, ONE).outcome.reason == "turns"


def test_a_seat_that_is_to_lose_a_turn_may_steal_and_still_loses_it():
    state = position([[SKIP, ONE, ONE], [STEAL, ONE]])
    assert play(state, SKIP, THEFT).scores() == [0, 5]
    view = play(state, SKIP, THEFT, ONE).view(0)
    assert (view["to_move"], view["turns_taken"]) == (0, [2, 2])


def test_six_sides_win_at_once_and_the_rest_rank_by_score():
    state = position([[RAINBOW], [STEAL], [ONE], [ONE]], RING)
    state.totals = [0, 50, 90, 50]
    state.play(f"{RAINBOW}@0,0")
    expected = {"ranks": [1, 3, 2, 3], "scores": [27, 50, 90, 50], "reason": "hexagonos"}
    assert state.outcome.as_dict() == expected


def test_a_thief_can_win_with_six_sides():
    state = position([[ONE], [f"{RAINBOW}/steal"]], RING)
    state.play(f"{ONE}@2,0")
    state.play(f"steal:{RAINBOW}/steal@0,0")
    assert state.outcome.as_dict() == {"ranks": [2, 1], "scores": [0, 29], "reason": "hexagonos"}


@pytest.mark.parametrize(
    ("tile", "east"), [("*1o2y3g4b5p6", ONE), (RAINBOW, "r1r1r1*1r1r1"), (RAINBOW, "*1r1r1r1r1r1")]
)
def test_a_wild_among_the_seven_tiles_only_scores(tile, east):
    state = position([[tile], [ONE]], {**RING, "1,0": east})
    state.play(f"{tile}@0,0")
    assert (state.outcome, state.scores()) == (None, [27, 0])


def test_all_out_passes_over_empty_hands_and_equal_scores_tie():
    state = position([[red(2)], [ONE, ONE], [ONE]])
    assert play(state, red(2), ONE, ONE).to_move == 1
    assert play(state, red(2), ONE, ONE, ONE).outcome.ranks == [2, 1, 3]
    tied = play(position([[ONE], [ONE]]), ONE, ONE).outcome
    assert (tied.ranks, tied.reason) == ([1, 1], "all_out")


def test_first_out_waits_for_the_pile_and_for_a_steal():
    assert play(position([[ONE], [ONE]], pile=[ONE], end="first_out"), ONE).outcome is None
    state = position([[ONE], [STEAL, ONE]], end="first_out")
    assert play(state, ONE).outcome is None
    for answer, ranks in [("decline", [1, 2]), (THEFT, [2, 1])]:
        outcome = play(state, ONE, answer).outcome
        assert (outcome.ranks, outcome.reason) == (ranks, "first_out")


def test_a_full_round_of_passes_ends_the_game():
    state = position([[BLUE], [ONE, BLUE], [BLUE], []])
    assert state.legal_moves() == ["pass"]
    assert play(state, "pass", ONE, "pass", "pass").outcome is None
    assert play(state, "pass", ONE, "pass", "pass", "pass").outcome.reason == "blocked"


def test_a_lost_turn_is_not_a_pass():
    state = play(position([[SKIP, BLUE], [ONE]]), SKIP, "pass")
    assert (state.outcome, state.to_move) == (None, 1)


def test_the_turn_limit_counts_steals_and_lost_turns():
    state = position([[SKIP, ONE, ONE], [ONE] * 3], turns=2)
    assert play(state, SKIP, ONE).to_move == 1
    assert play(state, SKIP, ONE, ONE).outcome.reason == "turns"
    state = position([[ONE] * 2, [ONE] * 2, [STEAL, ONE]], turns=1)
    assert play(state, ONE, THEFT).to_move == 1
    assert play(state, ONE, THEFT, ONE).outcome.reason == "turns"


def test_the_target_is_checked_when_no_steal_is_pending():
    state = position([[red(6), ONE], [STEAL, ONE]], target=7)
    assert play(state, red(6)).outcome is None
    assert play(state, red(6), "decline").outcome.as_dict() == {
        "ranks": [1, 2],
        "scores": [7, 0],
        "reason": "target",
    }
    assert play(state, red(6), THEFT).outcome.ranks == [2, 1]
    assert play(position([[red(6), ONE], [ONE]], target=8), red(6)).outcome is None


@pytest.mark.parametrize(("options", "held"), [({}, 10), ({"hand": 1}, 1)])
def test_a_solo_game_has_ten_tiles(options, held):
    state = arena.new_game("hexagonos", 1, seed=2, **options)
    assert (len(state.view(0)["hand"]), state.game.timer) == (held, 60)
    for _ in range(10):
        assert state.timer_span() == 0
        state.play(state.legal_moves()[0])
    assert (state.outcome.ranks, state.outcome.reason) == ([1], "all_out")


def test_the_solo_timer_ends_the_game_and_keeps_the_points():
    state = position([[SKIP, TWO, ONE]], skip_choice=True)
    assert "timeout" not in state.legal_moves()
    outcome = play(state, SKIP, TWO, "timeout").outcome
    assert outcome.as_dict() == {"ranks": [1], "scores": [4], "reason": "timeout"}
    refused(position([[ONE]], timer="none"), "timeout", "timer")
    assert position([[ONE], [ONE]]).timer_span() == NO_TIMER


@pytest.mark.parametrize("stacking", [False, True])
def test_letting_the_solo_timer_ring_never_scores_more_than_playing_on(stacking):
    for seed in range(5):
        state, rng = arena.new_game("hexagonos", 1, seed=seed, stacking=stacking), Rng(seed)
        if_it_rang = []
        while state.outcome is None:
            if_it_rang.append(play(state, "timeout").outcome.scores[0])
            state.apply(state.random_move(rng))
        scores = [*if_it_rang, state.outcome.scores[0]]
        assert scores == sorted(scores)
        assert scores[0] < scores[-1]


def test_stacking_matches_only_the_top_tiles_around():
    refused(position([[ONE], [ONE]], stacking=True), f"{ONE}@0,0", "no neighbour")
    cover = "b4b4b4r3b4b4"
    state = position([[cover], [BLUE, ONE]], {"0,0": ONE, "1,0": "g1g1g1r6g1g1"}, stacking=True)
    state.play(f"{cover}@1,0")
    refused(state, f"{BLUE}@0,0", "differ towards e")
    state.play(f"{BLUE}@2,0")
    view = state.view(0)
    assert (view["scores"], view["table"]["1,0"]) == ([4, 5], cover)
    assert view["covered"] == {"1,0": ["g1g1g1r6g1g1"]}


def test_six_sides_win_on_top_of_a_wild():
    state = position([[RAINBOW], [ONE]], {**RING, "0,0": "*1" * 6}, stacking=True)
    state.play(f"{RAINBOW}@0,0")
    assert state.outcome.reason == "hexagonos"


@pytest.mark.parametrize(
    ("players", "options", "named"),
    [
        (7, {}, "'players'"),
        (2, {"end": "never"}, "option 'end'"),
        (2, {"turns": 0}, "option 'turns'"),
        (2, {"target": -5}, "option 'target'"),
        (2, {"hand": 0}, "option 'hand'"),
        (1, {"hand": 11}, "option 'hand'"),
        (6, {"hand": 20, "specials": False}, "option 'hand'.* 121 tiles"),
        (2, {"timer": 60}, "option 'timer'"),
        (2, {"tiles": [ONE] * 12}, "option 'tiles'.* 13 tiles"),
        (2, {"tiles": [TWO] * 20, "specials": False}, "option 'tiles'"),
        (2, {"tiles": [ONE] * 1001}, "option 'tiles'"),
        (2, {"tiles": [ONE] * 20 + ["r1o2"]}, "option 'tiles': 'r1o2'"),
        (2, {"tiles": [ONE] * 20 + [red(1, "wild")]}, "option 'tiles'"),
    ],
)
def test_impossible_options(players, options, named):
    with pytest.raises(InputError, match=named):
        arena.load_game("hexagonos", players, **options)
