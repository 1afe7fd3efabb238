"""How `expert` plays."""

from typing import Final

from arena.games.trigahex.rules.game import Trigahex
from arena.games.trigahex.strategy import TrigahexStrategy
from arena.rules.hints import NEVER

# benchmarks/policy_weights.py tuned these.
WEIGHTS: Final[list[float]] = [
    3.31,
    8.51,
    35.5,
    137,
    962,
    0.299,
    0.123,
    0.072,
    183,
    177,
    10.5,
    1.73,
]


class TrigahexExpert(TrigahexStrategy):
    def __init__(self, game: Trigahex, weights: list[float] = WEIGHTS) -> None:
        super().__init__(game, weights)
        self.weights.clear_lead = 450.0
        hints = self.hints
        hints.expand_after, hints.width, hints.horizon, hints.prior = NEVER, 8, 16, 0.7
