"""Confines an engine with bubblewrap."""

import functools
import json
import os
import re
import shutil
import site
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from arena.errors import InputError
from arena.games.registry import FILES_VARIABLE, file_of, plug_in_code
from arena.referee.jobs import EngineSpec, Setup
from arena.referee.launch import SYSTEM_PATH, expanded, listed_files, named_files
from arena.referee.limits import MAX_THREADS, SANDBOX_STORES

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
    sized = "--size" in subprocess.run([bwrap, "--help"], capture_output=True, text=True).stdout
    for store in SANDBOX_STORES:
        words += [*(["--size", str(TEMPORARY_BYTES)] if sized else []), "--tmpfs", store]
    words += ["--remount-ro", "/dev"]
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
        homes = [Path(sys.prefix), Path(sys.base_prefix), Path(__file__).parents[1]]
        homes += [Path(place) for place in sys.path if place == site.getusersitepackages()]
        return homes + [path for e in setup.events.values() for path in plug_in_code(e.game)]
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


@functools.cache
def _users_compilers() -> tuple[Path, ...]:
    """Those of the starters' compilers that are only on the user's PATH, as rustup's is."""
    found = []
    for name in ("rustc", "javac"):
        path = None if shutil.which(name, path=SYSTEM_PATH) else shutil.which(name)
        if path and name == "rustc":  # rustup's program only stands in for its toolchain's
            asked = subprocess.run([path, "--print", "sysroot"], capture_output=True, cwd="/")
            path = shutil.which(name, path=f"{os.fsdecode(asked.stdout).strip()}/bin")
        found += [Path(path).resolve()] if path else []
    return tuple(found)


def _forbidden(spec: EngineSpec, setup: Setup, runtime: list[Path]) -> list[Path]:
    """The arena's secrets, and the other engines' files that this one does not share."""
    folder = Path(spec.folder).resolve()
    runtime = [path.resolve() for path in runtime]
    own = [folder, *runtime, *(path.resolve() for path in named_files(spec).values())]
    theirs = set()
    for other in setup.engines.values():
        # Stored copies are inside the results, which are a secret as a whole.
        if other.name != spec.name and not (other.builtin or other.copy or spec.copy):
            files = [path.resolve() for path in named_files(other).values()]
            files = [path for path in files if not _within(path, [*_SYSTEM, *runtime])]
            theirs |= {Path(other.folder).resolve(), *files, *(path.parent for path in files)}
    hidden = {path for path in theirs if not any(mine.is_relative_to(path) for mine in own)}
    secrets = [Path(secret).resolve() for secret in setup.secrets]
    hidden |= {secret for secret in secrets if not folder.is_relative_to(secret)}
    return sorted(path for path in hidden if path.exists() and hidden.isdisjoint(path.parents))


def _thread_cap() -> list[str]:
    """A hard cap above the one that `limits` samples. Older kernels would count all the user's."""
    prlimit = shutil.which("prlimit", path=SYSTEM_PATH)
    kernel = [int(number) for number in re.findall(r"\d+", os.uname().release)[:2]]
    return [prlimit, f"--nproc={2 * MAX_THREADS}"] if prlimit and kernel >= [5, 14] else []


def confine(
    command: list[str], spec: EngineSpec, setup: Setup, writable: bool = False
) -> list[str]:
    """The command line that runs `command` in a sandbox. Start it with an empty environment."""
    folder, program = Path(spec.folder).resolve(), command[0]
    if Path(program).is_relative_to(spec.folder) and program != sys.executable:
        program = str(folder / Path(program).relative_to(spec.folder))
    compilers = _users_compilers() if writable else ()
    runtime = [path for one in (program, *compilers) for path in _runtime(str(one), setup)]
    # An entrant writes its own command, so that must not open any file outside its folder.
    arguments = {} if spec.copy else {**named_files(spec), **listed_files(spec)}
    named = [
        Path(os.path.normpath(folder / expanded(word)))
        for word in arguments.keys() - {spec.command[0]}
    ]
    shown = [] if spec.builtin else [folder]
    for path in sorted({*runtime, *named}):
        if not _within(path, [*shown, *_SYSTEM]):
            shown.append(path)
    words = list(_walls())
    for path in sorted(shown):
        words += ["--bind" if writable and path == folder else "--ro-bind", str(path), str(path)]
    for path in _forbidden(spec, setup, runtime):
        if _within(path, [*shown, *_SYSTEM]):
            emptied = ["--tmpfs", str(path), "--remount-ro"]
            words += [*(emptied if path.is_dir() else ["--ro-bind", os.devnull]), str(path)]
    words += ["--remount-ro", "/", "--chdir", "/tmp" if spec.builtin else str(folder)]
    search = os.pathsep.join([SYSTEM_PATH, *(str(compiler.parent) for compiler in compilers)])
    env = {"PATH": search, "HOME": "/tmp", "TMPDIR": "/tmp", "LANG": "C.UTF-8"}
    if program == sys.executable:  # of these folders, it sees only what `_runtime` lists
        places = [str(Path(__file__).parents[2]), site.getusersitepackages()]
        env["PYTHONPATH"] = os.pathsep.join(places)
        files = {e.game: file for e in setup.events.values() if (file := file_of(e.game))}
        env[FILES_VARIABLE] = json.dumps(files)
    # The engine's variables apply inside only: LD_PRELOAD must not reach bubblewrap itself.
    for name, value in {**env, **spec.env}.items():
        words += ["--setenv", name, value]
    return [*words, "--", *_thread_cap(), program, *command[1:]]


_CAUSES = {
    "Read-only file system": "its folder is read-only, and only /tmp can be written",
    "Network is unreachable|[Nn]ame resolution|Connection refused": "there is no network",
    "No module named": "Python has only the arena's own packages, such as numpy",
    "No such file|not found|rustup": "only its own folder and the system's programs can be seen",
}


def likely_cause(stderr: str) -> str:
    """What the sandbox has to do with a failure, going by its messages."""
    found = [cause for sign, cause in _CAUSES.items() if re.search(sign, stderr)]
    return f"; it runs in the sandbox, where {found[0]}" if found else ""
