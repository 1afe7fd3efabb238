"""The whole state, the drawing and the encoding of Hexágonos and Trigahex."""

import itertools
import json
import math

import hexagonos_positions as tiles
import pytest
import trigahex_positions as cards
from hexagonos_positions import AROUND, BLUE, ONE, STEAL, play, red
from librt.vecs import vec
from mypy_extensions import u8
from trigahex_positions import reds

import arena
from arena.rules.chance import Rng
from arena.rules.encoding import Encoding, encoding_of
from arena.rules.game import NO_MOVE
from arena.rules.picture import Picture

NAMES = ["Ann", "Bob", "Cy", "Di", "Ed", "Flo"]
RAINBOW = "r1o2y3g4b5p6"
RING = {place: f"{colour}1" * 6 for place, colour in zip(AROUND, "roygbp")}
POWERFUL = [red(1, power) for power in ("two", "skip", "steal", "steal", "reverse", "double")]
ODD_TILES = [*POWERFUL, ONE, "r1b2" * 3, "*9r0r0b1b1b1", BLUE] * 2
WHITE_RICH = ["rrr", "rrg", "rrrw", "rrgw", "rggw"] * 3
FIVE = ["0,0", "1,0", "2,0", "0,1", "1,1"]  # a hexagon but for 2,1

VARIANTS = [
    ("hexagonos", 2, {"turns": 4}),
    ("hexagonos", 1, {"hand": 3}),
    ("hexagonos", 3, {"tiles": ODD_TILES, "hand": 3, "skip_choice": True}),
    ("hexagonos", 6, {"tiles": ODD_TILES, "hand": 2, "stacking": True, "end": "first_out"}),
    ("hexagonos", 2, {"tiles": ODD_TILES, "hand": 7, "open_hands": True, "target": 60}),
    ("trigahex", 2, {"max_turns": 12}),
    ("trigahex", 3, {"cards": WHITE_RICH, "stuck_forever": True, "max_turns": 30}),
    ("trigahex", 6, {"cards": WHITE_RICH, "teams": 2, "white_counts": True, "max_turns": 30}),
]


@pytest.fixture(
    scope="module", params=VARIANTS, ids=[f"{game}-{players}" for game, players, _ in VARIANTS]
)
def course(request):
    """Every state of one random game."""
    game, players, options = request.param
    states, rng = [arena.new_game(game, players, seed=3, **options)], Rng(1)
    while states[-1].outcome is None:
        states.append(states[-1].copy())
        states[-1].apply(states[-1].random_move(rng))
    return states


def after(state, moves):
    for move in moves.split():
        state.play(move)
    return state


def table(state, last=NO_MOVE):
    picture = Picture()
    state.draw(picture, last)
    return picture.svg()


def hand(state, seat):
    picture = Picture()
    state.draw_hand(picture, seat)
    return picture.svg()


def observed(state, seat, chosen=()):
    encoding = encoding_of(state.game)
    out = vec[float]([0.0] * (encoding.size + 1))
    encoding.observe(state, seat, list(chosen), out, 1)
    assert out[0] == 0
    return list(out)[1:]


def allowed(encoding, state, chosen):
    out = vec[u8]([0] * (encoding.actions + 1))
    encoding.mark_legal(state, chosen, out, 1)
    return [action - 1 for action, mark in enumerate(out) if mark]


def actions(state, move):
    encoding: Encoding = encoding_of(state.game)
    return encoding.actions_of(state, state.game.read_move(move))


def labels(state, move):
    steps = state.game.drawing.steps(state, state.game.read_move(move))
    return [(step.kind, step.label) for step in steps]


def reasons(state):
    return {step.label: reason for step, reason in state.game.drawing.attempts(state)}


def ending(state):
    return state.game.drawing.ending(state, NAMES[: state.game.players])


def goal(game, players, **options):
    state = arena.new_game(game, players, **options)
    return state.game.drawing.goal(state)


def restored(state):
    twin = state.game.restore(json.loads(json.dumps(state.whole(), sort_keys=True)))
    twin.outcome = state.outcome
    return twin


# Both games, under their odd options.


def test_a_restored_state_is_the_same_and_plays_on_alike(course):
    rng = Rng(2)
    for state in course:
        twin, state = restored(state), state.copy()
        assert (twin.diagram(), table(twin)) == (state.diagram(), table(state))
        for _ in range(4):
            assert (twin.whole(), twin.legal_moves()) == (state.whole(), state.legal_moves())
            if state.outcome is None:
                move = state.random_move(rng)
                state.apply(move)
                twin.apply(move)


