"""Finds a game by its id: one of ours, or one that another package names in an entry point."""

from importlib import import_module
from pathlib import Path
from typing import Any

from arena.errors import InputError, nearest
from arena.rules.game import Game, State
from arena.rules.spec import GameSpec

ENTRY_POINTS = "hex_arena.games"

_BUILT_IN = {
    "capture": "arena.games.capture:SPEC",
    "strike": "arena.games.strike:SPEC",
    "streak": "arena.games.streak:SPEC",
    "bridge": "arena.games.bridge:SPEC",
    "territory": "arena.games.territory:SPEC",
    "pathfinder": "arena.games.pathfinder:SPEC",
    "hexagonos": "arena.games.hexagonos:SPEC",
    "hivelink6": "arena.games.hivelink6:SPEC",
    "trigahex": "arena.games.trigahex:SPEC",
    "hexmatch": "arena.games.hexmatch:SPEC",
}
_ALIASES = {"hex": "bridge", "bridgebattle": "bridge", "hexágonos": "hexagonos"}


def _plug_ins() -> dict[str, str]:
    from importlib.metadata import entry_points  # slow, so our own games do without it

    return {point.name: point.value for point in entry_points(group=ENTRY_POINTS)}


def game_ids() -> list[str]:
    return [*_BUILT_IN, *sorted(_plug_ins().keys() - _BUILT_IN.keys())]


def canonical_id(name: str) -> str:
    """The id that a name stands for: `Hex Match` is `hexmatch`, and `hex` is `bridge`."""
    word = name.strip().lower()
    squeezed = "".join(letter for letter in word if letter not in " -_")
    return squeezed if squeezed in _BUILT_IN else _ALIASES.get(squeezed, word)


def find_spec(name: str) -> GameSpec:
    word = canonical_id(name)
    home = _BUILT_IN.get(word) or _plug_ins().get(word)
    if home is None:
        known = game_ids()
        raise InputError(
            f"unknown game {name!r:.60}{nearest(word, known)}; the games are: {', '.join(known)}"
        )
    module, _, attribute = home.partition(":")
    try:
        spec = getattr(import_module(module), attribute)
    except (ImportError, AttributeError, SyntaxError) as error:
        raise InputError(f"the game '{word}' cannot be loaded from {home}: {error}") from error
    if not isinstance(spec, GameSpec):
        raise InputError(f"the game '{word}' points to {home}, which is not a GameSpec")
    return spec


def load_game(name: str, /, players: int = 2, **options: Any) -> Game:
    """The rules of a game, with its player count and options checked."""
    return find_spec(name).load(players, options)


def new_game(
    name: str, /, players: int = 2, seed: int | str | None = None, **options: Any
) -> State:
    """The first position of a game. Without a `seed`, the deal is random.

    >>> state = new_game("bridge", size=2)
    >>> state.legal_moves()
    ['a1', 'b1', 'a2', 'b2']
    """
    if seed is None:
        from secrets import token_hex

        seed = token_hex(16)
    return load_game(name, players, **options).start(str(seed))


def plug_in_code(name: str) -> list[Path]:
    """The module or package that a plug-in game comes from. Our own games have none."""
    if name in _BUILT_IN:
        return []
    top = import_module(_plug_ins()[name].partition(":")[0].partition(".")[0])
    return [Path(place) for place in getattr(top, "__path__", None) or [str(top.__file__)]]
