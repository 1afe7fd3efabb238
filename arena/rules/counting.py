"""Counts move sequences, so that two implementations of a game's rules can be compared."""

from arena.rules.chance import Rng
from arena.rules.game import State


def perft(state: State, depth: int) -> int:
    """The number of sequences of exactly `depth` legal moves."""
    if depth == 0:
        return 1
    if state.outcome is not None:
        return 0
    moves = state.legal()
    if depth == 1:
        return len(moves)
    total = 0
    for move in moves:
        after = state.copy()
        after.apply(move)
        total += perft(after, depth - 1)
    return total


def positions_to_visit(start: State, depth: int, rng: Rng) -> tuple[float, int]:
    """Knuth's guess, from one random line, at the positions that `perft` visits; and its length."""
    state, width, total, length = start.copy(), 1.0, 1.0, 1
    while length < depth and state.outcome is None:
        moves = state.legal()
        width = min(width * len(moves), 1e300)
        total += width
        state.copy()  # as `perft` does, so that timing this times that
        state.apply(rng.pick(moves))
        length += 1
    return total, length
