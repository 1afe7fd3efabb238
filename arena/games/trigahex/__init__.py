"""Trigahex: lay triangles edge to matching edge, and close a hexagon of your own."""

from arena.games.trigahex.drawing import TrigahexDrawing
from arena.games.trigahex.encoding import TrigahexEncoding
from arena.games.trigahex.expert import TrigahexExpert
from arena.games.trigahex.rules.game import (
    HEXAGONS,
    MAX_TURNS,
    OWN_CARDS,
    STUCK_FOREVER,
    TEAMS,
    WHITE_COUNTS,
    Trigahex,
    default_teams,
)
from arena.games.trigahex.strategy import TrigahexStrategy
from arena.rules.spec import GameSpec

SPEC = GameSpec(
    id="trigahex",
    title="Trigahex",
    summary="Lay triangular cards edge to matching edge, and close a hexagon of six of your own.",
    notation="A card as it will lie and its place, such as gbr@1,0; remove@1,0, replace:gbr@1,0 "
    "or stack:gbr@1,0 with that action card; or pass.",
    players=[2, 3, 4, 6],
    options=[HEXAGONS, TEAMS, WHITE_COUNTS, OWN_CARDS, MAX_TURNS, STUCK_FOREVER],
    build=Trigahex,
    defaults=default_teams,
    strategy=TrigahexStrategy,
    expert=TrigahexExpert,
    drawing=TrigahexDrawing,
    encoding=TrigahexEncoding,
)
