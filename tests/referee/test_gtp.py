import sys

import pytest
from harness import ROOT, puppet
from refereeing import one_game


def gtp(name, *words, **keys):
    command = [sys.executable, str(ROOT / "tests/support/gtp_bot.py"), *words, name]
    return {"name": name, "command": command, "protocol": "gtp", **keys}


@pytest.mark.parametrize("swap", [False, True])
def test_two_gtp_engines_keep_their_boards_in_step(desk, swap):
    record = one_game(desk.folder, gtp("black"), gtp("white", "swap"), size=4, swap=swap)
    assert (record.forfeits, record.reason) == ([], "bridge")
    assert record.moves.texts.split()[:3] == (["d1", "swap", "d1"] if swap else ["d1", "c1", "b1"])
    for name in ("black", "white"):
        assert ("clear_board\nplay w a4\n" in desk.text(name)) == swap


def test_init_and_clocks_where_they_are_known(desk):
    plain, quirky = gtp("plain", init=("param_search depth 2",)), gtp("quirky", "quirky")
    assert one_game(desk.folder, plain, quirky, time="30+1").forfeits == []
    assert desk.text("plain").count("param_search depth 2\nboardsize 3\n") == 1
    assert "time_settings 30 0 0\ntime_left b 30 0\ngenmove b\n" in desk.text("plain")
    assert "time_left w 30\ngenmove w\n" in desk.text("quirky")
    assert "time_settings" not in desk.text("quirky")


def test_resign(desk):
    (forfeit,) = one_game(desk.folder, puppet("hai"), gtp("quitter", "resign")).forfeits
    assert (forfeit.seat, forfeit.kind) == (1, "resign")


def test_a_tournament_refuses_a_bad_init_and_other_games(desk):
    assert "it refused 'warp 9'" in desk.refused(engines=[gtp("a", init=["warp 9"]), "random"])
    message = desk.refused(game="streak", options=None, engines=[gtp("a"), "random"])
    assert "does not play streak" in message
    run = desk.play(engines=[gtp("a"), "random"])
    assert (len(run.games), len(run.forfeits), run.engines.identity[0]) == (2, 0, "Tiny")


def test_chatter_is_no_reply(desk):
    assert one_game(desk.folder, gtp("a", "chatty"), puppet("b")).forfeits == []


def test_no_engine_is_told_of_more_time_than_it_has(desk, capfd):
    times = [{"move": 0.5}, {"nodes": 5}, 1.9]
    games = [
        {"game": "hex", "label": n, "time": time, "options": {"size": 2}}
        for n, time in enumerate(times)
    ]
    desk.run(
        game=None, options=None, games=games, margin=5, engines=[gtp("a"), gtp("mohex", "quirky")]
    )
    told = [line for line in desk.text("a").splitlines() if line.startswith("time_")]
    assert told[:3] == ["time_settings 0 0 1", "time_settings 0 1 0", "time_settings 1 0 0"]
    assert "time_left b 1 0" in told
    warnings = capfd.readouterr().err
    assert "a: GTP counts whole seconds" in warnings
    assert "mohex: it will ignore this clock. Add 'param_mohex use_time_management 1'" in warnings
