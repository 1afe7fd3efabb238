"""One round: the blockers, the start, the end and the trail between them."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from arena.rules.cells import Pool, full_pool
from arena.rules.chance import Rng
from arena.rules.grid import OFF_BOARD, Grid

# A round's phases, in order. Each but the last is also a kind of move.
BLOCK: Final = 0
START: Final = 1
END: Final = 2
STEP: Final = 3
OVER: Final = 4

NOWHERE: Final = -1
MIN_EXITS: Final = 2  # the open neighbours that a start or an end needs


class Axis:
    """One of the three cube coordinates. Hex distance is the largest difference in any of them."""

    def __init__(self, levels: list[int]) -> None:
        self.levels: vec[i64] = vec[i64](levels)
        ranked = sorted([(level, cell) for cell, level in enumerate(levels)])
        self.rising: vec[i64] = vec[i64]([cell for _, cell in ranked])
        self.falling: vec[i64] = vec[i64]([cell for _, cell in reversed(ranked)])


class Terrain:
    """The board and the limits, which are the same in both rounds."""

    def __init__(self, grid: Grid, blockers: i64, min_distance: i64) -> None:
        self.size: i64 = grid.size
        self.blockers = blockers
        self.min_distance = min_distance  # from the start to the end
        # Whatever is off the board counts as one more cell, `size`, which is never free.
        self.around: vec[i64] = vec[i64](
            [grid.size if near == OFF_BOARD else near for near in grid.neighbours]
        )
        self.degrees: vec[i64] = vec[i64]([0] * (grid.size + 1))  # neighbours per cell
        for near in self.around:
            self.degrees[near] += 1
        self.axes: list[Axis] = [
            Axis([q for q, _ in grid.places]),
            Axis([r for _, r in grid.places]),
            Axis([q + r for q, r in grid.places]),
        ]

    def distance(self, one: i64, other: i64) -> i64:
        most: i64 = 0
        for axis in self.axes:
            gap = axis.levels[one] - axis.levels[other]
            most = max(most, max(gap, -gap))
        return most

    def blank_course(self) -> "Course":
        free = vec[i64]([1] * (self.size + 1))
        free[self.size] = 0
        course = Course(self, free, self.degrees[:], full_pool(self.size))
        course.phase = BLOCK if course.needs_blocker() else START
        return course


class Course:
    def __init__(self, terrain: Terrain, free: vec[i64], exits: vec[i64], sites: Pool) -> None:
        self.terrain = terrain
        self.free = free  # 1 for a cell that is neither blocked nor on the trail
        self.exits = exits  # per cell, how many of its neighbours are free
        self.blocker_sites = sites  # the cells that neither are nor touch a blocker
        self.phase: i64 = BLOCK
        self.blocked: list[int] = []
        self.start: i64 = NOWHERE
        self.end: i64 = NOWHERE
        self.trail: list[int] = []
        self.head: i64 = NOWHERE  # the trail's last cell

    def copy(self) -> "Course":
        twin = Course(self.terrain, self.free[:], self.exits[:], self.blocker_sites.copy())
        twin.phase = self.phase
        twin.blocked = self.blocked.copy()
        twin.start = self.start
        twin.end = self.end
        twin.trail = self.trail.copy()
        twin.head = self.head
        return twin

    def reached(self) -> bool:
        return self.phase == OVER and self.head == self.end

    def is_roomy(self, cell: i64, blocker: i64) -> bool:
        """Whether `cell` has enough open neighbours to be a start or an end.

        Here and below, `blocker` is a cell to count as blocked too, or NOWHERE.
        """
        if cell == blocker or not self.free[cell]:
            return False
        exits = self.exits[cell]
        if exits == MIN_EXITS and blocker != NOWHERE:
            return self.terrain.distance(cell, blocker) > 1
        return exits >= MIN_EXITS

    def first_roomy(self, cells: vec[i64], blocker: i64) -> i64:
        for cell in cells:
            if self.is_roomy(cell, blocker):
                return cell
        return NOWHERE

    def has_start_and_end(self, blocker: i64) -> bool:
        """Whether two roomy cells are far enough apart to be the start and the end."""
        for axis in self.terrain.axes:
            low = self.first_roomy(axis.rising, blocker)
            if low == NOWHERE:
                return False
            high = self.first_roomy(axis.falling, blocker)
            if axis.levels[high] - axis.levels[low] >= self.terrain.min_distance:
                return True
        return False

    def has_end_for(self, start: i64) -> bool:
        distance = self.terrain.min_distance
        for axis in self.terrain.axes:
            level = axis.levels[start]
            if level - axis.levels[self.first_roomy(axis.rising, NOWHERE)] >= distance:
                return True
            if axis.levels[self.first_roomy(axis.falling, NOWHERE)] - level >= distance:
                return True
        return False

    def needs_blocker(self) -> bool:
        if len(self.blocked) < self.terrain.blockers:
            for place in range(self.blocker_sites.count):
                if self.has_start_and_end(self.blocker_sites.items[place]):
                    return True
        return False

    def may_mark(self, cell: i64) -> bool:
        """Whether the blocker, start or end that is due may go on `cell`."""
        if self.phase == BLOCK:
            return self.blocker_sites.has(cell) and self.has_start_and_end(cell)
        if not self.is_roomy(cell, NOWHERE):
            return False
        if self.phase == START:
            return self.has_end_for(cell)
        return self.terrain.distance(self.start, cell) >= self.terrain.min_distance

    def choices(self) -> list[int]:
        """The cells of the legal moves, in reading order."""
        if self.phase != STEP:
            return [cell for cell in range(self.terrain.size) if self.may_mark(cell)]
        around, first = self.terrain.around, 6 * self.head
        return sorted([around[link] for link in range(first, first + 6) if self.free[around[link]]])

    def random_choice(self, rng: Rng) -> i64:
        while self.phase == STEP:
            cell = self.terrain.around[6 * self.head + rng.below(6)]
            if self.free[cell]:
                return cell
        while True:
            cell = (
                self.blocker_sites.pick(rng)
                if self.phase == BLOCK
                else rng.below(self.terrain.size)
            )
            if self.may_mark(cell):
                return cell

    def choose(self, cell: i64) -> None:
        """Make the move that is due, on `cell`."""
        if self.phase == STEP:
            self.visit(cell)
        elif self.phase == BLOCK:
            self.block(cell)
        elif self.phase == START:
            self.start = cell
            self.phase = END
        else:
            self.end = cell
            self.phase = STEP
            self.visit(self.start)

    def block(self, cell: i64) -> None:
        around = self.terrain.around
        self.occupy(cell)
        self.blocked.append(cell)
        self.blocker_sites.discard(cell)
        for link in range(6 * cell, 6 * cell + 6):
            if self.free[around[link]]:
                self.blocker_sites.discard(around[link])
        if not self.needs_blocker():
            self.phase = START

    def visit(self, cell: i64) -> None:
        self.occupy(cell)
        self.trail.append(cell)
        self.head = cell
        if cell == self.end or self.exits[cell] == 0:
            self.phase = OVER

    def occupy(self, cell: i64) -> None:
        around, exits = self.terrain.around, self.exits
        self.free[cell] = 0
        for link in range(6 * cell, 6 * cell + 6):
            exits[around[link]] -= 1

    def why_illegal(self, cell: i64) -> str:
        """Why the move that is due cannot be made on `cell`."""
        distance = self.terrain.min_distance
        if not self.free[cell]:
            return "the cell is blocked" if cell in self.blocked else "the trail has been there"
        if self.phase == STEP:
            return "the cell is not next to the trail's last cell"
        if self.phase == BLOCK:
            if self.blocker_sites.has(cell):
                return "it would leave no valid start and end"
            return "the cell is next to a blocker"
        if self.exits[cell] < MIN_EXITS:
            return f"the cell has fewer than {MIN_EXITS} open neighbours"
        if self.phase == START:
            return f"no valid end would be at a distance of {distance} or more"
        gap = self.terrain.distance(self.start, cell)
        return f"its distance from the start is {gap}, and must be {distance} or more"
