"""From an engine's description to the command line and the files that it stands for."""

import glob
import os
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

from arena.processes.faults import EngineError
from arena.processes.spec import EngineSpec

PYTHON = "{python}"  # in a command: the interpreter that runs the arena, on whichever host
SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin"


def builtin_command(name: str) -> tuple[str, ...]:
    # With -P a folder named `arena` beside the tournament file cannot stand in for the package.
    return (PYTHON, "-P", "-m", "arena.bots", name)


PACKED_COMMAND = builtin_command("packed")  # of a Python `Bot`; a hash of its values follows


def expanded(word: str) -> str:
    """A word of a command, as the program gets it."""
    if word == PYTHON:
        return sys.executable
    return os.path.expanduser(word) if os.sep in word else word


def joined(folder: str | Path, word: str | Path) -> Path:
    """An absolute path from `folder`. After a link, `..` leads up from where the link leads."""
    path = Path(folder, word).absolute()
    if ".." not in path.parts:
        return path
    cut = len(path.parts) - path.parts[::-1].index("..")
    return Path(os.path.realpath(Path(*path.parts[:cut])), *path.parts[cut:])


def _on_path(spec: EngineSpec) -> str | None:
    # As in a shell in the engine's folder, a relative entry of the PATH starts from there.
    entries = spec.env.get("PATH", os.environ.get("PATH", os.defpath)).split(os.pathsep)
    path = os.pathsep.join(os.path.join(spec.folder, entry) for entry in entries)
    # A sandbox lacks the version managers that the user's own PATH may lead to.
    found = shutil.which(spec.command[0], path=SYSTEM_PATH) if spec.sandbox else None
    found = found or shutil.which(spec.command[0], path=path)
    return found and str(joined("", found))


def find_program(spec: EngineSpec) -> str:
    word = expanded(spec.command[0])
    local = str(joined(spec.folder, word))
    if os.sep not in word:
        if found := _on_path(spec):
            return found
        if not os.path.exists(local):
            raise EngineError("crash", f"there is no program '{word}' on the PATH or at {local}")
    if not os.path.isfile(local):
        raise EngineError("crash", f"there is no file {local}")
    if not os.access(local, os.X_OK):
        raise EngineError(
            "crash", f"{local} is not executable: run chmod +x on it, or name its interpreter"
        )
    return local


def doubt_about_program(spec: EngineSpec) -> str:
    """A warning, if a bare name could mean two programs."""
    word = spec.command[0]
    local = os.path.join(spec.folder, word)
    found = _on_path(spec) if os.sep not in word and os.path.isfile(local) else None
    if found is None or os.path.samefile(found, local):
        return ""
    return f"'{word}' is {found}, from the PATH; write ./{word} for the one in {spec.folder}"


def command_line(spec: EngineSpec) -> list[str]:
    if not os.path.isdir(spec.folder):
        raise EngineError("crash", f"there is no folder {spec.folder}")
    return [find_program(spec), *map(expanded, spec.command[1:])]


def locate(spec: EngineSpec, word: str) -> Path:
    """The file that a word stands for: the program, or a path from the engine's folder."""
    if word == spec.command[0]:
        try:
            return Path(find_program(spec))
        except EngineError:
            pass  # the start-up check reports it
    return joined(spec.folder, expanded(word))


def with_values(words: Iterable[str]) -> list[str]:
    """The words, and the values of those such as `--net=a.bin`."""
    return [part for word in words for part in (word, word.partition("=")[2]) if part]


def named_files(spec: EngineSpec) -> dict[str, Path]:
    """The program and the files among its arguments, by the word that names each."""
    if spec.builtin:
        return {}
    words = [*with_values(spec.command[1:]), spec.command[0]]
    paths = {word: locate(spec, word) for word in words if word != PYTHON}
    return {word: path for word, path in paths.items() if os.path.isfile(path)}


def listed_files(spec: EngineSpec) -> dict[str, Path]:
    """The files that `files` matches, with all that is in the folders that it matches."""
    found = {}
    for pattern in map(expanded, spec.files):
        for inside in ("", "/**"):
            for word in glob.glob(pattern + inside, root_dir=spec.folder, recursive=True):
                if "__pycache__" not in word and Path(spec.folder, word).is_file():
                    found[str(Path(word))] = joined(spec.folder, word)
    return found
