"""Options for an owner's own tiles, cards and board, in the shapes that people write them."""

from typing import Final

from arena.errors import InputError
from arena.rules.grid import Grid
from arena.rules.options import Words, read_whole

MAX_COPIES: Final = 1000


def _rows_joined(value: object) -> object:
    """A list of rows as one list. Any other value stays as it is."""
    if not isinstance(value, (list, tuple)):
        return value
    joined: list[object] = []
    for row in value:
        joined.extend(row if isinstance(row, (list, tuple)) else [row])
    return joined


class Pieces(Words):
    """Tiles or cards: a list, a list of rows, or a mapping from each to its number of copies."""

    def read(self, value: object) -> object:
        if not isinstance(value, dict):
            return super().read(_rows_joined(value))
        pieces: list[object] = []
        for piece, count in value.items():
            copies = read_whole(count)
            if copies is None or not 0 <= copies <= MAX_COPIES:
                raise InputError(
                    f"option '{self.name}': the copies of {piece!r:.40} must be a whole number "
                    f"from 0 to {MAX_COPIES}, not {count!r:.40}",
                    self.name,
                )
            pieces.extend([piece] * copies)
        if value and not pieces:  # an empty list would stand for the built-in set
            raise InputError(
                f"option '{self.name}' must have at least one copy of something", self.name
            )
        return super().read(pieces)


class Labels(Words):
    """One word a cell: a list in reading order, a list of rows, or a mapping from the cells."""

    def __init__(self, name: str, board: str, allowed: str, meaning: str) -> None:
        super().__init__(name, allowed, meaning)
        self.board = board

    def read(self, value: object) -> object:
        if not isinstance(value, dict):
            return super().read(_rows_joined(value))
        if not value:
            return []
        grid = Grid(self.board)
        labels: dict[str, object] = {}
        for typed, label in value.items():
            cell = str(typed).strip().lower()
            if cell not in grid.index:
                raise InputError(
                    f"option '{self.name}': {typed!r:.20} is not a cell of {self.board}", self.name
                )
            if cell in labels:
                raise InputError(f"option '{self.name}' labels the cell {cell} twice", self.name)
            labels[cell] = label
        for cell in grid.names:
            if cell not in labels:
                raise InputError(
                    f"option '{self.name}' has no label for the cell {cell}", self.name
                )
        return super().read([labels[cell] for cell in grid.names])
