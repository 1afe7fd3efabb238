"""Finds a game by its id: ours, OpenSpiel's, one in a package's entry point, or one in a file."""

import contextlib
import copyreg
import functools
import json
import operator
import os
import re
import sys
import types
from importlib import import_module
from pathlib import Path
from typing import Any

from arena.errors import InputError, missing_extra, nearest
from arena.games.plain_numbers import take_numpy_integers
from arena.rules.game import Game, State
from arena.rules.spec import GameSpec

ENTRY_POINTS = "hex_arena.games"
FILES_VARIABLE = "HEX_ARENA_GAME_FILES"
OPENSPIEL = "openspiel:"  # the start of its games' ids
NO_REASON = "end"  # an outcome's reason in OpenSpiel, which does not say why a game is over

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


def _files() -> dict[str, str]:
    """Games that were named by their file. The processes that we start inherit them."""
    return dict(json.loads(os.environ.get(FILES_VARIABLE, "{}")))


def remember_file(game_id: str, path: str) -> None:
    if _files().get(game_id) != path:
        os.environ[FILES_VARIABLE] = json.dumps({**_files(), game_id: path})


def is_built_in(game_id: str) -> bool:
    return game_id in _BUILT_IN


def file_of(game_id: str) -> str | None:
    return None if game_id in _BUILT_IN else _files().get(game_id)


@functools.cache
def _spec_in(path: Path, code: bytes) -> GameSpec:
    module = types.ModuleType(f"_arena_game_{path.stem}")
    module.__file__, sys.modules[module.__name__] = str(path), module
    sys.path.append(str(path.parent))  # for modules beside it
    try:
        exec(compile(code, path, "exec"), vars(module))
    except Exception:
        import traceback  # a bot's start would pay for it

        raise InputError(f"{path} cannot be loaded:\n{traceback.format_exc()}") from None
    specs = {id(v): v for v in vars(module).values() if isinstance(v, GameSpec)}.values()
    if len(specs) != 1:
        raise InputError(f"{path} must define one GameSpec, and has {len(specs)}")
    (spec,) = specs
    if canonical_id(spec.id) in _BUILT_IN or not re.fullmatch(r"[a-z0-9_-]+", spec.id):
        raise InputError(f"the id in {path} must be one lower-case word, and none of ours")
    return spec


def _from_file(path: Path) -> GameSpec:
    try:
        spec = _spec_in(path, path.read_bytes())
    except OSError as error:
        raise InputError(f"cannot read the game {path}: {error.strerror}") from None
    remember_file(spec.id, str(path))
    return spec


def _openspiel() -> Any:
    """The adapter. It is an extra, and only its own games load it."""
    try:
        import_module("pyspiel")
    except ModuleNotFoundError:
        raise missing_extra("A game from OpenSpiel", "openspiel") from None
    return import_module("arena.games.openspiel.spec")


def openspiel_ids(refused: bool = False) -> list[str]:
    """Those that can be played, or else those that are refused."""
    return [OPENSPIEL + name for name in _openspiel().names(refused)]


def game_ids() -> list[str]:
    return [*_BUILT_IN, *sorted({*_plug_ins(), *_files()} - _BUILT_IN.keys())]


def canonical_id(name: str) -> str:
    """The id that a name stands for: `Hex Match` is `hexmatch`, and `hex` is `bridge`."""
    word = name.strip().lower()
    squeezed = "".join(letter for letter in word if letter not in " -_")
    return squeezed if squeezed in _BUILT_IN else _ALIASES.get(squeezed, word)


def find_spec(name: str, base: Path | None = None) -> GameSpec:
    """By its id, or by the path from `base` of a Python file that defines it."""
    word = canonical_id(name)
    if word.startswith(OPENSPIEL):
        adapted: GameSpec = _openspiel().spec_of(word.removeprefix(OPENSPIEL))
        return adapted
    if path := name if word.endswith(".py") else file_of(word):
        return _from_file(((base or Path()) / Path(path).expanduser()).resolve())
    home = _BUILT_IN.get(word) or _plug_ins().get(word)
    if home is None:
        known = game_ids()
        raise InputError(
            f"unknown game {name!r:.60}{nearest(word, known)}; the games are: {', '.join(known)}, "
            f"and OpenSpiel's as {OPENSPIEL}NAME"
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
    game = find_spec(os.fspath(name)).load(operator.index(players), options)
    take_numpy_integers(game)
    return game


def load_stored_game(name: str, players: int, options: dict[str, Any]) -> Game:
    """The rules of a stored game, although they may be refused for new ones."""
    if not name.startswith(OPENSPIEL):
        return load_game(name, players, **options)
    game: Game = _openspiel().spec_of(name.removeprefix(OPENSPIEL)).load_stored(players, options)
    take_numpy_integers(game)
    return game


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


def game_version(game_id: str) -> str | None:
    """The version of rules that are neither ours nor in a plug-in's files: part of the identity."""
    name = game_id.removeprefix(OPENSPIEL)
    return None if name == game_id else str(_openspiel().version_of(name))


def plug_in_code(name: str) -> list[Path]:
    """The module or package that a plug-in game comes from. Other games have none."""
    if name in _BUILT_IN or name.startswith(OPENSPIEL):
        return []
    if path := file_of(name):
        return [Path(path)]
    top = import_module(_plug_ins()[name].partition(":")[0].partition(".")[0])
    return [Path(place) for place in getattr(top, "__path__", None) or [str(top.__file__)]]


@functools.cache
def spec_again(name: str) -> GameSpec:
    """The spec that was pickled under this name."""
    spec = find_spec(name)
    with contextlib.suppress(InputError):  # a game may need options
        take_numpy_integers(spec.load(spec.players[0], {}))
    return spec


copyreg.pickle(GameSpec, lambda spec: (spec_again, (file_of(spec.id) or spec.id,)))
