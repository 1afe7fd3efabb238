import pytest

import arena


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
