"""Territory as arrays. An action is a cell. A base counts like any other cell that is owned."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i32, i64, u8

from arena.games.float32.bits import ONE, fill_plane
from arena.games.float32.encoding import Float32Encoding
from arena.games.territory.rules import BASE, EMPTY, Territory, TerritoryState
from arena.rules.encoding import GridPlanes
from arena.rules.grid_encoding import mark_members, turn_value

# The planes. A pair has the observer's first, and then the opponent's.
VACANT: Final = 0
TURN: Final = 1
OWNED: Final = 2  # a pair
SCORE: Final = 4  # a pair
OPENS_NEXT_ROUND: Final = 6  # a pair
PLANES: Final = 8


class TerritoryEncoding(Float32Encoding[TerritoryState]):
    def __init__(self, game: Territory) -> None:
        planes = GridPlanes(game, PLANES)
        super().__init__(planes.shape, game.grid.size)
        self.starts = planes.starts

    def write(
        self, state: TerritoryState, seat: i64, chosen: list[int], out: vec[i32], at: i64
    ) -> None:
        starts, marks, rounds = self.starts, state.marks, state.territory.rounds
        for cell in range(len(starts)):
            mark = marks[cell]
            plane: i64 = VACANT if mark == EMPTY else OWNED + (mark % BASE ^ seat)
            out[at + starts[cell] + plane] = ONE
        fill_plane(starts, out, at + TURN, turn_value(state, seat))
        most = float(rounds * len(starts))
        fill_plane(starts, out, at + SCORE, float(state.totals[seat]) / most)
        fill_plane(starts, out, at + SCORE + 1, float(state.totals[1 - seat]) / most)
        if state.round < rounds:  # seat 1 will open the second
            fill_plane(starts, out, at + OPENS_NEXT_ROUND + 1 - seat, 1.0)

    def mark_legal(self, state: TerritoryState, chosen: list[int], out: vec[u8], at: i64) -> None:
        mark_members(state.empty, out, at)

    def move_of(self, state: TerritoryState, chosen: list[int]) -> int:
        return chosen[0]
