"""Frames, exports, replays and the store itself."""

import csv
import io
import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pandas as pd
import pytest
from harness import ROOT, Desk, puppet
from in_process import command

import arena
from arena.errors import InputError
from arena.results.export import TABLE_NAMES

HOSTILE = ["<b>", "=A1", "[red]", 'a"b\\]|', "\x1b[31mred", "NA", "010"]


@pytest.fixture(scope="module")
def cup(tmp_path_factory):
    desk = Desk(tmp_path_factory.mktemp("cup"))
    games = [
        {"game": "bridge", "options": {"size": 4, "swap": True}},
        {"game": "hivelink6", "players": 4, "options": {"teams": 2, "max_turns": 6}},
        {"game": "hexagonos", "players": 1, "label": "solo"},
    ]
    engines = [puppet("talker", "messy"), puppet("crasher", "crash", "at=3"), "greedy"]
    desk.run = desk.run(game=None, options=None, games=games, engines=engines, deals=2, time="30+1")
    return desk


def test_frames_and_dtypes(cup):
    run = cup.run
    assert (len(run.games), len(run.seats), len(run.sides)) == (30, 24 + 48 + 6, 24 + 24 + 6)
    assert len(run.moves) == run.games.plies.sum() == run.seats.moves.sum()
    for frame in (run.games, run.seats, run.sides, run.moves, run.forfeits, run.ratings()):
        assert not any(dtype == "object" for dtype in frame.dtypes)
    assert str(run.games.finished.dtype) == "datetime64[ms, UTC]"
    assert run.moves.info_depth.dtype == "Int64"
    assert set(run.moves.query("engine == 'talker'").info_score) == {-31}
    assert run.moves.query("engine == 'greedy'").info_score.isna().all()
    assert set(run.seats.dropna(subset="forfeit").engine) == {"crasher"}
    assert run.engines.hash.str.len().tolist() == [64] * 3


def test_the_views_of_a_run_agree(cup):
    run = cup.run
    for frame in (run.seats, run.sides):
        pd.testing.assert_frame_equal(arena.rate(frame), run.ratings())
    solo = arena.rate(run.seats.query("label == 'solo'"))
    pd.testing.assert_frame_equal(solo, run.ratings("solo"))
    cross, los = run.crosstable(), run.los()
    assert cross.loc["greedy", "crasher"] == 1 - cross.loc["crasher", "greedy"] > 0.5
    assert los.iloc[0, 1] == run.ratings().los[0]
    assert run.forfeits_by_kind().loc["crasher", "crash"] == len(run.forfeits)
    by_seat = run.seats.groupby(["label", "seat"]).points.mean()
    assert run.score_by_seat().points.tolist() == pytest.approx(by_seat.tolist())
    on_disk = pd.read_csv(run.folder / "ratings.csv")
    assert on_disk.elo.tolist() == pytest.approx(run.ratings().elo.tolist())
    with pytest.raises(InputError, match="did you mean 'solo'"):
        run.ratings("sol")
    with pytest.raises(InputError, match="not an sprt"):
        run.sprt()


def test_replay_gives_each_state(cup):
    game = cup.run.games.query("forfeits == 0").iloc[0]
    states = cup.run.replay(game.game_id)
    assert len(states) == game.plies + 1
    assert [state.outcome is None for state in states] == [True] * game.plies + [False]
    assert states[-1]._repr_svg_().startswith("<svg")


def test_the_replay_command_explains_a_forfeit(cup):
    forfeit = cup.run.forfeits.iloc[0]
    shown = command("replay", cup.run.folder, forfeit.game_id).stdout
    for part in (f"crash at ply {forfeit.ply}", "exited with code 3", "> go time", "fell over"):
        assert part in shown
    assert "its ids run from" in command("replay", cup.run.folder, "999", code=2).stderr


@pytest.mark.parametrize("table", [name for name in TABLE_NAMES if "payoffs" not in name])
def test_every_table_in_every_format(cup, table):
    paths = {kind: cup.folder / f"{table}.{kind}" for kind in ("csv", "jsonl", "parquet")}
    for kind, path in paths.items():
        cup.run.export(path, kind, table)
    parquet = pd.read_parquet(paths["parquet"])
    assert len(parquet) > 0
    for other in (pd.read_csv(paths["csv"]), pd.read_json(paths["jsonl"], lines=True)):
        assert (list(other), len(other)) == (list(parquet), len(parquet))
        assert other.iloc[:, 0].tolist() == parquet.iloc[:, 0].tolist()


def test_positions_hold_only_the_movers_view(cup):
    words = ("export", "results/cup", "--format", "jsonl", "--table", "positions", "--out", "-")
    rows = [json.loads(line) for line in cup.command(*words).stdout.splitlines()]
    assert len(rows) == len(cup.run.moves)
    assert all(row["move"] in row["legal"] and row["view"]["seat"] == row["seat"] for row in rows)
    row = next(row for row in rows if row["game"] == "hivelink6" and row["ply"] == 2)
    assert row["view"] == cup.run.replay(row["game_id"])[2].view(row["seat"])


