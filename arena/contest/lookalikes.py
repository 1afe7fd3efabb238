"""Names the entries that may not be their entrant's own work."""

from arena.results.engines import StoredEngine, standing_versions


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
    return remarks | {
        entry.entrant: f"{entry.entrant} only starts the built-in bot {bot}"
        for entry in entries
        if entry.hand_in and (bot := entry.hand_in.starts_builtin)
    }
