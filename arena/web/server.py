"""The site. A request names a run, a game or an engine only by a key from a list of ours."""

import socket
from collections.abc import Callable
from pathlib import Path
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Route

from arena.analysis.run import Run
from arena.contest.links import TEAM_PATH
from arena.errors import ArenaError
from arena.report.pages import documents
from arena.report.pages.audience import ORGANISER, PUBLIC, Audience
from arena.report.pages.html import served_page
from arena.report.pages.overview import heading
from arena.results.printable import printable
from arena.results.schema import FILE_NAME
from arena.results.store import is_running
from arena.web.guard import Guard
from arena.web.play_routes import PlayRoutes
from arena.web.replies import json_reply
from arena.web.run_routes import RunRoutes, Viewer
from arena.web.team_routes import TeamRoutes
from arena.web.watch import WatchedRun


class Site:
    def __init__(self, folder: Path, token: str | None) -> None:
        """Without a token it is the public view."""
        self.folder = folder
        self.token = token
        self.audience = ORGANISER if token else PUBLIC
        self.closing: Callable[[], bool] = lambda: False
        self._watched: dict[tuple[Path, Audience], WatchedRun] = {}
        self._listed: dict[str, documents.ListedRun] = {}

    def runs(self) -> dict[str, Path]:
        """By their keys, the newest first."""
        found = list(self.folder.glob(FILE_NAME)) or list(self.folder.glob(f"*/{FILE_NAME}"))
        found.sort(key=lambda path: -path.stat().st_mtime)
        return {printable(path.resolve().parent.name): path.parent for path in found}

    def watched(self, folder: Path, audience: Audience) -> WatchedRun:
        key = (folder, audience)
        return self._watched.get(key) or self._watched.setdefault(key, WatchedRun(*key))

    def _public(self, folder: Path) -> WatchedRun:
        return self.watched(folder, PUBLIC)

    def _folder(self, request: Request) -> Path:
        runs, key = self.runs(), request.query_params.get("run")
        folder = runs.get(key or "") if key or len(runs) != 1 else next(iter(runs.values()))
        if folder is None:
            raise HTTPException(404, "There is no such run.")
        return folder

    def _viewer(self, request: Request) -> Viewer:
        return Viewer(self.watched(self._folder(request), self.audience))

    def _is_single(self) -> bool:
        return (self.folder / FILE_NAME).exists()

    def _optional_run(self, request: Request) -> Run | None:
        named = request.query_params.get("run") or self._is_single()
        return Run(self._folder(request)) if named else None

    def home(self, request: Request) -> Response:
        return HTMLResponse(served_page({"may_play": self.audience.is_organiser}))

    def _listed_run(self, key: str, folder: Path) -> documents.ListedRun:
        """A run at rest is read only once."""
        updated, running = (folder / FILE_NAME).stat().st_mtime, is_running(folder)
        old = self._listed.get(key)
        if old and not (running or old["running"]) and old["updated"] == updated:
            return old
        try:
            run = self.watched(folder, self.audience).run() if running else Run(folder)
            shown = heading(run, run.count())
        except ArenaError:
            shown = None
        self._listed[key] = {"key": key, "heading": shown, "running": running, "updated": updated}
        return self._listed[key]

    def list_runs(self, request: Request) -> Response:
        listed = [self._listed_run(key, folder) for key, folder in self.runs().items()]
        return json_reply({"runs": listed, "single": self._is_single()})

    def explain(self, request: Request, error: Exception) -> Response:
        """Scripts ask for JSON, and anyone else gets plain words."""
        may_see_paths = self.token and not request.url.path.startswith(TEAM_PATH)
        status, words = 400, str(error) if may_see_paths else "The results cannot be read."
        if isinstance(error, HTTPException):
            status, words = error.status_code, error.detail
        if "application/json" in request.headers.get("accept", ""):
            return json_reply({"error": words}, status)
        return PlainTextResponse(f"{words}\n", status)

    def app(self) -> Starlette:
        routes: list[BaseRoute] = [
            Route("/", self.home),
            Route("/runs", self.list_runs),
            *RunRoutes(self._viewer, lambda: self.closing()).routes(),
            *TeamRoutes(self.folder, self._public, lambda: self.closing(), not self.token).routes(),
            *(PlayRoutes(self._optional_run).routes() if self.token else []),
        ]
        handlers: dict[Any, Any] = {ArenaError: self.explain, HTTPException: self.explain}
        return Starlette(
            routes=routes,
            middleware=[Middleware(Guard, self.token), Middleware(GZipMiddleware, compresslevel=1)],
            exception_handlers=handlers,
        )


def serve(folder: Path, token: str | None, listener: socket.socket) -> None:
    site = Site(folder, token)
    config = uvicorn.Config(
        site.app(), log_level="error", lifespan="off", ws="none", timeout_graceful_shutdown=3
    )
    server = uvicorn.Server(config)
    site.closing = lambda: server.should_exit
    server.run([listener])
