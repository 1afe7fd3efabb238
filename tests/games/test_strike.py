import pytest

import arena
from arena.bots.search import Search, best_by_heuristic
from arena.errors import IllegalMoveError, InputError, MalformedMoveError
from arena.games.strike.drawing import struck_cells
from arena.rules.chance import Rng
from arena.testing import check_game


def played(moves, players=2, **options):
    state = arena.new_game("strike", players, **options)
    for move in moves.split():
        state.play(move)
    return state


def group_size(grid, coloured, cell):
    group = [cell]
    for member in group:
        group += [
            near for near in coloured if near not in group and grid.distance(member, near) == 1
        ]
    return len(group)


def strikes_match_a_flood_fill(state):
    grid, view = state.game.grid, state.view(0)
    coloured = [grid.cell(name) for name in view["board"]]
    assert sorted(coloured + state.legal()) == list(range(grid.size))
    struck = struck_cells(grid, state.owners)
    assert state.to_move not in view["out"]
    for cell in state.legal() if state.outcome is None else []:
        after = state.copy()
        after.apply(cell)
        assert (state.to_move in after.view(0)["out"]) == (group_size(grid, coloured, cell) >= 3)
    for cell in coloured:
        assert (cell in struck) == (group_size(grid, coloured, cell) >= 3)


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize(
    "options",
    [
        {"board": "hex:1"},
        {"board": "hex:2"},
        {"board": "rhombus:2", "wipe": False},
        {"board": "rect:7x5", "holes": ["d3", "e3"]},
    ],
)
def test_contract(players, options):
    check_game("strike", players, options, seeds=4, each_state=strikes_match_a_flood_fill)


def test_every_empty_cell_is_legal_even_a_fatal_one():
    assert len(played("").legal_moves()) == 176
    assert len(played("f3 g3").legal_moves()) == 174


def test_a_cell_is_coloured_once_and_nobody_passes():
    with pytest.raises(IllegalMoveError, match="coloured already"):
        played("f3 f3")
    with pytest.raises(MalformedMoveError):
        played("pass")


@pytest.mark.parametrize(
    "moves",
    ["f3 g3 h3", "f3 f4 f5", "h3 g4 f5", "f3 g3 g4", "f3 g3 f4", "f3 h3 g3", "f3 g3 j3 i3 h3"],
    ids=["east", "south-east", "south-west", "bent", "triangle", "middle last", "five"],
)
def test_three_or_more_joined_cells_put_the_mover_out(moves):
    state = played(moves)
    assert state.outcome.as_dict() == {"ranks": [2, 1], "scores": [0, 0], "reason": "survivor"}
    assert state.view(1)["out"] == [0]


def test_a_group_of_four_is_a_strike():
    assert played("f3 g3 i3 h3").outcome.ranks == [1, 2]


def test_pairs_and_cells_that_share_no_side_are_safe():
    assert played("f3 g3 h4 i4 k4").view(0)["out"] == []


def test_a_hole_keeps_cells_apart():
    state = played("a1 b1 d1 e1", board="rect:5x1", holes="c1")
    assert (state.outcome.ranks, state.outcome.reason) == ([1, 1], "full")


def test_the_strike_stays_and_the_loser_is_skipped():
    state = played("f3 g3 h3", 3)
    assert (state.view(0)["board"], state.view(0)["out"]) == ({"f3": 0, "g3": 1, "h3": 2}, [2])
    turns = []
    for move in ("k7", "m7", "o7"):
        turns.append(state.to_move)
        state.play(move)
    assert turns == [0, 1, 0]


def test_adding_to_an_old_strike_is_a_strike():
    assert played("f3 g3 h3 i3", 3).outcome.ranks == [2, 1, 3]


def test_later_out_ranks_higher():
    state = played("f3 g3 h3 k7 i3 j3", 4)
    assert (state.view(0)["out"], state.outcome.ranks) == ([2, 0, 1], [3, 2, 4, 1])


def test_a_strike_that_leaves_no_safe_cell_wipes_the_board():
    state = played("a1 b1 c1", 4, board="rect:4x1")
    assert (state.view(0)["board"], state.view(0)["out"], state.to_move) == ({}, [2], 3)
    assert state.legal_moves() == ["a1", "b1", "c1", "d1"]
    for move in ("b1", "c1", "d1"):
        state.play(move)
    assert (state.view(0)["board"], state.view(0)["out"], state.to_move) == ({}, [2, 1], 3)


def test_one_safe_cell_prevents_the_wipe_and_taking_it_does_not_wipe():
    state = played("a1 b1 c1 e1", 3, board="rect:5x1")
    assert (len(state.view(0)["board"]), state.legal_moves()) == (4, ["d1"])
    state.play("d1")
    assert (state.outcome.ranks, state.outcome.reason) == ([1, 2, 3], "survivor")


def test_a_strike_on_the_last_cell_wipes_too():
    state = played("a1 b1 c1", 3, board="rect:3x1")
    assert (state.outcome, state.view(0)["board"]) == (None, {})


def test_the_final_strike_is_left_on_the_board():
    assert len(played("a1 b1 c1", board="rect:3x1").view(0)["board"]) == 3


def test_without_the_wipe_the_next_player_must_strike_too():
    state = played("a1 b1 c1", 3, board="rect:4x1", wipe=False)
    assert state.legal_moves() == ["d1"]
    state.play("d1")
    assert state.outcome.ranks == [2, 1, 3]


def test_on_a_full_board_those_still_in_tie():
    state = played("a1 b1 c1 d1", 4, board="rect:4x1", wipe=False)
    assert (state.outcome.ranks, state.outcome.reason) == ([1, 1, 4, 3], "full")


def test_a_safe_move_that_fills_the_board_ties_despite_the_wipe():
    state = played("a1 b1 c1 e1", 3, board="rect:5x1", holes="d1")
    assert (state.outcome.ranks, state.outcome.reason) == ([1, 1, 3], "full")


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"wipe": "sometimes"}, "option 'wipe'"),
        ({"board": "circle:4"}, "option 'board'"),
        ({"holes": "z9"}, "option 'holes'"),
        ({"players": 1}, "'players'"),
        ({"players": 5}, "'players'"),
    ],
)
def test_bad_options_are_refused(options, named):
    with pytest.raises(InputError, match=named):
        arena.load_game("strike", **options)


def test_the_diagram_tells_safe_cells_from_fatal_ones():
    assert "a1 # # - . d1" in played("a1 b1", board="rect:4x1").diagram()


def test_greedy_takes_the_last_safe_cell():
    # After b1, only a1 is left to follow d1; c1 spoils both.
    state = played("b1", board="rect:4x1")
    assert state.game.text(best_by_heuristic(state, Rng(1))) == "c1"


def wins(state):
    """Whether the mover of a two-player game can force a win."""
    if state.outcome is not None:
        return state.outcome.ranks[state.to_move] == 1
    return any(not wins(after(state, move)) for move in state.legal())


def after(state, move):
    following = state.copy()
    following.apply(move)
    return following


def test_the_search_finds_a_winning_move_in_an_endgame():
    state = played("", board="rect:8x1")
    winning = [move for move in state.legal() if not wins(after(state, move))]
    search = Search(state.game, state.view(0), Rng(1))
    search.run(1500, 0.0, lambda: False)
    assert 0 < len(winning) < len(state.legal())
    assert search.best_move() in winning
