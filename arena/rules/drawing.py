"""How the positions of one game look. Every method has a default."""

from typing import Generic, TypeVar

from arena.rules.game import State
from arena.rules.hooks import listed
from arena.rules.picture import Picture

S = TypeVar("S", bound=State)


class Drawing(Generic[S]):
    def diagram(self, state: S, seat: int | None) -> str:
        """The position as plain text, as `seat` may see it. None shows every hand."""
        return listed(state.knowledge(state.to_move if seat is None else seat))

    def draw(self, state: S, picture: Picture, last: int) -> None:
        """Draw the table, and mark the move `last`, which may be `TIMEOUT` or `NO_MOVE`."""
        picture.lines(self.diagram(state, None))

    def draw_hand(self, state: S, picture: Picture, seat: int) -> None:
        """Draw what `seat` holds, if the game has such a thing."""
