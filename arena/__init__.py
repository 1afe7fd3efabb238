"""Hex Arena: tournaments for bots that play hexagon games.

Names load on first use, so that a bot's start does not pay for pandas.
"""

TYPE_CHECKING = False  # importing `typing` would slow every bot's start
if TYPE_CHECKING:
    from arena.games.registry import load_game as load_game
    from arena.games.registry import new_game as new_game

_HOMES = {
    "load_game": "arena.games.registry",
    "new_game": "arena.games.registry",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'arena' has no attribute '{name}'")
    from importlib import import_module

    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted(_HOMES)
