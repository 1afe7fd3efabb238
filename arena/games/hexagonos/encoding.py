"""Hexágonos as arrays. The table has no edge, so it is a list of the places that may take a tile.

A placement is two actions: a slot of the hand with its turn, and then a row of that list.
"""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i32, i64, u8

from arena.games.float32.bits import FLAGS, ONE, float32, table
from arena.games.float32.encoding import Float32Encoding
from arena.games.hexagonos.rules.game import Hexagonos, HexagonosState
from arena.games.hexagonos.rules.layout import EMPTY, Layout
from arena.games.hexagonos.rules.matches import index_of, matches, row_of
from arena.games.hexagonos.rules.moves import (
    DECLINE,
    FIRST_PLACEMENT,
    PASS,
    SKIP_SEAT,
    SKIPPING,
    STEALING,
    WIDTH,
    face_of,
    place_of,
    placement,
)
from arena.games.hexagonos.rules.options import SOLO_TILES
from arena.games.hexagonos.rules.tiles import (
    ALL_SIDES,
    FIELD,
    FIELD_BITS,
    MAX_TILES,
    TWO,
    field_of,
    field_sum,
    with_field,
)
from arena.rules.bits import lowest_bit
from arena.rules.encoding import seats_after
from arena.rules.game import NO_MOVE
from arena.rules.outcome import squash

# The lengths of the observation's parts, which the game's page lists field by field.
HEADER: Final = 7
SEAT: Final = 8
SIDES: Final = 42
SLOT: Final = SIDES + 24
ROW: Final = SIDES + 8

_POINTS: Final = 20  # those of a typical turn
_ONES: Final = ALL_SIDES // FIELD  # 1 in each side's field
_ALL_COLOURS: Final = 63 * _ONES
_FIELD_STARTS: Final = vec[i64]([bit - bit % FIELD_BITS for bit in range(SIDES)])
_NINTHS: Final = table([dots / 9.0 for dots in range(FIELD + 1)])
_SIXTHS: Final = table([sides / 6.0 for sides in range(7)])
_WORTHS: Final = table([worth / (worth + _POINTS) for worth in range(FIELD + 1)])
_OFFSETS: Final = table([squash(q / 8.0) for q in range(-MAX_TILES, MAX_TILES + 1)])


def _amount(count: i64, typical: i64) -> float:
    return float(count) / float(count + typical)


def _most_places(game: Hexagonos) -> i64:
    """A group of n tiles has at most 2n + 4 empty places round it, as a straight row does."""
    tiles = game.tiles
    laid: i64 = 1 + SOLO_TILES if game.players == 1 else len(tiles.kinds)
    if game.turn_limit:
        twos: i64 = len([kind for kind in tiles.kinds if tiles.powers[kind] == TWO])
        laid = min(laid, 1 + game.players * game.turn_limit + twos)
    return (3 if game.stacking else 2) * laid + 4


def _write_sides(colours: i64, dots: i64, out: vec[i32], at: i64) -> None:
    """The colours and dots of each side that has any. A field's bits match a side's numbers."""
    colours &= _ALL_COLOURS
    while colours:
        bit = lowest_bit(colours)
        first = _FIELD_STARTS[bit]
        out[at + bit] = ONE
        out[at + first + 6] = _NINTHS[dots >> first & FIELD]
        colours &= colours - 1


class _Trials:
    """Tries faces on all open places. A worth is 0 for a misfit, or else 1 plus the points."""

    def __init__(self, layout: Layout, offered: vec[i64]) -> None:
        self.layout = layout
        self.offered = offered  # the faces that count for `best`
        cells, touching = layout.open, layout.touching
        self.best = vec[i64]([0] * len(cells))  # the highest worth on each place
        self.ringed = vec[i64](
            [row for row in range(len(cells)) if touching[cells[row]] == ALL_SIDES]
        )

    def highest_of(self, faces: vec[i64], own: bool) -> vec[i64]:
        """Each face's highest worth anywhere. The observer's `own` also fill in `best`."""
        layout, best, offered = self.layout, self.best, self.offered
        cells, touching, dots = layout.open, layout.touching, layout.dots
        own_dots = vec[i64]([layout.tiles.dots[face] for face in faces])
        counts, highest = vec[i64]([0] * len(faces)), vec[i64]([0] * len(faces))
        found: i64 = 0
        for index in range(len(faces)):  # the offered faces are among the seat's own, in order
            if own and found < len(offered) and faces[index] == offered[found]:
                counts[index] = 1
                found += 1
        for match in matches(layout, faces):
            row, index = row_of(match), index_of(match)
            cell = cells[row]
            worth = 1 + field_sum((own_dots[index] & touching[cell]) + dots[cell])
            highest[index] = max(highest[index], worth)
            best[row] = max(best[row], worth * counts[index])
        return highest

    def try_offered(self) -> None:
        """Fill in `best`, where only one face is offered."""
        layout, best, face = self.layout, self.best, self.offered[0]
        colours, own_dots = layout.tiles.colours[face], layout.tiles.dots[face]
        cells, banned, touching, dots = layout.open, layout.banned, layout.touching, layout.dots
        for row in range(len(cells)):
            cell = cells[row]
            if colours & banned[cell] == 0:
                best[row] = 1 + field_sum((own_dots & touching[cell]) + dots[cell])

    def wins(self, cell: i64, face: i64) -> bool:
        return self.layout.fits(cell, face) and self.layout.wins(cell, face)


