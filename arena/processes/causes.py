"""Says what the contest's conditions have to do with a program's failure."""

import re

from arena.processes.spec import EngineSpec

_IN_THE_SANDBOX = {
    "Read-only file system": "its folder is read-only, and only /tmp can be written",
    "Network is unreachable|[Nn]ame resolution|Connection refused|offline mode": (
        "there is no network"
    ),
    "No module named": (
        "Python has only the arena's own packages, such as numpy, and no requirements.txt is read"
    ),
    "No such file|not found|rustup": "only its own folder and the system's programs can be seen",
}


def likely_cause(spec: EngineSpec, stderr: str) -> str:
    """A clause to append to the failure's description, going by the program's messages."""
    found = [cause for sign, cause in _IN_THE_SANDBOX.items() if re.search(sign, stderr)]
    return f"; it runs in the sandbox, where {found[0]}" if found and spec.sandbox else ""
