"""Streak as arrays. An action is a cell."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i32, i64, u8

from arena.games.float32.bits import ONE, fill_plane
from arena.games.float32.encoding import Float32Encoding
from arena.games.streak.rules import EMPTY, Streak, StreakState
from arena.rules.encoding import GridPlanes, seats_after
from arena.rules.grid_encoding import mark_members, turn_value

# The planes.
VACANT: Final = 0
TURN: Final = 1
STONES: Final = 2  # one plane for each seat, from the observer on


class StreakEncoding(Float32Encoding[StreakState]):
    def __init__(self, game: Streak) -> None:
        planes = GridPlanes(game, STONES + game.players)
        super().__init__(planes.shape, game.grid.size)
        self.starts = planes.starts

    def write(
        self, state: StreakState, seat: i64, chosen: list[int], out: vec[i32], at: i64
    ) -> None:
        starts, owners, players = self.starts, state.owners, state.streak.players
        for cell in range(len(starts)):
            owner = owners[cell]
            plane: i64 = VACANT if owner == EMPTY else STONES + seats_after(seat, owner, players)
            out[at + starts[cell] + plane] = ONE
        fill_plane(starts, out, at + TURN, turn_value(state, seat))

    def mark_legal(self, state: StreakState, chosen: list[int], out: vec[u8], at: i64) -> None:
        mark_members(state.empty, out, at)

    def move_of(self, state: StreakState, chosen: list[int]) -> int:
        return chosen[0]
