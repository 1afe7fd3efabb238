"""How `expert` plays."""

from arena.games.trigahex.rules.game import Trigahex
from arena.games.trigahex.strategy import WEIGHTS, TrigahexStrategy
from arena.rules.hints import NEVER


class TrigahexExpert(TrigahexStrategy):
    def __init__(self, game: Trigahex, weights: list[float] = WEIGHTS) -> None:
        super().__init__(game, weights)
        self.hints.expand_after = NEVER
