"""The course of a game: turns, powers, steals and endings."""

from typing import TYPE_CHECKING, Final

from librt.vecs import append, vec
from mypy_extensions import i64

from arena.games.hexagonos import refusals, tactics, views
from arena.games.hexagonos.moves import (
    DECLINE,
    FIRST_PLACEMENT,
    PASS,
    PLACING,
    PLACING_AGAIN,
    SKIP_SEAT,
    SKIPPING,
    STEALING,
    face_of,
    place_of,
    placement,
)
from arena.games.hexagonos.table import Table
from arena.games.hexagonos.tiles import DOUBLE, REVERSE, SKIP, STEAL, TWO
from arena.rules.chance import Rng
from arena.rules.game import NO_TIMER, TIMEOUT, State, View
from arena.rules.outcome import Outcome, rank_by

if TYPE_CHECKING:
    from arena.games.hexagonos.game import Hexagonos
    from arena.rules.picture import Picture

NOBODY: Final = -1
_RANDOM_TRIES: Final = 100


class HexagonosState(State):
    def __init__(self, game: "Hexagonos", table: Table, pile: list[int]) -> None:
        super().__init__(game)
        self.rules = game
        self.table = table
        self.pile = pile  # kinds, drawn from the end
        self.hands: list[list[int]] = [[] for _ in range(game.players)]  # kinds, sorted
        self.totals: list[int] = [0] * game.players
        self.turns_taken = vec[i64]([0] * game.players)
        self.turns_to_lose = vec[i64]([0] * game.players)
        self.passed: i64 = 0  # a bit for each seat that has passed since a tile was last laid
        self.direction: i64 = 1
        self.phase: i64 = PLACING
        self.turn_points: i64 = 0  # of the turn under way, or of the one that may be stolen
        self.last_mover: i64 = 0  # who had the last whole turn

    def copy(self) -> "HexagonosState":
        twin = HexagonosState(self.rules, self.table.copy(), self.pile.copy())
        twin.hands = [hand.copy() for hand in self.hands]
        twin.totals = self.totals.copy()
        twin.turns_taken = self.turns_taken[:]
        twin.turns_to_lose = self.turns_to_lose[:]
        twin.passed = self.passed
        twin.direction = self.direction
        twin.phase = self.phase
        twin.turn_points = self.turn_points
        twin.last_mover = self.last_mover
        twin.to_move = self.to_move
        twin.outcome = self.outcome
        return twin

    def scores(self) -> list[int]:
        return self.totals.copy()

    def timer_span(self) -> int:
        return 0 if self.rules.players == 1 else NO_TIMER

    def seat_after(self, seat: i64) -> i64:
        return (seat + self.direction + self.rules.players) % self.rules.players

    def in_play(self, seat: i64) -> bool:
        limit = self.rules.turn_limit
        return len(self.hands[seat]) > 0 and (limit == 0 or self.turns_taken[seat] < limit)

    # The legal moves.

    def faces_held(self, seat: i64, only_steals: bool) -> vec[i64]:
        tiles, faces = self.rules.tiles, vec[i64](capacity=36)
        previous: i64 = -1
        for held in self.hands[seat]:
            kind: i64 = held
            if kind != previous and (not only_steals or tiles.powers[kind] == STEAL):
                for turns in range(tiles.face_counts[kind]):
                    faces = append(faces, 6 * kind + turns)
            previous = kind
        return faces

    def legal(self) -> list[int]:
        if self.phase == SKIPPING:
            return [SKIP_SEAT + seat for seat in range(self.rules.players) if seat != self.to_move]
        table, colours, stealing = self.table, self.rules.tiles.colours, self.phase == STEALING
        faces = self.faces_held(self.to_move, stealing)
        moves: list[int] = []
        for cell in table.open:
            banned = table.banned[cell]
            for face in faces:
                if colours[face] & banned == 0:
                    moves.append(placement(table.places[cell], face, stealing))
        if stealing:
            moves.append(DECLINE)
        return moves or [PASS]

    def why_illegal(self, move: int) -> str:
        return refusals.why_illegal(self, move)

    def random_move(self, rng: Rng) -> int:
        if self.phase in (PLACING, PLACING_AGAIN):
            table, faces = self.table, self.faces_held(self.to_move, False)
            for _ in range(_RANDOM_TRIES if len(faces) else 0):
                cell, face = table.open[rng.below(len(table.open))], faces[rng.below(len(faces))]
                if table.fits(cell, face):
                    return placement(table.places[cell], face, False)
        return rng.pick(self.legal())

    # A turn.

    def apply(self, move: int) -> None:
        if move >= FIRST_PLACEMENT:
            self._lay(place_of(move), face_of(move))
        elif move == DECLINE:
            self._ask_after(self.to_move)
        elif move == TIMEOUT:
            self.totals[self.to_move] += self.turn_points
            self._finish("timeout", NOBODY)
        elif move == PASS:
            if self.phase == PLACING:
                self.passed |= 1 << self.to_move
            self._end_turn()
        else:
            self.turns_to_lose[move - SKIP_SEAT] += 1
            self._end_turn()

    def _lay(self, place: i64, face: i64) -> None:
        seat, table = self.to_move, self.table
        cell: i64 = table.cells[place]
        power, wins = self.rules.tiles.powers[face // 6], table.wins(cell, face)
        if self.phase == STEALING:
            self.totals[self.last_mover] -= self.turn_points
        self.turn_points += table.points(cell, face)
        if power == DOUBLE:
            self.turn_points *= 2
        self.hands[seat].remove(face // 6)
        table.lay(place, face)
        self.passed = 0
        if wins:
            self._settle_turn()
            self._finish("hexagonos", seat)
        else:
            self._use_power(power)

    def _use_power(self, power: i64) -> None:
        seat = self.to_move
        if power == TWO:
            self.refill(seat, 1)
            if self.hands[seat]:
                self.phase = PLACING_AGAIN
                return
        elif power == REVERSE:
            self.direction = -self.direction
        elif power == SKIP and self.rules.players > 1:
            if self.rules.skip_choice:
                self.phase = SKIPPING
                return
            self.turns_to_lose[self.seat_after(seat)] += 1
        self._end_turn()

    def refill(self, seat: i64, size: i64) -> None:
        hand = self.hands[seat]
        while len(hand) < size and self.pile:
            hand.append(self.pile.pop())
        hand.sort()

    def _settle_turn(self) -> None:
        seat = self.last_mover = self.to_move
        self.totals[seat] += self.turn_points
        self.turns_taken[seat] += 1
        self.refill(seat, self.rules.hand_size)

    def _end_turn(self) -> None:
        # All that others can see is settled before anybody is asked to steal.
        self._settle_turn()
        if self.turn_points:
            self._ask_after(self.last_mover)
        else:
            self.start_next_turn()

    # Between turns.

    def _ask_after(self, seat: i64) -> None:
        seat = self.seat_after(seat)
        while seat != self.last_mover:
            if self.in_play(seat) and self._holds_steal(seat):
                self.phase, self.to_move = STEALING, seat
                return
            seat = self.seat_after(seat)
        self.start_next_turn()

    def _holds_steal(self, seat: i64) -> bool:
        powers = self.rules.tiles.powers
        return any(powers[kind] == STEAL for kind in self.hands[seat])

    def start_next_turn(self) -> None:
        """Go on, or end the game, now that the last turn will not be stolen."""
        self.phase, self.turn_points, self.to_move = PLACING, 0, self.last_mover
        seat = self.last_mover
        reason = self._reason_to_end()
        while not reason:
            seat = self.seat_after(seat)
            if self.in_play(seat):
                if not self.turns_to_lose[seat]:
                    self.to_move = seat
                    return
                self.turns_to_lose[seat] -= 1
                self.turns_taken[seat] += 1
                reason = self._reason_to_end()
        self._finish(reason, NOBODY)

    def _reason_to_end(self) -> str:
        """Empty while the game goes on."""
        rules = self.rules
        holding: i64 = 0
        playing: i64 = 0
        for seat in range(rules.players):
            if rules.target and self.totals[seat] >= rules.target:
                return "target"
            if self.hands[seat]:
                holding += 1
            if self.in_play(seat):
                playing |= 1 << seat
        if rules.first_out and holding < rules.players:
            return "first_out"
        if not playing:
            return "turns" if holding else "all_out"
        return "" if playing & ~self.passed else "blocked"

    def _finish(self, reason: str, winner: i64) -> None:
        self.phase, self.turn_points = PLACING, 0
        merits = self.scores()
        if winner != NOBODY:
            merits[winner] = max(merits) + 1
        self.outcome = Outcome(rank_by(merits, self.rules.sides), self.scores(), reason)

    # What the seats see.

    def as_seen_by(self, seat: int) -> "HexagonosState":
        """To all but the seat that is asked to steal, everybody has declined already."""
        if self.phase != STEALING or seat == self.to_move:
            return self
        declined = self.copy()
        declined.start_next_turn()
        return declined

    def knowledge(self, seat: int) -> View:
        return views.describe(self.as_seen_by(seat), seat)

    def seen_as(self, move: int, seat: int) -> str | None:
        return None if move == DECLINE else self.game.text(move)

    def diagram(self, seat: int | None = None) -> str:
        from arena.games.hexagonos.drawing import diagram

        return diagram(self if seat is None else self.as_seen_by(seat), seat)

    def draw(self, picture: "Picture", last: int) -> None:
        from arena.games.hexagonos.drawing import draw_table

        draw_table(self, picture, last)

    def draw_hand(self, picture: "Picture", seat: int) -> None:
        from arena.games.hexagonos.drawing import draw_hand

        draw_hand(self, picture, seat)

    # For the built-in bots.

    def move_value(self, move: int) -> float:
        return tactics.move_value(self, move)

    def candidates(self) -> list[int]:
        return tactics.candidates(self)

    def playout_move(self, rng: Rng) -> int:
        return tactics.best_move(self)

    def playout(self, rng: Rng) -> None:
        tactics.play_replies(self)

    def value(self, side: int) -> float:
        if self.rules.players == 1:
            return super().value(side)
        if self.outcome is not None:
            return tactics.final_value(self, self.outcome, side)
        return tactics.winning_chance(self, side)
