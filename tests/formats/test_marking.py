"""A marking run: its games, and the marks that come of them."""

import csv
import io
import os
import subprocess
from collections import Counter, defaultdict
from datetime import datetime
from itertools import chain

import pytest
from fields import STARTER, command_at, hand_in
from harness import ARENA, SEED, game_list

from arena.config.document import Document
from arena.contest.marks import marks_by_entrant
from arena.errors import InputError
from arena.formats import format_of
from arena.formats.schedule import Schedule
from arena.results.engines import HandIn
from arena.results.store import writing
from arena.tournament.plan import make_plan

pytestmark = pytest.mark.once
GAMES = {
    "two": {"game": "bridge"},
    "six": {"game": "hexagonos", "players": 6},
    "teams": {"game": "hivelink6", "players": 4, "options": {"teams": 2}},
    "solo": {"game": "hexmatch", "players": 1},
    "unrotated": {"game": "hexagonos", "players": 3, "rotate": False},
    "labels": {"games": ["bridge", {"game": "hexagonos", "players": 4}]},
}


def scheduled(folder, entrants, **keys):
    """The format and its jobs, with built-in bots in the place of entries, and nothing played."""
    # The baselines' names stand in the middle of the alphabet.
    names = ["m", "n", *(f"{'az'[number % 2]}{number}" for number in range(entrants))]
    engines = [{"name": name, "builtin": "random"} for name in names]
    plan = make_plan(Document("", {"engines": engines, "deals": 3, "seed": SEED, **keys}))
    manifest = plan.draft()
    manifest.settings.format = "marking"
    for engine in manifest.engines[2:]:
        engine.hand_in = HandIn()
    system = format_of(manifest)
    with writing(folder, manifest, print) as store:
        system.resume(store)
        blocks = list(system.schedule(store))
        return system, [(b, job) for b in blocks for job in Schedule(plan.labels, store).jobs(b)]


@pytest.mark.parametrize("kind", GAMES)
def test_every_entrant_gets_the_very_same_games_and_as_many_tables(tmp_path, kind):
    system, jobs = scheduled(tmp_path, 7, **GAMES[kind])
    assert Counter(job.label for _, job in jobs) == system.size().games
    games = defaultdict(list)
    for block, job in jobs:
        own = set(job.engines) - {"m", "n"}
        for name in own if block.round == 1 else ():
            seats = [None if engine == name else engine for engine in job.engines]
            sides = system.manifest.labels[job.label].sides
            assert len({side for side, engine in zip(sides, seats) if not engine}) == 1
            games[name].append((job.label, job.key, job.opening, seats))
    assert list(games.values()) == [games["a0"]] * 7
    for tables in system.drawn.values():
        assert len(set(Counter(chain(*tables)).values())) == 1
    assert bool(system.drawn) == (kind != "solo")


@pytest.mark.parametrize(("before", "tables", "each"), [(2, None, 2), (20, None, 8), (20, 30, 3)])
def test_a_latecomer_sits_as_often_as_the_others_did_whose_tables_stay(
    tmp_path, before, tables, each
):
    keys = {"game": "bridge", "tables": tables}
    earlier = scheduled(tmp_path, before, **keys)[0].drawn[2]
    now = scheduled(tmp_path, before + 1, **keys)[0]
    assert now.drawn[2][: len(earlier)] == earlier
    assert [now.field[-1] in table for table in now.drawn[2][len(earlier) :]] == [True] * each
    assert scheduled(tmp_path, before + 1, **keys)[0].drawn == now.drawn


def test_the_games_grow_with_the_class_and_no_faster(desk):
    def games(entrants):
        for number in range(entrants):
            hand_in(desk, f"s{number}")
        file = desk.write(format="marking", entries="in/*", engines=["random"], deals=5)
        return command_at(desk, "run", file, "--dry-run").stdout

    assert "1500 games in all" in games(30)
    assert "15000 games in all" in games(300)


def test_what_cannot_be_marked_is_refused(desk):
    with pytest.raises(InputError, match="nobody to mark"):
        desk.run(format="marking", engines=["random", "greedy"])
    with pytest.raises(InputError, match="'tables' must be a number"):
        desk.run(format="marking", entries="in/*", tables="all")


