import pytest

import arena
from arena.errors import InputError
from arena.rules.options import read_seconds, read_whole


@pytest.mark.parametrize(
    ("game", "name", "typed", "meant"),
    [
        ("streak", "holes", "[J6, k6]", ["j6", "k6"]),
        ("streak", "holes", "[]", []),
        ("hivelink6", "combine", "null", "none"),
        ("pathfinder", "timer", "off", None),
        ("pathfinder", "timer", "1:30", 90),
        ("hexmatch", "grey", "none", 0),
    ],
)
def test_an_option_as_a_person_types_it(game, name, typed, meant):
    assert arena.load_game(game, **{name: typed}).options[name] == meant


def test_numbers_and_times_as_a_person_types_them():
    assert {read_whole(text) for text in ("1_000", "1,000", "1 000", "1000.0", "1e3")} == {1000}
    assert {read_whole(text) for text in ("1,5", "1.5", "1e999", "nan", "")} == {None}
    assert {read_seconds(text) for text in ("90", "1:30", "1.5 min", "90000ms")} == {90}
    assert {read_seconds(text) for text in ("-1", "1:60", "inf", "2 days")} == {None}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"size": 20}, "'size' must be a whole number from 2 to 19, not 20"),
        ({"swap": "maybe"}, "'swap' must be true or false"),
        ({"sise": 5}, "did you mean 'size'"),
        ({"size": 5, "Size": 5}, "'size' is given twice"),
    ],
)
def test_a_wrong_option_is_named(given, message):
    with pytest.raises(InputError, match=message):
        arena.load_game("bridge", **given)
