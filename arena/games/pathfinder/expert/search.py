"""The plans of both roles, which are kept and improved from turn to turn."""

from typing import Final

from mypy_extensions import i64

from arena.games.pathfinder.expert.design import Design, completed
from arena.games.pathfinder.expert.reach import Reach
from arena.games.pathfinder.expert.trail import Halves
from arena.games.pathfinder.rules.course import STEP
from arena.games.pathfinder.rules.game import Pathfinder, PathfinderState
from arena.games.pathfinder.strategy.search import PathfinderStrategy
from arena.rules.chance import Rng
from arena.rules.effort import Advice, Effort

_PATIENCE: Final = 10  # turns in a row without a longer plan, after which it is simply followed


class PathfinderExpert(PathfinderStrategy):
    def __init__(self, game: Pathfinder) -> None:
        super().__init__(game)
        self.plan: list[int] = []  # a whole trail
        self.idle: i64 = 0
        self.marks: list[int] = []  # the rest of a course

    def advise(self, state: PathfinderState, effort: Effort, rng: Rng) -> Advice | None:
        if state.course.phase == STEP:
            return self.walk(state, effort, rng)
        return self.block(state, effort, rng)

    def block(self, state: PathfinderState, effort: Effort, rng: Rng) -> Advice:
        marks = completed(state.course, self.marks, rng)
        design = Design(state.course, marks)
        marks = completed(state.course, design.anneal(effort, rng), rng)
        self.marks = marks[1:]
        end, line = state.copy(), []
        for cell in marks:
            line.append(end.move_at(cell))
            end.apply(line[-1])
        self.playout(end, rng)
        return Advice(line, self.value(end, state.to_move))

    def walk(self, state: PathfinderState, effort: Effort, rng: Rng) -> Advice | None:
        course = state.course
        walked = len(course.trail)
        if self.plan[:walked] != course.trail or len(self.plan) == walked:
            self.plan, self.idle = [], 0
        reach = Reach(course, course.head, course.end)
        self.idle += 1
        if reach.bound and (self.idle <= _PATIENCE or not self.plan):
            known = max(0, len(self.plan) - walked + 1)
            longer = Halves(course, reach).longest(known, reach.bound, effort, rng)
            if longer:
                self.plan, self.idle = course.trail[:-1] + longer, 0
        if not self.plan:
            return None
        end, line = state.copy(), [state.move_at(cell) for cell in self.plan[walked:]]
        for move in line:
            end.apply(move)
        return Advice(line, self.value(end, state.to_move))
