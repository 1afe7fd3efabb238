"""How `expert` plays."""

from arena.games.trigahex.rules.game import Trigahex
from arena.games.trigahex.strategy import TrigahexStrategy
from arena.rules.hints import NEVER


class TrigahexExpert(TrigahexStrategy):
    def __init__(self, game: Trigahex) -> None:
        super().__init__(game)
        self.hints.expand_after = NEVER
