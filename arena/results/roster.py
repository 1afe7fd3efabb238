"""A class, as a run's manifest records it. Only the organiser may see any of it."""

from pydantic import BaseModel


class Member(BaseModel, frozen=True, defer_build=True):
    """A row of the roster."""

    id: str
    entrant: str  # its team, or else its name, or else its id
    cells: tuple[str, ...]  # one for each column
    until: float | None = None  # its own deadline, in seconds since 1970


class Roster(BaseModel, frozen=True, defer_build=True):
    columns: tuple[str, ...]
    members: tuple[Member, ...]
    notes: tuple[str, ...] = ()  # such as the files that match nobody
    no_program: dict[str, str] = {}  # by entrant, what came from one that handed in no program

    def teams(self) -> dict[str, list[str]]:
        """Each entrant's ids."""
        teams: dict[str, list[str]] = {}
        for member in self.members:
            teams.setdefault(member.entrant, []).append(member.id)
        return teams

    def deadlines(self, usual: float | None) -> dict[str, float]:
        """By entrant, the latest of its rows' deadlines. A row without one has the `usual`."""
        deadlines: dict[str, float] = {}
        for member in self.members:
            if until := member.until or usual:
                deadlines[member.entrant] = max(until, deadlines.get(member.entrant, until))
        return deadlines
