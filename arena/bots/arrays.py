"""A game's encoding as numpy arrays, for the environments and for a bot that learned in them."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from librt.vecs import vec
from mypy_extensions import u8
from numpy.typing import NDArray

from arena.errors import IllegalMoveError, InputError
from arena.games.float32.encoding import Float32Encoding
from arena.rules.encoding import encoding_of
from arena.rules.game import NO_MOVE, Game, State

Observation = NDArray[np.float32]
Mask = NDArray[np.bool_]
Policy = Callable[[Observation, Mask], Any]  # it returns an action


def as_array(flat: Any, dtype: type, shape: Sequence[int], kind: Any = None) -> NDArray[Any]:
    """A new array with the values of a `vec`, which are of `kind` if not of `dtype`."""
    return np.frombuffer(flat, kind or dtype).astype(dtype).reshape(shape)


class Arrays:
    def __init__(self, game: Game) -> None:
        encoding = encoding_of(game)
        if encoding is None:
            raise InputError(f"the game {game.id} has no arrays: give its GameSpec an 'encoding'")
        self.encoding = encoding
        self.shape, self.actions = tuple(encoding.shape), int(encoding.actions)
        self.bounds = encoding.low, encoding.high

    def observation(self, state: State, seat: int, chosen: list[int]) -> Observation:
        chosen = chosen if seat == state.to_move else []
        if isinstance(self.encoding, Float32Encoding):
            return as_array(self.encoding.one(state, seat, chosen), np.float32, self.shape)
        flat = vec[float](np.zeros(self.encoding.size))
        self.encoding.observe(state, seat, chosen, flat, 0)
        return as_array(flat, np.float32, self.shape, np.float64)

    def mask(self, state: State, chosen: list[int]) -> Mask:
        flat = vec[u8](bytes(self.actions))
        if state.outcome is None:
            self.encoding.mark_legal(state, chosen, flat, 0)
        return as_array(flat, np.bool_, [self.actions])

    def checked(self, action: Any, mask: Mask) -> int:
        """The action as a plain number, provided that the mask allows it."""
        try:
            number = operator.index(action.item() if np.shape(action) == (1,) else action)
        except (TypeError, AttributeError):
            raise InputError(f"an action is one whole number, not {action!r:.60}") from None
        if not 0 <= number < self.actions:
            raise IllegalMoveError(f"action {number} is not among 0 to {self.actions - 1}")
        if not mask[number]:
            some = ", ".join(map(str, np.flatnonzero(mask)[:8]))
            raise IllegalMoveError(
                f"action {number} is illegal now: the mask allows {some or 'none'}"
                + (", ..." if mask.sum() > 8 else "")
            )
        return number

    def follow(self, state: State, actions: Sequence[Any]) -> tuple[list[int], int]:
        """Some actions, checked, and the move that they complete or `NO_MOVE`."""
        chosen: list[int] = []
        move = NO_MOVE
        for action in actions:
            if move != NO_MOVE:
                raise InputError(f"the actions {chosen} are a whole move already")
            chosen.append(self.checked(action, self.mask(state, chosen)))
            move = self.encoding.move_of(state, chosen)
        return chosen, move

    def decide(self, state: State, policy: Policy) -> int:
        """Ask a policy for actions until they make a move."""
        chosen: list[int] = []
        move = NO_MOVE
        while move == NO_MOVE:
            mask = self.mask(state, chosen)
            action = policy(self.observation(state, state.to_move, chosen), mask.copy())
            chosen.append(self.checked(action, mask))
            move = self.encoding.move_of(state, chosen)
        return move
