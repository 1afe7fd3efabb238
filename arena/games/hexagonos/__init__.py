"""Hexágonos: lay tiles so that their colours meet, and score the dots on both sides."""

from arena.games.hexagonos.drawing import HexagonosDrawing
from arena.games.hexagonos.encoding import HexagonosEncoding
from arena.games.hexagonos.expert.search import HexagonosExpert
from arena.games.hexagonos.rules.game import Hexagonos
from arena.games.hexagonos.rules.options import OPTIONS, solo_defaults
from arena.games.hexagonos.strategy import HexagonosStrategy
from arena.rules.spec import GameSpec

SPEC = GameSpec(
    id="hexagonos",
    title="Hexágonos",
    summary="Lay tiles so that their colours meet, and score the dots on both sides.",
    notation=(
        "A tile as it will lie, clockwise from east, and its place: g4b5p6r1o2y3@1,-1. "
        "Also steal:TILE@q,r, decline, skip:SEAT and pass."
    ),
    players=[1, 2, 3, 4, 5, 6],
    options=OPTIONS,
    build=Hexagonos,
    defaults=solo_defaults,
    strategy=HexagonosStrategy,
    expert=HexagonosExpert,
    drawing=HexagonosDrawing,
    encoding=HexagonosEncoding,
)
