"""Strike as arrays. An action is a cell. Who coloured a cell has no effect, and is left out."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i32, i64, u8

from arena.games.float32.bits import ONE, fill_plane
from arena.games.float32.encoding import Float32Encoding
from arena.games.strike.rules import Strike, StrikeState
from arena.rules.encoding import GridPlanes, seats_after
from arena.rules.grid_encoding import mark_members, turn_value

# The planes.
COLOURED: Final = 0
SAFE: Final = 1
UNSAFE: Final = 2
TURN: Final = 3
STILL_IN: Final = 4  # one plane for each seat, from the observer on


class StrikeEncoding(Float32Encoding[StrikeState]):
    def __init__(self, game: Strike) -> None:
        planes = GridPlanes(game, STILL_IN + game.players)
        super().__init__(planes.shape, game.grid.size)
        self.starts = planes.starts

    def write(
        self, state: StrikeState, seat: i64, chosen: list[int], out: vec[i32], at: i64
    ) -> None:
        starts, empty, safe, players = self.starts, state.empty, state.safe, state.strike.players
        for cell in range(len(starts)):
            plane: i64 = SAFE if safe.has(cell) else UNSAFE if empty.has(cell) else COLOURED
            out[at + starts[cell] + plane] = ONE
        fill_plane(starts, out, at + TURN, turn_value(state, seat))
        for other in range(players):
            if other not in state.out:
                fill_plane(starts, out, at + STILL_IN + seats_after(seat, other, players), 1.0)

    def mark_legal(self, state: StrikeState, chosen: list[int], out: vec[u8], at: i64) -> None:
        mark_members(state.empty, out, at)

    def move_of(self, state: StrikeState, chosen: list[int]) -> int:
        return chosen[0]
