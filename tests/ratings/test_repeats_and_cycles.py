"""Which deals are evidence, and when the ratings name a cycle."""

import json
import shutil
import sqlite3
import sys
from contextlib import closing

import pandas as pd
import pytest
from harness import ROOT, puppet
from in_process import command

import arena
from arena.ratings.deals import Contest, Deal, Finish
from arena.ratings.elo import Ratings

sys.path.append(str(ROOT / "benchmarks"))
import calibration

pytestmark = pytest.mark.once
TINY = {"options": {"size": 2, "swap": False}}  # there are so few games that most come up again
FIRST, LAST = puppet("first", "pick=first"), puppet("last", "pick=last")


def test_equal_deals_of_engines_that_vary_all_count(desk):
    run = desk.run(**TINY, engines=["random", FIRST], deals=60)
    assert run.seats.fingerprint.nunique() < 20 and run.seats.varied.all()
    independent = arena.rate(run.seats.drop(columns="fingerprint"))
    for table in (run.ratings(), arena.rate(run.seats)):
        pd.testing.assert_frame_equal(table, independent)
    command("export", run.folder, "--table", "sides", "--out", desk.folder / "sides.csv")
    said = command("rate", desk.folder / "sides.csv")
    assert (said.stdout, "repeat" in said.stderr) == (command("rate", run.folder).stdout, False)


def test_openings_seats_and_stand_ins_are_not_the_engines_variety(desk):
    engines = [FIRST, LAST, puppet("quitter", "resign")]
    keys = {"game": "streak", "options": {"board": "hex:2", "length": 3}, "players": 3}
    run = desk.run(**keys, engines=engines, openings={"random": 1}, deals=20)
    assert "standin" in set(run.moves.source) and not run.seats.varied.any()
    run = desk.run(**TINY, name="two", engines=[FIRST, LAST], openings={"random": 1}, deals=20)
    assert run.seats.fingerprint.nunique() > 2 and not run.seats.varied.any()
    assert any("repeat" in note for note in run.ratings().attrs["notes"])
    pd.testing.assert_frame_equal(arena.rate(run.seats), run.ratings())


def test_an_sprt_of_engines_that_vary_has_a_verdict_whatever_its_workers(desk):
    keys = {**TINY, "format": "sprt", "deals": None, "sprt": {"elo1": 80}}
    one, two = (
        desk.run(**keys, name=f"w{n}", workers=n, engines=["greedy", "random"]).sprt()
        for n in (1, 2)
    )
    assert (one.verdict, one.repeated, one.course) == ("h1", 0, two.course)
    assert one.llr == arena.sprt(one.counts, elo1=80).llr


def test_the_counts_that_an_old_store_kept_are_not_believed(tmp_path):
    path = shutil.copy(ROOT / "tests/data/format-2/robin.sqlite", tmp_path / "results.sqlite")
    expected = arena.load(tmp_path).ratings()
    with closing(sqlite3.connect(path)) as db, db:
        kinds = json.loads(db.execute("SELECT json FROM kinds_of_deal").fetchone()[0])
        db.execute("UPDATE kinds_of_deal SET json = ?", [json.dumps([[*k[:-1], 0] for k in kinds])])
    pd.testing.assert_frame_equal(arena.load(tmp_path).ratings(), expected)


def test_simulated_pairs_get_intervals_of_the_right_width():
    assert calibration.repeat_intervals("always the same", 100, 1)[0] == 1
    assert calibration.repeat_passes("always the same", 1) == 0
    held, width = calibration.repeat_intervals("randomise", 50, 100)
    assert held >= 0.9 and 0.8 < width < 1.2


def beats(names, wins, losses, distinct=None):
    return [
        calibration.pair_of_games(names, (won, won))._replace(copies=n, distinct=distinct or n)
        for won, n in ((1, wins), (0, losses))
    ]


def cycles(deals, shown=None):
    return [note.split(", each")[0] for note in Ratings(deals).notes(shown) if "cycle" in note]


def test_a_cycle_is_named_only_if_each_lead_is_beyond_chance():
    two = beats("ca", 70, 30) + beats("ab", 70, 30)
    assert cycles(two + beats("bc", 70, 30)) == ["a beats b, b beats c and c beats a"]
    assert cycles(two + beats("bc", 70, 30), shown={"a", "b"}) == []
    assert cycles(two + beats("bc", 30, 70)) == []
    assert cycles(two + beats("bc", 70, 30, distinct=1)) == []
    narrow = two + beats("bc", 62, 38)
    assert cycles(narrow) != []
    assert cycles(narrow + beats("ad", 5, 5) + beats("ae", 5, 5)) == []  # ten triples now


def test_small_gains_make_no_cycle_while_a_rare_loss_may_be_missing():
    gain = Contest((Finish("b", 1, 1), Finish("c", 2, -1)), payoffs=(-50, 50))
    two = beats("ca", 70, 30) + beats("ab", 70, 30)
    assert cycles([*two, Deal("", (gain,), 50, 50)]) == []
    assert cycles([*two, Deal("", (gain,), 500, 500)]) != []


def test_a_field_that_is_a_tie_away_from_a_cycle_is_seldom_told_of_one():
    assert calibration.cycle_notes("3, one tie from a cycle", 50, 300) <= 0.05
