"""Confines an engine with bubblewrap."""

import functools
import os
import shutil
import subprocess
import sys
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


def _runtime(program: str) -> list[Path]:
    """What a program outside the system's folders needs in order to run."""
    if program == sys.executable:
        return [Path(sys.prefix), Path(sys.base_prefix), Path(__file__).parents[1]]
    needed = []
    for path in (Path(program), Path(program).resolve()):
        prefix = path.parent.parent
        installed = path.parent.name == "bin" and (prefix / "lib").is_dir()
        private = prefix in (Path("/"), Path.home(), Path.home() / ".local")
        needed.append(prefix if installed and not private else path)
    return needed


def _forbidden(spec: EngineSpec, setup: Setup, runtime: list[Path]) -> list[Path]:
    """The arena's secrets and the other engines' files, but for what this engine needs itself."""
    own = [Path(spec.folder), *runtime, *program_files(spec).values()]
    own = [path.resolve() for path in own]
    paths = {Path(secret).resolve() for secret in setup.secrets}
    for other in setup.engines.values():
        if other.name != spec.name and not other.builtin:
            files = [path.resolve() for path in program_files(other).values()]
            # A program that is found on the PATH is part of the system.
            theirs = [path for path in files if not any(map(path.is_relative_to, _SYSTEM))]
            theirs += [path.parent for path in theirs]
            paths.update([Path(other.folder).resolve(), *theirs])
    hidden = [p for p in paths if p.exists() and not any(o.is_relative_to(p) for o in own)]
    hidden = [p for p in hidden if not any(p.is_relative_to(r) for r in runtime if r.is_dir())]
    return sorted(p for p in hidden if not any(parent in hidden for parent in p.parents))


def confine(command: list[str], spec: EngineSpec, setup: Setup) -> tuple[list[str], dict[str, str]]:
    """The command line and the environment that run `command` in a sandbox."""
    folder = Path(spec.folder).resolve()
    program = command[0]
    if Path(program).is_relative_to(spec.folder) and program != sys.executable:
        program = str(folder / Path(program).relative_to(spec.folder))
    runtime = [path for path in _runtime(program) if not any(map(path.is_relative_to, _SYSTEM))]
    named = [
        Path(os.path.normpath(folder / word))
        for word in program_files(spec)
        if word != spec.command[0]
    ]
    shown = [] if spec.builtin else [folder]
    for path in sorted({*runtime, *named}):
        if not any(map(path.is_relative_to, [*shown, *_SYSTEM])):
            shown.append(path)
    words = list(_walls())
    for path in sorted(shown):
        words += ["--ro-bind", str(path), str(path)]
    for path in _forbidden(spec, setup, runtime):
        if any(map(path.is_relative_to, [*shown, *_SYSTEM])):
            empty = (
                ["--tmpfs", str(path), "--remount-ro"]
                if path.is_dir()
                else ["--ro-bind", os.devnull]
            )
            words += [*empty, str(path)]
    words += ["--remount-ro", "/", "--chdir", "/tmp" if spec.builtin else str(folder)]
    env = {"PATH": SYSTEM_PATH, "HOME": "/tmp", "TMPDIR": "/tmp", "LANG": "C.UTF-8"}
    if program == sys.executable:
        env["PYTHONPATH"] = str(Path(__file__).parents[2])  # only the package is there
    # The engine's variables apply inside only: LD_PRELOAD must not reach bubblewrap itself.
    for name, value in {**env, **spec.env}.items():
        words += ["--setenv", name, value]
    return [*words, "--", program, *command[1:]], {}
