"""Names the entries that may not be their entrant's own work."""

import re
from pathlib import Path

from arena.bots.builtin import BUILT_IN
from arena.identity.loads import read_start
from arena.programs.entries.choosing import is_document
from arena.results.engines import StoredEngine, standing_versions

# All of `arena.bots` but the kit is the built-in bots and their search.
_KIT = r"\W+(import\W+)?(kit|turn|options|arrays|channel)\b(?! *,)"
_BORROWS = re.compile(
    rf"\barena([./]| +import +(\w+ *, *)*)bots\b(?!{_KIT})[.\w]{{0,40}}"
    rf"|\barena\W{{1,9}}(engine|bot)\W{{1,9}}({'|'.join(BUILT_IN)})\b"
    r"|\barena\.games\.[\w.]{1,40}(\.| +import +)(expert|strategy)\b".encode()
)


def borrowed(copy: Path) -> str:
    """Where the stored copy of an entry first mentions a built-in bot or the arena's search."""
    for path in sorted(copy.rglob("*")):
        name = str(path.relative_to(copy))
        if not (path.is_symlink() or is_document(name)) and path.is_file():
            text = read_start(path)
            if found := b"arena" in text and _BORROWS.search(text):
                return f"{' '.join(found[0].decode().split())} in {name!r:.80}"
    return ""


def lookalikes(engines: list[StoredEngine]) -> dict[str, str]:
    """By entrant, a remark for the organiser."""
    entries = [e for e in standing_versions(engines).values() if e.hand_in and not e.withdrawn]
    alike: dict[str, list[str]] = {}
    for entry in entries:
        alike.setdefault(entry.fingerprint.content or entry.name, []).append(entry.entrant)
    remarks = {
        name: f"{', '.join(names[:-1])} and {names[-1]} handed in identical files"
        for names in alike.values()
        for name in names * (len(names) > 1)
    }
    for entry in entries:
        if entry.hand_in and (where := entry.hand_in.borrows):
            remark = f"{entry.entrant} mentions a built-in bot or the arena's search: {where}"
            remarks[entry.entrant] = "; ".join(filter(None, [remarks.get(entry.entrant), remark]))
    return remarks
