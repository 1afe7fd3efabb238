"""What goes to a referee and what comes back: plain data that crosses processes and hosts."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from arena.processes.spec import EngineSpec
from arena.protocol.handshake import Handshake
from arena.protocol.time_control import TimeControl
from arena.rules.outcome import Scores

FORFEITS = ("time", "illegal", "crash", "stall", "memory", "resign")
SOURCES = {"e": "engine", "o": "opening", "s": "standin", "t": "timer"}

# Option values for one game: an engine's name, an option's name and its value.
GameOptions = tuple[tuple[str, str, str], ...]


@dataclass(frozen=True)
class LabelSpec:
    """One of a tournament's games, with its options, under the label that its results carry."""

    label: str
    game: str
    players: int
    options: dict[str, Any]
    time: TimeControl
    random_opening: int = 0


@dataclass(frozen=True)
class Timeouts:
    start: float = 30.0
    ready: float = 30.0
    stall: float = 60.0


@dataclass(frozen=True)
class Setup:
    """All that a referee needs besides its tasks. Only `engines` changes during a run."""

    engines: dict[str, EngineSpec]
    labels: dict[str, LabelSpec]
    margin: float = 0.1
    timeouts: Timeouts = Timeouts()
    log: bool = False
    secrets: tuple[str, ...] = ()  # paths that no sandboxed engine may see
    live_folder: str = ""  # where to keep a file of the game that is being played
    game_files: tuple[str, ...] = ()  # a plug-in game's code and data, for sandboxed bots to read

    @property
    def games(self) -> set[str]:
        return {spec.game for spec in self.labels.values()}


class Slot(NamedTuple):
    """A game's place in the schedule. The store takes each slot once."""

    table: int
    deal: int
    rotation: int


class Job(NamedTuple):
    slot: Slot
    label: str
    key: str  # the deal's secret
    engines: tuple[str, ...]  # by seat
    opening: str = ""
    absent: frozenset[str] = frozenset()  # engines that forfeit unplayed
    options: GameOptions = ()


class StartCheck(NamedTuple):
    """The task of starting one engine and setting it up for each game."""

    engine: str


class StartResult(NamedTuple):
    engine: str
    handshake: Handshake
    problem: str | None
    advice: str = ""  # what may go wrong, although it started


class Forfeit(NamedTuple):
    seat: int
    kind: str
    ply: int
    detail: str
    limit_s: float | None
    taken_s: float | None
    traffic: str
    stderr: str
    at_start: bool
    cpu_s: float | None = None  # used since the last question; stores of format 1 lack it


class Moves(NamedTuple):
    """A game's moves, packed as they are stored."""

    texts: str  # separated by blanks
    seats: str  # a character each, counting from "0"
    sources: str  # a key of SOURCES each
    think_ms: bytes  # a little-endian float32 each
    clock_ms: bytes  # the same: the mover's clock afterwards, or NaN
    infos: str  # a line each, or nothing if no engine sent any
    retries: bytes = b""  # a byte each for its refused answers, or nothing if no move had any


class Record(NamedTuple):
    job: Job
    ranks: list[int]
    scores: Scores
    reason: str
    think_s: list[float]
    duration_s: float
    moves: Moves
    forfeits: list[Forfeit]
    log: str
    stderr: dict[int, str] | None = None  # by seat, the end of what a losing entry wrote


class Void(NamedTuple):
    """A task that came to nothing, through no engine's fault. It is given out again."""

    task: Job | StartCheck
    cause: str
    unavailable: str = ""  # the engine whose service is down, if that is the cause


class Dropped(NamedTuple):
    """A game in which the game's own code failed. Its deal is played by nobody."""

    job: Job
    cause: str


class Fatal(NamedTuple):
    """A failure of the arena's own that trying again would not mend."""

    cause: str


Task = Job | StartCheck
Reply = Record | StartResult | Void | Dropped | Fatal
