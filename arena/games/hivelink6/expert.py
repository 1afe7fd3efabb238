"""How `expert` plays."""

from arena.games.hivelink6.rules.game import HiveLink
from arena.games.hivelink6.strategy.search import HiveLinkStrategy
from arena.games.hivelink6.strategy.weights import WEIGHTS
from arena.rules.hints import NEVER


class HiveLinkExpert(HiveLinkStrategy):
    def __init__(self, game: HiveLink, weights: list[float] = WEIGHTS) -> None:
        super().__init__(game, weights)
        self.hints.expand_after = NEVER
