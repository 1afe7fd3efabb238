"""Strike: everyone colours with one marker, and whoever joins three cells is out."""

from typing import TYPE_CHECKING, Final

from librt.vecs import vec
from mypy_extensions import i64

from arena.rules.cells import GridGame, Pool, full_pool
from arena.rules.chance import Rng
from arena.rules.game import SearchHints, State, View
from arena.rules.grid import BOARD, HOLES, OFF_BOARD, Grid
from arena.rules.options import Flag, Options
from arena.rules.outcome import Outcome, rank_by
from arena.rules.spec import GameSpec

if TYPE_CHECKING:
    from arena.rules.picture import Picture

WIPE: Final = Flag("wipe", True, "clear the board when a strike leaves no safe cell")

EMPTY: Final = -1


class Strike(GridGame):
    def __init__(self, players: int, options: Options) -> None:
        super().__init__(players, options, Grid(BOARD.of(options), HOLES.of(options)))
        self.wipe = WIPE.of(options)
        rounds = players - 1 if self.wipe else 1
        self.hints = SearchHints(
            exploration=0.5, moves_per_seat=max(4, rounds * self.grid.size // 3 // players)
        )

    def start(self, key: str) -> "StrikeState":
        cells = self.grid.size
        empty = full_pool(cells)
        return StrikeState(self, vec[i64]([EMPTY] * cells), empty, empty.copy(), [])

    def from_view(self, view: View, rng: Rng) -> "StrikeState":
        state = self.start("")
        for name, seat in view["board"].items():
            state.colour(self.grid.cell(name), seat)
        state.out = list(view["out"])
        state.to_move = view["to_move"]
        return state


class StrikeState(State):
    def __init__(
        self, game: Strike, owners: vec[i64], empty: Pool, safe: Pool, out: list[int]
    ) -> None:
        super().__init__(game)
        self.rules = game
        self.owners = owners
        self.empty = empty
        self.safe = safe  # the empty cells that make no strike
        self.out = out  # seats, in the order of their strikes

    def copy(self) -> "StrikeState":
        twin = StrikeState(
            self.rules, self.owners[:], self.empty.copy(), self.safe.copy(), self.out.copy()
        )
        twin.to_move = self.to_move
        twin.outcome = self.outcome
        return twin

    def legal(self) -> list[int]:
        return self.empty.members()

    def why_illegal(self, move: int) -> str:
        return "the cell is coloured already"

    def still_in(self) -> i64:
        return self.rules.players - len(self.out)

    def apply(self, move: int) -> None:
        seat, rules = self.to_move, self.rules
        struck = not self.safe.has(move)
        self.colour(move, seat)
        if struck:
            self.out.append(seat)
        seat = (seat + 1) % rules.players
        while seat in self.out:
            seat = (seat + 1) % rules.players
        self.to_move = seat
        if self.still_in() == 1:
            self.finish("survivor")
        elif struck and rules.wipe and self.safe.count == 0:
            fresh = rules.start("")
            self.owners, self.empty, self.safe = fresh.owners, fresh.empty, fresh.safe
        elif self.empty.count == 0:
            self.finish("full")

    def finish(self, reason: str) -> None:
        lasted = [len(self.out)] * self.rules.players
        for order, seat in enumerate(self.out):
            lasted[seat] = order
        self.outcome = Outcome(rank_by(lasted, self.rules.sides), self.scores(), reason)

    def colour(self, cell: i64, seat: i64) -> None:
        owners, neighbours = self.owners, self.rules.grid.neighbours
        owners[cell] = seat
        self.empty.discard(cell)
        self.safe.discard(cell)
        for link in range(6 * cell, 6 * cell + 6):
            near = neighbours[link]
            if near == OFF_BOARD:
                continue
            if owners[near] != EMPTY:
                self.spoil_around(cell)
                self.spoil_around(near)
            elif self.safe.has(near) and self.coloured_around(near) > 1:
                self.safe.discard(near)

    def spoil_around(self, cell: i64) -> None:
        """`cell` is in a group of two or more, so any cell beside it would make a strike."""
        neighbours = self.rules.grid.neighbours
        for link in range(6 * cell, 6 * cell + 6):
            if neighbours[link] != OFF_BOARD:
                self.safe.discard(neighbours[link])

    def coloured_around(self, cell: i64) -> i64:
        owners, neighbours = self.owners, self.rules.grid.neighbours
        count: i64 = 0
        for link in range(6 * cell, 6 * cell + 6):
            if neighbours[link] != OFF_BOARD and owners[neighbours[link]] != EMPTY:
                count += 1
        return count

    def knowledge(self, seat: int) -> View:
        return {"board": self.rules.grid.filled(self.owners), "out": self.out.copy()}

    def random_move(self, rng: Rng) -> int:
        return self.empty.pick(rng)

    def playout_move(self, rng: Rng) -> int:
        return self.safe.pick(rng) if self.safe.count else self.empty.pick(rng)

    def candidates(self) -> list[int]:
        # Without a safe cell, all strikes come to the same.
        return self.safe.members() if self.safe.count else self.legal()[:1]

    def move_value(self, move: int) -> float:
        """Best is to take the last safe cell; then, to leave a count that runs out on a rival."""
        if not self.safe.has(move):
            return -1.0
        after = self.copy()
        after.colour(move, self.to_move)
        left, players = after.safe.count, self.still_in()
        if left == 0:
            return 2.0
        return 0.0 if left % players == players - 1 else 1.0

    def diagram(self, seat: int | None = None) -> str:
        grid = self.rules.grid
        marks = [
            "#" if self.owners[cell] != EMPTY else "." if self.safe.has(cell) else "-"
            for cell in range(grid.size)
        ]
        out = ", ".join([f"seat {loser}" for loser in self.out]) or "nobody"
        return f"{grid.diagram(marks)}\n# coloured, . safe, - would strike; out: {out}"

    def in_strike(self, cell: i64) -> bool:
        if self.owners[cell] == EMPTY:
            return False
        # In a group of three or more, each cell has two others beside it, or is next to such a one.
        for link in range(6 * cell, 6 * cell + 6):
            near = self.rules.grid.neighbours[link]
            if near == OFF_BOARD or self.owners[near] == EMPTY:
                continue
            if self.coloured_around(cell) > 1 or self.coloured_around(near) > 1:
                return True
        return False

    def draw(self, picture: "Picture", last: int) -> None:
        from arena.rules.picture import INK, MUTED, SEAT_SYMBOLS, WHITE, YELLOW

        centres = picture.board(self.rules.grid)
        for cell, at in enumerate(centres):
            if self.in_strike(cell):
                picture.hexagon(at, YELLOW, WHITE)
                picture.text(at, "!", 1.1, INK)
            elif self.owners[cell] != EMPTY:
                picture.hexagon(at, MUTED, WHITE)
                picture.text(at, SEAT_SYMBOLS[self.owners[cell]], 0.8, WHITE)
        if last >= 0:
            picture.mark(centres[last])
        if self.out:
            out = ", ".join([f"{SEAT_SYMBOLS[loser]} {loser}" for loser in self.out])
            picture.text(((picture.left + picture.right) / 2, picture.bottom + 0.8), f"Out: {out}")


SPEC: Final = GameSpec(
    id="strike",
    title="Hex Strike",
    summary="Colour cells with one shared marker; whoever joins three is out.",
    notation="A cell, such as f6.",
    players=[2, 3, 4],
    options=[BOARD, HOLES, WIPE],
    build=Strike,
)
