"""`arena match`, `arena sprt` and `arena status`."""

import csv
import json
import re
import sys

import pytest
from fields import command_at
from harness import ROOT, puppet, wait_until

sys.path.append(str(ROOT / "benchmarks"))
from quick_games import command_of

pytestmark = pytest.mark.once

QUICK = ("-o", "size=4", "--nodes", 5, "--workers", 1, "--seed", 1)


def test_sprt_in_one_line_for_a_script(desk):
    words = (
        "sprt",
        "hex",
        "new=random",
        "old=greedy",
        *QUICK,
        "--openings",
        2,
        "--bounds",
        "0,100",
        "--out",
        "t",
    )
    said = command_at(desk, *words).stdout
    facts = json.loads(
        command_at(desk, *words, "--json", "--fail-on", "h0,undecided", code=3).stdout
    )
    test = facts["sprt"]
    assert (test["verdict"], facts["games"]) == (
        "h0",
        test["wins"] + test["draws"] + test["losses"],
    )
    assert [row["engine"] for row in facts["ratings"]] == ["old", "new"]
    assert len(re.findall(r"(?m)^(Elo|Normalized Elo|LOS|Results|Pairs by points|LLR):", said)) == 6
    assert f"{test['elo']:.1f} (" in said
    assert command_at(desk, "status", "t").stdout.partition("\n")[2] == said
    command_at(desk, *words, "--fail-on", "forfeit,undecided")
    assert (
        "did you mean 'forfeit'" in command_at(desk, *words, "--fail-on", "forfiet", code=2).stderr
    )


def test_names_options_and_depth_on_the_command_line(desk):
    engines = (command_of("log=seen", "pick=first"), command_of("log=seen", "pick=last"))
    words = ("match", "hex", *engines, "--deals", 1, "--depth", 4, "--json", "--workers", 1)
    facts = json.loads(command_at(desk, *words, "--set", "puppet-pick=last.depth=7").stdout)
    assert {row["engine"] for row in facts["ratings"]} == {"puppet-pick=first", "puppet-pick=last"}
    assert sorted("setoption name Depth value 7" in log for log in desk.logs("seen")) == [
        False,
        True,
    ]
    assert all("go depth 4" in log for log in desk.logs("seen"))
    refusal = command_at(
        desk, "match", "hex", "mcts", "random", "--set", "mcts.node=5", code=2
    ).stderr
    assert "no option 'node' (did you mean 'nodes'?)" in refusal
    command_at(
        desk,
        "match",
        "hex",
        "random",
        command_of("crash"),
        "--deals",
        1,
        "--fail-on",
        "forfeit",
        code=3,
    )


@pytest.mark.slow
def test_status_follows_a_run_from_outside(desk):
    desk.start("run", desk.write(engines=[puppet("a", "think=0.01"), puppet("b")], deals=60))
    wait_until(lambda: desk.stored() > 3)
    first, *_, last = map(
        json.loads,
        command_at(desk, "status", "results/cup", "--json", "--follow").stdout.splitlines(),
    )
    assert (first["running"], first["total"], first["seconds_left"] > 0) == (True, 120, True)
    assert (last["running"], last["games"], last["finished"]) == (False, 120, True)


@pytest.mark.parametrize(
    ("system", "column"), [("round-robin", "elo"), ("swiss", "buchholz"), ("sprt", "elo")]
)
def test_status_as_csv_is_one_table(desk, system, column):
    desk.run(format=system, deals=1, engines=["random", "greedy"])
    done = command_at(desk, "status", "results/cup", "--format", "csv")
    rows = list(csv.DictReader(done.stdout.splitlines()))
    assert sorted(row["engine"] for row in rows if row[column]) == ["greedy", "random"]
    assert "cup, finished" in done.stderr


def test_feedback_says_when_nobody_gets_a_page(desk):
    desk.run(deals=1, engines=["random", "greedy"])
    done = command_at(desk, "feedback", "results/cup", "--out", "pages")
    assert (done.stdout, "built-in bots get none" in done.stderr) == ("", True)


def test_no_verdict_rests_on_repeats(desk):
    (desk.folder / "book.txt").write_text("a1\nb2\nc3\n")
    keys = {"format": "sprt", "deals": None, "openings": {"file": "book.txt"}}
    file = desk.write(**keys, engines=[puppet("steady", "pick=first"), puppet("quitter", "resign")])
    assert "only 3 lines" in command_at(desk, "run", file, "--dry-run").stderr
    done = command_at(desk, "run", file, "--fail-on", "undecided", code=3)
    assert "only 3 lines" in done.stderr
    assert "there were only 3 distinct deals" in done.stdout
    assert desk.load().sprt().verdict is None
