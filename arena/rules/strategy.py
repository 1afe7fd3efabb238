"""What the built-in bots know about one game, beyond its rules. Every method has a default."""

from typing import Any, Generic, TypeVar

from mypy_extensions import i64, mypyc_attr

from arena.rules.chance import Rng
from arena.rules.effort import Advice, Effort
from arena.rules.game import Game, State
from arena.rules.hints import SearchHints
from arena.rules.hooks import value_by_score

S = TypeVar("S", bound=State)


@mypyc_attr(allow_interpreted_subclasses=True)
class Strategy(Generic[S]):
    """One is built whenever a game is loaded, so building it must be cheap.

    It keeps no reference to the game, which keeps one to it: the built-in bots switch off the
    collector of cycles.
    """

    def __init__(self, hints: SearchHints) -> None:
        self.hints = hints

    def move_value(self, state: S, move: int) -> float:
        """How good a legal move looks to the mover, on any scale. `greedy` plays the highest."""
        after: Any = state.copy()
        after.apply(move)
        return self.value(after, state.game.sides[state.to_move])

    def candidates(self, state: S) -> list[int]:
        """The legal moves that are worth searching."""
        return state.legal()

    def playout_move(self, state: S, rng: Rng) -> int:
        """The next move of a simulated game."""
        return state.random_move(rng)

    def playout(self, state: S, rng: Rng) -> None:
        """Play on for a simulation. Only `value` and `played_by` are asked afterwards."""
        left: i64 = self.hints.horizon
        while left > 0 and state.outcome is None:
            state.apply(self.playout_move(state, rng))
            left -= 1

    def played_by(self, state: S, move: int) -> int:
        """For RAVE: the seat that has made this move by now, or -1."""
        return -1

    def value(self, state: S, side: int) -> float:
        """What the position is worth to `side`, from 0 to 1, whether it is finished or not."""
        sides = state.game.sides
        return value_by_score(state.outcome, state.scores(), sides, side, self.hints.score_scale)

    # Only `expert` asks these two.

    def advise(self, state: S, effort: Effort, rng: Rng) -> Advice | None:
        """The result of the game's own search. None leaves this turn to the general search."""
        return None

    def is_settled(self, state: S) -> bool:
        """Whether `value` is exact here, although the game goes on."""
        return False


class HookStrategy(Strategy[State]):
    """The strategy of a game that has none: it asks the methods that its `State` may override."""

    def move_value(self, state: State, move: int) -> float:
        return state.move_value(move)

    def candidates(self, state: State) -> list[int]:
        return state.candidates()

    def playout_move(self, state: State, rng: Rng) -> int:
        return state.playout_move(rng)

    def playout(self, state: State, rng: Rng) -> None:
        state.playout(rng)

    def played_by(self, state: State, move: int) -> int:
        return state.played_by(move)

    def value(self, state: State, side: int) -> float:
        return state.value(side)


def strategy_of(game: Game) -> Strategy[Any]:
    own: Strategy[Any] | None = game.strategy
    return HookStrategy(game.hints) if own is None else own
