"""The ladder: versions, its choice of games, and a field that changes."""

import sqlite3
import sys
from contextlib import closing
from itertools import takewhile

import pytest
from harness import ROOT, drop_games

import arena
from arena.config.document import Document
from arena.formats import format_of
from arena.formats.base import Block, Wait
from arena.formats.schedule import Schedule
from arena.results.store import writing
from arena.tournament.plan import make_plan

sys.path.append(str(ROOT / "benchmarks"))
import ladder_simulation
from fields import LADDER, STARTER, STREAK, entrants, games_of, hand_in
from ladder_simulation import made_up_record

pytestmark = pytest.mark.once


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
    beside = ["a@1", "b@2"] if versions == "all" else []
    assert sorted(standings.engine) == sorted(["a@2", "b@1", "greedy", "random", *beside])
    assert standings.dropna(subset="place").entrant.tolist() in (["a", "b"], ["b", "a"])
    assert standings.elo.dropna().is_monotonic_decreasing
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


@pytest.mark.parametrize(
    ("game", "engines"),
    [
        ({}, 2),
        ({**STREAK, "players": 3}, 3),
        ({"game": "hexmatch", "players": 1, "options": {"grey": 50}}, 2),
    ],
    ids=["two sides", "three sides", "solo"],
)
def test_a_begun_deal_does_not_swell_the_total(desk, game, engines):
    file = desk.write(
        **game, format="ladder", deals=None, ladder={"games": 6}, engines=entrants(engines)
    )
    desk.command("run", file)
    total = desk.stored()
    with closing(sqlite3.connect(desk.folder / "results/cup/results.sqlite")) as db, db:
        drop_games(db, "SELECT max(number) FROM games")
    assert f"{total}/{total} games" in desk.command("run", file).stderr


@pytest.mark.slow
def test_the_ladder_orders_a_field_as_well_as_a_round_robin_of_twice_the_games(tmp_path):
    ladder, robin = ladder_simulation.compare(tmp_path, trials=4)
    assert 2 * ladder.games <= robin.games
    assert ladder.wrong_pairs <= robin.wrong_pairs
    assert ladder.coverage >= 0.93


def jobs_until_it_waits(steps, schedule):
    blocks = takewhile(lambda step: isinstance(step, Block), steps)
    return [job for block in blocks for job in schedule.jobs(block)]


@pytest.mark.parametrize("comes_back", [False, True])
@pytest.mark.parametrize("watched", [False, True])
def test_games_in_play_when_an_engine_leaves_are_made_up(tmp_path, watched, comes_back):
    field = [{"name": name, "builtin": "random"} for name in "abc"]
    keys = {"game": "hex", "format": "ladder", "ladder": {"games": 20}, "engines": field}
    plan = make_plan(Document("", keys))
    with writing(tmp_path, plan.draft(), print) as store:
        ladder, schedule = format_of(store.manifest), Schedule(plan.labels, store)
        ladder.open_ended = watched
        steps, leaver = ladder.schedule(store), store.manifest.engines[0]

        def play(jobs):
            records = [made_up_record(job, [1, 2]) for job in jobs]
            store.add(records)
            ladder.take(store, records)

        def play_on(replaced):
            leaver.status = "replaced" if replaced else "active"
            store.manifest.revision += 1
            for _ in range(4):
                play(jobs_until_it_waits(steps, schedule))

        jobs = jobs_until_it_waits(steps, schedule)
        assert ladder.stage is None
        lost = [job for job in jobs if "a" in job.engines][3:]
        play([job for job in jobs if job not in lost])
        ladder.drop(lost)
        if comes_back:
            leaver.status = "replaced"
            store.manifest.revision += 1
            play(jobs_until_it_waits(steps, schedule))
        play_on(replaced=not comes_back)
        assert (ladder.games_left(store), ladder.in_play) == (0, 0)
        assert next(steps, None) == (Wait.A_WHILE if watched else None)
        assert ladder.stage == ("waiting" if watched else None)
    games = games_of(arena.load(tmp_path))
    assert min(games["b"], games["c"]) >= 20
    assert games["a"] >= 20 if comes_back else games["a"] == 3
