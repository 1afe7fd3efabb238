"""How good a blocker, a start, an end or a step looks."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from arena.games.pathfinder.rules.course import BLOCK, STEP, Course
from arena.games.pathfinder.strategy.survey import Survey

# What the Blocker gains by marking a neighbour of a cell that has this many exits. A trail needs
# two exits to pass through a cell.
SQUEEZE: Final = vec[i64]([0, 0, 16, 8, 3, 1, 0])


def choice_value(course: Course, cell: i64) -> float:
    """How good the move that is due looks on `cell`, counted in cells of trail."""
    if course.phase == STEP:
        return _step_value(course, cell)
    value = 0.02 * float(squeeze(course, cell))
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
    return float(ahead) + 0.001 * float(snugness(course, cell))


def _walled_off(course: Course, blocker: i64) -> i64:
    """How many cells, other than its own, a blocker cuts off from the largest block."""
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
        if free[around[link]] and openings(around, free, around[link]) > 1:
            return True
    return False


def openings(around: vec[i64], free: vec[i64], cell: i64) -> i64:
    """The separate runs of free neighbours round a cell; 0 if it has none or all six."""
    runs: i64 = 0
    before = free[around[6 * cell + 5]]
    for link in range(6 * cell, 6 * cell + 6):
        now = free[around[link]]
        if now > before:
            runs += 1
        before = now
    return runs


def squeeze(course: Course, cell: i64) -> i64:
    """How much a mark on `cell` would narrow the ways through its neighbours."""
    around = course.terrain.around
    total: i64 = 0
    for link in range(6 * cell, 6 * cell + 6):
        if course.free[around[link]]:
            total += SQUEEZE[course.exits[around[link]]]
    return total


def snugness(course: Course, cell: i64) -> i64:
    """Highest for the fewest exits (Warnsdorff's rule), then for the farthest from the end."""
    return course.terrain.distance(cell, course.end) - 64 * course.exits[cell]
