"""How `expert` plays."""

from arena.games.hivelink6.rules.game import HiveLink
from arena.games.hivelink6.strategy import HiveLinkStrategy
from arena.rules.hints import NEVER


class HiveLinkExpert(HiveLinkStrategy):
    def __init__(self, game: HiveLink) -> None:
        super().__init__(game)
        self.hints.expand_after = NEVER
