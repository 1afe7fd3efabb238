"""Engines as they are given on a command line or in a call, as entries of a tournament file."""

import os
import re
import shlex
from collections.abc import Iterable, Mapping
from typing import Any

from arena.bots.builtin import BUILT_IN
from arena.bots.kit import Bot
from arena.errors import InputError
from arena.identity.packing import pack
from arena.processes.launch import PACKED_COMMAND, joined
from arena.programs.names import distinct_names


def engine_item(word: str) -> dict[str, Any]:
    """From a built-in's name, a path or a command line, any of them perhaps after `NAME=`."""
    named = None if os.path.exists(word) else re.fullmatch(r"(\w[\w.+@-]*)=(.+)", word, re.S)
    name, word = ({"name": named[1]}, named[2]) if named else ({}, word)
    if word.lower() in BUILT_IN:
        return {**name, "builtin": word.lower()}
    try:
        is_path = os.sep in word and os.path.exists(word)
        whole = [word] if os.path.exists(word) else shlex.split(word)
        return {**name, "command": [str(joined("", word))] if is_path else whole}
    except ValueError as error:
        raise InputError(f"the command {word!r} cannot be split into words: {error}") from None


def _is_bot(engine: Any) -> bool:
    return isinstance(engine, Bot) or (isinstance(engine, type) and issubclass(engine, Bot))


def _entry(engine: Any) -> Any:
    if isinstance(engine, str | os.PathLike):
        return engine_item(os.fspath(engine))
    keys = dict(engine) if isinstance(engine, Mapping) else {"bot": engine}
    if "bot" not in keys:
        return engine
    if not _is_bot(bot := keys.pop("bot")):
        raise InputError(
            f"an engine is a command, a built-in's name, keys or a Bot, not {bot!r:.60}"
        )
    packed = pack(bot)
    return {
        "name": bot.name or getattr(bot, "__name__", type(bot).__name__),
        **keys,
        "command": [*PACKED_COMMAND, packed.digest],
        "bot": packed,
    }


def engine_items(engines: Mapping[str, Any] | Iterable[Any]) -> list[Any]:
    """From a list, or a mapping by name. Words that would have one name get names of their own."""
    if isinstance(engines, Mapping):
        named = {name: _entry(engine) for name, engine in engines.items()}
        return [{**e, "name": name} if isinstance(e, Mapping) else e for name, e in named.items()]
    engines = list(engines)
    entries = [_entry(engine) for engine in engines]
    unnamed = [e for e, given in zip(entries, engines) if e is not given and "name" not in e]
    taken = {entry.get("name") for entry in entries if isinstance(entry, Mapping)}
    commands = [entry.get("command") or [entry.get("builtin", "engine")] for entry in unnamed]
    for entry, stem in zip(unnamed, distinct_names(commands)):
        name, number = stem, 1
        while name in taken:
            number += 1
            name = f"{stem}-{number}"
        taken.add(name)
        entry["name"] = name
    return entries
