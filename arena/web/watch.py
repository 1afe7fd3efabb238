"""One run, as the server follows it. All viewers share one reading of the store."""

import contextlib
import threading
import time
import zlib
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from arena.analysis.run import Run
from arena.errors import ArenaError
from arena.protocol.narrator import compact
from arena.report.pages import documents, evidence
from arena.report.pages.audience import Audience
from arena.report.pages.overview import heading, overview
from arena.report.pages.reading import Reading
from arena.report.status import pace_of
from arena.results.printable import printable
from arena.results.store import is_running
from arena.web.live_boards import LiveBoards

TICK_S = 0.5
_SHARE_OF_A_CORE = 20  # each feed takes at most one part in so many, however large the run
_FORGOTTEN_S = 10


class Feed:
    """A document that a thread keeps current for as long as someone asks for it."""

    def __init__(self, read: Callable[[], object], every_s: float) -> None:
        self.read = read  # it gives None if nothing has changed
        self.every_s = every_s
        self.text = ""
        self.asked = 0.0
        self.thread: threading.Thread | None = None

    def is_followed(self) -> bool:
        return self.thread is not None and self.thread.is_alive()

    def latest(self) -> str:
        """JSON, or nothing until the first reading is done. It never waits."""
        self.asked = time.monotonic()
        if not self.is_followed():
            self.thread = threading.Thread(target=self._follow, daemon=True)
            self.thread.start()
        return self.text

    def _follow(self) -> None:
        first = True  # that reading loads libraries too, and says little of the next
        while time.monotonic() - self.asked < _FORGOTTEN_S:
            started = time.thread_time()
            with contextlib.suppress(ArenaError, OSError):  # a run may be starting anew
                if (document := self.read()) is not None:
                    self.text = compact(document)
            cost, first = 0 if first else time.thread_time() - started, False
            time.sleep(max(self.every_s, _SHARE_OF_A_CORE * cost))


class WatchedRun:
    def __init__(self, folder: Path, audience: Audience) -> None:
        self.folder = folder
        self.audience = audience
        self.working = threading.Lock()  # so that no work on a reading is done twice
        self.revisions: dict[str, str] = {}  # by entrant, JSON that changes with its versions
        self.own_boards: dict[str, str] = {}  # by entrant, the JSON of its latest board
        self._last_own: dict[str, documents.Board] = {}
        self._playing: set[str] = set()
        self._loading = threading.Lock()
        self._newest: Reading | None = None
        self._load_due = 0.0
        self._summed_up: Reading | None = None
        self._boards = LiveBoards(audience)
        self._at_rest: dict[str, Run | None] = {}
        self.feeds = {
            "heading": Feed(lambda: self._unless_at_rest("heading", self._heading), TICK_S),
            "boards": Feed(lambda: self._unless_at_rest("boards", self._read_boards), TICK_S),
            "overview": Feed(self._overview, 2 * TICK_S),
        }

    def _load(self) -> Reading:
        """It is the same object for as long as the store does not change."""
        with self._loading:
            if self._newest is None or time.monotonic() > self._load_due:
                started, old = time.thread_time(), self._newest and self._newest.run
                run = Run(self.folder)
                if not old or (old.last_number, old.stored) != (run.last_number, run.stored):
                    self._newest = Reading(run)
                cost = time.thread_time() - started if old else 0
                self._load_due = time.monotonic() + _SHARE_OF_A_CORE * cost
            assert self._newest
            return self._newest

    def run(self) -> Run:
        """The run as it is about now. Ask it nothing that takes a pass over its games."""
        return self._load().run

    def reading(self) -> Reading:
        """The one that the viewers' overview is of, whose ratings are worked out already."""
        return (self.feeds["overview"].is_followed() and self._summed_up) or self._load()

    def _unless_at_rest(self, feed: str, read: Callable[[Run], object]) -> object:
        running, run = is_running(self.folder), self.run()
        if not running and self._at_rest.get(feed) is run:
            return None
        document = read(run)
        self._at_rest[feed] = None if running else run
        return document

    def _heading(self, run: Run) -> documents.Heading:
        sums: defaultdict[str, int] = defaultdict(int)
        for e in run.stored.engines:
            sums[e.entrant] = zlib.crc32(
                ascii((e.name, e.status, e.problem, e.offered)).encode(), sums[e.entrant]
            )
        pace = pace_of(run)
        self.revisions = {name: f'"{number} {pace.running}"' for name, number in sums.items()}
        return heading(run, pace.games, pace.total, pace.words(run))

    def _read_boards(self, run: Run) -> documents.Boards:
        boards = self._boards.read(run)
        entrants = {printable(engine.name): engine.entrant for engine in run.stored.engines}
        now = {
            entrants[seat["name"]]: board
            for board in sorted(boards["boards"], key=lambda board: "id" not in board)
            for seat in board["seats"]
            if seat["name"] in entrants
        }
        for name in now.keys() | self._playing:  # the last board stays, so that no page jumps
            board = self._last_own[name] = now.get(name) or self._last_own[name]
            live = name in now and "id" not in board
            self.own_boards[name] = compact({"live": live, "boards": [board]})
        self._playing = set(now)
        return {**boards, "live": boards["live"] and is_running(self.folder)}

    def _overview(self) -> documents.Overview | None:
        reading = self._load()
        if reading is self._summed_up:
            return None
        document = overview(reading, self.audience)
        document["forfeits"] = evidence.forfeits(reading, reading.engines, self.audience)
        self._summed_up = reading
        return document