class HexagonosEncoding(Float32Encoding[HexagonosState]):
    def __init__(self, game: Hexagonos) -> None:
        rows = _most_places(game)
        self.hands_shown: i64 = game.players if game.open_hands else 1
        self.first_place: i64 = 6 * game.hand_size
        self.first_word: i64 = self.first_place + rows  # pass, decline, and the seats to skip
        self.hands_at: i64 = HEADER + SEAT * game.players
        self.seen_at: i64 = self.hands_at + SLOT * game.hand_size * self.hands_shown
        self.rows_at: i64 = self.seen_at + len(game.tiles.powers)
        self.copies: vec[float] = vec[float]([0.0] * len(game.tiles.powers))
        for kind in game.tiles.kinds:
            self.copies[kind] += 1.0
        skips: i64 = game.players - 1 if game.skip_choice else 0
        super().__init__(
            [self.rows_at + ROW * rows], self.first_word + SKIP_SEAT + skips, rewrites=True
        )

    def write(
        self, state: HexagonosState, seat: i64, chosen: list[int], out: vec[i32], at: i64
    ) -> None:
        state = state.as_seen_by(seat)
        game, layout = state.hexagonos, state.layout
        _write_turn(state, seat, out, at)
        seen = at + self.seen_at  # tiles are counted there, and the counts then turned into shares
        for top in layout.tops:
            if top != EMPTY:
                out[seen + top // 6] += 1
        for _, covered in layout.covered:
            out[seen + covered // 6] += 1

        trials = _Trials(layout, state.faces_held(seat, state.phase == STEALING))
        for later in range(self.hands_shown):
            slot = at + self.hands_at + SLOT * game.hand_size * later
            holder = (seat + later) % game.players
            faces = state.faces_held(holder, False)
            highest = trials.highest_of(faces, later == 0)
            first: i64 = 0  # the kind's place among the faces
            for held in state.hands[holder]:
                kind: i64 = held
                while faces[first] != 6 * kind:
                    first += 1
                _write_slot(trials, kind, highest, first, out, slot)
                out[seen + kind] += 1
                slot += SLOT
        copies = self.copies
        for index in range(len(copies)):
            out[seen + index] = float32(float(out[seen + index]) / copies[index])
        _write_places(layout, out, at + self.rows_at)
        if chosen:
            self.rewrite(state, chosen, out, at)
        else:
            _write_offers(trials, out, at + self.rows_at)

    def rewrite(self, state: HexagonosState, chosen: list[int], out: vec[i32], at: i64) -> None:
        action: i64 = chosen[0]
        out[at + self.hands_at + SLOT * (action // 6) + SIDES + 18 + action % 6] = ONE
        trials = _Trials(state.layout, vec[i64]([_face(state, action)]))
        trials.try_offered()
        _write_offers(trials, out, at + self.rows_at)

    def extent(self, state: HexagonosState) -> i64:
        return self.rows_at + ROW * len(state.layout.open)

    def actions_of(self, state: HexagonosState, move: int) -> list[int]:
        if move < FIRST_PLACEMENT:
            return [self._word(state, move)]
        layout, place = state.layout, place_of(move)
        row: i64 = 0
        while layout.places[layout.open[row]] != place:
            row += 1
        return [_face_action(state, face_of(move)), self.first_place + row]

    def _word(self, state: HexagonosState, move: i64) -> i64:
        """The action for a move that lays no tile."""
        if move < SKIP_SEAT:
            return self.first_word + move
        later = seats_after(state.to_move, move - SKIP_SEAT, state.hexagonos.players)
        return self.first_word + SKIP_SEAT + later - 1

    def mark_legal(self, state: HexagonosState, chosen: list[int], out: vec[u8], at: i64) -> None:
        layout = state.layout
        if chosen:
            colours, cells = layout.tiles.colours[_face(state, chosen[0])], layout.open
            banned, first = layout.banned, at + self.first_place
            for row in range(len(cells)):
                out[first + row] = u8(colours & banned[cells[row]] == 0)
            return
        if state.phase == SKIPPING:
            for move in state.legal():
                out[at + self._word(state, move)] = 1
            return
        # Listing every placement would cost more than all the rest of a step.
        stealing, stuck = state.phase == STEALING, True
        cells, banned = layout.open, layout.banned
        for face in state.faces_held(state.to_move, stealing):
            colours = layout.tiles.colours[face]
            for cell in cells:
                if colours & banned[cell] == 0:
                    out[at + _face_action(state, face)] = 1
                    stuck = False
                    break
        if stealing or stuck:
            out[at + self._word(state, DECLINE if stealing else PASS)] = 1

    def move_of(self, state: HexagonosState, chosen: list[int]) -> int:
        action: i64 = chosen[0]
        word = action - self.first_word
        if word >= SKIP_SEAT:
            return SKIP_SEAT + (state.to_move + word - SKIP_SEAT + 1) % state.hexagonos.players
        if word >= 0:
            return word
        if len(chosen) == 1:
            return NO_MOVE
        place = state.layout.places[state.layout.open[chosen[1] - self.first_place]]
        return placement(place, _face(state, action), state.phase == STEALING)


def _face(state: HexagonosState, action: i64) -> i64:
    kind: i64 = state.hands[state.to_move][action // 6]
    return 6 * kind + action % 6


def _face_action(state: HexagonosState, face: i64) -> i64:
    """Of equal tiles, the first in the hand is the one that is played."""
    slot: i64 = 0
    for held in state.hands[state.to_move]:
        if i64(held) == face // 6:
            break
        slot += 1
    return 6 * slot + face % 6


def _write_turn(state: HexagonosState, seat: i64, out: vec[i32], at: i64) -> None:
    """The header, and the seats."""
    game = state.hexagonos
    out[at + state.phase] = ONE
    out[at + 4] = float32(_amount(state.turn_points, _POINTS))
    out[at + 5] = ONE if state.direction > 0 else 0
    out[at + 6] = float32(float(len(state.pile)) / float(len(game.tiles.kinds)))
    for other in range(game.players):
        start = at + HEADER + SEAT * seats_after(seat, other, game.players)
        out[start] = ONE if other == state.to_move else 0
        out[start + 1] = float32(_amount(state.totals[other], game.target or 500))
        out[start + 2] = float32(squash(float(state.totals[other] - state.totals[seat]) / 50.0))
        out[start + 3] = float32(float(len(state.hands[other])) / float(game.hand_size))
        out[start + 4] = float32(_amount(state.turns_taken[other], game.turn_limit or 25))
        out[start + 5] = float32(_amount(state.turns_to_lose[other], 1))
        out[start + 6] = float32(float(state.passed >> other & 1))
        out[start + 7] = ONE if state.phase == STEALING and other == state.last_mover else 0


def _write_slot(
    trials: _Trials, kind: i64, highest: vec[i64], first: i64, out: vec[i32], at: i64
) -> None:
    tiles = trials.layout.tiles
    colours = tiles.colours[6 * kind]
    if tiles.wild[kind]:
        for side in range(i64(6)):
            colours = with_field(colours, side, field_of(colours, side) or FIELD)
    _write_sides(colours, tiles.dots[6 * kind], out, at)
    at += SIDES
    out[at + tiles.powers[kind]] = ONE
    for turns in range(tiles.face_counts[kind]):
        face = 6 * kind + turns
        out[at + 6 + turns] = _WORTHS[highest[first + turns]]
        for row in trials.ringed:
            if trials.wins(trials.layout.open[row], face):
                out[at + 12 + turns] = ONE


def _write_places(layout: Layout, out: vec[i32], at: i64) -> None:
    """What the rows say whatever the hand holds."""
    places, tops, neighbours = layout.places, layout.tops, layout.touching
    banned, dots, offsets, sixths = layout.banned, layout.dots, _OFFSETS, _SIXTHS
    for cell in layout.open:
        touching, place = neighbours[cell], places[cell]
        _write_sides(touching & ~banned[cell], dots[cell], out, at)
        out[at + SIDES + i64(tops[cell] != EMPTY)] = ONE
        out[at + SIDES + 2] = offsets[place % WIDTH]
        out[at + SIDES + 3] = offsets[place // WIDTH]
        out[at + SIDES + 4] = sixths[field_sum(touching & _ONES)]
        at += ROW


def _write_offers(trials: _Trials, out: vec[i32], at: i64) -> None:
    """What the rows say of the offered faces."""
    start, flags, worths = at + SIDES + 5, FLAGS, _WORTHS
    for best in trials.best:
        fits = i64(best != 0)
        out[start], out[start + 1] = flags[fits], worths[best - fits]
        start += ROW
    cells = trials.layout.open
    for row in trials.ringed:
        wins = any([trials.wins(cells[row], face) for face in trials.offered])
        out[at + ROW * row + SIDES + 7] = ONE if wins else 0
