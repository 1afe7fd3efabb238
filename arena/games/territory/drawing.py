"""Territory as text and as a picture."""

from arena.games.territory.rules import BASE, EMPTY, TerritoryState
from arena.rules.drawing import Drawing
from arena.rules.picture import SEAT_COLOURS, SEAT_SYMBOLS, WHITE, Picture

TINTS = ["#b3d5e8", "#f2cfb3"]  # per seat, for the cells that are not bases


class TerritoryDrawing(Drawing[TerritoryState]):
    def diagram(self, state: TerritoryState, seat: int | None) -> str:
        board = state.territory.grid.diagram([".xoXO"[mark + 1] for mark in state.marks])
        stage = f"round {state.round} of 2; " if state.territory.rounds == 2 else ""
        tally = f"X (seat 0) has {state.totals[0]}, O (seat 1) has {state.totals[1]}"
        return f"{board}\n{stage}{tally}; capitals are bases"

    def draw(self, state: TerritoryState, picture: Picture, last: int) -> None:
        # The move that ends round one is shown on the board that it filled.
        between = last >= 0 and state.marks[last] == EMPTY and len(state.wiped) > 0
        marks = state.wiped if between else state.marks
        centres = picture.board(state.territory.grid)
        for cell, at in enumerate(centres):
            mark = marks[cell]
            if mark >= BASE:
                picture.claim(at, mark - BASE)
            elif mark != EMPTY:
                picture.hexagon(at, TINTS[mark], WHITE)
                picture.text(at, SEAT_SYMBOLS[mark], 0.55, SEAT_COLOURS[mark])
        if last >= 0:
            picture.mark(centres[last])
        if state.territory.rounds == 2:
            below = ((picture.left + picture.right) / 2, picture.bottom + 0.8)
            picture.text(below, f"Round {1 if between else state.round} of 2")
