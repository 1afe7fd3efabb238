"""Who has been an entrant, with which shelf, and which downloads have been seen.

An entrant keeps its shelf for as long as it keeps its name and one of its rows, or all of its rows
under another name. So a changed roster gives nobody another's work.
"""

import json
from collections.abc import Collection, Mapping
from pathlib import Path

from pydantic import BaseModel

from arena.contest.roster import id_key
from arena.contest.shelf import UPLOADS, Shelf
from arena.errors import ArenaError, InputError
from arena.results.files import replacing

REGISTER = Path(UPLOADS, "register.json")


class Entrant(BaseModel, defer_build=True):
    names: list[str]  # all that it has borne; the present one is the last
    ids: list[str]  # none without a roster
    shelves: tuple[str, ...]


class Sighting(BaseModel, defer_build=True):
    """A download, as it was last seen."""

    names: list[str]
    folder: str  # from the tournament file's
    contents: str  # a hash
    entrant: str  # for whom it was made


class Register(BaseModel, defer_build=True):
    entrants: list[Entrant] = []
    seen: dict[str, list[Sighting]] = {}  # by id, the latest last

    def shelves(self, folder: Path) -> dict[str, Shelf]:
        """By the entrants' names."""
        return {one.names[-1]: Shelf(folder, one.shelves) for one in self.entrants}

    def enrol(self, teams: Mapping[str, list[str]], stored: Collection[str]) -> None:
        """Take in today's entrants. A name with `stored` versions cannot pass to strangers."""
        teams = {name: sorted(map(id_key, ids)) for name, ids in teams.items()}
        bearers = {name: one for one in self.entrants for name in one.names}
        same: dict[str, Entrant] = {}
        for name, ids in teams.items():
            one = bearers.get(name)
            if one and not (ids and one.ids and {*ids}.isdisjoint(one.ids)):
                if one.names[-1] == name or one.ids == ids:
                    same[name] = one
            elif one and name in stored:
                raise InputError(
                    f"the roster gives the name {name!r} to {ids[0]}, but its versions and logs "
                    f"are those of {one.ids[0]}. Choose another name, or, if they are one team, "
                    f"keep a row for {one.ids[0]} in it"
                )
        staying = {one.shelves for one in same.values()}
        gone = [one for one in self.entrants if one.shelves not in staying]
        by_ids = {tuple(one.ids): one for one in gone if one.ids}
        for name, ids in teams.items():
            one = same.get(name) or by_ids.get(tuple(ids))
            if one is None:
                one = Entrant(names=[], ids=[], shelves=(f"{name}\n{len(self.entrants)}".lower(),))
                self.entrants.append(one)
            one.names, one.ids = [*(old for old in one.names if old != name), name], ids
            same[name] = one
        # Of two that have borne a name, the later in the list has it now.
        present = {one.shelves for one in same.values()}
        self.entrants.sort(key=lambda one: one.shelves in present)

    def save(self, folder: Path) -> None:
        with replacing(folder / REGISTER, private=True, lasting=True) as file:
            file.write(self.model_dump_json().encode())


def _of_format_3(folder: Path) -> Register:
    """Such a run has a shelf for each id, which belongs to the team that the id was last in."""
    teams, links = (folder / UPLOADS / name for name in ("teams.json", "links.json"))
    if not (teams.exists() and links.exists()):
        return Register()
    present = set(json.loads(links.read_bytes())["entrants"].values())
    entrants = [
        Entrant(
            names=[name],
            ids=sorted(map(id_key, ids)),
            shelves=tuple(one.casefold() for one in ids) if name in present else (f"{name}\n",),
        )
        for name, ids in json.loads(teams.read_bytes()).items()
    ]
    return Register(entrants=sorted(entrants, key=lambda one: one.names[0] in present))


def read_register(folder: Path) -> Register:
    try:
        if not (folder / REGISTER).exists():
            return _of_format_3(folder)
        return Register.model_validate_json((folder / REGISTER).read_bytes())
    except (OSError, ValueError) as error:
        raise ArenaError(f"cannot read {folder / REGISTER}: {error!s:.300}") from None
