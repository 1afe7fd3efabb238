"""Runs an engine's `build` command, within its limits and in its sandbox if it has one."""

import contextlib
import dataclasses
import errno
import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from typing import IO, NamedTuple

from arena.errors import ArenaError
from arena.processes import family, limits
from arena.processes.causes import likely_cause
from arena.processes.faults import EngineError
from arena.processes.launch import command_line
from arena.processes.sandbox import confine, tried_walls
from arena.processes.spawn import Guarded
from arena.processes.spec import EngineSpec, Surroundings

KEPT_BYTES = 20_000
MAX_BYTES = 10**9  # of a hand-in's folder
MAX_DEPTH = 100
_LEAST_ROOM = 250 * 10**6  # a machine that has less is to blame if a build runs out
_BLOCK = 4096  # even an empty file or folder takes room
_LEAST_SHARE = 0.02  # of a wait for a core counts, so that every build ends
_MAX_OUTPUT = 10_000_000
_LOCALE = {"LC_ALL": "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8", "LANGUAGE": ""}


class Built(NamedTuple):
    log: str
    problem: str | None


class BuildStoppedError(ArenaError):
    """The build was ended on request, which says nothing about the program."""


def _overgrown(folder: str, room: int) -> str | None:
    """How a folder is too large or too deep, if it is. A `room` of 0 bytes means no limits."""
    size, ahead = 0, [(folder, 0)]
    while room and ahead:
        place, depth = ahead.pop()
        if depth > MAX_DEPTH:
            return f"it made folders over {MAX_DEPTH} deep"
        try:
            for item in list(os.scandir(place)):
                with contextlib.suppress(FileNotFoundError):
                    status = item.stat(follow_symlinks=False)
                    size += max(status.st_size, 512 * status.st_blocks, _BLOCK)
                    if item.is_dir(follow_symlinks=False):
                        ahead.append((item.path, depth + 1))
        except OSError as error:  # the build may also have removed it meanwhile
            if error.errno in (errno.EACCES, errno.ENAMETOOLONG):
                return f"it made a folder that cannot be read: {error.strerror}"
        if size >= room:
            return f"its folder grew to the limit of {room // 10**6} MB"
    return None


def _wait(
    program: Guarded, spec: EngineSpec, log: int, seconds: float, room: int, stop: threading.Event
) -> str | None:
    """The build's clock runs while it computes or sleeps, and hardly while it waits for a core."""
    taken, cpu, now = 0.0, 0.0, time.monotonic()
    while taken < seconds:
        if stop.is_set():
            raise BuildStoppedError(f"the build of {spec.name} was stopped")
        with contextlib.suppress(subprocess.TimeoutExpired):
            code = program.child.wait(0.1)
            return f"it exited with code {code}" if code else None
        if os.fstat(log).st_size > _MAX_OUTPUT:
            return f"it wrote over {_MAX_OUTPUT // 10**6} MB of messages"
        if problem := limits.excess(program.pid, spec) or _overgrown(spec.folder, room):
            return problem
        span, used = time.monotonic() - now, max(0.0, family.usage(program.pid).cpu - cpu)
        now, cpu = now + span, cpu + used
        is_ready = family.wants_a_core(program.pid, at_any_priority=True)
        taken += min(span, max(used, _LEAST_SHARE * span)) if is_ready else span
    return f"it took longer than {seconds:g} s"


def _start(spec: EngineSpec, setup: Surroundings, room: int, log: IO[bytes]) -> Guarded:
    # Otherwise some versions of .NET make a sparse file of 2 TB, which `ulimit` forbids.
    spec = dataclasses.replace(spec, env={"DOTNET_EnableWriteXorExecute": "0"} | spec.env)
    command, env = command_line(spec), {**os.environ, **_LOCALE, **spec.env}
    if spec.sandbox:
        command, env = confine(command, spec, setup, writable=True), {}
    if nice := shutil.which("nice", path=os.defpath):  # games come first
        command = [nice, "-n", "10", *command]
    # One call can make a file as large as the disk, before anybody looks.
    if room and not 0 <= resource.getrlimit(resource.RLIMIT_FSIZE)[0] <= room:
        command = ["/bin/sh", "-c", f'ulimit -f {room // 512 + 1}; exec "$@"', "sh", *command]
    return Guarded(command, spec.folder, env, log)


def _check_room(spec: EngineSpec, messages: str) -> None:
    """Raises `OSError` if the machine failed the build. A build's word alone is not enough."""
    if not os.path.isdir(spec.folder):
        return
    complained = re.search(
        "No space left|quota exceeded|File size limit exceeded|File too large", messages
    )
    # A compiler removes its half-written files, so some room may be back.
    for folder in (spec.folder, tempfile.gettempdir()):
        if shutil.disk_usage(folder).free < (_LEAST_ROOM if complained else 2**16):
            raise OSError(f"there is no room left in {folder}")
    if complained and 0 <= resource.getrlimit(resource.RLIMIT_FSIZE)[0] < MAX_BYTES:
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
        room = 0
        if spec.handed_in:  # half of a small disk is left to the ladder
            room = min(MAX_BYTES, max(_LEAST_ROOM, shutil.disk_usage(spec.folder).free // 2))
        with tempfile.TemporaryFile() as log:
            try:
                with contextlib.closing(_start(builder, setup, room, log)) as program:
                    stop = stop or threading.Event()
                    problem = _wait(program, builder, log.fileno(), seconds, room, stop)
            except EngineError as error:
                problem = error.detail
            log.seek(0)
            messages = log.read(_MAX_OUTPUT).decode(errors="replace")
        if excess := _overgrown(spec.folder, room):
            problem = excess
        elif problem:
            _check_room(spec, messages)
        if problem and spec.sandbox and messages.startswith("bwrap: "):
            tried_walls()  # it raises if the sandbox itself has stopped working
    except OSError as error:
        raise ArenaError(
            f"this machine cannot build {spec.name}: {error.strerror or error}"
        ) from None
    # The first error is the one to mend.
    text = messages[:KEPT_BYTES].replace(f"{spec.folder}/", "")
    if problem is None:
        return Built(text, None)
    lines = "".join(f"\n    | {line}" for line in text.splitlines()[:12])
    cause = likely_cause(spec, text + problem)
    return Built(text, f"its build failed: {problem}{cause}{lines}")