def test_pgn_and_sgf(cup):
    command("export", cup.run.folder, "--out", cup.folder / "cup.pgn")
    assert (cup.folder / "cup.pgn").read_text().count("[Result ") == 12 + 12 + 2 * 3
    command("export", cup.run.folder, "--out", cup.folder / "cup.sgf")
    sgf = (cup.folder / "cup.sgf").read_text()
    first = cup.run.games.query("game == 'bridge'").game_id.iloc[0]
    assert sgf.count("(;FF[4]GM[11]") == 12
    assert f"\n;B[{cup.run.moves[cup.run.moves.game_id == first].move.iloc[0]}];W[" in sgf
    assert (
        "did you mean 'csv'" in command("export", cup.run.folder, "--out", "x.cvs", code=2).stderr
    )


@pytest.mark.once
@pytest.mark.slow
def test_the_worked_analysis(desk):
    desk.run(engines=["mcts", "random"], deals=3)
    subprocess.run(
        [sys.executable, ROOT / "results/analysis.py", "results/cup"], cwd=desk.folder, check=True
    )
    assert (desk.folder / "results/cup/analysis.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.once
def test_pooled_runs_and_a_name_that_hides_two_programs(desk):
    one = desk.run(name="one", engines=[puppet("a"), puppet("b")], deals=2)
    two = desk.run(name="two", engines=[{"name": "a", "builtin": "random"}, puppet("b")], deals=3)
    done = command("rate", one.folder, two.folder, "--format", "csv")
    assert pd.read_csv(io.StringIO(done.stdout)).games.tolist() == [10, 10]
    assert "The name a hides 2 different programs" in done.stderr
    assert "name b" not in done.stderr


@pytest.mark.once
def test_hostile_names_stay_text(desk):
    file = desk.write(name="cup", engines=[puppet(name) for name in HOSTILE])
    with (desk.folder / file).open("a") as text:
        text.write("name: ../x\n")
    shown = desk.command("run", file).stdout
    (folder,) = (desk.folder / "results").iterdir()
    assert sorted(path.name for path in desk.folder.iterdir()) == ["cup.yaml", "results"]
    assert "\x1b" not in shown
    assert all(name in shown for name in ("<b>", "[red]", "\\x1b[31mred"))
    assert set(arena.load(folder).seats.engine) == set(HOSTILE)
    names = {
        row["engine"] for row in csv.DictReader((folder / "ratings.csv").read_text().splitlines())
    }
    assert names == {*HOSTILE, "'=A1"} - {"=A1"}
    assert "\\<b\\>" in command("rate", folder, "--format", "md").stdout
    for kind in ("pgn", "sgf"):
        command("export", folder, "--out", folder / f"games.{kind}")
    pgn, sgf = ((folder / f"games.{kind}").read_text() for kind in ("pgn", "sgf"))
    assert '"a\\"b\\\\]|"]' in pgn
    assert '[a"b\\\\\\]|]' in sgf


def tampered(cup, tmp_path, statement):
    shutil.copy(cup.run.folder / "results.sqlite", tmp_path)
    with closing(sqlite3.connect(tmp_path / "results.sqlite")) as db, db:
        db.execute(statement)
    return tmp_path


@pytest.mark.parametrize(
    ("statement", "finding"),
    [
        ("UPDATE seats SET rank = 3 - rank WHERE game = 1", "but the rules give"),
        (
            "UPDATE seats SET engine = (engine + 1) % 3 WHERE game = 1",
            "not those that were recorded",
        ),
        ("UPDATE moves SET texts = 'z9' || substr(texts, 3) WHERE game = 1", "ply 0"),
        ("DELETE FROM moves WHERE game = 1", "missing or damaged"),
        ("DELETE FROM forfeits", "stops before the game's end"),
        ("DELETE FROM seats WHERE game = 1", "lost their seats"),
    ],
)
def test_verify_finds_tampering(cup, tmp_path, statement, finding):
    assert finding in command("verify", tampered(cup, tmp_path, statement), code=1).stdout


def test_a_newer_format_and_other_files_are_refused(cup, tmp_path):
    folder = tampered(cup, tmp_path, "PRAGMA user_version = 99")
    assert "has format 99" in command("rate", folder, code=2).stderr
    assert "upgrade" in command("run", cup.folder / "cup.yaml", "--out", folder, code=2).stderr
    (folder / "results.sqlite").write_text("not a database, but somebody's file " * 9)
    assert (
        "cannot be read" in command("run", cup.folder / "cup.yaml", "--out", folder, code=2).stderr
    )
    assert "no results in" in command("rate", "nowhere", code=2).stderr
