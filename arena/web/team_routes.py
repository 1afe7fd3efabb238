"""An entrant's private link: its feedback, live, and where it hands in."""

import contextlib
import functools
import hashlib
import shlex
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import urlencode

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Mount, Route

from arena.contest.links import LINKS, TEAM_PATH, read_links
from arena.contest.register import read_register
from arena.errors import ArenaError
from arena.processes.launch import PYTHON
from arena.protocol.narrator import compact
from arena.report.pages import documents
from arena.report.pages.answers import answers
from arena.report.pages.audience import Audience
from arena.report.pages.html import served_page
from arena.results.engines import newest_versions, standing_versions
from arena.results.printable import printable, printable_lines
from arena.web.form_file import RefusedError, pass_over
from arena.web.hand_in import Holder, Reception, terms_text, waiting_text
from arena.web.run_routes import RunRoutes, Viewer
from arena.web.watch import WatchedRun

_NO_LINK = "There is no such link. Check that you have all of it, or ask the organiser for yours."


def _digest(token: str) -> bytes:
    """Tokens are looked up by their hashes, so the time that it takes tells nothing of them."""
    return hashlib.sha256(token.encode(errors="replace")).digest()


@functools.lru_cache(64)
def _holders(folder: Path, mark: tuple[int, ...]) -> dict[bytes, Holder]:
    """`mark` is for the cache."""
    links, shelves = read_links(folder), read_register(folder).shelves(folder)
    return {
        _digest(links.token(member)): Holder(folder, links, entrant, shelves[entrant])
        for member, entrant in links.entrants.items()
        if entrant in shelves  # the register is written a moment before the links
    }


def _holder_in(folder: Path, token: str) -> Holder | None:
    with contextlib.suppress(OSError, ArenaError):
        file = (folder / LINKS).stat()
        return _holders(folder, (file.st_ino, file.st_mtime_ns, file.st_ctime_ns)).get(
            _digest(token)
        )
    return None


class TeamRoutes:
    def __init__(
        self,
        folder: Path,
        watched: Callable[[Path], WatchedRun],
        closing: Callable[[], bool],
        public: bool,
    ) -> None:
        self.folder = folder  # a run, or a folder of runs
        self.watched = watched  # as the public sees it
        self.closing = closing
        self.public = public  # whether the server's own address shows the public view
        self.reception = Reception()

    def routes(self) -> list[BaseRoute]:
        link = f"{TEAM_PATH}{{token}}"
        return [
            *(Route(path, self.page) for path in (link, f"{link}/")),
            *(Route(path, self.hand_in, methods=["POST"]) for path in (link, f"{link}/")),
            Route(f"{link}/status", self.status),
            Mount(link, routes=RunRoutes(self._viewer, self.closing).routes()),
        ]

    def _holder(self, request: Request) -> Holder:
        for folder in (self.folder, *self.folder.glob("*/")):
            if holder := _holder_in(folder, request.path_params["token"]):
                return holder
        raise HTTPException(404, _NO_LINK)

    def _viewer(self, request: Request) -> Viewer:
        holder = self._holder(request)

        def link() -> str | None:
            now = _holder_in(holder.folder, request.path_params["token"])
            if now is None or now.entrant != holder.entrant:
                return None
            return compact({"terms": terms_text(now), "hand_ins": now.shelf.mark()})

        waiting = functools.partial(waiting_text, holder)
        return Viewer(self.watched(holder.folder), holder.entrant, link, waiting)

    def _status_lines(self, holder: Holder) -> Iterator[str]:
        """The top of the entrant's page, for those who have no browser."""
        watched, stored = self.watched(holder.folder), None
        with contextlib.suppress(ArenaError):  # the run has yet to begin
            stored = watched.run().stored
        yield from (holder.entrant, waiting_text(holder, stored))
        own = [e for e in stored.engines if e.entrant == holder.entrant] if stored else []
        if not (stored and own):
            yield "No version has been taken in yet."
            return
        newest, standing = (v(own)[holder.entrant] for v in (newest_versions, standing_versions))
        with watched.working:
            said = answers(watched.reading(), newest, standing, Audience.of(stored, holder.entrant))
        yield from (said["hand_in"], said["refusal"])
        if newest.settings.build:
            yield f"Built with: {shlex.join(newest.settings.build)}"
        if newest.settings.command:
            yield f"Run as: {' '.join(newest.settings.command).replace(PYTHON, 'python')}"
        yield from (said["standing"], said["trouble"])
        if latest := said["forfeit"]:
            yield f"The latest was in game {latest['number']}, {latest['game']}: {latest['detail']}"
            yield latest["stderr"]

    def _status(self, holder: Holder) -> str:
        lines = [*self._status_lines(holder), terms_text(holder)]
        return printable_lines("".join(f"{line}\n" for line in lines if line))

    def status(self, request: Request) -> Response:
        return PlainTextResponse(self._status(self._holder(request)))

    def page(self, request: Request) -> Response:
        holder = self._holder(request)
        base = "" if request.scope["path"].endswith("/") else f"{request.path_params['token']}/"
        served: documents.Served = {"base": base, "entrant": printable(holder.entrant)}
        if self.public:
            served["public"] = f"../../?{urlencode({'run': holder.folder.resolve().name})}"
        return HTMLResponse(served_page(served, self._status(holder)))

    async def hand_in(self, request: Request) -> Response:
        try:
            receipt = await self.reception.take(request, lambda: self._holder(request))
            return PlainTextResponse(f"{receipt}\n")
        except RefusedError as refusal:
            answer = PlainTextResponse(f"Not taken. {refusal}\n", refusal.status)
        except HTTPException:
            answer = PlainTextResponse(f"Not taken. {_NO_LINK}\n", 404)
        await pass_over(request)
        return answer
