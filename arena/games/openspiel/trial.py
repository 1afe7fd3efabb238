"""Tries a game's parameters in a process of its own, before any other process loads them.

Some games crash the process on a parameter that makes no sense, and a huge board takes all memory.
"""

import contextlib
import ctypes
import json
import os
import resource
import signal
import subprocess
import sys
from collections.abc import Callable
from typing import Any, Final

from arena.errors import InputError

_MOST_MB: Final = 1000
_MOST_SECONDS: Final = 30  # of CPU time
_MOVES: Final = 20
_PR_SET_PDEATHSIG: Final = 1
_SCRIPT: Final = "from arena.games.openspiel import loading, trial; trial.main(loading.Loaded)"
_TOO_BIG: Final = 3  # an exit code


def try_apart(name: str, parameters: str) -> None:
    """Raises `InputError` unless it is safe to load these parameters, which are JSON."""
    command = [sys.executable, "-P", "-c", _SCRIPT, name, str(os.getpid())]
    code = subprocess.run(command, input=parameters.encode(), capture_output=True).returncode
    with_these = f"with the parameters {parameters[:300]}"
    if code == _TOO_BIG:
        raise InputError(f"OpenSpiel needs more than {_MOST_MB} MB {with_these}")
    if code == -signal.SIGXCPU:
        raise InputError(f"OpenSpiel needs more than {_MOST_SECONDS} s to start {with_these}")
    if code < 0:
        raise InputError(f"OpenSpiel crashes {with_these}")


def _lower(limit: int, value: int) -> None:
    with contextlib.suppress(ValueError, OSError):  # it is lower already, or the system lacks it
        resource.setrlimit(limit, (value, resource.getrlimit(limit)[1]))


def _play_a_little(state: Any) -> None:
    for step in range(_MOVES):
        if not state.is_terminal():
            moves = state.legal_actions()
            state.apply_action(moves[step % len(moves)])


def main(load: Callable[[str, Any], Any]) -> None:
    """Any other error is left for the caller to meet and to put into words."""
    if sys.platform == "linux":  # OpenSpiel's C++ runs on, whatever becomes of the arena
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL))
    if os.getppid() != int(sys.argv[2]):  # the arena ended before that took effect
        return
    _lower(resource.RLIMIT_CORE, 0)
    _lower(resource.RLIMIT_CPU, _MOST_SECONDS)
    _lower(resource.RLIMIT_DATA, _MOST_MB << 20)
    try:
        loaded = load(sys.argv[1], json.load(sys.stdin))
        if not loaded.seeds:  # one of those solves its deals for seconds at the end
            _play_a_little(loaded.first_state(0))
    except MemoryError:
        sys.exit(_TOO_BIG)
