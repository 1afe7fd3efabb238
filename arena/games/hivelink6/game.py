"""The turn, the end of the game, and the views."""

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from arena.games.hivelink6 import moves
from arena.games.hivelink6.board import CELLS, EMPTY, NO_SHAPE, WALLED, Board, Shapes, empty_board
from arena.games.hivelink6.cards import names_of
from arena.games.hivelink6.deck import Deck, deal, sample_deck
from arena.games.hivelink6.heuristic import Appraisal
from arena.games.hivelink6.legality import Legality
from arena.games.hivelink6.matching import Matching
from arena.games.hivelink6.moves import (
    BLOCK,
    COMBINE,
    DISCARD,
    REMOVE,
    card_of,
    cell_of,
    kind_of,
    partner_of,
)
from arena.games.hivelink6.options import BOARD, DESTROYABLE_WALLS, MAX_TURNS, read_sides
from arena.rules.cells import GridGame
from arena.rules.chance import Rng
from arena.rules.game import SearchHints, State, View, squash
from arena.rules.grid import Grid
from arena.rules.options import Options
from arena.rules.outcome import Outcome, side_points

if TYPE_CHECKING:
    from arena.rules.picture import Picture

# The next seat's hand differs in every sampled deal, so a tree below the root would learn nothing.
NEVER: Final = 1 << 30


class HiveLink(GridGame):
    def __init__(self, players: int, options: Options) -> None:
        super().__init__(players, options, Grid(BOARD))
        self.sides = read_sides(players, options)
        self.hidden = True
        self.max_turns: i64 = MAX_TURNS.of(options)
        self.shapes = Shapes(self.grid)
        self.legality = Legality(Matching(options), DESTROYABLE_WALLS.of(options))
        self.labels = names_of(self.legality.matching.labels)
        self.hints = SearchHints(
            exploration=0.3,
            width=8,
            prior=0.3,
            horizon=24,
            expand_after=NEVER,
            score_scale=1500.0,
            moves_per_seat=50,
        )

    def constants(self) -> View:
        return {"cells": self.grid.names, "labels": dict(zip(self.grid.names, self.labels))}

    def start(self, key: str) -> "HiveLinkState":
        return HiveLinkState(self, empty_board(self.shapes), deal(self.players, key))

    def from_view(self, view: View, rng: Rng) -> "HiveLinkState":
        state = HiveLinkState(self, empty_board(self.shapes), sample_deck(view, rng))
        for name, owner in view["board"].items():
            state.board.change(self.grid.cell(name), WALLED if owner == "wall" else owner)
        state.to_move = view["to_move"]
        state.turns = view["turns"]
        return state

    def write_move(self, move: int) -> str:
        return moves.write(move, self.grid)

    def read_move(self, text: str) -> int:
        return moves.read(text, self.grid)


class HiveLinkState(State):
    def __init__(self, game: HiveLink, board: Board, deck: Deck) -> None:
        super().__init__(game)
        self.rules = game
        self.board = board
        self.deck = deck
        self.turns: i64 = 0
        self.winning_shape: i64 = NO_SHAPE
        self._appraisal: Appraisal | None = None  # only the bots pay for one

    def copy(self) -> "HiveLinkState":
        twin = HiveLinkState(self.rules, self.board.copy(), self.deck.copy())
        twin.to_move = self.to_move
        twin.outcome = self.outcome
        twin.turns = self.turns
        twin.winning_shape = self.winning_shape
        return twin

    def legal(self) -> list[int]:
        return self.rules.legality.moves(self.deck.hands[self.to_move], self.board.owners)

    def why_illegal(self, move: int) -> str:
        return self.rules.legality.objection(move, self.deck.hands[self.to_move], self.board.owners)

    def apply(self, move: int) -> None:
        seat, kind, cell = self.to_move, kind_of(move), cell_of(move)
        self.deck.spend(seat, card_of(move), face_down=kind == DISCARD)
        if kind == COMBINE:
            self.deck.spend(seat, partner_of(move), face_down=False)
        self.deck.refill(seat)
        if kind == REMOVE:
            self._change(cell, EMPTY)
        elif kind == BLOCK:
            self._change(cell, WALLED)
        elif kind != DISCARD:
            self._change(cell, self.rules.sides[seat])
            self.winning_shape = self.board.completed(cell)
        self.turns += 1
        self.to_move = (seat + 1) % self.rules.players
        if self.winning_shape != NO_SHAPE:
            sides = self.rules.sides
            ranks = [1 if side == sides[seat] else 2 for side in sides]
            reason = "line" if self.winning_shape < self.rules.shapes.line_count else "ring"
            self.outcome = Outcome(ranks, self.scores(), reason)
        elif self.turns >= self.rules.max_turns:
            self.outcome = Outcome([1] * self.rules.players, self.scores(), "max_turns")

    def _change(self, cell: i64, owner: i64) -> None:
        if self._appraisal is None:
            self.board.change(cell, owner)
        else:
            self._appraisal.change(cell, owner)

    def knowledge(self, seat: int) -> View:
        names, owners = self.rules.grid.names, self.board.owners
        board: dict[str, object] = {}
        for cell in range(CELLS):
            if owners[cell] == WALLED:
                board[names[cell]] = "wall"
            elif owners[cell] != EMPTY:
                board[names[cell]] = owners[cell]
        return {"board": board, "turns": self.turns, **self.deck.knowledge(seat)}

    def seen_as(self, move: int, seat: int) -> str | None:
        return "discard" if kind_of(move) == DISCARD else self.rules.text(move)

    def appraisal(self) -> Appraisal:
        if self._appraisal is None:
            self._appraisal = Appraisal(self.board, self.rules.legality, self.rules.side_count())
        return self._appraisal

    def move_value(self, move: int) -> float:
        return float(self.appraisal().move_worth(move, self.rules.sides[self.to_move]))

    def candidates(self) -> list[int]:
        return self.appraisal().thriftiest(self.legal(), self.rules.sides[self.to_move])

    def playout_move(self, rng: Rng) -> int:
        seat = self.to_move
        return self.appraisal().quick_move(self.deck.hands[seat], self.rules.sides[seat], rng)

    def value(self, side: int) -> float:
        if self.outcome is not None:
            return side_points(self.outcome.ranks, self.rules.sides, side)
        appraisal = self.appraisal()
        standings = [appraisal.standing(each) for each in range(appraisal.sides)]
        own = standings.pop(side)
        return squash(float(own - max(standings)) / self.rules.hints.score_scale)

    def diagram(self, seat: int | None = None) -> str:
        from arena.games.hivelink6.drawing import diagram

        return diagram(self, seat)

    def draw(self, picture: "Picture", last: int) -> None:
        from arena.games.hivelink6.drawing import draw_table

        draw_table(self, picture, last)

    def draw_hand(self, picture: "Picture", seat: int) -> None:
        from arena.games.hivelink6.drawing import draw_cards

        draw_cards(self.deck.hands[seat], picture)
