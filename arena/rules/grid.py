"""Boards of hexagons, in axial coordinates. A cell is its index in reading order."""

import re
from typing import Any, Final

from librt.vecs import vec
from mypy_extensions import i64

from arena.errors import InputError, MalformedMoveError
from arena.rules.options import Word, Words

DIRECTIONS: Final = ["e", "se", "sw", "w", "nw", "ne"]
STEPS: Final = [(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)]
OFF_BOARD: Final = -1
MAX_SPAN: Final = 26

BOARD: Final = Word("board", "rect:16x11", "rect:WxH, rhombus:N or hex:N", "the grid's shape")
HOLES: Final = Words("holes", "a list of cells", "cells to leave out of the board")


def cell_name(q: int, r: int) -> str:
    return f"{chr(97 + q)}{r + 1}"


def _places(spec: str) -> list[tuple[int, int]]:
    found = re.fullmatch(r"(rhombus|hex):([1-9][0-9]?)|rect:([1-9][0-9]?)x([1-9][0-9]?)", spec)
    if not found:
        raise InputError(f"option 'board' must be {BOARD.allowed}, not {spec!r:.60}", "board")
    if not found[1]:
        width, height = int(found[3]), int(found[4])
        return [((height - 1) // 2 - r // 2 + k, r) for r in range(height) for k in range(width)]
    size = int(found[2])
    if found[1] == "rhombus":
        return [(q, r) for r in range(size) for q in range(size)]
    span = range(2 * size - 1)
    return [(q, r) for r in span for q in span if abs(q + r - 2 * (size - 1)) < size]


class Grid:
    def __init__(self, spec: str, holes: list[str] | None = None) -> None:
        self.recipe = (spec, holes)
        places = _places(spec)
        if max([q for q, _ in places]) >= MAX_SPAN:
            raise InputError(f"option 'board': {spec} needs more than {MAX_SPAN} columns", "board")
        known = {cell_name(q, r) for q, r in places}
        for hole in holes or []:
            if hole not in known:
                raise InputError(f"option 'holes': {hole!r:.20} is not a cell of {spec}", "holes")
        left_out = set(holes or [])
        self.places: list[tuple[int, int]] = [p for p in places if cell_name(*p) not in left_out]
        if not self.places:
            raise InputError("option 'holes' leaves no cell on the board", "holes")
        self.size: i64 = len(self.places)
        self.names: list[str] = [cell_name(q, r) for q, r in self.places]
        self.index: dict[str, int] = {name: cell for cell, name in enumerate(self.names)}
        at = {place: cell for cell, place in enumerate(self.places)}
        # The neighbour of `cell` in direction `d` is at 6 * cell + d.
        self.neighbours: vec[i64] = vec[i64](
            [at.get((q + dq, r + dr), OFF_BOARD) for q, r in self.places for dq, dr in STEPS]
        )

    def __reduce__(self) -> Any:
        return Grid, self.recipe

    def cell(self, name: str) -> int:
        cell = self.index.get(name)
        if cell is None:
            raise MalformedMoveError(f"{name!r:.40} is not a cell of this board")
        return cell

    def distance(self, one: int, other: int) -> int:
        q1, r1 = self.places[one]
        q2, r2 = self.places[other]
        return (abs(q1 - q2) + abs(r1 - r2) + abs(q1 + r1 - q2 - r2)) // 2

    def filled(self, values: vec[i64]) -> dict[str, int]:
        """Cell name to value, for a view. Negative values mean empty."""
        names = self.names
        return {names[cell]: values[cell] for cell in range(self.size) if values[cell] >= 0}

    def diagram(self, marks: list[str], width: int = 1) -> str:
        """The board as text, from one mark per cell. Each row shows its first and last cell."""
        half = (width + 2) // 2
        left = min([2 * q + r for q, r in self.places])
        rows: dict[int, list[int]] = {}
        for cell, (_, r) in enumerate(self.places):
            rows.setdefault(r, []).append(cell)
        lines = []
        for cells in rows.values():
            line = ""
            for cell in cells:
                q, r = self.places[cell]
                line = line.ljust(4 + (2 * q + r - left) * half)
                if cell == cells[0]:
                    line = line[:-4] + self.names[cell].rjust(3) + " "
                line += marks[cell].center(width)
            lines.append(f"{line} {self.names[cells[-1]]}")
        return "\n".join(lines)
