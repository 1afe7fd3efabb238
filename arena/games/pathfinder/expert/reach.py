"""Which cells a trail between two ends can use, and how many of them at most."""

from librt.vecs import vec
from mypy_extensions import i64

from arena.games.pathfinder.rules.course import Course
from arena.games.pathfinder.strategy.survey import Survey


class Reach:
    def __init__(self, course: Course, start: i64, end: i64) -> None:
        survey = Survey(course, course.free, start)
        bounds, parents = survey.bounds, survey.parents
        self.usable = vec[i64]([0] * len(course.free))
        self.bound: i64 = bounds[end]  # 0 if the end cannot be reached
        if not self.bound:
            return
        usable, cell = self.usable, end
        while cell != start:
            usable[cell] = 1
            cell = parents[cell]
        for place in range(1, survey.count):
            cell = survey.cells[place]
            if bounds[cell] == bounds[parents[cell]]:  # in the block of its parent
                usable[cell] = usable[parents[cell]]
        usable[start] = 1
        self.bound -= self.crowded_out(course.terrain.around, start, end)

    def crowded_out(self, around: vec[i64], start: i64, end: i64) -> i64:
        """A cell with two exits needs both, but a trail joins a cell to two others at most."""
        usable = self.usable
        narrow, needed = vec[i64]([0] * len(usable)), vec[i64]([0] * len(usable))
        for cell in range(i64(len(usable)) - 1):
            if usable[cell] and cell != start and cell != end:
                exits: i64 = 0
                for link in range(6 * cell, 6 * cell + 6):
                    exits += usable[around[link]]
                if exits == 2:
                    narrow[cell] = 1
                    for link in range(6 * cell, 6 * cell + 6):
                        needed[around[link]] += 1
        needed[start] += 1
        needed[end] += 1
        lost: i64 = 0
        for cell in range(i64(len(usable)) - 1):
            if needed[cell] > 2 and usable[cell]:
                count = i64(cell == start) + i64(cell == end)
                for link in range(6 * cell, 6 * cell + 6):
                    count += narrow[around[link]]
                    narrow[around[link]] = 0  # or one loss might be counted twice
                lost += max(count - 2, 0)
        return lost
