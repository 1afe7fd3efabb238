"""Whoever has a seat in a game: an engine or a person. Any method may raise `EngineError`."""

from typing import Final

from mypy_extensions import mypyc_attr

from arena.processes.faults import EngineError
from arena.referee.clock import Clock
from arena.rules.game import NO_MOVE, State
from arena.rules.move_texts import Legal
from arena.rules.outcome import Outcome

_MAX_QUOTE: Final = 1000


@mypyc_attr(allow_interpreted_subclasses=True)
class Player:
    """A person needs only `prompt` and `answer`, and is held to no clock and no timer."""

    def __init__(self) -> None:
        self.timed = False
        self.info = ""  # what it said of its last move
        self.said = ""  # its last answer, if that had more words than the move
        self.retried = 0  # how often it was asked again in this turn
        self.think_s: float = 0.0  # the seconds that its last answer took

    def witness(self, state: State, move: int) -> None:
        """Note a move, just before it is applied to `state`."""

    def prompt(self, state: State, legal: Legal, clock: Clock, timer: float) -> None:
        """Ask for a move. `timer` is what is left of the game's own, or negative."""
        raise NotImplementedError

    def answer(self, limit: float) -> str | None:
        """The move's text or `resign`; None once `limit` seconds have passed since the prompt."""
        raise NotImplementedError

    def move_in(self, text: str, state: State, legal: Legal) -> int:
        """The move that its answer means. Only a move's name may have more words than one."""
        named = state.move_named(self.said) if self.said else NO_MOVE
        return state.parse(text, legal) if named == NO_MOVE else named

    def starved(self) -> float:
        """The seconds for which the machine has held it up since the prompt."""
        return 0.0

    def overdue(self, kind: str, limit: float) -> EngineError:
        """The forfeit for an answer that did not come."""
        raise NotImplementedError

    def refusal(self, reason: str, limit: float | None) -> EngineError:
        """The forfeit for an answer that is no legal move."""
        if self.said:
            said = self.said if len(self.said) <= _MAX_QUOTE else f"{self.said[:_MAX_QUOTE]} ..."
            reason += f"; the move must be the first word, and the whole answer was {said!r}"
        return EngineError("illegal", reason, limit, self.think_s)

    def correction(self, refusal: EngineError, limit: float) -> str:
        """The real answer, if the refused one belonged to an earlier prompt."""
        raise refusal

    def retry(self, refusal: EngineError, clock: Clock, timer: float) -> bool:
        """Tell it why its answer was refused, and ask again. False if it gets no more tries."""
        return False

    def end_turn(self) -> None:
        """It owes no more answers."""

    def interrupt(self) -> None:
        """Call off a prompt, and drop its answer."""

    def leave(self, error: EngineError) -> None:
        """It has forfeited. Add what evidence there is to `error`."""

    def finish(self, outcome: Outcome) -> None:
        """Tell how the game ended."""
