"""A real browser, and a real server for it to visit."""

import http.client
import json
import shutil
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

QUIET = [
    *(
        f"--disable-{what}"
        for what in ("background-networking", "component-update", "sync", "quic")
    ),
    "--no-first-run",
]


STDERR = "the puppet fell over"
CLASS = [f"team-{number:02}" for number in range(36)] + ["broken", "mended", "Zoë <b>"]


def hand_in(desk, name, *words):
    folder = desk.folder / "in" / name
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(Path(__file__).with_name("puppet.py"), folder)
    (folder / "bot.yaml").write_text(f"command: python3 -S -E puppet.py {' '.join(words)}")


def season(desk):
    """40 entrants, over two sittings.

    `broken` forfeits everything. So does `mended`, its second version in another way. The second
    version of `team-00` plays, that of `team-02` is refused, and `no-show` never starts.
    """
    keys = {
        "format": "ladder",
        "ladder": {"games": 2},
        "deals": None,
        "entries": "in/*",
        "engine_defaults": {"sandbox": False},
    }
    for name in CLASS:
        hand_in(desk, name, *["crash"] * (name in ("broken", "mended")))
    hand_in(desk, "no-show", "bad-start")
    desk.run(**keys)
    hand_in(desk, "team-00", "pick=first")
    hand_in(desk, "mended", "illegal")
    hand_in(desk, "team-02", "bad-start")
    desk.run(**keys)


class Server:
    """`arena serve`, or `arena run --serve`, on a free port. It ends with its desk."""

    # Any host but the three usual names gives the public view. This one is still local.
    PUBLIC = ("--host", "127.0.0.2")

    def __init__(self, desk, *words, port=0):
        self.process = desk.start(*words, "--port", port)
        line = self.process.stdout.readline()
        assert line.startswith("Serving at "), self.process.communicate()[1]
        self.url = line.split()[2]
        self.port = urlsplit(self.url).port
        (self.token,) = parse_qs(urlsplit(self.url).query).get("token", [""])

    def at(self, place="", run=None):
        """The printed address, for a run of a folder of runs, and with a `#place`."""
        return self.url + (f"{'&' if self.token else '?'}run={run}" if run else "") + place

    def open(self, path, body=None, **headers):
        connection = http.client.HTTPConnection(urlsplit(self.url).netloc, timeout=30)
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        headers.setdefault("cookie", f"arena-{self.port}={self.token}")
        headers.setdefault("accept", "application/json")
        if body is None:
            connection.request("GET", path, headers=headers)
        else:
            headers = {"content-type": "application/json", **headers}
            connection.request("POST", path, json.dumps(body), headers)
        return connection.getresponse()

    def status(self, path, body=None, **headers):
        with self.open(path, body, **headers) as response:
            return response.status

    def json(self, path, body=None):
        with self.open(path, body) as response:
            return json.load(response)

    def feed(self, name, fits=bool, path="/events"):
        """The first document of a feed that fits."""
        with self.open(path) as response:
            for line in response:
                if line == f"event: {name}\n".encode():
                    document = json.loads(response.readline().removeprefix(b"data: "))
                    if fits(document):
                        return document
        raise AssertionError("the server ended")


def fits_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")
