"""Streak as text and as a picture."""

from arena.games.streak.rules import EMPTY, StreakState
from arena.rules.drawing import Drawing
from arena.rules.picture import SEAT_LETTERS, YELLOW, Picture


class StreakDrawing(Drawing[StreakState]):
    def diagram(self, state: StreakState, seat: int | None) -> str:
        streak = state.streak
        marks = ["." if owner == EMPTY else SEAT_LETTERS[owner] for owner in state.owners]
        seats = ", ".join(f"{SEAT_LETTERS[seat]} is seat {seat}" for seat in range(streak.players))
        return f"{streak.grid.diagram(marks)}\n{seats}; {streak.length} in a straight line win"

    def draw(self, state: StreakState, picture: Picture, last: int) -> None:
        centres = picture.board(state.streak.grid)
        for at, owner in zip(centres, state.owners):
            if owner != EMPTY:
                picture.claim(at, owner)
        for cells, missing in zip(state.streak.lines.cells, state.missing):
            if missing == 0:
                for cell in cells:
                    picture.circle(centres[cell], 0.62, "", YELLOW, 0.16)
        if last >= 0:
            picture.mark(centres[last])
