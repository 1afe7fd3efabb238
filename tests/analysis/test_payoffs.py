"""Where the score is the aim, every table goes by the score."""

import shutil
import sqlite3
from contextlib import closing

import pandas as pd
import pytest
from harness import Desk, puppet
from in_process import command

import arena
from arena.results import queries

pytest.importorskip("pyspiel")
pytestmark = pytest.mark.once
KUHN = {"game": "openspiel:kuhn_poker", "options": None}
BETS, PASSES = puppet("bets", "always=1"), puppet("passes", "always=0")


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    desk = Desk(tmp_path_factory.mktemp("kuhn"))
    return desk.run(**KUHN, engines=[BETS, PASSES, puppet("any"), puppet("out", "crash")], deals=4)


def test_points_are_linear_in_the_chips(run):
    seats, chips = run.seats, run.seats.groupby("engine").score.mean()
    assert seats.points.tolist() == ((seats.score + 2) / 4).tolist()
    for table in (run.ratings(), run.standings()):
        assert table.share.tolist() == pytest.approx(((chips[table.engine] + 2) / 4).tolist())
    assert run.standings().payoff.tolist() == pytest.approx(sorted(chips, reverse=True))
    assert run.crosstable().loc["bets", "passes"] == 0.75  # it wins the ante in every game
    with run.reader() as reader:
        met = {m.opponent: m.points / m.games for m in queries.meetings(reader, ["bets"], 1)}
    assert met == pytest.approx(run.crosstable().loc["bets"].dropna().to_dict())


def test_the_mean_payoff_has_an_interval(run):
    table, chips = run.payoffs(), run.seats.groupby("engine").score.mean()
    assert list(table) == ["engine", "label", "mean", "low", "high", "total", "games", "forfeits"]
    assert table["mean"].tolist() == pytest.approx(sorted(chips, reverse=True))
    assert ((table.low >= -2) & (table.low <= table["mean"]) & (table["mean"] < table.high)).all()


def test_the_forfeits_and_the_total_stand_beside_the_mean(run):
    table, seats = run.payoffs().set_index("engine"), run.seats.groupby("engine")
    assert table.total.to_dict() == seats.score.sum().to_dict()
    assert table.games.to_dict() == seats.size().to_dict()
    assert table.forfeits.to_dict() == seats.forfeit.count().to_dict()
    (note,) = table.attrs["notes"]
    assert f"include forfeits: {len(run.forfeits)} by out." in note


def test_payoffs_by_opponent(run, tmp_path):
    table = run.payoffs(by="opponent")
    pairs = run.seats.merge(run.seats[["game_id", "engine"]], on="game_id", suffixes=("", "_2"))
    chips = pairs.query("engine != engine_2").groupby(["engine", "engine_2"]).score
    found = table.set_index(["engine", "opponent"])
    assert found["mean"].to_dict() == pytest.approx(chips.mean().to_dict())
    assert (found.total.to_dict(), set(found.games)) == (chips.sum().to_dict(), {8})
    assert found.low["bets", "any"] == pytest.approx(-found.high["any", "bets"])
    command("export", run.folder, "--table", "payoffs_by_opponent", "--out", tmp_path / "a.csv")
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "a.csv"), table, check_dtype=False)
    with pytest.raises(ValueError, match="None or 'opponent'"):
        run.payoffs(by="seat")


def test_a_forfeit_costs_the_most_that_a_game_can(run):
    forfeited = run.seats.dropna(subset="forfeit")
    assert (set(forfeited.engine), set(forfeited.score), set(forfeited.points)) == (
        {"out"},
        {-2},
        {0},
    )
    assert "0 problems" in command("verify", run.folder).stdout


def test_verify_names_another_version_of_the_rules(run, tmp_path):
    with closing(sqlite3.connect(shutil.copy(run.folder / "results.sqlite", tmp_path))) as db, db:
        db.execute("UPDATE seats SET score = -score")
        db.commit()
        assert "played with" not in command("verify", tmp_path, code=1).stdout
        db.execute("UPDATE manifest SET json = replace(json, '(adapter ', '(adapter 0')")
    assert "played with other rules (adapter 0" in command("verify", tmp_path, code=1).stdout


def test_frames_pools_and_exports_rate_alike(run, tmp_path):
    pd.testing.assert_frame_equal(arena.rate(run.seats), run.ratings())
    command("export", run.folder, "--table", "sides", "--out", tmp_path / "sides.csv")
    assert command("rate", tmp_path / "sides.csv").stdout == command("rate", run.folder).stdout
    command("export", run.folder, "--table", "payoffs", "--out", tmp_path / "payoffs.csv")
    assert pd.read_csv(tmp_path / "payoffs.csv").low.tolist() == pytest.approx(
        list(run.payoffs().low)
    )
    refusal = command("export", run.folder, "--out", tmp_path / "games.pgn", code=2).stderr
    assert "goes by the score" in refusal
    both = arena.load([run, Desk(tmp_path).run(engines=[puppet("x"), puppet("y")])])
    pd.testing.assert_frame_equal(both.payoffs(), run.payoffs())
    assert both.seats.min_score.isna().sum() == 4
