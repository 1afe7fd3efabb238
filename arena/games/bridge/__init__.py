"""Bridge Battle, known everywhere else as Hex."""

from arena.games.bridge.drawing import BridgeDrawing
from arena.games.bridge.encoding import BridgeEncoding
from arena.games.bridge.expert.search import BridgeExpert
from arena.games.bridge.rules import SIZE, SWAP, Bridge
from arena.games.bridge.strategy import BridgeStrategy
from arena.rules.spec import GameSpec

SPEC = GameSpec(
    id="bridge",
    title="Bridge Battle",
    summary="Hex: join your two sides of a rhombus with a chain of stones.",
    notation="A cell, such as f6, or swap.",
    players=[2],
    options=[SIZE, SWAP],
    build=Bridge,
    strategy=BridgeStrategy,
    expert=BridgeExpert,
    drawing=BridgeDrawing,
    encoding=BridgeEncoding,
)
