"""Each entrant's private link, and the terms on which it takes a hand-in.

They lie beside the uploads and not in the store, so they hold before a run has begun, while none is
running, and after `--fresh`, and a store can be passed round without them.
"""

import contextlib
import secrets
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from pydantic import BaseModel, ValidationError, field_validator

from arena.contest.roster import id_key
from arena.contest.shelf import UPLOADS, exclusively
from arena.errors import ArenaError, InputError, unknown
from arena.results.files import replacing
from arena.results.roster import Roster

LINKS = Path(UPLOADS, "links.json")
TEAM_PATH = "/team/"


class Terms(BaseModel, defer_build=True):
    until: datetime | None
    per_day: int
    max_size: int


class Links(BaseModel, defer_build=True):
    entrants: dict[str, str] = {}  # by id, for the roster as it is now
    tokens: dict[str, str] = {}  # by `id_key`; one that leaves and comes back keeps it
    terms: Terms | None = None  # None if they only show feedback
    deadlines: dict[str, float] = {}  # by entrant, with the roster's extensions
    withdrawn: list[str] = []
    watched: bool = False  # whether the latest run takes hand-ins in as they come

    @field_validator("tokens")
    @classmethod
    def _by_key(cls, tokens: dict[str, str]) -> dict[str, str]:
        return {id_key(member): token for member, token in tokens.items()}

    def token(self, member: str) -> str:
        return self.tokens[id_key(member)]

    def terms_for(self, entrant: str) -> Terms | None:
        if not (self.terms and entrant in self.deadlines):
            return self.terms
        zone = self.terms.until.tzinfo if self.terms.until else None
        until = datetime.fromtimestamp(self.deadlines[entrant]).astimezone(zone)
        return self.terms.model_copy(update={"until": until})


def _new_token() -> str:
    return secrets.token_hex(16)


def read_links(folder: Path) -> Links:
    try:
        return Links.model_validate_json((folder / LINKS).read_bytes())
    except FileNotFoundError:
        raise InputError(
            f"{folder} has no links: give the tournament file a 'roster', and run it"
        ) from None
    except OSError as error:
        raise InputError(f"cannot read {folder / LINKS}: {error.strerror}") from None
    except ValidationError:
        raise InputError(
            f"{folder / LINKS} is damaged: put a copy back, or remove it to make new links"
        ) from None


@contextlib.contextmanager
def _changing(folder: Path) -> Iterator[Links]:
    try:
        with exclusively(folder):
            links = read_links(folder) if (folder / LINKS).exists() else Links()
            yield links
            with replacing(folder / LINKS, private=True, lasting=True) as file:
                file.write(links.model_dump_json(indent=1).encode())
    except OSError as error:
        raise ArenaError(f"cannot write to {folder / LINKS}: {error.strerror}") from None


def open_links(
    folder: Path, roster: Roster | None, terms: Terms | None, withdrawn: list[str], watched: bool
) -> None:
    """From now on, the links of this roster work, and no others."""
    if roster is None and not (folder / LINKS).exists():
        return
    with _changing(folder) as links:
        links.entrants = {m.id: m.entrant for m in (roster.members if roster else ())}
        links.terms, links.withdrawn, links.watched = terms, withdrawn, watched
        usual = terms.until.timestamp() if terms and terms.until else None
        links.deadlines = roster.deadlines(usual) if roster else {}
        for member in links.entrants:
            links.tokens.setdefault(id_key(member), _new_token())


def _members(entrants: dict[str, str], who: str) -> list[str]:
    """The row with this id, or else those with this name."""
    wanted = who.strip().casefold()
    members = [member for member in entrants if member.casefold() == wanted]
    members = members or [member for member, name in entrants.items() if name.casefold() == wanted]
    if not members:
        raise unknown("id or name", who, list(dict.fromkeys([*entrants, *entrants.values()])))
    return members


def replace_links(folder: Path, people: list[str]) -> list[str]:
    """Their old links stop working at once. Returns their ids."""
    entrants = read_links(folder).entrants
    members = [member for who in people for member in _members(entrants, who)]
    with _changing(folder) as links:
        links.tokens |= {id_key(member): _new_token() for member in members}
    return members
