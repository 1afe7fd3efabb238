"""The encodings of Hexágonos and Trigahex."""

import hexagonos_positions as tiles
import pytest
import trigahex_positions as cards
from hexagonos_positions import ONE, play, red
from librt.vecs import vec
from mypy_extensions import u8
from numpy import float32
from tile_games import RAINBOW, RING, observed

import arena
from arena.rules.chance import Rng
from arena.rules.encoding import Encoding, encoding_of
from arena.rules.game import NO_MOVE


def allowed(encoding, state, chosen):
    out = vec[u8]([0] * (encoding.actions + 1))
    encoding.mark_legal(state, chosen, out, 1)
    return [action - 1 for action, mark in enumerate(out) if mark]


def actions(state, move):
    encoding: Encoding = encoding_of(state.game)
    return encoding.actions_of(state, state.game.read_move(move))


def test_the_masks_lead_to_exactly_the_legal_moves(course):
    encoding = encoding_of(course[0].game)

    def reached(state, chosen):
        move = encoding.move_of(state, chosen) if chosen else NO_MOVE
        if move != NO_MOVE:
            assert encoding.actions_of(state, move) == chosen
            return [move]
        onward = allowed(encoding, state, chosen)
        assert onward
        return [move for action in onward for move in reached(state, [*chosen, action])]

    for ply, state in enumerate(course[:-1]):
        twin = state.game.from_view(state.view(state.to_move), Rng(ply))
        assert sorted(reached(twin, [])) == sorted(state.legal())


def test_the_arrays_of_a_tile_that_wins():
    state = tiles.position([[RAINBOW], [ONE]], RING)
    encoding, (face, place) = encoding_of(state.game), actions(state, f"{RAINBOW}@0,0")
    assert (face, place) == (0, 6 + 6)  # six open places come before the middle one
    seen = observed(state, 0, [face])
    slot, row = seen[encoding.hands_at :][:66], seen[encoding.rows_at + 50 * 6 :][:50]
    assert slot[:14] == [1, 0, 0, 0, 0, 0, float32(1 / 9), 0, 1, 0, 0, 0, 0, float32(2 / 9)]
    assert (slot[42], slot[48]) == (1, float32(28 / 48))
    assert slot[54:] == [1, 0, 0, 0, 0, 0] * 2
    assert row[:14] == [1, 0, 0, 0, 0, 0, float32(1 / 9), 0, 1, 0, 0, 0, 0, float32(1 / 9)]
    assert row[42:] == [1, 0, 0.5, 0.5, 1, 1, float32(27 / 47), 1]
    assert [observed(state, seat)[7] for seat in (0, 1)] == [1, 0]


def test_a_seat_to_skip_is_counted_from_the_mover():
    skip = red(1, "skip")
    state = play(tiles.position([[ONE], [skip], [ONE]], skip_choice=True), ONE, skip)
    last = encoding_of(state.game).actions - 1
    assert (actions(state, "skip:2"), actions(state, "skip:0")) == ([last - 1], [last])


@pytest.mark.parametrize("stacking", [False, True])
def test_a_straight_row_of_every_tile_fills_the_list_of_places(stacking):
    state = play(arena.new_game("hexagonos", tiles=[ONE] * 13, stacking=stacking), *[ONE] * 12)
    assert observed(state, 0)[-8:-6] == [1, 0]


def test_the_arrays_of_a_stack_from_both_sides():
    state = cards.position({"0,0": [(0, "rrrw"), (1, "rgb")]}, "rrr", "remove stack")
    assert actions(state, "rrr@-1,0") == [0, 58]
    assert actions(state, "remove@0,0") == [54, 61]
    assert actions(state, "stack:rrr@0,0") == [56, 0, 61]
    start = encoding_of(state.game).rows_at
    mine, theirs = observed(state, 0, [56, 0]), observed(state, 1)
    assert [index for index in range(57) if mine[index]] == [0, 56]
    assert mine[82:85] == [0.5, 0, 0.5]
    # The place 1,0 points down, and needs green on its left edge.
    assert mine[start + 31 :][:15] == [1, 0, 0, pytest.approx(5 / 9), 0.5, 0, 0, 1, *[0] * 7]
    assert mine[start + 3 * 31 + 15 :][:10] == [0.5, 0, 1, 0, 1, 0, 1, 0, float32(1 / 6), 0]
    assert theirs[start + 3 * 31 + 15 :][:10] == [0.5, 1, 0, 0, 0, 1, 1, float32(1 / 6), 0, 0]


def test_scattered_cards_fill_the_list_of_places():
    laid = {f"{4 * index},0": [(index % 2, "rrr")] for index in range(12)}
    state = cards.position(laid, "", "remove", cards=["rrr"] * 6, changes={"hand_sizes": [0, 0]})
    assert actions(state, "remove@44,0") == [54, encoding_of(state.game).actions - 1]
    assert observed(state, 0)[-31 + 17] == 1
