"""Territory: each base claims its empty neighbours, and the larger share of the board wins."""

from arena.games.territory.drawing import TerritoryDrawing
from arena.games.territory.encoding import TerritoryEncoding
from arena.games.territory.expert import TerritoryExpert
from arena.games.territory.rules import ROUNDS, Territory
from arena.games.territory.strategy import TerritoryStrategy
from arena.rules.grid import BOARD, HOLES
from arena.rules.spec import GameSpec, SkillOptions

SPEC = GameSpec(
    id="territory",
    title="Territory",
    summary="Each base claims the empty cells around it; own the most when the board is full.",
    notation="The cell of the new base, such as f6.",
    players=[2],
    options=[BOARD, HOLES, ROUNDS],
    build=Territory,
    strategy=TerritoryStrategy,
    expert=TerritoryExpert,
    drawing=TerritoryDrawing,
    encoding=TerritoryEncoding,
    skill=[
        SkillOptions(
            2, {"rounds": 2}, "In one round, seat 0 cannot lose if it always takes the most cells."
        )
    ],
)
