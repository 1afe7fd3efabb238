"""How the positions of one game look. Every method has a default."""

from collections.abc import Mapping
from typing import Generic, Literal, NamedTuple, TypeVar

from arena.rules.game import State, listed
from arena.rules.picture import Picture, Point

S = TypeVar("S", bound=State)


class Step(NamedTuple):
    """One choice on the way to a move, for a person who plays by clicking.

    A `hand` or `table` step is a spot in that picture. The `turn` steps on offer are one piece's
    ways round, which a button goes through. A `button` step shows its label. Among the steps on
    offer at one time, those with the same kind and label are the same choice.
    """

    kind: Literal["hand", "turn", "table", "button"]
    label: str  # it is read out to those who use a keyboard, as in "the cell c4"
    at: Point = (0.0, 0.0)
    radius: float = 0.8
    preview: Picture | None = None  # of a turn, the piece; on the table, the piece in place
    number: int = 0  # for the drawing's own use, such as which cell or card it is
    dotted: bool = False  # it is marked with a dot, where a ring would look like a piece


class Mode(NamedTuple):
    """A way to play that the menu offers by its name."""

    title: str
    players: int
    options: Mapping[str, object] = {}
    group: str = ""  # a heading in the menu; in "Puzzles", each one leads to the next


class Drawing(Generic[S]):
    symbols = ""  # one for each seat, if its pieces do not bear the usual ones

    def face(self, seat: int) -> None:
        """From now on, the table is drawn only for a person in this seat, as they may see it."""

    def diagram(self, state: S, seat: int | None) -> str:
        """The position as plain text, as `seat` may see it. None shows every hand."""
        return listed(state.knowledge(state.to_move if seat is None else seat))

    def draw(self, state: S, picture: Picture, last: int) -> None:
        """Draw the table as everyone may see it, and mark the move `last`.

        That may be `TIMEOUT` or `NO_MOVE`. A finished game shows what decided it.
        """
        picture.lines(self.diagram(state, None))

    def draw_hand(self, state: S, picture: Picture, seat: int) -> None:
        """Draw what `seat` holds, if the game has such a thing."""

    def hands_are_open(self, state: S) -> bool:
        """Whether everyone may see every hand."""
        return not state.game.hidden

    def goal(self, state: S) -> str:
        """What wins under this game's options, in a sentence or two. Empty leaves it to the
        spec."""
        return ""

    def terms(self, state: S) -> str:
        """What the rulebook leaves to this game's options, as Markdown."""
        return ""

    def ending(self, state: S, names: list[str]) -> str:
        """How a finished game ended, in a sentence with the seats' names. Empty gives a plain
        one."""
        return ""

    def steps(self, state: S, move: int) -> list[Step]:
        """The clicks that make a legal move. No move's list may begin with another's.

        Without any, a person picks the move from a list.
        """
        return []

    def twins(self, state: S) -> list[Step]:
        """More spots for steps of one kind and label, such as the second of two equal cards."""
        return []

    def attempts(self, state: S) -> list[tuple[Step, str]]:
        """Spots that a person may click in vain, each with the reason why nothing goes there."""
        return []

    def prompt(self, state: S, made: list[Step]) -> str:
        """What to click next, after the steps `made` so far. Empty gives a plain sentence.

        In a game with secrets, `state` is rebuilt from the person's view, here and in `refusal`.
        """
        return ""

    def refusal(self, state: S, made: list[Step], spot: Step) -> str:
        """Why a spot from `steps` or `attempts` is no use after the steps `made` so far."""
        for step, why in self.attempts(state):
            if (step.kind, step.at) == (spot.kind, spot.at):
                return why
        return f"no legal move {'goes on' if made else 'begins'} with {spot.label}"

    def modes(self) -> list[Mode]:
        """All the ways to play, if there is more to them than the number of players."""
        return []
