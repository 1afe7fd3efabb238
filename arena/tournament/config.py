"""The tournament file's model. The JSON Schema for editors is generated from it."""

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from arena.bots.builtin import BUILT_IN
from arena.errors import InputError, nearest
from arena.ratings.sequential import MODELS, bounds
from arena.referee.time_control import TimeControl
from arena.rules.options import is_none
from arena.tournament.document import Document, plain_key
from arena.tournament.formats import FORMATS
from arena.tournament.values import (
    Command,
    Flag,
    Lines,
    Name,
    Number,
    Seconds,
    Size,
    Text,
    Time,
    one_of,
    whole,
)

_MAY_BE_NONE = {"openings", "anchor", "cluster", "memory", "tables", "deals", "rounds", "workers"}


class _KeyedError(InputError):
    """An error that belongs to one key of the section that raises it."""

    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid")

    @classmethod
    def from_word(cls, word: str) -> dict[str, Any]:
        """What it means to give a single word in place of the section's keys."""
        raise InputError(f"must have keys such as {', '.join(list(cls.model_fields)[:4])}")

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, given: Any) -> Any:
        if isinstance(given, str):
            return cls.from_word(given)
        if not isinstance(given, dict):
            return given
        tidy = {}
        for typed, value in given.items():
            key, known = plain_key(typed), list(cls.model_fields)
            if key not in known:
                hint = nearest(key, known) or f"; the keys here are: {', '.join(known)}"
                raise _KeyedError(key, f"unknown key {typed!r:.60}{hint}")
            unset = is_none(value) or (key == "tables" and str(value).lower() == "all")
            if value is not None:  # a key without a value is left to its default
                tidy[key] = None if unset and key in _MAY_BE_NONE else value
        return tidy


class Openings(Section):
    random: Annotated[int, whole(0, 1000)] | None = Field(default=None, description="Random moves")
    file: Text | None = Field(default=None, description="A file with one line of moves per opening")

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if (self.random is None) == (self.file is None):
            raise InputError("must have either 'random' or 'file'")
        return self


class GameEntry(Section):
    game: Name
    players: Annotated[int, whole(0, 1000)] | None = None
    options: dict[str, Any] = {}
    label: Name | None = Field(
        default=None, description="Names its results; the game's id by default"
    )
    time: Time | None = None
    openings: Openings | None = None

    @classmethod
    def from_word(cls, word: str) -> dict[str, Any]:
        return {"game": word}


class EngineSettings(Section):
    builtin: Annotated[str, one_of(BUILT_IN)] | None = Field(
        default=None, json_schema_extra={"enum": [*BUILT_IN]}
    )
    command: Command | None = Field(
        default=None, description="Split as a shell would, run without one"
    )
    options: dict[str, Text | None] = Field(
        default={}, description="Values for the engine's own options"
    )
    dir: Text | None = Field(
        default=None, description="Where it runs; the file's folder by default"
    )
    env: dict[str, Text | None] = {}
    time: Time | None = Field(default=None, description="Its own time control")
    protocol: Annotated[Literal["hai", "gtp"], one_of(["hai", "gtp"])] = "hai"
    init: Lines = Field(default=[], description="GTP commands, sent once")
    restart: Flag = Field(default=False, description="A new process for each game")
    memory: Size | None = Field(
        default=None, description="A limit on resident memory, such as 512MB"
    )
    sandbox: Flag = Field(default=False, description="Confine it with bubblewrap")


class Engine(EngineSettings):
    name: Name | None = None

    @classmethod
    def from_word(cls, word: str) -> dict[str, Any]:
        return {"builtin": word.lower()} if word.lower() in BUILT_IN else {"command": word}


class SprtSettings(Section):
    elo0: Number = 0
    elo1: Number = 10
    alpha: Number = 0.05
    beta: Number = 0.05
    model: Annotated[str, one_of(MODELS)] = Field(
        default=MODELS[0], json_schema_extra={"enum": [*MODELS]}
    )

    @model_validator(mode="after")
    def _sound(self) -> Self:
        bounds(self.alpha, self.beta)
        if self.elo0 >= self.elo1:
            raise _KeyedError("elo0", "'elo0' must be below 'elo1'")
        return self


class TimeoutSettings(Section):
    start: Seconds = Field(default=30.0, gt=0, description="For the handshake")
    ready: Seconds = Field(default=30.0, gt=0, description="For setting up a game")
    stall: Seconds = Field(default=60.0, gt=0, description="For a move without a clock")


