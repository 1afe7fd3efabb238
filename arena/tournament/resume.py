"""Decides whether a file may go on with the results that are already in its folder."""

import json
from pathlib import Path
from typing import Any

from arena.errors import InputError
from arena.formats import format_of
from arena.results.manifest import Manifest, StoredLabel
from arena.tournament.plan import Plan


class DifferentRunError(InputError):
    def __init__(self, folder: Path, changes: list[str]) -> None:
        super().__init__(
            f"{folder} holds the results of a different tournament:\n"
            + "".join(f"  - {change}\n" for change in changes)
            + "Undo that to go on, or start anew with --fresh (it sets them aside) or --out."
        )


def differences(what: str, old: Any, new: Any) -> list[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        return [
            change
            for key in {**old, **new}
            for change in differences(
                f"{what}{'.' if what else ''}{key}", old.get(key), new.get(key)
            )
        ]
    if old == new:
        return []
    was, now = (json.dumps(value, ensure_ascii=False)[:80] for value in (old, new))
    return [f"{what} was {was}, and is now {now}"]


def _carry_label(old: StoredLabel, new: StoredLabel, book: list[str]) -> list[str]:
    """Bring `new` in line with `old` where they may differ, and return a change of code."""
    earlier = old.book or old.openings
    if book and earlier and earlier.of_book(book[: earlier.lines]) == earlier:
        new.openings = old.openings  # the book is the same, or has grown at its end
    elif old.book:
        old.openings = old.book
    if old.options == new.options:
        new.options = old.options  # in their order, on which the deals' ids rest
    # A hash of the helper modules may follow that of the game's own file.
    changed = old.code and not (new.code or "").startswith(old.code)
    return [f"the code of the game {old.game} has changed"] if changed else []


def resumed_manifest(plan: Plan, earlier: Manifest | None) -> tuple[Manifest, list[str]]:
    """The manifest to play under, with the engines of `earlier`, and how it does not fit that."""
    manifest = plan.draft()
    manifest.engines = []
    if earlier is None:
        return manifest, []
    earlier = earlier.model_copy(deep=True)
    for key in ("run_id", "seed", "engines", "notes", "mixed"):
        setattr(manifest, key, getattr(earlier, key))
    changes = ["the seed has changed"] if plan.config.seed not in (None, earlier.seed) else []
    old, new = earlier.settings, manifest.settings
    if old.format == new.format:
        if plan.config.takes_entries:
            new.order = old.order  # entries that come or go are told of one by one
        changes += differences("", format_of(earlier).carry_over(new), new.model_dump())
    else:
        changes += differences("format", old.format, new.format)
    for label in earlier.labels.keys() & manifest.labels.keys():
        book = plan.labels[label].book
        changes += _carry_label(earlier.labels[label], manifest.labels[label], book)
    was, now = (
        {
            label: e.model_dump(exclude={"book", "book_file", "chance", "code", "source"})
            | {"openings": e.openings and str(e.openings)}
            for label, e in labels.items()
        }
        for labels in (earlier.labels, manifest.labels)
    )
    return manifest, changes + differences("game", was, now)
