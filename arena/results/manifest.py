"""What a run was asked to play. It is stored as JSON, and a field with a default may be missing."""

import hashlib
import json
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, model_validator

from arena.protocol.handshake import WANTS, EngineOption, Handshake
from arena.referee.jobs import EngineSpec
from arena.referee.launch import listed_files

# Options that games have gained since format 1, with the values under which it was played.
LATER_OPTIONS: dict[str, dict[str, object]] = {
    "hexmatch": {"triple_cross": True},
    "trigahex": {"stuck_forever": False},
}


class _Model(BaseModel):
    model_config = ConfigDict(defer_build=True)


class EngineSetup(_Model):
    """An engine's keys, as the tournament file gave them. They survive a move of its folder."""

    builtin: str | None = None
    command: list[str] | None = None
    options: dict[str, str] = {}
    dir: str | None = None
    env: dict[str, str] = {}  # hashes, since the values may be keys and a store gets passed round
    time: str | None = None
    protocol: str = "hai"
    init: list[str] = []
    restart: bool = False
    memory: int | None = None
    sandbox: bool = False
    ponder: bool = False
    files: list[str] = []
    build: list[str] | None = None


class StoredEngine(_Model):
    """One version of an entrant's program."""

    name: str
    entrant: str = ""
    version: int = 1
    added: float | None = None  # in seconds since 1970
    settings: EngineSetup = EngineSetup()
    folder: str = ""  # where it last ran, unless it is a stored copy
    stored_copy: str = ""  # the hash under which an entry is kept in the results
    # SHA-256 by path: of the files that are part of the program, and of those that may be.
    files: dict[str, str] = {}
    nearby: dict[str, str] = {}
    outputs: list[str] = []  # files that it was seen to write
    changed: list[str] = []  # those of `files` that changed while it played
    built_from: str = ""  # a hash of its sources
    build_log: str = ""
    identity: str = ""  # what it calls itself
    wants: tuple[str, ...] = WANTS
    declared: list[EngineOption] = []
    excluded: str | None = None  # why it never played
    withdrawn: bool = False
    replaced: bool = False  # by a later version

    @model_validator(mode="after")
    def _name_the_entrant(self) -> Self:
        self.entrant = self.entrant or self.name
        return self

    @property
    def status(self) -> str:
        if self.withdrawn:
            return "withdrawn"
        return "excluded" if self.excluded else "replaced" if self.replaced else "active"

    def reason(self, latest: "StoredEngine") -> str | None:
        """Why it does not play, or why `latest`, a later version, does not play in its place."""
        if self.withdrawn:
            return "it was withdrawn"
        if latest is not self and latest.excluded:
            return f"{latest.name} was left out: {latest.excluded}"
        return self.excluded

    def program_files(self, spec: EngineSpec | None = None) -> dict[str, str]:
        """Those of `files` that it does not write itself, or that the spec's `files` insists on."""
        listed = listed_files(spec) if spec and self.outputs else {}
        return {
            w: digest for w, digest in self.files.items() if w not in self.outputs or w in listed
        }

    def handshake(self) -> Handshake:
        options = {option.name: option for option in self.declared}
        return Handshake(self.identity, options, [], self.wants)

    def program_hash(self) -> str:
        hashes = [self.stored_copy] if self.stored_copy else sorted(self.program_files().values())
        return hashlib.sha256(" ".join(hashes).encode()).hexdigest()


class StoredEvent(_Model):
    game: str
    players: int
    options: dict[str, Any]
    sides: list[int]
    time: str
    openings: str | None  # as they were at first: deals' ids rest on it, and a book may grow
    book: str | None = None  # the same description, of the book as it is now
    book_file: str | None = None
    shuffled: bool = False  # whether the book is taken in a random order
    source: str | None = None  # the file of a game that was named by its path
    code: str | None = None  # a hash of a plug-in game's code

    @model_validator(mode="after")
    def _fill_in_later_options(self) -> Self:
        for name, value in LATER_OPTIONS.get(self.game, {}).items():
            self.options.setdefault(name, value)
        return self

    @property
    def side_count(self) -> int:
        return max(self.sides) + 1

    def conditions(self) -> str:
        """All but the key that decides a game's luck, in the same words in every release."""
        later = LATER_OPTIONS.get(self.game, {}).items()
        options = {name: v for name, v in self.options.items() if (name, v) not in later}
        return json.dumps([self.game, self.players, options, self.openings])


class RunSettings(_Model):
    """The keys that every format has. A format's own keys are the extra fields."""

    model_config = ConfigDict(extra="allow")

    format: str
    rotate: bool
    margin: float
    timeouts: dict[str, float]
    deals: int | None
    order: list[str]  # the engines whose place in the file matters; only resuming reads it


class StoredAnchor(_Model):
    engine: str
    elo: float


class Manifest(_Model):
    """`seats.engine` is an index into `engines`, which only ever grows."""

    run_id: str
    name: str
    seed: str
    arena_version: str
    file: str | None = None  # the tournament file
    settings: RunSettings
    anchor: StoredAnchor | None
    events: dict[str, StoredEvent]
    engines: list[StoredEngine]
    finished: bool
    open: bool | None = None  # whether a writer has, or died with, games in SQLite's log
    opened: float | None = None  # when its latest sitting began
    notes: list[str]  # what a reader of the ratings must know

    def entrants(self) -> list[str]:
        """The engines that have played, or were meant to."""
        return [engine.name for engine in self.engines if not engine.excluded]

    def versions(self, name: str) -> list[StoredEngine]:
        """The engine of this name, or else all versions of the entrant of this name."""
        of_entrant = [engine for engine in self.engines if engine.entrant == name]
        return of_entrant or [engine for engine in self.engines if engine.name == name]

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)
