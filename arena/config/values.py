"""The kinds of value in a tournament file, each read from text as a person means it."""

import numbers
import os
import re
import shlex
from collections.abc import Callable, Iterable
from typing import Annotated, Any

from pydantic import BeforeValidator, PlainValidator, WithJsonSchema

from arena.errors import InputError, nearest
from arena.protocol.time_control import TimeControl, parse_time_control
from arena.rules.options import plain_key, read_flag, read_number, read_seconds, read_whole

MAX_NAME = 100
_BYTES = {"k": 2**10, "m": 2**20, "g": 2**30, "t": 2**40}


def _refuse(allowed: str, value: object) -> InputError:
    return InputError(f"must be {allowed}, not {value!r:.60}")


class _Reads:
    """An annotation that reads a value, and tells the JSON Schema what it takes."""

    def __init__(self, read: Callable[[object], Any], schema: dict[str, Any]) -> None:
        self.read = read
        self.schema = schema

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        return BeforeValidator(self.read).__get_pydantic_core_schema__(source, handler)

    def __get_pydantic_json_schema__(self, schema: Any, handler: Any) -> dict[str, Any]:
        return dict(self.schema)


def whole(low: int, high: int) -> _Reads:
    def read(value: object) -> int:
        number = read_whole(value)
        if number is None or not low <= number <= high:
            raise _refuse(f"a whole number from {low} to {high:,}", value)
        return number

    digits = "^0*[1-9][0-9_, .eE+]*$" if low else "^[0-9][0-9_, .eE+]*$"
    schema = {"type": ["integer", "string"], "minimum": low, "maximum": high, "pattern": digits}
    return _Reads(read, schema)


def one_of(words: Iterable[str]) -> _Reads:
    known = {plain_key(word).replace("_", ""): word for word in words}

    def read(value: object) -> str:
        typed = plain_key(value).replace("normalised", "normalized")
        word = known.get(typed.replace("_", ""))
        if word is None:
            error = _refuse(f"one of {', '.join(known.values())}", value)
            raise InputError(f"{error}{nearest(typed, list(known.values()))}")
        return word

    any_case = ["[-_ ]*".join(f"[{c}{c.upper()}]" for c in word) for word in known]
    spelt = {"type": "string", "pattern": f"^({'|'.join(any_case)})$"}
    return _Reads(read, {"anyOf": [{"enum": list(known.values())}, spelt]})


def _reader(read: Callable[[object], Any], allowed: str) -> Callable[[object], Any]:
    def strict(value: object) -> Any:
        result = read(value)
        if result is None:
            raise _refuse(allowed, value)
        return result

    return strict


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


def _schema(*types: str, **more: object) -> WithJsonSchema:
    return WithJsonSchema({"type": list(types), **more})


_SCALAR = ("string", "number", "boolean")
Flag = Annotated[
    bool,
    BeforeValidator(_reader(read_flag, "true or false")),
    WithJsonSchema({"enum": [True, False, "true", "false", "yes", "no", "on", "off"]}),
]
Number = Annotated[
    float,
    BeforeValidator(_reader(read_number, "a number")),
    _schema("number", "string", pattern="^[-+]?[0-9.]"),
]
Text = Annotated[str, BeforeValidator(_reader(_text, "text")), _schema(*_SCALAR)]
Name = Annotated[
    str, BeforeValidator(_reader(_name, f"1 to {MAX_NAME} characters")), _schema(*_SCALAR)
]
Seconds = Annotated[
    float,
    BeforeValidator(_reader(read_seconds, "a time, such as 0.5 or 100ms")),
    _schema("number", "string", minimum=0, pattern="^[0-9.]"),
]
Size = Annotated[
    int,
    BeforeValidator(_reader(_size, "a size, such as 512MB")),
    _schema("string", pattern="^[0-9.]+ *[kmgtKMGT]"),
]
Lines = Annotated[
    list[str],
    BeforeValidator(_reader(_lines, "a line, or a list of lines")),
    _schema("string", "array"),
]
Command = Annotated[
    list[str],
    BeforeValidator(_reader(_command, "a command line, or a list of its words")),
    _schema("string", "array"),
]
Script = Annotated[
    list[str],
    BeforeValidator(_reader(_script, "a command line, or a list of its words")),
    _schema("string", "array"),
]
_MOVE_TIME = {"type": ["number", "string"], "minimum": 0.001}
_COUNT = {"type": ["integer", "string"], "minimum": 1}
Time = Annotated[
    TimeControl,
    PlainValidator(parse_time_control),
    _schema(
        "string",
        "number",
        "object",
        minimum=0.001,
        pattern="^([0-9.]|[a-z]+=)",
        minProperties=1,
        properties={
            **dict.fromkeys(("move", "movetime"), _MOVE_TIME),
            **dict.fromkeys(("nodes", "depth"), _COUNT),
        },
        additionalProperties=False,
    ),
]
