"""Bridge Battle, known everywhere else as Hex."""

from typing import TYPE_CHECKING, Final

from librt.vecs import vec
from mypy_extensions import i64

from arena.rules.cells import GridGame, Pool, full_pool
from arena.rules.chance import Rng
from arena.rules.game import SearchHints, State, View
from arena.rules.grid import OFF_BOARD, STEPS, Grid
from arena.rules.options import Flag, Options, Whole
from arena.rules.outcome import Outcome
from arena.rules.spec import GameSpec

if TYPE_CHECKING:
    from arena.rules.picture import Picture

SIZE: Final = Whole("size", 11, 2, 19, "cells along each side")
SWAP: Final = Flag("swap", False, "seat 1 may take over the first stone")

EMPTY: Final = -1
FAR: Final = 1000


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
        self.hints = SearchHints(
            exploration=0.0, rave=400, expand_after=8, moves_per_seat=max(4, size * size // 4)
        )

    def start(self, key: str) -> "BridgeState":
        owners = vec[i64]([EMPTY] * self.cells + [0, 0, 1, 1])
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
        return self.swap_move if text == "swap" else self.grid.cell(text)


class BridgeState(State):
    def __init__(self, game: Bridge, owners: vec[i64], groups: vec[i64], empty: Pool) -> None:
        super().__init__(game)
        self.rules = game
        self.owners = owners
        self.groups = groups  # a union-find forest over stones and banks
        self.empty = empty

    def copy(self) -> "BridgeState":
        twin = BridgeState(self.rules, self.owners[:], self.groups[:], self.empty.copy())
        twin.to_move = self.to_move
        twin.outcome = self.outcome
        return twin

    def may_swap(self) -> bool:
        return self.rules.swap and self.to_move == 1 and self.empty.count == self.rules.cells - 1

    def legal(self) -> list[int]:
        moves = self.empty.members()
        if self.may_swap():
            moves.append(self.rules.swap_move)
        return moves

    def why_illegal(self, move: int) -> str:
        if move != self.rules.swap_move:
            return "the cell is taken"
        return "only seat 1's first move may swap" if self.rules.swap else "the swap rule is off"

    def apply(self, move: int) -> None:
        seat, rules = self.to_move, self.rules
        cell: i64 = move
        if cell == rules.swap_move:
            first = self.empty.items[self.empty.count]
            fresh = rules.start("")
            self.owners, self.groups, self.empty = fresh.owners, fresh.groups, fresh.empty
            cell = first % rules.size * rules.size + first // rules.size
        self.place(cell, seat)
        self.to_move = 1 - seat
        if self.joined(seat):
            self.declare(seat)

    def declare(self, winner: i64) -> None:
        self.outcome = Outcome([2, 1] if winner else [1, 2], [0, 0], "bridge")

    def place(self, cell: i64, seat: i64) -> None:
        owners, around = self.owners, self.rules.around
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
        bank = self.rules.cells + 2 * seat
        return self.root(bank) == self.root(bank + 1)

    def knowledge(self, seat: int) -> View:
        return {"board": self.rules.grid.filled(self.owners)}

    def random_move(self, rng: Rng) -> int:
        return rng.pick(self.legal()) if self.may_swap() else self.empty.pick(rng)

    def playout(self, rng: Rng) -> None:
        # A full board has the same winner as the game on the way to it, so one check is enough.
        if self.outcome is not None:
            return
        owners, empty, seat = self.owners, self.empty, self.to_move
        cell: i64 = EMPTY
        while empty.count:
            if cell != EMPTY:
                cell = self.threatened_link(cell, seat)
            if cell == EMPTY:
                cell = empty.pick(rng)
            owners[cell] = seat
            empty.discard(cell)
            seat = 1 - seat
        self.declare(0 if self.rows_connected() else 1)

    def threatened_link(self, intruder: i64, seat: i64) -> i64:
        """The cell that saves two of `seat`'s stones, which `intruder` came between, or EMPTY."""
        owners, around, base = self.owners, self.rules.around, 6 * intruder
        before, middle = around[base + 4], around[base + 5]
        for link in range(base, base + 6):
            after = around[link]
            if owners[middle] == EMPTY and owners[before] == seat and owners[after] == seat:
                return middle
            before, middle = middle, after
        return EMPTY

    def rows_connected(self) -> bool:
        """Flood a full board from the first row. It uses up `groups` and `empty` as scratch."""
        owners, around, cells = self.owners, self.rules.around, self.rules.cells
        stack, seen = self.groups, self.empty.places
        height: i64 = 0
        for cell in range(self.rules.size):
            if owners[cell] == 0:
                seen[cell] = -1
                stack[height] = cell
                height += 1
        while height:
            height -= 1
            base = 6 * stack[height]
            for link in range(base, base + 6):
                near = around[link]
                if near == cells + 1:
                    return True
                if near < cells and owners[near] == 0 and seen[near] >= 0:
                    seen[near] = -1
                    stack[height] = near
                    height += 1
        return False

    def played_by(self, move: int) -> int:
        cell: i64 = move
        return self.owners[cell] if cell < self.rules.cells else -1

    def move_value(self, move: int) -> float:
        """The lead in stones still needed; among equals, the cell nearest the centre."""
        after = self.copy()
        after.apply(move)
        seat, rules = self.to_move, self.rules
        needed = after.stones_needed(seat)
        if needed == 0:
            return float(FAR * FAR)
        off_centre = rules.grid.distance(move % rules.cells, rules.size // 2 * (rules.size + 1))
        return float(after.stones_needed(1 - seat) - needed) - 0.01 * off_centre

    def stones_needed(self, seat: i64) -> i64:
        owners, around, cells = self.owners, self.rules.around, self.rules.cells
        bank = cells + 2 * seat
        cost = vec[i64]([FAR] * (cells + 4))
        cost[bank] = 0
        best: i64 = FAR
        changed = True
        while changed:
            changed = False
            for cell in range(cells):
                if owners[cell] == 1 - seat:
                    continue
                step: i64 = 0 if owners[cell] == seat else 1
                for link in range(6 * cell, 6 * cell + 6):
                    if cost[around[link]] + step < cost[cell]:
                        cost[cell] = cost[around[link]] + step
                        changed = True
                    if around[link] == bank + 1 and cost[cell] < best:
                        best = cost[cell]
        return best

    def diagram(self, seat: int | None = None) -> str:
        marks = [".XO"[self.owners[cell] + 1] for cell in range(self.rules.cells)]
        legend = "X (seat 0) joins top and bottom, O (seat 1) left and right"
        columns = " ".join([name[0] for name in self.rules.grid.names[: self.rules.size]])
        return f"    {columns}\n{self.rules.grid.diagram(marks)}\n{legend}"

    def draw(self, picture: "Picture", last: int) -> None:
        from arena.rules.picture import SEAT_COLOURS, SEAT_SYMBOLS, centre, corners

        rules = self.rules
        centres = picture.board(rules.grid)
        for cell, at in enumerate(centres):
            if self.owners[cell] != EMPTY:
                picture.claim(at, self.owners[cell])
            rim = corners(at)
            for side in range(6):
                beyond = rules.around[6 * cell + side]
                if beyond >= rules.cells:
                    colour = SEAT_COLOURS[self.owners[beyond]]
                    picture.line([rim[side], rim[(side + 1) % 6]], colour, 0.25)
        middle, size = rules.size // 2, rules.size
        for bank, (q, r) in enumerate([(middle, -1), (middle, size), (-1, middle), (size, middle)]):
            picture.text(centre(q, r), SEAT_SYMBOLS[bank // 2], 0.8, SEAT_COLOURS[bank // 2])
        if last >= 0:
            swapped = self.empty.items[self.empty.count]
            picture.mark(centres[swapped if last == rules.swap_move else last])


SPEC: Final = GameSpec(
    id="bridge",
    title="Bridge Battle",
    summary="Hex: join your two sides of a rhombus with a chain of stones.",
    notation="A cell, such as f6, or swap.",
    players=[2],
    options=[SIZE, SWAP],
    build=Bridge,
)
