"""What an engine declares between `hai` and `haiok`."""

import re
from dataclasses import dataclass, field

from arena.errors import InputError, nearest
from arena.rules.options import read_flag, read_whole

PROTOCOL_VERSION = 1
WANTS = ("moves", "view", "legal")
MAX_OPTIONS = 500


@dataclass
class EngineOption:
    name: str
    kind: str
    low: int | None = None
    high: int | None = None
    choices: list[str] = field(default_factory=list)
    default: str = ""

    def setting(self, value: str) -> str:
        """The `setoption` line for a value, or an `InputError` if the engine would not take it."""
        word = self._spell(value)
        return f"setoption name {self.name}{'' if self.kind == 'button' else f' value {word}'}\n"

    def _spell(self, value: str) -> str:
        if self.kind == "spin":
            number = read_whole(value)
            low, high = self.low, self.high
            if number is not None and (low is None or low <= number):  # noqa: SIM102
                if high is None or number <= high:
                    return str(number)
            allowed = "a whole number"
            allowed += "" if low is None else f" from {low}"
            allowed += "" if high is None else f" to {high}"
        elif self.kind == "check":
            flag = read_flag(value)
            if flag is not None:
                return str(flag).lower()
            allowed = "true or false"
        elif self.kind == "combo":
            for choice in self.choices:
                if choice.lower() == value.lower():
                    return choice
            allowed = "one of " + ", ".join(self.choices)
        elif "\n" in value or "\r" in value:
            allowed = "a single line"
        else:
            return value
        raise InputError(f"option '{self.name}' must be {allowed}, not {value!r:.60}")


def parse_option(line: str) -> EngineOption | None:
    found = re.fullmatch(r"option name (.+?) type (\S+)(.*)", " ".join(line.split()), re.I)
    if not found:
        return None
    option = EngineOption(found[1], found[2].lower())
    parts = re.split(r" (default|min|max|var)(?= |$)", found[3])
    for key, value in zip(parts[1::2], parts[2::2]):
        if key == "default":
            option.default = value.strip()
        elif key == "var":
            option.choices.append(value.strip())
        elif key == "min":
            option.low = read_whole(value)
        else:
            option.high = read_whole(value)
    return option


@dataclass
class Handshake:
    name: str = ""
    options: dict[str, EngineOption] = field(default_factory=dict)
    games: list[str] = field(default_factory=list)  # none means all
    wants: tuple[str, ...] = WANTS

    def take(self, line: str) -> bool:
        """Take in one of the engine's lines. Returns whether it was the last."""
        word, *rest = line.lower().split() or [""]
        if word == "id" and rest[:1] == ["name"]:
            self.name = " ".join(line.split()[2:])[:200]
        elif word == "games":
            self.games = [] if "all" in rest else rest
        elif word == "wants":
            self.wants = tuple(want for want in WANTS if want in rest)
        elif word == "option" and len(self.options) < MAX_OPTIONS:
            option = parse_option(line)
            if option:
                self.options[_plain(option.name)] = option
        return word == "haiok"

    def settings(self, values: dict[str, str]) -> str:
        """The `setoption` lines for these values."""
        lines = []
        for name, value in values.items():
            option = self.options.get(_plain(name))
            if option is None:
                known = [option.name for option in self.options.values()]
                raise InputError(
                    f"it has no option {name!r:.60}{nearest(name, known)}; "
                    f"its options are: {', '.join(known) or 'none'}"
                )
            lines.append(option.setting(value))
        return "".join(lines)


def _plain(name: str) -> str:
    return re.sub(r"[-\s_]+", "_", name.strip().lower())
