"""The results of a plug-in card game: real scores, luck, and a file that has been moved."""

import hashlib
import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import high_card
import pandas as pd
import pytest
from harness import Desk, puppet
from in_process import command

import arena
from arena.games.registry import FILES_VARIABLE
from arena.results.luck import has_chance

pytestmark = pytest.mark.once


@pytest.fixture(autouse=True, scope="module")
def forget_game_files():
    yield
    os.environ.pop(FILES_VARIABLE, None)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    desk = Desk(tmp_path_factory.mktemp("project"))
    (desk.folder / "games").mkdir()
    shutil.copy(high_card.__file__, desk.folder / "games")
    engines = [puppet(name, "always=show") for name in "ab"]
    desk.run(game="games/high_card.py", options=None, engines=engines, deals=12)
    return desk


def test_real_scores_reach_the_frames_and_the_text(played, tmp_path):
    run = played.load()
    for frame in (run.seats, run.sides, run.positions):
        assert set(frame.score) == {-0.75, 0.75}
    run.export(tmp_path / "seats.parquet", "parquet", "seats")
    assert pd.read_parquet(tmp_path / "seats.parquet").score.tolist() == run.seats.score.tolist()
    assert "score -0.75" in command("replay", run.folder, 1).stdout
    assert "0 problems" in command("verify", run.folder).stdout


def test_the_same_moves_with_other_cards_are_no_repeat(played):
    run = played.load()
    assert set(run.moves.move) == {"show"}
    assert run.seats.fingerprint.nunique() == 24
    assert run.ratings().attrs["notes"] == []
    pd.testing.assert_frame_equal(arena.rate(run.seats), run.ratings())
    with run.reader() as reader:
        assert len({deal.trace for deal in reader.numbered_deals(range(12))}) == 12


def test_secrets_alone_are_no_chance():
    class SameCards(high_card.HighCard):
        def start(self, key):
            return super().start("")

    assert has_chance(high_card.HighCard(2, {}))
    assert not has_chance(SameCards(2, {}))
    found = [has_chance(arena.load_game(name)) for name in ("bridge", "hexagonos", "hexmatch")]
    assert found == [False, True, True]


@pytest.fixture
def away(played, tmp_path):
    """The project under another name, with nothing left in its old place."""
    yield played.folder.rename(tmp_path / "away")
    (tmp_path / "away").rename(played.folder)


def game_file(folder):
    return arena.load(folder).stored.labels["highcard"].source


def test_the_runs_folder_holds_the_game_and_runs_it_only_for_its_rules(desk, tmp_path_factory):
    ran, archive = tmp_path_factory.mktemp("ran") / "ran", tmp_path_factory.mktemp("archive")
    game = desk.folder / "games/high_card.py"
    game.parent.mkdir()
    game.write_text(f"{Path(high_card.__file__).read_text()}\nimport card_helper\n")
    game.with_name("card_helper.py").write_text(f"open({str(ran)!r}, 'w').close()")
    engines = [puppet(name, "always=show") for name in "ab"]
    keys = {"game": "games/high_card.py", "options": None, "engines": engines}
    desk.play(**keys)
    game.write_text(f"{game.read_text()}# changed\n")
    assert "the code of the game highcard has changed" in desk.refused(**keys)
    desk.play("--fresh", **keys)
    runs = shutil.move(desk.folder / "results", archive)
    shutil.rmtree(game.parent)
    old, new = sorted(Path(runs).iterdir(), reverse=True)
    assert ["# changed" in Path(game_file(run)).read_text() for run in (old, new)] == [False, True]
    ran.unlink()
    for word in ("standings", "rate", "list", "status"):
        desk.command(word, old)
    assert not ran.exists()
    assert "0 problems" in desk.command("verify", old).stdout
    assert ran.exists()


def test_the_game_is_found_after_the_store_alone_has_moved(played, tmp_path):
    shutil.copy(played.load().folder / "results.sqlite", tmp_path)
    assert game_file(tmp_path) == str(played.folder / "games/high_card.py")


def without_a_copy(folder, version):
    """Make a store tell of its game as that format did."""
    shutil.rmtree(folder / "programs", ignore_errors=True)
    digest = hashlib.sha256(Path(high_card.__file__).read_bytes()).hexdigest()
    digest = hashlib.sha256(digest.encode()).hexdigest()[:16]
    files = {"highcard": {"hash": digest, "relative": "../../games/high_card.py"}}
    with closing(sqlite3.connect(folder / "results.sqlite")) as db, db:
        db.execute(
            "UPDATE manifest SET json = json_set(json, '$.game_files', json(?), ?, ?)",
            (json.dumps(files if version == 3 else {}), "$.events.highcard.code", digest),
        )


def test_format_3_finds_a_game_apart_from_its_results_from_the_current_folder(
    away, tmp_path_factory, monkeypatch
):
    results = tmp_path_factory.mktemp("results")
    shutil.copy(away / "results/cup/results.sqlite", results)
    without_a_copy(results, 3)
    (results / "high_card.py").write_text("raise SystemExit('this is not the game')")
    assert "high_card.py" in command("verify", results, code=2).stderr
    monkeypatch.chdir(away)
    assert "0 problems" in command("verify", results).stdout


@pytest.mark.parametrize(("version", "edit"), [(2, ""), (3, ""), (3, "# a nicer diagram\n")])
def test_an_older_store_finds_its_game_after_the_project_has_moved(away, tmp_path, version, edit):
    copy = shutil.copytree(away, tmp_path / "copy")
    without_a_copy(copy / "results/cup", version)
    with (copy / "games/high_card.py").open("a") as file:
        file.write(edit)
    assert game_file(copy / "results/cup") == str(copy / "games/high_card.py")
