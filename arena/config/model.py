"""The tournament file's model. The JSON Schema for editors is generated from it."""

import contextlib
import copy
import re
from datetime import date, datetime, time
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, WithJsonSchema, create_model, model_validator
from pydantic.json_schema import SkipJsonSchema

from arena.bots.builtin import BUILT_IN
from arena.config.document import Document
from arena.config.format_keys import FORMAT_KEYS
from arena.config.section import MAY_BE_NONE, Section, read_section
from arena.config.values import (
    Command,
    Flag,
    Lines,
    Name,
    Number,
    Script,
    Seconds,
    Size,
    Text,
    Time,
    one_of,
    whole,
)
from arena.errors import InputError
from arena.protocol.time_control import TimeControl


class Openings(Section):
    random: Annotated[int, whole(0, 1000)] | None = Field(default=None, description="Random moves")
    file: Text | None = Field(default=None, description="Lines of moves, or Hex games in SGF")
    plies: Annotated[int, whole(1, 1000)] | None = Field(
        default=None, description="Moves to take of each"
    )
    order: Annotated[str, one_of(["sequential", "random"])] = "sequential"

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if (self.random is None) == (self.file is None):
            raise InputError("must have either 'random' or 'file'")
        if self.file is None and (stray := self.model_fields_set & {"plies", "order"}):
            raise InputError(f"'{min(stray)}' is for a 'file' of openings", min(stray))
        return self


class GameItem(Section):
    word_key = "game"
    game: Text
    players: Annotated[int, whole(1, 1000)] | None = None
    options: dict[str, Any] = {}
    label: Name | None = Field(default=None, description="Names its results; the id by default")
    time: Time | None = None
    openings: Openings | None = None


class ProgramKeys(Section):
    """The keys that an entrant may set for its own program, in `bot.yaml`."""

    command: Command | None = Field(default=None, description="Split as a shell would")
    build: Script | None = Field(default=None, description="Run once for each version")
    options: dict[str, Text | None] = Field(default={}, description="The engine's own options")


class EngineKeys(ProgramKeys):
    builtin: Annotated[str, one_of(BUILT_IN)] | None = None
    dir: Text | None = Field(default=None, description="Where it runs; the file's folder")
    files: Lines = Field(default=[], description="More files that are part of the program")
    env: dict[str, Text | None] = {}
    time: Time | None = Field(default=None, description="Its own time control")
    protocol: Annotated[str, one_of(["hai", "gtp"])] = "hai"
    init: Lines = Field(default=[], description="GTP commands, sent once")
    restart: Flag = Field(default=False, description="A new process for each game")
    ponder: Flag = Field(default=False, description="It may compute during the others' turns")
    lookahead: Flag = Field(default=True, description="It may ask the arena about moves ahead")
    retries: Annotated[int, whole(0, 100)] = Field(default=0, description="After illegal moves")
    memory: Size | None = Field(default=None, description="A limit on memory, such as 512MB")
    sandbox: Flag | None = Field(default=None, description="Confine it; the default for `entries`")


class Engine(EngineKeys):
    name: Name | None = None
    entry: Text | None = Field(default=None, description="A folder, an archive or git:REVISION")
    bot: SkipJsonSchema[Any] = Field(default=None, exclude=True)  # packed, from `arena.run`
    withdrawn: Flag = Field(default=False, description="It plays no more, and its games stay")
    earlier_run: Text | None = Field(default=None, alias="from", description="A run's folder")
    top: Annotated[int, whole(1, 100_000)] | None = Field(default=None, description="With `from`")

    @classmethod
    def from_word(cls, word: str) -> dict[str, Any]:
        return {"builtin": word.lower()} if word.lower() in BUILT_IN else {"command": word}


class TimeoutSettings(Section):
    start: Seconds = Field(default=30.0, gt=0, description="For the handshake")
    ready: Seconds = Field(default=30.0, gt=0, description="For setting up a game")
    stall: Seconds = Field(default=60.0, gt=0, description="For a move without a clock")
    build: Seconds = Field(default=120.0, gt=0, description="For building an engine")


class Anchor(Section):
    word_key = "engine"
    engine: Name
    elo: Number = 0


def read_deadline(value: object) -> datetime:
    """A day alone lasts to its end, and a time without a zone is this machine's."""
    text = re.sub(r" +(?=[Z+-])", "", str(value).strip().upper().replace("UTC", "Z"))
    with contextlib.suppress(ValueError, OverflowError):
        return datetime.combine(date.fromisoformat(text), time(23, 59, 59)).astimezone()
    with contextlib.suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(text)
        return moment if moment.tzinfo else moment.astimezone()
    raise InputError(f"must be a time such as 2027-01-15T23:59:00+01:00, not {value!r:.60}")


Deadline = Annotated[datetime, BeforeValidator(read_deadline), WithJsonSchema({"type": "string"})]


class Uploads(Section):
    until: Deadline | None = Field(default=None, description="As in 2027-01-15T23:59:00+01:00")
    per_day: Annotated[int, whole(1, 100_000)] = Field(
        default=100, description="For each entrant, in any 24 hours"
    )
    max_size: Size = Field(default=50 * 2**20, description="Of one file; 50MB by default")


