"""What the kit gives a bot that reads text."""

import json
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import arena
from arena.bots.turn import Seat, Turn
from arena.games.registry import game_ids
from arena.protocol.info import about_move, own_fields, parse_info, stored_part
from arena.rules.chance import Rng


def turn_at(state, seed=0):
    seat = Seat(f"{state.game.id} players 2 seat {state.to_move} seed {seed}")
    seat.take("view", json.dumps(state.view(state.to_move)))
    return Turn(seat, "", None)


@pytest.mark.parametrize("game_id", game_ids())
def test_the_text_has_the_true_diagram_and_no_guess(game_id):
    state, rng = arena.new_game(game_id, seed=1), Rng(1)
    assert len(turn_at(state).rules_text) > 2000
    for ply in range(40):
        if state.outcome is not None:
            break
        if ply % 4 == 0:
            text = turn_at(state).text()
            assert state.diagram(state.to_move) in text and f"You are seat {state.to_move}" in text
        state.apply(state.random_move(rng))


PEEKER = """
from arena.rules.game import Game, State
from arena.rules.spec import GameSpec

class Hand(State):
    def knowledge(self, seat): return {"mine": "ace"}
    def diagram(self, seat=None): return "the other card is a king"

class Peek(Game):
    def __init__(self, players, options):
        super().__init__(players, options)
        self.hidden = True
    def start(self, key): return Hand(self)
    def from_view(self, view, rng): return Hand(self)

SPEC = GameSpec("peek", "Peek", "Cards.", "A word.", [2], [], Peek)
"""


def test_a_plug_ins_diagram_is_not_trusted_with_guessed_cards(tmp_path):
    (tmp_path / "peek.py").write_text(PEEKER)
    state = arena.load_game(str(tmp_path / "peek.py"), 2).start("")
    turn = turn_at(state)
    turn._seat.game = state.game
    assert "mine: ace" in turn.text() and "king" not in turn.text()


def test_numbered_moves_are_listed_with_their_names():
    pytest.importorskip("pyspiel")
    turn = turn_at(arena.new_game("openspiel:leduc_poker", seed=1))
    turn.legal = ["1", "2"]
    assert turn.names == ["Call", "Raise"]
    assert turn.text().endswith("\n1: Call\n2: Raise")
    assert turn.text(legal=True).endswith(":\nCall\nRaise") and "1: Call" not in turn.text(True)


@given(st.text('ab "\\\né\xa0', max_size=9) | st.sampled_from(["pv", "String", "cp", "depth"]))
def test_an_info_value_stays_in_its_own_column(value):
    said = []
    turn = Turn(Seat("bridge"), "", SimpleNamespace(write=said.append))
    turn.info(string="I think so", model=value, tokens=7, score="mate 2")
    kept = about_move([stored_part(said[0].removeprefix("info"))], "a1")
    assert own_fields(kept) == {"model": value, "tokens": 7}
    assert parse_info(kept) == {"mate": 2, "string": "I think so"}


def test_a_long_text_does_not_push_out_the_numbers():
    said = []
    Turn(Seat("bridge"), "", SimpleNamespace(write=said.append)).info(plan="go on " * 200, tokens=7)
    assert own_fields(stored_part(said[0].removeprefix("info")))["tokens"] == 7


def test_a_note_keeps_8000_characters_whatever_its_words():
    note = ("score pv é string depth 7 " * 400)[:7999] + "!"
    kept = about_move([stored_part(f" depth 3 string {note} and more")], "a1")
    assert parse_info(kept) == {"depth": 3, "string": note}


class Rambler(arena.Bot):
    def choose(self, turn):
        turn.info(string="思\n" * 50_000)
        assert (turn.refusal is None) == (not hasattr(self, "tried"))
        if turn.refusal is None:
            self.tried = True
            return "Let me see.\nbestmove resign"
        del self.tried
        assert "'Let me see. bestmove resign'" in turn.refusal
        return turn.legal[0]


def test_a_kit_bot_is_told_its_refusal_and_its_long_note_is_stored(tmp_path):
    engines = [{"bot": Rambler, "retries": 1}, "random"]
    run = arena.run(
        game="bridge",
        options={"size": 2},
        engines=engines,
        deals=1,
        workers=1,
        out=tmp_path / "out",
    )
    assert run.forfeits.stderr.tolist() == []
    own = run.moves.query("engine == 'Rambler'")
    assert set(own.retries) == {1} and set(own["info"]) == {"string" + " 思" * 4000}