def test_pictures_and_arrays_follow_from_the_view(course):
    for ply, state in enumerate(course):
        for seat in {state.to_move, ply % state.game.players}:
            twin, seen = state.game.from_view(state.view(seat), Rng(ply)), observed(state, seat)
            assert seen == observed(twin, seat)
            assert 0 <= min(seen) < max(seen) <= 1
            assert hand(twin, seat) == hand(state, seat)
            assert state.outcome is not None or table(twin) == table(state)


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


def test_every_move_has_its_own_clicks_and_no_spots_overlap(course):
    drawing = course[0].game.drawing
    for state in course[:-1]:
        ways = [drawing.steps(state, move) for move in state.legal()]
        assert len({tuple(step[:2] for step in way) for way in ways}) == len(ways)
        useful = {step[:4] for way in ways for step in way}
        vain = {step[:4] for step, _ in drawing.attempts(state)}
        assert not useful & vain
        for kind in ("hand", "table"):
            spots = [spot[2:] for spot in useful | vain if spot[0] == kind]
            for (at, radius), (other, reach) in itertools.combinations(spots, 2):
                assert math.dist(at, other) >= radius + reach
    assert ending(course[-1]).endswith(".")
    assert drawing.attempts(course[-1]) == []


# Hexágonos.


def test_the_secrets_are_the_hands_and_the_pile_in_drawing_order():
    state = tiles.position([[ONE], [BLUE]], pile=[red(3), red(4)])
    assert state.secrets() == {
        "hands": [[ONE], [BLUE]],
        "pile_order": [red(3), red(4)],
        "winning_place": None,
    }
    assert play(restored(state), ONE).secrets()["hands"][0] == [red(3)]


def test_the_winning_ring_is_kept_marked_and_explained():
    state = tiles.position([[RAINBOW], [ONE]], RING)
    state.totals = [400, 460]
    state.play(f"{RAINBOW}@0,0")
    assert state.whole()["winning_place"] == "0,0"
    assert table(restored(state)).count('stroke-width="0.3"') == 2
    assert ending(state) == (
        "Ann laid a tile that met six neighbours, which wins at once, "
        "even with 427 points against 460."
    )


@pytest.mark.parametrize(
    ("hands", "options", "moves", "sentence"),
    [
        ([[red(2)], [ONE]], {}, [red(2), ONE], "laid, and Ann and Bob tied for first place with 3"),
        ([[ONE], [red(4)]], {}, [ONE, red(4)], "laid, and Bob won with 5 points against 2."),
        ([[ONE], [ONE]], {"end": "first_out"}, [ONE], "The game ended when Ann ran out of tiles"),
        ([[ONE], [ONE]], {"target": 2}, [ONE], "The target of 2 was reached, and Ann won"),
        ([[BLUE], [BLUE]], {}, ["pass", "pass"], "Nobody could lay another tile"),
        ([[ONE, ONE]], {"turns": 1}, [ONE], "The turns ran out, and Ann finished with 2 points."),
        ([[ONE, ONE]], {}, [ONE, "timeout"], "The timer rang, and Ann finished with 2 points."),
    ],
)
def test_endings_on_points(hands, options, moves, sentence):
    assert sentence in ending(play(tiles.position(hands, **options), *moves))


def test_the_goal_and_the_open_hands_follow_the_options():
    assert "after 10 turns each or when a score reaches 300" in goal(
        "hexagonos", 2, turns=10, target=300
    )
    assert goal("hexagonos", 1).endswith("when your tiles run out or after 60 seconds.")
    for open_hands in (False, True):
        state = arena.new_game("hexagonos", open_hands=open_hands)
        assert state.game.drawing.hands_are_open(state) == open_hands


def test_an_offer_to_steal_shows_in_no_other_seats_pictures_or_arrays():
    skip = red(1, "skip")
    asked = play(tiles.position([[skip, ONE], [ONE], [STEAL]]), skip)
    declined = play(asked, "decline")
    assert asked.turns_to_lose[1] != declined.turns_to_lose[1]
    for seat in (0, 1):
        assert observed(asked, seat) == observed(declined, seat)
        assert (table(asked), hand(asked, seat)) == (table(declined), hand(declined, seat))


def test_the_clicks_of_a_steal_and_those_in_vain():
    state = play(tiles.position([[ONE], [ONE, STEAL]], {"0,0": ONE, "-3,0": BLUE}), ONE)
    assert labels(state, f"steal:{STEAL}@2,0") == [
        ("hand", f"the tile {STEAL}"),
        ("turn", f"turned to {STEAL}"),
        ("table", "the place 2,0"),
    ]
    assert labels(state, "decline") == [("button", "Do not steal")]
    vain = reasons(state)
    assert vain["the place 0,0"] == "the place is taken"
    assert vain["the place -4,0"] == "none of your /steal tiles matches the colours there"
    assert vain[f"the tile {ONE}"] == "only a /steal tile can steal"
    assert "no neighbour" in reasons(tiles.position([[ONE], [ONE]], stacking=True))["the place 0,0"]


