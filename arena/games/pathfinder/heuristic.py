"""How the built-in bots judge a course, lay one out and walk it."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from arena.games.pathfinder.course import BLOCK, NOWHERE, OVER, STEP, Course
from arena.rules.chance import Rng

# What a mark is worth beside a cell with this many exits. A trail needs two to pass through.
SQUEEZE: Final = vec[i64]([0, 0, 16, 8, 3, 1, 0])
MARKS_SAMPLED: Final = 6


class Survey:
    """The free cells that can be reached from `origin`, split into biconnected blocks.

    A trail cannot come back through a cut cell, so it stays in the blocks that lie between its two
    ends. Their sizes bound its length. The method is Hopcroft and Tarjan's.
    """

    def __init__(self, course: Course, free: vec[i64], origin: i64) -> None:
        size = course.terrain.size
        self.around: vec[i64] = course.terrain.around
        self.order: vec[i64] = vec[i64]([NOWHERE] * (size + 1))  # when the search found each cell
        self.cells: vec[i64] = vec[i64]([origin] * size)  # the inverse of `order`
        self.parents: vec[i64] = vec[i64]([NOWHERE] * size)
        self.count: i64 = 1
        self.bounds: vec[i64] = vec[i64]([0] * size)  # on a trail to each cell; 0 if there is none
        self.largest_block: i64 = 1
        self.explore(free, origin)
        self.measure(origin)

    def explore(self, free: vec[i64], origin: i64) -> None:
        around, order = self.around, self.order
        tried = vec[i64]([0] * len(order))
        order[origin] = 0
        cell = origin
        while cell != NOWHERE:
            if tried[cell] == 6:
                cell = self.parents[cell]
                continue
            near = around[6 * cell + tried[cell]]
            tried[cell] += 1
            if free[near] and order[near] == NOWHERE:
                order[near] = self.count
                self.cells[self.count] = near
                self.count += 1
                self.parents[near] = cell
                cell = near

    def measure(self, origin: i64) -> None:
        around, order, parents = self.around, self.order, self.parents
        low = order[:]
        added = vec[i64]([1] * len(order))  # in the end, the size of the block that a cell opens
        for place in range(self.count - 1, 0, -1):
            cell = self.cells[place]
            for link in range(6 * cell, 6 * cell + 6):
                if NOWHERE < order[around[link]] < low[cell]:
                    low[cell] = order[around[link]]
            parent = parents[cell]
            if low[cell] < order[parent]:
                low[parent] = min(low[parent], low[cell])
                added[parent] += added[cell]
                added[cell] = 0
        self.bounds[origin] = 1
        for place in range(1, self.count):
            cell = self.cells[place]
            self.bounds[cell] = self.bounds[parents[cell]] + added[cell]
            self.largest_block = max(self.largest_block, added[cell] + 1)


def choice_value(course: Course, cell: i64) -> float:
    """How good the move that is due looks on `cell`, counted in cells of trail."""
    if course.phase == STEP:
        return _step_value(course, cell)
    value = 0.02 * float(_squeeze(course, cell))
    if course.phase != BLOCK:
        # A start or an end in a nook would give the trail cells that are otherwise lost to it.
        return value + 0.1 * float(course.exits[cell])
    # Blockers do not touch, so only one at a rim can help to wall cells off.
    if course.terrain.degrees[cell] < 6:
        value += float(_walled_off(course, cell))
    return value


def _step_value(course: Course, cell: i64) -> float:
    survey = Survey(course, course.free, cell)
    ahead = survey.bounds[course.end]
    if ahead == 0:
        ahead = survey.count - course.terrain.size
    return float(ahead) + 0.001 * float(_snugness(course, cell))


def _walled_off(course: Course, blocker: i64) -> i64:
    """The cells, other than its own, that a blocker cuts from the main block."""
    around, hub = course.terrain.around, blocker
    for link in range(6 * blocker, 6 * blocker + 6):
        near = around[link]
        if course.free[near] and (hub == blocker or course.exits[near] > course.exits[hub]):
            hub = near
    if hub == blocker or not _makes_gate(course, blocker):
        return 0
    free = course.free[:]
    before = Survey(course, free, hub).largest_block
    free[blocker] = 0
    return before - 1 - Survey(course, free, hub).largest_block


def _makes_gate(course: Course, blocker: i64) -> bool:
    """Whether a neighbour of the blocker would lie between it and some other obstacle."""
    around, free = course.terrain.around, course.free[:]
    free[blocker] = 0
    for link in range(6 * blocker, 6 * blocker + 6):
        if free[around[link]] and _openings(around, free, around[link]) > 1:
            return True
    return False


def _openings(around: vec[i64], free: vec[i64], cell: i64) -> i64:
    """The separate runs of free neighbours round a cell; 0 if it has none or all six."""
    runs: i64 = 0
    before = free[around[6 * cell + 5]]
    for link in range(6 * cell, 6 * cell + 6):
        now = free[around[link]]
        if now > before:
            runs += 1
        before = now
    return runs


def _squeeze(course: Course, cell: i64) -> i64:
    around = course.terrain.around
    total: i64 = 0
    for link in range(6 * cell, 6 * cell + 6):
        if course.free[around[link]]:
            total += SQUEEZE[course.exits[around[link]]]
    return total


def _snugness(course: Course, cell: i64) -> i64:
    """Warnsdorff's rule, which hugs walls: the fewest exits, then the farthest from the end."""
    return course.terrain.apart(cell, course.end) - 64 * course.exits[cell]


