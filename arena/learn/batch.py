"""Many games at once, as numpy arrays."""

import operator
import secrets
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.bots.arrays import Arrays, Mask, Observation, as_array
from arena.errors import IllegalMoveError, InputError
from arena.rules.batch import Batch
from arena.rules.game import Game, State

MAX_VALUES = 2**28  # in one step's observations: 1 GB
_AT_ONCE = 2**13  # values that are worked out as float64 at a time, so that they stay in the cache


class BatchStep(NamedTuple):
    """For a game that is `done`, `rewards` are its points and the rest is of the next game."""

    observation: Observation  # of the seat that is to move
    action_mask: Mask
    to_move: NDArray[np.int64]
    rewards: NDArray[np.float32]  # by game and seat
    done: Mask


class BatchEnv:
    def __init__(self, game: Game, n: int) -> None:
        self.game = game
        self.arrays = Arrays(game)
        self.n = operator.index(n)
        self.observation_shape, self.actions = self.arrays.shape, self.arrays.actions
        self.version = self.arrays.encoding.version
        most = MAX_VALUES // self.arrays.encoding.size
        if not 1 <= self.n <= most:
            raise InputError(f"a batch of {game.id} has from 1 to {most:,} games, not {n}")
        self._batch: Batch | None = None

    def _begun(self) -> Batch:
        if self._batch is None:
            raise InputError("call reset() first")
        return self._batch

    @property
    def states(self) -> list[State]:
        """Copies of the games' positions."""
        return [state.copy() for state in self._begun().states]

    def reset(self, seed: int | None = None) -> BatchStep:
        key = secrets.token_hex(16) if seed is None else str(seed)
        self._batch = Batch(self.game, self.arrays.encoding, self.n, key)
        return self._read(self._batch)

    def step(self, actions: Any) -> BatchStep:
        """One action for each game. If any is illegal, none is taken."""
        batch, given = self._begun(), np.asarray(actions)
        if given.shape != (self.n,) or given.dtype.kind not in "iu":
            raise InputError(
                f"actions must be whole numbers of shape ({self.n},), not {given.dtype} of "
                f"shape {given.shape}"
            )
        numbers = given.tolist()
        if (place := batch.first_illegal(numbers)) is not None:
            try:
                self.arrays.checked(numbers[place], self._masks(batch)[place])
            except InputError as error:
                raise IllegalMoveError(f"in game {place} of the batch, {error}") from None
        batch.step(numbers)
        return self._read(batch)

    def _masks(self, batch: Batch) -> Mask:
        masks: Mask = as_array(batch.masks, np.bool_, (self.n, self.actions))
        return masks

    def _observe(self, batch: Batch) -> Observation:
        size = self.arrays.encoding.size
        observations, stride = np.empty((self.n, size), np.float32), max(1, _AT_ONCE // size)
        raw = observations.view(np.uint8)  # numpy clears bytes faster than floats
        for first in range(0, self.n, stride):
            end = min(first + stride, self.n)
            flat: Any = batch.observe(first, end)
            length = len(flat) // (end - first)
            observations[first:end, :length] = np.ndarray((end - first, length), np.float64, flat)
            if length < size:
                raw[first:end, 4 * length :] = 0
        return observations.reshape(self.n, *self.observation_shape)

    def _read(self, batch: Batch) -> BatchStep:
        n = self.n
        return BatchStep(
            self._observe(batch),
            self._masks(batch),
            as_array(batch.to_move, np.int64, [n]),
            as_array(batch.rewards, np.float32, (n, self.game.players), np.float64),
            as_array(batch.done, np.bool_, [n]),
        )
