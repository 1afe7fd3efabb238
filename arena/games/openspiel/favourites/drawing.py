"""What a favourite gives beyond any other game's `Drawing`."""

from typing import Any

from arena.games.openspiel.game import SpielState
from arena.rules.drawing import Drawing


class Favourite(Drawing[SpielState]):
    page = ""  # the name of its rules' file in this folder

    def move_names(self, state: SpielState, move: int) -> list[str]:
        """A legal move's names beside OpenSpiel's own. The first is the one that people see."""
        return []

    def terms(self, state: SpielState) -> str:
        return self.goal(state)


def parameter(state: SpielState, name: str) -> Any:
    """The value in force, whether it was given or is OpenSpiel's default."""
    return state.spiel.loaded.shown[name]


def winner(state: SpielState) -> int | None:
    """The seat that has won a finished game of two, or None after a draw."""
    first, second = state.inner.returns()
    return None if first == second else int(second > first)