class RosterKeys(Section):
    """The roster's file, and the headings of its columns where they are not the usual ones."""

    word_key = "file"
    file: Text
    id: Text | None = Field(default=None, description="The heading of the ids")
    name: Lines = Field(default=[], description="The heading of the names, or several to join")
    team: Text | None = Field(default=None, description="The heading of the teams")
    until: Text | None = Field(default=None, description="The heading of each row's own deadline")


class CommonKeys(Section):
    """The keys of every format."""

    name: Name | None = Field(default=None, description="Results go to results/NAME")
    game: Text | None = Field(default=None, description="A game's id, or a Python file")
    players: Annotated[int, whole(1, 1000)] = 2
    options: dict[str, Any] = Field(default={}, description="The game's options")
    games: list[GameItem] | None = Field(
        default=None, min_length=1, description="Instead of `game`"
    )
    format: Annotated[str, one_of(FORMAT_KEYS)] = "round-robin"
    deals: Annotated[int, whole(1, 10**12)] | None = Field(
        default=None, description="Per table: 10 by default, and for an SPRT a cap"
    )
    rotate: Flag = Field(default=True, description="Play each deal from each side")
    time: Time = Field(default_factory=lambda: TimeControl(10, 0.1), description="Such as 10+0.1")
    margin: Seconds = Field(default=0.1, description="A reserve of seconds for late moves")
    timeouts: TimeoutSettings = Field(default_factory=TimeoutSettings)
    openings: Openings | None = None
    seed: Text | None = Field(default=None, description="128 random bits by default")
    workers: Annotated[int, whole(1, 4096)] | None = Field(
        default=None, description="Games at once"
    )
    affinity: Flag | None = Field(
        default=None, description="One core for each worker, or any; an equal share by default"
    )
    anchor: Anchor | None = None
    on_broken: Annotated[str, one_of(["refuse", "exclude"])] = "refuse"
    engine_defaults: EngineKeys = Field(default_factory=EngineKeys)
    cluster: Text | None = Field(default=None, description="A Dask scheduler's address")
    entries: Lines = Field(default=[], description="Such as submissions/* or in/hw3-{id}")
    roster: RosterKeys | None = Field(default=None, description="A CSV file with an `id` column")
    uploads: Uploads | None = Field(default=None, description="Hand-in by link; {} turns it on")
    engines: list[Engine] = []

    @property
    def takes_entries(self) -> bool:
        return bool(self.entries or self.roster)

    @model_validator(mode="after")
    def _safe_uploads(self) -> Self:
        if self.uploads is None:
            return self
        if self.engine_defaults.sandbox is False:
            raise InputError(
                "'uploads' cannot go with 'sandbox: false': anyone with a link could then do "
                "whatever your user can",
                "uploads",
            )
        if not self.roster:
            raise InputError("'uploads' needs a 'roster', which says who gets a link", "uploads")
        if self.format != "ladder":
            raise InputError(
                "'uploads' needs 'format: ladder', since only a ladder takes new versions. "
                f"A {self.format} can then take its entrants with 'from'",
                "uploads",
            )
        return self

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if (self.game is None) == (self.games is None):
            raise InputError("the file must have either 'game' or 'games'", "games")
        if self.games and self.options:
            raise InputError("with 'games', each game has its own 'options'", "options")
        if not (self.engines or self.takes_entries):
            raise InputError("the file must have 'engines' or 'entries'", "engines")
        sampled = "tables" not in self.model_fields_set or dict(self)["tables"]
        if self.format == "marking" and not sampled:
            raise InputError("in a marking run, 'tables' must be a number", "tables")
        given = {key for key in self.model_fields_set if getattr(self, key) is not None}
        for key in sorted(given - FORMAT_KEYS[self.format].model_fields.keys()):
            for name, owner in FORMAT_KEYS.items():
                if key in owner.model_fields:
                    raise InputError(f"'{key}' is for 'format: {name}', not {self.format}", key)
        return self


_OWN_KEYS: dict[str, Any] = {
    key: (field.annotation, copy.copy(field))
    for keys in FORMAT_KEYS.values()
    for key, field in keys.model_fields.items()
}
Tournament = create_model(
    "Tournament", __base__=CommonKeys, __doc__="A Hex Arena tournament.", **_OWN_KEYS
)


def validate(document: Document) -> CommonKeys:
    if not isinstance(document.data, dict):
        raise document.error((), "a tournament needs keys such as 'game:' and 'engines:'")
    return read_section(Tournament, document)


def json_schema() -> dict[str, Any]:
    schema = Tournament.model_json_schema()
    for section in (schema, *schema["$defs"].values()):
        for key, value in section["properties"].items():
            if key not in section.get("required", ()):
                words = ["none", "all"] if key == "tables" else ["none"] * (key in MAY_BE_NONE)
                notes = {k: value.pop(k) for k in ("title", "description", "default") if k in value}
                forms = [form for form in value.get("anyOf", [value]) if form != {"type": "null"}]
                section["properties"][key] = {**notes, "anyOf": [*forms, {"enum": [None, *words]}]}
    for name in ("Engine", "GameItem", "Anchor", "RosterKeys"):
        schema["$defs"][name]["type"] = ["object", "string"]  # these have `from_word`
    needs = [
        {"oneOf": [{"required": ["game"]}, {"required": ["games"]}]},
        {"anyOf": [{"required": [key]} for key in ("engines", "entries", "roster")]},
    ]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema, "allOf": needs}
