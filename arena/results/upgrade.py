"""Turns the manifest of an earlier format into today's, so that no other code knows its shape."""

import re
from collections.abc import Callable
from typing import Any, Literal

from arena.processes.launch import PACKED_COMMAND
from arena.results.engines import GAVE_WAY, StoredEngine, newest_versions
from arena.results.fingerprint import File, Fingerprint, Role
from arena.results.manifest import LATER_OPTIONS, Manifest

_OPENINGS = re.compile(r"(?P<random>\d+) random moves|(?P<lines>\d+) lines \((?P<digest>\w+)\)")

Keys = dict[str, Any]


def _label(old: Keys) -> Keys:
    for name, value in LATER_OPTIONS.get(old["game"], {}).items():
        old["options"].setdefault(name, value)
    for key in ("openings", "book"):  # formats 1 and 2 have them in words
        if match := _OPENINGS.fullmatch(str(old.get(key))):
            old[key] = {name: value for name, value in match.groupdict().items() if value}
    return old


def _kind(old: Keys) -> Keys:
    """Formats 1 and 2 do not say what kind of program an engine is."""
    command = tuple(old["settings"].get("command") or ())
    if old["settings"].get("builtin"):
        return {"kind": "builtin"}
    if command[:-1] == PACKED_COMMAND:
        return {"kind": "python"}
    if old.get("stored_copy") or not command:
        return {"kind": "entry", "handed_in": True}
    return {"kind": "command"}


class _Partial(Fingerprint):
    """Formats 1 and 2 followed less of what a program loads, so more code in it is no change."""

    def _gained(self, now: Fingerprint) -> list[str]:
        return []


def _fingerprint(old: Keys) -> Fingerprint:
    absent, awaited, outputs = (old.get(key) or () for key in ("absent", "awaited", "outputs"))
    said, copied = {*old.get("mentioned", ()), *awaited}, {*old.get("copied", ())}
    parts, paths = dict.fromkeys(absent) | old.get("files", {}), {}
    others = dict.fromkeys([*awaited, *outputs]) | old.get("nearby", {})
    for word, digest in (others | parts).items():
        role: Role = "part" if word in parts else "mentioned" if word in said else "nearby"
        written: Literal["", "maybe"] = "maybe" if word in outputs else ""
        paths[word] = File(role, None if written else digest, written, word in copied)
    kind = _Partial if old.get("absent") is None else Fingerprint
    return kind.model_validate(old | {"paths": paths})


def keep_old_digest(now: StoredEngine, last: StoredEngine | None, old: Callable[[], str]) -> None:
    """Format 2 hashed a `Bot` with its paths whole, as `old` does. That takes the bot itself."""
    command = last and last.settings.command
    if command and command != now.settings.command and command[-1] == old():
        now.settings = now.settings.but(command=command)


def _engine(old: Keys) -> Keys:
    old = old if old.get("kind") else old | _kind(old)
    hand_in = {"arrived": old.get("added"), "borrows": old.get("starts_builtin")}
    flags = (flag for flag in ("withdrawn", "excluded", "replaced") if old.get(flag))
    return old | {
        "entrant": old.get("entrant") or old["name"],
        "fingerprint": _fingerprint(old),
        "hand_in": hand_in if old.get("handed_in") else None,
        "status": next(flags, "active"),
        "problem": GAVE_WAY if old.get("gave_way") else old.get("excluded"),
        "first_forfeits": 0 if old.get("on_trial") else None,
        "offered": 0 if old.get("taken_back") else 1,
    }


def upgraded(old: Keys) -> Manifest:
    """`old` is the manifest of a store of format 1, 2 or 3, which holds the engines too."""
    labels = {name: _label(keys) for name, keys in old["events"].items()}
    engines = list(map(_engine, old["engines"]))
    mixed = any(engine.get("changed") for engine in engines)  # format 2 played on after that
    manifest = Manifest.model_validate(old | {"events": labels, "engines": engines, "mixed": mixed})
    taken = (old.get("roster") or {}).get("taken", {})
    for entrant, engine in newest_versions(manifest.engines).items():
        engine.offered = taken.get(entrant, engine.offered)
    return manifest
