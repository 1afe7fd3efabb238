import shlex
import subprocess
import sys

import pytest
import yaml
from harness import ROOT, Desk, game_list, need, puppet

from arena.cli.new import new
from arena.config.document import parse
from arena.config.model import validate
from arena.processes.spec import EngineSpec
from arena.referee.conduct import ConductCheck

pytestmark = pytest.mark.once

TOOLS = {
    "python": "python3",
    "c": "cc",
    "cpp": "c++",
    "javascript": "node",
    "rust": "rustc",
    "java": "javac",
    "kit": "sh",
}
SMALL_BOARD = {"board": "hex:3"}
SHORT = {
    "capture": {"board": "hex:2", "target": 4},
    "strike": SMALL_BOARD,
    "streak": SMALL_BOARD,
    "bridge": {"size": 4},
    "territory": SMALL_BOARD,
    "pathfinder": {"board": "rect:5x3", "blockers": 1, "distance": 3},
    "hexagonos": {"turns": 2},
    "hivelink6": {"max_turns": 4},
    "trigahex": {"max_turns": 4},
    "hexmatch": {"mode": "cooperative", "turns": 2},
}
GAMES = [{"game": game, "options": options} for game, options in SHORT.items()]


def built(desk, capsys, language, search):
    """The engine of a new starter, after following the steps that were printed."""
    need(TOOLS[language])
    folder = desk.folder / "my bot"
    new(language, folder, search)
    steps = capsys.readouterr().out.splitlines()[1:]
    subprocess.run(" && ".join(steps[:-1]), shell=True, check=True)
    text = (folder / "tournament.yaml").read_text()
    validate(parse(text, "tournament.yaml"))
    return {**yaml.safe_load(text)["engines"][0], "dir": str(folder)}


def all_ten_games(desk, engine):
    engines = [engine, puppet("other")]
    run = desk.run(
        game=None, options=None, games=GAMES, time={"nodes": 30}, margin=5, engines=engines
    )
    assert (len(run.games), run.forfeits.detail.tolist()) == (20, [])
    return game_list(run)


def assert_good_conduct(engine):
    words = [word.replace("{python}", sys.executable) for word in shlex.split(engine["command"])]
    check = ConductCheck(EngineSpec("mine", tuple(words), engine["dir"]), 30)
    check.grace = 5
    assert [(f.check, f.fault.detail) for f in check.findings(["bridge"]) if f.fault] == []


@pytest.mark.parametrize("language", TOOLS)
@pytest.mark.slow
def test_a_starter_builds_and_plays_all_ten_games(desk, capsys, language):
    engine = built(desk, capsys, language, False)
    if language == "kit":
        engine |= {"options": {"rounds": 1}, "time": {"move": 0.003}}
    all_ten_games(desk, engine)
    assert_good_conduct(engine)


@pytest.fixture(scope="module")
def pythons_games(tmp_path_factory):
    command = [sys.executable, "-S", str(ROOT / "engines/search/python/bot.py")]
    return all_ten_games(
        Desk(tmp_path_factory.mktemp("python")), {"name": "mine", "command": command}
    )


@pytest.mark.slow
@pytest.mark.parametrize("language", [name for name in TOOLS if name != "kit"])
def test_the_searchers_play_the_same_moves_in_every_language(desk, capsys, pythons_games, language):
    engine = built(desk, capsys, language, True)
    assert all_ten_games(desk, engine) == pythons_games
    # Only `stop` can end this search, and each kind of clock ends the others.
    position = "position to_move 1 scores 0 0 legal a2\n"
    lines = (
        f"newgame bridge players 2 seat 0\nlegal a1 b1\ngo movetime 99999999\nstop\n{position * 2}"
    )
    for clock in ("movetime 1", "time 40 inc 0", "timer 1 time 99999999 inc 0"):
        lines += f"legal a1 b1\ngo {clock}\n" + position * 3 + "points 0 1\n" * 20_000
    said = subprocess.check_output(
        engine["command"], shell=True, cwd=engine["dir"], input=lines, text=True
    )
    assert said.count("bestmove ") == 4


def test_the_searcher_beats_random_play(desk):
    mine = {"name": "mine", "command": [sys.executable, str(ROOT / "engines/search/python/bot.py")]}
    run = desk.run(
        options={"size": 4}, deals=5, time={"nodes": 150}, engines=[mine, puppet("other")]
    )
    assert run.sides.query("engine == 'mine'").points.sum() >= 9


def test_the_searcher_finds_a_safe_move_however_little_it_may_ask(desk):
    mine = {"name": "mine", "command": [sys.executable, str(ROOT / "engines/search/python/bot.py")]}
    run = desk.run(
        game="strike", options=None, deals=2, time={"nodes": 1}, engines=[mine, puppet("other")]
    )
    assert run.sides.query("engine == 'mine'").points.sum() == 4


def test_new_overwrites_nothing(desk):
    (desk.folder / "bot.c").write_text("mine")
    assert "there already" in desk.command("new", "c", ".", "--search", code=2).stderr
    assert (desk.folder / "bot.c").read_text() == "mine"
    assert "did you mean 'rust'" in desk.command("new", "rsut", "x", code=2).stderr
