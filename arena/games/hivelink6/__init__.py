"""HiveLink6: cards put chips on a labelled board, and six in a line or a ring win."""

from arena.games.hivelink6.drawing import HiveLinkDrawing
from arena.games.hivelink6.encoding import HiveLinkEncoding
from arena.games.hivelink6.expert import HiveLinkExpert
from arena.games.hivelink6.rules.game import HiveLink
from arena.games.hivelink6.rules.options import OPTIONS, dependent_defaults
from arena.games.hivelink6.strategy.search import HiveLinkStrategy
from arena.rules.spec import GameSpec, SkillOptions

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
    expert=HiveLinkExpert,
    drawing=HiveLinkDrawing,
    encoding=HiveLinkEncoding,
    skill=[
        SkillOptions(
            3,
            {
                "combine": "math",
                "restricted_wilds": True,
                "destroyable_walls": True,
                "max_turns": 300,
            },
            "Two rivals can block almost any line or ring, so nearly every game is drawn.",
        ),
        *[
            SkillOptions(
                players,
                {"teams": 2, "max_turns": 150},
                "With this many sides, someone can always block, so nearly every game is drawn.",
            )
            for players in (4, 5, 6)
        ],
    ],
)
