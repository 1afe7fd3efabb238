"""Pathfinder: each seat lays out a course, and walks the other's by the longest trail it can."""

from arena.games.pathfinder.drawing import PathfinderDrawing
from arena.games.pathfinder.encoding import PathfinderEncoding
from arena.games.pathfinder.expert.search import PathfinderExpert
from arena.games.pathfinder.rules.game import BLOCKERS, DISTANCE, TIMER
from arena.games.pathfinder.strategy.search import PathfinderStrategy, SearchedPathfinder
from arena.rules.grid import BOARD, HOLES
from arena.rules.spec import GameSpec

SPEC = GameSpec(
    id="pathfinder",
    title="Pathfinder",
    summary="Lay out a course, then walk your opponent's from start to end by the longest trail.",
    notation="The Blocker plays x:c9, s:f1 and e:p11; the Pathfinder plain cells, such as g1.",
    players=[2],
    options=[BOARD, HOLES, BLOCKERS, DISTANCE, TIMER],
    build=SearchedPathfinder,
    strategy=PathfinderStrategy,
    expert=PathfinderExpert,
    drawing=PathfinderDrawing,
    encoding=PathfinderEncoding,
)
