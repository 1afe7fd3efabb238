"""The search for a long trail, as two halves whose loose ends wander until they meet.

A loose end steps to a free cell, or joins a cell of either half and so frees another end. These are
Pósa's rotations, which change a trail a lot without shortening it.
"""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from arena.games.pathfinder.expert.reach import Reach
from arena.games.pathfinder.rules.course import NOWHERE, Course
from arena.rules.chance import Rng
from arena.rules.effort import Effort

_STEPS_A_NODE: Final = 200
_RETREAT: Final = 24  # about one step in so many gives a cell up


class Halves:
    """One half grows up from the first place in `cells`, and the other down from the last."""

    def __init__(self, course: Course, reach: Reach) -> None:
        self.around = course.terrain.around
        self.usable = reach.usable
        size: i64 = len(course.free)
        self.cells = vec[i64]([NOWHERE] * size)
        self.places = self.cells[:]
        self.low: i64 = 0  # the places of the loose ends
        self.high: i64 = size - 1
        self.put(self.low, course.head)
        self.put(self.high, course.end)

    def longest(self, known: i64, bound: i64, effort: Effort, rng: Rng) -> list[int]:
        """A trail from the head to the end with more than `known` cells, or none."""
        best: list[int] = []
        cells, around = self.cells, self.around
        while known < bound and effort.spend(1.0):
            for _ in range(i64(_STEPS_A_NODE)):
                length = self.low + 1 + len(cells) - self.high
                if length > known:
                    for link in range(6 * cells[self.low], 6 * cells[self.low] + 6):
                        if around[link] == cells[self.high]:
                            known, best = length, [*cells[: self.low + 1], *cells[self.high :]]
                self.wander(rng)
        return best

    def wander(self, rng: Rng) -> None:
        luck = rng.below(12 * _RETREAT)
        upward = luck & 1 == 0
        place, way = (self.low, i64(1)) if upward else (self.high, i64(-1))
        if luck < 12:
            if 0 < place < len(self.cells) - 1:
                self.places[self.cells[place]] = NOWHERE
                self.shift(upward, -way)
            return
        near = self.around[6 * self.cells[place] + (luck >> 1) % 6]
        other = self.places[near]
        if other == NOWHERE:
            if self.usable[near]:
                self.put(place + way, near)
                self.shift(upward, way)
        elif (other <= self.low) == upward:
            self.reverse(min(other + way, place), max(other + way, place))
        elif 0 < other < len(self.cells) - 1:
            # The other half loses its cells from `near` to its loose end.
            loose = self.high if upward else self.low
            self.reverse(min(other, loose), max(other, loose))
            for _ in range(way * (other - loose) + 1):
                place += way
                self.put(place, self.cells[loose])
                loose += way
            self.low, self.high = (place, loose) if upward else (loose, place)

    def shift(self, upward: bool, step: i64) -> None:
        if upward:
            self.low += step
        else:
            self.high += step

    def put(self, place: i64, cell: i64) -> None:
        self.cells[place] = cell
        self.places[cell] = place

    def reverse(self, first: i64, last: i64) -> None:
        cells, places = self.cells, self.places
        while first < last:
            one, other = cells[last], cells[first]
            cells[first], cells[last] = one, other
            places[one], places[other] = first, last
            first, last = first + 1, last - 1
