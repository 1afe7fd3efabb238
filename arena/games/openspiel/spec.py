"""A `GameSpec` for each game that OpenSpiel has registered. Its parameters are the options."""

import functools
from typing import Any

import pyspiel

from arena.errors import InputError, nearest
from arena.games.openspiel.encoding import SpielEncoding
from arena.games.openspiel.favourites import FAVOURITES, rulebook
from arena.games.openspiel.game import SpielGame
from arena.games.openspiel.loading import SEEDS, load, registered
from arena.rules.options import Option, Options, plain_key, read_flag, read_number, read_whole
from arena.rules.spec import GameSpec

# Raise the number with any change to the draws or the scores, since stored games depend on them.
VERSION = f"adapter 1, OpenSpiel {pyspiel.__version__}"
_NOTATION = (
    "A move is the number of an OpenSpiel action. The view's 'names' gives the name of each legal "
    "one."
)
_ALLOWED = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text",
    dict: "an OpenSpiel game, such as matrix_pd()",
}


class Parameter(Option):
    def __init__(self, key: str, default: object) -> None:
        self.key, self.kind = key, type(default)
        shown = None if self.kind is dict else default
        super().__init__(plain_key(key), shown, _ALLOWED[self.kind], f"OpenSpiel's '{key}'")

    def read(self, value: object) -> object:
        found: object = None
        if self.kind is bool:
            found = read_flag(value)
        elif self.kind is int:
            found = number if abs((number := read_whole(value)) or 0) < 2**31 else None
        elif self.kind is float:
            found = read_number(value)
        elif isinstance(value, str | int | float):
            found = str(value)
        if found is None:
            raise self.refuse(value)
        return found

    def for_openspiel(self, value: object) -> object:
        if self.kind is not dict:
            return value
        try:
            return pyspiel.game_parameters_from_string(value)
        except pyspiel.SpielError:
            raise self.refuse(value) from None


def names() -> list[str]:
    """Of the games that have seats."""
    crowds = pyspiel.GameType.Dynamics.MEAN_FIELD
    return [name for name, kind in registered().items() if kind.dynamics != crowds]


@functools.cache
def spec_of(name: str) -> GameSpec:
    kind = registered().get(name)
    if kind is None:
        hint = "; give its parameters as options" if "(" in name else nearest(name, names())
        raise InputError(
            f"OpenSpiel has no game {name!r:.60}{hint}; 'arena games openspiel' lists them"
        )
    defaults = kind.parameter_specification
    own = [Parameter(*pair) for pair in defaults.items() if pair[0] not in ("players", *SEEDS)]

    def build(players: int, options: Options) -> SpielGame:
        given = {name: value for name, value in options.items() if value is not None}
        parameters = {
            one.key: one.for_openspiel(given[one.name]) for one in own if one.name in given
        }
        loaded = load(name, parameters | ({"players": players} if "players" in defaults else {}))
        if (seats := loaded.game.num_players()) != players:
            raise InputError(
                f"'players' must be {seats} for openspiel:{name} with these options, not {players}",
                "players",
            )
        return SpielGame(players, given, loaded)

    return GameSpec(
        id=f"openspiel:{name}",
        title=kind.long_name,
        summary=_summary(kind),
        notation=_NOTATION,
        players=list(range(kind.min_num_players, kind.max_num_players + 1)),
        options=list(own),
        build=build,
        # OpenSpiel gets only what the user gave, since its defaults may depend on that.
        defaults=lambda players, given: dict.fromkeys(one.name for one in own),
        drawing=FAVOURITES.get(name),
        rulebook=rulebook(name),
        encoding=SpielEncoding,
        payoffs=SpielGame.utility_range,
    )


def _summary(kind: Any) -> str:
    title = kind.long_name.rstrip(".")
    if not kind.default_loadable:
        return f"{title}, from OpenSpiel. It needs options."
    types = pyspiel.GameType
    traits = {
        "simultaneous moves": kind.dynamics == types.Dynamics.SIMULTANEOUS,
        "chance": kind.chance_mode != types.ChanceMode.DETERMINISTIC,
        "secrets": kind.information == types.Information.IMPERFECT_INFORMATION,
    }
    held = " and ".join(trait for trait, holds in traits.items() if holds)
    return f"{title}, from OpenSpiel" + (f", with {held}." if held else ".")
