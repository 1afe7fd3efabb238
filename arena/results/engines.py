"""An engine as a run's manifest records it."""

import hashlib
from collections.abc import Iterable
from typing import Any, Self

from pydantic import BaseModel, model_validator

from arena.processes.launch import PACKED_COMMAND
from arena.protocol.handshake import WANTS, EngineOption, Handshake

UNCHECKED = "its start-up check was not finished"  # as `excluded`, until it is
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


class StoredEngine(BaseModel, defer_build=True):
    """One version of an entrant's program."""

    name: str
    entrant: str = ""
    version: int = 1
    kind: str = ""  # of program
    added: float | None = None  # in seconds since 1970
    settings: EngineSettings = EngineSettings()
    build_log: str = ""
    # Where it is.
    folder: str = ""  # that its own files were last in
    way: str = ""  # to `folder` from the results, for when the two are moved together
    stored_copy: str = ""  # the name of its copy in the results, which then is what plays
    paths: dict[str, str] = {}  # the words of its settings that stand for another path
    # Its fingerprint. Hashes are by path from `folder`.
    files: dict[str, str] = {}  # that are part of the program
    nearby: dict[str, str] = {}  # that may be
    mentioned: list[str] = []  # those of `nearby` that its code names
    absent: list[str] | None = None  # words of its command that named no file, if that is known
    awaited: list[str] = []  # files that its code mentions, and that were not there
    copied: list[str] = []  # the files that are read from its copy
    outputs: list[str] = []  # the files that it was seen to write
    changed: list[str] = []  # those of `files` that changed while it played
    built_from: str = ""  # a hash of all that its build could read
    # Of an entry.
    handed_in: bool = False  # as one of the file's `entries`
    source: str = ""  # the name of its folder or file, for the organiser and its author alone
    commit: str | None = None
    content: str = ""  # a hash that is equal for entries with the same files
    left_out: list[str] = []  # what was not copied
    starts_builtin: str | None = None
    own_recipe: bool = True  # whether its files alone said how to build and run it
    # From its start-up check.
    identity: str = ""  # what it calls itself
    wants: tuple[str, ...] = WANTS
    declared: list[EngineOption] = []
    # Whether it plays.
    excluded: str | None = None  # why it never played
    withdrawn: bool = False
    replaced: bool = False  # by another version
    on_trial: bool = False  # it has yet to finish a game without a forfeit
    gave_way: bool = False  # to the version before it, after forfeiting all its first games
    taken_back: bool = False  # it failed, and then the last good files were handed in again

    @model_validator(mode="after")
    def _fill_in(self) -> Self:
        self.entrant = self.entrant or self.name
        if not self.kind:  # stores of formats 1 and 2 do not say
            command = tuple(self.settings.command or ())
            if self.settings.builtin:
                self.kind = "builtin"
            elif command[:-1] == PACKED_COMMAND:
                self.kind = "python"
            else:
                self.handed_in = bool(self.stored_copy or not command)
                self.kind = "entry" if self.handed_in else "command"
        return self

    @property
    def status(self) -> str:
        if self.withdrawn:
            return "withdrawn"
        return "excluded" if self.excluded else "replaced" if self.replaced else "active"

    @property
    def is_entry(self) -> bool:
        """Whether all of its copy is its program."""
        return self.kind in ("entry", "revision")

    @property
    def problem(self) -> str | None:
        """Why this version was refused, before its first game or soon after."""
        return "it forfeited all of its first games" if self.gave_way else self.excluded

    def reason(self, latest: "StoredEngine") -> str | None:
        """Why it does not play, or why `latest`, a later version, does not play in its place."""
        if self.withdrawn:
            return "it was withdrawn"
        if latest is not self and latest.problem:
            return f"{latest.name} was left out: {latest.problem}"
        return self.excluded

    def program_files(self) -> dict[str, str]:
        said = {word: self.nearby[word] for word in self.mentioned if word in self.nearby}
        return {w: digest for w, digest in (said | self.files).items() if w not in self.outputs}

    def files_in_place(self, mentioned: bool = False) -> dict[str, str]:
        """Those of its program's files that it does not read from a copy when it plays."""
        words = {*self.files, *(self.mentioned if mentioned else ())}.difference(self.copied)
        return {word: digest for word, digest in self.program_files().items() if word in words}

    def handshake(self) -> Handshake:
        options = {option.name: option for option in self.declared}
        return Handshake(self.identity, options, [], self.wants)

    def program_hash(self) -> str:
        packed = (self.settings.command or [])[-1:] if self.kind == "python" else []
        hashes = [*self.program_files().values(), *[self.stored_copy] * self.is_entry]
        return hashlib.sha256(" ".join([*packed, *sorted(hashes)]).encode()).hexdigest()

    def how_it_is_run(self) -> str:
        """Its settings, with a file's hash for each word that names one."""
        command = [self.files.get(word, word) for word in self.settings.command or ()]
        return self.settings.but(command=command, dir=None).model_dump_json()


def newest_versions(engines: Iterable[StoredEngine]) -> dict[str, StoredEngine]:
    """By entrant, the version that it last handed in and has not taken back."""
    return {engine.entrant: engine for engine in engines if not engine.taken_back}


def standing_versions(engines: list[StoredEngine]) -> dict[str, StoredEngine]:
    """By entrant, the version that stands for it: its last good one, or else its newest."""
    return newest_versions(engines) | {e.entrant: e for e in engines if not e.problem}


def lookalikes(engines: list[StoredEngine]) -> dict[str, str]:
    """By entrant, a remark for the organiser on each entry that may not be its own work."""
    entries = [e for e in standing_versions(engines).values() if e.handed_in and not e.withdrawn]
    alike: dict[str, list[str]] = {}
    for entry in entries:
        alike.setdefault(entry.content or entry.name, []).append(entry.entrant)
    remarks = {
        name: f"{', '.join(names[:-1])} and {names[-1]} handed in identical files"
        for names in alike.values()
        for name in names * (len(names) > 1)
    }
    return remarks | {
        entry.entrant: f"{entry.entrant} only starts the built-in bot {entry.starts_builtin}"
        for entry in entries
        if entry.starts_builtin
    }
