"""Goals, and the stored puzzles. benchmarks/hexmatch_puzzles.py writes puzzles.json."""

import json
from pkgutil import get_data
from typing import Any, Final

PUZZLE_FILE: Final = "puzzles.json"

# What a goal counts. A competitive game has no goal.
NO_GOAL: Final = 0
SCORE: Final = 1
DIAMONDS_MADE: Final = 2
GREYS_CLEARED: Final = 3
GOAL_NAMES: Final = ["none", "score", "diamonds", "greys"]


class Puzzle:
    """The part of a stored record that the rules need."""

    def __init__(self, record: dict[str, Any]) -> None:
        self.board: dict[str, int] = record["board"]
        self.tiles: list[int] = record["tiles"]
        self.catalysts: int = record["catalysts"]
        self.goal: int = GOAL_NAMES.index(record["goal"])
        self.amount: int = record["amount"]


def stored_records() -> list[dict[str, Any]]:
    """Every puzzle, with its grade, solve counts and solution. Scenario 1 comes first."""
    records: list[dict[str, Any]] = json.loads(get_data("arena.games.hexmatch", PUZZLE_FILE) or b"")
    return records


def load_puzzle(number: int) -> Puzzle:
    return Puzzle(stored_records()[number - 1])
