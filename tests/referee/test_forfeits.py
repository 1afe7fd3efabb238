"""Bots that break, and bots that only seem to."""

import os
import re
import tracemalloc

import pytest
from harness import need, puppet
from refereeing import one_game, refereeing

from arena.protocol.time_control import TimeControl
from arena.results.replay import unpack

GOOD = puppet("good")


@pytest.mark.parametrize(
    ("fault", "time", "kind", "detail"),
    [
        ("crash", "nodes=1", "crash", "exited with code 3"),
        ("segfault", "10", "crash", "signal 11"),
        ("hang", "nodes=1", "stall", "flush stdout"),
        ("hang", "move=0.4", "time", "no move within 0.5 s"),
        ("hang", "0.4+5", "time", "no move within 0.5 s"),  # the increment comes too late
        ("illegal", "10", "illegal", "'zz99' is not a cell"),
        ("timeout", "10", "illegal", "only when the game's own timer rings"),
        ("resign", "10", "resign", "resigned"),
        ("endless-line", "move=0.4", "time", "a line of over 65536 bytes"),
        ("endless-info", "move=0.4", "time", "no move within"),
    ],
)
def test_each_fault_is_its_forfeit(tmp_path, fault, time, kind, detail):
    record = one_game(tmp_path, puppet("bad", fault), GOOD, time=time, stall=0.5)
    (forfeit,) = record.forfeits
    assert (forfeit.seat, forfeit.kind, forfeit.ply) == (0, kind, 0)
    assert detail in forfeit.detail
    assert forfeit.traffic
    assert (record.ranks, record.reason) == ([2, 1], "forfeit")


def test_a_forfeit_keeps_its_evidence(tmp_path):
    (forfeit,) = one_game(tmp_path, GOOD, puppet("bad", "crash", "at=2")).forfeits
    assert (forfeit.seat, forfeit.ply) == (1, 3)
    assert forfeit.traffic.endswith("> go nodes 1")
    assert "the puppet fell over" in forfeit.stderr
    (late,) = one_game(tmp_path, puppet("bad", "hang"), GOOD, time="move=0.1").forfeits
    assert late.taken_s >= late.limit_s == pytest.approx(0.2)


@pytest.mark.parametrize("fault", ["endless-line", "endless-info"])
def test_a_flood_is_not_kept(tmp_path, fault):
    tracemalloc.start()
    record = one_game(tmp_path, puppet("bad", fault), GOOD, time="move=0.5")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10_000_000
    assert len(record.forfeits[0].traffic) < 10_000


def test_a_bot_that_never_reads_blocks_no_write(tmp_path):
    # Its pipe is filled by the options alone.
    (tmp_path / "deaf.sh").write_text("echo option name X type string; echo haiok; sleep 600")
    deaf = {"name": "deaf", "command": ["sh", "deaf.sh"], "options": {"X": "x" * 500_000}}
    (forfeit,) = one_game(tmp_path, deaf, GOOD, ready=1).forfeits
    assert forfeit.kind == "stall"
    assert "does not read its stdin" in forfeit.detail


def test_a_bot_that_stops_reading_loses_on_time(tmp_path):
    record = one_game(tmp_path, puppet("deaf", "deaf"), GOOD, time="move=0.2")
    assert [forfeit.kind for forfeit in record.forfeits] == ["time"]


@pytest.mark.parametrize("wrapper", [[], ["sh", "-c", '"$@"; true', "sh"]], ids=["itself", "child"])
def test_over_its_memory_limit(tmp_path, wrapper):
    modest, hog = puppet("modest", memory=100 * 2**20), puppet("hog", "hog", memory=100 * 2**20)
    record = one_game(tmp_path, modest, {**hog, "command": wrapper + hog["command"]})
    assert [(forfeit.seat, forfeit.kind) for forfeit in record.forfeits] == [(1, "memory")]


@pytest.mark.parametrize("fault", ["halves", "messy", "twice", "one-game"])
def test_untidy_bots_are_tolerated(tmp_path, fault):
    with refereeing(tmp_path, [puppet("untidy", fault), GOOD]) as play:
        for _ in range(3):
            record = play()
            assert (record.forfeits, record.reason) == ([], "bridge")
    if fault == "messy":
        assert unpack(record.moves)[0].info == "depth 2 score cp -31"


def test_a_late_reply_does_not_reach_the_next_game(tmp_path):
    late = puppet("late", "slow", "seconds=1.2", "times=1", "tally=t")
    with refereeing(tmp_path, [late, GOOD], time="move=0.9") as play:
        assert [forfeit.kind for forfeit in play().forfeits] == ["time"]
        assert play().forfeits == []


def test_the_margin_and_a_slow_start_cost_nothing(tmp_path):
    inside = puppet("inside", "slow", "seconds=0.3")
    sleepy = puppet("sleepy", "slow-start", "seconds=1.5")
    record = one_game(tmp_path, inside, sleepy, time="move=0.05", margin=1)
    assert record.forfeits == []
    assert unpack(record.moves)[0].think_ms > 50


