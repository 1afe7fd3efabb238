"""Runs an engine's `build` command, under a time limit and in its sandbox if it has one."""

import contextlib
import dataclasses
import os
import subprocess
import tempfile
import time
from typing import NamedTuple

from arena.referee import limits
from arena.referee.faults import EngineError
from arena.referee.jobs import EngineSpec, Setup
from arena.referee.launch import command_line
from arena.referee.sandbox import confine, likely_cause
from arena.referee.spawn import Guarded

KEPT_BYTES = 20_000
_MAX_OUTPUT = 10_000_000


class Built(NamedTuple):
    log: str
    problem: str | None


def _wait(program: Guarded, spec: EngineSpec, log: int, seconds: float) -> str | None:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with contextlib.suppress(subprocess.TimeoutExpired):
            code = program.child.wait(0.1)
            return f"it exited with code {code}" if code else None
        if os.fstat(log).st_size > _MAX_OUTPUT:
            return f"it wrote over {_MAX_OUTPUT // 10**6} MB of messages"
        if problem := limits.excess(program.pid, spec):
            return problem
    return f"it took longer than {seconds:g} s"


def build(spec: EngineSpec, setup: Setup, seconds: float) -> Built:
    # `memory` is for play: a compiler may well need more.
    builder = dataclasses.replace(spec, command=spec.build, memory=None)
    with tempfile.TemporaryFile() as log:
        try:
            command, env = command_line(builder), {**os.environ, **spec.env}
            if spec.sandbox:
                command, env = confine(command, builder, setup, writable=True), {}
            with contextlib.closing(Guarded(command, spec.folder, env, log)) as program:
                problem = _wait(program, builder, log.fileno(), seconds)
        except EngineError as error:
            problem = error.detail
        log.seek(0)
        text = log.read(KEPT_BYTES).decode(errors="replace")  # the first error is the one to mend
    text = text.replace(f"{spec.folder}/", "")
    if problem is None:
        return Built(text, None)
    lines = "".join(f"\n    | {line}" for line in text.splitlines()[:12])
    cause = likely_cause(text + problem) if spec.sandbox else ""
    return Built(text, f"its build failed: {problem}{cause}{lines}")
