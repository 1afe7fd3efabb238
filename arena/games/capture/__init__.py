"""Capture: dots and boxes on hexagons, as a race to a target."""

from arena.games.capture.drawing import CaptureDrawing
from arena.games.capture.encoding import CaptureEncoding
from arena.games.capture.expert import CaptureExpert
from arena.games.capture.rules import TARGET
from arena.games.capture.strategy import CaptureStrategy, IndexedCapture
from arena.rules.grid import BOARD, HOLES
from arena.rules.spec import GameSpec

SPEC = GameSpec(
    id="capture",
    title="Hex Capture",
    summary="Trace edges, and take each hexagon whose sixth side you trace.",
    notation="A cell and one of its sides (e, se, sw, w, nw, ne), such as f3:se.",
    players=[2, 3, 4],
    options=[BOARD, HOLES, TARGET],
    build=IndexedCapture,
    strategy=CaptureStrategy,
    expert=CaptureExpert,
    drawing=CaptureDrawing,
    encoding=CaptureEncoding,
)
