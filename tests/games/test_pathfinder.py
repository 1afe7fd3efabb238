import itertools

import pytest

import arena
from arena.bots.search import Search, best_by_heuristic
from arena.errors import IllegalMoveError, InputError, MalformedMoveError
from arena.games.pathfinder.strategy.survey import Survey
from arena.rules.chance import Rng
from arena.rules.game import NO_TIMER
from arena.rules.picture import state_svg
from arena.testing import check_game

SMALL = {"board": "rhombus:4", "blockers": 1, "distance": 3}
COURSE = "x:b3 s:a1 e:d1"
DIRECT = f"{COURSE} b1 c1 d1"  # 4 cells, to the end
DETOUR = f"{COURSE} a2 b2 c2 d1"  # 5 cells, to the end
TRAPPED = f"{COURSE} b1 b2 c2 c3 c4 b4 a4 a3 a2"  # 10 cells


def played(moves, **options):
    state = arena.new_game("pathfinder", **options)
    for move in moves.split():
        state.play(move)
    return state


def apart(one, other):
    dq, dr = ord(one[0]) - ord(other[0]), int(one[1:]) - int(other[1:])
    return max(abs(dq), abs(dr), abs(dq + dr))


def moves_by_brute_force(rules, view):
    cells, blocked = rules["cells"], view["blocked"]

    def pairs(crossed):
        left = [cell for cell in cells if cell not in crossed]
        roomy = [cell for cell in left if sum(apart(cell, near) == 1 for near in left) >= 2]
        return [
            pair for pair in itertools.product(roomy, roomy) if apart(*pair) >= rules["distance"]
        ]

    if view["end"]:
        taken = blocked + view["trail"]
        return [cell for cell in cells if apart(cell, taken[-1]) == 1 and cell not in taken]
    if view["start"]:
        return [f"e:{end}" for start, end in pairs(blocked) if start == view["start"]]
    sites = [cell for cell in cells if all(apart(cell, cross) > 1 for cross in blocked)]
    crosses = [f"x:{cell}" for cell in sites if pairs([*blocked, cell])]
    if crosses and len(blocked) < rules["blockers"]:
        return crosses
    return list(dict.fromkeys(f"s:{start}" for start, _ in pairs(blocked)))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"board": "hex:4", "blockers": 300, "distance": 6, "timer": None},
        {"board": "rect:9x1", "blockers": 0, "distance": 1, "timer": 0.5},
        {"board": "rhombus:5", "holes": "c1 c2 c3 c4 c5", "blockers": 2, "distance": 5},
    ],
)
def test_contract(options):
    check_game("pathfinder", 2, options)


@pytest.mark.parametrize(
    "options",
    [
        {"board": "rhombus:4", "blockers": 9, "distance": 6},
        {"board": "rect:5x4", "holes": ["d2"], "blockers": 4, "distance": 5},
        {"board": "hex:3", "blockers": 9, "distance": 4},
        {"board": "rect:8x1", "blockers": 2, "distance": 2},
        {"board": "rhombus:2", "blockers": 2, "distance": 1},
    ],
)
def test_legal_moves_agree_with_a_brute_force_reading_of_the_rules(options):
    rng = Rng(1)
    for _ in range(8):
        state = played("", **options)
        while state.outcome is None:
            assert state.legal_moves() == moves_by_brute_force(state.game.rules(), state.view(0))
            state.apply(state.random_move(rng))


def test_the_blocker_makes_22_moves_and_then_the_trail_begins():
    state, rng, prefixes = played(""), Rng(1), []
    assert (len(state.legal_moves()), state.game.timer) == (176, 180)
    while state.to_move == 0:
        prefixes.append(state.game.text(state.random_move(rng)))
        state.play(prefixes[-1])
    assert [move[:2] for move in prefixes] == ["x:"] * 20 + ["s:", "e:"]
    assert state.view(1)["trail"] == [prefixes[-2][2:]]


def test_the_view():
    assert played("", **SMALL).view(1)["start"] is None
    assert played(f"{DIRECT} x:c3 s:a4 e:d1 a3", **SMALL).view(1) == {
        "seat": 1,
        "to_move": 0,
        "scores": [2, 4],
        "round": 2,
        "phase": "trail",
        "blocked": ["c3"],
        "start": "a4",
        "end": "d1",
        "trail": ["a4", "a3"],
        "reached": [False, True],
    }


