"""Hex as text and as a picture."""

from arena.games.bridge.rules import EMPTY, BridgeState
from arena.rules.drawing import Drawing
from arena.rules.picture import SEAT_COLOURS, SEAT_SYMBOLS, Picture, centre, corners


class BridgeDrawing(Drawing[BridgeState]):
    def diagram(self, state: BridgeState, seat: int | None) -> str:
        marks = [".XO"[state.owners[cell] + 1] for cell in range(state.bridge.cells)]
        legend = "X (seat 0) joins top and bottom, O (seat 1) left and right"
        columns = " ".join([name[0] for name in state.bridge.grid.names[: state.bridge.size]])
        return f"    {columns}\n{state.bridge.grid.diagram(marks)}\n{legend}"

    def draw(self, state: BridgeState, picture: Picture, last: int) -> None:
        bridge = state.bridge
        centres = picture.board(bridge.grid)
        for cell, at in enumerate(centres):
            if state.owners[cell] != EMPTY:
                picture.claim(at, state.owners[cell])
            rim = corners(at)
            for side in range(6):
                beyond = bridge.around[6 * cell + side]
                if beyond >= bridge.cells:
                    colour = SEAT_COLOURS[state.owners[beyond]]
                    picture.line([rim[side], rim[(side + 1) % 6]], colour, 0.25)
        middle, size = bridge.size // 2, bridge.size
        for bank, (q, r) in enumerate([(middle, -1), (middle, size), (-1, middle), (size, middle)]):
            picture.text(centre(q, r), SEAT_SYMBOLS[bank // 2], 0.8, SEAT_COLOURS[bank // 2])
        if last >= 0:
            swapped = state.empty.items[state.empty.count]
            picture.mark(centres[swapped if last == bridge.swap_move else last])
