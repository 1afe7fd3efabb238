"""The rules of Capture."""

from typing import TYPE_CHECKING, Final

from librt.vecs import vec
from mypy_extensions import i64

from arena.games.capture import tactics
from arena.games.capture.edges import Edges
from arena.rules.cells import GridGame, Pool, full_pool
from arena.rules.chance import Rng
from arena.rules.game import SearchHints, State, View
from arena.rules.grid import BOARD, HOLES, OFF_BOARD, Grid
from arena.rules.options import Options, Whole
from arena.rules.outcome import Outcome, rank_by

if TYPE_CHECKING:
    from arena.rules.picture import Picture

TARGET: Final = Whole("target", 15, 1, 9999, "hexagons that win at once")

NOBODY: Final = -1


class Capture(GridGame):
    def __init__(self, players: int, options: Options) -> None:
        super().__init__(players, options, Grid(BOARD.of(options), HOLES.of(options)))
        self.target: i64 = TARGET.of(options)
        self.edges = Edges(self.grid)
        self.all_sides: vec[i64] = vec[i64]([0] * self.grid.size)
        for link in range(6 * self.grid.size):
            self.all_sides[link // 6] ^= self.edges.around[link]
        self.hints = SearchHints(
            exploration=0.6,
            # With several rivals, a thin tree counts on favours from them that never come.
            expand_after=2 if players == 2 else 1000,
            moves_per_seat=max(4, self.edges.count * 3 // 4 // players),
        )

    def start(self, key: str) -> "CaptureState":
        cells = self.grid.size
        ripe = full_pool(cells)
        ripe.count = 0
        return CaptureState(
            self,
            full_pool(self.edges.count),
            vec[i64]([6] * cells),
            self.all_sides[:],
            ripe,
            vec[i64]([NOBODY] * cells),
            vec[i64]([0] * self.players),
        )

    def from_view(self, view: View, rng: Rng) -> "CaptureState":
        state = self.start("")
        for name in view["edges"]:
            state.trace(self.edges.edge(name))
        for name, seat in view["board"].items():
            state.owners[self.grid.cell(name)] = seat
        state.captured = vec[i64](view["scores"])
        state.to_move = view["to_move"]
        return state

    def write_move(self, move: int) -> str:
        return self.edges.names[move]

    def read_move(self, text: str) -> int:
        return self.edges.edge(text)


class CaptureState(State):
    def __init__(
        self,
        game: Capture,
        untraced: Pool,
        gaps: vec[i64],
        gap_edges: vec[i64],
        ripe: Pool,
        owners: vec[i64],
        captured: vec[i64],
    ) -> None:
        super().__init__(game)
        self.rules = game
        self.untraced = untraced
        self.gaps = gaps  # per cell, how many of its sides are untraced
        self.gap_edges = gap_edges  # their XOR, which names a last gap without a search
        self.ripe = ripe  # the cells with one gap
        self.owners = owners
        self.captured = captured  # per seat

    def copy(self) -> "CaptureState":
        twin = CaptureState(
            self.rules,
            self.untraced.copy(),
            self.gaps[:],
            self.gap_edges[:],
            self.ripe.copy(),
            self.owners[:],
            self.captured[:],
        )
        twin.to_move = self.to_move
        twin.outcome = self.outcome
        return twin

    def legal(self) -> list[int]:
        return self.untraced.members()

    def why_illegal(self, move: int) -> str:
        return "the edge is traced already"

    def apply(self, move: int) -> None:
        seat, rules = self.to_move, self.rules
        before = self.captured[seat]
        self.trace(move)
        if self.captured[seat] == before:
            self.to_move = (seat + 1) % rules.players
        elif self.captured[seat] >= rules.target:
            self.finish("target")
        elif self.untraced.count == 0:  # the last edge always captures
            self.finish("full")

    def finish(self, reason: str) -> None:
        scores = self.scores()
        self.outcome = Outcome(rank_by(scores, self.rules.sides), scores, reason)

    def trace(self, edge: i64) -> None:
        edges = self.rules.edges
        self.untraced.discard(edge)
        self.close_gap(edges.first[edge], edge)
        if edges.second[edge] != OFF_BOARD:
            self.close_gap(edges.second[edge], edge)

    def close_gap(self, cell: i64, edge: i64) -> None:
        self.gaps[cell] -= 1
        self.gap_edges[cell] ^= edge
        if self.gaps[cell] == 1:
            self.ripe.add(cell)
        elif self.gaps[cell] == 0:
            self.ripe.discard(cell)
            self.owners[cell] = self.to_move
            self.captured[self.to_move] += 1

    def scores(self) -> list[int]:
        return [self.captured[seat] for seat in range(self.rules.players)]

    def knowledge(self, seat: int) -> View:
        edges, untraced = self.rules.edges, self.untraced
        return {
            "board": self.rules.grid.filled(self.owners),
            "edges": [edges.names[edge] for edge in range(edges.count) if not untraced.has(edge)],
        }

    def random_move(self, rng: Rng) -> int:
        return self.untraced.pick(rng)

    def move_value(self, move: int) -> float:
        return tactics.edge_value(self, move)

    def candidates(self) -> list[int]:
        return tactics.candidates(self)

    def playout(self, rng: Rng) -> None:
        tactics.play_out(self, rng)

    def diagram(self, seat: int | None = None) -> str:
        from arena.games.capture.drawing import diagram

        return diagram(self)

    def draw(self, picture: "Picture", last: int) -> None:
        from arena.games.capture.drawing import draw

        draw(self, picture, last)
