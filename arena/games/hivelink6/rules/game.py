"""The turn, the end of the game, and the views."""

from typing import Final

from mypy_extensions import i64

from arena.games.hivelink6.rules import moves
from arena.games.hivelink6.rules.board import (
    CELLS,
    EMPTY,
    NO_SHAPE,
    WALLED,
    Board,
    Shapes,
    empty_board,
)
from arena.games.hivelink6.rules.cards import names_of
from arena.games.hivelink6.rules.deck import Deck, deal, restore_deck, sample_deck
from arena.games.hivelink6.rules.legality import Legality
from arena.games.hivelink6.rules.matching import Matching
from arena.games.hivelink6.rules.moves import (
    BLOCK,
    COMBINE,
    DISCARD,
    REMOVE,
    card_of,
    cell_of,
    kind_of,
    partner_of,
)
from arena.games.hivelink6.rules.options import BOARD, DESTROYABLE_WALLS, MAX_TURNS, read_sides
from arena.rules.cells import GridGame
from arena.rules.chance import Rng
from arena.rules.game import State, View
from arena.rules.grid import Grid
from arena.rules.options import Options
from arena.rules.outcome import Outcome

# With five players in two teams, seats 0, 2 and 4 share every second turn, and 1 and 3 the rest.
UNEVEN_TURN_ORDER: Final = [0, 1, 2, 3, 4, 1, 0, 3, 2, 1, 4, 3]


class HiveLink(GridGame):
    def __init__(self, players: int, options: Options) -> None:
        super().__init__(players, options, Grid(BOARD))
        self.sides = read_sides(players, options)
        self.uneven_teams = players % self.side_count() != 0
        self.hidden = True
        self.max_turns: i64 = MAX_TURNS.of(options)
        self.shapes = Shapes(self.grid)
        self.legality = Legality(Matching(options), DESTROYABLE_WALLS.of(options))
        self.labels = names_of(self.legality.matching.labels)

    def constants(self) -> View:
        return {"cells": self.grid.names, "labels": dict(zip(self.grid.names, self.labels))}

    def start(self, key: str) -> "HiveLinkState":
        return HiveLinkState(self, empty_board(self.shapes), deal(self.players, key))

    def from_view(self, view: View, rng: Rng) -> "HiveLinkState":
        return self._position(view, sample_deck(view, rng))

    def restore(self, whole: View) -> "HiveLinkState":
        state = self._position(whole, restore_deck(whole))
        state.winning_shape = state.board.first_completed()
        return state

    def _position(self, view: View, deck: Deck) -> "HiveLinkState":
        state = HiveLinkState(self, empty_board(self.shapes), deck)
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
        self.hivelink = game
        self.board = board
        self.deck = deck
        self.turns: i64 = 0
        self.winning_shape: i64 = NO_SHAPE

    def copy(self) -> "HiveLinkState":
        twin = HiveLinkState(self.hivelink, self.board.copy(), self.deck.copy())
        twin.to_move = self.to_move
        twin.outcome = self.outcome
        twin.turns = self.turns
        twin.winning_shape = self.winning_shape
        return twin

    def legal(self) -> list[int]:
        return self.hivelink.legality.moves(self.deck.hands[self.to_move], self.board.owners)

    def why_illegal(self, move: int) -> str:
        return self.hivelink.legality.objection(
            move, self.deck.hands[self.to_move], self.board.owners
        )

    def apply(self, move: int) -> None:
        seat, kind, cell = self.to_move, kind_of(move), cell_of(move)
        self.deck.spend(seat, card_of(move), face_down=kind == DISCARD)
        if kind == COMBINE:
            self.deck.spend(seat, partner_of(move), face_down=False)
        self.deck.refill(seat)
        if kind == REMOVE:
            self.board.change(cell, EMPTY)
        elif kind == BLOCK:
            self.board.change(cell, WALLED)
        elif kind != DISCARD:
            self.board.change(cell, self.hivelink.sides[seat])
            self.winning_shape = self.board.completed(cell)
        self.turns += 1
        self.to_move = self.next_seat()
        if self.winning_shape != NO_SHAPE:
            sides = self.hivelink.sides
            ranks = [1 if side == sides[seat] else 2 for side in sides]
            reason = "line" if self.winning_shape < self.hivelink.shapes.line_count else "ring"
            self.outcome = Outcome(ranks, self.scores(), reason)
        elif self.turns >= self.hivelink.max_turns:
            self.outcome = Outcome([1] * self.hivelink.players, self.scores(), "max_turns")

    def next_seat(self) -> i64:
        """The seats move in order, except that teams of three and two take alternate turns."""
        if self.hivelink.uneven_teams:
            return UNEVEN_TURN_ORDER[self.turns % len(UNEVEN_TURN_ORDER)]
        return (self.to_move + 1) % self.hivelink.players

    def knowledge(self, seat: int) -> View:
        names, owners = self.hivelink.grid.names, self.board.owners
        board: dict[str, object] = {}
        for cell in range(CELLS):
            if owners[cell] == WALLED:
                board[names[cell]] = "wall"
            elif owners[cell] != EMPTY:
                board[names[cell]] = owners[cell]
        return {"board": board, "turns": self.turns, **self.deck.knowledge(seat)}

    def secrets(self) -> View:
        return self.deck.secrets()

    def seen_as(self, move: int, seat: int) -> str | None:
        return "discard" if kind_of(move) == DISCARD else self.hivelink.text(move)
