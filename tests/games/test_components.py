import pytest

import arena
from arena.errors import InputError

TILE, WILD = "r1o2y3g4b5p6", "*1o2y3g4b5p6"
LABELS = arena.load_game("hivelink6").rules()["labels"]
MIRRORED = list(LABELS.values())[::-1]


@pytest.mark.parametrize(
    ("game", "name", "typed", "meant"),
    [
        ("trigahex", "cards", {"RGB": "4", "rrr": "0", "rrgw": 2}, ["rgb"] * 4 + ["rrgw"] * 2),
        ("trigahex", "cards", [["rgb"] * 5, "rrgw"], ["rgb"] * 5 + ["rrgw"]),
        ("trigahex", "cards", {}, []),
        ("hexagonos", "tiles", {TILE: "12", WILD: "3"}, [TILE] * 12 + [WILD] * 3),
        ("hivelink6", "layout", [MIRRORED[:6], MIRRORED[6:]], MIRRORED),
        ("hivelink6", "layout", dict(sorted(zip(map(str.upper, LABELS), MIRRORED))), MIRRORED),
        ("hivelink6", "layout", {}, []),
    ],
)
def test_rows_and_mappings_are_read_as_the_plain_list(game, name, typed, meant):
    assert arena.load_game(game, **{name: typed}).options[name] == meant


def test_the_labels_that_a_bot_is_sent_are_a_layout():
    assert arena.load_game("hivelink6", layout=LABELS).rules()["labels"] == LABELS


@pytest.mark.parametrize(
    ("game", "options", "message"),
    [
        ("trigahex", {"cards": {"rgb": "many"}}, "copies of 'rgb'.*not 'many'"),
        ("trigahex", {"cards": {"rgb": "-1"}}, "from 0 to 1000"),
        ("trigahex", {"cards": {"rgb": "1001"}}, "from 0 to 1000"),
        ("trigahex", {"cards": {"rgb": "0"}}, "at least one copy"),
        ("trigahex", {"cards": [[["rgb"] * 6]]}, "must be a list of cards"),
        ("hexagonos", {"tiles": {"r1": "20"}}, "'r1' is not a tile"),
        ("hivelink6", {"layout": {**LABELS, "a1": "r1"}}, "'a1' is not a cell of hex:6"),
        ("hivelink6", {"layout": {**LABELS, "F1": "r1"}}, "cell f1 twice"),
        ("hivelink6", {"layout": {"f1": "r1"}}, "no label for the cell g1"),
        ("hivelink6", {"layout": {**LABELS, "f1": "o2"}}, "repeats o2 and lacks r1"),
    ],
)
def test_a_mistake_in_them_is_named(game, options, message):
    with pytest.raises(InputError, match=message):
        arena.load_game(game, **options)
