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
