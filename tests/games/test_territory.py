import pytest

import arena
from arena.bots.search import Search, best_by_heuristic
from arena.errors import IllegalMoveError, InputError, MalformedMoveError
from arena.rules.chance import Rng
from arena.rules.picture import state_svg
from arena.testing import check_game


def played(moves, **options):
    state = arena.new_game("territory", **options)
    for move in moves.split():
        state.play(move)
    return state


def owned(state, seat):
    return {cell for cell, owner in state.view(0)["board"].items() if owner == seat}


def every_cell_is_counted_once(state):
    view, cells = state.view(0), state.game.rules()["cells"]
    assert sorted([*view["board"], *state.legal_moves()]) == sorted(cells)
    assert sum(view["scores"]) == (view["round"] - 1) * len(cells) + len(view["board"])
    assert set(view["bases"]) <= set(view["board"])


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"rounds": 2},
        {"board": "hex:4", "holes": ["d4", "e4"], "rounds": 2},
        {"board": "rhombus:1", "rounds": 2},
    ],
)
def test_contract(options):
    check_game("territory", 2, options, each_state=every_cell_is_counted_once)


def test_any_of_the_176_cells_may_be_the_first_base():
    state = played("")
    assert (state.to_move, len(state.legal_moves()), state.scores()) == (0, 176, [0, 0])


def test_a_base_takes_its_six_neighbours():
    state = played("j6")
    assert owned(state, 0) == {"j6", "k6", "j7", "i7", "i6", "j5", "k5"}
    assert (state.view(1)["bases"], state.scores(), state.to_move) == (["j6"], [7, 0], 1)


def test_the_rim_and_holes_give_nothing():
    assert owned(played("a1", board="rhombus:5"), 0) == {"a1", "b1", "a2"}
    assert played("c3", board="rhombus:5", holes=["c2", "d3"]).scores() == [5, 0]


def test_a_marked_cell_keeps_its_owner():
    state = played("j6 l6")
    assert owned(state, 1) == {"l6", "m6", "l7", "k7", "l5", "m5"}
    assert state.scores() == [7, 6]


def test_ones_own_cells_do_not_score_again():
    assert played("j6 a11 l6").scores() == [13, 3]


@pytest.mark.parametrize(
    ("moves", "reason"),
    [
        ("j6 j6", "seat 0's base"),
        ("j6 k6", "seat 0's territory"),
        ("j6 a11 k6", "seat 0's territory"),
        ("j6 a11 b11", "seat 1's territory"),
    ],
)
def test_a_base_needs_an_empty_cell(moves, reason):
    with pytest.raises(IllegalMoveError, match=reason):
        played(moves)


@pytest.mark.parametrize("text", ["pass", "a1", "j6"])
def test_only_cells_of_the_board_are_moves(text):
    with pytest.raises(MalformedMoveError):
        played(text, holes=["j6"])


@pytest.mark.parametrize(
    ("moves", "ranks", "scores"),
    [("b1 d1", [1, 2], [3, 2]), ("a1 d1", [2, 1], [2, 3]), ("c1 a1 e1", [1, 2], [4, 1])],
)
def test_the_larger_share_of_a_full_board_wins(moves, ranks, scores):
    assert played(moves[:-3], board="rect:5x1").outcome is None
    outcome = played(moves, board="rect:5x1").outcome
    assert outcome.as_dict() == {"ranks": ranks, "scores": scores, "reason": "full"}


def test_equal_shares_tie():
    assert played("b1 e1", board="rect:6x1").outcome.ranks == [1, 1]


@pytest.mark.parametrize(("moves", "scores"), [("b1 d1", [3, 2]), ("c1 a1 e1", [4, 1])])
def test_seat_1_opens_round_two_on_a_clean_board_whoever_moved_last(moves, scores):
    view = played(moves, board="rect:5x1", rounds=2).view(0)
    assert view == {"seat": 0, "to_move": 1, "scores": scores, "board": {}, "bases": [], "round": 2}


def test_the_fair_match_adds_up_both_rounds():
    outcome = played("c1 a1 e1 b1 d1", board="rect:5x1", rounds=2).outcome
    assert (outcome.scores, outcome.ranks) == ([4 + 2, 1 + 3], [1, 2])


def test_the_move_that_ends_round_one_is_drawn_on_its_full_board():
    state = played("b1", board="rect:5x1", rounds=2)
    last = state.play("d1")
    assert "Round 1" in state_svg(state, last)
    last = state.play("d1")
    assert "Round 2" in state_svg(state, last)


def test_the_diagram_tells_bases_from_territory():
    assert played("b1 f1", board="rect:6x1").diagram().startswith(" a1 x X x . o O f1\n")


@pytest.mark.parametrize(
    "options", [{"rounds": 0}, {"rounds": 3}, {"board": "square:4"}, {"holes": ["z9"]}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(InputError, match=f"option '{next(iter(options))}'"):
        arena.load_game("territory", **options)


def test_it_is_for_two_players():
    with pytest.raises(InputError, match="players"):
        arena.load_game("territory", 3)


def test_a_greedy_first_mover_never_loses_a_round():
    rng = Rng(1)
    for _ in range(20):
        state = played("", board="hex:4")
        while state.outcome is None:
            state.apply(best_by_heuristic(state, rng))
        assert state.outcome.ranks[0] == 1


def test_the_search_prefers_the_base_that_spoils_the_reply():
    # Of five cells in a row, the middle wins 4 to 1; b1 and d1 gain as much now, but win 3 to 2.
    state = played("", board="rect:5x1")
    search = Search(state.game, state.view(0), Rng(1))
    search.run(200, 0.0, lambda: False)
    assert state.game.text(search.best_move()) == "c1"