@pytest.mark.parametrize(
    ("moves", "reason"),
    [
        ("x:j6 x:j6", "is blocked"),
        ("x:j6 x:k5", "next to a blocker"),
        ("x:j6 s:f1", "a blocker is due"),
        ("j6", "a blocker is due"),
        ("x:j6 x:k7 x:f1", "the start is due"),
        ("x:j6 x:k7 s:j6", "is blocked"),
        ("x:j6 x:g1 s:f1", "fewer than 2 open neighbours"),
        ("x:j6 x:k7 s:f1 s:g1", "the end is due"),
        ("x:j6 x:k7 s:f1 e:f1", "distance from the start is 0"),
        ("x:j6 x:k7 s:f1 e:o1", "distance from the start is 9"),
        ("x:j6 x:p1 s:f1 e:p1", "is blocked"),
        ("x:j6 x:b11 s:u1 e:a11", "fewer than 2 open neighbours"),
        ("x:j6 x:h1 s:f1 e:p1 e:q1", "a step of the trail is due"),
        ("x:j6 x:h1 s:f1 e:p1 g1 h1", "is blocked"),
        ("x:j6 x:h1 s:f1 e:p1 g1 f1", "has been there"),
        ("x:j6 x:h1 s:f1 e:p1 g1 i1", "not next to"),
        ("x:j6 x:h1 s:f1 e:p1 g2", "not next to"),
    ],
)
def test_illegal_moves_are_explained(moves, reason):
    *before, last = moves.split()
    state = played(" ".join(before), blockers=2)
    with pytest.raises(IllegalMoveError, match=reason):
        state.play(last)


@pytest.mark.parametrize("text", ["x:", "x:a1", "q:j6", ":j6", "::j6", "x:s:j6", "xj6", "pass"])
def test_malformed_moves(text):
    with pytest.raises(MalformedMoveError):
        played(text)


def test_distance_ignores_the_blockers_in_between():
    # The way round h1 takes 11 steps to p1, and 10 to o1.
    ends = played("x:h1 s:f1", blockers=1).legal_moves()
    assert "e:p1" in ends
    assert "e:o1" not in ends


def test_the_blocker_may_not_rule_out_every_start_and_end():
    # Only a1 and c3 are 4 apart, and each has just two neighbours.
    options = {"board": "rhombus:3", "distance": 4}
    assert played("", **options).legal_moves() == ["x:c1", "x:b2", "x:a3"]
    with pytest.raises(IllegalMoveError, match="no valid start and end"):
        played("x:b1", **options)
    with pytest.raises(IllegalMoveError, match="no valid end"):
        played("x:b2 s:c1", **options)


def test_the_blocker_goes_on_with_fewer_when_no_blocker_fits():
    assert played("x:b2", board="rhombus:3", distance=4).legal_moves() == ["s:a1", "s:c3"]
    assert played("", board="rhombus:2", distance=2).legal_moves() == ["s:a1", "s:b2"]


@pytest.mark.parametrize(
    ("moves", "visited", "reached"),
    [
        (DIRECT, 4, True),
        (TRAPPED, 10, False),
        (f"{COURSE} b1 timeout", 2, False),
        (f"{COURSE} timeout", 1, False),
    ],
)
def test_a_finished_trail_is_scored_and_the_roles_change_on_a_clean_board(moves, visited, reached):
    view = played(moves, **SMALL).view(0)
    assert (view["scores"], view["reached"]) == ([0, visited], [False, reached])
    assert (view["round"], view["to_move"], view["phase"]) == (2, 1, "block")
    assert (view["blocked"], view["start"], view["end"], view["trail"]) == ([], None, None, [])


def test_a_trail_beside_the_end_is_not_trapped_and_need_not_enter():
    assert played(f"{COURSE} b1 c1", **SMALL).legal_moves() == ["d1", "b2", "c2"]
    assert played(f"{COURSE} b1 b2 c2 c1", **SMALL).legal_moves() == ["d1"]


@pytest.mark.parametrize(
    ("first", "second", "ranks", "scores", "reason"),
    [
        (DIRECT, TRAPPED, [2, 1], [10, 4], "reached"),
        (TRAPPED, DIRECT, [1, 2], [4, 10], "reached"),
        (DIRECT, DETOUR, [1, 2], [5, 4], "length"),
        (TRAPPED, f"{COURSE} b1 timeout", [2, 1], [2, 10], "length"),
        (DIRECT, DIRECT, [1, 1], [4, 4], "length"),
        (TRAPPED, TRAPPED, [1, 1], [10, 10], "length"),
        (DIRECT, f"{COURSE} b1 c1 c2 timeout", [2, 1], [4, 4], "reached"),
    ],
)
def test_reaching_the_end_counts_first_and_then_length(first, second, ranks, scores, reason):
    state = played(f"{first} {second}", **SMALL)
    assert state.outcome.as_dict() == {"ranks": ranks, "scores": scores, "reason": reason}
    assert (state.value(0) > 0.5, state.value(1) > 0.5) == (ranks[1] == 2, ranks[0] == 2)


