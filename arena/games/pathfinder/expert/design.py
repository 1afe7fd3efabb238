"""Simulated annealing of a course, so that the bound on its trail's length is low."""

import math
from typing import Final

from mypy_extensions import i64

from arena.games.pathfinder.expert.reach import Reach
from arena.games.pathfinder.rules.course import NOWHERE, START, STEP, Course
from arena.games.pathfinder.strategy.playout import quick_choice
from arena.games.pathfinder.strategy.values import SQUEEZE
from arena.rules.chance import Rng
from arena.rules.effort import Effort

_NODES_A_CHANGE: Final = 0.2
_HEAT: Final = 0.45  # in cells of the trail, at first
_NARROW_WORTH: Final = 0.03
_IMPOSSIBLE: Final = 1e9


class Design:
    """The marks that are still to be made on a course: its blockers, its start and its end."""

    def __init__(self, course: Course, marks: list[int]) -> None:
        self.course = course
        self.first: i64 = i64(course.phase > START)  # the start is a mark, even once it is made
        self.marks = [course.start] * self.first + marks
        self.ground = course.copy()  # only its `free` and `exits` are kept up
        for cell in self.marks[:-2]:
            self.ground.occupy(cell)

    def anneal(self, effort: Effort, rng: Rng) -> list[int]:
        marks, size = self.marks, self.course.terrain.size
        cost = least = self.cost()
        best = marks.copy()
        while effort.spend(_NODES_A_CHANGE):
            slot = self.first + rng.below(len(marks) - self.first)
            old: i64 = marks[slot]
            new = self.cell_near(old if rng.below(2) else rng.below(size), rng)
            if new == old or not self.move(slot, new):
                continue
            trial = self.cost()
            if trial <= cost - _HEAT * (1.1 - effort.used) * math.log(1.0 - rng.fraction()):
                cost = trial
                if cost < least:
                    least, best = cost, marks.copy()
            else:
                self.move(slot, old)
        return best[self.first :]

    def cell_near(self, cell: i64, rng: Rng) -> i64:
        terrain = self.course.terrain
        for _ in range(1 + rng.below(4)):
            near = terrain.around[6 * cell + rng.below(6)]
            cell = near if near < terrain.size else cell
        return cell

    def move(self, slot: i64, cell: i64) -> bool:
        """Move a mark, unless it is a blocker that would touch another."""
        ground, terrain = self.ground, self.course.terrain
        old: i64 = self.marks[slot]
        if slot >= len(self.marks) - 2:
            self.marks[slot] = cell
            return True
        touching = (
            terrain.degrees[cell] - ground.exits[cell] - i64(terrain.distance(cell, old) == 1)
        )
        if touching or not ground.free[cell]:
            return False
        ground.free[old] = 1
        for link in range(6 * old, 6 * old + 6):
            ground.exits[terrain.around[link]] += 1
        ground.occupy(cell)
        self.marks[slot] = cell
        return True

    def cost(self) -> float:
        """Narrow ways count a little, since they lead to walls."""
        ground, terrain = self.ground, self.course.terrain
        start, end = i64(self.marks[-2]), i64(self.marks[-1])
        roomy = ground.is_roomy(start, NOWHERE) and ground.is_roomy(end, NOWHERE)
        if not roomy or terrain.distance(start, end) < terrain.min_distance:
            return _IMPOSSIBLE
        narrowness: i64 = 0
        for cell in range(terrain.size):
            narrowness += ground.free[cell] * SQUEEZE[ground.exits[cell]]
        bound = Reach(ground, start, end).bound
        return float(bound) - _NARROW_WORTH * float(narrowness) if bound else _IMPOSSIBLE


def completed(course: Course, marks: list[int], rng: Rng) -> list[int]:
    """All the marks that are still to be made: these as far as they are legal, then quick ones."""
    course = course.copy()
    made: list[int] = []
    while course.phase != STEP:
        planned = marks[len(made)] if len(made) < len(marks) else NOWHERE
        legal = planned != NOWHERE and course.may_mark(planned)
        made.append(planned if legal else quick_choice(course, rng))
        course.choose(made[-1])
    return made
