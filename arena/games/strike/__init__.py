"""Strike: everyone colours with one marker, and whoever joins three cells is out."""

from arena.games.strike.drawing import StrikeDrawing
from arena.games.strike.encoding import StrikeEncoding
from arena.games.strike.expert import StrikeExpert
from arena.games.strike.rules import WIPE, Strike
from arena.games.strike.strategy import StrikeStrategy
from arena.rules.grid import BOARD, HOLES
from arena.rules.spec import GameSpec

SPEC = GameSpec(
    id="strike",
    title="Hex Strike",
    summary="Colour cells with one shared marker; whoever joins three is out.",
    notation="A cell, such as f6.",
    players=[2, 3, 4],
    options=[BOARD, HOLES, WIPE],
    build=Strike,
    strategy=StrikeStrategy,
    expert=StrikeExpert,
    drawing=StrikeDrawing,
    encoding=StrikeEncoding,
)
