"""Tells a game of chance from one that only has secrets, by trying it.

Where there is chance, two deals are different evidence even if their moves are the same. Where
there is none, bots that repeat their moves have played the same game again.
"""

import contextlib

from arena.errors import DealError
from arena.rules.chance import Rng
from arena.rules.game import Game, State

_TRIES = 12
_MOST_PLIES = 500


def _seen(state: State) -> object:
    return state.outcome or (state.to_move, state.view(state.to_move), state.legal())


def has_chance(game: Game) -> bool:
    """Whether the same moves were seen to lead to different positions in two deals."""
    for attempt in range(_TRIES if game.hidden else 0):
        with contextlib.suppress(DealError):  # the run will report it
            one, other = game.start(f"one {attempt}"), game.start(f"two {attempt}")
            rng = Rng(attempt)
            for _ in range(_MOST_PLIES):
                if _seen(one) != _seen(other):
                    return True
                if one.outcome is not None:
                    break
                move = rng.pick(one.legal())
                one.apply(move)
                other.apply(move)
    return False
