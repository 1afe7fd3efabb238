"""An engine as a run's manifest records it."""

import hashlib
from collections.abc import Iterable
from typing import Any, Literal, Self

from pydantic import BaseModel, Field

from arena.protocol.handshake import WANTS, EngineOption, Handshake
from arena.results.fingerprint import Fingerprint

UNCHECKED = "its start-up check was not finished"  # as a `problem`, until it is
GAVE_WAY = "it forfeited all of its first games"  # as the `problem` of a version that has played
ORGANISERS_KEYS = {"memory", "sandbox"}  # they guard the machine, and are no part of a program


class EngineSettings(BaseModel, frozen=True, defer_build=True):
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
    lookahead: bool = True
    retries: int = 0
    files: list[str] = []
    build: list[str] | None = None

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


class HandIn(BaseModel, defer_build=True):
    """The facts of a hand-in. Times are in seconds since 1970."""

    arrived: float | None = None  # on the shelf; stores of format 1 and 2 may not know
    dated: float | None = None  # by the course's system, if that says
    marked_late: bool = False  # by the course's system
    deadline: float | None = None  # its entrant's
    uploaded: bool = False  # by a link, so that the organiser has never seen it
    borrows: str | None = None  # where it mentions the arena's own bots, once that was looked for
    passed_over: str | None = None  # why the run that it was taken from refused a later one

    @property
    def late(self) -> bool:
        return self.marked_late or bool(self.dated and self.deadline and self.dated > self.deadline)


class StoredEngine(BaseModel, defer_build=True):
    """One version of an entrant's program."""

    name: str
    entrant: str
    version: int = 1
    kind: str  # of program
    added: float | None = None  # in seconds since 1970
    offered: float = 0  # when this program was last given; its entrant may come back to it
    settings: EngineSettings = EngineSettings()
    fingerprint: Fingerprint = Field(default_factory=Fingerprint)
    hand_in: HandIn | None = None  # unless the tournament file lists it
    # The store keeps it apart, since it is long. `Reader.build_log` reads it back.
    build_log: str = Field(default="", exclude=True)

    # Where it is.
    folder: str = ""  # that its own files were last in
    way: str = ""  # to `folder` from the results, for when the two are moved together
    stored_copy: str = ""  # the name of its copy in the results, which then is what plays
    paths: dict[str, str] = {}  # the words of its settings that stand for another path

    # Of an entry.
    source: str = ""  # the name of its folder or file, for the organiser and its author alone
    commit: str | None = None
    left_out: list[str] = []  # what was not copied
    own_recipe: bool = True  # whether its files alone said how to build and run it

    # From its start-up check.
    identity: str = ""  # what it calls itself
    wants: tuple[str, ...] = WANTS
    declared: list[EngineOption] = []

    # Whether it plays. In a run, `Field.touch` alone sets the status.
    status: Literal["active", "replaced", "excluded", "withdrawn"] = "active"
    problem: str | None = None  # why it was refused, before its first game or soon after
    first_forfeits: int | None = None  # None once it has finished a game without a forfeit

    @property
    def excluded(self) -> str | None:
        """Why it never played."""
        return None if self.problem == GAVE_WAY else self.problem

    @property
    def withdrawn(self) -> bool:
        return self.status == "withdrawn"

    @property
    def replaced(self) -> bool:
        return self.status == "replaced"

    @property
    def is_entry(self) -> bool:
        """Whether its program is all of its stored copy, and not only some files in a folder."""
        return self.kind in ("entry", "revision")

    def reason(self, latest: "StoredEngine") -> str | None:
        """Why it does not play, or why `latest`, a later version, does not play in its place."""
        if self.withdrawn:
            return "it was withdrawn"
        if latest is not self and latest.problem:
            return f"{latest.name} was left out: {latest.problem}"
        return self.excluded

    def files_in_place(self) -> dict[str, str]:
        return self.fingerprint.files_in_place()

    def handshake(self) -> Handshake:
        options = {option.name: option for option in self.declared}
        return Handshake(self.identity, options, [], self.wants)

    def program_hash(self) -> str:
        packed = (self.settings.command or [])[-1:] if self.kind == "python" else []
        hashes = [*self.fingerprint.program_files().values(), *[self.stored_copy] * self.is_entry]
        return hashlib.sha256(" ".join([*packed, *sorted(hashes)]).encode()).hexdigest()

    def how_it_is_run(self) -> str:
        """Its settings, with a file's hash for each word that names one."""
        command = [self.fingerprint.files.get(word, word) for word in self.settings.command or ()]
        return self.settings.but(command=command, dir=None).model_dump_json()


def newest_versions(engines: Iterable[StoredEngine]) -> dict[str, StoredEngine]:
    """By entrant, the version that it last handed in."""
    newest: dict[str, StoredEngine] = {}
    for engine in engines:
        if engine.offered >= newest.get(engine.entrant, engine).offered:
            newest[engine.entrant] = engine
    return newest


def standing_versions(engines: list[StoredEngine]) -> dict[str, StoredEngine]:
    """By entrant, the version that stands for it: its last good one, or else its newest."""
    return newest_versions(engines) | {e.entrant: e for e in engines if not e.problem}
