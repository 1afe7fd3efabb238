"""The pages of a class of 40, with several versions and a bot that forfeits everything."""

import json
import stat

import pytest
from browsing import CLASS, STDERR, fits_the_screen
from firefox import firefox
from harness import SEED, report_data

from arena.report.pages.feedback import file_names

pytestmark = [pytest.mark.once, pytest.mark.slow]

# It follows each link, and each link of the view that it comes to, and tells which led nowhere.
FOLLOW_ALL = """async () => {
  const seen = new Set();
  const links = () => [...document.querySelectorAll("a[href]")].map((a) => a.getAttribute("href"));
  const shows = (href) => document.querySelector(
    /^#engine/.test(href) ? "#view .version" : /\\d/.test(href) ? "#replay[open]" : href);
  for (const href of links()) seen.add(href);
  for (const href of seen) {
    history.replaceState(null, "", "#");
    await new Promise((done) => {
      addEventListener("hashchange", done, { once: true });
      location.replace(href);
    });
    const end = Date.now() + 20000;
    const failed = () =>
      !message.hidden || /no page for/.test(view.textContent) || Date.now() > end;
    while (!shows(href) && !failed()) await new Promise((done) => setTimeout(done));
    if (failed()) return { seen: [...seen], dead: href };
    if (/^#engine/.test(href)) for (const next of links()) seen.add(next);
  }
  return { seen: [...seen], dead: null };
}"""


@pytest.fixture(scope="module")
def files(course):
    for words in (["--public"], ["--replays", 12]):
        course.command("report", "results/cup", *words)
    course.command("feedback", "results/cup", "--out", "feedback", "--replays", 3)
    paths = [*course.folder.glob("feedback/*"), *course.folder.glob("results/cup/*.html")]
    return {path.stem: path for path in paths}


@pytest.mark.parametrize("name", ["report", "mended"])
def test_no_link_is_dead(files, page, name):
    page.goto(files[name].as_uri())
    page.wait_for_selector("#game-list a")
    followed = page.evaluate(FOLLOW_ALL)
    assert followed["dead"] is None
    pages = [href for href in followed["seen"] if href.startswith("#engine/")]
    assert len(pages) == (len(CLASS) if name == "report" else 0)


def test_each_present_kind_of_forfeit_has_evidence_and_a_replay(course, files):
    run = course.load()
    forfeits = run.forfeits[["engine", "kind"]].drop_duplicates().itertuples(index=False, name=None)
    for name in ("report", "public"):
        data = report_data(files[name])
        listed = data["overview"]["forfeits"]["listed"]
        assert all(one["replay"] == (str(one["number"]) in data["replays"]) for one in listed)
        shown = {(one["engine"], one["kind"]) for one in listed if one["replay"]}
        assert {("broken@1", "crash"), ("mended@2", "illegal")} <= shown
    assert {(one["engine"], one["kind"]) for one in listed} == set(forfeits)
    seats = [seat["name"] for replay in data["replays"].values() for seat in replay["seats"]]
    assert set(run.standings()["engine"]) <= set(seats)


def test_feedback_has_its_own_evidence_once_and_no_advice_for_the_organiser(files, page):
    page.set_viewport_size({"width": 390, "height": 780})
    page.goto(files["mended"].as_uri())
    page.wait_for_selector("#you:has-text('of 39, after')")
    assert fits_the_screen(page)
    listed = page.locator(".forfeits summary").all_inner_texts()
    assert listed[0].startswith("mended@2: illegal") and len(set(listed)) == len(listed)
    top = page.inner_text("#answers")
    assert "mended@1 plays in its place" in top and "mended@1 has forfeited" in top
    assert "The latest was: crash" in top and STDERR in top and "illegal" not in top
    assert "arena replay" not in page.text_content("#run")
    page.goto(files["team-00"].as_uri())
    page.wait_for_selector("#you .legend")
    colours = page.locator("#you polyline").evaluate_all(
        "all => all.map(line => line.style.stroke)"
    )
    assert len(set(colours)) == 2
    page.goto(files["team-02"].as_uri())
    refusal = page.inner_text("#answers > :first-child")
    assert (
        "team-02@2 (team-02, handed in at" in refusal
        and "refused. team-02@1 plays in its" in refusal
    )
    page.goto(files["Zoë _b_"].as_uri())
    assert page.inner_text("#you > h2") == "Zoë <b>"
    assert "39 engines" in page.inner_text("#progress")


def test_the_class_sees_no_output_no_path_and_nobody_who_was_excluded(course, files):
    server = course.public
    sent = [server.feed(name, path="/events?run=cup") for name in ("heading", "overview", "boards")]
    paths = [f"/entrant?run=cup&name={name}" for name in ("broken", "team-02")]
    paths += [f"/replay?run=cup&game={one['number']}" for one in sent[1]["forfeits"]["listed"]]
    sent += map(server.json, [*paths, "/runs", "/games?run=cup", "/time-use?run=cup"])
    assert server.json("/entrant?run=cup&name=no-show") == server.json(
        "/entrant?run=cup&name=nobody"
    )
    public = json.dumps([sent, report_data(files["public"])])
    assert "its program ended" in public
    for secret in (STDERR, "no-show", "team-02@2", "libpuppet", str(course.folder), SEED):
        assert secret not in public + json.dumps(report_data(files["team-01"]))
    assert "puppet.py" not in public
    assert (server.status("/play", {"game": "bridge"}), server.status("/play")) == (403, 404)


