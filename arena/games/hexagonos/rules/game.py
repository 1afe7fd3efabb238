"""The course of a game: the deal, turns, powers, steals and endings."""

from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i64

from arena.errors import InputError
from arena.games.hexagonos.rules.layout import Layout
from arena.games.hexagonos.rules.matches import index_of, matches, row_of
from arena.games.hexagonos.rules.moves import (
    DECLINE,
    FIRST_PLACEMENT,
    ORIGIN,
    PASS,
    PIECE_BITS,
    PLACING,
    PLACING_AGAIN,
    SKIP_SEAT,
    SKIPPING,
    STEALING,
    Notation,
    face_of,
    is_steal,
    place_of,
    placement,
)
from arena.games.hexagonos.rules.options import (
    END,
    HAND,
    OPEN_HANDS,
    SKIP_CHOICE,
    SOLO_TILES,
    STACKING,
    TARGET,
    TILES,
    TURNS,
    tiles_in_play,
)
from arena.games.hexagonos.rules.position import Position
from arena.games.hexagonos.rules.tiles import DOUBLE, REVERSE, SKIP, STEAL, TWO, TileSet
from arena.games.hexagonos.rules.views import Views
from arena.rules.chance import Rng, shuffled
from arena.rules.game import NO_TIMER, TIMEOUT, Game, View
from arena.rules.move_texts import Legal, MoveTexts, PlacementTexts, as_list
from arena.rules.options import Options
from arena.rules.outcome import Outcome, rank_by

NOBODY: Final = -1
_RANDOM_TRIES: Final = 100  # guesses at a random placement, before all moves are listed


class Hexagonos(Game):
    def __init__(self, players: int, options: Options) -> None:
        super().__init__(players, options)
        self.hidden = True
        self.first_out = END.of(options) == "first_out"
        self.turn_limit: i64 = TURNS.of(options)  # 0 if there is none
        self.target: i64 = TARGET.of(options)  # 0 if there is none
        self.skip_choice = SKIP_CHOICE.of(options)
        self.open_hands = OPEN_HANDS.of(options)
        self.stacking = STACKING.of(options)
        self.hand_size: i64 = HAND.of(options)
        self.tiles = TileSet(tiles_in_play(options))
        self.notation = Notation(self.tiles)
        self.views = Views(self.tiles, self.notation, self.open_hands, self.stacking)
        self.last_written = (PASS, "")
        self._check_options()

    def _check_options(self) -> None:
        solo = self.players == 1
        if self.timer and not solo:
            raise InputError("option 'timer' must be none with more than one player", "timer")
        if solo and self.hand_size > SOLO_TILES:
            raise InputError(
                f"option 'hand' must be from 1 to {SOLO_TILES} with one player", "hand"
            )
        needed = 1 + (SOLO_TILES if solo else self.players * self.hand_size)
        if len(self.tiles.kinds) < needed:
            raise InputError(
                f"option '{'tiles' if TILES.of(self.options) else 'hand'}': this deal needs at "
                f"least {needed} tiles, and {len(self.tiles.kinds)} are in play",
                "tiles" if TILES.of(self.options) else "hand",
            )

    def start(self, key: str) -> "HexagonosState":
        bag = shuffled(self.tiles.kinds, key, "bag")
        layout = Layout(self.tiles, self.stacking)
        layout.lay(ORIGIN, 6 * bag.pop())
        state = HexagonosState(self, layout, bag[-SOLO_TILES:] if self.players == 1 else bag)
        for seat in range(self.players):
            state.refill(seat, self.hand_size)
        return state

    def from_view(self, view: View, rng: Rng) -> "HexagonosState":
        state = HexagonosState(self, Layout(self.tiles, self.stacking), [])
        self.views.read(state, view, rng)
        return state

    def restore(self, whole: View) -> "HexagonosState":
        state = self.from_view(whole, Rng(0))
        self.views.read_secrets(state, whole)
        return state

    def write_move(self, move: int) -> str:
        return self.notation.write(move)

    def text(self, move: int) -> str:
        if move < FIRST_PLACEMENT:
            return super().text(move)
        # There are too many placements to remember, but the referee asks for each several times.
        last = self.last_written
        if last[0] != move:
            last = self.last_written = (move, self.notation.write(move))
        return last[1]

    def move_texts(self) -> MoveTexts:
        return PlacementTexts(self.write_move, FIRST_PLACEMENT, PIECE_BITS)

    def read_move(self, text: str) -> int:
        return self.notation.read(text)

    def constants(self) -> View:
        return {"tile_set": self.tiles.names(self.tiles.kinds)}


