"""The rules of Bridge Battle, which is known everywhere else as Hex."""

from typing import Final

from librt.vecs import append, extend, vec
from mypy_extensions import i64

from arena.rules.cells import GridGame, Pool, full_pool
from arena.rules.chance import Rng
from arena.rules.game import State, View
from arena.rules.grid import OFF_BOARD, STEPS, Grid
from arena.rules.move_texts import Legal, as_list
from arena.rules.options import Flag, Options, Whole
from arena.rules.outcome import Outcome

SIZE: Final = Whole("size", 11, 2, 19, "cells along each side")
SWAP: Final = Flag("swap", False, "seat 1 may take over the first stone")

SWAP_WORDS: Final = ("swap", "swap-pieces", "swap-sides")  # ours, and those of SGF and GTP
EMPTY: Final = -1


class Bridge(GridGame):
    def __init__(self, players: int, options: Options) -> None:
        size = SIZE.of(options)
        super().__init__(players, options, Grid(f"rhombus:{size}"))
        self.size: i64 = size
        self.swap = SWAP.of(options)
        # The four banks count as stones after the last cell: seat 0's two, then seat 1's.
        self.cells: i64 = size * size
        self.swap_move: i64 = self.cells
        self.around: vec[i64] = self.grid.neighbours[:]
        for cell, (q, r) in enumerate(self.grid.places):
            for direction, (dq, dr) in enumerate(STEPS):
                if self.around[6 * cell + direction] == OFF_BOARD:
                    bank = 0 if r + dr < 0 else 1 if r + dr == size else 2 if q + dq < 0 else 3
                    self.around[6 * cell + direction] = self.cells + bank

    def start(self, key: str) -> "BridgeState":
        owners = extend(vec[i64]([EMPTY] * self.cells), vec[i64]([0, 0, 1, 1]))
        return BridgeState(self, owners, full_pool(self.cells + 4).items, full_pool(self.cells))

    def from_view(self, view: View, rng: Rng) -> "BridgeState":
        state = self.start("")
        for name, seat in view["board"].items():
            state.place(self.grid.cell(name), seat)
        state.to_move = view["to_move"]
        return state

    def write_move(self, move: int) -> str:
        return "swap" if move == self.swap_move else self.grid.names[move]

    def read_move(self, text: str) -> int:
        return self.swap_move if text in SWAP_WORDS else self.grid.cell(text)


class BridgeState(State):
    def __init__(self, game: Bridge, owners: vec[i64], groups: vec[i64], empty: Pool) -> None:
        super().__init__(game)
        self.bridge = game
        self.owners = owners
        self.groups = groups  # a union-find forest over stones and banks
        self.empty = empty

    def copy(self) -> "BridgeState":
        twin = BridgeState(self.bridge, self.owners[:], self.groups[:], self.empty.copy())
        twin.to_move = self.to_move
        twin.outcome = self.outcome
        return twin

    def may_swap(self) -> bool:
        return self.bridge.swap and self.to_move == 1 and self.empty.count == self.bridge.cells - 1

    def legal(self) -> list[int]:
        return as_list(self.packed_legal())

    def legal_to_send(self) -> Legal:
        return self.packed_legal()

    def packed_legal(self) -> vec[i64]:
        moves = self.empty.packed()
        return append(moves, self.bridge.swap_move) if self.may_swap() else moves

    def allows(self, move: int) -> bool:
        return self.may_swap() if move == self.bridge.swap_move else self.empty.has(move)

    def why_illegal(self, move: int) -> str:
        if move != self.bridge.swap_move:
            return "the cell is taken"
        return "only seat 1's first move may swap" if self.bridge.swap else "the swap rule is off"

    def apply(self, move: int) -> None:
        seat, bridge = self.to_move, self.bridge
        cell: i64 = move
        if cell == bridge.swap_move:
            first = self.empty.items[self.empty.count]
            fresh = bridge.start("")
            self.owners, self.groups, self.empty = fresh.owners, fresh.groups, fresh.empty
            cell = first % bridge.size * bridge.size + first // bridge.size
        self.place(cell, seat)
        self.to_move = 1 - seat
        if self.joined(seat):
            self.declare(seat)

    def declare(self, winner: i64) -> None:
        self.outcome = Outcome([2, 1] if winner else [1, 2], [0, 0], "bridge")

    def place(self, cell: i64, seat: i64) -> None:
        owners, around = self.owners, self.bridge.around
        owners[cell] = seat
        self.empty.discard(cell)
        for link in range(6 * cell, 6 * cell + 6):
            if owners[around[link]] == seat:
                self.groups[self.root(around[link])] = cell

    def root(self, stone: i64) -> i64:
        groups = self.groups
        while groups[stone] != stone:
            groups[stone] = groups[groups[stone]]
            stone = groups[stone]
        return stone

    def joined(self, seat: i64) -> bool:
        bank = self.bridge.cells + 2 * seat
        return self.root(bank) == self.root(bank + 1)

    def knowledge(self, seat: int) -> View:
        return {"board": self.bridge.grid.filled(self.owners)}

    def random_move(self, rng: Rng) -> int:
        return rng.pick(self.legal()) if self.may_swap() else self.empty.pick(rng)
