"""Who has borne each name on a roster, so that a changed roster gives nobody another's work."""

import json
from collections.abc import Collection
from pathlib import Path

from arena.contest.roster import folded
from arena.contest.shelf import UPLOADS, exclusively, rewrite
from arena.errors import ArenaError, InputError
from arena.results.roster import Member, Roster

_BEARERS = Path(UPLOADS, "teams.json")

Teams = dict[str, list[str]]  # each name's ids


def _remembered(folder: Path) -> Teams:
    try:
        return dict(json.loads((folder / _BEARERS).read_bytes()))
    except FileNotFoundError:
        return {}
    except (OSError, ValueError) as error:
        raise ArenaError(f"cannot read {folder / _BEARERS}: {error}") from None


def with_leavers(roster: Roster, folder: Path, stored: Collection[str]) -> Roster:
    """With those who have left the class while their team goes on, since it keeps their hand-ins.

    A name with `stored` versions cannot pass to strangers, who would get its logs and its marks.
    """
    before, enrolled = _remembered(folder), {folded(member.id) for member in roster.members}
    teams = dict(before)
    for name, ids in roster.teams().items():
        former = [old for old in before.get(name, []) if folded(old) not in map(folded, ids)]
        if former and former == before[name]:
            if name in stored:
                raise InputError(
                    f"the roster gives the name {name!r} to {ids[0]}, but its versions and logs "
                    f"are those of {former[0]}. Choose another name, or, if they are one team, "
                    f"keep a row for {former[0]} under that name"
                )
            former = []
        # One who has moved to another team has taken their hand-ins along.
        teams[name] = [*ids, *(old for old in former if folded(old) not in enrolled)]
    if teams != before:
        with exclusively(folder):
            rewrite(folder / _BEARERS, json.dumps(teams))
    leavers = [
        Member(id=old, entrant=name, cells=())
        for name, ids in roster.teams().items()
        for old in teams[name][len(ids) :]
    ]
    return roster.model_copy(update={"members": (*roster.members, *leavers)})
