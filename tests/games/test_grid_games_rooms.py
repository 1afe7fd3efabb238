"""Whole states, drawings, encodings and opening books of the six games on a grid."""

import json
import math
from itertools import combinations

import pytest
from librt.vecs import vec
from mypy_extensions import u8

import arena
from arena.games.bridge.drawing import shortest_chain
from arena.rules.chance import Rng
from arena.rules.encoding import Encoding, encoding_of
from arena.rules.game import NO_MOVE, TIMEOUT
from arena.rules.picture import YELLOW, Picture, centre
from arena.tournament.books import find_book, read_book

NAMES = ["Ann", "Bo", "Cy", "Di"]
COURSE = {"board": "rhombus:3", "blockers": 0, "distance": 2}
VARIANTS = [
    ("bridge", 2, {"size": 2, "swap": True}),
    ("bridge", 2, {"size": 4}),
    ("capture", 2, {"board": "rect:1x1"}),
    ("capture", 3, {"board": "hex:2", "holes": ["b2"], "target": 2}),
    ("capture", 4, {"board": "rect:3x2", "target": 9999}),
    ("strike", 2, {"board": "rect:2x1"}),
    ("strike", 3, {"board": "hex:2"}),
    ("strike", 4, {"board": "rect:4x3", "holes": ["b1", "c2"], "wipe": False}),
    ("streak", 2, {"board": "rect:3x2", "length": 26}),
    ("streak", 4, {"board": "hex:3", "holes": ["c3"], "length": 2}),
    ("territory", 2, {"board": "rect:1x1", "rounds": 2}),
    ("territory", 2, {"board": "hex:3", "holes": ["c1", "d1", "e1"], "rounds": 2}),
    ("pathfinder", 2, COURSE),
    ("pathfinder", 2, {"board": "hex:3", "holes": ["c3"], "blockers": 300, "distance": 3}),
]
every_variant = pytest.mark.parametrize("variant", VARIANTS, ids=str)


def played(game, moves, players=2, **options):
    state = arena.new_game(game, players, **options)
    for move in moves.split():
        state.play(move)
    return state


def positions(variant):
    """Each position of a few random games, with the move that led to it."""
    game, players, options = variant
    start = arena.new_game(game, players, **options)
    for seed in range(4):
        state, rng = start.copy(), Rng(seed)
        yield state.copy(), NO_MOVE
        while state.outcome is None:
            rings = state.timer_runs() and rng.below(5) == 0
            move = TIMEOUT if rings else state.random_move(rng)
            state.apply(move)
            yield state.copy(), move


def restored(state):
    twin = state.game.restore(json.loads(json.dumps(state.whole())))
    twin.outcome = state.outcome
    return twin


def drawn(state, last=NO_MOVE):
    picture = Picture()
    state.draw(picture, last)
    return picture


def observed(encoding, state, seat):
    out = vec[float]([0.0] * (encoding.size + 2))
    encoding.observe(state, seat, [], out, 1)
    assert out[0] == out[encoding.size + 1] == 0
    return list(out)[1:-1]


def planes_at(state, seat, name):
    encoding, q, r = encoding_of(state.game), ord(name[0]) - ord("a"), int(name[1:]) - 1
    _, columns, planes = encoding.shape
    first = (r * columns + q) * planes
    return pytest.approx(observed(encoding, state, seat)[first : first + planes])


def step_of(state, text):
    (step,) = state.game.drawing.steps(state, state.game.read_move(text))
    return step


@every_variant
def test_a_restored_state_is_like_the_original(variant):
    for state, last in positions(variant):
        twin = restored(state)
        assert state.secrets() == {}
        assert (twin.whole(), twin.diagram()) == (state.whole(), state.diagram())
        assert drawn(twin).shapes == drawn(state).shapes
        assert drawn(twin, last).shapes
        assert twin.legal_moves() == state.legal_moves()
        if state.outcome is None:
            move = state.random_move(Rng(1))
            state.apply(move)
            twin.apply(move)
            assert twin.whole() == state.whole()


def test_a_restored_pathfinder_plays_out_both_rounds():
    state = restored(played("pathfinder", "s:a1", **COURSE))
    state.playout(Rng(1))
    assert state.outcome is not None


@every_variant
def test_every_place_is_one_spot_and_the_frame_stays_still(variant):
    boxes = set()
    for state, last in positions(variant):
        drawing, game = state.game.drawing, state.game
        boxes.add(drawn(state, last).view_box())
        if state.outcome is not None:
            assert drawing.goal(state).endswith(".")
            assert drawing.ending(state, NAMES[: game.players]).endswith(".")
            continue
        assert drawing.ending(state, NAMES[: game.players]) == ""
        steps = [step for move in state.legal() for step in drawing.steps(state, move)]
        assert all(step.preview.shapes for step in steps if step.kind == "table")
        spots = [step for step in steps if step.kind == "table"]
        spots += [step for step, _ in drawing.attempts(state)]
        places = game.edges.count if game.id == "capture" else game.grid.size
        assert len({spot.label for spot in spots}) == len(spots) == places
        assert min(spot.radius for spot in spots) >= 0.4
        assert all(math.dist(a.at, b.at) > a.radius + b.radius for a, b in combinations(spots, 2))
    assert len(boxes) == 1


