"""The bot of `arena new llm`, against a stand-in for the service."""

import importlib.util
import json
import os
import re
import time

import pytest
import yaml
from harness import ROOT, report_data
from model_service import HANG_UP, KEY, SILENCE, ModelService, completion, error

import arena
from arena.bots.turn import Seat, Turn

pytestmark = pytest.mark.once
pytest.importorskip("openai")

_spec = importlib.util.spec_from_file_location("llm_starter", ROOT / "engines/llm/bot.py")
starter = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(starter)


@pytest.fixture
def service(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ModelService() as service:
        yield service


class Lines(list):
    write = list.append


def bot_for(service, **options):
    bot = starter.Model()
    vars(bot).update(model="big", base_url=service.url, key_variable="OPENAI_API_KEY")
    vars(bot).update(options)
    bot.new_game(None)
    return bot


def first_turn(game="bridge", go="", said=None):
    state = arena.new_game(game)
    seat = Seat(f"{game} players 2 seat 0")
    seat.take("view", json.dumps(state.view(0)))
    seat.take("legal", " ".join(state.legal_moves()))
    return Turn(seat, go, Lines() if said is None else said)


def engine(service, model, **keys):
    command = ["{python}", str(ROOT / "engines/llm/bot.py")]
    options = {"model": model, "base_url": service.url}
    return {"name": model, "command": command, "options": options, "retries": 1, **keys}


@pytest.mark.parametrize(
    ("reply", "names", "found"),
    [
        ("b2 is taken, so a1 it is.\n**Move**: `A1`.", "a1 b1", "A1"),
        ("Move: b1\nNo, wait. Final move: a1 (it blocks b1)", "a1 b1", "a1"),
        ("I play b1. Yes, B1!", "a1 b1", "b1"),
        ("Either a1 or b1.", "a1 b1", "'Either a1 or b1.'"),
        ("Move: 4", "x(0,0) x(1,1)", "'4'"),
        ("resign is out of the question", "a1", "'resign is out of the question'"),
        ("a1 looks good, but\nMove: c3", "a1 b1", "c3"),
        ("Move: a10", "a1 b1", "a10"),
        ("Move: a1:e", "a1 e", "a1:e"),
        ("Move: -1,2", "1,2", "-1,2"),
        ("So O-O-O.", "O-O O-O-O", "O-O-O"),
        ("Move: Bxc3", "bxc3 Bxc3", "Bxc3"),
        ("I take x(1,1), the centre.", "x(0,0) x(1,1)", "x(1,1)"),
        (" \n", "a1", "''"),
    ],
)
def test_the_move_is_found_in_a_wordy_answer(reply, names, found):
    assert starter.find_move(reply, names.split()) == found


def test_it_sends_the_rules_the_position_and_the_moves_by_name(service):
    pytest.importorskip("pyspiel")
    turn = first_turn("openspiel:tic_tac_toe", said=(said := Lines()))
    move = bot_for(service).choose(turn)
    rules, position = (message["content"] for message in service.asked[-1])
    assert turn.rules_text in rules and position.endswith("\n".join(turn.names))
    assert move == turn.names[0] != turn.legal[0]
    assert arena.new_game("openspiel:tic_tac_toe").play(move) == 0
    assert said[0].startswith("info prompt_tokens 100 completion_tokens 7 string I thought of")


def test_a_reply_may_lack_its_text_and_its_usage(service):
    service.script = [completion(None, usage=None)]
    assert bot_for(service).choose(first_turn()) == "''"


FAILURES = [
    (error(429, "Rate limit reached for requests"), "Rate limit reached"),
    (error(503, f"Overloaded, for {KEY}"), "Overloaded, for $OPENAI_API_KEY"),
    ((502, "<html>Bad Gateway</html>"), "502"),
    ((200, error(500, f"No provider for {KEY}")[1]), "No provider for $OPENAI_API_KEY"),
    ((200, '{"choices": ['), "Expecting value"),
    (HANG_UP, "Connection error"),
]


@pytest.mark.parametrize(("reply", "words"), FAILURES)
def test_a_failure_is_waited_out_unless_it_lasts(service, monkeypatch, reply, words):
    bot, pauses = bot_for(service), []
    monkeypatch.setattr(starter.time, "sleep", pauses.append)
    service.script = [reply] * 2
    assert (bot.choose(first_turn()), pauses) == ("a1", [0.5, 1])
    service.script = [reply] * 99
    with pytest.raises(arena.Unavailable, match=re.escape(words)):
        bot.choose(first_turn())


@pytest.mark.parametrize("reply", [SILENCE, error(429, "Slow down"), error(402, "No credit")])
def test_it_gives_up_before_its_clock_runs_out(service, monkeypatch, reply):
    bot = bot_for(service)
    monkeypatch.setattr(starter.time, "sleep", pytest.fail)
    service.script, started = [reply], time.monotonic()
    with pytest.raises(arena.Unavailable):
        bot.choose(first_turn(go="movetime 300"))
    assert time.monotonic() - started < 10


def test_each_service_may_have_its_own_key(service, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "for another service")
    monkeypatch.setenv("SECOND_KEY", f"{KEY}\n")
    assert bot_for(service, key_variable="SECOND_KEY").choose(first_turn()) == "a1"
    with pytest.raises(arena.Unavailable, match="Incorrect API key provided: not-set"):
        bot_for(service, key_variable="NO_SUCH_KEY")


def test_it_has_no_address_of_its_own(service):
    with pytest.raises(SystemExit, match="'model' and 'base_url'"):
        bot_for(service, base_url="")


def test_a_wrong_key_or_model_fails_the_start_up_check(desk, service):
    desk.command("new", "llm", ".")
    keys = yaml.safe_load((desk.folder / "tournament.yaml").read_text())
    mine = keys["engines"][0]
    mine["options"]["base_url"] = service.url
    keys["engines"].append(engine(service, "big", env={"OPENAI_API_KEY": "sk-mistyped"}))
    with pytest.raises(ValueError, match=r"2 engine\(s\) failed the start-up check") as refusal:
        desk.run(**keys | {"name": "cup"})
    assert "The model `my-model` does not exist" in str(refusal.value)
    assert "Incorrect API key provided: $OPENAI_API_KEY." in str(refusal.value)
    assert "sk-mistyped" not in str(refusal.value)


def test_an_outage_is_no_loss_and_the_key_is_kept_nowhere(desk, service):
    service.script = [error(401, f"The key {KEY} is suspended"), completion("Hm."), completion("?")]
    file = desk.write(engines=[engine(service, "big"), "random"], time={"move": 60})
    shown = desk.command("run", file, "--log", env=os.environ)
    run = desk.load()
    assert (len(run.games), run.forfeits.kind.tolist()) == (2, ["illegal"])
    assert "That was refused" in next(m for m in service.asked if m[2:])[3]["content"]
    desk.command("report", "results/cup")
    for table in ("games", "moves", "forfeits"):
        desk.command("export", "results/cup", "--table", table, "--out", f"{table}.csv")
    kept = [path.read_bytes() for path in desk.folder.rglob("*") if path.is_file()]
    kept += [json.dumps(report_data(page)).encode() for page in desk.folder.rglob("*.html")]
    everything = b"".join([*kept, shown.stdout.encode(), shown.stderr.encode()])
    assert b"The key $OPENAI_API_KEY is suspended" in everything and KEY.encode() not in everything
