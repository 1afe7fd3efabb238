"""How `expert` plays."""

from typing import Final

from arena.games.hivelink6.rules.game import HiveLink
from arena.games.hivelink6.strategy.search import HiveLinkStrategy
from arena.rules.hints import NEVER

# benchmarks/policy_weights.py tuned these.
WEIGHTS: Final[list[float]] = [9, 15, 55, 182, 1580, 9, 34, 116, 469, 4, 7, 7, 1820, 226, 463, 305]


class HiveLinkExpert(HiveLinkStrategy):
    def __init__(self, game: HiveLink, weights: list[float] = WEIGHTS) -> None:
        super().__init__(game, weights)
        self.hints.expand_after = NEVER
