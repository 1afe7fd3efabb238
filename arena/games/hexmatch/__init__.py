"""Hex Match: merge numbered tiles into higher ones, for points."""

from arena.games.hexmatch.drawing import HexMatchDrawing
from arena.games.hexmatch.encoding import HexMatchEncoding
from arena.games.hexmatch.expert.search import HexMatchExpert
from arena.games.hexmatch.rules.game import build_game
from arena.games.hexmatch.rules.options import OPTIONS
from arena.games.hexmatch.strategy import HexMatchStrategy
from arena.rules.spec import GameSpec

SPEC = GameSpec(
    id="hexmatch",
    title="Hex Match",
    summary="Line up tiles of one tier so that they merge, cascade and score.",
    notation="A tier and a cell, such as 3@e5; 3@e5-f5 also clears f5 with a catalyst.",
    players=[1, 2, 3, 4],
    options=OPTIONS,
    build=build_game,
    strategy=HexMatchStrategy,
    expert=HexMatchExpert,
    drawing=HexMatchDrawing,
    encoding=HexMatchEncoding,
)
