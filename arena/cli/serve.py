import contextlib
import importlib.util
import os
import secrets
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, TextIO

import typer

from arena.cli import shared
from arena.errors import InputError, missing_extra

_LAST_LOOK_S = 3  # for open pages to be told how a run ended
_RESTART_S = 2  # the pause before a dead server is started again


def _listen(host: str, port: int | None) -> socket.socket:
    """Without a port, the first free one from 8000 on."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for number in [*range(8000, 8020), 0] if port is None else [port]:
        try:
            return socket.create_server((host, number), family=family, backlog=512)
        except OSError as error:
            cause = error.strerror
    raise InputError(f"cannot listen on {host}, port {number}: {cause}")


def _open(host: str, port: int | None, out: TextIO) -> tuple[socket.socket, str]:
    """Listens, and prints the address. Returns the token too, which the public view lacks."""
    if not all(map(importlib.util.find_spec, ("starlette", "uvicorn", "python_multipart"))):
        raise missing_extra("serving", "web")
    from arena.web.guard import LOOPBACK  # it needs the extra

    listener = _listen(host, port)
    address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/"
    token = secrets.token_hex(16) if host in LOOPBACK else ""
    view = f"?token={token}" if token else " (the public view)"
    print(f"Serving at {address}{view}", file=out, flush=True)
    return listener, token


def serve(
    folder: Annotated[
        Path | None, typer.Argument(metavar="[DIR]", help="A run, or a folder of runs; results.")
    ] = None,
    port: shared.Port = None,
    host: shared.Host = "127.0.0.1",
    beside_run: Annotated[int | None, typer.Option(hidden=True)] = None,  # the run's socket
) -> None:
    """Show runs live in a browser, and play against the bots there.

    \b
    Example:
      arena serve results/cup --port 8000
    """
    if beside_run is not None:
        listener, token = socket.socket(fileno=beside_run), input()
        threading.Thread(target=_end_with_stdin, daemon=True).start()
    elif folder is None or folder.is_dir():
        listener, token = _open(host, port, sys.stdout)
    else:
        raise InputError(f"there is no folder {folder}")
    from arena.web import server  # it needs the extra

    server.serve(folder or Path("results"), token or None, listener)


def _end_with_stdin() -> None:
    os.read(0, 1)
    os.kill(os.getpid(), signal.SIGTERM)


def _keep_serving(folder: Path, listener: socket.socket, token: str, over: threading.Event) -> None:
    """The socket and the token stay the same, so pages and links outlast a server's death."""
    command = [sys.executable, "-P", "-m", "arena", "serve", str(folder)]
    command += ["--beside-run", str(listener.fileno())]
    while not over.is_set():
        try:
            with subprocess.Popen(
                command,
                bufsize=0,
                stdin=subprocess.PIPE,
                pass_fds=[listener.fileno()],
                process_group=0,
            ) as process:
                assert process.stdin
                process.stdin.write(f"{token}\n".encode())
                while process.poll() is None:
                    if over.wait(0.5):
                        return
            fate = f"ended with code {process.returncode}"
        except OSError as error:
            fate = f"cannot start ({error.strerror})"
        print(f"warning: the server {fate}, and is started again", file=sys.stderr)
        over.wait(_RESTART_S)


@contextlib.contextmanager
def serving(folder: Path, port: int | None, host: str, quiet_stdout: bool) -> Iterator[None]:
    """A server beside a run, in a process of its own, so that it never holds the run up."""
    listener, token = _open(host, port, sys.stderr if quiet_stdout else sys.stdout)
    over = threading.Event()
    keeper = threading.Thread(target=_keep_serving, args=[folder.absolute(), listener, token, over])
    keeper.start()
    try:
        yield
        with contextlib.suppress(KeyboardInterrupt):
            if sys.stderr.isatty():
                print("Still serving; Ctrl-C ends it.", file=sys.stderr)
            over.wait(None if sys.stderr.isatty() else _LAST_LOOK_S)
    finally:
        over.set()
        keeper.join()
        listener.close()
