"""The HTML report, in a real browser."""

import json

import pytest
from harness import Desk, puppet, report_data

from arena.games.registry import game_ids
from arena.report.pages.feedback import write_feedback
from arena.report.pages.report import Selection, report_page

pytestmark = [pytest.mark.once, pytest.mark.slow]

NAMES = ["<img src=x onerror=alert(1)>", "</script><b>'\"&amp;"]
SHORT = {
    "hexagonos": {"turns": 4},
    "hivelink6": {"max_turns": 8},
    "trigahex": {"max_turns": 8},
}
# It folds whenever it may, but first answers in prose, and explains itself at length.
TALKER = """import sys
for line in sys.stdin:
    word = line.split()[0]
    if word == "go":
        print("I am unsure in", __file__, file=sys.stderr, flush=True)
        print("info string", "because " * 990 + "<b>so</b>")
        print("bestmove", "0" if last == "illegal" else "well", flush=True)
    elif word in ("hai", "isready"):
        print("haiok" if word == "hai" else "readyok", flush=True)
    last = word
"""


@pytest.fixture
def visit(page):
    trouble = []
    page.on("console", lambda message: trouble.append(message.text))
    page.on(
        "request", lambda request: request.is_navigation_request() or trouble.append(request.url)
    )

    def visit(desk, **selection):
        path = desk.folder / "results/cup/report.html"
        path.write_text(report_page(desk.load(), Selection(**selection)), encoding="utf-8")
        page.goto(path.as_uri())
        page.wait_for_selector("#game-list")
        return page

    yield visit
    assert trouble == []


@pytest.fixture(scope="module")
def decathlon(tmp_path_factory):
    desk = Desk(tmp_path_factory.mktemp("decathlon"))
    games = [{"game": game, "options": SHORT.get(game, {})} for game in game_ids()]
    engines = [puppet(NAMES[0], "messy"), puppet(NAMES[1])]
    desk.results = desk.run(game=None, options=None, games=games, engines=engines)
    return desk


def test_each_games_replay_reaches_its_last_position(decathlon, visit):
    page = visit(decathlon)
    replays = report_data(decathlon.folder / "results/cup/report.html")["replays"].values()
    endings = {replay["id"]: replay["ending"] for replay in replays}
    for game in decathlon.results.games.drop_duplicates("game").itertuples():
        page.fill("#filter", game.game)
        assert page.locator("#game-list tr").count() == 2
        assert page.locator("#game-list td").nth(5).inner_text() == game.reason
        page.locator("#game-list tr").get_by_text("Replay").first.click()
        page.wait_for_selector("#replay[open]")
        start = page.inner_html("#board")
        page.keyboard.press("ArrowRight")
        assert page.inner_text("#counter") == f"1 / {game.plies}"
        page.keyboard.press("End")
        assert page.inner_text("#counter") == f"{game.plies} / {game.plies}"
        assert page.inner_text("#ending") == endings[page.url.partition("#")[2].partition("/")[0]]
        assert page.inner_text("#ending").endswith(".")
        assert page.inner_html("#board") != start
        whole = page.get_attribute("#board", "viewBox")
        width, height = map(float, whole.split()[2:])
        assert 0.4 < width / height < 2.5
        page.click("#board")
        assert page.get_attribute("#board", "viewBox") != whole
        page.click("#board")
        assert page.locator("#seats b").all_inner_texts() in (NAMES, NAMES[::-1])
        assert page.locator("#hands svg").count() == 2 * (game.game in game_ids()[6:])
        page.locator("#slider").fill("0")
        assert page.inner_html("#board") == start
        page.keyboard.press("Escape")
        page.wait_for_selector("#replay", state="hidden")
    page.fill("#filter", "HEXAGONOS Hexágonos")
    assert page.locator("#game-list tr").count() == 2
    assert sorted(page.locator("#ratings td.text").all_inner_texts()) == sorted(NAMES)
    assert page.locator("img").count() == 0


def test_the_sample_is_stated_selectable_and_bounded(decathlon, visit):
    page = visit(decathlon, count=1, label="streak", game_ids=("1",))
    assert "lists 3 of the 20 games, in streak, and replays 2" in " ".join(
        page.inner_text("#games").split()
    )
    decathlon.command("report", "results/cup", "--max-mb", 0.13)
    assert 100_000 < (decathlon.folder / "results/cup/report.html").stat().st_size < 130_000


def test_a_result_is_found_by_a_name_with_spaces_or_by_a_part_of_it(desk, visit):
    desk.run(engines=[puppet("Ada Lovelace"), puppet("Ada Byron", "crash")])
    page = visit(desk)
    for words, games in {"ada lovelace lost": 0, "love lost": 0, "Ada Byron lost": 2}.items():
        page.fill("#filter", words)
        assert page.locator("#game-list tr").count() == games


def test_sprt_and_forfeits(desk, visit):
    desk.run(format="sprt", deals=5, engines=[puppet("a", time={"move": 9}), puppet("b", "crash")])
    page = visit(desk)
    assert "a (time " in page.inner_text("#result") and "Time odds: a has" in page.inner_text(
        "#by-game"
    )
    assert "log-likelihood ratio (LLR)" in page.inner_text("#result")
    assert len(page.get_attribute("#result polyline", "points").split()) >= 6
    assert "the puppet fell over" in page.text_content("#forfeits")
    page.locator("#game-list a").first.click()
    page.wait_for_selector("#replay[open]")
    page.keyboard.press("End")
    assert "Forfeit (crash) by b" in page.inner_text("#evidence")
    page.click("#evidence button")
    assert "the puppet fell over" in page.inner_text("#evidence")


def test_payoffs_names_notes_and_the_output_of_lost_games(desk, visit):
    pytest.importorskip("pyspiel")
    for name, code in {"talker": TALKER, "other": TALKER.replace("unsure", "sure")}.items():
        (desk.folder / "in" / name).mkdir(parents=True)
        (desk.folder / "in" / name / "bot.py").write_text(code)
    defaults = {"sandbox": False, "retries": 1}
    run = desk.run(
        game="openspiel:kuhn_poker", options=None, entries="in/*", engine_defaults=defaults
    )
    page = visit(desk)
    assert page.locator("#payoffs td[data-column=mean]").all_inner_texts() == ["0.000"] * 2
    assert page.locator("#payoffs td[data-column=total]").all_inner_texts() == ["0.00"] * 2
    assert page.inner_text("#standings th[data-column=score]") == "points"
    low, high = run.payoffs(by="opponent").loc[0, ["low", "high"]]
    assert f"{low:.3f} to {high:.3f}" in page.inner_text("#crosstable")
    assert "(score -1)" in page.inner_text("#game-list")
    assert "end" not in page.locator("#game-list td").all_inner_texts()  # it is no reason
    page.locator("#game-list a").first.click()
    board = page.locator("#board").bounding_box()
    page.keyboard.press("ArrowRight")
    assert "played Check" in page.inner_text(
        "#move"
    ) and "after 1 illegal answer" in page.inner_text("#move")
    assert page.inner_text("#info") == "because " * 990 + "<b>so</b>"
    assert page.locator("#board").bounding_box() == board
    other, talker = write_feedback(run, desk.folder / "feedback", 2)
    assert "I am unsure" not in json.dumps(report_data(other))
    page.goto(talker.as_uri())
    assert "I am unsure in bot.py" in page.text_content("#you .forfeits")
    assert str(desk.folder) not in json.dumps(report_data(talker))
