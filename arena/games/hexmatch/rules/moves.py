"""A move's number and its text. The number packs a tier, a cell, and the cell to clear."""

import re
from typing import Final

from mypy_extensions import i64

from arena.errors import MalformedMoveError
from arena.games.hexmatch.rules.board import GRID

NO_CELL: Final = -1


def pack(tier: i64, cell: i64, cleared: i64) -> i64:
    return tier << 12 | cell << 6 | cleared + 1


def tier_of(move: i64) -> i64:
    return move >> 12


def cell_of(move: i64) -> i64:
    return move >> 6 & 63


def cleared_by(move: i64) -> i64:
    """The cell that the move spends a catalyst on, or `NO_CELL`."""
    return (move & 63) - 1


def write(move: i64) -> str:
    text = f"{tier_of(move)}@{GRID.names[cell_of(move)]}"
    cleared = cleared_by(move)
    return text if cleared == NO_CELL else f"{text}-{GRID.names[cleared]}"


def read(text: str) -> i64:
    found = re.fullmatch(r"([1-6])@([a-z][0-9]+)(?:-([a-z][0-9]+))?", text)
    if not found:
        raise MalformedMoveError(
            f"{text!r:.40} is not a move: write a tier from 1 to 6 and a cell, as 3@e5 or 3@e5-f5"
        )
    return pack(int(found[1]), GRID.cell(found[2]), GRID.cell(found[3]) if found[3] else NO_CELL)