def test_the_clock_runs_down_and_odds_are_each_engines_own(desk):
    rich = puppet("rich", "log=rich", "think=0.05", time=TimeControl(60, 2))
    record = one_game(desk.folder, rich, puppet("poor", "log=poor"), time="move=5 nodes=7")
    first, second = [line for line in desk.logs("rich")[0] if line.startswith("go")][:2]
    made = unpack(record.moves)[0]
    assert first == "go time 60000 inc 2000"
    assert made.clock_ms == pytest.approx(62000 - made.think_ms, abs=0.1)
    assert int(second.split()[2]) == pytest.approx(made.clock_ms, abs=1.1)
    assert "go movetime 5000 nodes 7" in desk.logs("poor")[0]


def test_one_of_four_crashes_and_the_rest_play_on(tmp_path):
    engines = [GOOD, puppet("early", "crash"), puppet("late", "crash", "at=2"), puppet("also")]
    record = one_game(tmp_path, *engines, game="streak", board="hex:3", length=3)
    assert record.ranks[1:3] == [4, 3]
    assert min(record.ranks) == 1
    assert record.reason != "forfeit"
    plies = unpack(record.moves)
    assert {ply.source for ply in plies if ply.seat == 1} == {"standin"}
    assert {ply.source for ply in plies if ply.seat in (0, 3)} == {"engine"}


def test_a_team_ranks_last_with_its_member(tmp_path):
    engines = [GOOD, GOOD, puppet("bad", "crash"), GOOD]
    assert one_game(tmp_path, *engines, game="hivelink6", teams=2).ranks == [2, 1, 2, 1]


def test_a_solo_forfeit_misses_the_goal(tmp_path):
    record = one_game(tmp_path, puppet("bad", "illegal"), game="hexagonos", timer=None)
    assert (record.ranks, record.reason) == ([2], "forfeit")


def test_a_resigner_keeps_its_process_and_a_cheat_does_not(desk):
    for fault, processes in (("resign", 1), ("illegal", 2)):
        with refereeing(desk.folder, [puppet("bot", fault, f"pids={fault}"), GOOD]) as play:
            play(), play()
        assert len(desk.text(fault).split()) == processes


def test_a_timer_is_no_forfeit_and_its_late_reply_is_dropped(desk):
    dreamer = puppet("dreamer", "await-stop", "at=2", "log=seen", "pick=first")
    record = one_game(desk.folder, dreamer, GOOD, game="hexmatch", timer=1, stall=0.9, grey=40)
    own = [ply for ply in unpack(record.moves) if ply.seat == 0]
    assert record.forfeits == []
    assert [ply.source for ply in own[:3]] == ["engine", "timer", "engine"]
    assert "@" in own[1].move  # a random tile, since a pass could help
    (seen,) = desk.logs("seen")
    assert seen[seen.index("stop") - 1] == "go nodes 1 timer 1000"
    assert seen[seen.index("stop") + 1] == f"played 0 {own[1].move}"


def test_one_timer_covers_a_whole_trail(desk):
    walker = puppet("walker", "think=0.02", "log=seen")
    one_game(desk.folder, GOOD, walker, game="pathfinder", timer=30, blockers=0)
    timers = [int(line.split()[-1]) for line in desk.logs("seen")[0] if " timer " in line][1:]
    assert timers[0] == 30_000
    assert timers == sorted(set(timers), reverse=True)
    assert len(timers) > 1


def test_a_time_forfeit_tells_how_close_the_other_moves_came(tmp_path):
    bot = puppet("bot", "hang", "at=3", "think=0.05", "pick=first")
    (forfeit,) = one_game(tmp_path, bot, puppet("other", "pick=last"), time="move=0.4").forfeits
    found = re.fullmatch(
        r"no move within 0.5 s, in which it used \S+ s of CPU time.*\. That limit includes the "
        r"whole reserve, a margin of 0.1 s. Its 2 other move\(s\) in this game "
        r"took (\S+) s on average and (\S+) s at most, and the closest had (\S+) s to spare",
        forfeit.detail,
    )
    mean, most, spare = map(float, found.groups())
    assert 0 < mean <= most and spare == pytest.approx(0.5 - most, abs=0.002)


def test_without_proc_no_cpu_time_is_claimed_and_no_cause_guessed(tmp_path, monkeypatch):
    exists = os.path.exists
    monkeypatch.setattr(os.path, "exists", lambda path: "/proc" not in str(path) and exists(path))
    (forfeit,) = one_game(tmp_path, puppet("bot", "hang"), puppet("b"), time="move=0.05").forfeits
    assert forfeit.cpu_s is None and forfeit.detail.startswith("no move within 0.15 s. That limit")


def test_a_signal_in_the_sandbox_is_named(tmp_path):
    need("bwrap")
    (forfeit,) = one_game(tmp_path, puppet("bot", "segfault", sandbox=True), puppet("b")).forfeits
    assert "signal 11 (Segmentation fault)" in forfeit.detail


def test_an_entry_that_loses_keeps_its_stderr_of_that_game_alone(tmp_path):
    engines = [puppet(name, "mutter", "pick=first", copy="hash") for name in "ab"]
    with refereeing(tmp_path, engines) as play:
        assert [play().stderr for _ in range(2)] == [{1: "hmm\n"}] * 2
