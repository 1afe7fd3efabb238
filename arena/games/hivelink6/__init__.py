"""HiveLink6: cards put chips on a labelled board, and six in a line or a ring win."""

from arena.games.hivelink6.drawing import HiveLinkDrawing
from arena.games.hivelink6.rules.game import HiveLink
from arena.games.hivelink6.rules.options import OPTIONS, dependent_defaults
from arena.games.hivelink6.strategy import HiveLinkStrategy
from arena.rules.spec import GameSpec

SPEC = GameSpec(
    id="hivelink6",
    title="HiveLink6",
    summary="Play cards to put chips on matching cells; six in a line or a ring win.",
    notation="r7@c4, r3+r4@c4, bomb:remove@c4, wall:block@c4, any:remove@c4, any:block@c4 "
    "or discard:r7.",
    players=[2, 3, 4, 5, 6],
    options=OPTIONS,
    build=HiveLink,
    defaults=dependent_defaults,
    strategy=HiveLinkStrategy,
    drawing=HiveLinkDrawing,
)
