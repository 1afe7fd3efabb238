"""What the process of a `Bot` from `arena.run` needs. `arena.identity.packing` pickles the bot."""

import contextlib
import functools
import os
import pickle
import sys
from typing import Any

from arena.bots.kit import PACKED_FILE


def _cached(function: Any, size: int | None, typed: bool) -> Any:
    """Stored pickles call this by its name."""
    return functools.lru_cache(size, typed)(function)


def unpack() -> Any:
    """In the bot's own process. It gets the folder and the modules that its author had."""
    with open(PACKED_FILE, "rb") as file:
        folder, path = pickle.load(file)
        sys.path[:] = dict.fromkeys([*map(os.path.abspath, path), *sys.path])
        with contextlib.suppress(OSError):
            os.chdir(folder)
        bot = pickle.load(file)
    return bot() if isinstance(bot, type) else bot
