import itertools
import random
from collections import Counter

import pytest
from hexagonos_positions import AROUND, BLUE, ONE, STEAL, play, position, red

import arena
from arena.bots.search import Search, best_by_heuristic
from arena.rules.chance import Rng
from arena.rules.grid import STEPS
from arena.rules.picture import Picture
from arena.testing import check_game

POWERS = ["two", "reverse", "double", "skip", "steal"]
ODD_TILES = [ONE, BLUE, "r0g9" * 3, "*2b1b1y3y3y3/two", *(red(2, power) for power in POWERS)] * 3
RAINBOW = "r1o2y3g4b5p6"


def turnings(tile):
    return {tile[cut:12] + tile[:cut] + tile[12:] for cut in range(0, 12, 2)}


def conserved(state):
    view, tiles = state.view(0), state.game.tiles
    laid = [*view["table"].values(), *itertools.chain(*view.get("covered", {}).values())]
    present = Counter([*map(tiles.kind, laid), *state.pile, *itertools.chain(*state.hands)])
    assert present <= Counter(tiles.kinds)
    assert present.total() == (11 if state.game.players == 1 else len(tiles.kinds))


@pytest.mark.parametrize(
    ("players", "options"),
    [
        (1, {}),
        (1, {"hand": 1, "stacking": True, "skip_choice": True, "timer": "none"}),
        (2, {"end": "first_out"}),
        (2, {"target": 100, "specials": False}),
        (3, {"turns": 10, "wilds": False, "skip_choice": True}),
        (4, {"turns": 5, "stacking": True, "open_hands": True}),
        (5, {"tiles": ODD_TILES, "hand": 2, "skip_choice": True}),
        (6, {"tiles": ODD_TILES, "hand": 1, "stacking": True}),
    ],
)
def test_contract(players, options):
    check_game("hexagonos", players, options, each_state=conserved)


def test_any_combination_of_options_plays_to_an_end():
    rng = random.Random(1)
    flags = ["wilds", "specials", "open_hands", "stacking", "skip_choice"]
    for seed, switches in enumerate(itertools.product([False, True], repeat=len(flags))):
        options = dict(zip(flags, switches), hand=rng.choice([1, 6]), turns=rng.choice([None, 10]))
        options.update(target=rng.choice([None, 300]), end=rng.choice(["all_out", "first_out"]))
        state, chance = arena.new_game("hexagonos", 1 + seed % 6, seed, **options), Rng(seed)
        while state.outcome is None:
            state.apply(state.random_move(chance))
        conserved(state)


def placements_by_the_text(view, stacking):
    """Each legal placement and its points, worked out from the tiles' texts alone."""
    table = {tuple(map(int, place.split(","))): tile for place, tile in view["table"].items()}
    near = {(q + dq, r + dr) for q, r in table for dq, dr in STEPS}
    found = {}
    for q, r in near if stacking else near - table.keys():
        around = {side: table.get((q + dq, r + dr)) for side, (dq, dr) in enumerate(STEPS)}
        shown = {side: tile[(2 * side + 6) % 12 :] for side, tile in around.items() if tile}
        for tile in set().union(*map(turnings, view["hand"])):
            pairs = [(tile[2 * side :], theirs) for side, theirs in shown.items()]
            if all(a[0] == b[0] or "*" in (a[0], b[0]) for a, b in pairs):
                found[f"{tile}@{q},{r}"] = sum(int(a[1]) + int(b[1]) for a, b in pairs)
    return found


@pytest.mark.parametrize("stacking", [False, True])
def test_moves_and_points_agree_with_a_plain_reading_of_the_tiles(stacking):
    tiles = arena.load_game("hexagonos").rules()["tile_set"][65:125]
    state = arena.new_game("hexagonos", 2, 4, tiles=tiles, stacking=stacking)
    while state.outcome is None:
        seat, before = state.to_move, state.scores()
        points = placements_by_the_text(state.view(seat), stacking)
        assert sorted(state.legal_moves()) == sorted(points)
        move = max(sorted(points), key=points.get)
        state.play(move)
        assert state.scores()[seat] == before[seat] + points[move]


def greedy(state):
    return state.game.text(best_by_heuristic(state, Rng(1)))


def searched(state):
    search = Search(state.game, state.view(state.to_move), Rng(1))
    search.run(100, 0.0, lambda: False)
    return state.game.text(search.best_move())


def test_greedy_saves_a_steal_for_a_big_turn():
    state = position([[ONE, red(9, "double")], [STEAL, ONE]], {"0,0": red(9)}, [ONE] * 30)
    assert greedy(play(state, ONE)) == "decline"
    assert greedy(play(state, red(9, "double"))).startswith("steal:")


def test_the_search_closes_a_ring_for_a_tile_it_holds_and_both_bots_take_the_win():
    ring = {place: f"{colour}1" * 6 for place, colour in zip(AROUND[1:], "oygbp")}
    closer = "r0r0o0r0p0r0"
    state = position([[RAINBOW, closer, ONE], [BLUE] * 3], ring, [ONE] * 20)
    assert searched(state) == f"{closer}@1,0"
    state.play(f"{closer}@1,0")
    state.play(greedy(state))
    assert greedy(state) == searched(state) == f"{RAINBOW}@0,0"


def test_the_diagram_shows_sides_where_they_lie_and_the_free_places():
    diagram = position([[ONE], [ONE]], {"0,0": f"{RAINBOW}/double"}).diagram(0)
    assert [line.split() for line in diagram.splitlines()[2:5]] == [
        ["/b5", "p6\\"],
        ["-1,0", "|g4", "D", "r1|", "1,0"],
        ["\\y3", "o2/"],
    ]


def test_the_picture_has_every_dot_and_a_letter_for_every_colour():
    picture = Picture()
    position([[RAINBOW], [ONE]]).draw_hand(picture, 0)
    assert picture.svg().count("<circle") == 21
    assert all(f">{letter}<" in picture.svg() for letter in "ROYGBP")
