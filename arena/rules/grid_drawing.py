"""What the drawings of the grid games share. A replay draws every move, so all of it is kept."""

import functools
from collections.abc import Callable, Iterable

from arena.rules.drawing import Step
from arena.rules.grid import OFF_BOARD, Grid
from arena.rules.picture import MUTED, YELLOW, Picture, Point, centre

# Draws one kind of piece on a cell. The number says whose or which it is.
Painter = Callable[[Picture, Point, int], None]


@functools.lru_cache(16)
def centres(grid: Grid) -> list[Point]:
    return [centre(q, r) for q, r in grid.places]


@functools.lru_cache(16)
def neighbours(grid: Grid) -> list[frozenset[int]]:
    links = list(grid.neighbours)
    return [frozenset(links[6 * cell : 6 * cell + 6]) - {OFF_BOARD} for cell in range(grid.size)]


@functools.lru_cache(64)
def stamps(grid: Grid, paint: Painter, kinds: int) -> list[list[str]]:
    """For each cell, each kind of piece as one shape."""
    return [
        ["".join(piece(paint, at, kind).shapes) for kind in range(kinds)] for at in centres(grid)
    ]


def piece(paint: Painter, at: Point, kind: int) -> Picture:
    picture = Picture()
    paint(picture, at, kind)
    return picture


def stamp_cells(picture: Picture, shapes: list[list[str]], kinds: Iterable[int]) -> None:
    """Put a piece on each cell of a board that is drawn already. A negative kind is no piece."""
    picture.shapes += [cell[kind] for cell, kind in zip(shapes, kinds) if kind >= 0]


def highlight(picture: Picture, at: Point) -> None:
    """Ring a cell of the line or chain that has won."""
    picture.circle(at, 0.62, "", YELLOW, 0.16)


def caption(picture: Picture, text: str, colour: str = MUTED) -> None:
    """Add a line below the picture. An empty one keeps its room, so that the frame stays still."""
    at = ((picture.left + picture.right) / 2, picture.bottom + 0.65)
    size = min(0.7, int(150 * (picture.right - picture.left) / max(1, len(text))) / 100)
    picture.include(at, 0.35)
    if text:
        picture.text(at, text, size, colour)


def cell_step(grid: Grid, cell: int, preview: Picture | None = None) -> Step:
    return Step("table", f"the cell {grid.names[cell]}", centres(grid)[cell], preview=preview)


def refusals(
    grid: Grid, open_cells: Iterable[int], why: Callable[[int], str]
) -> list[tuple[Step, str]]:
    """Every other cell, with the reason why nothing goes there."""
    allowed = set(open_cells)
    return [(cell_step(grid, cell), why(cell)) for cell in range(grid.size) if cell not in allowed]


def in_words(names: list[str]) -> str:
    """Such as "A, B and C"."""
    return f"{', '.join(names[:-1])} and {names[-1]}" if names[1:] else names[0]


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
