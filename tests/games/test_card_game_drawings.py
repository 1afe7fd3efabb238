"""The drawings of Hex Match and HiveLink6."""

import itertools
import math

import pytest
from card_games import TEAM, along_a_game, match_position, observed, played, table, variants
from hivelink6_table import CELLS, LABELS, RING, ROW, chips, position

import arena
from arena.games.hexmatch.rules.puzzles import stored_records
from arena.rules.chance import Rng
from arena.rules.picture import Picture, centre

NAMES = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo"]
MATCH_CELLS = arena.load_game("hexmatch").rules()["cells"]


def steps(state, text):
    return state.game.drawing.steps(state, state.parse(text, state.legal()))


def reasons(state):
    return [reason for _, reason in state.game.drawing.attempts(state)]


def ending(state):
    return state.game.drawing.ending(state, NAMES[: state.game.players])


@variants
def test_pictures_and_arrays_show_nothing_hidden(game_id, players, options):
    for state in along_a_game(game_id, players, options, 28):
        for seat in range(players):
            twin = state.game.from_view(state.view(seat), Rng(seat))
            values = observed(state, seat)
            assert values == observed(twin, seat)
            assert 0 <= min(values) <= max(values) <= 1
            if state.outcome is None:
                assert table(twin).shapes == table(state).shapes
                hands = Picture(), Picture()
                state.draw_hand(hands[0], seat)
                twin.draw_hand(hands[1], seat)
                assert hands[0].shapes == hands[1].shapes


@variants
def test_clicks_tell_all_moves_apart_and_miss_the_vain_spots(game_id, players, options):
    for state in list(along_a_game(game_id, players, options, 28))[:-1]:
        drawing = state.game.drawing
        twin = state.game.from_view(state.view(state.to_move), Rng(1))
        lists = [drawing.steps(twin, move) for move in state.legal()]
        paths = sorted([step[:2] for step in clicks] for clicks in lists)
        assert all(later[: len(path)] != path for path, later in itertools.pairwise(paths))
        spots = {(s.kind, s.at, s.radius) for clicks in lists for s in clicks if s.kind != "button"}
        vain = [(step.kind, step.at, step.radius) for step, _ in drawing.attempts(twin)]
        for one, other in itertools.combinations([*spots, *vain], 2):
            assert one[0] != other[0] or math.dist(one[1], other[1]) >= one[2] + other[2]


def test_a_move_changes_few_shapes():
    for game_id in ("hexmatch", "hivelink6"):
        state = list(along_a_game(game_id, 2, {}, 20))[1]
        before, move = table(state).shapes, state.legal()[0]
        state.apply(move)
        after = table(state, move).shapes
        assert after[0] is before[0]
        assert len(set(after) - set(before)) <= 6


def test_a_catalyst_is_picked_between_the_tile_and_the_cell():
    state = match_position(board={"f5": 0}, carousel=[1, 3, 3])
    assert [step.label for step in steps(state, "3@e5")] == ["the 3 in the carousel", "the cell e5"]
    _, catalyst, cell, cleared = steps(state, "3@e5-f5")
    assert (catalyst.kind, cell.at, cleared.at) == ("hand", centre(4, 4), centre(5, 4))
    assert len(cleared.preview.shapes) > len(cell.preview.shapes) > 0
    (twin,), first = state.game.drawing.twins(state), steps(state, "3@e5")[0]
    assert reasons(state) == [] and twin[:2] == first[:2] and twin.at != first.at
    spent = match_position(board={"f5": 0}, carousel=[1, 2, 3], catalysts=[0, 2])
    assert reasons(spent) == ["f5 is taken", "you have no catalyst"]
    assert state.game.drawing.hands_are_open(state)


def test_pairs_and_discards_have_buttons():
    state = position("r3 r4 bomb", combine="math")
    labels = [step.label for step in steps(state, f"r3+r4@{CELLS[LABELS.index('r7')]}")]
    assert labels[:3] == ["Play two cards", "the card r3", "the card r4"]
    assert [step.kind for step in steps(state, "discard:bomb")] == ["hand", "button"]
    assert not state.game.drawing.hands_are_open(state)


