"""A Swiss as it really goes, and knockouts with larger tables."""

import signal
import sys
import time

import pytest
from fields import STREAK, command_at, entrants, summary_of
from harness import puppet, wait_until

pytestmark = pytest.mark.once


def test_a_swiss_takes_a_latecomer_a_withdrawal_and_more_rounds(desk):
    desk.run(format="swiss", rounds=2, engines=entrants(4))
    later = [{"name": "p0", "withdrawn": True}, *entrants(5)[1:]]
    run = desk.run(format="swiss", rounds=4, engines=later)
    rounds = run.seats.groupby("engine")["round"].unique().map(sorted)
    assert (rounds["p0"], rounds["p4"], rounds["p1"]) == ([1, 2], [3, 4], [1, 2, 3, 4])
    assert "p0" not in set(run.standings().engine)
    assert run.standings(all=True).iloc[-1][["engine", "status", "games"]].tolist() == [
        "p0",
        "withdrawn",
        4,
    ]
    for change, cause in (
        ({"rounds": 3, "engines": later}, "rounds was 4"),
        ({"rounds": 4, "engines": later[:-1]}, "withdrawn: true"),
    ):
        with pytest.raises(ValueError, match=cause):
            desk.run(format="swiss", **change)


def test_a_withdrawal_in_the_middle_of_a_round_is_a_bye(desk):
    stuck = puppet("stuck", "hang", "log=seen")
    process = desk.start("run", desk.write(format="swiss", rounds=1, engines=[stuck, *entrants(3)]))
    wait_until(lambda: any("go nodes 10" in log for log in desk.logs("seen")))
    process.terminate()
    process.wait()
    run = desk.run(format="swiss", rounds=1, engines=[{**stuck, "withdrawn": True}, *entrants(3)])
    assert (run.count(), run.standings().byes.sum(), run.standings().score.sum()) == (2, 1, 1.5)


def test_a_knockout_at_tables_of_four(desk):
    weak = [puppet(f"weak{n}", "resign") for n in range(4)]
    run = desk.run(
        **STREAK,
        players=4,
        format="knockout",
        tiebreak_deals=1,
        engines=[*weak[:2], *entrants(4), *weak[2:]],
    )
    tables = run.seats.groupby(["round", "deal"]).engine.agg(frozenset)
    assert tables[1].nunique() == 2
    assert set(tables[2]) == {frozenset(f"p{n}" for n in range(4))}
    assert run.standings().place[:4].tolist() == [1, 2, 3, 4]
    for table in (table for tables in summary_of(run).rounds.values() for table in tables):
        assert table.shares == sorted(table.shares, reverse=True)
    shares = run.seats.query("round == 2").groupby("engine").points.mean()
    (shown,) = summary_of(run).rounds[2]
    assert shown.shares == pytest.approx(shares[shown.engines].tolist())


def test_signals_work_while_tables_are_drawn(desk):
    field = [{"name": f"e{n}", "builtin": "random"} for n in range(3)]
    slow = "import time, arena.formats.round_robin as r"
    slow += "; r.balanced_sample = lambda *_: time.sleep(600)"
    slowed = [sys.executable, "-P", "-c", f"{slow}; import arena.cli; arena.cli.main()"]
    process = desk.start("run", desk.write(engines=field, tables=2), command=slowed)
    wait_until(lambda: "games planned" in process.stderr.readline())
    time.sleep(0.2)
    process.send_signal(signal.SIGINT)
    assert process.wait(30) == 130


def test_a_dry_run_knows_that_rounds_wait_for_each_other(desk):
    file = desk.write(format="swiss", rounds=10, engines=entrants(4), time=1, workers=16)
    assert "At most about 0:00:24" in command_at(desk, "run", file, "--dry-run").stdout


@pytest.mark.once
def test_a_knockout_that_copies_fill_shows_one_share(desk):
    run = desk.run(**STREAK, players=4, format="knockout", deals=2, engines=["greedy", "random"])
    (table,) = summary_of(run).rounds[1]
    assert table.shares[0] > table.shares[1]
    for frame in (run.standings(), run.ratings()):
        assert frame.set_index("engine").share[table.engines].tolist() == pytest.approx(
            table.shares
        )
