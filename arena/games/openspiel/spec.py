"""A `GameSpec` for each game that OpenSpiel has registered. Its parameters are the options."""

import functools
from collections.abc import Mapping
from typing import Any, cast

import pyspiel

from arena.errors import InputError, nearest
from arena.games.openspiel.encoding import SpielEncoding
from arena.games.openspiel.facts import Parameters, facts_of, refusal
from arena.games.openspiel.favourites import FAVOURITES, rulebook
from arena.games.openspiel.game import SpielGame
from arena.games.openspiel.loading import SEEDS, has_secrets, load, registered
from arena.games.registry import spec_again
from arena.rules.game import Game
from arena.rules.options import Option, Options, plain_key, read_flag, read_number, read_whole
from arena.rules.spec import GameSpec

_UNCHECKED = "it has secrets, and nobody has checked that each seat is shown just what it may know"
_NOTATION = (
    "A move is the number of an OpenSpiel action, or its name. The view's 'names' gives both for "
    "each legal move."
)
_ALLOWED = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text",
    dict: "an OpenSpiel game, such as matrix_pd()",
}


class Parameter(Option):
    def __init__(self, key: str, default: object, worked_out: bool) -> None:
        self.key, self.kind = key, type(default)
        shown = None if worked_out or self.kind is dict else default
        meaning = f"OpenSpiel's '{key}'" + (", worked out unless it is given" if worked_out else "")
        super().__init__(plain_key(key), shown, _ALLOWED[self.kind], meaning)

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


class SpielSpec(GameSpec):
    """Its `players` are the counts that work as they are. Options may make others work."""

    def __init__(self, kind: Any) -> None:
        self.name: str = kind.short_name
        self.kind, self.facts = kind, facts_of(self.name)
        self.own = [
            Parameter(key, default, key in self.facts.worked_out)
            for key, default in kind.parameter_specification.items()
            if key not in ("players", *SEEDS)
        ]
        self.counts = list(range(kind.min_num_players, kind.max_num_players + 1))
        self.refused = refusal(self.name, {})  # the reason, if it is so whatever the options
        if kind.default_loadable and has_secrets(kind) and not self.facts.public:
            self.refused = self.refused or _UNCHECKED
        super().__init__(
            id=f"openspiel:{self.name}",
            title=kind.long_name,
            summary=f"Refused: {self.refused}." if self.refused else _summary(kind),
            notation=_NOTATION,
            players=list(self.facts.players or self.counts),
            options=list(self.own),
            build=self._build,
            # OpenSpiel gets only what the user gave, since its defaults may depend on that.
            defaults=lambda players, given: dict.fromkeys(one.name for one in self.own),
            drawing=FAVOURITES.get(self.name),
            rulebook=rulebook(self.name),
            encoding=SpielEncoding,
            payoffs=SpielGame.utility_range,
        )

    def __reduce__(self) -> Any:
        return spec_again, (self.id,)

    def allowed_players(self) -> list[int]:
        return self.counts

    def load(self, players: int, given: Mapping[str, Any]) -> Game:
        reason = self.refused or refusal(self.name, self._given(players, self.read_options(given)))
        if not reason:
            game = self.load_stored(players, given)
            if game.loaded.facts.public or not game.loaded.secret:
                game.strict = True
                return game
        raise InputError(f"{self.id} cannot be played: {reason or _UNCHECKED}")

    def load_stored(self, players: int, given: Mapping[str, Any]) -> SpielGame:
        """The game, even if it is refused, for what an earlier release has played."""
        return cast(SpielGame, super().load(players, given))

    def _given(self, players: int, options: Options) -> Parameters:
        parameters = {
            one.key: one.for_openspiel(options[one.name]) for one in self.own if one.name in options
        }
        if "players" in self.kind.parameter_specification:
            parameters["players"] = players
        if self.facts.for_players is not None and players != self.counts[0]:
            return self.facts.for_players(players) | parameters
        return parameters

    def _build(self, players: int, options: Options) -> SpielGame:
        given = {name: value for name, value in options.items() if value is not None}
        loaded = load(self.name, self._given(players, given))
        if (seats := loaded.game.num_players()) != players:
            raise InputError(
                f"'players' must be {seats} for {self.id} with these options, not {players}",
                "players",
            )
        return SpielGame(players, given, loaded)


def names(refused: bool = False) -> list[str]:
    """The games that can be played, or else those that are refused whatever their options."""
    return [name for name in registered() if bool(spec_of(name).refused) == refused]


def version_of(name: str) -> str:
    """Stored games depend on the draws and the scores, so a change to those needs a new number."""
    adapter = 1 if facts_of(name).highest is None else 2
    return f"adapter {adapter}, OpenSpiel {pyspiel.__version__}"


@functools.cache
def spec_of(name: str) -> SpielSpec:
    kind = registered().get(name)
    if kind is None:
        hint = "; give its parameters as options" if "(" in name else nearest(name, names())
        raise InputError(
            f"OpenSpiel has no game {name!r:.60}{hint}; 'arena games openspiel' lists them"
        )
    return SpielSpec(kind)


def _summary(kind: Any) -> str:
    title = kind.long_name.rstrip(".")
    if not kind.default_loadable:
        return f"{title}, from OpenSpiel. It needs options."
    types = pyspiel.GameType
    traits = {
        "simultaneous moves": kind.dynamics == types.Dynamics.SIMULTANEOUS,
        "chance": kind.chance_mode != types.ChanceMode.DETERMINISTIC,
        "secrets": has_secrets(kind),
    }
    held = " and ".join(trait for trait, holds in traits.items() if holds)
    shown = " It has a board and rules." if kind.short_name in FAVOURITES else ""
    return f"{title}, from OpenSpiel" + (f", with {held}." if held else ".") + shown
