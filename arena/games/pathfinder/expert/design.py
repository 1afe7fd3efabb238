"""Simulated annealing of a course, so that the bound on its trail's length is low."""

import math
from typing import Final

from mypy_extensions import i64

from arena.games.pathfinder.rules.course import MIN_EXITS, NOWHERE, STEP, Course
from arena.games.pathfinder.strategy.playout import quick_choice
from arena.games.pathfinder.strategy.survey import Survey
from arena.games.pathfinder.strategy.values import SQUEEZE
from arena.rules.chance import Rng
from arena.rules.effort import Effort

_NODES_A_CHANGE: Final = 0.2
_IMPOSSIBLE: Final = 1e9


class Design:
    """The marks that are still to be made on a course: its blockers, its start and its end."""

    def __init__(self, course: Course, marks: list[int], heat: float, narrow: float) -> None:
        self.course = course
        self.narrow = narrow
        self.heat = heat
        self.blockers = marks[:-2]
        self.start: i64 = marks[-2]
        self.end: i64 = marks[-1]
        self.ground = course.copy()  # only its `free` and `exits` are kept up
        for cell in self.blockers:
            self.ground.occupy(cell)

    def anneal(self, effort: Effort, rng: Rng) -> list[int]:
        cost = least = self.cost()
        best = [*self.blockers, self.start, self.end]
        while effort.spend(_NODES_A_CHANGE):
            slot, start = rng.below(len(self.blockers) + 1), self.start
            old: i64 = start if slot == len(self.blockers) else self.blockers[slot]
            new = self.cell_near(old if rng.below(2) else rng.pick(best), rng)
            if slot == len(self.blockers):
                self.start = new
            elif not self.move(slot, new):
                continue
            trial = self.cost()
            if trial <= cost - self.heat * (1.1 - effort.used) * math.log(1.0 - rng.fraction()):
                cost = trial
                if cost < least:
                    least, best = cost, [*self.blockers, self.start, self.end]
            elif slot == len(self.blockers):
                self.start = start
            else:
                self.move(slot, old)
        return best

    def cell_near(self, cell: i64, rng: Rng) -> i64:
        terrain = self.course.terrain
        for _ in range(1 + rng.below(4)):
            near = terrain.around[6 * cell + rng.below(6)]
            cell = near if near < terrain.size else cell
        return cell

    def move(self, slot: i64, cell: i64) -> bool:
        """Move a blocker, if it touches no other there."""
        ground, terrain = self.ground, self.course.terrain
        old: i64 = self.blockers[slot]
        touching = (
            terrain.degrees[cell] - ground.exits[cell] - i64(terrain.distance(cell, old) == 1)
        )
        if touching or not ground.free[cell]:
            return False
        ground.free[old] = 1
        for link in range(6 * old, 6 * old + 6):
            ground.exits[terrain.around[link]] += 1
        ground.occupy(cell)
        self.blockers[slot] = cell
        return True

    def cost(self) -> float:
        """Choose the best end. Narrow ways count a little, since they lead to walls."""
        ground, terrain = self.ground, self.course.terrain
        if not ground.is_roomy(self.start, NOWHERE):
            return _IMPOSSIBLE
        bounds, exits = Survey(ground, ground.free, self.start).bounds, ground.exits
        least, narrowness = terrain.size + 1, i64(0)
        for cell in range(terrain.size):
            if not ground.free[cell]:
                continue
            narrowness += SQUEEZE[exits[cell]]
            shorter = bounds[cell] < least and exits[cell] >= MIN_EXITS
            if shorter and terrain.distance(self.start, cell) >= terrain.min_distance:
                least, self.end = bounds[cell], cell
        return (
            _IMPOSSIBLE if least > terrain.size else float(least) - self.narrow * float(narrowness)
        )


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
