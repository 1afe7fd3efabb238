"""Hex as arrays. Seat 1 sees the board mirrored, so that each seat joins top and bottom."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i32, i64, u8

from arena.games.bridge.rules import EMPTY, Bridge, BridgeState
from arena.games.float32.bits import ONE
from arena.games.float32.encoding import Float32Encoding

PLANES: Final = 3  # own stones, the opponent's, and empty cells
_PLANES_BY_OWNER: Final = [vec[i64]([2, 0, 1]), vec[i64]([2, 1, 0])]  # for each seat, from EMPTY on


class BridgeEncoding(Float32Encoding[BridgeState]):
    def __init__(self, game: Bridge) -> None:
        size = game.size
        super().__init__([size, size, PLANES], game.cells + (1 if game.swap else 0))
        self.cells: i64 = game.cells
        # Each seat's number for each cell, and for the swap. Mirroring twice changes nothing.
        same = [cell for cell in range(game.cells + 1)]  # noqa: C416
        mirrored = [cell % size * size + cell // size for cell in range(game.cells)]
        mirrored.append(game.cells)
        self.numbers: list[vec[i64]] = [vec[i64](same), vec[i64](mirrored)]
        self.cells_in_order = [numbers[: game.cells] for numbers in self.numbers]

    def write(
        self, state: BridgeState, seat: i64, chosen: list[int], out: vec[i32], at: i64
    ) -> None:
        owners, planes = state.owners, _PLANES_BY_OWNER[seat]  # a branch would be guessed wrong
        for cell in self.cells_in_order[seat]:
            out[at + planes[owners[cell] - EMPTY]] = ONE
            at += PLANES

    def actions_of(self, state: BridgeState, move: int) -> list[int]:
        return [self.numbers[state.to_move][move]]

    def mark_legal(self, state: BridgeState, chosen: list[int], out: vec[u8], at: i64) -> None:
        numbers, cells = self.numbers[state.to_move], state.empty.items
        for place in range(state.empty.count):
            out[at + numbers[cells[place]]] = 1
        if state.may_swap():
            out[at + self.cells] = 1

    def move_of(self, state: BridgeState, chosen: list[int]) -> int:
        return self.numbers[state.to_move][chosen[0]]
