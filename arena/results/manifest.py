"""What a run was asked to play. It is stored as JSON, and each engine in a row of its own."""

import hashlib
import json
from typing import Any, Self

from pydantic import BaseModel, Field

from arena.results.engines import StoredEngine
from arena.results.roster import Roster

# Options that games have gained since format 1, with the values under which it was played.
LATER_OPTIONS: dict[str, dict[str, object]] = {
    "hexmatch": {"triple_cross": True},
    "trigahex": {"stuck_forever": False},
}


class StoredOpenings(BaseModel, frozen=True, defer_build=True):
    """Either so many random moves, or a book of so many lines."""

    random: int = 0
    lines: int = 0
    digest: str = ""

    @classmethod
    def of_book(cls, book: list[str]) -> Self:
        return cls(
            lines=len(book), digest=hashlib.sha256("\n".join(book).encode()).hexdigest()[:16]
        )

    def __str__(self) -> str:
        """Deals' ids rest on these very words."""
        return (
            f"{self.lines} lines ({self.digest})" if self.lines else f"{self.random} random moves"
        )


class StoredLabel(BaseModel, defer_build=True):
    game: str
    players: int
    options: dict[str, Any]
    sides: list[int]
    time: str
    openings: StoredOpenings | None  # as at first: deals' ids rest on it, and a book may grow
    book: StoredOpenings | None = None  # as it is now
    book_file: str | None = None
    shuffled: bool = False  # whether the book is taken in a random order
    source: str | None = None  # the file of a game that was named by its path
    code: str | None = None  # a hash of a plug-in game's code
    payoffs: tuple[float, float] | None = None  # the lowest and highest score, if it is the aim
    chance: bool = False  # whether deals differ in their luck, so that none repeats another

    @property
    def side_count(self) -> int:
        return max(self.sides) + 1

    def conditions(self) -> str:
        """All but the key that decides a game's luck, in the same words in every release."""
        later = LATER_OPTIONS.get(self.game, {}).items()
        options = {name: v for name, v in self.options.items() if (name, v) not in later}
        return json.dumps([self.game, self.players, options, self.openings and str(self.openings)])


class RunSettings(BaseModel, extra="allow", defer_build=True):
    """The keys that every format has. A format's own keys are the extra fields."""

    format: str
    rotate: bool
    margin: float
    timeouts: dict[str, float]
    deals: int | None
    order: list[str]  # the engines whose place in the file matters; only resuming reads it


class StoredAnchor(BaseModel, defer_build=True):
    engine: str
    elo: float


class GameFile(BaseModel, defer_build=True):
    hash: str | None  # in format 3, which kept no copy
    relative: str  # the way to its copy from the results; in format 3, to the file itself


class Manifest(BaseModel, defer_build=True):
    """`seats.engine` is an index into `engines`, which only ever grows."""

    run_id: str
    name: str
    seed: str
    arena_version: str
    file: str | None = None  # the tournament file
    settings: RunSettings
    anchor: StoredAnchor | None
    labels: dict[str, StoredLabel] = Field(alias="events")  # as `run.manifest` calls them
    game_files: dict[str, GameFile] = {}  # by game, for those that were named by their path
    engines: list[StoredEngine]
    roster: Roster | None = None  # the class list, which is for the organiser alone
    revision: int = 0  # it goes up whenever `engines` changes
    finished: bool
    mixed: bool = False  # whether two programs played under one name, so that no verdict holds
    open: bool | None = None  # whether a writer has, or died with, games in SQLite's log
    opened: float | None = None  # when its latest sitting began
    notes: list[str]  # what a reader of the ratings must know

    @property
    def has_payoffs(self) -> bool:
        return any(spec.payoffs for spec in self.labels.values())

    def admitted(self) -> list[str]:
        """The names of the engines that have played, or were meant to."""
        return [engine.name for engine in self.engines if not engine.excluded]

    def versions(self, name: str) -> list[StoredEngine]:
        """The engine of this name, or else all versions of the entrant of this name."""
        of_entrant = [engine for engine in self.engines if engine.entrant == name]
        return of_entrant or [engine for engine in self.engines if engine.name == name]

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)
