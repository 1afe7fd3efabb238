import json
import runpy
from collections import Counter
from pathlib import Path

import pytest

import arena
from arena.games.hexmatch.rules.board import GREY, GRID, board_with
from arena.games.hexmatch.rules.puzzles import stored_records
from arena.rules.chance import Rng
from arena.testing import check_game

RECORDS = stored_records()
GENERATOR = Path(__file__).parents[2] / "benchmarks" / "hexmatch_puzzles.py"
BANDS = {
    "novice": range(26, 33),
    "apprentice": range(19, 26),
    "adept": range(12, 19),
    "master": range(5, 12),
    "grandmaster": range(5),
}


def start(record, seed=1):
    return arena.new_game("hexmatch", 1, seed, scenario=record["scenario"])


def first_with(goal):
    return next(record for record in RECORDS if record["goal"] == goal)


@pytest.fixture(scope="module")
def generator():
    return runpy.run_path(str(GENERATOR))


@pytest.mark.parametrize("record", RECORDS, ids=lambda record: str(record["scenario"]))
def test_the_stored_solution_meets_the_goal(record):
    state = start(record)
    for move in record["solution"]:
        state.play(move)
    view = state.view(0)
    reached = {
        "score": view["scores"][0],
        "diamonds": view["diamonds"][0],
        "greys": Counter(record["board"].values())[GREY] - Counter(view["board"].values())[GREY],
    }
    assert reached[record["goal"]] >= record["amount"] > 0
    assert state.outcome.ranks == [1]
    assert state.outcome.reason == ("tiles" if record["goal"] == "score" else "goal")


def test_there_are_50_different_puzzles_in_five_grades_by_falling_solve_count():
    assert [record["scenario"] for record in RECORDS] == list(range(1, 51))
    assert len({json.dumps(record["board"]) for record in RECORDS}) == 50
    assert [record["grade"] for record in RECORDS] == [name for name in BANDS for _ in range(10)]
    counts = [sum(record["solved"].values()) for record in RECORDS]
    assert counts == sorted(counts, reverse=True)
    assert all(count in BANDS[record["grade"]] for count, record in zip(counts, RECORDS))


def test_no_puzzle_starts_with_a_match_on_the_board():
    for record in RECORDS:
        board = board_with(record["board"], False)
        coloured = [GRID.cell(name) for name, tier in record["board"].items() if tier != GREY]
        assert coloured
        assert not any(board.matches(cell) or board.purge_rings(cell) for cell in coloured)


def test_a_puzzle_is_open_and_the_same_for_every_seed():
    record = RECORDS[-1]
    state = start(record)
    view = state.view(0)
    assert view == start(record, seed=2).view(0)
    assert view["carousel"] + view["upcoming"] == record["tiles"]
    assert (view["board"], view["catalysts"]) == (record["board"], [record["catalysts"]])
    assert state.game.rules()["goal"] == {record["goal"]: record["amount"]}
    assert not state.game.hidden


@pytest.mark.parametrize("goal", ["score", "diamonds", "greys"])
def test_contract(goal):
    check_game("hexmatch", 1, {"scenario": first_with(goal)["scenario"], "timer": 30})


def test_random_play_runs_out_of_tiles_in_the_grandmaster_puzzles():
    for record in RECORDS[40:]:
        state, rng = start(record), Rng(1)
        while state.outcome is None:
            state.apply(state.random_move(rng))
        assert (state.outcome.reason, state.outcome.ranks) == ("tiles", [2])


def test_the_generator_makes_a_stored_puzzle_again(generator):
    record = RECORDS[0]
    recipe = next(grade for grade in generator["GRADES"] if grade.name == record["recipe"])
    made = generator["candidate"](generator["SEED"], record["candidate"], recipe, record["goal"])
    assert made == {key: record[key] for key in record.keys() - {"scenario", "grade", "solved"}}


def test_the_panel_solves_what_the_records_say(generator):
    record = RECORDS[21]
    game = generator["game_for"](record)
    assert (record["solved"]["greedy"], record["solved"]["mcts-80"]) == (0, 8)
    assert not generator["solves"](game, 0, Rng(1))
    assert generator["solves"](game, 80, Rng(1))