def test_the_timer_runs_once_for_each_whole_trail():
    state, spans = played("", **SMALL), []
    for move in f"{DIRECT} {DIRECT}".split():
        spans.append(state.timer_span())
        assert "timeout" not in state.legal_moves()
        state.play(move)
    assert spans == [NO_TIMER] * 3 + [1] * 3 + [NO_TIMER] * 3 + [2] * 3


def test_no_timeout_for_the_blocker_or_without_a_timer():
    with pytest.raises(IllegalMoveError, match="timer"):
        played("x:b3 timeout", **SMALL)
    with pytest.raises(IllegalMoveError, match="timer"):
        played(f"{COURSE} timeout", timer="none", **SMALL)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"blockers": -1}, "option 'blockers'"),
        ({"distance": 0}, "option 'distance'"),
        ({"timer": 0}, "option 'timer'"),
        ({"board": "rhombus:5"}, "option 'distance' must be from 1 to 8 "),
        ({"board": "rect:11x1"}, "option 'distance' must be from 1 to 8 "),
        ({"board": "rect:3x1", "distance": 1}, "option 'board'"),
        ({"holes": ["a1"]}, "option 'holes'"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        arena.load_game("pathfinder", **options)


def test_the_move_that_ends_round_one_is_drawn_on_its_course():
    state = played(f"{COURSE} b1", **SMALL)
    last = state.play("timeout")
    assert "Round 1" in state_svg(state, last)
    last = state.play("x:a1")
    assert "Round 2" in state_svg(state, last)


def longest_trail(state):
    """The most cells on a trail of round one that reaches the end, or 0."""
    view = state.view(0)
    if view["round"] == 2:
        return view["scores"][1] if view["reached"][1] else 0
    best = 0
    for move in state.legal():
        after = state.copy()
        after.apply(move)
        best = max(best, longest_trail(after))
    return best


def random_course(rng, **options):
    state = played("", **options)
    while state.to_move == 0:
        state.apply(state.random_move(rng))
    return state


def searched(state, rng):
    search = Search(state.game, state.view(state.to_move), rng)
    search.run(40, 0.0, lambda: False)
    return search.best_move()


def bound(course):
    return Survey(course, course.free, course.start).bounds[course.end]


def test_the_survey_leaves_out_a_dead_end():
    # b1 leaves a1 one neighbour, so 14 of the 15 open cells can be on a trail.
    assert bound(played("x:b1 s:a4 e:d1", **SMALL).course) == 14


def test_the_survey_bounds_the_longest_trail_and_the_search_finds_it():
    rng = Rng(1)
    for _ in range(6):
        state = random_course(rng, board="rhombus:4", blockers=3, distance=3)
        longest = longest_trail(state)
        assert longest <= bound(state.course)
        while state.view(0)["round"] == 1:
            state.apply(searched(state, rng))
        assert (state.scores()[1], state.view(0)["reached"][1]) == (longest, True)


def test_playouts_reach_the_end_by_nearly_every_open_cell():
    rng = Rng(1)
    for _ in range(5):
        state = random_course(rng)
        state.playout(rng)
        assert state.view(0)["reached"] == [True, True]
        assert min(state.scores()) >= 130


def test_the_greedy_blocker_walls_off_a_corner():
    state = played("", **SMALL)
    assert state.game.text(best_by_heuristic(state, Rng(1))) in {"x:b1", "x:a2", "x:d3", "x:c4"}


def test_a_search_from_round_one_stops_there_but_its_state_can_play_on():
    rng, whole = Rng(1), played(COURSE, **SMALL)
    state = whole.game.from_view(whole.view(1), rng).copy()
    state.playout(rng)
    assert (state.view(0)["round"], state.view(0)["phase"]) == (2, "block")
    for move in DIRECT.split():
        state.play(move)
    assert state.outcome.scores[0] == 4


def test_a_step_is_always_worth_more_than_letting_the_timer_ring():
    rng, compared = Rng(1), set()
    state = played("", **SMALL)
    while state.outcome is None:
        if state.timer_runs():
            seat, stopped = state.to_move, state.copy()
            stopped.play("timeout")
            for move in state.legal():
                stepped = state.copy()
                stepped.apply(move)
                assert stepped.merit(seat) > stopped.merit(seat)
                compared.add(seat)
        state.apply(state.random_move(rng))
    assert compared == {0, 1}
