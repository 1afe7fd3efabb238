"""An entrant's private link: its feedback, live, and where it hands in."""

import functools
import hashlib
import shlex
from collections.abc import Callable, Iterator
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Mount, Route

from arena.contest.links import LINKS, TEAM_PATH, read_links
from arena.contest.register import read_register
from arena.errors import ArenaError
from arena.processes.launch import PYTHON
from arena.report.pages import documents
from arena.report.pages.audience import Audience
from arena.report.pages.html import served_page
from arena.results.engines import UNCHECKED, newest_versions, standing_versions
from arena.results.printable import printable, printable_lines
from arena.web.form_file import RefusedError, pass_over
from arena.web.hand_in import Holder, Reception, moment_text, terms_text, waiting_text
from arena.web.run_routes import RunRoutes, Viewer
from arena.web.watch import WatchedRun

_NO_LINK = "There is no such link."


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


class TeamRoutes:
    def __init__(
        self, folder: Path, watched: Callable[[Path], WatchedRun], closing: Callable[[], bool]
    ) -> None:
        self.folder = folder  # a run, or a folder of runs
        self.watched = watched  # as the public sees it
        self.closing = closing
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
        wanted = _digest(request.path_params["token"])
        for folder in (self.folder, *self.folder.glob("*/")):
            try:
                file = (folder / LINKS).stat()
                holders = _holders(folder, (file.st_ino, file.st_mtime_ns, file.st_ctime_ns))
            except (OSError, ArenaError):
                continue
            if wanted in holders:
                return holders[wanted]
        raise HTTPException(404, _NO_LINK)

    def _viewer(self, request: Request) -> Viewer:
        holder = self._holder(request)
        waiting = functools.partial(waiting_text, holder)
        return Viewer(self.watched(holder.folder), holder.entrant, waiting)

    def _status_lines(self, holder: Holder) -> Iterator[str]:
        """What became of the newest hand-in, for those who have no browser."""
        yield holder.entrant
        try:
            stored = self.watched(holder.folder).run().stored
        except ArenaError:  # the run has yet to begin
            stored = None
        if waiting := waiting_text(holder, stored):
            yield waiting
        elif last := holder.shelf.hand_ins()[-1:]:
            yield f"Last hand-in: {last[0].facts().source}, at {moment_text(last[0].time)}"
        own = stored.versions(holder.entrant) if stored else []
        if not own:
            yield "No version has been taken in yet."
            return
        playing = standing_versions(own)[holder.entrant]
        newest = newest_versions(own).get(holder.entrant, playing)
        taken = f" at {moment_text(newest.added)}" if newest.added else ""
        yield f"Newest version: {newest.name}, taken from {newest.source}{taken}"
        if newest.settings.build:
            yield f"Built with: {shlex.join(newest.settings.build)}"
        if newest.settings.command:
            yield f"Run as: {' '.join(newest.settings.command).replace(PYTHON, 'python')}"
        if newest.problem == UNCHECKED:
            yield "It has yet to pass its start-up check."
        elif newest.problem:
            own_eyes = Audience(frozenset([newest.name]))
            yield f"It does not play: {own_eyes.output(newest.problem, newest.name, holder.folder)}"
        if playing.status == "active":
            yield f"{playing.name} plays."
        elif playing.withdrawn:
            yield "It was withdrawn, and plays no more."

    def _status(self, holder: Holder) -> str:
        return printable_lines("".join(f"{line}\n" for line in self._status_lines(holder)))

    def status(self, request: Request) -> Response:
        return PlainTextResponse(self._status(self._holder(request)))

    def page(self, request: Request) -> Response:
        holder = self._holder(request)
        base = "" if request.scope["path"].endswith("/") else f"{request.path_params['token']}/"
        served: documents.Served = {"base": base, "entrant": printable(holder.entrant)}
        if holder.terms:
            served["hand_in"] = terms_text(holder.terms)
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
