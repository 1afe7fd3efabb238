"""Any text gives a value or our own error."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import arena
from arena.errors import InputError
from arena.games.registry import find_spec, game_ids
from arena.protocol.handshake import Handshake
from arena.protocol.info import parse_info
from arena.protocol.requests import parse_numbers, parse_setoption
from arena.protocol.time_control import TimeControl, parse_time_control


def made_of(*pieces, joint=""):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=3), max_size=12).map(joint.join)


WORDS = "option name type spin check combo default min max var id games wants haiok depth score cp"
LINES = made_of(*WORDS.split(), "mate", "pv", "1", "-5", "1e999", "nan", "9" * 5000, "²", joint=" ")


@given(st.lists(LINES, max_size=5), LINES)
def test_protocol_lines(lines, value):
    handshake = Handshake()
    for line in lines:
        handshake.take(line)
        handshake.take(f"option name X type {line}")
        assert all(isinstance(field, int | float | str) for field in parse_info(line).values())
        assert all(number >= 0 for number in parse_numbers(line.split()).values())
        assert len(parse_setoption(line)) == 2
    with contextlib.suppress(InputError):
        assert handshake.settings({"x": value}).count("\n") == 1


@given(
    made_of(
        *["0", "1", "30", ".", ":", "+", "e", "-", "ms", "s", "move=", "nodes=", "9e99", "inf"],
        " ",
        "9" * 5000,
    )
)
def test_time_controls(text):
    for value in (text, {"move": text}, {"nodes": text}, {text: "1"}):
        with contextlib.suppress(InputError):
            control = parse_time_control(value)
            assert control.base > 0 or control.move > 0 or control.nodes > 0
            assert parse_time_control(str(control)) == pytest.approx(control)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("10+0.1", TimeControl(10, 0.1)),
        ("1:30+1", TimeControl(90, 1)),
        ("100ms", TimeControl(0.1)),
        ("1e-1", TimeControl(0.1)),
        ("1e+1+1e-1", TimeControl(10, 0.1)),
        ("2 min + 500 MS", TimeControl(120, 0.5)),
        ({"Move": "100ms", "nodes": "1_000"}, TimeControl(move=0.1, nodes=1000)),
    ],
)
def test_time_controls_as_typed(typed, meant):
    assert parse_time_control(typed) == meant


@pytest.mark.parametrize("game_id", game_ids())
@settings(max_examples=60)
@given(data=st.data())
def test_moves_and_options(game_id, data):
    state = arena.new_game(game_id, seed=1)
    legal = state.legal_moves()
    move, cut = data.draw(st.sampled_from(legal)), data.draw(st.integers(0, 20))
    noise = data.draw(made_of(*"@:,-+/*019az", "9" * 30, "steal", "remove", "none", "hex:"))
    text = move[:cut] + noise + move[cut + data.draw(st.integers(0, 2)) :]
    try:
        assert state.game.text(state.play(text)) in legal
    except InputError:
        assert state.legal_moves() == legal
    option = data.draw(st.sampled_from(find_spec(game_id).options))
    with contextlib.suppress(InputError):
        value = data.draw(st.sampled_from([noise, [noise], {noise: 1}, None]))
        assert arena.new_game(game_id, **{option.name: value}).legal_moves()