def test_a_term_from_its_ladder_to_the_gradebook(desk, capfd):
    def roster(until=""):
        rows = f"1,Zoë,,x\n2,Bo,{until},x\n3,Cy,,x\n4,Di,,x\n5,Ed,,x\n6,Flo,,x\n7,Gus,,x\n"
        (desk.folder / "class.csv").write_text(f"ID,Name,until,status\n{rows}", encoding="utf-8")

    def mark(*withdrawn):
        keys = {"roster": "class.csv", "engine_defaults": {"sandbox": False}}
        ladder = {"format": "ladder", "ladder": {"games": 2}, "deals": None, "entries": "in/*"}
        desk.run(**keys, **ladder, engines=["random"])
        engines = [{"from": "results/cup"}, "random"]
        engines += [{"name": name, "withdrawn": True} for name in withdrawn]
        run = desk.run("marks", format="marking", deals=2, engines=engines, **keys)
        return run, run.standings(all=True).set_index("Name")

    roster()
    for number in "123":
        hand_in(desk, number, f"{STARTER}# {number}")
    hand_in(desk, "4", "if if")
    (desk.folder / "in/ed_5_900_report.pdf").write_text("")
    first, marks = mark()
    assert marks.arena_status["Di":].tolist() == ["excluded", "missing", "missing", "missing"]
    assert "SyntaxError" in marks.reason["Di"]
    assert "report.pdf" in marks.reason["Ed"]
    placed = marks.dropna(subset="place")
    assert (placed.best.tolist(), placed.worst.tolist()) == ([1] * 3, [3] * 3)
    seats = first.seats[first.seats.game_id.isin(first.seats.query("engine == 'random'").game_id)]
    assert (
        placed.vs_random.to_dict() == seats.groupby("engine").points.mean().drop("random").to_dict()
    )
    assert placed.eval("vs_random_low <= vs_random <= vs_random_high").all()
    assert marks.hash["Cy"] == desk.load().engines.set_index("name").hash["Cy@1"]
    assert first.games.name.is_unique
    with first.reader() as reader:
        assert [reader.number_of(name) for name in first.games.name] == [*range(1, 25)]

    # Zoë hands in again, Bo does so under an extension, Cy is disqualified, and Flo is late.
    for number in "12":
        hand_in(desk, number, f"{STARTER}# again {number}")
    (desk.folder / "in/flo_LATE_6_901_bot.py").write_text(STARTER)
    roster(until=datetime.fromtimestamp(4e9).isoformat())
    _, waiting = mark("Cy")
    assert waiting.hash[["Zoë", "Bo"]].equals(marks.hash[["Zoë", "Bo"]])
    assert "Zoë has changed since the run began" in capfd.readouterr().err
    roster(until=datetime.now().isoformat())
    second, now = mark("Cy")
    assert [game for game in game_list(first) if game not in game_list(second)] == []
    assert now.hash["Zoë"] == marks.hash["Zoë"]
    assert now.hash["Bo"] == desk.load().engines.set_index("name").hash["Bo@2"]
    # The starter plays by its seed, so the same deals give the same games.
    assert now.vs_random[["Zoë", "Bo"]].equals(marks.vs_random[["Zoë", "Bo"]])
    assert (now.arena_status["Cy"], now.place.count()) == ("withdrawn", 3)
    assert now.index[now.late].tolist() == ["Flo"]
    own = marks_by_entrant(second.standings(all=True), second.stored.roster)["Flo"]
    assert (own["file"], own["status"]) == ("flo_LATE_6_901_bot.py", "active")
    assert not own.keys() & {"ID", "reason"}

    words = [*ARENA, "standings", second.folder, "--all", "--format", "csv"]
    env = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    text = subprocess.run(words, env=env, capture_output=True, check=True).stdout.decode()
    assert text.split()[0] == (
        "ID,Name,until,status,place,best,worst,engine,games,forfeits,elo,low,high,vs_random,"
        "vs_random_low,vs_random_high,arena_status,reason,entrant,handed_in,file,hash,late"
    )
    row = next(row for row in csv.DictReader(io.StringIO(text)) if row["Name"] == "Zoë")
    assert len(row["low"].partition(".")[2]) <= 4
    assert datetime.fromisoformat(row["handed_in"]).tzinfo
    assert "vs_random" in command_at(desk, "standings", second.folder, "--all").stdout
    assert "0 problems" in command_at(desk, "verify", second.folder).stdout
    command_at(desk, "report", second.folder)