class HexagonosState(Position):
    def __init__(self, game: Hexagonos, layout: Layout, pile: list[int]) -> None:
        super().__init__(game, layout, pile)
        self.hexagonos = game

    def copy(self) -> "HexagonosState":
        twin = HexagonosState(self.hexagonos, self.layout.copy(), self.pile.copy())
        twin.hands = [hand.copy() for hand in self.hands]
        twin.totals = self.totals.copy()
        twin.turns_taken = self.turns_taken[:]
        twin.turns_to_lose = self.turns_to_lose[:]
        twin.passed = self.passed
        twin.direction = self.direction
        twin.phase = self.phase
        twin.turn_points = self.turn_points
        twin.last_mover = self.last_mover
        twin.winning_place = self.winning_place
        twin.to_move = self.to_move
        twin.outcome = self.outcome
        return twin

    def timer_span(self) -> int:
        """One run of the timer covers the whole solo game."""
        return 0 if self.hexagonos.players == 1 else NO_TIMER

    def seat_after(self, seat: i64) -> i64:
        return (seat + self.direction + self.hexagonos.players) % self.hexagonos.players

    def in_play(self, seat: i64) -> bool:
        """Whether the seat has both a tile and a turn left."""
        limit = self.hexagonos.turn_limit
        return len(self.hands[seat]) > 0 and (limit == 0 or self.turns_taken[seat] < limit)

    # The legal moves.

    def faces_held(self, seat: i64, only_steals: bool) -> vec[i64]:
        """Every different way in which the seat's tiles can be turned."""
        tiles, faces = self.hexagonos.tiles, vec[i64](capacity=36)
        previous: i64 = -1
        for held in self.hands[seat]:
            kind: i64 = held
            if kind != previous and (not only_steals or tiles.powers[kind] == STEAL):
                for turns in range(tiles.face_counts[kind]):
                    faces = append(faces, 6 * kind + turns)
            previous = kind
        return faces

    def legal(self) -> list[int]:
        return as_list(self.packed_legal())

    def legal_to_send(self) -> Legal:
        return self.packed_legal()

    def packed_legal(self) -> vec[i64]:
        if self.phase == SKIPPING:
            seats = range(self.hexagonos.players)
            return vec[i64]([SKIP_SEAT + seat for seat in seats if seat != self.to_move])
        cells, places, stealing = self.layout.open, self.layout.places, self.phase == STEALING
        faces = self.faces_held(self.to_move, stealing)
        moves = matches(self.layout, faces)
        for at in range(len(moves)):
            match = moves[at]
            moves[at] = placement(places[cells[row_of(match)]], faces[index_of(match)], stealing)
        if stealing:
            return append(moves, DECLINE)
        return moves if len(moves) else append(moves, PASS)

    def why_illegal(self, move: int) -> str:
        if self.phase == SKIPPING:
            return "another seat must be named to lose a turn: " + " or ".join(self.legal_moves())
        stealing = self.phase == STEALING
        if stealing and not is_steal(move):
            return "the choice is between steal:TILE@q,r and decline"
        if not stealing and (move == DECLINE or is_steal(move)):
            return "no points are on offer to steal"
        if move == PASS:
            return "a tile in the hand fits"
        if move < FIRST_PLACEMENT:
            return "a seat is named only right after a /skip tile, and only with skip_choice"
        face = face_of(move)
        if face // 6 not in self.hands[self.to_move]:
            return "that tile is not in the hand"
        if stealing and self.hexagonos.tiles.powers[face // 6] != STEAL:
            return "only a /steal tile can steal"
        return self.layout.why_misfit(place_of(move), face)

    def random_move(self, rng: Rng) -> int:
        if self.phase in (PLACING, PLACING_AGAIN):
            layout, faces = self.layout, self.faces_held(self.to_move, False)
            for _ in range(_RANDOM_TRIES if len(faces) else 0):
                cell, face = layout.open[rng.below(len(layout.open))], faces[rng.below(len(faces))]
                if layout.fits(cell, face):
                    return placement(layout.places[cell], face, False)
        return rng.pick(self.legal())

    # A turn.

    def apply(self, move: int) -> None:
        if move >= FIRST_PLACEMENT:
            self._lay(place_of(move), face_of(move))
        elif move == DECLINE:
            self._offer_steal_after(self.to_move)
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
        seat, layout = self.to_move, self.layout
        cell: i64 = layout.cells[place]
        power, wins = self.hexagonos.tiles.powers[face // 6], layout.wins(cell, face)
        if self.phase == STEALING:
            self.totals[self.last_mover] -= self.turn_points
        self.turn_points += layout.points(cell, face)
        if power == DOUBLE:
            self.turn_points *= 2
        self.hands[seat].remove(face // 6)
        layout.lay(place, face)
        self.passed = 0
        if wins:
            self.winning_place = place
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
        elif power == SKIP and self.hexagonos.players > 1:
            if self.hexagonos.skip_choice:
                self.phase = SKIPPING
                return
            self.turns_to_lose[self.seat_after(seat)] += 1
        self._end_turn()

    def _settle_turn(self) -> None:
        seat = self.last_mover = self.to_move
        self.totals[seat] += self.turn_points
        self.turns_taken[seat] += 1
        self.refill(seat, self.hexagonos.hand_size)

    def _end_turn(self) -> None:
        # Score and refill first, so that a declined steal changes nothing that others can see.
        self._settle_turn()
        if self.turn_points:
            self._offer_steal_after(self.last_mover)
        else:
            self.start_next_turn()

    # Between turns.

    def _offer_steal_after(self, seat: i64) -> None:
        """Offer the last turn's points to the next seat that may steal, or else play on."""
        seat = self.seat_after(seat)
        while seat != self.last_mover:
            if self.in_play(seat) and self._holds_steal(seat):
                self.phase, self.to_move = STEALING, seat
                return
            seat = self.seat_after(seat)
        self.start_next_turn()

    def _holds_steal(self, seat: i64) -> bool:
        powers = self.hexagonos.tiles.powers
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
        """The reason that the game is over, or an empty string if it goes on."""
        game = self.hexagonos
        holding: i64 = 0
        playing: i64 = 0
        for seat in range(game.players):
            if game.target and self.totals[seat] >= game.target:
                return "target"
            if self.hands[seat]:
                holding += 1
            if self.in_play(seat):
                playing |= 1 << seat
        if game.first_out and holding < game.players:
            return "first_out"
        if not playing:
            return "turns" if holding else "all_out"
        return "" if playing & ~self.passed else "blocked"

    def _finish(self, reason: str, winner: i64) -> None:
        self.phase, self.turn_points = PLACING, 0
        merits = self.scores()
        if winner != NOBODY:
            merits[winner] = max(merits) + 1
        self.outcome = Outcome(rank_by(merits, self.hexagonos.sides), self.scores(), reason)

    # What the seats see.

    def as_seen_by(self, seat: int) -> "HexagonosState":
        """The position that `seat` is shown.

        Being asked to steal would give away a /steal tile. So the other seats are shown the
        position as it will be if everybody declines.
        """
        if self.phase != STEALING or seat == self.to_move:
            return self
        declined = self.copy()
        declined.start_next_turn()
        return declined

    def seen_as(self, move: int, seat: int) -> str | None:
        return None if move == DECLINE else self.game.text(move)

    def knowledge(self, seat: int) -> View:
        views = self.hexagonos.views
        return views.write(self.as_seen_by(seat), seat, views.table(self.layout), {})

    def view_to_send(self, seat: int) -> View:
        views, view = self.hexagonos.views, self.common_view(seat)
        return views.write(self.as_seen_by(seat), seat, views.table_as_json(self.layout), view)

    def secrets(self) -> View:
        return self.hexagonos.views.write_secrets(self)
