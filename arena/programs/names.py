"""The names of engines that were given none."""

import os
import re
from collections import defaultdict
from pathlib import Path

from arena.config.model import Engine, EngineKeys
from arena.processes.launch import PYTHON

_SCRIPT = re.compile(r"\.(py|js|mjs|jar|java|sh|rb|pl|zip|tar|tgz|tar\.gz)$")


def default_name(command: list[str]) -> str:
    """The script's name if the command has one, or else the program's."""
    scripts = [word for word in command if _SCRIPT.search(word)]
    if command[0].startswith("git:"):
        return command[0]
    word = scripts[0] if scripts else os.path.abspath(command[0])
    return _SCRIPT.sub("", Path(word).name).strip("{}")


def distinct_names(commands: list[list[str]]) -> list[str]:
    """Default names, with the words that differ added to those that would be the same."""
    alike: defaultdict[str, list[list[str]]] = defaultdict(list)
    for command in commands:
        alike[default_name(command)].append(command)
    names = []
    for command in commands:
        stem = default_name(command)
        shared = set(command).intersection(*alike[stem])
        own = [word for word in command if word not in shared]
        # Of a path to the program itself, the folder is what differs.
        own = [os.path.basename(os.path.dirname(w)) if Path(w).stem == stem else w for w in own]
        names.append(
            re.sub(r"[^\w.=+]+", "-", "-".join([stem, *own]))[:60].strip("-") if own else stem
        )
    return names


def engine_names(engines: list[Engine], defaults: EngineKeys) -> list[str]:
    commands = [
        [own.entry] if own.entry else own.command or defaults.command or [PYTHON] for own in engines
    ]
    fixed = [
        own.name or own.builtin or (None if own.command or own.entry else defaults.builtin)
        for own in engines
    ]
    unnamed = iter(distinct_names([c for c, name in zip(commands, fixed) if not name]))
    return [name or next(unnamed) for name in fixed]
