"""Beam search for a puzzle, whose tiles are all known. Each pass is wider than the one before."""

from typing import Final

from arena.games.hexmatch.rules.game import HexMatchState
from arena.games.hexmatch.strategy import HexMatchStrategy
from arena.rules.chance import Rng
from arena.rules.effort import Effort

_NODES_A_MOVE: Final = 0.1
_MAX_WIDTH: Final = 4000

Line = tuple[HexMatchState, list[int]]  # a position, and the moves that lead to it


def is_solved(state: HexMatchState) -> bool:
    return state.outcome is not None and state.outcome.ranks[0] == 1


def best_line(strategy: HexMatchStrategy, start: HexMatchState, effort: Effort, rng: Rng) -> Line:
    """A solution, or else the line that comes nearest to one."""
    best, width = _beam(strategy, start, 1, effort, rng), 8
    while not is_solved(best[0]) and effort.used < 1.0 and width < _MAX_WIDTH:
        line = _beam(strategy, start, width, effort, rng)
        if strategy.value(line[0], 0) > strategy.value(best[0], 0):
            best = line
        width += width // 2
    return best


def _beam(
    strategy: HexMatchStrategy, start: HexMatchState, width: int, effort: Effort, rng: Rng
) -> Line:
    beam: list[Line] = [(start, [])]
    best, branches = beam[0], 3 + rng.below(10)
    while beam and effort.used < 1.0:
        options: list[tuple[float, int, int]] = []
        for parent, (state, _) in enumerate(beam):
            worth = float(strategy.worth(state))
            ranked: list[tuple[float, int, int]] = []
            for move in state.legal():
                ranked.append(
                    (-worth - strategy.move_value(state, move) - rng.fraction(), parent, move)
                )
                if not effort.spend(_NODES_A_MOVE):
                    break
            options += sorted(ranked)[: max(branches, width // len(beam))]
        reached: dict[tuple[int, ...], Line] = {}
        for _, parent, move in sorted(options):
            state, line = beam[parent]
            after = state.copy()
            after.apply(move)
            if not best[1] or strategy.value(after, 0) > strategy.value(best[0], 0):
                best = (after, [*line, move])
            if after.outcome is None:
                position = tuple(list(after.board.tiles) + sorted(after.carousel))
                reached.setdefault(position, (after, [*line, move]))
            if len(reached) == width:
                break
        beam = [] if is_solved(best[0]) else list(reached.values())
    return best
