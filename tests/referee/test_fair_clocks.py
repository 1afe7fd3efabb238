"""An engine computes only on its own turn, and is not blamed for a busy machine."""

import contextlib
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
from harness import alive, need, puppet, wait_until
from refereeing import one_game, refereeing

import arena
from arena.errors import ArenaError
from arena.processes.spec import EngineSpec
from arena.protocol.time_control import TimeControl
from arena.referee.conduct import ConductCheck
from arena.referee.jobs import LabelSpec, Record, Setup, Void

pytestmark = [
    pytest.mark.alone,
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc"),
]


def bot(busy, name, *words, **keys):
    return {"name": name, "command": [str(busy), *map(str, words)], **keys}


def running(program, *words):
    """The processes of a program that were started with these arguments."""
    return [
        p
        for p in psutil.process_iter(["cmdline"])
        if p.info["cmdline"] == [str(program), *map(str, words)]
    ]


def cpu_in(processes, seconds):
    before = sum(sum(process.cpu_times()[:2]) for process in processes)
    time.sleep(seconds)
    return sum(sum(process.cpu_times()[:2]) for process in processes) - before


@contextlib.contextmanager
def on_one_core():
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


@pytest.mark.parametrize("words", [("spin", 12), ("hide", 6)])
def test_a_spinning_bot_costs_nobody_else_a_game(desk, busy, words):
    field = [bot(busy, "a", "think", 30), bot(busy, "b", "think", 30), bot(busy, "c", *words)]
    run = desk.play(engines=field, time={"move": 0.1}, affinity=True)
    assert (run.count(), set(run.forfeits.engine) - {"c"}) == (6, set())
    assert running(busy, *words) == []


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM, "worker"])
def test_off_its_turn_nothing_of_it_runs_and_nothing_is_left(desk, busy, ending):
    words = ("spin", 2, "hide", 2, "think", 0)
    field = [bot(busy, "c", *words), puppet("slow", "hang", "log=seen")]
    process = desk.start("run", desk.write(engines=field))
    wait_until(lambda: any("go nodes 10" in log for log in desk.logs("seen")))
    family = [p for p in running(busy, *words) if p.cwd() == str(desk.folder)]
    wait_until(lambda: {p.status() for p in family} == {psutil.STATUS_STOPPED})
    assert (len(family), cpu_in(family, 0.3)) == (3, 0)
    if ending == "worker":
        psutil.Process(process.pid).children()[0].kill()
    else:
        process.send_signal(ending)
    wait_until(lambda: not any(alive(p.pid) for p in family), 10)


def test_an_engine_may_ponder_in_a_game_but_not_outside_one(desk, busy):
    field = [bot(busy, name, "spin", 1, "meek", n, ponder=True) for n, name in enumerate("ab", 18)]
    desk.start(
        "run", desk.write(format="gauntlet", engines=[puppet("slow", "hang", "log=seen"), *field])
    )
    wait_until(lambda: any("go nodes 10" in log for log in desk.logs("seen")))
    (seated,), (idle,) = running(busy, "spin", 1, "meek", 18), running(busy, "spin", 1, "meek", 19)
    wait_until(lambda: cpu_in([seated], 0.1) > 0)
    assert idle.status() == psutil.STATUS_STOPPED


def test_gameover_gets_its_time_although_the_engine_is_then_paused(desk):
    field = [puppet(name, "learn=0.1", f"tally={name}", "think=0.003") for name in "abc"]
    desk.play(engines=field)
    assert [desk.text(name) for name in "abc"] == ["xxxx"] * 3


