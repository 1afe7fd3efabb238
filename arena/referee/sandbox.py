"""Confines an engine with bubblewrap."""

import functools
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from arena.errors import InputError
from arena.referee.jobs import EngineSpec, Setup
from arena.referee.launch import SYSTEM_PATH, program_files

TEMPORARY_BYTES = 256 * 2**20
_SYSTEM = [Path(f"/{name}") for name in ("usr", "bin", "sbin", "lib", "lib32", "lib64", "etc")]


@functools.cache
def _walls() -> tuple[str, ...]:
    """The part of the command that is the same for all engines, tried out once."""
    bwrap = shutil.which("bwrap")
    if bwrap is None:
        raise InputError("'sandbox' needs Linux and bubblewrap: install the package 'bubblewrap'")
    words = [bwrap, "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    for folder in _SYSTEM:
        words += ["--ro-bind-try", str(folder), str(folder)]
    words += ["--proc", "/proc", "--dev", "/dev"]
    if "--size" in subprocess.run([bwrap, "--help"], capture_output=True, text=True).stdout:
        words += ["--size", str(TEMPORARY_BYTES)]
    words += ["--tmpfs", "/tmp"]
    trial = subprocess.run([*words, "/bin/true"], capture_output=True, text=True)
    if trial.returncode:
        raise InputError(f"'sandbox' cannot be had on this machine: {trial.stderr.strip()}")
    return tuple(words)


def require_sandbox() -> None:
    _walls()


def _within(path: Path, folders: Iterable[Path]) -> bool:
    return any(map(path.is_relative_to, folders))


def _runtime(program: str, setup: Setup) -> list[Path]:
    """What a program needs in order to run: itself, or the installation that it is part of."""
    if program == sys.executable:
        return [Path(sys.prefix), Path(sys.base_prefix), Path(__file__).parents[1]]
    # A home or a project may have `bin` and `lib` too, but is no installation.
    private = [Path.home(), Path.home() / ".local", *map(Path, setup.secrets)]
    private += [Path(engine.folder) for engine in setup.engines.values() if not engine.builtin]
    needed = []
    for path in (Path(program), Path(program).resolve()):
        prefix = path.parent.parent
        installed = path.parent.name == "bin" and (prefix / "lib").is_dir()
        shared = any(place.resolve().is_relative_to(prefix.resolve()) for place in private)
        needed.append(prefix if installed and not shared else path)
    return needed


def _forbidden(spec: EngineSpec, setup: Setup, runtime: list[Path]) -> list[Path]:
    """The arena's secrets, and the other engines' files that this one does not share."""
    folder = Path(spec.folder).resolve()
    runtime = [path.resolve() for path in runtime]
    own = [folder, *runtime, *(path.resolve() for path in program_files(spec).values())]
    theirs = set()
    for other in setup.engines.values():
        if other.name != spec.name and not other.builtin:
            files = [path.resolve() for path in program_files(other).values()]
            files = [path for path in files if not _within(path, [*_SYSTEM, *runtime])]
            theirs |= {Path(other.folder).resolve(), *files, *(path.parent for path in files)}
    hidden = {path for path in theirs if not any(mine.is_relative_to(path) for mine in own)}
    secrets = [Path(secret).resolve() for secret in setup.secrets]
    hidden |= {secret for secret in secrets if not folder.is_relative_to(secret)}
    return sorted(path for path in hidden if path.exists() and hidden.isdisjoint(path.parents))


def confine(command: list[str], spec: EngineSpec, setup: Setup) -> list[str]:
    """The command line that runs `command` in a sandbox. Start it with an empty environment."""
    folder, program = Path(spec.folder).resolve(), command[0]
    if Path(program).is_relative_to(spec.folder) and program != sys.executable:
        program = str(folder / Path(program).relative_to(spec.folder))
    runtime = _runtime(program, setup)
    arguments = program_files(spec).keys() - {spec.command[0]}
    named = [Path(os.path.normpath(folder / word)) for word in arguments]
    shown = [] if spec.builtin else [folder]
    for path in sorted({*runtime, *named}):
        if not _within(path, [*shown, *_SYSTEM]):
            shown.append(path)
    words = list(_walls())
    for path in sorted(shown):
        words += ["--ro-bind", str(path), str(path)]
    for path in _forbidden(spec, setup, runtime):
        if _within(path, [*shown, *_SYSTEM]):
            emptied = ["--tmpfs", str(path), "--remount-ro"]
            words += [*(emptied if path.is_dir() else ["--ro-bind", os.devnull]), str(path)]
    words += ["--remount-ro", "/", "--chdir", "/tmp" if spec.builtin else str(folder)]
    env = {"PATH": SYSTEM_PATH, "HOME": "/tmp", "TMPDIR": "/tmp", "LANG": "C.UTF-8"}
    if program == sys.executable:
        env["PYTHONPATH"] = str(Path(__file__).parents[2])  # only the package is there
    # The engine's variables apply inside only: LD_PRELOAD must not reach bubblewrap itself.
    for name, value in {**env, **spec.env}.items():
        words += ["--setenv", name, value]
    return [*words, "--", program, *command[1:]]
