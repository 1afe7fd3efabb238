"""Strike as text and as a picture."""

from arena.games.strike.rules import EMPTY, StrikeState
from arena.rules.drawing import Drawing
from arena.rules.grid import OFF_BOARD
from arena.rules.picture import INK, MUTED, SEAT_SYMBOLS, WHITE, YELLOW, Picture


class StrikeDrawing(Drawing[StrikeState]):
    def diagram(self, state: StrikeState, seat: int | None) -> str:
        grid = state.strike.grid
        marks = [
            "#" if state.owners[cell] != EMPTY else "." if state.safe.has(cell) else "-"
            for cell in range(grid.size)
        ]
        out = ", ".join([f"seat {loser}" for loser in state.out]) or "nobody"
        return f"{grid.diagram(marks)}\n# coloured, . safe, - would strike; out: {out}"

    def draw(self, state: StrikeState, picture: Picture, last: int) -> None:
        centres = picture.board(state.strike.grid)
        for cell, at in enumerate(centres):
            if in_strike(state, cell):
                picture.hexagon(at, YELLOW, WHITE)
                picture.text(at, "!", 1.1, INK)
            elif state.owners[cell] != EMPTY:
                picture.hexagon(at, MUTED, WHITE)
                picture.text(at, SEAT_SYMBOLS[state.owners[cell]], 0.8, WHITE)
        if last >= 0:
            picture.mark(centres[last])
        if state.out:
            out = ", ".join([f"{SEAT_SYMBOLS[loser]} {loser}" for loser in state.out])
            picture.text(((picture.left + picture.right) / 2, picture.bottom + 0.8), f"Out: {out}")


def in_strike(state: StrikeState, cell: int) -> bool:
    """Whether the cell is in a group of three or more coloured cells."""
    if state.owners[cell] == EMPTY:
        return False
    # In such a group, either the cell or a coloured neighbour has two coloured neighbours.
    for link in range(6 * cell, 6 * cell + 6):
        near = state.strike.grid.neighbours[link]
        if near == OFF_BOARD or state.owners[near] == EMPTY:
            continue
        if state.coloured_neighbours(cell) > 1 or state.coloured_neighbours(near) > 1:
            return True
    return False
