"""The rules of Streak."""

from typing import TYPE_CHECKING, Final

from librt.vecs import vec
from mypy_extensions import i64

from arena.games.streak import tactics
from arena.games.streak.lines import BLOCKED, UNCLAIMED, Lines
from arena.rules.cells import GridGame, Pool, full_pool
from arena.rules.chance import Rng
from arena.rules.game import SearchHints, State, View
from arena.rules.grid import BOARD, HOLES, Grid
from arena.rules.options import Options, Whole
from arena.rules.outcome import Outcome, side_points

if TYPE_CHECKING:
    from arena.rules.picture import Picture

LENGTH: Final = Whole("length", 4, 2, 26, "cells in a winning line")

EMPTY: Final = -1


class Streak(GridGame):
    def __init__(self, players: int, options: Options) -> None:
        super().__init__(players, options, Grid(BOARD.of(options), HOLES.of(options)))
        self.length: i64 = LENGTH.of(options)
        self.lines = Lines(self.grid, self.length)
        # Two players soon settle a short streak; other games tend to fill much of the board.
        quick = players == 2 and self.length <= 4
        self.hints = SearchHints(
            exploration=0.35,
            horizon=30,
            moves_per_seat=10 if quick else max(4, self.grid.size // players),
        )

    def start(self, key: str) -> "StreakState":
        cells, lines = self.grid.size, self.lines.count
        return StreakState(
            self,
            vec[i64]([EMPTY] * cells),
            full_pool(cells),
            vec[i64]([UNCLAIMED] * lines),
            vec[i64]([self.length] * lines),
        )

    def from_view(self, view: View, rng: Rng) -> "StreakState":
        state = self.start("")
        for name, seat in view["board"].items():
            state.place(self.grid.cell(name), seat)
        state.to_move = view["to_move"]
        return state


class StreakState(State):
    def __init__(
        self, game: Streak, owners: vec[i64], empty: Pool, holders: vec[i64], missing: vec[i64]
    ) -> None:
        super().__init__(game)
        self.rules = game
        self.owners = owners
        self.empty = empty
        self.holders = holders  # per line, the only seat with cells in it
        self.missing = missing  # per line, the cells that its holder still needs

    def copy(self) -> "StreakState":
        twin = StreakState(
            self.rules, self.owners[:], self.empty.copy(), self.holders[:], self.missing[:]
        )
        twin.to_move = self.to_move
        twin.outcome = self.outcome
        return twin

    def legal(self) -> list[int]:
        return self.empty.members()

    def why_illegal(self, move: int) -> str:
        return "the cell is taken"

    def apply(self, move: int) -> None:
        seat, players = self.to_move, self.rules.players
        self.to_move = (seat + 1) % players
        if self.place(move, seat):
            ranks = [2] * players
            ranks[seat] = 1
            self.outcome = Outcome(ranks, self.scores(), "streak")
        elif self.empty.count == 0:
            self.outcome = Outcome([1] * players, self.scores(), "full")

    def place(self, cell: i64, seat: i64) -> bool:
        """Returns whether the cell completes a streak."""
        lines, holders, missing = self.rules.lines, self.holders, self.missing
        self.owners[cell] = seat
        self.empty.discard(cell)
        complete = False
        for link in range(lines.starts[cell], lines.starts[cell + 1]):
            line = lines.through[link]
            if holders[line] == seat or holders[line] == UNCLAIMED:
                holders[line] = seat
                missing[line] -= 1
                complete = complete or missing[line] == 0
            else:
                holders[line] = BLOCKED
        return complete

    def knowledge(self, seat: int) -> View:
        return {"board": self.rules.grid.filled(self.owners)}

    def random_move(self, rng: Rng) -> int:
        return self.empty.pick(rng)

    def move_value(self, move: int) -> float:
        return float(tactics.cell_value(self, move))

    def candidates(self) -> list[int]:
        return tactics.candidates(self)

    def playout(self, rng: Rng) -> None:
        tactics.play_out(self, rng)

    def value(self, side: int) -> float:
        """A late result counts for less, so that a lost game is still defended stubbornly."""
        if self.outcome is None:
            return 0.5
        stones = float(self.rules.grid.size - self.empty.count)
        weight = 0.5 + 0.5 / (1.0 + stones * stones / 200.0)
        return 0.5 + weight * (side_points(self.outcome.ranks, self.rules.sides, side) - 0.5)

    def diagram(self, seat: int | None = None) -> str:
        from arena.games.streak.drawing import diagram

        return diagram(self)

    def draw(self, picture: "Picture", last: int) -> None:
        from arena.games.streak.drawing import draw

        draw(self, picture, last)
