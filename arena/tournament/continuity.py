"""Decides whether a file may go on with the results that are already in its folder."""

import json
import secrets
from pathlib import Path
from typing import Any

from arena.errors import InputError
from arena.referee.launch import changed_files, file_hashes
from arena.results.schema import Manifest, StoredEngine
from arena.tournament.formats import FORMATS
from arena.tournament.formats.base import Format
from arena.tournament.plan import Plan
from arena.version import VERSION

_WHO_MAY_JOIN = " (only a full round robin or a gauntlet, without copies at its tables, takes more)"


def _settings(plan: Plan) -> dict[str, Any]:
    config = plan.config
    keys = {"format", "rounds", "rotate", "tables", "margin", "timeouts"}
    keys |= {"sprt": {"sprt"}, "knockout": {"tiebreak_deals"}}.get(config.format, set())
    names = list(plan.engines)
    order = {"gauntlet": names[:1], "knockout": names, "sprt": names}.get(config.format, [])
    return {**config.model_dump(include=keys), "deals": plan.deals, "order": order}


def draft_manifest(plan: Plan, earlier: Manifest | None, folder: Path) -> Manifest:
    """The manifest to play under. Raises `InputError` if it would not fit the stored games."""
    config = plan.config
    manifest: Manifest = {
        "run_id": earlier["run_id"] if earlier else secrets.token_hex(4),
        "name": plan.name,
        "seed": config.seed or (earlier["seed"] if earlier else secrets.token_hex(16)),
        "arena_version": VERSION,
        "settings": _settings(plan),
        "anchor": config.anchor.model_dump() if config.anchor else None,
        "events": {label: planned.stored() for label, planned in plan.events.items()},
        "engines": [],
        "finished": False,
        "notes": earlier["notes"] if earlier else [],
    }
    before = {engine["name"]: engine for engine in earlier["engines"]} if earlier else {}
    changes = _changes(plan, earlier, manifest) if earlier else []
    if changes:
        raise InputError(
            f"{folder} holds the results of a different tournament:\n"
            + "".join(f"  - {change}\n" for change in changes)
            + "Undo that to go on, or start anew with --fresh (it sets them aside) or --out."
        )
    for name in {**before, **plan.engines}:
        known = before.get(name)
        if known is None or (
            known["excluded"] and name in plan.engines and _is_open(plan, earlier)
        ):
            known = _entry(plan, name)
        manifest["engines"].append(known)
    return manifest


def _entry(plan: Plan, name: str) -> StoredEngine:
    return {
        "name": name,
        "settings": plan.engine_settings[name],
        "files": file_hashes(plan.engines[name]),
        "identity": "",
        "excluded": None,
    }


def _stored_format(plan: Plan, earlier: Manifest) -> Format:
    entrants = [engine["name"] for engine in earlier["engines"] if not engine["excluded"]]
    return FORMATS[plan.config.format](plan.terms(entrants, ""))


def _is_open(plan: Plan, earlier: Manifest | None) -> bool:
    """Whether engines may join. A table that copies have filled would not fit a larger field."""
    if earlier is None:
        return True
    stored = _stored_format(plan, earlier)
    return stored.takes_latecomers and len(stored.entrants) >= max(stored.terms.sides.values())


def _differences(what: str, old: Any, new: Any) -> list[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        return [
            change
            for key in {**old, **new}
            for change in _differences(
                f"{what}{'.' if what else ''}{key}", old.get(key), new.get(key)
            )
        ]
    if old == new:
        return []
    was, now = (json.dumps(value, ensure_ascii=False)[:80] for value in (old, new))
    return [f"{what} was {was}, and is now {now}"]


def _changes(plan: Plan, earlier: Manifest, now: Manifest) -> list[str]:
    old, new = dict(earlier["settings"]), dict(now["settings"])
    more_deals = new["deals"] is None or (old["deals"] is not None and new["deals"] > old["deals"])
    if more_deals and FORMATS[plan.config.format].takes_more_deals:
        old["deals"] = new["deals"]
    changes = _differences("", old, new) + _differences("game", earlier["events"], now["events"])
    may_join = not changes and _is_open(plan, earlier)
    if earlier["seed"] != now["seed"]:
        changes.append("the seed has changed")
    before = {engine["name"]: engine for engine in earlier["engines"]}
    if not may_join:
        changes += [
            f"engine {name!r} is new{_WHO_MAY_JOIN}" for name in plan.engines if name not in before
        ]
    for name, engine in before.items():
        if engine["excluded"]:
            continue
        if name not in plan.engines:
            changes.append(f"engine {name!r} is gone")
            continue
        changes += _differences(f"engine {name!r}", engine["settings"], plan.engine_settings[name])
        for word in changed_files(plan.engines[name], engine["files"]):
            changes.append(f"the program of engine {name!r} has changed: {word}")
    return changes
