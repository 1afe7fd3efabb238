"""Carries on a contest whose results have format 3, where downloads were on no shelf."""

import contextlib
import hashlib
import json
import os
from collections.abc import Iterator
from pathlib import Path

from arena.config.model import CommonKeys
from arena.contest.downloads import entries_line, name_of
from arena.contest.gathering import Download, gather
from arena.contest.hand_ins import HandIns
from arena.contest.layouts import Named
from arena.contest.links import read_links
from arena.contest.register import REGISTER
from arena.contest.roster import folded, id_key, roster_line
from arena.contest.shelf import UPLOADS
from arena.errors import InputError
from arena.programs.entries.unpacking import walk
from arena.results.engines import StoredEngine, newest_versions

_GO_ON = "This contest was begun by an earlier release. To go on with the same entrants, write: "


def is_of_format_3(folder: Path) -> bool:
    return (folder / UPLOADS / "teams.json").exists() and not (folder / REGISTER).exists()


def _seen(folder: Path) -> dict[str, tuple[str, float, float]]:
    """By path, a download's hash, the time by which it was ranked, and when it was seen."""
    file = folder / UPLOADS / "seen.json"
    return dict(json.loads(file.read_bytes())) if file.exists() else {}


def check_upgrade(hand_ins: HandIns, config: CommonKeys) -> None:
    """Refuse a file under which an entrant would silently become another, or lose its download."""
    if not (config.roster and hand_ins.roster):
        return
    roster, delivery = hand_ins.roster, hand_ins.delivery
    before = {id_key(key): name for key, name in read_links(hand_ins.folder).entrants.items()}
    titles = {folded(title): title for title in roster.columns}
    changed = any(before.get(id_key(m.id), m.entrant) != m.entrant for m in roster.members)
    if changed and "team" in titles and not config.roster.team:
        line = roster_line(config.roster, team=titles.get("name") or titles.get("id", "id"))
        raise InputError(f"the roster's column 'team' would now make the teams. {_GO_ON}{line}")
    seen = {Path(path).name for path in _seen(hand_ins.folder)}
    for path, (own, _) in delivery.advice.items():
        if path.name in seen and own in before and before[own] not in delivery.files:
            line = entries_line(config.entries, delivery)
            raise InputError(f"{name_of(path)} would now be nobody's. {_GO_ON}{line}")


def _hashes(parts: list[Named]) -> Iterator[str]:
    """Format 3's hash of the first of these, of the first two, and so on."""
    digest = hashlib.sha256()
    for source in (part.path for part in parts):
        with contextlib.suppress(OSError):
            for path in filter(Path.is_file, walk(source, []) if source.is_dir() else [source]):
                digest.update(os.fsencode(path.relative_to(source.parent)) + b"\0")
                with path.open("rb") as file:
                    digest.update(hashlib.file_digest(file, "sha256").digest())
        yield digest.hexdigest()[:24]


def _dated(
    files: list[Named], times: dict[str, float], offered: float
) -> Iterator[tuple[float, Download]]:
    """The downloads that the earlier release had seen, each with the time that it gave them."""
    files = sorted(files, key=lambda file: (file.number, file.path), reverse=True)
    known: dict[Path, float] = {}
    for place, file in enumerate(files):
        if file.layout == "Gradescope" and file.dated and file.dated <= offered:
            known[file.path] = file.dated
        if file.path not in known:  # loose files were hashed together, the newest first
            parts = [
                f for f in files[place:] if f is file or (f.file and f.authors == file.authors)
            ]
            for count, digest in enumerate(_hashes(parts), 1):
                if digest in times:
                    known |= {part.path: times[digest] for part in parts[:count]}
    newest = max((file.number for file in files if file.path in known), default=0)
    batches: dict[float | None, list[Named]] = {}
    for file in files:
        if file.number <= newest:  # Canvas's files of one time came together
            batches.setdefault(known.get(file.path, 0) if file.number else None, []).append(file)
    for download in (one for batch in batches.values() for one in gather(batch)):
        if download.parts[0].number or any(part.path in known for part in download.parts):
            yield max(known.get(part.path, 0) for part in download.parts), download


def carry_over(hand_ins: HandIns, engines: list[StoredEngine]) -> None:
    """Shelve the download that counted for each entrant, in its old place among the uploads.

    It may be done again, and is over once the register is saved.
    """
    times = {digest: time for digest, time, _ in _seen(hand_ins.folder).values()}
    newest = newest_versions(engines)
    for entrant, files in hand_ins.delivery.files.items():
        last = newest.get(entrant)
        old = list(_dated(files, times, last.offered if last else 0))
        for _, download in old:
            hand_ins.is_new(entrant, download, download.read().digest())
        if old:
            played = set(last.source.split(" and ") if last else ())
            best = max(old, key=lambda pair: (not played.isdisjoint(pair[1].names), pair[0]))[1]
            # It is a moment earlier, since an upload of the same time came first.
            moment_ns = int(max(time for time, _ in old) * 1e9) - 1000
            hand_ins.put(entrant, best, best.read(), max(1, moment_ns))
