"""A real browser, and a real server for it to visit."""

import http.client
import json
from urllib.parse import urlsplit

import pytest
from harness import need

QUIET = [
    *(
        f"--disable-{what}"
        for what in ("background-networking", "component-update", "sync", "quic")
    ),
    "--no-first-run",
]


def chromium():
    """The body of a fixture."""
    program = need("chromium")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


class Server:
    """`arena serve`, or `arena run --serve`, on a free port. It ends with its desk."""

    def __init__(self, desk, *words):
        self.process = desk.start(*words, "--port", 0)
        line = self.process.stdout.readline()
        assert line.startswith("Serving at "), self.process.communicate()[1]
        self.url = line.split()[2]

    def open(self, path, body=None, **headers):
        connection = http.client.HTTPConnection(urlsplit(self.url).netloc, timeout=30)
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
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

    def feed(self, name, fits=bool):
        """The first document of a feed that fits."""
        with self.open("/events") as response:
            for line in response:
                if line == f"event: {name}\n".encode():
                    document = json.loads(response.readline().removeprefix(b"data: "))
                    if fits(document):
                        return document
        raise AssertionError("the server ended")


def fits_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")
