"""Runs an engine's `build` command, under a time limit and in its sandbox if it has one."""

import contextlib
import dataclasses
import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import IO, NamedTuple

from arena.errors import ArenaError
from arena.processes import limits
from arena.processes.causes import likely_cause
from arena.processes.faults import EngineError
from arena.processes.launch import command_line
from arena.processes.sandbox import confine, tried_walls
from arena.processes.spawn import Guarded
from arena.processes.spec import EngineSpec, Surroundings

KEPT_BYTES = 20_000
_MAX_OUTPUT = 10_000_000
_AMPLE_ROOM = 10**9  # a build that needs more has itself to blame
_LOCALE = {"LC_ALL": "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8", "LANGUAGE": ""}


class Built(NamedTuple):
    log: str
    problem: str | None


class BuildStoppedError(ArenaError):
    """The build was ended on request, which says nothing about the program."""


def _wait(
    program: Guarded, spec: EngineSpec, log: int, seconds: float, stop: threading.Event
) -> str | None:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        if stop.is_set():
            raise BuildStoppedError(f"the build of {spec.name} was stopped")
        with contextlib.suppress(subprocess.TimeoutExpired):
            code = program.child.wait(0.1)
            return f"it exited with code {code}" if code else None
        if os.fstat(log).st_size > _MAX_OUTPUT:
            return f"it wrote over {_MAX_OUTPUT // 10**6} MB of messages"
        if problem := limits.excess(program.pid, spec):
            return problem
    return f"it took longer than {seconds:g} s"


def _run(
    spec: EngineSpec, setup: Surroundings, seconds: float, stop: threading.Event, log: IO[bytes]
) -> str | None:
    try:
        command, env = command_line(spec), {**os.environ, **_LOCALE, **spec.env}
        if spec.sandbox:
            command, env = confine(command, spec, setup, writable=True), {}
        if nice := shutil.which("nice", path=os.defpath):  # games come first
            command = [nice, "-n", "10", *command]
        with contextlib.closing(Guarded(command, spec.folder, env, log)) as program:
            return _wait(program, spec, log.fileno(), seconds, stop)
    except EngineError as error:
        return error.detail


def _check_room(spec: EngineSpec, messages: str) -> None:
    """Raises `OSError` if the machine failed the build. A build's word alone is not enough."""
    if not os.path.isdir(spec.folder):
        return
    complained = re.search(
        "No space left|quota exceeded|File size limit exceeded|File too large", messages
    )
    if complained and spec.copy:
        written = sum(path.lstat().st_size for path in Path(spec.folder).rglob("*"))
        if written > _AMPLE_ROOM:
            return
    # A compiler removes its half-written files, so some room may be back.
    for folder in (spec.folder, tempfile.gettempdir()):
        if shutil.disk_usage(folder).free < (_AMPLE_ROOM if complained else 2**16):
            raise OSError(f"there is no room left in {folder}")
    if complained and 0 <= resource.getrlimit(resource.RLIMIT_FSIZE)[0] < _AMPLE_ROOM:
        raise OSError("the limit on a file's size (ulimit -f) is too low")
    if complained and "quota" in complained[0]:
        with tempfile.TemporaryFile(dir=spec.folder) as probe:
            probe.write(bytes(2**26))


def build(
    spec: EngineSpec, setup: Surroundings, seconds: float, stop: threading.Event | None = None
) -> Built:
    """`Built.problem` is the program's fault. The machine's is raised, as `ArenaError`."""
    # `memory` is for play: a compiler may well need more.
    builder = dataclasses.replace(spec, command=spec.build, memory=None)
    try:
        with tempfile.TemporaryFile() as log:
            problem = _run(builder, setup, seconds, stop or threading.Event(), log)
            log.seek(0)
            messages = log.read(_MAX_OUTPUT).decode(errors="replace")
        if problem:
            _check_room(spec, messages)
        if problem and spec.sandbox and messages.startswith("bwrap: "):
            tried_walls()  # it raises if the sandbox itself has stopped working
    except OSError as error:
        raise ArenaError(
            f"this machine cannot build {spec.name}: {error.strerror or error}"
        ) from None
    text = messages[:KEPT_BYTES].replace(
        f"{spec.folder}/", ""
    )  # the first error is the one to mend
    if problem is None:
        return Built(text, None)
    lines = "".join(f"\n    | {line}" for line in text.splitlines()[:12])
    cause = likely_cause(spec, text + problem)
    return Built(text, f"its build failed: {problem}{cause}{lines}")
