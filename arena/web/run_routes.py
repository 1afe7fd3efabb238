"""The routes that show one run. They work under any prefix, and for any audience."""

import asyncio
import itertools
import time
from collections.abc import AsyncIterator, Callable
from typing import NamedTuple

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from arena.report.pages import evidence, tables
from arena.report.pages.animation import animation
from arena.report.pages.audience import Audience
from arena.report.pages.entrant import entrant
from arena.report.pages.listing import listed_game
from arena.results.manifest import Manifest
from arena.results.printable import printable
from arena.results.replay import Replayer
from arena.results.search import GameFilter, find_games
from arena.web.replies import json_reply
from arena.web.watch import WatchedRun

MAX_LISTED = 200
MAX_FEW = 30
_LOOK_S = 0.2
_QUIET_LOOKS = 75  # then a comment is sent, since proxies close a line that is silent
# After each overview a page asks for its lists again. This rest keeps that load from growing with
# the crowd.
_REST_A_VIEWER_S = 0.3


class Viewer(NamedTuple):
    watched: WatchedRun
    entrant: str | None = None  # who also sees their own evidence
    # Of an entrant's link: the JSON of its terms, or None once it has stopped working,
    link: Callable[[], str | None] = str
    waiting: Callable[[Manifest], str] | None = None  # and a hand-in that is not yet built

    def audience(self) -> Audience:
        if self.entrant is None:
            return self.watched.audience
        return Audience.of(self.watched.run().stored, self.entrant)

    def latest(self) -> dict[str, str]:
        """The JSON of each feed. It never waits."""
        feeds = self.watched.feeds
        if self.entrant is None:
            return {name: feed.latest() for name, feed in feeds.items()}
        feeds["boards"].latest()
        return {
            "heading": feeds["heading"].latest(),
            "boards": self.watched.own_boards.get(self.entrant, ""),
            "revision": self.watched.revisions.get(self.entrant, ""),
            "overview": feeds["overview"].latest(),
        }


class RunRoutes:
    def __init__(self, viewer_of: Callable[[Request], Viewer], closing: Callable[[], bool]) -> None:
        self.viewer_of = viewer_of  # it raises an HTTPException if the request may see nothing
        self.closing = closing
        self.viewers = 0

    def routes(self) -> list[Route]:
        return [
            Route("/ping", self.ping),
            Route("/events", self.events),
            Route("/games", self.games),
            Route("/replay", self.replay),
            Route("/entrant", self.entrant),
            Route("/time-use", self.time_use),
        ]

    def ping(self, request: Request) -> Response:
        """A script cannot read why its events were refused, so it asks here."""
        self.viewer_of(request)
        return json_reply({})

    async def _stream(self, viewer: Viewer) -> AsyncIterator[str]:
        """Server-sent events: each of the viewer's feeds, whenever it has changed."""
        sent: dict[str, str] = {}
        overview_due = 0.0
        self.viewers += 1
        try:
            for looks in itertools.takewhile(lambda _: not self.closing(), itertools.count()):
                if not looks % _QUIET_LOOKS:
                    yield ":\n\n"
                if (link := viewer.link()) is None:
                    return
                for name, text in {"link": link, **viewer.latest()}.items():
                    if not text or text == sent.get(name):
                        continue
                    if name == "overview":
                        if time.monotonic() < overview_due:
                            continue
                        overview_due = time.monotonic() + _REST_A_VIEWER_S * self.viewers
                    sent[name] = text
                    yield f"event: {name}\ndata: {text}\n\n"
                await asyncio.sleep(_LOOK_S)
        finally:
            self.viewers -= 1

    async def events(self, request: Request) -> Response:
        viewer = await run_in_threadpool(self.viewer_of, request)
        unbuffered = {"x-accel-buffering": "no"}  # by nginx
        return StreamingResponse(
            self._stream(viewer), headers=unbuffered, media_type="text/event-stream"
        )

    def games(self, request: Request) -> Response:
        viewer, query = self.viewer_of(request), request.query_params
        audience, most = viewer.audience(), MAX_FEW if query.get("few") else MAX_LISTED
        with viewer.watched.run().reader() as reader:
            if query.get("id"):
                number = reader.number_of(query["id"])
                found = [reader.game(number)] if number else []
            else:
                found = list(find_games(reader, GameFilter.from_query(query), most + 1))
            listed = [listed_game(reader, g, audience.may_replay(reader, g)) for g in found]
        return json_reply({"games": listed[:most], "more": len(listed) > most})

    def replay(self, request: Request) -> Response:
        viewer = self.viewer_of(request)
        audience = viewer.audience()
        with viewer.watched.run().reader() as reader:
            number = reader.number_of(request.query_params.get("game", ""))
            if number is None:
                raise HTTPException(404, "This run has no such game.")
            if not audience.may_replay(reader, game := reader.game(number)):
                raise HTTPException(403, "This deal is still to be played from other seats.")
            return json_reply(animation(Replayer(reader), game, audience))

    def entrant(self, request: Request) -> Response:
        """Its versions are as they are now, though its figures may be some seconds old."""
        viewer, name = self.viewer_of(request), request.query_params.get("name", "")
        watched, audience = viewer.watched, viewer.audience()
        stored = watched.run().stored
        versions = [e for e in stored.engines if printable(e.entrant) == name]
        is_own = name == printable(viewer.entrant or "")
        waiting = viewer.waiting(stored) if viewer.waiting and is_own else ""
        with watched.working:
            reading = watched.reading()
            page = entrant(reading, versions, audience)
            listed = evidence.listed(reading, [engine.name for engine in versions], audience)
        return json_reply({"entrant": page, "forfeits": listed, "waiting": waiting})

    def time_use(self, request: Request) -> Response:
        viewer = self.viewer_of(request)
        with viewer.watched.working:
            return json_reply(
                tables.time_use(viewer.watched.reading(), viewer.audience().own or None)
            )
