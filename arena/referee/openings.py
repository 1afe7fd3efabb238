"""The moves that the arena makes before the engines take over."""

from arena.rules.chance import rng_from
from arena.rules.game import State

_ATTEMPTS = 20


def listed_opening(start: State, line: str) -> list[int]:
    state = start.copy()
    return [state.play(text) for text in line.split()]


def random_opening(start: State, length: int, key: str) -> list[int]:
    """Random moves that leave the game unfinished; fewer, if so many cannot be found."""
    if not length:
        return []
    rng = rng_from(key, "opening")
    moves: list[int] = []
    for _ in range(_ATTEMPTS):
        state, moves = start.copy(), []
        while state.outcome is None and len(moves) < length:
            moves.append(rng.pick(state.legal()))
            state.apply(moves[-1])
        if state.outcome is None:
            return moves
    return moves[: len(moves) // 2]
