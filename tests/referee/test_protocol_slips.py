"""What an engine says is read as it means it, and a forfeit points at what was ignored."""

import subprocess

import pytest
from harness import ARENA, puppet
from refereeing import one_game

from arena.errors import InputError
from arena.protocol.handshake import Handshake
from arena.protocol.info import about_move
from arena.protocol.requests import parse_setoption
from arena.results.replay import unpack

GOOD = puppet("good", "think=0.003")


@pytest.mark.parametrize("delay", [0, 0.002, 0.1])
def test_a_second_bestmove_never_answers_the_next_go(tmp_path, delay):
    record = one_game(tmp_path, puppet("echo", f"echo={delay}"), GOOD, time="move=5")
    assert (record.forfeits, record.reason) == ([], "bridge")


def test_a_bot_that_only_repeats_itself_is_told_so(tmp_path):
    (forfeit,) = one_game(tmp_path, puppet("stuck", "always=b2"), GOOD, time="move=5").forfeits
    assert (forfeit.kind, forfeit.ply) == ("illegal", 2)
    assert "repeats its last" in forfeit.detail


def test_a_glued_bestmove_is_named(tmp_path):
    (forfeit,) = one_game(tmp_path, puppet("glue", "glued"), GOOD, time="move=0.3").forfeits
    assert "'thinking... bestmove" in forfeit.detail


@pytest.mark.parametrize(
    ("lines", "kept"),
    [
        (["multipv 1 score 50 pv b2", "multipv 2 score -3 pv c3"], "multipv 1 score 50 pv b2"),
        (["multipv 1 score 50 pv a1", "multipv 2 score 40 pv B2"], "multipv 2 score 40 pv B2"),
        (["multipv 1 score 50", "multipv 2 score -3"], "multipv 1 score 50"),
        (["depth 4 score 9", "currmove c3", "nodes 5", "string bye"], "depth 4 score 9"),
        (["depth 4 score 9 pv a1"], "depth 4"),
        (["string hello"], "string hello"),
    ],
)
def test_the_stored_info_is_about_the_move_played(lines, kept):
    assert about_move([f" {line}" for line in lines], "b2") == kept


def test_that_holds_through_a_real_game(tmp_path):
    plies = unpack(one_game(tmp_path, puppet("wide", "multipv"), GOOD).moves)[::2]
    assert [ply.info for ply in plies] == [f"multipv 1 score cp 50 pv {ply.move}" for ply in plies]


@pytest.mark.parametrize(
    ("declared", "name", "value", "sent"),
    [
        ("Clear Book type button", "clear book", "false", ""),
        ("Clear Book type button", "clear book", "true", "setoption name Clear Book\n"),
        ("Clear Book type button", "clear book", "maybe", InputError("true to press")),
        (
            "Backup type combo default mean var mean var min var max",
            "Backup",
            "max",
            "Backup value max",
        ),
        ("Eval type type combo default a var a var b", "Eval type", "b", "Eval type value b"),
        ("Mode type combo default a var a var A", "Mode", "A", "Mode value A"),
        ("C type spin default 1.4 min 0.5 max 3", "C", "2.25", "C value 2.25"),
        ("C type float default 1 min 0 max 3", "C", "3.5", InputError("a number from 0.0 to 3.0")),
        ("N type spin default 1 min 0 max 3", "N", "1.5", InputError("a whole number")),
        ("Path type string default max min", "path", "a var b", "Path value a var b"),
    ],
)
def test_whatever_is_declared_can_be_set_exactly_or_is_refused(declared, name, value, sent):
    handshake = Handshake()
    handshake.take(f"option name {declared}")
    if isinstance(sent, InputError):
        with pytest.raises(InputError, match=str(sent)):
            handshake.settings({name: value})
    else:
        line = f"setoption name {sent}\n" if " value " in sent else sent
        assert handshake.settings({name: value}) == line


def test_names_that_differ_only_in_case_and_one_that_is_a_keyword():
    handshake = Handshake()
    for name in ("ab", "AB"):
        handshake.take(f"option name {name} type check default true")
    assert handshake.settings({"AB": "no", "ab": "yes"}).split()[2::5] == ["AB", "ab"]
    with pytest.raises(InputError, match="could be 'ab' or 'AB'"):
        handshake.settings({"Ab": "no"})
    assert parse_setoption("name value value 3") == ("value", "3")


@pytest.mark.once
@pytest.mark.parametrize(
    ("bot", "typed", "said"),
    [
        ("mcts", "go", "needs a 'newgame' line"),
        ("mcts", "newgame bridge\ngo nodes 5", "needs a 'view' line"),
        ("random", "newgame bridge\ngo", "needs a 'legal' line"),
        ("greedy", "newgame chess\nrules {}", "unknown game 'chess'"),
        ("greedy", "newgame bridge\nrules size 3", "'rules' takes a JSON object"),
        ("mcts", "setoption name nodes value many", "cannot be 'many'"),
        (
            "greedy",
            'newgame bridge size 2\nview {"board":{"a1":0,"b1":1,"a2":1},"to_move":0}\ngo',
            "bestmove b2",
        ),
    ],
)
def test_lines_typed_by_hand_get_an_answer_or_a_message(bot, typed, said):
    done = subprocess.run([*ARENA, "engine", bot], input=typed, capture_output=True, text=True)
    assert said in done.stdout + done.stderr
    assert "Traceback" not in done.stderr
