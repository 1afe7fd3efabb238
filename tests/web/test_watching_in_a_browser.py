"""Runs as they are watched while they play, by their organiser and by the public."""

import json
import socket
import subprocess

import pytest
from browsing import Server
from harness import need, puppet, wait_until

from arena.games.registry import find_spec
from arena.results.files import LIVE_FOLDER
from arena.rules.game import NO_MOVE
from arena.rules.picture import Picture

pytestmark = [pytest.mark.once, pytest.mark.slow]

NGINX = """daemon off; master_process off; pid nginx.pid; events {{}}
http {{ access_log off; client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t;
  uwsgi_temp_path t; scgi_temp_path t;
  server {{ listen 127.0.0.1:{port}; location /arena/ {{ proxy_pass {server}; }} }} }}"""


def changes(page, part):
    page.wait_for_function(
        "([part, was]) => document.querySelector(part).textContent !== was",
        arg=[part, page.text_content(part)],
    )


@pytest.mark.slow
def test_a_run_is_seen_from_before_it_begins_until_after_its_server_is_back(desk, page):
    (desk.folder / "results").mkdir()
    server = Server(desk, "serve", "results")
    page.goto(server.at(run="cup"))
    page.wait_for_selector("#view:has-text('no run named cup yet')")
    assert server.token not in page.url
    engines = [puppet("a", "think=0.03"), puppet("b", "think=0.03")]
    desk.start("run", desk.write(engines=engines, deals=5000, time={"move": 30}))
    page.wait_for_selector("#boards:has-text('Being played') figure:has-text('last move')")
    page.wait_for_selector("#ratings td")
    page.click("#time summary")
    page.fill("#filter", "a lo")
    for part in ("#progress", "#ratings table", "#time-use table"):
        changes(page, part)
    assert page.input_value("#filter:focus") == "a lo"
    assert page.locator("#boards figure").count() == 2

    # Under the pointer the list waits, and then it catches up. Scrolled, it goes on out of sight.
    page.fill("#filter", "")
    page.hover("#game-list tr >> nth=1")
    page.wait_for_selector(".list.behind")
    newest = page.inner_text("#game-list td")
    changes(page, "#ratings table")
    assert page.inner_text("#game-list td") == newest
    page.add_style_tag(content=".list { max-height: 100px }")
    page.mouse.move(0, 0)
    page.wait_for_selector(".list.behind", state="detached")
    assert page.inner_text("#game-list td") != newest
    page.locator(".list").evaluate("list => list.scrollTop = 40")
    row = page.query_selector("#game-list tr:nth-child(3)")
    before = (row.inner_text(), pytest.approx(row.bounding_box()["y"], abs=2))
    changes(page, "#game-list td")
    assert (row.inner_text(), row.bounding_box()["y"]) == before

    page.locator("#ratings").get_by_text("a", exact=True).click()
    changes(page, "#entrant .answer p")
    page.evaluate("scrollTo(0, 60)")
    server.process.terminate()
    page.wait_for_selector("#offline:has-text('The server does not answer')")
    server.process.wait()
    again = Server(desk, "serve", "results", port=server.port)
    page.wait_for_selector("#offline:has-text('with a new token')")
    assert page.evaluate("scrollY") == 60
    page.context.request.get(again.url)
    page.wait_for_selector("#offline", state="hidden")
    changes(page, "#entrant .answer p")


def test_a_tab_that_nobody_sees_holds_no_connection(course, page):
    page.add_init_script(
        """window.feeds = [];
        window.unseen = true;
        Object.defineProperty(document, "hidden", { get: () => unseen });
        EventSource = class extends EventSource {
          constructor(address) { super(address); feeds.push(this); }
        };"""
    )
    show = "on => { unseen = !on; document.dispatchEvent(new Event('visibilitychange')); }"
    page.goto(course.server.at(run="cup"))
    page.wait_for_selector("#view:has-text('Reading the run')")
    assert page.evaluate("feeds.length") == 0
    page.evaluate(show, True)
    page.wait_for_selector("#standings")
    page.evaluate(show, False)
    assert page.evaluate("feeds.map(feed => feed.readyState === feed.CLOSED)") == [True]


def test_behind_nginx_under_a_prefix(course, page, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (tmp_path / "nginx.conf").write_text(NGINX.format(port=port, server=course.public.url))
    command = [need("nginx"), "-p", tmp_path, "-e", "stderr", "-c", "nginx.conf"]
    with subprocess.Popen(command) as nginx:
        try:
            wait_until((tmp_path / "nginx.pid").exists)
            page.goto(home := f"http://127.0.0.1:{port}/arena/")
            page.get_by_role("link", name="cup").click()
            page.wait_for_selector("#standings td")
            page.get_by_role("link", name="All runs").click()
            page.wait_for_url(home)
        finally:
            nginx.terminate()


def test_the_private_view_needs_its_token(course):
    server = course.server
    for path in ("/", "/runs", "/events", "/games", "/replay?game=1", "/play", "/?token=%C3%A9"):
        assert server.status(path, cookie="") == 403
    assert server.status("/runs", cookie=f"arena-{server.port}={'0' * 32}") == 403
    assert server.status("/play", {"game": "bridge"}, cookie="") == 403
    assert server.status("/team/../runs", cookie="") == 404
    with server.open(f"/?token={server.token}", cookie="") as response:
        cookie = response.headers["set-cookie"]
    assert "HttpOnly" in cookie and server.status("/runs", cookie=cookie.partition(";")[0]) == 200


def test_rounds_and_a_knockouts_bracket_on_the_projector(course, page):
    engines = [puppet("a"), puppet("b", "crash"), puppet("c", "crash")]
    course.run("final", format="knockout", engines=engines)
    page.goto(course.server.at("#rounds", "final"))
    page.wait_for_selector("#rounds :text('bye')")
    page.get_by_role("link", name="Projector").click()
    page.wait_for_selector("#screen :text('a is the champion')")
    assert page.locator("#screen .pairing:visible").count() == 3
    assert page.locator("#screen").get_by_text("bye", exact=True).is_visible()


def test_the_public_sees_no_hand_and_no_deal_that_is_still_to_be_played(desk):
    # The first game ends at once, and the second, on the same deal, goes slowly.
    engines = [puppet("a", "crash", "times=1", "tally=tally"), puppet("b", "think=3")]
    file = desk.write(game="hivelink6", options=None, engines=engines, time={"move": 60})
    server = Server(desk, "run", file, "--serve", *Server.PUBLIC)
    wait_until(desk.stored)
    (board,) = server.feed("boards", lambda boards: boards["boards"])["boards"]
    (game,) = server.json("/games")["games"]
    assert (game["replay"], server.status("/replay?game=1")) == (False, 403)
    (live,) = wait_until(lambda: list(desk.folder.glob(f"results/cup/{LIVE_FOLDER}/*.json")))
    key, moves = (json.loads(live.read_text())[name] for name in ("key", "moves"))
    state, tables = find_spec("hivelink6").load(2, {}).start(key), []
    for move in moves:
        for last in (state.play(move), NO_MOVE):
            state.draw(table := Picture(), last)
            tables.append("".join(table.shapes))
    assert board["svg"] in tables
    assert key not in json.dumps([board, game])
    assert [sorted(seat) for seat in board["seats"]] == [["colour", "name", "score", "symbol"]] * 2
