"""Takes a hand-in from a link, or says why not. It only stores the file, and never opens it."""

import asyncio
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request

from arena.contest import shelf
from arena.contest.links import Links, Terms
from arena.report.pages.answers import moment_text
from arena.results.manifest import Manifest
from arena.results.printable import printable
from arena.results.store import is_running
from arena.web.form_file import WRAPPING, RefusedError, receive_file, size_text, too_large

GRACE_S = 120  # after the deadline, for a file that was on its way by then
_DAY_S = 24 * 3600
_AT_ONCE = 4  # for each entrant; more wait, so that one link cannot fill the disk with drafts


class Holder(NamedTuple):
    """Whoever has a link."""

    folder: Path  # of the run
    links: Links
    entrant: str
    shelf: shelf.Shelf

    @property
    def terms(self) -> Terms | None:
        return self.links.terms_for(self.entrant)


def terms_text(holder: Holder) -> str:
    """What the link takes just now. It is empty if the contest takes no uploads."""
    if (terms := holder.terms) is None:
        return ""
    if terms.until and time.time() > terms.until.timestamp():
        return f"The deadline, {moment_text(terms.until)}, has passed."
    until = f", until {moment_text(terms.until)}" if terms.until else ""
    return (
        f"Hand in a zip or tar file, or one source file, of up to {size_text(terms.max_size)}. "
        f"You have {terms.per_day} hand-in{'s' * (terms.per_day > 1)} in any 24 hours{until}."
    )


def _admitted(holder: Holder, began: float) -> Terms:
    """The terms, if they allow a hand-in that began at this time."""
    terms, now = holder.terms, time.time()
    if terms is None:
        raise RefusedError(403, "This contest takes no uploads.")
    if holder.entrant in holder.links.withdrawn:
        raise RefusedError(403, "You have been withdrawn from this contest.")
    if terms.until and max(began, now - GRACE_S) > terms.until.timestamp():
        raise RefusedError(403, f"It is too late: the deadline was {moment_text(terms.until)}.")
    recent = [h.time for h in holder.shelf.hand_ins() if h.time > now - _DAY_S and h.is_upload]
    if len(recent) >= terms.per_day:
        free = recent[-terms.per_day] + _DAY_S
        outlook = f"The next can be handed in from {moment_text(free)}."
        if terms.until and free > terms.until.timestamp():
            outlook = "There is no other before the deadline."
        raise RefusedError(429, f"You have reached the limit of {terms.per_day} a day. {outlook}")
    return terms


def _prospect(holder: Holder) -> str:
    if holder.links.watched and is_running(holder.folder):
        return "It is being built, and your link will show the result."
    return "It is kept, and will be built when the organiser next runs the ladder."


def _receipt(holder: Holder, name: str, size: int) -> str:
    """A page keeps only its first line, since the second soon stops being true."""
    received = printable(f"Received {name} ({size:,} bytes) at {moment_text(time.time())}.")
    return f"{received}\n{_prospect(holder)}"


def waiting_text(holder: Holder, manifest: Manifest | None) -> str:
    """Of the entrant's last hand-in, if the run has yet to take it in."""
    versions = manifest.versions(holder.entrant) if manifest else []
    taken = max((version.offered for version in versions), default=0)
    if not (waiting := [one for one in holder.shelf.hand_ins() if one.time > taken]):
        return ""
    *earlier, upload = waiting
    turn = " An earlier hand-in of yours is built first." if earlier else ""
    came = f"{upload.facts().source} was received at {moment_text(upload.time)}."
    return printable(f"{came} {_prospect(holder)}{turn}")


class Reception:
    """Where hand-ins are taken."""

    def __init__(self) -> None:
        self.places = defaultdict[str, asyncio.Semaphore](lambda: asyncio.Semaphore(_AT_ONCE))

    async def take(self, request: Request, holder_now: Callable[[], Holder]) -> str:
        """The receipt, once the file is whole on disk. Raises `RefusedError`."""
        began, holder = time.time(), holder_now()
        limit, length = _admitted(holder, began).max_size, request.headers.get("content-length", "")
        if length.isdecimal() and float(length) > limit + WRAPPING:
            raise too_large(limit)

        def keep(file: Path) -> str:
            shelf.settle(file.parent)
            with shelf.exclusively(holder.folder):
                # The link may have been replaced meanwhile, or a partner may have handed in.
                now, size = holder_now(), file.stat().st_size
                _admitted(now, began)
                now.shelf.keep(file.parent)
            now.shelf.settle()
            return _receipt(now, file.name, size)

        try:
            async with self.places[holder.entrant]:
                with shelf.drafting(holder.folder) as draft:
                    return await run_in_threadpool(keep, await receive_file(request, draft, limit))
        except OSError as error:
            warning = f"warning: a hand-in of {holder.entrant} was not stored: {error.strerror}"
            print(printable(warning), file=sys.stderr, flush=True)
            raise RefusedError(
                507, f"The server could not store the file: {error.strerror}. Tell the organiser."
            ) from None
