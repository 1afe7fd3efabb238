"""What it takes to start an engine's process."""

from dataclasses import dataclass, field
from typing import Protocol

from arena.protocol.time_control import TimeControl


@dataclass(frozen=True)
class EngineSpec:
    name: str
    command: tuple[str, ...]
    folder: str = "."
    builtin: str | None = None
    options: dict[str, str] = field(default_factory=dict)
    env: dict[str, str] = field(default_factory=dict)
    time: TimeControl | None = None
    protocol: str = "hai"
    init: tuple[str, ...] = ()
    restart: bool = False
    memory: int | None = None  # bytes
    sandbox: bool = False
    ponder: bool = False
    lookahead: bool = True
    retries: int = 0
    files: tuple[str, ...] = ()  # patterns for more files that are part of the program
    build: tuple[str, ...] = ()
    copy: str = ""  # the hash of the stored copy that `folder` is, if it is one
    handed_in: bool = False  # whether it is an entrant's, and not the organiser's own


class Surroundings(Protocol):
    """What a sandbox must know of the run, to show an engine its own files and no others."""

    @property
    def engines(self) -> dict[str, EngineSpec]: ...
    @property
    def games(self) -> set[str]: ...
    @property
    def secrets(self) -> tuple[str, ...]: ...
    @property
    def game_files(self) -> tuple[str, ...]: ...