def quick_choice(course: Course, rng: Rng) -> i64:
    """A fair move for a playout."""
    if course.phase == STEP:
        return _quick_step(course, rng)
    best = course.random_choice(rng)
    for _ in range(MARKS_SAMPLED - 1):
        cell = course.random_choice(rng)
        if _squeeze(course, cell) > _squeeze(course, best):
            best = cell
    return best


def _quick_step(course: Course, rng: Rng) -> i64:
    """The snuggest step that keeps the end in reach; onto the end only when nothing else does."""
    around, free, head, end = course.terrain.around, course.free, course.head, course.end
    # With one opening, the head has cut nothing in two, and the flood can be spared.
    leads_on = _joined_to_end(course) if _openings(around, free, head) > 1 else free
    best: i64 = NOWHERE
    best_score: i64 = 0
    for link in range(6 * head, 6 * head + 6):
        near = around[link]
        if leads_on[near] and near != end:
            score = _snugness(course, near) + rng.below(3)
            if best == NOWHERE or score > best_score:
                best, best_score = near, score
    if best != NOWHERE:
        return best
    return end if course.terrain.apart(head, end) == 1 else course.random_choice(rng)


def _joined_to_end(course: Course) -> vec[i64]:
    """1 for the head's neighbours from which the end can be reached, and for some other cells."""
    around, free = course.terrain.around, course.free
    joined = vec[i64]([0] * len(free))
    queue = vec[i64]([course.end] * len(free))
    joined[course.end] = 1
    done: i64 = 0
    found: i64 = 1
    while done < found:
        first = 6 * queue[done]
        done += 1
        for link in range(first, first + 6):
            near = around[link]
            if free[near] > joined[near]:
                joined[near] = 1
                queue[found] = near
                found += 1
    return joined


def finish(course: Course, rng: Rng) -> None:
    """Play the round out, and then mend the new part of the trail with the cells that it missed."""
    fixed: i64 = max(1, len(course.trail))
    while course.phase != OVER:
        course.choose(quick_choice(course, rng))
    place = fixed
    while place < len(course.trail):
        missed = _beside_both(course, course.trail[place - 1], course.trail[place])
        if missed == NOWHERE:
            place += 1
        else:
            course.occupy(missed)
            course.trail.insert(place, missed)


def _beside_both(course: Course, one: i64, other: i64) -> i64:
    """A free cell for a detour between two neighbours, or NOWHERE."""
    if course.exits[one] and course.exits[other]:
        around = course.terrain.around
        for link in range(6 * one, 6 * one + 6):
            near = around[link]
            if course.free[near] and near != course.end and course.terrain.apart(near, other) == 1:
                return near
    return NOWHERE
