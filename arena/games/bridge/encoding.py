"""Hex as arrays. Seat 1 sees the board mirrored, so that each seat joins top and bottom."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64, u8

from arena.games.bridge.rules import Bridge, BridgeState
from arena.rules.encoding import Encoding

PLANES: Final = 3  # own stones, the opponent's, and empty cells
# The plane of seat 0's stones, of seat 1's and of EMPTY, in two bits at twice that number modulo 4.
_OWN_FIRST: Final = 0 | 1 << 2 | 2 << 6
_RIVAL_FIRST: Final = 1 | 0 << 2 | 2 << 6


class BridgeEncoding(Encoding[BridgeState]):
    def __init__(self, game: Bridge) -> None:
        size = game.size
        super().__init__([size, size, PLANES], game.cells + (1 if game.swap else 0))
        self.cells: i64 = game.cells
        # Each seat's number for each cell, and for the swap. Mirroring twice changes nothing.
        same = [cell for cell in range(game.cells + 1)]  # noqa: C416
        mirrored = [cell % size * size + cell // size for cell in range(game.cells)]
        mirrored.append(game.cells)
        self.numbers: list[vec[i64]] = [vec[i64](same), vec[i64](mirrored)]
        self.starts = [vec[i64]([PLANES * n for n in own[: game.cells]]) for own in self.numbers]

    def observe(
        self, state: BridgeState, seat: i64, chosen: list[int], out: vec[float], at: i64
    ) -> None:
        planes: i64 = _OWN_FIRST if seat == 0 else _RIVAL_FIRST  # a branch in the loop is slower
        for start, owner in zip(self.starts[seat], state.owners):
            out[at + start + (planes >> (2 * owner & 6) & 3)] = 1.0

    def actions_of(self, state: BridgeState, move: int) -> list[int]:
        return [self.numbers[state.to_move][move]]

    def mark_legal(self, state: BridgeState, chosen: list[int], out: vec[u8], at: i64) -> None:
        numbers = self.numbers[state.to_move]
        for cell in state.empty.items[: state.empty.count]:
            out[at + numbers[cell]] = 1
        if state.may_swap():
            out[at + self.cells] = 1

    def move_of(self, state: BridgeState, chosen: list[int]) -> int:
        return self.numbers[state.to_move][chosen[0]]
