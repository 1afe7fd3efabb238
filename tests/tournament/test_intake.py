"""Changes that arrive under `--watch`."""

import contextlib
import shutil
import signal

import psutil
import pytest
from fields import LADDER, STARTER, games_of, hand_in
from harness import alive, wait_until

pytestmark = pytest.mark.once


@pytest.mark.slow
def test_watch_takes_in_changes_and_survives_kill_9(desk):
    hand_in(desk, "a")
    keys = {**LADDER, "ladder": {"games": 30}}
    file = desk.write(**keys)

    def has(name, count):
        return wait_until(lambda: desk.stored() and games_of(desk.load()).get(name, 0) >= count)

    process = desk.start("run", file, "--watch")
    has("a@1", 30)
    hand_in(
        desk, "b", f"import random, time\nrandom.seed = lambda seed: time.sleep(0.03)\n{STARTER}"
    )
    has("b@1", 3)
    process.kill()
    process.wait()
    process = desk.start("run", file, "--watch")
    has("b@1", 30)  # first, since a deal of a@1 could not be finished once it is replaced
    hand_in(desk, "a", f"{STARTER}# 2")
    has("a@2", 30)
    shutil.rmtree(desk.folder / "in/b")
    desk.write(**{**keys, "engines": ["greedy", {"builtin": "random", "withdrawn": True}]})
    wait_until(lambda: set(desk.load().standings().engine) == {"a@2", "greedy"})
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 0
    games = desk.load().games
    assert games.groupby("deal").size().eq(2).all()
    assert games.name.is_unique
    desk.command("verify", "results/cup")


def builds_of(process):
    family = psutil.Process(process.pid).children(recursive=True)
    with contextlib.suppress(psutil.NoSuchProcess):
        return [child.pid for child in family if child.name() == "sleep"]
    return []


def hand_in_a_hanging_build(desk):
    hand_in(desk, "slow")
    (desk.folder / "in/slow/bot.yaml").write_text("build: sleep 999")


@pytest.mark.slow
def test_a_build_that_hangs_holds_up_no_other_hand_in(desk):
    hand_in(desk, "a")
    process = desk.start("run", desk.write(**LADDER, ladder={"games": 2}), "--watch")
    wait_until(desk.stored)
    hand_in_a_hanging_build(desk)
    (build,) = wait_until(lambda: builds_of(process))
    hand_in(desk, "a", f"{STARTER}# 2")
    wait_until(lambda: "a@2" in games_of(desk.load()))
    assert alive(build)
    process.send_signal(signal.SIGINT)
    process.wait(30)
    wait_until(lambda: not alive(build))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_does_not_wait_for_a_build(desk, number):
    hand_in_a_hanging_build(desk)
    process = desk.start("run", desk.write(entries="in/*", engines=["random"]))
    (build,) = wait_until(lambda: builds_of(process))
    process.send_signal(number)
    assert process.wait(30) == 130
    wait_until(lambda: not alive(build))


def test_an_intake_that_dies_stops_the_run(desk):
    hand_in(desk, "a")
    process = desk.start("run", desk.write(**LADDER, ladder={"games": 2}), "--watch")
    wait_until(desk.stored)
    copies = desk.folder / "results/cup/programs"
    copies.rename(desk.folder / "moved")
    copies.touch()
    hand_in(desk, "b")
    assert process.wait(60) == 1
    assert "cannot store a copy of b" in process.stderr.read()
    assert "b@1" not in desk.load().stored.admitted()
