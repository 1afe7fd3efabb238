"""Hex Arena: tournaments for bots that play hexagon games.

Names load on first use, so that a bot's start does not pay for pandas.
"""

TYPE_CHECKING = False  # importing `typing` would slow every bot's start
if TYPE_CHECKING:
    from arena.bots.kit import Bot as Bot
    from arena.bots.options import Check as Check
    from arena.bots.options import Combo as Combo
    from arena.bots.options import Spin as Spin
    from arena.bots.options import String as String
    from arena.bots.turn import Turn as Turn
    from arena.games.registry import load_game as load_game
    from arena.games.registry import new_game as new_game
    from arena.ratings.frame import rate as rate
    from arena.ratings.sequential import sprt as sprt
    from arena.results.run import Run as Run
    from arena.results.run import load as load

_HOMES = {
    "Bot": "arena.bots.kit",
    "Check": "arena.bots.options",
    "Combo": "arena.bots.options",
    "Spin": "arena.bots.options",
    "String": "arena.bots.options",
    "Turn": "arena.bots.turn",
    "load_game": "arena.games.registry",
    "new_game": "arena.games.registry",
    "rate": "arena.ratings.frame",
    "sprt": "arena.ratings.sequential",
    "Run": "arena.results.run",
    "load": "arena.results.run",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'arena' has no attribute '{name}'")
    from importlib import import_module

    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted(_HOMES)
