"""A run's Elo table: where its scale is fixed, and what its reader must know."""

from collections.abc import Collection, Mapping

from arena.ratings.elo import UNKNOWN_HALF_WIDTH, Anchor, Rating, Ratings, read_anchor
from arena.results.manifest import Manifest


def _anchor_versions(manifest: Manifest, name: str) -> list[str]:
    """The engines that an anchor may stand for, the newest first.

    An entrant means its first program, so that the scale stays still while the entrant improves.
    That program may have played as several versions, under other settings.
    """
    versions = [engine for engine in manifest.versions(name) if not engine.problem]
    return [e.name for e in reversed(versions) if e.program_hash() == versions[0].program_hash()]


def anchored(
    ratings: Ratings, manifest: Manifest, anchor: Anchor | None
) -> tuple[list[Rating], Rating | None]:
    """The rows, and the one that fixes their scale. Without an `anchor`, the run's own holds."""
    if not (anchor or manifest.anchor):
        return ratings.rows(), None
    name, elo = read_anchor(anchor or dict(manifest.anchor or {}))
    versions = [version for version in _anchor_versions(manifest, name) if version in ratings]
    if not (versions or anchor or name in ratings):
        return ratings.rows(), None
    # Until a new version has a result, the one before holds the scale, and lends it its Elo.
    known = [version for version in versions if ratings.is_known(version)]
    waiting = set(versions) - set(known)
    low, high = elo - UNKNOWN_HALF_WIDTH, elo + UNKNOWN_HALF_WIDTH
    rows = ratings.rows({"engine": [*known, *versions, name][0], "elo": elo})
    rows = [r._replace(elo=elo, low=low, high=high) if r.engine in waiting else r for r in rows]
    return rows, next(row for row in rows if row.engine == [*versions, name][0])


def anchor_notes(fixed: Rating | None, manifest: Manifest, shown: Collection[str]) -> list[str]:
    """Says so if the anchor is not among the engines `shown`, which are all if it is empty."""
    if fixed is None:
        return ["The anchor was left out, so the mean is 0."] if manifest.anchor else []
    if shown and fixed.engine not in shown:
        return [f"The anchor is {fixed.engine}, at {fixed.elo:.0f}, which is not in this table."]
    return []


def notes_by_label(by_label: Mapping[str, Ratings], overall: Ratings) -> dict[str, list[str]]:
    """What each label's table cannot know, beyond what is said under the overall table."""
    said = overall.unlinked()
    notes = {
        label: [note for note in ratings.unlinked() if note not in said]
        for label, ratings in by_label.items()
    }
    labels = [label for label, ratings in by_label.items() if ratings.unbounded()]
    if labels and not overall.unbounded():
        notes[labels[0]].append(
            f"In {', '.join(labels)}, some engines won every game against others: no limit to such "
            "a gap is known."
        )
    return notes


def play_notes(ratings: Ratings, manifest: Manifest) -> list[str]:
    """For each label whose games hardly tell engines apart, or are not told by the Elo alone."""
    lopsided = [
        f"In {label}, {finding}, so it says little of skill. `arena games {spec.game}` may know "
        "better options" + ("." if spec.openings else "; or else try 'openings'.")
        for label, spec in manifest.labels.items()
        if not spec.payoffs and (finding := ratings.balance.finding(label))
    ]
    return lopsided + [
        f"In {label}, one side's gain is not always another's loss. Elo measures the lead over "
        "the opponents, and the mean payoff what an engine earns."
        for label in ratings.payoffs.general_sum()
    ]
