"""From an engine's description to the command line, environment and files that it stands for."""

import hashlib
import os
import shutil
import sys
from pathlib import Path

from arena.referee.faults import EngineError
from arena.referee.jobs import EngineSpec
from arena.version import VERSION

PYTHON = "{python}"  # in a command: the interpreter that runs the arena, on whichever host
SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin"


def builtin_command(name: str) -> tuple[str, ...]:
    # With -P a folder named `arena` beside the tournament file cannot stand in for the package.
    return (PYTHON, "-P", "-m", "arena.bots", name)


def find_program(spec: EngineSpec) -> str:
    word = spec.command[0]
    if word == PYTHON:
        return sys.executable
    local = os.path.normpath(os.path.join(spec.folder, os.path.expanduser(word)))
    if os.sep not in word:
        # A sandbox lacks the version managers that the user's own PATH may lead to.
        found = shutil.which(word, path=SYSTEM_PATH) if spec.sandbox else None
        found = found or shutil.which(word, path=spec.env.get("PATH"))
        if found:
            return os.path.abspath(found)
        if not os.path.exists(local):
            raise EngineError("crash", f"there is no program '{word}' on the PATH or at {local}")
    if not os.path.isfile(local):
        raise EngineError("crash", f"there is no file {local}")
    if not os.access(local, os.X_OK):
        raise EngineError(
            "crash", f"{local} is not executable: run chmod +x on it, or name its interpreter"
        )
    return local


def command_line(spec: EngineSpec) -> list[str]:
    if not os.path.isdir(spec.folder):
        raise EngineError("crash", f"there is no folder {spec.folder}")
    arguments = [sys.executable if word == PYTHON else word for word in spec.command[1:]]
    return [find_program(spec), *arguments]


def program_files(spec: EngineSpec) -> dict[str, Path]:
    """The program, and the files among its arguments, by the word that names each."""
    if spec.builtin:
        return {}
    files = {}
    for word in spec.command[1:]:
        for name in (word, word.partition("=")[2]):
            if name and os.path.isfile(os.path.join(spec.folder, name)):
                files[name] = Path(spec.folder, name)
    try:
        if spec.command[0] != PYTHON:
            files[spec.command[0]] = Path(find_program(spec))
    except EngineError:
        pass  # the start-up check reports it
    return files


def file_hashes(spec: EngineSpec) -> dict[str, str]:
    """Of all but the logs, which the engine itself changes."""
    if spec.builtin:
        return {spec.builtin: f"hex-arena {VERSION}"}
    hashes = {}
    for word, path in program_files(spec).items():
        if path.suffix == ".log":
            continue
        try:
            with path.open("rb") as file:
                hashes[word] = hashlib.file_digest(file, "sha256").hexdigest()
        except OSError:
            hashes[word] = "unreadable"
    return hashes


def changed_files(spec: EngineSpec, earlier: dict[str, str]) -> list[str]:
    """Those of `earlier` that differ now. A file that has appeared since is the engine's output."""
    now = file_hashes(spec)
    return [word for word, digest in earlier.items() if now.get(word) != digest]
