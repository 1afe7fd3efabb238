"""Tuning an engine's options."""

import os
import sys
from unittest import mock

import pytest
import yaml
from fields import STREAK, command_at, said
from harness import ROOT, need, puppet, wait_until

import arena

sys.path.append(str(ROOT / "benchmarks"))
import tuning

pytestmark = pytest.mark.once


@pytest.fixture(scope="module")
def tunable(tmp_path_factory):
    need("cc")
    return tuning.build(tmp_path_factory.mktemp("tunable"))


@pytest.mark.slow
def test_a_tune_wins_back_most_of_the_lost_elo(desk, tunable):
    run = tuning.tune(tunable, 1, workers=1, deals=2000)  # a fifth of the default
    assert (run.count(), run.tuning.shape) == (4000, (2001, 6))
    assert tuning.won_back(run) >= 0.8
    lines = command_at(desk, "status", run.folder).stdout.splitlines()
    pasted = yaml.safe_load(next(line for line in lines if "options:" in line))["options"]
    assert pasted == dict(zip(run.tuned().option, run.tuned().value))
    *words, file = next(line for line in lines if "confirm.yaml" in line).split()
    assert words == ["arena", "run"]
    test = arena.run(desk.folder / file, out=desk.folder / "test", deals=20)
    assert "SPRT of tuned against start" in said(test)
    assert test.stored.engines[0].settings.options == {k: str(v) for k, v in pasted.items()}


def test_the_result_is_the_mean_of_the_settled_course_and_not_its_last_step(tunable):
    run = tuning.tune(tunable, 2, workers=1, deals=99)
    means, last = run.tuning[25:].mean(), run.tuning.iloc[-1]
    for option, value in zip(run.tuned().option, run.tuned().value):
        whole = option in ("Depth", "Width", "Margin")
        assert value == pytest.approx(means[option], abs=0.5 if whole else 0.001)
    assert tuning.lost_elo(means.to_dict()) != pytest.approx(tuning.lost_elo(last.to_dict()), abs=1)


class Knob(arena.Bot):
    explore = arena.Float(1.4, 0, 10000)
    width = arena.Spin(5, 0, 10)
    depth = arena.Spin(1, 1, 9)

    def choose(self, turn):
        return turn.random.choice(turn.legal)


def test_small_steps_and_a_confirming_test_that_drops_nothing(desk, capfd):
    book = desk.folder / "games.sgf"
    book.write_text("(;B[a1];W[b1];B[a2];W[b2];B[a3])(;B[c1];W[b1];B[c2];W[b2];B[c3])")
    own = {"options": {"DEPTH": 7}, "env": {"KEY": "secret"}, "restart": True, "time": "9+1"}
    keys = {
        "games": [
            {"game": "hex", "options": {"size": 3}, "openings": {"file": str(book), "plies": 2}},
            {**STREAK, "label": "no", "openings": {"random": 1}, "time": {"move": 2}},
        ],
        "format": "tune",
        "deals": 1,
        "workers": 1,
        "margin": 0.5,
        "engines": [{"bot": Knob, **own}],
        "tune": {"explore": {"c_end": 0.05}, "width": {"c_end": 0.2}},
    }
    run = arena.run(out=desk.folder / "tune", **keys)
    warnings = [line for line in capfd.readouterr().err.splitlines() if "'c_end'" in line]
    assert ["'width'" in line for line in warnings] == [True]
    with run.reader() as reader:
        assert {text for _, name, text in reader.options(1) if name == "explore"} == {
            "1.35",
            "1.45",
        }
    file = run.folder / "confirm.yaml"
    assert "secret" not in file.read_text()
    with mock.patch.dict(os.environ, KEY="secret"):
        test = arena.run(file, out=desk.folder / "test", deals=1).stored
    assert (test.labels, test.settings.margin) == (run.stored.labels, 0.5)
    options = {"depth": "7", "explore": "1.4", "width": "5"}
    assert test.engines[1].settings == run.stored.engines[0].settings.but(options=options)


@pytest.mark.parametrize("restart", [False, True])
def test_a_tune_keeps_its_engines_warm_and_resumes(desk, restart):
    engine = puppet("bot", "log=seen", "think=0.002", restart=restart)
    keys = {
        "format": "tune",
        "deals": 8 if restart else 60,
        "tune": {"depth": {"start": 5}},
        "engines": [engine],
    }
    process = desk.start("run", desk.write(**keys))
    wait_until(lambda: desk.stored() > 2)
    process.kill()
    process.wait()
    run = desk.run(**keys)
    assert (run.count(), len(run.tuning)) == (2 * keys["deals"], keys["deals"] + 1)
    settled = run.tuning.Depth[len(run.tuning) // 4 :].mean()
    assert run.format.stage == {"Depth": run.tuned().value[0]} == {"Depth": int(settled + 0.5)}
    settings = [[line for line in log if line.startswith("setoption")] for log in desk.logs("seen")]
    assert max(map(len, settings)) == 1 if restart else len(settings) == 4
    with run.reader() as reader:
        trials = {(game.deal_index, reader.options(game.number)) for game in reader.games()}
    assert (
        len(trials) == keys["deals"] < 4 * sum(plus[2] != minus[2] for _, (plus, minus) in trials)
    )


@pytest.mark.parametrize(
    ("tune", "cause"),
    [
        ({"Dept": {}}, "no option 'Dept'"),
        ({"Style": {}}, "is a combo"),
        ({"Depth": {"min": 5, "max": 5}}, "range of 'Depth' is empty"),
        ({"Depth": {"min": 4}}, "starts at 3, outside"),
        ({"Depth": {"max": 20}}, "from 1 to 9"),
        ({}, "needs options to tune"),
    ],
)
def test_a_tune_that_makes_no_sense(desk, tune, cause):
    with pytest.raises(ValueError, match=cause):
        desk.run(format="tune", tune=tune, engines=[puppet("bot")])
    assert desk.stored() == 0
