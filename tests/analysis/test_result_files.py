"""`arena rate` takes a table of results, or a PGN file."""

import json

import pytest
from harness import ROOT
from in_process import command

pytestmark = pytest.mark.once
CLEAN = "game_id,engine,rank,score\n1,Zoë,1,2.5\n1,NA,2,1\n2,Zoë,1,3\n2,1.10,2,0\n"


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", ",\r\n").replace("score,", "score").encode("utf-8-sig"),
        CLEAN.replace(",", ";").replace("2.5", "2,5").encode("cp1252"),
        CLEAN.replace(",", "\t").replace("game_id", "Game ID").encode("utf-16"),
        (CLEAN.replace(",", " , ") + ",,,\n\n").encode(),
    ],
)
def test_a_file_as_people_save_it(tmp_path, data):
    (tmp_path / "games.csv").write_bytes(data)
    said = command("rate", tmp_path / "games.csv", "--anchor", "NA=100", "--format", "json").stdout
    rows = [(row["engine"], row["points"]) for row in json.loads(said)]
    assert (rows, json.loads(said)[2]["elo"]) == ([("Zoë", 2), ("1.10", 0), ("NA", 0)], 100)


@pytest.mark.parametrize(
    ("text", "more", "cause"),
    [
        ("", [], "no table"),
        ((ROOT / "tests/data/format-1/ratings.csv").read_text(), [], "no column 'game_id'"),
        (CLEAN.replace("NA,2", "NA,second"), [], "'rank' must hold numbers"),
        (CLEAN, ["--anchor", "NA=1", "--anchor", "Zoë=2"], "one --anchor"),
        (CLEAN, ["--label", "chess"], "chess"),
        (CLEAN, [ROOT / "tests/data/format-1"], "rated alone"),
    ],
)
def test_a_file_that_cannot_be_rated(tmp_path, text, more, cause):
    (tmp_path / "games.csv").write_text(text)
    assert cause in command("rate", tmp_path / "games.csv", *more, code=2).stderr


@pytest.mark.parametrize(
    ("text", "noted"),
    [
        ("game_id,engine,rank\n7,a,1\n7,b,2\n7,b,1\n7,a,2\n", True),
        ("game_id,side,engine,rank\n7,0,a,1\n7,1,b,2\n7,0,b,1\n7,1,a,2\n", True),
        ("game_id,side,engine,rank\n7,0,a,1\n7,1,b,2\n7,0,a,1\n7,1,b,2\n", False),  # two teams
        ("game_id,side,engine,rank\n7,0,a,1\n7,1,b,2\n7,2,a,3\n", False),  # a copy fills the table
        ("game_id,label,engine,rank\n7,x,a,1\n7,x,b,2\n7,y,b,1\n7,y,a,2\n", False),
    ],
)
def test_an_id_that_stands_for_several_games_is_noted(tmp_path, text, noted):
    (tmp_path / "games.csv").write_text(text)
    assert ("game ids, such as 7" in command("rate", tmp_path / "games.csv").stderr) == noted


PGN = r"""% [White "an escaped line"]
[Event "a { in a tag"]
[White "Zoë \"the\" bot"]
[Black "NA"]
[Result "1-0"]

1. e4 {a comment that quotes
[Result "0-1"] } e5 ; and so does [White "this one"]
2. d4 {[%clk 0:01:00]} 1-0

[Result "1/2-1/2"] [Black "Zoë \"the\" bot"] [White "NA"] 1/2-1/2

[White "NA"]
[Black "late"]
[Result "*"]

1. e4 *
"""


@pytest.mark.parametrize("data", [PGN.encode(), PGN.replace("\n", "\r\n").encode("utf-8-sig")])
def test_a_pgn_file(tmp_path, data):
    (tmp_path / "games.PGN").write_bytes(data)
    said = command("rate", tmp_path / "games.PGN", "--format", "json")
    rows = [(row["engine"], row["games"], row["points"]) for row in json.loads(said.stdout)]
    assert rows == [('Zoë "the" bot', 2, 1.5), ("NA", 2, 0.5)]
    assert "without a result were left out: 1." in said.stderr


@pytest.mark.parametrize(
    ("text", "game"),
    [("", 1), (PGN.replace('[Black "NA"]', ""), 1), (PGN.replace('"*"', '"2-0"'), 3)],
)
def test_a_pgn_game_without_its_three_tags_is_named(tmp_path, text, game):
    (tmp_path / "games.pgn").write_text(text)
    assert "needs the tags" in (said := command("rate", tmp_path / "games.pgn", code=2).stderr)
    assert f"game {game} of" in said
