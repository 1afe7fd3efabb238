"""What the registry knows of a game: its name, player counts and options, and how to build it."""

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from arena.errors import InputError, nearest
from arena.rules.drawing import Drawing
from arena.rules.encoding import Encoding
from arena.rules.game import Game
from arena.rules.options import Option, Options, plain_key
from arena.rules.outcome import Payoffs
from arena.rules.strategy import Strategy


class SkillOptions(NamedTuple):
    """Settings under which the better player was measured to win, where the defaults hide it."""

    players: int
    options: Options
    why: str  # one sentence on what is wrong with the defaults
    random_opening: int = 0


class GameSpec:
    def __init__(
        self,
        id: str,
        title: str,
        summary: str,
        notation: str,
        players: list[int],
        options: list[Option],
        build: Callable[[int, Options], Game],
        defaults: Callable[[int, Options], Options] | None = None,
        strategy: Callable[[Any], Strategy[Any]] | None = None,
        drawing: Callable[[], Drawing[Any]] | None = None,
        encoding: Callable[[Any], Encoding[Any]] | None = None,
        skill: list[SkillOptions] | None = None,
        expert: Callable[[Any], Strategy[Any]] | None = None,
        payoffs: Payoffs | Callable[[Any], Payoffs | None] | None = None,
        rulebook: str = "",
    ) -> None:
        self.id = id
        self.title = title
        self.summary = summary
        self.notation = notation
        self.players = players
        self.options = options
        self.build = build
        self.defaults = defaults  # those that depend on the player count, or on the given options
        self.strategy = strategy  # it is given the game
        self.expert = expert  # the same for `expert`, built anew for each game that it plays
        self.drawing = drawing
        self.encoding = encoding  # it is given the game
        self.skill = skill or []
        # The lowest and highest score, where the aim is the score and not the place. If they
        # depend on the options, this is a function that is given the game.
        self.payoffs = payoffs
        self.rulebook = rulebook  # the rules in full, for people and for bots that read

    def load(self, players: int, given: Mapping[str, Any]) -> Game:
        """The game for these options, or an `InputError` that names the allowed values."""
        if players not in self.allowed_players():
            counts = ", ".join([str(count) for count in self.players])
            raise InputError(
                f"'players' must be one of {counts} for {self.id}, not {players}", "players"
            )
        chosen = self.read_options(given)
        options = {option.name: option.default for option in self.options}
        if self.defaults is not None:
            options.update(self.defaults(players, chosen))
        options.update(chosen)
        game = self.build(players, options)
        game.id = self.id
        game.payoffs = self.payoffs_of(game)
        game.strategy = Strategy(game.hints) if self.strategy is None else self.strategy(game)
        game.hints = game.strategy.hints
        if self.drawing is not None:
            game.drawing = self.drawing()
        game.spec = self
        return game

    def allowed_players(self) -> list[int]:
        return self.players

    def payoffs_of(self, game: Game) -> Payoffs | None:
        payoffs = self.payoffs(game) if callable(self.payoffs) else self.payoffs
        if payoffs is None:
            return None
        match payoffs:
            case (int() | float() as low, int() | float() as high) if 0 < high - low < math.inf:
                return low, high
        raise InputError(
            f"the payoffs of {self.id} must be its lowest and its highest score, not {payoffs!r}"
        )

    def read_options(self, given: Mapping[str, Any]) -> Options:
        known = {option.name: option for option in self.options}
        chosen: Options = {}
        for typed, value in given.items():
            name = plain_key(typed)
            if name not in known:
                raise InputError(
                    f"{self.id} has no option {typed!r:.60}{nearest(name, list(known))}; "
                    f"its options are: {', '.join(known) or 'none'}",
                    name,
                )
            if name in chosen:
                raise InputError(f"option '{name}' is given twice", name)
            chosen[name] = known[name].read(value)
        return chosen
