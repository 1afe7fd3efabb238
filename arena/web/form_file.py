"""Takes the one file of a form, behind a cap on its size and on the sender's silence."""

import asyncio
import contextlib
import re
import shutil
from pathlib import Path

from python_multipart.exceptions import FormParserError
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.formparsers import MultiPartException
from starlette.requests import ClientDisconnect, Request
from starlette.types import Message

from arena.programs.entries import is_entry
from arena.results.printable import printable

WRAPPING = 20_000  # bytes that a form may have beside its file
_SILENCE_S = 60
_NAME_BYTES = 150
_HOW = "Send one file in the form field 'file', as in: curl -F file=@bot.zip LINK"


class RefusedError(Exception):
    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status


def size_text(size: int) -> str:
    return f"{size / 2**20:.4g} MB" if size >= 2**20 else f"{size / 2**10:.4g} KB"


def too_large(limit: int) -> RefusedError:
    return RefusedError(413, f"The file is too large: the limit is {size_text(limit)}.")


def _safe_name(sent: str) -> str:
    """Without its folders, and with its ending."""
    name = re.split(r"[/\\]", sent)[-1].encode()[-_NAME_BYTES:].decode(errors="ignore")
    return re.sub(r"^\.", "_", re.sub(r"[^\w .+=@,()-]", "_", name).strip())


async def _next_part(request: Request, silence_s: float) -> Message:
    async with asyncio.timeout(silence_s):
        message = await request.receive()
    request.state.more_to_come = message.get("more_body", False)
    return message


async def pass_over(request: Request) -> None:
    """Read on for a moment, since many clients hear no answer while they are still sending."""
    waits_to_be_asked = "expect" in request.headers
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(2):
            while getattr(request.state, "more_to_come", not waits_to_be_asked):
                await _next_part(request, 0.3)


def _write(files: list[UploadFile | str], folder: Path, limit: int) -> Path:
    if files[1:]:
        raise RefusedError(400, "Hand in one file. Put several in a zip file.")
    sent = files[0] if files else ""
    if isinstance(sent, str) or not (name := _safe_name(sent.filename or "")):
        raise RefusedError(400, _HOW)
    if not is_entry(folder / name):
        raise RefusedError(
            415, f"{printable(name)} is no program. Hand in a zip or tar file, or a source file."
        )
    if not sent.size:
        raise RefusedError(400, "The file is empty.")
    if sent.size > limit:
        raise too_large(limit)
    with (folder / name).open("xb") as file:
        shutil.copyfileobj(sent.file, file)
    return folder / name


async def receive_file(request: Request, folder: Path, limit: int) -> Path:
    """Returns once the whole of it is in `folder`. Raises `RefusedError`."""
    received = 0

    async def capped() -> Message:
        nonlocal received
        message = await _next_part(request, _SILENCE_S)
        received += len(message.get("body", b""))
        if received > limit + WRAPPING:
            raise too_large(limit)
        return message

    try:
        async with Request(request.scope, capped).form(max_part_size=WRAPPING) as form:
            return await run_in_threadpool(_write, form.getlist("file"), folder, limit)
    except (FormParserError, HTTPException, MultiPartException):
        raise RefusedError(400, f"The form cannot be read. {_HOW}") from None
    except (TimeoutError, ClientDisconnect):
        raise RefusedError(408, "The file stopped arriving. Send it again.") from None
