"""Capture as arrays. An action is an edge. Of the captures, only each seat's count has effect."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i32, i64, u8

from arena.games.capture.rules import Capture, CaptureState
from arena.games.float32.bits import ONE, fill_plane, table
from arena.games.float32.encoding import Float32Encoding
from arena.rules.encoding import GridPlanes, seats_after
from arena.rules.grid_encoding import mark_members, turn_value

# The planes. The first six are a cell's untraced sides, by direction.
GAPS: Final = 6
TURN: Final = 7
SCORE: Final = 8  # one plane for each seat, from the observer on

_SIXTHS: Final = table([gaps / 6.0 for gaps in range(7)])


class CaptureEncoding(Float32Encoding[CaptureState]):
    def __init__(self, game: Capture) -> None:
        planes = GridPlanes(game, SCORE + game.players)
        super().__init__(planes.shape, game.edges.count)
        self.starts = planes.starts

    def write(
        self, state: CaptureState, seat: i64, chosen: list[int], out: vec[i32], at: i64
    ) -> None:
        starts, untraced, capture = self.starts, state.untraced, state.capture
        around, players = capture.edges.around, capture.players
        for cell in range(len(starts)):
            first = at + starts[cell]
            for link in range(6 * cell, 6 * cell + 6):
                if untraced.has(around[link]):
                    out[first + link - 6 * cell] = ONE
            out[first + GAPS] = _SIXTHS[state.gaps[cell]]
        fill_plane(starts, out, at + TURN, turn_value(state, seat))
        most = min(capture.target, capture.grid.size)
        for other in range(players):
            share = float(min(state.captured[other], most)) / float(most)
            fill_plane(starts, out, at + SCORE + seats_after(seat, other, players), share)

    def mark_legal(self, state: CaptureState, chosen: list[int], out: vec[u8], at: i64) -> None:
        mark_members(state.untraced, out, at)

    def move_of(self, state: CaptureState, chosen: list[int]) -> int:
        return chosen[0]
