"""The kinds of value in a tournament file, each read from text as a person means it."""

import numbers
import os
import re
import shlex
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BeforeValidator, PlainValidator, WithJsonSchema

from arena.errors import InputError, nearest
from arena.protocol.time_control import TimeControl, parse_time_control
from arena.rules.options import plain_key, read_flag, read_number, read_seconds, read_whole

MAX_NAME = 100
_BYTES = {"k": 2**10, "m": 2**20, "g": 2**30, "t": 2**40}


@dataclass(frozen=True, eq=False)
class _Reads:
    """An annotation that reads a value, and tells the JSON Schema what it takes."""

    read: Callable[[object], Any]  # it gives None for a value that is not allowed
    allowed: str
    schema: dict[str, Any]
    hint: Callable[[object], str] = lambda value: ""

    def _strictly(self, value: object) -> Any:
        if (result := self.read(value)) is None:
            raise InputError(f"must be {self.allowed}, not {value!r:.60}{self.hint(value)}")
        return result

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        return BeforeValidator(self._strictly).__get_pydantic_core_schema__(source, handler)

    def __get_pydantic_json_schema__(self, schema: Any, handler: Any) -> dict[str, Any]:
        return dict(self.schema)


def whole(low: int, high: int) -> _Reads:
    def read(value: object) -> int | None:
        number = read_whole(value)
        return number if number is not None and low <= number <= high else None

    digits = "^0*[1-9][0-9_, .eE+]*$" if low else "^[0-9][0-9_, .eE+]*$"
    schema = {"type": ["integer", "string"], "minimum": low, "maximum": high, "pattern": digits}
    return _Reads(read, f"a whole number from {low} to {high:,}", schema)


def one_of(words: Iterable[str]) -> _Reads:
    known = {plain_key(word).replace("_", ""): word for word in words}

    def typed(value: object) -> str:
        return plain_key(value).replace("normalised", "normalized")

    any_case = ["[-_ ]*".join(f"[{c}{c.upper()}]" for c in word) for word in known]
    spelt = {"type": "string", "pattern": f"^({'|'.join(any_case)})$"}
    return _Reads(
        lambda value: known.get(typed(value).replace("_", "")),
        f"one of {', '.join(known.values())}",
        {"anyOf": [{"enum": list(known.values())}, spelt]},
        lambda value: nearest(typed(value), list(known.values())),
    )


def _text(value: object) -> str | None:
    return str(value) if isinstance(value, (str, numbers.Real, os.PathLike)) else None


def _name(value: object) -> str | None:
    text = (_text(value) or "").strip()
    return text if 0 < len(text) <= MAX_NAME else None


def _size(value: object) -> int | None:
    found = re.fullmatch(r"(\d{1,9}(?:\.\d{1,9})?) *([kmgt])i?b?", str(value).strip().lower())
    return (int(float(found[1]) * _BYTES[found[2]]) or None) if found else None


def _lines(value: object) -> list[str] | None:
    parts = [_text(part) for part in (value if isinstance(value, (list, tuple)) else [value])]
    if None in parts:
        return None
    return [line.strip() for part in parts for line in str(part).splitlines() if line.strip()]


def _command(value: object) -> list[str] | None:
    if isinstance(value, str):
        try:
            value = shlex.split(value)
        except ValueError as error:
            raise InputError(f"cannot be split into words: {str(error).lower()}") from None
        shell_only = {"|", "||", "&&", ">", ">>", "<", "2>", "2>&1", "&"}.intersection(value)
        if shell_only:
            raise InputError(f"has '{min(shell_only)}', which needs a shell: use sh -c '...'")
    if not isinstance(value, (list, tuple)) or not value or not value[0]:
        return None
    words = ["{python}" if word == {"python": None} else _text(word) for word in value]
    return None if None in words else [str(word) for word in words]


def _script(value: object) -> list[str] | None:
    """A command, which is given to a shell if it needs one."""
    if isinstance(value, str) and re.search(r"[|&;<>*?$`\n]|^\w+=", value.strip()):
        return ["sh", "-c", value.strip()]
    return _command(value)


_FLAG = {"enum": [True, False, "true", "false", "yes", "no", "on", "off"]}
_NUMBER = {"type": ["number", "string"], "pattern": "^[-+]?[0-9.]"}
_SECONDS = {"type": ["number", "string"], "minimum": 0, "pattern": "^[0-9.]"}
_SIZE = {"type": ["string"], "pattern": "^[0-9.]+ *[kmgtKMGT]"}
_SCALAR = {"type": ["string", "number", "boolean"]}
_WORDS = {"type": ["string", "array"]}
_TIME = {
    "type": ["string", "number", "object"],
    "minimum": 0.001,
    "pattern": "^([0-9.]|[a-z]+=)",
    "minProperties": 1,
    "properties": {
        **{key: {"type": ["number", "string"], "minimum": 0.001} for key in ("move", "movetime")},
        **{key: {"type": ["integer", "string"], "minimum": 1} for key in ("nodes", "depth")},
    },
    "additionalProperties": False,
}

Flag = Annotated[bool, _Reads(read_flag, "true or false", _FLAG)]
Number = Annotated[float, _Reads(read_number, "a number", _NUMBER)]
Text = Annotated[str, _Reads(_text, "text", _SCALAR)]
Name = Annotated[str, _Reads(_name, f"1 to {MAX_NAME} characters", _SCALAR)]
Seconds = Annotated[float, _Reads(read_seconds, "a time, such as 0.5 or 100ms", _SECONDS)]
Size = Annotated[int, _Reads(_size, "a size, such as 512MB", _SIZE)]
Lines = Annotated[list[str], _Reads(_lines, "a line, or a list of lines", _WORDS)]
Command = Annotated[list[str], _Reads(_command, "a command line, or a list of its words", _WORDS)]
Script = Annotated[list[str], _Reads(_script, "a command line, or a list of its words", _WORDS)]
Time = Annotated[TimeControl, PlainValidator(parse_time_control), WithJsonSchema(_TIME)]
