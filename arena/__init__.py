"""Hex Arena: tournaments for bots that play hexagon games. docs/python.md describes these names.

They load on first use, so that a bot's start does not pay for pandas.
"""

from arena.version import VERSION

__version__ = VERSION

TYPE_CHECKING = False  # importing `typing` would slow every bot's start
if TYPE_CHECKING:
    from arena.api import run as run
    from arena.bots.kit import Bot as Bot
    from arena.bots.kit import Unavailable as Unavailable
    from arena.bots.options import Check as Check
    from arena.bots.options import Combo as Combo
    from arena.bots.options import Float as Float
    from arena.bots.options import Spin as Spin
    from arena.bots.options import String as String
    from arena.bots.turn import Turn as Turn
    from arena.games.registry import load_game as load_game
    from arena.games.registry import new_game as new_game
    from arena.learn import batch_env as batch_env
    from arena.learn import env as env
    from arena.learn import solo_env as solo_env
    from arena.loaded import Run as Run
    from arena.loaded import load as load
    from arena.ratings.frame import rate as rate
    from arena.ratings.sequential import sprt as sprt

_HOMES = {
    "api": ["run"],
    "bots.kit": ["Bot", "Unavailable"],
    "bots.options": ["Check", "Combo", "Float", "Spin", "String"],
    "bots.turn": ["Turn"],
    "games.registry": ["load_game", "new_game"],
    "learn": ["batch_env", "env", "solo_env"],
    "ratings.frame": ["rate"],
    "ratings.sequential": ["sprt"],
    "loaded": ["load", "Run"],
}
__all__ = sorted(name for names in _HOMES.values() for name in names)


def __getattr__(name: str) -> object:
    from importlib import import_module as import_module

    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"arena.{home}"), name)
    raise AttributeError(f"module 'arena' has no attribute '{name}'")


def __dir__() -> list[str]:
    return sorted([*__all__, "__version__"])
