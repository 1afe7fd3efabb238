"""What a favourite gives beyond any other game's `Drawing`."""

from arena.games.openspiel.game import SpielState
from arena.rules.drawing import Drawing


class Favourite(Drawing[SpielState]):
    page = ""  # the name of its rules' file in this folder

    def move_names(self, state: SpielState, move: int) -> list[str]:
        """A legal move's names beside OpenSpiel's own. The first is the one that people see."""
        return []
