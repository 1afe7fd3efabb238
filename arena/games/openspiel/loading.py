"""Loads a game from OpenSpiel as a turn-based one, or says why it cannot be played."""

import functools
import json
from typing import Any, Final

import pyspiel

from arena.errors import InputError
from arena.games.openspiel.facts import facts_of
from arena.games.openspiel.trial import try_apart

SEEDS: Final = ("rng_seed", "seed")  # what OpenSpiel's games call the seed of their own generator
_TYPES: Final[Any] = pyspiel.GameType


class Loaded:
    """A game under one set of parameters, and what follows from its type and its facts."""

    def __init__(self, name: str, parameters: dict[str, Any]) -> None:
        self.name = name
        self.parameters = parameters
        own = facts_of(name)
        plain = pyspiel.load_game(name, parameters | ({"seed": 0} if own.samples else {}))
        kind = plain.get_type()
        self.chance: bool = own.samples or kind.chance_mode != _TYPES.ChanceMode.DETERMINISTIC
        known = registered()[name].parameter_specification  # a wrapper has its inner game's type
        self.seeds: list[str] = [key for key in SEEDS if self.chance and key in known]
        samples = kind.chance_mode == _TYPES.ChanceMode.SAMPLED_STOCHASTIC
        self.samples: bool = own.samples or samples
        if samples and (own.wraps or not self.seeds):  # a wrapper's seed is not its inner game's
            raise InputError("it draws its own random numbers, and cannot be given a seed")
        self.shown: dict[str, Any] = {
            key: value for key, value in plain.get_parameters().items() if key not in SEEDS
        }
        self.game: Any = _turn_based(plain)
        self.low: float = plain.min_utility()
        self.high: float = plain.max_utility() if own.highest is None else own.highest(self.shown)
        core_name, core = _unwrapped(name, plain)
        self.facts = facts_of(core_name)
        self.core_parameters: dict[str, Any] = core.get_parameters()
        self.simultaneous: bool = core.get_type().dynamics == _TYPES.Dynamics.SIMULTANEOUS
        # A move that is made at the same time as the others' is no secret once all have chosen.
        self.secret: bool = has_secrets(core.get_type())
        kind = self.game.get_type()
        self.perfect: bool = kind.information == _TYPES.Information.PERFECT_INFORMATION
        self.cooperative: bool = kind.utility == _TYPES.Utility.IDENTICAL
        self.zero_sum: bool = kind.utility == _TYPES.Utility.ZERO_SUM
        self.has_observation: bool = kind.provides_observation_string
        self.has_information: bool = kind.provides_information_state_string
        self.root: Any = self.game.new_initial_state()
        self.chance = self.chance or self.root.is_chance_node()  # chess960's type denies it
        first = self.game.new_initial_state()
        while first.is_chance_node():
            outcomes = first.chance_outcomes()
            if not outcomes:
                raise InputError("its first draw of chance has no outcome")
            first.apply_action(outcomes[first.move_number() % len(outcomes)][0])
        if not (first.is_terminal() or first.legal_actions()):  # it fails without action numbers
            raise InputError("its first position has no legal move")

    def first_state(self, seed: int) -> Any:
        """A game that has its own generator is loaded anew, since its states would share it."""
        if self.facts.shares_first_state:
            return self.root.clone()
        if not self.seeds:
            return self.game.new_initial_state()
        seeded = {**self.parameters, **dict.fromkeys(self.seeds, seed)}
        return _turn_based(pyspiel.load_game(self.name, seeded)).new_initial_state()


@functools.cache
def registered() -> dict[str, Any]:
    """Each game's type, by its name."""
    return {kind.short_name: kind for kind in pyspiel.registered_games()}


def has_secrets(kind: Any) -> bool:
    return bool(kind.information == _TYPES.Information.IMPERFECT_INFORMATION)


def _unwrapped(name: str, game: Any) -> tuple[str, Any]:
    """The game whose moves and secrets this one has, with its name."""
    while facts_of(name).wraps:
        parameters = game.get_parameters()["game"]
        name = parameters.pop("name")
        game = pyspiel.load_game(name, parameters)
    return name, game


def _turn_based(game: Any) -> Any:
    simultaneous = game.get_type().dynamics == _TYPES.Dynamics.SIMULTANEOUS
    return pyspiel.convert_to_turn_based(game) if simultaneous else game


def load(name: str, parameters: dict[str, Any]) -> Loaded:
    return _remembered(name, json.dumps(parameters))


@functools.lru_cache(32)  # a bot asks before each game, and some games take long to load
def _remembered(name: str, parameters: str) -> Loaded:
    given = json.loads(parameters)
    try:
        if set(given) - {"players"}:
            try_apart(name, parameters)
        return Loaded(name, given)
    except InputError as error:
        raise InputError(f"openspiel:{name} cannot be played: {error}") from None
    except Exception as error:  # each kind of C++ exception arrives as another of Python's
        raise InputError(
            f"openspiel:{name} cannot be played. OpenSpiel says: {str(error).strip()[:500]}"
        ) from None