@every_variant
def test_the_arrays_follow_from_the_view(variant):
    for state, _ in positions(variant):
        game, encoding = state.game, encoding_of(state.game)
        for seat in range(game.players):
            values = observed(encoding, state, seat)
            assert min(values) >= 0 and max(values) <= 1
            assert values == observed(encoding, game.from_view(state.view(seat), Rng(0)), seat)
        if state.outcome is None:
            quick, plain = vec[u8]([0] * encoding.actions), vec[u8]([0] * encoding.actions)
            encoding.mark_legal(state, [], quick, 0)
            Encoding.mark_legal(encoding, state, [], plain, 0)
            assert list(quick) == list(plain)
            for move in state.legal():
                assert encoding.move_of(state, encoding.actions_of(state, move)) == move


@pytest.mark.parametrize(
    ("game", "shape", "actions"),
    [
        ("bridge", [11, 11, 3], 121),
        ("capture", [11, 21, 10], 581),
        ("strike", [11, 21, 6], 176),
        ("streak", [11, 21, 4], 176),
        ("territory", [11, 21, 8], 176),
        ("pathfinder", [11, 21, 17], 176),
    ],
)
def test_the_released_shapes(game, shape, actions):
    encoding = encoding_of(arena.new_game(game).game)
    assert (encoding.shape, encoding.actions, encoding.version) == (shape, actions, 1)


def test_seat_one_sees_bridge_mirrored():
    state = played("bridge", "c1", size=3, swap=True)
    encoding = encoding_of(state.game)
    assert planes_at(state, 0, "c1") == [1, 0, 0]
    assert planes_at(state, 1, "a3") == [0, 1, 0]
    assert planes_at(state, 1, "c1") == [0, 0, 1]
    assert [state.game.text(encoding.move_of(state, [a])) for a in (1, 9)] == ["a2", "swap"]


def test_streak_counts_the_seats_from_the_observer():
    state = played("streak", "a1 b1", 3, board="rhombus:3", holes=["b2"])
    assert planes_at(state, 2, "a1") == [0, 1, 0, 1, 0]
    assert planes_at(state, 1, "b1") == [0, 2 / 3, 1, 0, 0]
    assert planes_at(state, 0, "c1") == [1, 1 / 3, 0, 0, 0]
    assert planes_at(state, 0, "b2") == [0] * 5


def test_strike_shows_what_is_safe_and_who_is_in():
    state = played("strike", "a1 b1 c1", 3, board="rect:6x1")
    assert planes_at(state, 0, "a1") == [1, 0, 0, 1, 1, 1, 0]
    assert planes_at(state, 1, "d1") == [0, 0, 1, 1 / 3, 1, 0, 1]
    assert planes_at(state, 2, "e1") == [0, 1, 0, 2 / 3, 0, 1, 1]


def test_territory_shows_the_totals_and_who_opens_the_next_round():
    state = played("territory", "b1", board="rect:5x1", rounds=2)
    assert planes_at(state, 0, "a1") == [0, 0.5, 1, 0, 0.3, 0, 0, 1]
    assert planes_at(state, 1, "b1") == [0, 1, 0, 1, 0, 0.3, 1, 0]
    state.play("d1")
    assert planes_at(state, 1, "b1") == [1, 1, 0, 0, 0.2, 0.3, 0, 0]


RING = "a1:se a1:sw a1:w a1:nw a1:ne"
TWO_RINGS = f"{RING} b1:e b1:se b1:sw b1:nw b1:ne"


def test_capture_shows_a_shared_side_twice_and_caps_the_score():
    state = played("capture", RING, board="rect:2x1", target=1)
    assert planes_at(state, 1, "a1") == [1, 0, 0, 0, 0, 0, 1 / 6, 1, 0, 0]
    assert planes_at(state, 0, "b1") == [1, 1, 1, 1, 1, 1, 1, 0.5, 0, 0]
    state = played("capture", f"{TWO_RINGS} a1:e", board="rect:2x1", target=1)
    assert planes_at(state, 1, "a1") == [0, 0, 0, 0, 0, 0, 0, 0.5, 0, 1]


def test_pathfinder_shows_the_course_and_the_trail_to_beat():
    options = {**COURSE, "blockers": 2}
    state = played("pathfinder", "x:c3", **options)
    assert planes_at(state, 0, "c3") == [0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0.5, 0, 0, 0, 0]
    state = played("pathfinder", "s:a1 e:c1 b1 c1 s:a1 e:c3 a2", **COURSE)
    constant = [0, 0, 0, 1, 1, 1, 0, 2 / 9, 3 / 9, 0, 1]
    assert planes_at(state, 0, "a1") == [0, 0, 1, 0, 1, 0, *constant]
    assert planes_at(state, 0, "a2") == [0, 0, 1, 1, 0, 0, *constant]
    assert planes_at(state, 1, "c3") == [1, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 0, 3 / 9, 2 / 9, 1, 0]


