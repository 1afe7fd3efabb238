"""Finds the files of this machine's interpreters and compilers, for a sandbox to show."""

import functools
import os
import shutil
import subprocess
import sys
from collections.abc import Collection
from pathlib import Path

from arena.processes.launch import SYSTEM_PATH, joined

RUNTIMES = ("java", "node", "dotnet")
COMPILERS = ("rustc", "cc", "c++", "make", "cmake", "go", "zig", "kotlinc", "mvn")
# These must be of one installation with the other.
_BESIDE = {"java": "javac", "cargo": "rustc"}
# A version manager's program only stands in for the real one, which can say where it is.
_WHERE = {"rustc": ("--print", "sysroot"), "node": ("-p", "path.join(process.execPath, '../..')")}


def detours(path: Path) -> dict[Path, str]:
    """Each link on the way to a file with its text, and with "" each folder left by `..`."""
    links: dict[Path, str] = {}
    place, ahead = Path("/"), list(path.absolute().parts)
    while ahead:
        if ahead[0] == "..":
            links[place] = ""
        step = joined(place, ahead.pop(0))
        if step.is_symlink() and os.path.exists(step):  # a circle of links does not exist
            links[step] = os.readlink(step)
            ahead[:0] = Path(links[step]).parts
        else:
            place = step
    return links


def libraries() -> list[Path]:
    """Where this Python finds packages besides its own installation, and the arena itself."""
    folders = [Path(place) for place in sys.path if place.endswith("-packages")]
    return [folder for folder in folders if not folder.is_relative_to(sys.prefix)]


@functools.cache
def python_files() -> tuple[Path, ...]:
    """Only these parts of a prefix, since `python -m venv .` makes one of a whole project."""
    parts = ("bin", "lib", "lib64", "include", "pyvenv.cfg")
    package = Path(__file__).parents[1]
    paths = [Path(prefix, part) for prefix in (sys.prefix, sys.base_prefix) for part in parts]
    paths += [Path(sys.executable), package, *package.parent.glob("*__mypyc*.so"), *libraries()]
    return tuple(path for path in paths if path.exists())


@functools.cache
def real_tool(name: str) -> Path | None:
    """The program to run for this name, where the system's folders have none that would work."""
    leader = _BESIDE.get(name, name)
    in_system = shutil.which(leader, path=SYSTEM_PATH)
    if in_system and Path(in_system).resolve().name != "rustup":
        return None
    found = in_system or shutil.which(leader)
    if found is None:
        alone = None if shutil.which(name, path=SYSTEM_PATH) else shutil.which(name)
        return Path(alone) if alone else None
    folder = str(Path(found).resolve().parent)
    if leader in _WHERE:
        asked = subprocess.run([found, *_WHERE[leader]], capture_output=True, cwd="/")
        folder = folder if asked.returncode else f"{os.fsdecode(asked.stdout).strip()}/bin"
    found = shutil.which(name, path=folder) or shutil.which(name)
    return Path(found) if found else None


def installation(program: Path, private: Collection[Path]) -> list[Path]:
    """What a program needs in order to run: itself, and the installation that it is part of."""
    needed = [program]
    for path in (program, program.resolve()):
        prefix = path.parent.parent
        installed = path.parent.name == "bin" and any(
            (prefix / part).is_dir() for part in ("lib", "share", "pkg")
        )
        # A home or a project may have `bin` and `lib` too, but is no installation.
        if installed and not any(place.is_relative_to(prefix.resolve()) for place in private):
            needed.append(prefix)
    return needed