def test_only_the_public_report_is_for_other_accounts(files):
    shared = [name for name, path in files.items() if stat.S_IMODE(path.stat().st_mode) & 0o077]
    assert shared == ["public"]


def test_file_names_fit_and_differ(tmp_path):
    long = "\N{HONEYBEE}" * 70
    names = file_names([long, long + "!", "../a", "Zo\u00eb", "zoe\u0308", "zo\u00eb-2"]).values()
    for name in names:
        (tmp_path / name.casefold()).touch(exist_ok=False)


@pytest.mark.parametrize(("width", "height"), [(1920, 1080), (1280, 720)])
def test_the_projector_pages_through_the_class(course, page, width, height):
    page.set_viewport_size({"width": width, "height": height})
    page.clock.install()
    page.goto(course.public.at("#screen", "cup"))
    page.wait_for_selector("#leaders td")
    page.wait_for_selector("#screen .picture >> nth=1")
    seen = set()
    for _ in range(4):
        seen.update(page.locator("#leaders td:nth-child(2):visible").all_inner_texts())
        assert page.locator("#screen :is(tr, figure):visible").evaluate_all(
            """all => all.map(part => part.getBoundingClientRect())
                .every(box => box.bottom <= innerHeight && box.right <= innerWidth)"""
        )
        page.clock.fast_forward(7000)
    assert seen == set(course.load().standings().engine)


def test_back_and_close_return_to_the_readers_place(course, page):
    page.set_viewport_size({"width": 390, "height": 780})
    page.goto(course.server.url)
    assert "finished" in page.inner_text("#view tr[data-key=cup]")
    page.get_by_role("link", name="cup").click()
    page.wait_for_selector("#boards")
    link = page.locator("#standings td").get_by_text("broken")
    link.scroll_into_view_if_needed()
    place = page.evaluate("scrollY")
    link.click()
    page.wait_for_selector("#view code")
    assert place > 0 == page.evaluate("scrollY") and fits_the_screen(page)
    page.locator("#view .forfeits a").first.click()
    assert STDERR in page.inner_text("#evidence")
    assert "broken@1 forfeited (crash)" in page.inner_text("#ending")
    page.reload()
    assert STDERR in page.inner_text("#evidence")
    page.keyboard.press("Escape")
    page.wait_for_selector("#replay", state="hidden")
    assert page.url.endswith("#engine/broken") and page.inner_text(".name") == "broken"
    page.go_back()
    page.wait_for_function(f"scrollY === {place}")
    page.locator("#standings td").get_by_text("Zoë <b>").click()
    assert page.inner_text(".name") == "Zoë <b>"
    page.locator("nav").get_by_text("Games", exact=True).click()
    page.locator("#game-list a").first.click()
    page.wait_for_selector("#replay[open]")
    page.go_back()
    page.wait_for_selector("#replay", state="hidden")


def test_a_link_leads_to_its_section_and_a_finished_run_to_its_standings(course, page):
    page.goto(course.server.at("#crosstable", "cup"))
    page.wait_for_selector("#boards")
    page.wait_for_function("Math.abs(window.crosstable?.getBoundingClientRect().top) < 2")
    assert page.locator("#run section").first.get_attribute("id") == "standings"
    assert page.locator("#ratings tbody tr").count() == len(CLASS)


@pytest.mark.parametrize("served", [False, True])
def test_every_word_that_the_list_shows_is_found(course, files, page, served):
    page.goto(course.server.at(run="cup") if served else files["report"].as_uri())
    page.wait_for_selector("#standings")
    run = course.load()
    seats, last = run.seats, run.count()
    searches = {
        "broken won": 0,
        "Bridge Battle": last,
        "crash": run.forfeits["kind"].eq("crash").sum(),
        f"Replay {last}": 1,
        "zoe": seats["engine"].eq("Zoë <b>@1").sum(),
        "mended lost": (seats["engine"].str.startswith("mended") & seats["rank"].gt(1)).sum(),
    }
    for words, games in searches.items():
        page.fill("#filter", words)
        page.wait_for_selector(f"#shown:text-matches('^{games} game')")


@pytest.mark.slow
def test_firefox_opens_a_report_a_live_run_and_a_game(course, files, tmp_path):
    with firefox(tmp_path) as tab:
        for address in (files["report"].as_uri(), course.server.at(run="cup")):
            tab.goto(address)
            tab.text("#game-list a" if address.startswith("file:") else "#boards")
            tab.click("#forfeits summary a")
            assert "forfeited" in tab.text("#ending")
            tab.text("#board > :nth-child(9)")
        tab.click("#close")
        tab.click("nav [href='#play']")
        tab.click("#start")
        tab.click("#felt .spot.next > circle")
        assert tab.text("#play-moves li:nth-child(2)")
        assert tab.errors == []
