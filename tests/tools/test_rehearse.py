"""`arena replay --stdin` brings a bot that looks ahead to its decision."""

import subprocess
import sys
import tracemalloc

import pytest
from harness import ROOT, puppet

from arena.tools.rehearse import write_input

pytestmark = pytest.mark.once
SEARCHER = [sys.executable, "-S", str(ROOT / "engines/search/python/bot.py")]


def test_the_input_repeats_the_stored_moves_from_a_file_and_through_a_command(desk, capfd):
    engines = [{"name": "mine", "command": SEARCHER}, puppet("other")]
    run = desk.run(game="hexagonos", options={"turns": 3}, time={"nodes": 12}, engines=engines)
    own = run.moves.query("engine == 'mine'")
    own = own[own.game_id == own.game_id.iloc[0]]
    capfd.readouterr()
    write_input(desk.folder / "results/cup", own.game_id.iloc[0], int(own.ply.iloc[-1]), [])
    lines = capfd.readouterr().out
    said = subprocess.check_output(SEARCHER, input=lines, text=True).splitlines()
    assert [line[9:] for line in said if line.startswith("bestmove")] == own.move.tolist()
    words = ["results/cup", own.game_id.iloc[0], "--ply", own.ply.iloc[-1], "--stdin"]
    live = desk.command("replay", *words, "--", *SEARCHER)
    assert live.stdout == lines and live.stderr.endswith(f"< bestmove {own.move.iloc[-1]}\n")


def test_a_crash_is_reached_again(desk, capfd):
    bot = puppet("bot", "wants=legal,lookahead", "ask=try 0", "crash", "at=2")
    forfeit = desk.run(engines=[bot, puppet("other")]).forfeits.iloc[0]
    capfd.readouterr()
    write_input(desk.folder / "results/cup", forfeit.game_id, None, [])
    lines, said = capfd.readouterr()
    assert "got no further: it exited with code 3" in said
    assert subprocess.run(bot["command"], input=lines.encode()).returncode == 3


def test_a_long_game_is_never_held_whole(desk, capfd):
    """Each view of an OpenSpiel game repeats all the moves so far."""
    pytest.importorskip("pyspiel")
    keys = {"game": "openspiel:hex", "options": {"board_size": 19}, "deals": 1, "rotate": False}
    game_id = desk.run(engines=[puppet("one"), puppet("other")], **keys).games.game_id[0]
    write_input(desk.folder / "results/cup", game_id, 0, [])  # it loads what the others need

    def peak(ply):
        tracemalloc.start()
        try:
            write_input(desk.folder / "results/cup", game_id, ply, [])
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    short, long = peak(0), peak(None)
    assert long - short < len(capfd.readouterr().out) / 2
