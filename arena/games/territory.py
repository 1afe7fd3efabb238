"""Territory: each base claims its empty neighbours, and the larger share of the board wins."""

from typing import TYPE_CHECKING, Final

from librt.vecs import vec
from mypy_extensions import i64

from arena.rules.cells import GridGame, Pool, full_pool
from arena.rules.chance import Rng
from arena.rules.game import SearchHints, State, View, squash
from arena.rules.grid import BOARD, HOLES, OFF_BOARD, Grid
from arena.rules.options import Options, Whole
from arena.rules.outcome import Outcome, rank_by
from arena.rules.spec import GameSpec

if TYPE_CHECKING:
    from arena.rules.picture import Picture

ROUNDS: Final = Whole("rounds", 1, 1, 2, "2 is the fair match: each seat starts once")

EMPTY: Final = -1
BASE: Final = 2  # a cell holds its owner's seat, plus this if it is a base
TINTS: Final = ["#b3d5e8", "#f2cfb3"]


class Territory(GridGame):
    def __init__(self, players: int, options: Options) -> None:
        super().__init__(players, options, Grid(BOARD.of(options), HOLES.of(options)))
        self.rounds: i64 = ROUNDS.of(options)
        self.opening_gains: vec[i64] = vec[i64]([1] * self.grid.size)
        for near in self.grid.neighbours:
            if near != OFF_BOARD:
                self.opening_gains[near] += 1
        self.hints = SearchHints(
            exploration=0.2,
            width=24,
            prior=0.2,
            expand_after=8,
            score_scale=4.0,
            moves_per_seat=max(2, self.rounds * self.grid.size // 8),
        )

    def blank_marks(self) -> vec[i64]:
        return vec[i64]([EMPTY] * self.grid.size)

    def start(self, key: str) -> "TerritoryState":
        empty = full_pool(self.grid.size)
        return TerritoryState(self, self.blank_marks(), self.opening_gains[:], empty)

    def from_view(self, view: View, rng: Rng) -> "TerritoryState":
        state = self.start("")
        for name, seat in view["board"].items():
            state.claim(self.grid.cell(name), seat)
        for name in view["bases"]:
            state.marks[self.grid.cell(name)] += BASE
        state.totals = vec[i64](view["scores"])
        state.round = view["round"]
        state.to_move = view["to_move"]
        return state


class TerritoryState(State):
    def __init__(self, game: Territory, marks: vec[i64], gains: vec[i64], empty: Pool) -> None:
        super().__init__(game)
        self.rules = game
        self.marks = marks
        self.gains = gains  # what a base on each empty cell would score
        self.empty = empty
        self.totals: vec[i64] = vec[i64]([0, 0])
        self.round: i64 = 1
        self.wiped: vec[i64] = vec[i64]()  # round one's last marks, kept for the picture

    def copy(self) -> "TerritoryState":
        twin = TerritoryState(self.rules, self.marks[:], self.gains[:], self.empty.copy())
        twin.totals = self.totals[:]
        twin.round = self.round
        twin.wiped = self.wiped
        twin.to_move = self.to_move
        twin.outcome = self.outcome
        return twin

    def legal(self) -> list[int]:
        return self.empty.members()

    def why_illegal(self, move: int) -> str:
        mark = self.marks[move]
        return f"the cell is seat {mark % BASE}'s {'base' if mark >= BASE else 'territory'}"

    def apply(self, move: int) -> None:
        base: i64 = move
        seat, neighbours = self.to_move, self.rules.grid.neighbours
        self.totals[seat] += self.gains[base]
        self.claim(base, seat + BASE)
        for link in range(6 * base, 6 * base + 6):
            near = neighbours[link]
            if near != OFF_BOARD and self.marks[near] == EMPTY:
                self.claim(near, seat)
        self.to_move = 1 - seat
        if self.empty.count == 0:
            self.end_round()

    def claim(self, cell: i64, mark: i64) -> None:
        gains, neighbours = self.gains, self.rules.grid.neighbours
        self.marks[cell] = mark
        self.empty.discard(cell)
        for link in range(6 * cell, 6 * cell + 6):
            near = neighbours[link]
            if near != OFF_BOARD:
                gains[near] -= 1

    def end_round(self) -> None:
        rules = self.rules
        if self.round == rules.rounds:
            scores = self.scores()
            self.outcome = Outcome(rank_by(scores, rules.sides), scores, "full")
            return
        self.wiped = self.marks
        self.marks = rules.blank_marks()
        self.gains = rules.opening_gains[:]
        self.empty = full_pool(rules.grid.size)
        self.round = 2
        self.to_move = 1

    def scores(self) -> list[int]:
        return [self.totals[0], self.totals[1]]

    def knowledge(self, seat: int) -> View:
        names, marks = self.rules.grid.names, self.marks
        cells = len(names)
        return {
            "board": {names[cell]: marks[cell] % BASE for cell in range(cells) if marks[cell] >= 0},
            "bases": [names[cell] for cell in range(cells) if marks[cell] >= BASE],
            "round": self.round,
        }

    def random_move(self, rng: Rng) -> int:
        return self.empty.pick(rng)

    def move_value(self, move: int) -> float:
        return float(self.gains[move])

    def playout_move(self, rng: Rng) -> int:
        """A base of the highest gain: the first one found from a random place in the pool."""
        cells, count, gains = self.empty.items, self.empty.count, self.gains
        place = rng.below(count)
        best = cells[place]
        for _ in range(count - 1):
            if gains[best] == 7:
                break
            place = place - 1 if place else count - 1
            if gains[cells[place]] > gains[best]:
                best = cells[place]
        return best

    def value(self, side: int) -> float:
        # The margin counts even at the end, so that a lopsided game still guides the search.
        lead = self.totals[side] - self.totals[1 - side]
        return squash(float(lead) / self.game.hints.score_scale)

    def diagram(self, seat: int | None = None) -> str:
        board = self.rules.grid.diagram([".xoXO"[mark + 1] for mark in self.marks])
        stage = f"round {self.round} of 2; " if self.rules.rounds == 2 else ""
        tally = f"X (seat 0) has {self.totals[0]}, O (seat 1) has {self.totals[1]}"
        return f"{board}\n{stage}{tally}; capitals are bases"

    def draw(self, picture: "Picture", last: int) -> None:
        from arena.rules.picture import SEAT_COLOURS, SEAT_SYMBOLS, WHITE

        # The move that ends round one is shown on the board that it filled.
        between = last >= 0 and self.marks[last] == EMPTY and len(self.wiped) > 0
        marks = self.wiped if between else self.marks
        centres = picture.board(self.rules.grid)
        for cell, at in enumerate(centres):
            mark = marks[cell]
            if mark >= BASE:
                picture.claim(at, mark - BASE)
            elif mark != EMPTY:
                picture.hexagon(at, TINTS[mark], WHITE)
                picture.text(at, SEAT_SYMBOLS[mark], 0.55, SEAT_COLOURS[mark])
        if last >= 0:
            picture.mark(centres[last])
        if self.rules.rounds == 2:
            below = ((picture.left + picture.right) / 2, picture.bottom + 0.8)
            picture.text(below, f"Round {1 if between else self.round} of 2")


SPEC: Final = GameSpec(
    id="territory",
    title="Territory",
    summary="Each base claims the empty cells around it; own the most when the board is full.",
    notation="The cell of the new base, such as f6.",
    players=[2],
    options=[BOARD, HOLES, ROUNDS],
    build=Territory,
)
