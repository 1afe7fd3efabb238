"""A whole game: two rounds with the roles exchanged, the notation and the views."""

from typing import Final

from mypy_extensions import i64

from arena.errors import InputError, MalformedMoveError
from arena.games.pathfinder.rules.course import NOWHERE, OVER, STEP, Course, Terrain
from arena.rules.cells import GridGame
from arena.rules.chance import Rng
from arena.rules.game import NO_TIMER, TIMEOUT, State, View
from arena.rules.grid import BOARD, HOLES, Grid
from arena.rules.options import Options, Timer, Whole
from arena.rules.outcome import Outcome, rank_by

BLOCKERS: Final = Whole("blockers", 20, 0, 300, "cells that the Blocker crosses out")
DISTANCE: Final = Whole("distance", 10, 1, 50, "the least hex distance from start to end")
TIMER: Final = Timer(180, "the time for one whole trail")

# These three lists are indexed by phase.
PREFIXES: Final = ["x:", "s:", "e:", ""]
PHASES: Final = ["block", "start", "end", "trail", "over"]
DUE: Final = [
    "a blocker is due, written x:CELL",
    "the start is due, written s:CELL",
    "the end is due, written e:CELL",
    "a step of the trail is due, written as a plain cell",
]


class Pathfinder(GridGame):
    """A move is its cell, plus the board's size times the phase that it belongs to."""

    def __init__(self, players: int, options: Options) -> None:
        super().__init__(players, options, Grid(BOARD.of(options), HOLES.of(options)))
        blockers, distance = BLOCKERS.of(options), DISTANCE.of(options)
        self.blank: Course = Terrain(self.grid, blockers, distance).blank_course()
        if not self.blank.has_start_and_end(NOWHERE):
            raise self.no_room_error(distance)

    def no_room_error(self, distance: int) -> InputError:
        grid = self.grid
        roomy = [cell for cell in range(grid.size) if self.blank.is_roomy(cell, NOWHERE)]
        if len(roomy) < 2:
            return InputError(
                "option 'board' must, less its holes, have two cells with two or more neighbours "
                "each, for the start and the end",
                "board",
            )
        widest = max([grid.distance(one, other) for one in roomy for other in roomy])
        return InputError(
            f"option 'distance' must be from 1 to {widest} on this board, not {distance}: "
            "no valid start and end are farther apart",
            "distance",
        )

    def start(self, key: str) -> "PathfinderState":
        return PathfinderState(self, self.blank.copy())

    def from_view(self, view: View, rng: Rng) -> "PathfinderState":
        return self.restore(view)

    def restore(self, whole: View) -> "PathfinderState":
        state = self.start("")
        for name in [*whole["blocked"], whole["start"], whole["end"], *whole["trail"][1:]]:
            if name is not None:
                state.course.choose(self.grid.cell(name))
        if whole["phase"] == PHASES[OVER]:  # the cells do not show that a timer has rung
            state.course.phase = OVER
        state.round = whole["round"]
        state.to_move = whole["to_move"]
        if state.round == 2:
            state.first_visited = whole["scores"][1]
            state.first_reached = whole["reached"][1]
        return state

    def write_move(self, move: int) -> str:
        return PREFIXES[move // self.grid.size] + self.grid.names[move % self.grid.size]

    def read_move(self, text: str) -> int:
        name = text[2:] if text[1:2] == ":" else text
        prefix = text[: len(text) - len(name)]
        if prefix not in PREFIXES:
            raise MalformedMoveError(f"{text!r:.40} is not x:CELL, s:CELL, e:CELL or a plain cell")
        return PREFIXES.index(prefix) * self.grid.size + self.grid.cell(name)


class PathfinderState(State):
    """Seat 1 walks in round one, and seat 0 in round two."""

    def __init__(self, game: Pathfinder, course: Course) -> None:
        super().__init__(game)
        self.pathfinder = game
        self.course = course
        self.round: i64 = 1
        # How round one ended. A view has no `first_course`, so a rebuilt state may lack it.
        self.first_visited: i64 = 0
        self.first_reached = False
        self.first_course: Course | None = None

    def copy(self) -> "PathfinderState":
        return self.copy_into(PathfinderState(self.pathfinder, self.course.copy()))

    def copy_into(self, twin: "PathfinderState") -> "PathfinderState":
        """Give `twin` everything but the course, and return it."""
        twin.round = self.round
        twin.first_visited = self.first_visited
        twin.first_reached = self.first_reached
        twin.first_course = self.first_course
        twin.to_move = self.to_move
        twin.outcome = self.outcome
        return twin

    def walker(self) -> i64:
        """The seat that is the Pathfinder in this round."""
        return 2 - self.round

    def move_at(self, cell: i64) -> int:
        return self.course.phase * self.pathfinder.grid.size + cell

    def cell_of(self, move: i64) -> i64:
        return move % self.pathfinder.grid.size

    def legal(self) -> list[int]:
        return [self.move_at(cell) for cell in self.course.choices()]

    def why_illegal(self, move: int) -> str:
        cell = self.cell_of(move)
        return (
            self.course.why_illegal(cell) if move == self.move_at(cell) else DUE[self.course.phase]
        )

    def apply(self, move: int) -> None:
        if move == TIMEOUT:
            self.course.phase = OVER
        else:
            self.course.choose(self.cell_of(move))
        if self.course.phase == STEP:
            self.to_move = self.walker()
        elif self.course.phase == OVER:
            self.end_round()

    def end_round(self) -> None:
        course = self.course
        if self.round == 1:
            self.first_course = course
            self.first_visited = len(course.trail)
            self.first_reached = course.reached()
            self.course = self.pathfinder.blank.copy()
            self.round = 2
            self.to_move = 1
            return
        ranks = rank_by([self.merit(0), self.merit(1)], self.pathfinder.sides)
        reason = "length" if course.reached() == self.first_reached else "reached"
        self.outcome = Outcome(ranks, self.scores(), reason)

    def visited(self, seat: i64) -> i64:
        if seat == self.walker():
            return len(self.course.trail)
        return self.first_visited

    def reached(self, seat: i64) -> bool:
        return self.course.reached() if seat == self.walker() else self.first_reached

    def merit(self, seat: i64) -> i64:
        """The number by which the seats are ranked. Reaching the end outweighs any length."""
        return self.visited(seat) + (self.pathfinder.grid.size if self.reached(seat) else 0)

    def scores(self) -> list[int]:
        return [self.visited(0), self.visited(1)]

    def timer_span(self) -> int:
        return self.round if self.course.phase == STEP else NO_TIMER

    def knowledge(self, seat: int) -> View:
        course, names = self.course, self.pathfinder.grid.names
        return {
            "round": self.round,
            "phase": PHASES[course.phase],
            "blocked": [names[cell] for cell in sorted(course.blocked)],
            "start": None if course.start == NOWHERE else names[course.start],
            "end": None if course.end == NOWHERE else names[course.end],
            "trail": [names[cell] for cell in course.trail],
            "reached": [self.reached(0), self.reached(1)],
        }

    def random_move(self, rng: Rng) -> int:
        return self.move_at(self.course.random_choice(rng))
