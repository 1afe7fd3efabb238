"""Local changes that lengthen a trail."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from arena.games.pathfinder.rules.course import NOWHERE, Course
from arena.rules.chance import Rng
from arena.rules.effort import Effort

_NODES_A_CHANGE: Final = 0.002
_CHANGES_A_CELL: Final = 100  # without a gain, before a trail is given up


class Trail:
    """A trail from the head to the end, with random changes that never shorten it."""

    def __init__(self, course: Course, cells: list[int]) -> None:
        self.around = course.terrain.around
        self.free = course.free
        self.length: i64 = len(cells)
        self.cells = vec[i64](cells + [NOWHERE] * (len(course.free) - len(cells)))
        self.places = vec[i64]([NOWHERE] * len(course.free))
        for place, cell in enumerate(cells):
            self.places[cell] = place

    def lengthen(self, bound: i64, effort: Effort, rng: Rng) -> list[int]:
        left = _CHANGES_A_CELL * self.length
        while left and self.length < bound and effort.spend(_NODES_A_CHANGE):
            before = self.length
            self.change(rng.below(before - 1), rng.below(6))
            left = left - 1 if self.length == before else _CHANGES_A_CELL * self.length
        return list(self.cells[: self.length])

    def touch(self, one: i64, other: i64) -> bool:
        return any(self.around[link] == other for link in range(6 * one, 6 * one + 6))

    def change(self, place: i64, direction: i64) -> None:
        """Try to leave the cell at `place` in this direction."""
        cells, places = self.cells, self.places
        near, following = self.around[6 * cells[place] + direction], cells[place + 1]
        other = places[near]
        if other == NOWHERE and self.free[near]:
            if self.touch(near, following):
                self.insert(place + 1, near)
            elif place + 2 < self.length and self.touch(near, cells[place + 2]):
                places[following] = NOWHERE
                cells[place + 1], places[near] = near, place + 1
        elif 0 < other < self.length - 1 and other != place + 1:
            if other > place and self.touch(following, cells[other + 1]):
                self.reverse(place + 1, other)
            elif self.touch(near, following) and self.touch(cells[other - 1], cells[other + 1]):
                # The cell is taken out of one stretch, and put into this one.
                if other > place:
                    self.reverse(place + 1, other)
                    self.reverse(place + 2, other)
                else:
                    self.reverse(other, place)
                    self.reverse(other, place - 1)

    def insert(self, place: i64, cell: i64) -> None:
        self.cells[self.length] = cell
        self.length += 1
        self.reverse(place, self.length - 1)
        self.reverse(place + 1, self.length - 1)

    def reverse(self, first: i64, last: i64) -> None:
        cells, places = self.cells, self.places
        while first <= last:
            cells[first], cells[last] = cells[last], cells[first]
            places[cells[first]], places[cells[last]] = first, last
            first, last = first + 1, last - 1
