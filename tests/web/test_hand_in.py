"""Handing in by a private link."""

import csv
import http.client
import io
import json
import re
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from urllib.parse import urlsplit

import pytest
from browsing import Server, fits_the_screen
from fields import STARTER, games_of
from harness import Desk, wait_until

from arena.contest.links import Terms, open_links, read_links
from arena.contest.register import read_register
from arena.results.roster import Member, Roster

pytestmark = pytest.mark.once
FORM = {"content-type": "multipart/form-data; boundary=edge"}
CONTEST = {
    "format": "ladder",
    "ladder": {"games": 2},
    "deals": None,
    "roster": "class.csv",
    "uploads": {},
    "engines": ["random"],
}


def form(data, name="bot.py", field="file"):
    head = f'--edge\r\nContent-Disposition: form-data; name="{field}"; filename="{name}"\r\n\r\n'
    return f"{head}{data}\r\n--edge--\r\n".encode()


def post(server, link, body, **headers):
    connection = http.client.HTTPConnection(urlsplit(server.url).netloc, timeout=30)
    connection.request("POST", link, body, FORM | headers)
    with connection.getresponse() as response:
        answer = response.status, response.read().decode()
    connection.close()
    return answer


def get(server, path):
    with server.open(path, cookie="") as response:
        return response.read().decode()


def links_of(desk, *words):
    text = desk.command("feedback", "results/cup", *(words or ["--links"])).stdout
    return {row["id"]: row["link"] for row in csv.DictReader(io.StringIO(text))}


class Reception:
    """A server, with no arena running."""

    def __init__(self, desk):
        self.folder = desk.folder / "results/cup"
        self.folder.mkdir(parents=True)
        self.server, self.count = Server(desk, "serve", *Server.PUBLIC), 0

    def team(self, withdrawn=False, extensions=(None, None), **terms):
        """Two links of a new team, under these terms."""
        self.count += 1
        name, ids = f"team {self.count}", [f"../{self.count}/{n}" for n in range(2)]
        rows = [Member(id=i, entrant=name, cells=(), until=t) for i, t in zip(ids, extensions)]
        roster = Roster(columns=(), members=rows)
        terms = Terms(**{"until": None, "per_day": 5, "max_size": 2**20} | terms)
        register = read_register(self.folder)
        register.enrol(roster.teams(), ())
        register.save(self.folder)
        open_links(self.folder, roster, terms, [name] * withdrawn, watched=False)
        self.before = set(self.folder.rglob("*"))
        return [f"/team/{read_links(self.folder).token(member)}" for member in ids]

    def new_files(self):
        new = {*self.folder.rglob("*")} - self.before
        return [path for path in new if path.is_file()]


@pytest.fixture(scope="module")
def reception(tmp_path_factory):
    desk = Desk(tmp_path_factory.mktemp("reception"))
    yield Reception(desk)
    desk.close()