@pytest.mark.parametrize(("affinity", "workers"), [(None, 1), (None, 2), (False, 2)])
def test_each_worker_has_its_share_of_the_cores(desk, affinity, workers):
    cores, field = os.sched_getaffinity(0), [puppet("a", "hang", "pids=pids"), puppet("b")]
    desk.start("run", desk.write(engines=field, workers=workers, affinity=affinity))
    wait_until(lambda: len(desk.text("pids").split()) >= workers)
    shares = [os.sched_getaffinity(int(pid)) for pid in desk.text("pids").split()[:workers]]
    if affinity is False or len(cores) < workers:
        assert shares == [cores] * workers
    else:
        assert (
            len(set().union(*shares)) == workers * (len(cores) // workers) == sum(map(len, shares))
        )


@contextlib.contextmanager
def loaded_core(busy):
    with on_one_core(), subprocess.Popen([busy, "spin", "15"], stdin=subprocess.PIPE):
        yield


def test_a_starved_bot_has_its_game_voided_with_the_cause(tmp_path, busy):
    field = [bot(busy, "honest", "think", 40), puppet("other")]
    with loaded_core(busy), refereeing(tmp_path, field, time="move=0.1", margin=0.02) as play:
        reply = play(once=True)
    assert isinstance(reply, Void)
    assert "too busy, and honest waited" in reply.cause


def test_a_referee_that_is_held_up_while_a_bot_thinks_stores_all_its_time(desk):
    field = [puppet("nap", "slow", "seconds=1.5", "log=seen", "times=1", "tally=naps"), puppet("b")]
    process = desk.start("run", desk.write(engines=field, workers=1))
    wait_until(lambda: desk.text("naps"))
    workers = psutil.Process(process.pid).children()
    for number in [signal.SIGSTOP, signal.SIGCONT] * 2:
        for worker in workers:
            worker.send_signal(number)
        time.sleep(0.3 if number == signal.SIGSTOP else 0.05)
    assert process.wait() == 0
    assert desk.load().moves.think_ms.max() > 1450


def test_a_check_of_conduct_blames_no_bot_for_a_busy_machine(tmp_path, busy, monkeypatch):
    monkeypatch.setattr("arena.referee.conduct.MAX_VOIDS", 2)
    spec = EngineSpec("honest", (str(busy), "think", "40"), str(tmp_path))
    label_spec = LabelSpec("hex", "bridge", 2, {"size": 3}, TimeControl(move=0.1))
    check = ConductCheck(spec, 10, Setup({"honest": spec}, {"hex": label_spec}, margin=0.02))
    with loaded_core(busy), pytest.raises(ArenaError, match="void 2 times: the machine was too"):
        list(check.in_games({"hex": arena.new_game("bridge", size=3).game}))


@pytest.mark.parametrize(
    "words", [("spin", 20, "think", 40), ("hide", 20, "think", 40), ("think", 900)]
)
def test_a_bot_that_starves_itself_or_is_just_slow_earns_no_replay(tmp_path, busy, words):
    with on_one_core():
        record = one_game(tmp_path, bot(busy, "bad", *words), puppet("other"), time="move=0.1")
    (forfeit,) = record.forfeits
    assert (forfeit.seat, forfeit.kind) == (0, "time")
    assert forfeit.cpu_s > 0.01
    assert f"{forfeit.cpu_s:.3f} s of CPU time" in forfeit.detail
    assert "flush" not in forfeit.detail or forfeit.cpu_s < 0.1


@pytest.mark.parametrize("words", [("meek", 5, "think", 60), ("think", 10**9), None])
def test_on_a_busy_machine_a_meek_endless_or_sleeping_bot_still_forfeits(tmp_path, busy, words):
    bad = bot(busy, "bad", *words) if words else puppet("bad", "hang")
    with (
        loaded_core(busy),
        refereeing(tmp_path, [bad, bot(busy, "other")], time="move=0.1") as play,
    ):
        reply = play(once=True)
    assert isinstance(reply, Record)
    assert [(forfeit.seat, forfeit.kind) for forfeit in reply.forfeits] == [(0, "time")]


@pytest.mark.parametrize(
    ("words", "limit", "kinds"),
    # The orphan can fill its memory only while the bot has the turn.
    [(("share", 100), 150, []), (("hoard", 100, "think", 300), 50, ["memory"])],
)
def test_memory_counts_shared_pages_once_and_orphans_too(tmp_path, busy, words, limit, kinds):
    field = [bot(busy, "big", *words, memory=limit * 2**20), puppet("slow", "think=0.15")]
    assert [forfeit.kind for forfeit in one_game(tmp_path, *field).forfeits] == kinds
    wait_until(lambda: not running(busy, *words), 10)


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("head -c 100000000 /dev/zero > /dev/shm/x", "and may use 64 MB"),
        ("head -c 100000000 /dev/zero > /tmp/x", "and may use 64 MB"),
        ('exec "$0" spin 400', "processes and threads"),
    ],
)
def test_the_sandbox_counts_what_is_stored_and_caps_threads(tmp_path, busy, script, cause):
    need("bwrap")
    command = ["sh", "-c", f'{script}; exec "$0"', str(busy)]
    hog = {"name": "hog", "command": command, "sandbox": True, "memory": 64 * 2**20}
    (forfeit,) = one_game(tmp_path, hog, puppet("slow", "think=0.5")).forfeits
    assert (forfeit.seat, forfeit.kind) == (0, "memory")
    assert cause in forfeit.detail
