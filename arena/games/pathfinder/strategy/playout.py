"""Quick play to the end of a round, for simulations."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from arena.games.pathfinder.rules.course import NOWHERE, OVER, STEP, Course
from arena.games.pathfinder.strategy.values import openings, snugness, squeeze
from arena.rules.chance import Rng

MARKS_SAMPLED: Final = 6  # the Blocker takes the best of this many random cells


def quick_choice(course: Course, rng: Rng) -> i64:
    """The cell of a reasonable move, found without a survey."""
    if course.phase == STEP:
        return _quick_step(course, rng)
    best = course.random_choice(rng)
    for _ in range(MARKS_SAMPLED - 1):
        cell = course.random_choice(rng)
        if squeeze(course, cell) > squeeze(course, best):
            best = cell
    return best


def _quick_step(course: Course, rng: Rng) -> i64:
    """The snuggest step that keeps the end in reach; onto the end only when nothing else does."""
    around, free, head, end = course.terrain.around, course.free, course.head, course.end
    # A head with only one opening has not split the free cells, so no flood fill is needed.
    leads_on = _joined_to_end(course) if openings(around, free, head) > 1 else free
    best: i64 = NOWHERE
    best_score: i64 = 0
    for link in range(6 * head, 6 * head + 6):
        near = around[link]
        if leads_on[near] and near != end:
            score = snugness(course, near) + rng.below(3)
            if best == NOWHERE or score > best_score:
                best, best_score = near, score
    if best != NOWHERE:
        return best
    return end if course.terrain.distance(head, end) == 1 else course.random_choice(rng)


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


def finish_round(course: Course, rng: Rng) -> None:
    """Play the round out, then lengthen the new part of the trail by detours to missed cells."""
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
            if (
                course.free[near]
                and near != course.end
                and course.terrain.distance(near, other) == 1
            ):
                return near
    return NOWHERE
