"""Time controls, as people write them."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from arena.errors import InputError, nearest
from arena.rules.options import is_none, plain_key, read_seconds, read_whole

_FORMS = "such as 10+0.1, 1:30+1, {move: 0.1}, {nodes: 1000} or {depth: 4}"


class TimeControl(NamedTuple):
    """Seconds for the game and per move made, or seconds, nodes and depth per move. 0 is none."""

    base: float = 0.0
    increment: float = 0.0
    move: float = 0.0
    nodes: int = 0
    depth: int = 0

    def __str__(self) -> str:
        if self.base:
            return f"{self.base:.12g}+{self.increment:.12g}"
        limits = [f"move={self.move:.12g}"] if self.move else []
        limits += [f"nodes={self.nodes}"] if self.nodes else []
        return " ".join(limits + ([f"depth={self.depth}"] if self.depth else []))


def parse_time_control(value: object) -> TimeControl:
    """
    >>> parse_time_control("1:30+100ms")
    TimeControl(base=90.0, increment=0.1, move=0.0, nodes=0, depth=0)
    """
    if isinstance(value, TimeControl):
        return value
    if isinstance(value, Mapping):
        return _per_move(value)
    text = str(value).strip().lower()
    if re.fullmatch(r"([a-z]+=[^\s,=]+[ ,]*)+", text[:100]):
        return _per_move(dict(re.findall(r"([a-z]+)=([^\s,]+)", text)))
    first, *rest = re.split(r"(?<![0-9.]e)\+", text, maxsplit=1)
    base, increment = read_seconds(first), read_seconds(rest[0]) if rest else 0.0
    if base is None or increment is None:
        raise InputError(f"{value!r:.60} is not a time control, {_FORMS}")
    if base < 0.001:
        raise InputError(f"{value!r:.60} starts the clock with less than a millisecond")
    return TimeControl(base, increment)


def _per_move(given: Mapping[object, object]) -> TimeControl:
    move, counts = 0.0, {"nodes": 0, "depth": 0}
    given = {key: value for key, value in given.items() if not is_none(value)}
    for typed, value in given.items():
        key = plain_key(typed)
        if key in ("move", "movetime"):
            move = read_seconds(value) or 0.0
            if move < 0.001:
                raise InputError(f"'move' must be a time of 1ms or more, not {value!r:.60}")
        elif key in counts:
            counts[key] = read_whole(value) or 0
            if not 0 < counts[key] < 2**62:
                raise InputError(f"'{key}' must be a whole number above 0, not {value!r:.60}")
        else:
            raise InputError(f"unknown key {typed!r:.60}{nearest(key, ['move', *counts])}")
    if not given:
        raise InputError(f"a time control is needed, {_FORMS}")
    return TimeControl(move=move, **counts)
