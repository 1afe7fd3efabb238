"""Many games at once, as numpy arrays."""

import operator
import secrets
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.bots.arrays import Arrays, Mask, Observation, as_array
from arena.errors import IllegalMoveError, InputError
from arena.games.float32.encoding import Float32Encoding
from arena.rules.batch import Batch
from arena.rules.game import Game, State

MAX_VALUES = 2**28  # in one step's observations: 1 GB
# From 4 MB on, numpy's own memory is quicker than a vec's, since it comes in huge pages.
_MOST_IN_A_VEC = 2**20
_AT_ONCE = 2**16  # values that are then written and copied at a time, to stay in the cache


def _taken_over(bits: Any) -> Observation:
    """A float32 array in the memory of a `vec`, which nothing else may still use."""
    # A vec lends its buffer for reading only, so numpy gets the address, and keeps the vec alive.
    interface = np.frombuffer(bits, np.float32).__array_interface__
    interface["data"] = (interface["data"][0], False)
    return np.asarray(SimpleNamespace(__array_interface__=interface, owner=bits))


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
                self.arrays.follow(batch.states[place], [*batch.chosen[place], numbers[place]])
            except InputError as error:
                raise IllegalMoveError(f"in game {place} of the batch, {error}") from None
        batch.step(numbers)
        return self._read(batch)

    def _observe(self, batch: Batch) -> Observation:
        encoding, size = self.arrays.encoding, self.arrays.encoding.size
        if not isinstance(encoding, Float32Encoding):
            observations = np.zeros((self.n, size), np.float32)
            for place, row in enumerate(observations):
                flat: Any = batch.observe(place)
                row[: len(flat)] = np.frombuffer(flat)
            return observations
        if self.n * size <= _MOST_IN_A_VEC:
            return _taken_over(encoding.many(batch.states, batch.chosen, 0))
        observations, stride = np.empty((self.n, size), np.float32), max(1, _AT_ONCE // size)
        for first in range(0, self.n, stride):
            part = slice(first, first + stride)
            flat = encoding.many(batch.states[part], batch.chosen[part], first)
            observations[part] = np.frombuffer(flat, np.float32).reshape(-1, size)
        return observations

    def _read(self, batch: Batch) -> BatchStep:
        n = self.n
        return BatchStep(
            self._observe(batch).reshape(n, *self.observation_shape),
            as_array(batch.masks, np.bool_, (n, self.actions)),
            as_array(batch.to_move, np.int64, [n]),
            as_array(batch.rewards, np.float32, (n, self.game.players), np.float64),
            as_array(batch.done, np.bool_, [n]),
        )
