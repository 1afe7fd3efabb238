"""OpenSpiel's own tensor as the observation, and its action numbers as the actions."""

import math

from librt.vecs import vec
from mypy_extensions import i64, u8

from arena.errors import InputError
from arena.games.openspiel.game import SpielGame, SpielState
from arena.rules.encoding import Encoding


class SpielEncoding(Encoding[SpielState]):
    """It prefers the information state, which holds all that the seat has seen so far."""

    def __init__(self, game: SpielGame) -> None:
        inner = game.loaded.game
        kind = inner.get_type()
        self.remembers: bool = kind.provides_information_state_tensor
        if self.remembers:
            shape = inner.information_state_tensor_shape()
        elif kind.provides_observation_tensor:
            shape = inner.observation_tensor_shape()
        else:
            raise InputError(f"the game {game.id} has no arrays: OpenSpiel gives it no tensor")
        super().__init__(shape, inner.num_distinct_actions())
        self.low, self.high = -math.inf, math.inf

    def observe(
        self, state: SpielState, seat: i64, chosen: list[int], out: vec[float], at: i64
    ) -> None:
        for value in self.tensor(state, seat):
            out[at] = value
            at += 1

    def tensor(self, state: SpielState, seat: int) -> list[float]:
        inner = state.inner
        read = inner.information_state_tensor if self.remembers else inner.observation_tensor
        values: list[float] = read(seat)
        return values

    def mark_legal(self, state: SpielState, chosen: list[int], out: vec[u8], at: i64) -> None:
        for move in state.moves:
            out[at + move] = 1

    def move_of(self, state: SpielState, chosen: list[int]) -> int:
        return chosen[0]
