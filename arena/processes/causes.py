"""Says what the contest's conditions have to do with a program's failure."""

import re
from pathlib import Path

from arena.processes.spec import EngineSpec

_IN_THE_SANDBOX = {
    "Read-only file system": "its folder is read-only, and only /tmp can be written",
    "Network is unreachable|[Nn]ame resolution|Connection refused|offline mode": (
        "there is no network"
    ),
    "No module named": "Python has only the arena's own packages, such as numpy",
    "No such file|not found|rustup": "only its own folder and the system's programs can be seen",
}
_REQUIREMENT = re.compile(r"(?m)^[ \t]*([A-Za-z0-9][\w.-]{0,99})[ \t]*(?:[\[<>=!~;@#]|$)")
_MAX_READ = 20_000


def _plain(name: str) -> str:
    return re.sub(r"[-_.]+", "_", name).lower()


def _missing_requirements(folder: Path, module: str) -> list[str]:
    """They are a cause only once an import fails: `pip freeze` names much that no bot needs."""
    from importlib.metadata import distributions  # slow to load

    path = min(folder.rglob("requirements.txt"), key=lambda p: len(p.parts), default=None)
    if path is None or path.is_symlink() or not path.is_file():
        return []
    with path.open("rb") as file:  # PowerShell writes UTF-16, and the names are ASCII
        text = file.read(_MAX_READ).translate(None, b"\0\r").decode("ascii", errors="ignore")
    missing = [
        name
        for name in _REQUIREMENT.findall(text)
        if not any(True for _ in distributions(name=name))
    ]
    return [name for name in missing if _plain(name) == _plain(module)] or missing


def likely_cause(spec: EngineSpec, stderr: str) -> str:
    """A clause to append to the failure's description, going by the program's messages."""
    module = re.search(r"No module named '?(\w+)", stderr)
    if module and spec.copy and (names := _missing_requirements(Path(spec.folder), module[1])):
        listed = ", ".join(names[:5]) + (" and more" if names[5:] else "")
        return f"; its requirements.txt names {listed}, which the organiser has not installed"
    found = [cause for sign, cause in _IN_THE_SANDBOX.items() if re.search(sign, stderr)]
    return f"; it runs in the sandbox, where {found[0]}" if found and spec.sandbox else ""
