"""Capture as text and as a picture."""

from arena.games.capture.rules import NOBODY, CaptureState
from arena.rules.drawing import Drawing
from arena.rules.picture import INK, SEAT_LETTERS, YELLOW, Picture, Point, corners

# For each direction: how far right of and below the cell's label its side is drawn, and with what.
_STROKES = [(2, 0, "|"), (1, 1, "/"), (-1, 1, "\\"), (-2, 0, "|"), (-1, -1, "/"), (1, -1, "\\")]


class CaptureDrawing(Drawing[CaptureState]):
    def diagram(self, state: CaptureState, seat: int | None) -> str:
        capture = state.capture
        canvas: dict[int, dict[int, str]] = {}
        for cell, (q, r) in enumerate(capture.grid.places):
            column, line = 4 * q + 2 * r, 2 * r
            owner = state.owners[cell]
            label = capture.grid.names[cell] if owner == NOBODY else f"[{SEAT_LETTERS[owner]}]"
            for offset, character in enumerate(label, -1):
                canvas.setdefault(line, {})[column + offset] = character
            for direction, (right, down, stroke) in enumerate(_STROKES):
                untraced = state.untraced.has(capture.edges.around[6 * cell + direction])
                canvas.setdefault(line + down, {})[column + right] = " " if untraced else stroke
        left = min(min(row) for row in canvas.values())
        lines = [
            "".join(row.get(column, " ") for column in range(left, max(row) + 1)).rstrip()
            for _, row in sorted(canvas.items())
        ]
        tally = ", ".join(
            f"{SEAT_LETTERS[seat]} (seat {seat}) has {score}"
            for seat, score in enumerate(state.scores())
        )
        legend = "Traced sides are drawn; a cell's sides are e, se, sw, w, nw and ne"
        return "\n".join([*lines, legend, f"{tally}; the target is {capture.target}"])

    def draw(self, state: CaptureState, picture: Picture, last: int) -> None:
        capture = state.capture
        ends: dict[int, list[Point]] = {}
        for cell, at in enumerate(picture.board(capture.grid)):
            if state.owners[cell] != NOBODY:
                picture.claim(at, state.owners[cell])
            rim = corners(at)
            for side in range(6):
                ends[capture.edges.around[6 * cell + side]] = [rim[side], rim[(side + 1) % 6]]
        if last >= 0:
            picture.line(ends[last], YELLOW, 0.7)
        for edge, points in ends.items():
            if not state.untraced.has(edge):
                picture.line(points, INK, 0.18)
