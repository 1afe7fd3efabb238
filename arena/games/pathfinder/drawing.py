"""Pathfinder as text and as a picture."""

from arena.games.pathfinder.rules.course import BLOCK, NOWHERE, OVER, STEP, Course
from arena.games.pathfinder.rules.game import DUE, PathfinderState
from arena.rules.drawing import Drawing
from arena.rules.game import NO_MOVE, TIMEOUT
from arena.rules.picture import INK, PAPER, SEAT_COLOURS, SEAT_SYMBOLS, WHITE, Picture, Point


class PathfinderDrawing(Drawing[PathfinderState]):
    def diagram(self, state: PathfinderState, seat: int | None) -> str:
        """Free cells show their names, because a person has to type many of them quickly."""
        course, grid = state.course, state.pathfinder.grid
        marks = list(grid.names)
        for cell in course.blocked:
            marks[cell] = "###"
        for cell in course.trail:
            marks[cell] = "(@)" if cell == course.head else "*"
        if course.start not in (NOWHERE, course.head):
            marks[course.start] = "[S]"
        if course.end != NOWHERE:
            marks[course.end] = "[E]"
        legend = "### blocked, [S] start, [E] end, * trail, (@) its last cell"
        lines = [grid.diagram(marks, 3), legend, _roles(state.round)]
        lines += [f"seat {seat}: {_result(state, seat)}" for seat in (1, 0) if state.visited(seat)]
        if course.end != NOWHERE:
            lines.append(
                f"the course runs from {grid.names[course.start]} to {grid.names[course.end]}"
            )
        if course.phase != OVER:
            lines.append(DUE[course.phase] + _progress(state))
        return "\n".join(lines)

    def draw(self, state: PathfinderState, picture: Picture, last: int) -> None:
        course, number = state.course, state.round
        # The move that ends round one is shown on the course that it finished.
        untouched = not course.blocked and course.start == NOWHERE
        if untouched and last != NO_MOVE and state.first_course is not None:
            course, number = state.first_course, 1
        centres = picture.board(state.pathfinder.grid)
        _draw_course(picture, centres, course, blocker=number - 1)
        if last != NO_MOVE:
            picture.mark(centres[course.head if last == TIMEOUT else state.cell_of(last)])
        middle, top = (picture.left + picture.right) / 2, picture.bottom
        picture.text((middle, top + 0.8), _roles(number).capitalize())
        for seat in (1, 0):
            at = (middle, top + 2.8 - seat)
            picture.include(at, 0.35)  # the frame keeps its size as the results come in
            if state.visited(seat):
                line = f"{SEAT_SYMBOLS[seat]} Seat {seat}: {_result(state, seat)}"
                picture.text(at, line, fill=SEAT_COLOURS[seat])


def _roles(number: int) -> str:
    return f"round {number} of 2: seat {number - 1} blocks, seat {2 - number} walks"


def _result(state: PathfinderState, seat: int) -> str:
    visited = f"{state.visited(seat)} visited"
    if seat == state.walker() and state.course.phase == STEP:
        return f"{visited} so far"
    return f"{visited}, end {'reached' if state.reached(seat) else 'missed'}"


def _progress(state: PathfinderState) -> str:
    course = state.course
    if course.phase == BLOCK:
        return f" ({len(course.blocked)} of {course.terrain.blockers} placed)"
    return f": {' '.join(state.legal_moves())}" if course.phase == STEP else ""


def _draw_course(picture: Picture, centres: list[Point], course: Course, blocker: int) -> None:
    for cell in course.blocked:
        x, y = centres[cell]
        picture.hexagon((x, y), SEAT_COLOURS[blocker], WHITE)
        for slant in (-0.35, 0.35):
            picture.line([(x - 0.35, y - slant), (x + 0.35, y + slant)], WHITE)
    for cell in course.trail:
        picture.hexagon(centres[cell], WHITE)
    if course.trail:
        picture.line([centres[cell] for cell in course.trail], SEAT_COLOURS[1 - blocker], 0.3)
        picture.circle(centres[course.head], 0.35, SEAT_COLOURS[1 - blocker])
    for cell, letter in ((course.start, "S"), (course.end, "E")):
        if cell != NOWHERE:
            picture.circle(centres[cell], 0.62, INK)
            picture.text(centres[cell], letter, 0.85, PAPER)
