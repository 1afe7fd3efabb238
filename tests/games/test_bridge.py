import csv
import functools
import random
from pathlib import Path

import pytest

import arena
from arena.errors import IllegalMoveError, MalformedMoveError
from arena.testing import check_game

OLYMPIAD = Path(__file__).parents[3] / "shared" / "data" / "hex-olympiad.csv"


def played(moves, **options):
    state = arena.new_game("bridge", **options)
    for move in moves.split():
        state.play(move)
    return state


@pytest.mark.parametrize("options", [{"size": 2}, {"size": 5, "swap": True}, {"size": 19}])
def test_contract(options):
    check_game("bridge", 2, options)


def test_it_answers_to_hex_and_has_121_cells():
    state = arena.new_game("Hex")
    assert (state.game.id, len(state.legal_moves())) == ("bridge", 121)


def test_seat_0_joins_the_rows_with_a_bent_chain():
    assert played("b1 a1 a2 c1", size=3).outcome is None
    assert played("b1 a1 a2 c1 a3", size=3).outcome.ranks == [1, 2]


def test_seat_1_joins_the_columns():
    assert played("a1 a2 b1 b2 a3 c2", size=3).outcome.ranks == [2, 1]


def test_the_other_sides_banks_and_touching_corners_do_not_count():
    assert played("a1 a3 b1 b3 c1", size=3).outcome is None
    assert played("a1 c1 b2 a3 c3", size=3).outcome is None


def test_a_cell_is_coloured_once_and_nobody_passes():
    with pytest.raises(IllegalMoveError, match="taken"):
        played("f6 f6")
    for text in ("pass", "l1", "a12"):
        with pytest.raises(MalformedMoveError):
            played(text)


def test_swap_mirrors_the_stone_and_hands_back_the_move():
    state = played("c1 swap", size=5, swap=True)
    assert (state.view(0)["board"], state.to_move) == ({"a3": 1}, 0)
    assert "swap" not in state.legal_moves()
    assert "c1" in state.legal_moves()


def test_swap_is_only_the_second_move_and_only_if_agreed():
    with pytest.raises(IllegalMoveError, match="rule is off"):
        played("c1 swap")
    with pytest.raises(IllegalMoveError, match="first move"):
        played("c1 a1 b1 swap", swap=True)


@pytest.mark.skipif(not OLYMPIAD.exists(), reason="the Olympiad's records are not beside the clone")
def test_olympiad_games_end_on_their_last_stone():
    rows = list(csv.DictReader(OLYMPIAD.read_text().splitlines()))
    assert len(rows) == 43
    for row in rows:
        assert played(row["moves"]).outcome.ranks[int(row["winner"])] == 1


def test_random_games_agree_with_open_spiel():
    pyspiel = pytest.importorskip("pyspiel")
    theirs, ours, rng = pyspiel.load_game("hex"), arena.load_game("bridge"), random.Random(1)
    for _ in range(1000):
        reference, state = theirs.new_initial_state(), ours.start("")
        while not reference.is_terminal():
            assert state.outcome is None
            assert state.to_move == reference.current_player()
            legal = reference.legal_actions()
            assert state.legal() == legal
            action = rng.choice(legal)
            state.play(reference.action_to_string(action))
            reference.apply_action(action)
        assert state.outcome.ranks == [1 if gain > 0 else 2 for gain in reference.returns()]


def successors(state):
    for move in state.legal():
        after = state.copy()
        after.apply(move)
        yield move, after


def test_the_3x3_board_has_5514_positions_and_257760_games():
    games_from = {}

    def count(state):
        key = tuple(state.owners)
        if key not in games_from:
            ended = state.outcome is not None
            games_from[key] = 1 if ended else sum(count(after) for _, after in successors(state))
        return games_from[key]

    assert count(played("", size=3)) == 257_760
    assert len(games_from) == 5514


@pytest.mark.parametrize(("size", "winning"), [(3, "c1 a2 b2 c2 a3"), (4, "d1 c2 b3 a4")])
def test_winning_first_moves(size, winning):
    game = arena.load_game("bridge", size=size)
    middle = (size - 1) / 2
    order = sorted(
        range(size * size),
        key=lambda c: abs(c % size + c // size - 2 * middle) * 2 + abs(c % size - middle),
    )

    @functools.cache
    def connects(stones, seat):
        state = game.start("")
        for cell in range(size * size):
            if stones >> cell & 1:
                state.place(cell, seat)
        return state.joined(seat)

    @functools.cache
    def mover_wins(own, other, seat):
        free = [1 << cell for cell in order if not (own | other) >> cell & 1]
        if any(connects(own | cell, seat) for cell in free):
            return True
        threats = [cell for cell in free if connects(other | cell, 1 - seat)]
        return any(not mover_wins(other, own | cell, 1 - seat) for cell in threats[:1] or free)

    found = [game.text(cell) for cell in range(size * size) if not mover_wins(0, 1 << cell, 1)]
    assert found == winning.split()