class Anchor(Section):
    engine: Name
    elo: Number = 0

    @classmethod
    def from_word(cls, word: str) -> dict[str, Any]:
        return {"engine": word}


class Tournament(Section):
    """A Hex Arena tournament."""

    _ONLY_FOR: ClassVar = {
        "rounds": "swiss",
        "sprt": "sprt",
        "tables": "round-robin",
        "tiebreak_deals": "knockout",
    }

    name: Name | None = Field(default=None, description="Results go to results/NAME")
    game: Name | None = Field(default=None, description="A game's id: see `arena games`")
    players: Annotated[int, whole(0, 1000)] = 2
    options: dict[str, Any] = Field(default={}, description="The game's options")
    games: list[GameEntry] | None = Field(
        default=None, min_length=1, description="Instead of `game`"
    )
    format: Annotated[str, one_of(FORMATS)] = Field(
        default="round-robin", json_schema_extra={"enum": [*FORMATS]}
    )
    rounds: Annotated[int, whole(1, 10_000)] | None = Field(default=None, description="Of a Swiss")
    sprt: SprtSettings = SprtSettings()
    tiebreak_deals: Annotated[int, whole(0, 10_000)] = Field(
        default=10, description="The most extra deals for a tied knockout match"
    )
    deals: Annotated[int, whole(1, 10**12)] | None = Field(
        default=None, description="Per table: 10 by default, and for an SPRT a cap"
    )
    rotate: Flag = Field(
        default=True, description="Play each deal once per rotation through the sides"
    )
    tables: Annotated[int, whole(1, 100_000)] | None = Field(
        default=None, description="Play a balanced sample of a round robin's tables"
    )
    time: Time = Field(default_factory=lambda: TimeControl(10, 0.1), description="Such as 10+0.1")
    margin: Seconds = Field(default=0.1, description="Seconds of grace")
    timeouts: TimeoutSettings = TimeoutSettings()
    openings: Openings | None = None
    seed: Text | None = Field(default=None, description="128 random bits by default")
    workers: Annotated[int, whole(1, 4096)] | None = Field(
        default=None, description="Games at once"
    )
    affinity: Flag = Field(default=False, description="Pin each worker and its engines to a core")
    anchor: Anchor | None = None
    on_broken: Annotated[Literal["refuse", "exclude"], one_of(["refuse", "exclude"])] = "refuse"
    engine_defaults: EngineSettings = EngineSettings()
    cluster: Text | None = Field(default=None, description="A Dask scheduler's address")
    engines: list[Engine] = Field(min_length=1)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if (self.game is None) == (self.games is None):
            raise _KeyedError("games", "the file must have either 'game' or 'games'")
        if self.games and self.options:
            raise _KeyedError("options", "with 'games', each game has its own 'options'")
        for key, owner in self._ONLY_FOR.items():
            given = key in self.model_fields_set and getattr(self, key) is not None
            if given and self.format != owner:
                raise _KeyedError(key, f"'{key}' is for 'format: {owner}', not {self.format}")
        return self


def validate(document: Document) -> Tournament:
    if not isinstance(document.data, dict):
        raise document.error((), "a tournament needs keys such as 'game:' and 'engines:'")
    try:
        return Tournament.model_validate(document.data)
    except ValidationError as failure:
        errors = [str(_explain(document, dict(error))) for error in failure.errors()[:10]]
        raise InputError("\n".join(errors)) from None


def _explain(document: Document, error: dict[str, Any]) -> InputError:
    where, cause = error["loc"], error.get("ctx", {}).get("error")
    key = next((part for part in reversed(where) if isinstance(part, str)), "")
    if isinstance(cause, _KeyedError):
        return document.error((*where, cause.key), str(cause))
    problem = str(cause) if cause else _PROBLEMS.get(error["type"], f"is wrong: {error['msg']}")
    joint = " " if problem.split()[0] in ("must", "is", "has", "cannot") else ": "
    return document.error(where, f"'{key}'{joint}{problem}")


_PROBLEMS = {
    "missing": "is missing",
    "list_type": "must be a list, with a '- ' before each entry",
    "too_short": "must have at least one entry",
    "dict_type": "must have keys, as in {key: value}",
    "model_type": "must have keys, as in {key: value}",
    "greater_than": "must be above 0",
}


def json_schema() -> dict[str, Any]:
    schema = Tournament.model_json_schema()
    for name in ("Engine", "GameEntry", "Anchor"):
        schema["$defs"][name]["type"] = ["object", "string"]  # these have `from_word`
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
