"""A person plays in the terminal."""

import pytest
from harness import puppet
from typer.testing import CliRunner

import arena
from arena.cli.app import app
from arena.games.registry import game_ids

pytestmark = pytest.mark.once


def play(typed, *words):
    result = CliRunner().invoke(app, ["play", *words], input=typed, catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


def bot(*words):
    return " ".join(puppet("", *words)["command"])


def test_a_person_plays_with_help_after_a_typo():
    said = play("moves\nb22\nA1\nc3\na2\na3\n", "hex", "-o", "size=3", "--vs", bot("pick=last"))
    for part in ("a1 b1 c1 a2", "did you mean 'b2'", "plays c3", "cell is taken", "rank 1: you"):
        assert part in said


@pytest.mark.parametrize("game", game_ids())
def test_a_person_can_play_any_game(game):
    move = arena.new_game(game, seed=1).legal_moves()[0]
    said = play(f"{move}\nresign\n", game, "--seed", "1", "--vs", bot())
    assert "For example" not in said
    assert "rank 2: you" in said


def test_a_move_is_shown_and_typed_by_its_name_or_its_number():
    pytest.importorskip("pyspiel")
    typed = "moves 2\nx(1,\nX(0, 0)\n1\nC1\n"
    said = play(typed, "openspiel:tic_tac_toe", "--vs", bot("pick=last"))
    for part in ("> a2 b2 c2\n", "not a legal move", "plays c3", "you won with 3 in a row."):
        assert part in said


def test_in_chess_a_person_is_white_and_may_type_two_squares():
    pytest.importorskip("pyspiel")
    said = play("e2e4\n", "openspiel:chess", "--vs", bot())
    assert "You have seat 1" in said and " 4 . . . . P . . ." in said


def test_a_choice_made_at_the_same_time_is_told_only_afterwards():
    pytest.importorskip("pyspiel")
    said = play("defect\n", "openspiel:matrix_pd", "--seat", "1", "--vs", bot("pick=first"))
    assert said.index("your move>") < said.index("plays Cooperate") and "you got 10" in said


@pytest.mark.parametrize(("game", "part"), [("kuhn_poker", "random (seat 1)"), ("2048", "Down")])
def test_the_defaults_suit_a_game_with_secrets_or_with_one_seat(game, part):
    pytest.importorskip("pyspiel")
    assert part in play("moves\n", f"openspiel:{game}", "--seed", "1")
