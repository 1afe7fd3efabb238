"""Pathfinder as arrays. An action is a cell, and the phase says what goes on it."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i32, i64, u8

from arena.games.float32.bits import ONE, fill_plane
from arena.games.float32.encoding import Float32Encoding
from arena.games.pathfinder.rules.course import BLOCK, NOWHERE, OVER
from arena.games.pathfinder.rules.game import Pathfinder, PathfinderState
from arena.rules.encoding import GridPlanes

# The planes. A pair has the observer's first, and then the opponent's.
FREE: Final = 0
BLOCKED: Final = 1
TRAIL: Final = 2
HEAD: Final = 3
START_CELL: Final = 4
END_CELL: Final = 5
PHASE: Final = 6  # one plane for each phase but OVER
WALKS: Final = 10
SECOND_ROUND: Final = 11
BLOCKERS_LEFT: Final = 12
VISITED: Final = 13  # a pair
REACHED: Final = 15  # a pair
PLANES: Final = 17


class PathfinderEncoding(Float32Encoding[PathfinderState]):
    def __init__(self, game: Pathfinder) -> None:
        planes = GridPlanes(game, PLANES)
        super().__init__(planes.shape, game.grid.size)
        self.starts = planes.starts

    def write(
        self, state: PathfinderState, seat: i64, chosen: list[int], out: vec[i32], at: i64
    ) -> None:
        starts, course = self.starts, state.course
        for cell in range(len(starts)):
            if course.free[cell]:
                out[at + starts[cell] + FREE] = ONE
        for blocker in course.blocked:
            self.mark(blocker, out, at + BLOCKED)
        for visited in course.trail:
            self.mark(visited, out, at + TRAIL)
        self.mark(course.head, out, at + HEAD)
        self.mark(course.start, out, at + START_CELL)
        self.mark(course.end, out, at + END_CELL)
        if course.phase != OVER:
            fill_plane(starts, out, at + PHASE + course.phase, 1.0)
        if seat == state.walker():
            fill_plane(starts, out, at + WALKS, 1.0)
        fill_plane(starts, out, at + SECOND_ROUND, float(state.round - 1))
        if course.phase == BLOCK:
            placed = float(len(course.blocked)) / float(course.terrain.blockers)
            fill_plane(starts, out, at + BLOCKERS_LEFT, 1.0 - placed)
        for other in range(state.game.players):
            share = float(state.visited(other)) / float(len(starts))
            fill_plane(starts, out, at + VISITED + (other ^ seat), share)
            if state.reached(other):
                fill_plane(starts, out, at + REACHED + (other ^ seat), 1.0)

    def mark(self, cell: i64, out: vec[i32], at: i64) -> None:
        if cell != NOWHERE:
            out[at + self.starts[cell]] = ONE

    def actions_of(self, state: PathfinderState, move: int) -> list[int]:
        return [state.cell_of(move)]

    def mark_legal(self, state: PathfinderState, chosen: list[int], out: vec[u8], at: i64) -> None:
        for cell in state.course.choices():
            out[at + cell] = 1

    def move_of(self, state: PathfinderState, chosen: list[int]) -> int:
        return state.move_at(chosen[0])
