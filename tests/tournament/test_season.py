"""A field that changes: the ladder, a Swiss as it really goes, and knockouts with larger tables."""

import shutil
import signal
import sqlite3
import sys
import time
from contextlib import closing

import pytest
from harness import ROOT, drop_games, puppet, wait_until

sys.path.append(str(ROOT / "benchmarks"))
import ladder_simulation

pytestmark = pytest.mark.once

STARTER = (ROOT / "engines/python/bot.py").read_text()
STREAK = {"game": "streak", "options": {"board": "hex:3", "length": 3}}
LADDER = {"format": "ladder", "deals": None, "entries": "in/*", "engines": ["greedy", "random"]}


def entrants(count):
    return [puppet(f"p{n}") for n in range(count)]


def hand_in(desk, name, text=STARTER):
    (desk.folder / "in" / name).mkdir(parents=True, exist_ok=True)
    (desk.folder / "in" / name / "bot.py").write_text(text)


def games_of(run):
    return run.seats.groupby("engine").game_id.nunique().to_dict()


@pytest.mark.parametrize("versions", ["latest", "all"])
def test_versions_come_and_old_games_stay(desk, versions):
    keys = {
        **LADDER,
        "ladder": {"games": 20, "versions": versions},
        "anchor": {"engine": "a", "elo": 1500},
    }
    for name in "ab":
        hand_in(desk, name)
    first = games_of(desk.run(**keys))
    assert first.keys() == {"a@1", "b@1", "greedy", "random"}
    assert min(first.values()) >= 20
    hand_in(desk, "a", f"{STARTER}# better")
    hand_in(desk, "b", "broken(")
    run = desk.run(**{**keys, "ladder": {"games": 60, "versions": versions}})
    second = games_of(run)
    assert min(second["a@2"], second["b@1"]) >= 60
    assert (second["a@1"] > first["a@1"]) == (versions == "all")
    assert run.engines.query("entrant == 'b'")[["version", "status"]].values.tolist() == [
        [1, "active"],
        [2, "excluded"],
    ]
    assert run.ratings().set_index("engine").elo["a@1"] == pytest.approx(1500)
    standings = run.standings(all=True)
    assert sorted(standings.engine) == ["a@2", "b@1", "greedy", "random"]
    assert standings.elo.is_monotonic_decreasing
    assert "b@2 was left out" in standings.set_index("engine").reason["b@1"]
    assert desk.run(**{**keys, "ladder": {"games": 60, "versions": versions}}).engines.equals(
        run.engines
    )


def test_a_ladder_of_several_games_and_table_sizes(desk):
    games = [{**STREAK, "players": 3}, {"game": "hexmatch", "players": 1, "options": {"grey": 50}}]
    keys = {**LADDER, "entries": None, "game": None, "options": None, "ladder": {"games": 12}}
    run = desk.run(**{**keys, "engines": entrants(5)}, games=games)
    counts = run.seats.groupby(["label", "engine"]).size()
    assert (len(counts), counts.min()) == (10, 6)
    assert run.seats.query("label == 'streak'").groupby("game_id").engine.nunique().eq(3).all()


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


def test_deals_that_a_leaver_cannot_finish_are_made_up_for(desk):
    keys = {"format": "ladder", "deals": None, "ladder": {"games": 20}}
    desk.run(**keys, engines=entrants(3))
    lost = """SELECT number FROM games
        WHERE rotation = 1 AND table_id IN (SELECT id FROM tables WHERE engines LIKE '%p0%')"""
    with closing(sqlite3.connect(desk.folder / "results/cup/results.sqlite")) as db, db:
        drop_games(db, lost)
    before = games_of(desk.load())
    assert min(before["p1@1"], before["p2@1"]) < 20
    after = games_of(
        desk.run(**keys, engines=[{"name": "p0", "withdrawn": True}, *entrants(3)[1:]])
    )
    assert min(after["p1@1"], after["p2@1"]) >= 20
    assert after["p0@1"] == before["p0@1"]


def test_the_ladder_orders_a_field_as_well_as_a_round_robin_of_twice_the_games(tmp_path):
    ladder, robin = ladder_simulation.compare(tmp_path, trials=4)
    assert 2 * ladder.games <= robin.games
    assert ladder.wrong_pairs <= robin.wrong_pairs
    assert ladder.coverage >= 0.93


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


def test_signals_work_while_tables_are_drawn(desk):
    field = [{"name": f"e{n}", "builtin": "random"} for n in range(3)]
    slow = "import time, arena.tournament.formats.round_robin as r"
    slow += "; r.balanced_sample = lambda *_: time.sleep(600)"
    command = [sys.executable, "-P", "-c", f"{slow}; import arena.cli; arena.cli.main()"]
    process = desk.start("run", desk.write(engines=field, tables=2), command=command)
    wait_until(lambda: "games planned" in process.stderr.readline())
    time.sleep(0.2)
    process.send_signal(signal.SIGINT)
    assert process.wait(30) == 130


def test_a_dry_run_knows_that_rounds_wait_for_each_other(desk):
    file = desk.write(format="swiss", rounds=10, engines=entrants(4), time=1, workers=16)
    assert "At most about 0:00:24" in desk.command("run", file, "--dry-run").stdout
