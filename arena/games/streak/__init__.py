"""Streak: four in a row on hexagons."""

from arena.games.streak.drawing import StreakDrawing
from arena.games.streak.encoding import StreakEncoding
from arena.games.streak.expert import StreakExpert
from arena.games.streak.rules import LENGTH, Streak
from arena.games.streak.strategy import StreakStrategy
from arena.rules.grid import BOARD, HOLES
from arena.rules.spec import GameSpec, SkillOptions

SPEC = GameSpec(
    id="streak",
    title="Hex Streak",
    summary="Be the first with four of your cells in a straight line.",
    notation="A cell, such as f6.",
    players=[2, 3, 4],
    options=[BOARD, HOLES, LENGTH],
    build=Streak,
    strategy=StreakStrategy,
    expert=StreakExpert,
    drawing=StreakDrawing,
    encoding=StreakEncoding,
    skill=[
        SkillOptions(
            2, {"length": 5}, "With four in a row, seat 0 nearly always wins.", random_opening=2
        ),
        SkillOptions(
            3, {"length": 3}, "With four in a row, many games are drawn.", random_opening=3
        ),
        SkillOptions(
            4, {"length": 3}, "With four in a row, most games are drawn.", random_opening=4
        ),
    ],
)
