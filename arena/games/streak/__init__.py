"""Streak: four in a row on hexagons."""

from arena.games.streak.drawing import StreakDrawing
from arena.games.streak.rules import LENGTH, Streak
from arena.games.streak.strategy import StreakStrategy
from arena.rules.grid import BOARD, HOLES
from arena.rules.spec import GameSpec

SPEC = GameSpec(
    id="streak",
    title="Hex Streak",
    summary="Be the first with four of your cells in a straight line.",
    notation="A cell, such as f6.",
    players=[2, 3, 4],
    options=[BOARD, HOLES, LENGTH],
    build=Streak,
    strategy=StreakStrategy,
    drawing=StreakDrawing,
)
