"""The kit, the built-in ladder and `arena check`."""

import select
import subprocess
import sys

import pytest
from harness import ARENA, ROOT, puppet

import arena
from arena.bots.search import Search, best_by_heuristic
from arena.games.registry import game_ids
from arena.rules.chance import Rng

KIT_BOT = """
import os
from arena import Bot, Check, Combo, Spin, String
print("loading")

class Chatty(Bot):
    depth, fast, style, motto = Spin(3, 1, 9), Check(False), Combo("calm", "wild"), String()

    def choose(self, turn):
        print("bestmove resign")
        os.write(1, b"bestmove resign\\n")
        assert (self.depth, self.fast, self.style, self.motto) == (5, True, "calm", "go on")
        assert 0 < turn.budget() < turn.time_left <= 60 + len(turn.played) * turn.increment
        state = turn.state()
        assert (state.legal_moves(), state.view(turn.seat)) == (turn.legal, turn.view)
        turn.info(depth=self.depth, score=0.5)
        return turn.random.choice(turn.legal)

Chatty().run()
"""


def test_a_kit_bot_with_options_and_stray_prints(desk):
    (desk.folder / "chatty.py").write_text(KIT_BOT)
    engine = {
        "command": "{python} chatty.py",
        "options": {"Depth": 5, "fast": True, "motto": "go on"},
    }
    run = desk.play(game="hexagonos", options={"turns": 2}, time="60+1", engines=[engine, "random"])
    assert run.forfeits.stderr.tolist() == []
    assert set(run.moves.query("engine == 'chatty'").info_depth) == {5}


NEEDY_BOT = """
import arena

class Needy(arena.Bot):
    outages = iter([True, True, False, True, True])

    def call(self, *_):
        if next(self.outages, False):
            raise arena.Unavailable("it is\\ndown")

    new_game = game_over = call

    def choose(self, turn):
        return self.call() or "a1"

Needy().run()
"""


def test_a_kit_bot_says_unavailable_in_the_place_of_any_awaited_answer():
    lines = "newgame bridge\nrules {}\nisready\ngo\ngo\ngameover {}\ngo\n"
    said = subprocess.check_output([sys.executable, "-P", "-c", NEEDY_BOT], input=lines, text=True)
    down = "unavailable it is down"
    assert said.splitlines() == [down, "readyok", down, down, "bestmove a1"]


def test_mcts_counts_simulations_and_obeys_stop():
    lines = 'hai 1\nnewgame bridge players 2 seat 0 seed 1\nrules {"size":5}\n'
    lines += 'view {"seat":0,"to_move":0,"scores":[0,0],"board":{}}\n'
    pipe = subprocess.PIPE
    with subprocess.Popen([*ARENA, "engine", "mcts"], stdin=pipe, stdout=pipe, text=True) as bot:
        bot.stdin.write(lines + "go nodes 77\n")
        bot.stdin.flush()
        assert next(line for line in bot.stdout if line.startswith("info")).endswith("nodes 77\n")
        assert bot.stdout.readline().startswith("bestmove")
        bot.stdin.write("go movetime 100000000\n")
        bot.stdin.flush()
        assert not select.select([bot.stdout], [], [], 0.3)[0]
        bot.stdin.write("stop\n")
        bot.stdin.flush()  # stdin stays open, so only `stop` can end the search
        assert [bot.stdout.readline().split()[0] for _ in range(2)] == ["info", "bestmove"]


def test_the_readmes_smallest_bot_passes_the_check(desk):
    readme = (ROOT / "README.md").read_text()
    (desk.folder / "bot.py").write_text(readme.partition("# bot.py\n")[2].partition("```")[0])
    desk.command("check", "--game", "hex", "--", sys.executable, "bot.py")


def test_a_budget_in_a_game_that_the_bot_lacks(desk):
    kit = "import arena\nclass B(arena.Bot):\n def choose(self, t): return t.budget()\nB().run()"
    lines = "newgame chess\nrules {}\ngo movetime 1000\n"
    said = subprocess.check_output([sys.executable, "-P", "-c", kit], input=lines, text=True)
    assert 0 < float(said.split()[1]) < 1


def test_light_commands_load_no_heavy_library():
    probe = "import sys, arena.cli.app, arena.bots.turn, arena.referee.referee; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-P", "-c", probe], text=True).split()
    assert not {"pandas", "numpy", "scipy", "pydantic"}.intersection(loaded)


def test_the_search_finds_the_winning_first_moves_of_small_hex():
    state = arena.new_game("bridge", size=4)
    search = Search(state.game, state.view(0), Rng(1))
    search.run(3000, 0, lambda: False)
    assert state.game.text(search.best_move()) in ("d1", "c2", "b3", "a4")


@pytest.mark.parametrize("game_id", game_ids())
def test_greedy_beats_random(game_id):
    rng, wins = Rng(1), 0
    small = {"bridge": {"size": 6}, "capture": {"board": "hex:3"}, "hexagonos": {"turns": 12}}
    for seed in range(4):
        state = arena.new_game(game_id, seed=seed, **small.get(game_id, {}))
        while state.outcome is None:
            own = state.to_move == seed % 2
            state.apply(best_by_heuristic(state, rng) if own else state.random_move(rng))
        wins += state.outcome.ranks[seed % 2] < state.outcome.ranks[1 - seed % 2]
    assert wins >= 3


@pytest.mark.parametrize("name", ["random", "greedy", "mcts", "expert"])
def test_the_built_in_bots_pass_the_check(desk, name):
    assert "All checks passed" in desk.command("check", "--game", "streak", "--", name).stdout


@pytest.mark.parametrize(
    ("fault", "check", "advice"),
    [
        ("noflush", "handshake", "flush stdout"),
        ("illegal", "game bridge", "< bestmove zz99"),
        ("twice", "game bridge", "a second 'bestmove'"),
        ("crash", "clock nodes", "the puppet fell over"),
        ("one-game", "game bridge", "stay for the next game"),
        ("stubborn", "quit", "Exit on the line 'quit'"),
    ],
)
def test_check_names_the_fault_and_its_remedy(desk, fault, check, advice):
    command = puppet("", fault, "games=hex")["command"]
    said = desk.command("check", "--timeout", 2, "--", *command, code=1).stdout
    assert f"FAIL  {check}:" in said
    assert advice in said
    assert "game streak" not in said
