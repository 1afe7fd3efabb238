"""The kinds of value in a tournament file, each read from text as a person means it."""

import math
import re
import shlex
from collections.abc import Callable, Iterable
from typing import Annotated, Any

from pydantic import BeforeValidator, PlainValidator, WithJsonSchema

from arena.errors import InputError, nearest
from arena.referee.time_control import TimeControl, parse_time_control
from arena.rules.options import read_flag, read_seconds, read_whole

MAX_NAME = 100
_BYTES = {"k": 2**10, "m": 2**20, "g": 2**30, "t": 2**40}


def _refuse(allowed: str, value: object) -> InputError:
    return InputError(f"must be {allowed}, not {value!r:.60}")


def whole(low: int, high: int) -> BeforeValidator:
    def read(value: object) -> int:
        text = str(value).strip()
        if re.fullmatch(r"\d{1,3}([, ]\d{3})+", text):
            text = re.sub("[, ]", "", text)
        elif re.fullmatch(r"\d(\.\d{1,9})?[eE]\+?\d\d?", text):
            text = f"{float(text):f}"
        number = read_whole(text)
        if number is None or not low <= number <= high:
            raise _refuse(f"a whole number from {low} to {high:,}", value)
        return number

    return BeforeValidator(read)


def one_of(words: Iterable[str]) -> BeforeValidator:
    known = {re.sub("[^a-z0-9]", "", word): word for word in words}

    def read(value: object) -> str:
        typed = str(value).lower().replace("normalised", "normalized")
        word = known.get(re.sub(r"[-_\s]", "", typed))
        if word is None:
            error = _refuse(f"one of {', '.join(known.values())}", value)
            raise InputError(f"{error}{nearest(typed, list(known.values()))}")
        return word

    return BeforeValidator(read)


def _reader(read: Callable[[object], Any], allowed: str) -> Callable[[object], Any]:
    def strict(value: object) -> Any:
        result = read(value)
        if result is None:
            raise _refuse(allowed, value)
        return result

    return strict


def _text(value: object) -> str | None:
    return str(value) if isinstance(value, (str, int, float)) else None


def _name(value: object) -> str | None:
    text = (_text(value) or "").strip()
    return text if 0 < len(text) <= MAX_NAME else None


def _number(value: object) -> float | None:
    try:
        number = float(str(value))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _size(value: object) -> int | None:
    found = re.fullmatch(r"(\d{1,9}(?:\.\d{1,9})?) *([kmgt])i?b?", str(value).strip().lower())
    return (int(float(found[1]) * _BYTES[found[2]]) or None) if found else None


def _lines(value: object) -> list[str] | None:
    parts = [_text(part) for part in (value if isinstance(value, list) else [value])]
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
    if not isinstance(value, list) or not value or not value[0]:
        return None
    words = ["{python}" if word == {"python": None} else _text(word) for word in value]
    return None if None in words else [str(word) for word in words]


def _schema(*types: str, **more: object) -> WithJsonSchema:
    return WithJsonSchema({"type": list(types), **more})


_SCALAR = ("string", "number", "boolean")
Flag = Annotated[bool, BeforeValidator(_reader(read_flag, "true or false"))]
Number = Annotated[float, BeforeValidator(_reader(_number, "a number"))]
Text = Annotated[str, BeforeValidator(_reader(_text, "text")), _schema(*_SCALAR)]
Name = Annotated[
    str, BeforeValidator(_reader(_name, f"1 to {MAX_NAME} characters")), _schema(*_SCALAR)
]
Seconds = Annotated[
    float,
    BeforeValidator(_reader(read_seconds, "a time, such as 0.5 or 100ms")),
    _schema("number", "string"),
]
Size = Annotated[int, BeforeValidator(_reader(_size, "a size, such as 512MB")), _schema("string")]
Lines = Annotated[
    list[str], BeforeValidator(_reader(_lines, "a list of commands")), _schema("string", "array")
]
Command = Annotated[
    list[str],
    BeforeValidator(_reader(_command, "a command line, or a list of its words")),
    _schema("string", "array"),
]
Time = Annotated[
    TimeControl,
    PlainValidator(parse_time_control),
    _schema(
        "string",
        "number",
        "object",
        properties={"move": {"type": ["number", "string"]}, "nodes": {"type": "integer"}},
        additionalProperties=False,
    ),
]
