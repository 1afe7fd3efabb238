"""What the registry knows of a game: its name, player counts and options, and how to build it."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from arena.errors import InputError, nearest
from arena.rules.game import Game
from arena.rules.options import Option, Options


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
    ) -> None:
        self.id = id
        self.title = title
        self.summary = summary
        self.notation = notation
        self.players = players
        self.options = options
        self.build = build
        self.defaults = defaults  # those that depend on the player count, or on the given options

    def load(self, players: int, given: Mapping[str, Any]) -> Game:
        """The game for these options, or an `InputError` that names the allowed values."""
        if players not in self.players:
            counts = ", ".join([str(count) for count in self.players])
            raise InputError(f"'players' must be one of {counts} for {self.id}, not {players}")
        chosen = self.read_options(given)
        options = {option.name: option.default for option in self.options}
        if self.defaults is not None:
            options.update(self.defaults(players, chosen))
        options.update(chosen)
        game = self.build(players, options)
        game.id = self.id
        return game

    def read_options(self, given: Mapping[str, Any]) -> Options:
        known = {option.name: option for option in self.options}
        chosen: Options = {}
        for typed, value in given.items():
            name = re.sub(r"[-\s]", "_", typed.strip().lower())
            if name not in known:
                raise InputError(
                    f"{self.id} has no option {typed!r:.60}{nearest(name, list(known))}; "
                    f"its options are: {', '.join(known) or 'none'}"
                )
            if name in chosen:
                raise InputError(f"option '{name}' is given twice")
            chosen[name] = known[name].read(value)
        return chosen