@pytest.mark.parametrize(
    ("terms", "body", "status", "cause"),
    [
        ({"until": datetime(2020, 1, 2, tzinfo=UTC)}, form("x"), 403, "deadline was 2020-01-02"),
        ({"withdrawn": True}, form("x"), 403, "withdrawn"),
        ({}, form("x" * (2**20 + 1)), 413, "the limit is 1 MB"),
        ({}, form("x" * 2**23), 413, "the limit is 1 MB"),
        ({}, form(""), 400, "empty"),
        ({}, form("x", "report.pdf"), 415, "report.pdf is no program"),
        ({}, form("x", field="bot"), 400, "curl -F file=@"),
        ({}, form("x")[:-10], 400, "curl -F file=@"),
        ({}, form("x")[:-10] + form("y"), 400, "one file"),
        ({}, b"print(1)", 400, "curl -F file=@"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_says_why_and_leaves_nothing(reception, terms, body, status, cause):
    link, _ = reception.team(**terms)
    answer = post(reception.server, link, body, connection="close")
    assert (answer[0], cause in answer[1], reception.new_files()) == (status, True, [])


def test_a_file_that_is_too_large_is_refused_before_it_is_sent(reception):
    link, _ = reception.team()
    headers = {"content-length": str(10**12), "expect": "100-continue"}
    assert post(reception.server, link, None, **headers)[0] == 413


def test_a_file_is_kept_as_it_came_whatever_it_is_called(reception):
    link, _ = reception.team()
    status, receipt = post(reception.server, link, form("a\r\n--edg\0", "../../.Zoë <b>.py"))
    (file,) = reception.new_files()
    assert (status, file.name, file.read_bytes()) == (200, "_Zoë _b_.py", b"a\r\n--edg\0")
    assert file.is_relative_to(reception.folder / "uploads")
    assert "when the organiser next runs the ladder" in receipt


def test_a_link_tells_of_an_upload_that_waits(reception):
    link, partner = reception.team()
    post(reception.server, link, form("x", "mine.py"))
    assert "mine.py was received at" in get(reception.server, f"{partner}/status")


def test_a_team_shares_its_daily_limit_though_all_come_at_once(reception):
    links = reception.team() * 6
    with ThreadPoolExecutor(12) as pool:
        answers = sorted(pool.map(lambda link: post(reception.server, link, form("x")), links))
    assert [status for status, _ in answers] == [200] * 5 + [429] * 7
    assert "limit of 5 a day" in answers[-1][1]
    assert len(reception.new_files()) == 5


def test_a_file_that_is_on_its_way_at_the_deadline_gets_in(reception):
    until = time.time() + 2
    link, _ = reception.team(until=datetime.fromtimestamp(until, UTC))

    def slowly():
        yield form("x")[:20]
        wait_until(lambda: time.time() > until)
        yield form("x")[20:]

    assert post(reception.server, link, slowly())[0] == 200
    assert post(reception.server, link, form("x"))[0] == 403


def test_a_team_has_the_latest_of_its_rows_deadlines(reception):
    past, soon = datetime(2020, 1, 2, tzinfo=UTC), time.time() + 3600
    link, _ = reception.team(until=past, extensions=(None, soon))
    assert post(reception.server, link, form("x"))[0] == 200
    link, _ = reception.team(until=past, extensions=(past.timestamp() + 86400, None))
    assert "the deadline was 2020-01-03" in post(reception.server, link, form("x"))[1]


def test_a_wrong_link_tells_nothing(reception):
    gone, _ = reception.team()
    link, _ = reception.team()
    server, wrong = reception.server, [gone, link[:-1], "/team/" + "0" * 32, "/team/%C3%BF"]
    for path in ("", "/status", "/events", "/entrant"):
        assert {server.status(one + path) for one in wrong} == {404}
        assert len({get(server, one + path) for one in wrong}) == 1
    assert {post(server, one, form("x"))[0] for one in wrong} == {404}
    with server.open(link) as response:
        assert response.headers["referrer-policy"] == "no-referrer"


@pytest.mark.slow
def test_a_season_by_upload(desk):
    (desk.folder / "class.csv").write_text("id,name\ns101,Ada\ns102,Bo\n")
    words = ["run", desk.write(**CONTEST), "--watch", "--serve", *Server.PUBLIC]
    server = Server(desk, *words)
    wait_until((desk.folder / "results/cup/uploads/links.json").exists)
    links = links_of(desk)
    ada, bo = links.values()
    assert post(server, ada, form(STARTER))[0] == 200
    assert post(server, bo, form("an old plan"))[0] == 200
    assert post(server, bo, form("my secret plan", "s102.py"))[0] == 200
    wait_until(lambda: "my secret plan" in get(server, bo))
    wait_until(lambda: "Ada@1 plays" in get(server, f"{ada}/status"))
    own = get(server, f"{bo}/entrant?name=Bo")
    assert ("an old plan" in own, "my secret plan" in own) == (True, True)
    for start in ("", ada):
        seen = get(server, start or "/") + get(server, f"{start}/entrant?name=Bo")
        seen += json.dumps(server.feed("overview", path=f"{start}/events"))
        assert [word for word in ("my secret plan", "s102", "Bo@", bo[6:]) if word in seen] == []

    # A slip in the roster holds nobody up, and a new row gets a link.
    (desk.folder / "class.csv").write_text("name\nAda\n")
    assert post(server, ada, form("if if"))[0] == 200
    wait_until(lambda: "SyntaxError" in get(server, f"{ada}/status"))
    assert "Ada@1 plays" in get(server, f"{ada}/status")
    (desk.folder / "class.csv").write_text("id,name\ns101,Ada\ns102,Bo\ns103,Cy\n")
    wait_until(lambda: len(desk.load().stored.roster.members) == 3)
    assert "taken in" not in desk.load().standings(all=True).to_csv()
    links["s103"] = links_of(desk)["s103"]
    links |= links_of(desk, "--new-link", "Bo")
    assert (server.status(bo), server.status(links["s102"])) == (404, 200)

    # Others are not told of a disqualification.
    desk.write(**CONTEST | {"engines": ["random", {"name": "Ada", "withdrawn": True}]})
    wait_until(lambda: "It was withdrawn" in get(server, f"{ada}/status"))
    assert "withdrawn" not in get(server, "/entrant?name=Ada")
    desk.write(**CONTEST)
    wait_until(lambda: "Ada@1 plays" in get(server, f"{ada}/status"))
    assert "was received" not in get(server, f"{ada}/entrant?name=Ada")

    assert post(server, ada, form(f"{STARTER}# 3"))[0] == 200
    server.process.send_signal(signal.SIGKILL)
    said = "".join(server.process.communicate())
    run = desk.run(**CONTEST, fresh=True)
    assert games_of(run).keys() == {"Ada@3", "random"}
    copy = run.folder / "programs" / run.stored.versions("Ada")[-1].stored_copy
    assert (copy / "bot.py").read_text().endswith("# 3")
    assert links_of(desk) == links
    stored = (run.folder / "results.sqlite").read_text("latin-1")
    assert [link for link in links.values() if link[6:] in said + stored] == []

    server = Server(desk, "serve", *Server.PUBLIC)
    assert post(server, ada, form(STARTER, "next.py"))[0] == 200
    assert "next.py was received" in get(server, f"{ada}/entrant?name=Ada")
    assert "next.py" not in get(server, f"{links['s102']}/entrant?name=Ada")


@pytest.mark.slow
def test_handing_in_from_a_phone(desk, page):
    (desk.folder / "class.csv").write_text("id,name\ns101,Ada\n")
    server = Server(desk, "run", desk.write(**CONTEST), "--watch", "--serve", *Server.PUBLIC)
    wait_until((desk.folder / "results/cup/uploads/links.json").exists)
    page.set_default_timeout(60_000)
    page.set_viewport_size({"width": 360, "height": 640})
    page.goto(server.url.rstrip("/") + links_of(desk)["s101"])
    for text, shown in (("if if", "SyntaxError"), (STARTER, re.compile(r"Place \d of"))):
        file = {"name": "bot.py", "mimeType": "text/plain", "buffer": text.encode()}
        page.set_input_files("#hand-in input", file)
        page.click("#hand-in button")
        page.get_by_text("Received bot.py").wait_for()
        page.get_by_text(shown).locator("visible=true").first.wait_for()
    assert "being built" not in page.inner_text("#you")
    (desk.folder / "class.csv").write_text("id,name,until\ns101,Ada,2020-01-02\n")
    page.get_by_text("has passed").wait_for()
    page.fill("#filter", "lost")
    page.reload()
    page.wait_for_selector("#own .version")
    assert page.input_value("#filter") == "lost"
    assert fits_the_screen(page)
    with server.open("/team/mistyped", accept="text/html") as response:
        assert response.read().startswith(b"There is no such link.")
    server.process.kill()
    page.wait_for_selector("#progress :text('when it was last seen')")
    assert "running" not in page.inner_text("#progress")
