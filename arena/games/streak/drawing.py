"""Streak as text and as a picture."""

from arena.games.streak.game import EMPTY, StreakState
from arena.rules.picture import SEAT_LETTERS, YELLOW, Picture


def diagram(state: StreakState) -> str:
    rules = state.rules
    marks = ["." if owner == EMPTY else SEAT_LETTERS[owner] for owner in state.owners]
    seats = ", ".join(f"{SEAT_LETTERS[seat]} is seat {seat}" for seat in range(rules.players))
    return f"{rules.grid.diagram(marks)}\n{seats}; {rules.length} in a straight line win"


def draw(state: StreakState, picture: Picture, last: int) -> None:
    centres = picture.board(state.rules.grid)
    for at, owner in zip(centres, state.owners):
        if owner != EMPTY:
            picture.claim(at, owner)
    for cells, missing in zip(state.rules.lines.cells, state.missing):
        if missing == 0:
            for cell in cells:
                picture.circle(centres[cell], 0.62, "", YELLOW, 0.16)
    if last >= 0:
        picture.mark(centres[last])