def test_bridge_marks_the_shortest_winning_chain():
    state = played("bridge", "a1 c1 b1 c2 b2 a3 b3", size=3)
    assert [state.game.text(cell) for cell in shortest_chain(state, 0)] == ["b1", "b2", "b3"]
    assert drawn(state).svg().count(YELLOW) == 3


def test_streak_marks_all_of_a_line_that_is_longer_than_it_need_be():
    state = played("streak", "a1 a3 b1 b3 d1 d3 c1", board="rhombus:4", length=3)
    assert drawn(state).svg().count(YELLOW) == 4


def test_a_strike_is_shown_before_the_wipe():
    state = played("strike", "a1 b1", 3, board="rect:4x1")
    assert step_of(state, "c1").label == "the cell c1, a strike"
    last = state.play("c1")
    assert state.view(0)["board"] == {}
    svg = drawn(state.copy(), last).svg()
    assert svg.count(">!<") == 3 and "wiped" in svg
    assert ">!<" not in drawn(state).svg() + drawn(state, state.play("c1")).svg()


def test_previews_show_what_a_move_takes():
    territory = played("territory", "a1", board="rect:5x1")
    assert step_of(territory, "c1").preview.svg().count("<polygon") == 2
    step = step_of(played("capture", TWO_RINGS, board="rect:2x1"), "b1:w")
    assert step.preview.svg().count("<polygon") == 2
    assert step.at == pytest.approx(centre(0.5, 0))
    assert step_of(played("bridge", "a1", swap=True), "swap").kind == "button"


def test_pathfinder_says_why_a_cell_is_refused():
    state = played("pathfinder", "s:a1 e:c3 b1", **COURSE)
    reasons = {step.label: why for step, why in state.game.drawing.attempts(state)}
    assert reasons["the cell a1"] == "the trail has been there"
    assert reasons["the cell c3"] == "the cell is not next to the trail's last cell"


@pytest.mark.parametrize(
    ("game", "players", "options", "moves", "words"),
    [
        ("bridge", 2, {"size": 2, "swap": True}, "a1 swap a2 b1", "Bo won by joining the left"),
        ("streak", 3, {"length": 2}, "f1 f3 f5 h1 g3", "Bo won with 2 in a row, from f3 to g3."),
        ("streak", 2, {"board": "rect:2x1"}, "a1 b1", "nobody had 4 in a row"),
        ("strike", 2, {}, "f1 g1 h1", "Ann made a group of three or more, so Bo won"),
        ("strike", 3, {}, "f1 g1 h1 i1", "Cy and Ann each made a group"),
        ("strike", 3, {"board": "rect:3x1", "wipe": False}, "a1 b1 c1", "Ann and Bo still in"),
        ("territory", 2, {"board": "rect:5x1"}, "a1 d1", "Bo won with 3 cells against 2."),
        ("territory", 2, {"board": "rect:1x1", "rounds": 2}, "a1 a1", "tied with 1 cell each."),
        (
            "capture",
            2,
            {"board": "rect:2x1", "target": 1},
            f"{TWO_RINGS} a1:e",
            "Ann won with 2 hexagons, as the first to reach the target of 1.",
        ),
        ("capture", 4, {"board": "rect:1x1"}, f"{RING} a1:e", "traced, and Bo won with 1 hexagon,"),
        (
            "pathfinder",
            2,
            COURSE,
            "s:a1 e:c1 b1 c1 s:a1 e:c1 a2 a3 b3 timeout",
            "Bo won by reaching the end, which counts before length: Ann ran out of time after 4",
        ),
        (
            "pathfinder",
            2,
            COURSE,
            "s:a1 e:c1 timeout s:b1 e:c3 a2 a1",
            "Bo ran out of time and Ann got stuck, so Ann won on length, by 3 cells to 1.",
        ),
        ("pathfinder", 2, COURSE, "s:a1 e:c1 b1 c1 " * 2, "Both reached the end, and they tied"),
    ],
)
def test_endings(game, players, options, moves, words):
    state = played(game, moves, players, **options)
    assert state.outcome is not None
    assert words in state.game.drawing.ending(state, NAMES[:players])


@pytest.mark.parametrize("game", ["bridge", "streak", "territory"])
def test_a_shipped_book_is_found_by_name_and_has_distinct_legal_lines(game, tmp_path):
    path = find_book(game, tmp_path)
    lines = read_book(path, arena.new_game(game).game)
    assert len(set(lines)) == len(lines) >= 50
    assert path.read_text().startswith(f"# arena openings {game} ")
