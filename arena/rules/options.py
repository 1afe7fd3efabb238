"""A game's options. Each reads a Python value, or the same thing as a person types it."""

import math
import re

from arena.errors import InputError

Options = dict[str, object]

_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_UNITS = {"ms": 0.001, "s": 1.0, "sec": 1.0, "m": 60.0, "min": 60.0, "h": 3600.0}
_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,3})?"


def plain_key(typed: object) -> str:
    """A key or a keyword in the one form in which we compare them: `Max-Turns` is `max_turns`."""
    return re.sub(r"[-\s_]+", "_", str(typed).strip().lower())


def is_none(value: object) -> bool:
    return value is None or (
        isinstance(value, str) and value.strip().lower() in ("none", "null", "~", "")
    )


def read_flag(value: object) -> bool | None:
    return _TRUTH.get(str(value).strip().lower())


def read_number(value: object) -> float | None:
    """A finite number, as in `-0.5` or `1e-3`, or None."""
    text = str(value).strip().lower()
    found = re.fullmatch(f"[-+]?{_NUMBER}", text.replace("_", "")) if len(text) < 50 else None
    return float(found[0]) if found and math.isfinite(float(found[0])) else None


def read_whole(value: object) -> int | None:
    """A whole number from `1000`, `1_000`, `1,000`, `1 000`, `1000.0` or `1e3`, or None."""
    text = str(value).strip()
    if re.fullmatch(r"[1-9][0-9]{0,2}([, ][0-9]{3}){1,9}", text):
        return int(re.sub("[, ]", "", text))
    found = re.fullmatch(r"([-+]?[0-9][0-9_]{0,30})(?:\.0*)?", text)
    if found:
        return int(found[1].replace("_", ""))
    number = read_number(text)
    return int(number) if number is not None and number == int(number) else None


def read_seconds(value: object) -> float | None:
    """Seconds from `0.5`, `1e-1`, `100ms`, `2 min` or `1:30`, or None if it is none of these."""
    text = str(value).strip().lower()
    clock = re.fullmatch(r"(\d{1,6}):([0-5]\d(?:\.\d+)?)", text)
    if clock:
        return int(clock[1]) * 60 + float(clock[2])
    found = re.fullmatch(f"({_NUMBER}) *(ms|s|sec|m|min|h)?", text) if len(text) < 50 else None
    if not found:
        return None
    seconds = float(found[1]) * _UNITS[found[2] or "s"]
    return seconds if math.isfinite(seconds) and seconds <= 1e7 else None


class Option:
    def __init__(self, name: str, default: object, allowed: str, meaning: str) -> None:
        self.name = name
        self.default = default
        self.allowed = allowed
        self.meaning = meaning

    def read(self, value: object) -> object:
        """The value in its JSON form. Reading that form again must give the same."""
        raise NotImplementedError

    def refuse(self, value: object) -> InputError:
        return InputError(
            f"option '{self.name}' must be {self.allowed}, not {value!r:.60}", self.name
        )


class Flag(Option):
    def __init__(self, name: str, default: bool, meaning: str) -> None:
        super().__init__(name, default, "true or false", meaning)

    def read(self, value: object) -> object:
        flag = read_flag(value)
        if flag is None:
            raise self.refuse(value)
        return flag

    def of(self, options: Options) -> bool:
        return options[self.name] is True


class Whole(Option):
    """A whole number. With a default of None it may also be `none`, which `of` gives as 0."""

    def __init__(self, name: str, default: int | None, low: int, high: int, meaning: str) -> None:
        allowed = f"a whole number from {low} to {high}" + (", or none" if default is None else "")
        super().__init__(name, default, allowed, meaning)
        self.low = low
        self.high = high

    def read(self, value: object) -> object:
        if self.default is None and is_none(value):
            return None
        number = 0 if is_none(value) else read_whole(value)
        if number is None or not self.low <= number <= self.high:
            raise self.refuse(value)
        return number

    def of(self, options: Options) -> int:
        value = options[self.name]
        return value if isinstance(value, int) else 0


class Timer(Option):
    """A game's own timer, in seconds. `Game` reads it into `timer`."""

    def __init__(self, default: int | None, meaning: str) -> None:
        super().__init__("timer", default, "a time in seconds, or none", meaning)

    def read(self, value: object) -> object:
        if is_none(value) or read_flag(value) is False:
            return None
        seconds = read_seconds(value)
        if seconds is None or seconds < 0.001:
            raise self.refuse(value)
        return int(seconds) if seconds.is_integer() else seconds


class Word(Option):
    """One lower-case word, which the game goes on to check."""

    def read(self, value: object) -> object:
        if not isinstance(value, str):
            raise self.refuse(value)
        return "".join(value.lower().split())

    def of(self, options: Options) -> str:
        return str(options[self.name])


class Choice(Word):
    def __init__(self, name: str, default: str, choices: list[str], meaning: str) -> None:
        super().__init__(name, default, "one of " + ", ".join(choices), meaning)
        self.choices = choices

    def read(self, value: object) -> object:
        word = "none" if is_none(value) else plain_key(value)
        if word not in self.choices:
            raise self.refuse(value)
        return word


class Words(Option):
    """A list of lower-case words, which the game goes on to check. Empty by default."""

    def __init__(self, name: str, allowed: str, meaning: str) -> None:
        super().__init__(name, [], allowed, meaning)

    def read(self, value: object) -> object:
        if is_none(value):
            return []
        parts = list(value) if isinstance(value, (list, tuple)) else [value]
        if not all(isinstance(part, str) for part in parts):
            raise self.refuse(value)
        return re.sub(r"[][,]", " ", " ".join(map(str, parts))).lower().split()

    def of(self, options: Options) -> list[str]:
        value = options[self.name]
        return [str(word) for word in value] if isinstance(value, list) else []
