"""What the pages tell an entrant, and which games they may show."""

import pytest
from fields import STARTER, hand_in
from harness import puppet, report_data

from arena.report.pages.audience import PUBLIC
from arena.results.search import GameFilter, find_numbers

pytestmark = pytest.mark.once


def test_a_dispute_is_settled_from_the_feedback_page_alone(desk):
    for name in "ab":
        hand_in(desk, name, f"{STARTER}# {name}")
    keys = {"entries": "in/*", "engine_defaults": {"sandbox": False}}
    run = desk.run(format="marking", deals=3, engines=["random"], **keys)
    desk.command("feedback", "results/cup", "--out", "pages")
    data = report_data(desk.folder / "pages/a.html")
    (page,) = data["entrants"]
    shown = data["overview"]  # none of it is a classmate's mark
    assert (
        shown["standings"]["rows"] == shown["ratings"]["rows"] == shown["crosstable"]["cells"] == []
    )
    assert page["versions"][0]["opponents"] is None
    row = run.standings(all=True).set_index("entrant").loc["a"]
    for column in ("place", "best", "worst", "hash", "file", "handed_in"):
        assert page["mark"][column] == str(row[column])
    seats = [s for game in page["baselines"]["random"] for s in game["seats"] if s["engine"] == "a"]
    won = [seat["result"] == "won" for seat in seats]
    assert (len(won), page["mark"]["vs_random"]) == (6, f"{sum(won) / 6:.1%}")
    hand_in(desk, "a", f"{STARTER}# again")
    marks = desk.run_file().standings(all=True).set_index("entrant")
    assert (marks.hash["a"], marks.reason["a"]) == (row.hash, "a later hand-in, a, does not play")
    with run.reader() as reader:
        game = reader.game(page["baselines"]["random"][0]["number"])
        assert PUBLIC.may_replay(reader, game)
        reader.manifest.finished = False  # the others are still to play that deal
        assert not PUBLIC.may_replay(reader, game)


def test_forfeits_are_those_of_the_engine_and_the_label_that_are_asked_for(desk):
    games = [{"game": "bridge", "label": label, "options": {"size": 3}} for label in "xy"]
    engines = [puppet("steady"), puppet("shaky", "crash")]
    run = desk.run(game=None, options=None, games=games, engines=engines)
    with run.reader() as reader:
        found = [find_numbers(reader, GameFilter(name, words="crash")) for name in reader.names]
    assert list(map(len, found)) == [0, 4]
    desk.command("report", "results/cup", "--label", "x")
    forfeits = report_data(run.folder / "report.html")["overview"]["forfeits"]
    assert [one["game"] for one in forfeits["listed"]] == ["x against steady"] * forfeits["count"]
    assert forfeits["count"] == 2


def test_a_deal_that_was_cut_off_may_be_replayed(desk):
    run = desk.run(engines=["random", "greedy"])
    with run.reader() as reader:
        reader.last, reader.manifest.finished = 1, False
        assert not PUBLIC.may_replay(reader, reader.game(1))
        reader.manifest.engines[0].status = "replaced"
        assert PUBLIC.may_replay(reader, reader.game(1))