def test_equal_tiles_are_drawn_once_with_their_number():
    svg = hand(tiles.position([[ONE, ONE, ONE, BLUE], [ONE]]), 0)
    assert (svg.count("<g "), svg.count(">3<")) == (2, 1)


def test_the_arrays_of_a_tile_that_wins():
    state = tiles.position([[RAINBOW], [ONE]], RING)
    encoding, (face, place) = encoding_of(state.game), actions(state, f"{RAINBOW}@0,0")
    assert (face, place) == (0, 6 + 6)  # six open places come before the middle one
    seen = observed(state, 0, [face])
    slot, row = seen[encoding.hands_at :][:66], seen[encoding.rows_at + 50 * 6 :][:50]
    assert slot[:14] == [1, 0, 0, 0, 0, 0, 1 / 9, 0, 1, 0, 0, 0, 0, 2 / 9]
    assert (slot[42], slot[48]) == (1, 28 / 48)
    assert slot[54:] == [1, 0, 0, 0, 0, 0] * 2
    assert row[:14] == [1, 0, 0, 0, 0, 0, 1 / 9, 0, 1, 0, 0, 0, 0, 1 / 9]
    assert row[42:] == [1, 0, 0.5, 0.5, 1, 1, 27 / 47, 1]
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


# Trigahex.


def test_the_secrets_give_the_decks_in_drawing_order():
    state = cards.position(reds(1, ["0,0"]), "rrrw", "remove")
    before = state.secrets()
    assert (before["hands"][0], before["action_hands"]) == (["rrrw"], [["remove"], []])
    drawn = after(restored(state), "rrrw@1,0").secrets()
    assert sorted(drawn["hands"][0]) == sorted(before["decks"][0][:6])
    assert sorted(drawn["action_hands"][0]) == sorted(["remove", before["action_pile"][0]])
    removed = after(restored(state), "remove@0,0").secrets()
    assert removed["decks"][1] == [*before["decks"][1], "rrr"]
    assert removed["action_pile"] == [*before["action_pile"], "remove"]


def test_the_endings_of_trigahex():
    team = after(cards.position(reds(0, FIVE), "rrr", players=4), "rrr@2,1")
    assert ending(team) == (
        "The game went to the team of Ann and Cy, who closed a hexagon of six cards."
    )
    assert table(restored(team)).count('stroke-width="0.26"') == 1
    covered = {**reds(1, FIVE), "2,1": [(1, "rrr"), (0, "rrr")]}
    gift = after(cards.position(covered, "rrr", "remove"), "remove@2,1")
    assert ending(gift).startswith("Ann uncovered a rival's card, and so Bob won")
    ahead = after(cards.position(reds(0, FIVE), "rrr", hexagons=2, max_turns=1), "rrr@2,1")
    assert ending(ahead).endswith("limit of 1 was reached, and Ann won with 1 hexagon against 0.")
    assert ending(after(cards.position({}, "rrr", max_turns=1), "rrr@0,0")).endswith("a draw.")
    assert "3 hexagons, each of six of your team's" in goal("trigahex", 4, hexagons=3)


def test_the_clicks_of_action_cards_and_those_in_vain():
    laid = reds(1, [*FIVE, "2,1", "3,0", "-1,0"])
    options = {"hexagons": 2, "stuck_forever": True, "changes": {"stuck": ["-1,0"]}}
    state = cards.position(laid, "rrr ggg", "remove replace", **options)
    assert labels(state, "remove@3,0") == [("hand", "the remove card"), ("table", "the place 3,0")]
    assert labels(state, "replace:rrr@3,0") == [
        ("hand", "the replace card"),
        ("hand", "the card rrr"),
        ("turn", "rrr, pointing down"),
        ("table", "the place 3,0"),
    ]
    vain = reasons(state)
    assert "locked" in vain["the place 0,0"]
    assert "stuck" in vain["the place -1,0"]
    assert vain["the card ggg"] == "that card fits nowhere"
    assert list(reasons(cards.position({}, "rrr", "stack"))) == ["the stack card"]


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
    assert mine[start + 3 * 31 + 15 :][:10] == [0.5, 0, 1, 0, 1, 0, 1, 0, 1 / 6, 0]
    assert theirs[start + 3 * 31 + 15 :][:10] == [0.5, 1, 0, 0, 0, 1, 1, 1 / 6, 0, 0]


def test_scattered_cards_fill_the_list_of_places():
    laid = {f"{4 * index},0": [(index % 2, "rrr")] for index in range(12)}
    state = cards.position(laid, "", "remove", cards=["rrr"] * 6, changes={"hand_sizes": [0, 0]})
    assert actions(state, "remove@44,0") == [54, encoding_of(state.game).actions - 1]
    assert observed(state, 0)[-31 + 17] == 1