def test_each_cell_out_of_reach_has_its_reason():
    board = {"f1": 1, "g1": "wall"}
    assert reasons(position("r1", board, match="exact"))[:3] == [
        "f1 has a chip, and you hold no card that removes it",
        "g1 has a wall, and walls cannot be removed",
        "none of your cards fits h1, which shows y3",
    ]
    assert reasons(position("any any", board, destroyable_walls=True)) == []


@pytest.mark.parametrize(
    ("facts", "sentence"),
    [
        ({"points": [100, 900]}, "Bo won with 1100 points to 300 for Ann"),
        (
            {"points": [500, 600], "catalysts": [2, 0]},
            "Ann won with 700 points to 600 for Bo, thanks to 100 for each catalyst kept",
        ),
        (
            {"chains": [1, 3], "diamonds": [2, 0]},
            "Bo, level with Ann on 200 points, won with the longer cascade, 3 to 1",
        ),
        (
            {"diamonds": [2, 0]},
            "Ann, level with Bo on 200 points, won with more diamonds made, 2 to 0",
        ),
        (
            {"points": [100, 0], "catalysts": [1, 2]},
            "Bo, level with Ann on 200 points, won with more catalysts kept, 2 to 1",
        ),
        ({}, "Ann and Bo tied for first place on 200 points and on every tie-break"),
    ],
)
def test_a_competitive_ending_names_what_decided(facts, sentence):
    state = played(match_position(carousel=[1], reserve=0, **facts), "1@e5")
    assert ending(state) == f"The tiles ran out, and {sentence}."
    assert "The tiles ran out" in table(state).svg()


def test_the_endings_of_solitaire_teams_and_timers():
    greys = dict.fromkeys(set(MATCH_CELLS) - {"e5"}, 0)
    full = played(match_position(1, board=greys, carousel=[1], points=[3000]), "1@e5")
    assert (
        ending(full) == "Ann had 3200 points, enough for the goal, but lost by filling the board."
    )
    short = played(match_position(1, carousel=[1], reserve=0), "1@e5")
    assert ending(short).endswith("and Ann lost with 200 points, short of the goal of 2500.")
    met = match_position(3, {**TEAM, "diamonds": 1}, board={"c5": 5, "d5": 5}, carousel=[5])
    assert ending(played(met, "5@e5")) == "Ann, Bo and Cy won by making 1 diamond in 1 turn."
    late = played(match_position(2, {**TEAM, "turns": 1}, carousel=[5]), "5@e5")
    assert ending(late) == "The turns ran out, and Ann and Bo lost with 0 of 5 diamonds made."
    idle = played(match_position(2, {"timer": 30}), "timeout timeout")
    assert ending(idle).startswith("The timer ran out on every seat in a row, and Ann and Bo tied")


def test_every_puzzle_states_its_goal_and_fits_one_shape():
    for number, record in enumerate(stored_records(), 1):
        state = arena.new_game("hexmatch", 1, scenario=number)
        assert f" {record['amount']} " in state.game.drawing.goal(state)
        values = observed(state, 0)
        assert len(values) == 785
        upcoming = [place % 6 + 1 for place, value in enumerate(values[761:]) if value]
        assert upcoming == record["tiles"][3:]
        played(state, " ".join(record["solution"]))
        assert "Ann won" in ending(state)
        assert observed(state, 0)[751] == 1


def test_the_endings_of_hivelink6():
    line = played(position("w1", chips(ROW[1:]), 5, teams=2), "w1@a6")
    assert ending(line) == "Ann, Cy and Ed won with a line of six chips from a6 to f6."
    assert "your team's chips" in line.game.drawing.goal(line)
    ring = played(position("w1", chips(RING[1:], 1), seat=1), "w1@g6")
    assert ending(ring) == "Bo won with a ring of six chips round f6."
    drawn = played(position("w1", max_turns=1), "w1@g6")
    assert ending(drawn) == "Nobody made a line or a ring in 1 turn, so the game is drawn."
