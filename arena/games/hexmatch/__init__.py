"""Hex Match: merge numbered tiles into higher ones, for points."""

from arena.games.hexmatch.game import HexMatch
from arena.games.hexmatch.options import OPTIONS, SCENARIO, check_combination
from arena.games.hexmatch.puzzles import load_puzzle
from arena.rules.options import Options
from arena.rules.spec import GameSpec


def _build(players: int, options: Options) -> HexMatch:
    check_combination(players, options)
    number = SCENARIO.of(options)
    return HexMatch(players, options, load_puzzle(number) if number else None)


SPEC = GameSpec(
    id="hexmatch",
    title="Hex Match",
    summary="Line up tiles of one tier so that they merge, cascade and score.",
    notation="A tier and a cell, such as 3@e5; 3@e5-f5 also clears f5 with a catalyst.",
    players=[1, 2, 3, 4],
    options=OPTIONS,
    build=_build,
)
