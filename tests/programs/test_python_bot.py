"""`arena.run`, and bots that are defined on the spot."""

import importlib
import random
import reprlib
import subprocess
import sys
import threading

import pytest
from harness import SMALL
from in_process import command

import arena
from arena.identity.packing import pack

pytestmark = pytest.mark.once

SCRIPT = """
import sys, numpy as np, arena
print("the script runs")
BONUS = {bonus}
def best(values): return int(np.argmax(values + BONUS))
class Net(arena.Bot):
    def __init__(self, weights): self.weights, self.tags = weights, {{"a", "b", "c"}}
    def choose(self, turn): return turn.decide(lambda seen, mask: best(self.weights * mask - ~mask))
engines = {{"net": Net(np.arange(9.0) * {scale} + 1), "r": "random"}}
arena.run(game="hex", options={{"size": 3}}, engines=engines, deals={deals}, out="cup")
"""


def test_a_script_without_a_guard_and_a_bot_whose_code_and_weights_are_its_identity(tmp_path):
    def run(padding="", **values):
        text = SCRIPT.format(**{"bonus": 0, "scale": 1, "deals": 1, **values})
        (tmp_path / "train.py").write_text(padding + text)
        return subprocess.run(
            [sys.executable, "-P", "train.py"], cwd=tmp_path, capture_output=True, text=True
        )

    assert run().stdout == "the script runs\n"
    assert "resuming after 2" in run("\n\n", deals=2).stderr
    for change in ({"scale": 2}, {"bonus": 1}):
        assert "the program of engine 'net' has changed" in run(deals=3, **change).stderr
    results = arena.load(tmp_path / "cup")
    assert (results.count(), len(results.forfeits)) == (4, 0)
    assert results.moves.query("ply == 0 and engine == 'net'").move.tolist() == ["c3", "c3"]


def test_a_local_class_sees_the_environments_arrays_in_a_thread(tmp_path, capfd):
    class Watcher(arena.Bot):
        greed = arena.Float(0.5, 0, 1)

        def choose(self, turn):
            actions = []
            while not (actions and (move := turn.move(*actions))):
                actions.append(int(turn.action_mask(actions).argmax()))
            turn.info(pv=move, total=float(turn.observation().sum()), greed=self.greed, mood="calm")
            return move

    found, engines = [], [{"bot": Watcher, "options": {"greed": 0.25}}, "random"]
    keys = {"game": "hexagonos", "options": {"turns": 2}, "deals": 1, "engines": engines}
    thread = threading.Thread(
        target=lambda: found.append(arena.run(**keys, out=tmp_path, progress=False))
    )
    thread.start()
    thread.join()
    (run,) = found
    own, arrays = (
        run.moves.query("engine == 'Watcher'"),
        arena.batch_env("hexagonos", 1, turns=2).arrays,
    )
    assert (set(own.info_greed), set(own.info_mood), own.info_pv.tolist()) == (
        {0.25},
        {"calm"},
        own.move.tolist(),
    )
    for row in own.itertuples():
        assert row.info_total == pytest.approx(
            arrays.observation(run.replay(row.game_id)[row.ply], row.seat, []).sum()
        )
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"deels": 3}, "did you mean 'deals'"),
        ({"engines": [3]}, "an engine is a command"),
        ({"engines": {"a": "no-such-bot"}}, "no program 'no-such-bot'"),
        (
            {"engines": [type("Locked", (arena.Bot,), {"lock": threading.Lock()})]},
            "Locked cannot be sent",
        ),
    ],
)
def test_bad_input_is_a_value_error(tmp_path, keys, cause):
    with pytest.raises(ValueError, match=cause):
        arena.run(**{**SMALL, "engines": ["random"], **keys}, out=tmp_path)


def test_in_a_notebook(tmp_path):
    nbformat, nbclient = pytest.importorskip("nbformat"), pytest.importorskip("nbclient")
    cells = [
        "import arena\nclass First(arena.Bot):\n    def choose(self, turn): return turn.legal[0]",
        "run = arena.run(game='hex', options={'size': 3}, deals=2, engines=[First, 'random'])",
        "run.show(1)",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    nbclient.execute(notebook, cwd=str(tmp_path))
    shown = [
        [out.data["text/html"] for out in cell.outputs if "data" in out] for cell in notebook.cells
    ]
    assert '<progress value="4" max="4">' in shown[1][0]
    assert shown[2][0].startswith("<iframe")


def test_a_constant_that_is_set_from_outside_reaches_the_bot(tmp_path, monkeypatch):
    (tmp_path / "settings.py").write_text("PLACE = 0")
    (tmp_path / "picking.py").write_text("import settings\npick = lambda m: m[settings.PLACE]")
    monkeypatch.syspath_prepend(tmp_path)
    picking = importlib.import_module("picking")
    picking.settings.PLACE = -1

    class Mine(arena.Bot):
        def choose(self, turn):
            return picking.pick(turn.legal)

    run = arena.run(**SMALL, engines=[Mine, "random"], out=tmp_path / "out")
    assert run.moves.query("ply == 0 and engine == 'Mine'").move.tolist() == ["c3"]


def test_values_that_a_library_encloses_count():
    # It gives a function of the library's own, which holds our value.
    first, again, other = (pack(reprlib.recursive_repr(value)).digest for value in "aab")
    assert first == again != other


def test_a_fresh_run_plays_with_the_generator_that_it_was_given(tmp_path):
    class Lucky(arena.Bot):
        def choose(self, turn):
            turn.info(luck=self.luck.random())
            return turn.legal[0]

    for seed in (1, 2):
        (bot := Lucky()).luck = random.Random(seed)
        run = arena.run(**SMALL, engines=[bot, "random"], out=tmp_path, fresh=True)
    assert run.moves.info_luck.dropna().iloc[0] == pytest.approx(random.Random(2).random())


def test_a_pickle_is_private_and_goes_when_nothing_needs_it(tmp_path):
    class Keyed(arena.Bot):
        def __init__(self, key):
            self.key = key

        def choose(self, turn):
            return turn.legal[0]

    def holders(key):
        files = [path for path in tmp_path.rglob("*") if path.is_file()]
        return [(p.name, p.stat().st_mode & 0o777) for p in files if key.encode() in p.read_bytes()]

    def play(key, name="ladder", **keys):
        return arena.run(**SMALL | keys, engines=[Keyed(key), "random"], out=tmp_path / name)

    for key in ("sk-first", "sk-second"):
        play(key, format="ladder", deals=None, ladder={"games": 2})
    run = play("sk-third", "cup")
    with pytest.raises(ValueError, match="has changed"):
        play("sk-refused", "cup")
    play("sk-fresh", "cup", fresh=True)
    command("report", run.folder)
    command("export", run.folder, "--out", tmp_path / "all.jsonl")
    assert holders("sk-first") == holders("sk-refused") == []
    assert (
        holders("sk-second")
        == holders("sk-third")
        == holders("sk-fresh")
        == [("bot.pickle", 0o600)]
    )
