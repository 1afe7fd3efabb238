"""Broken entrants, and a machine with little to spare."""

import resource
import time

import psutil
import pytest
from harness import puppet, wait_until

pytestmark = pytest.mark.once


def test_all_broken_engines_are_named_before_any_game(desk):
    (desk.folder / "plain").write_text("#!/bin/sh\n")
    (desk.folder / "windows").write_text("#!/bin/sh\r\necho haiok\r\n")
    (desk.folder / "windows").chmod(0o755)
    broken = {
        "there is no file": {"name": "lost", "command": "./nowhere"},
        "no program 'no-such-bot'": {"command": "no-such-bot"},
        "not executable": {"command": "./plain"},
        "#! line": {"command": "./windows"},
        "there is no folder": puppet("homeless", dir="nowhere"),
        "libpuppet.so": puppet("unlinked", "bad-start"),
        "must flush stdout": puppet("buffered", "noflush"),
        "does not play bridge": puppet("narrow", "games=streak"),
        "no option 'Dept' (did you mean 'Depth'?)": puppet("typo", options={"Dept": 3}),
        "from 1 to 9, not '10'": puppet("deep", options={"depth": 10}),
    }
    message = desk.refused(engines=[*broken.values(), puppet("fine")], timeouts={"start": 3})
    for cause in broken:
        assert cause in message
    assert "fine" not in message
    assert desk.stored() == 0


def test_exclude_plays_without_them_until_they_are_mended(desk):
    engines = [puppet("a"), puppet("b"), puppet("c", "bad-start")]
    run = desk.play(engines=engines, on_broken="exclude")
    assert set(run.ratings().engine) == {"a", "b"}
    assert "libpuppet.so" in run.engines.excluded[2]
    assert "playing without c" in desk.last.stderr
    run = desk.play(engines=[*engines[:2], puppet("c")], on_broken="exclude")
    assert run.ratings().games.tolist() == [4, 4, 4]


def test_options_defaults_and_restart(desk):
    defaults = {"options": {"depth": 2, "opening_book": "Yes"}, "restart": True}
    engines = [
        puppet("a", "log=a", options={"style": "very wild"}),
        puppet("b", "log=b", restart=False),
    ]
    desk.play(engines=engines, engine_defaults=defaults)
    assert (len(desk.logs("a")), len(desk.logs("b"))) == (3, 1)
    assert desk.logs("a")[0][1:4] == [
        "setoption name Depth value 2",
        "setoption name Opening Book value true",
        "setoption name Style value Very Wild",
    ]


def test_three_failed_starts_forfeit_the_rest_unplayed(desk):
    fading = puppet("fading", "bad-start", "after=1", "tally=starts", restart=True)
    run = desk.play(engines=[puppet("a"), fading], deals=20)
    assert run.forfeits.engine.tolist() == ["fading"] * 40
    assert run.forfeits.detail.str.contains("not played").sum() >= 25
    assert "three" in run.forfeits.detail.iloc[-1]
    desk.command("verify", "results/cup")


def files_limited_to(count):
    return lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (count, count))


def test_twenty_entrants_within_a_low_file_limit(desk):
    file = desk.write(engines=[puppet(f"p{n}") for n in range(20)], format="gauntlet")
    desk.command("run", file, preexec_fn=files_limited_to(40))
    assert (len(desk.load().games), len(desk.load().forfeits)) == (38, 0)


def test_live_processes_stay_bounded(desk):
    process = desk.start("run", desk.write(engines=[puppet(f"p{n}") for n in range(20)], deals=9))
    wait_until(desk.stored)
    most = 0
    while desk.stored() < 250:
        most = max(most, len(psutil.Process(process.pid).children(recursive=True)))
    assert 4 < most <= 2 + 2 * 8 + 2  # a worker and its tracker, 8 guarded engines, one in passing


def test_too_few_files_is_an_error_and_no_forfeit(desk):
    engines = [puppet(f"p{n}") for n in range(6)]
    file = desk.write(game="hivelink6", options=None, players=6, engines=engines)
    assert "ulimit -n" in desk.command("run", file, code=1, preexec_fn=files_limited_to(20)).stderr
    assert desk.stored() == 0


@pytest.mark.slow
@pytest.mark.alone
@pytest.mark.parametrize(
    ("work", "warned"),
    [("sleep 0.1", False), ("i=0; while [ $((i += 1)) != 30000 ]; do :; done", True)],
)
def test_more_workers_than_cores_is_a_warning_only_if_the_engines_compute(desk, work, warned):
    (desk.folder / "bot.sh").write_text(
        "while read a b c; do case $a in hai) echo wants legal; echo haiok;; legal) m=$b;;"
        f" isready) echo readyok;; go) {work}; echo bestmove $m;; quit) exit;; esac; done"
    )
    engines = [{"name": name, "command": f"sh bot.sh {name}"} for name in "ab"]
    file = desk.write(engines=engines, deals=10**4, workers=psutil.cpu_count() + 1)
    process = desk.start("run", file)
    wait_until(desk.stored)
    time.sleep(4)
    process.terminate()
    assert ("may lose on time" in process.communicate()[1]) == warned


def test_affinity_pins_the_engines(desk):
    if not hasattr(psutil.Process, "cpu_affinity"):
        assert "needs Linux" in desk.refused(engines=["random"], affinity=True)
        return
    engines = [puppet("a", "hang", "pids=pids"), puppet("b")]
    desk.start("run", desk.write(engines=engines, affinity=True))
    pid = int(wait_until(lambda: desk.text("pids")).split()[0])
    assert len(psutil.Process(pid).cpu_affinity()) == 1
