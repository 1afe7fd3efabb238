"""Trigahex as arrays. The table has no bounds, so it is a list of its cards and open places.

A move is an action card if it spends one, a card as it will lie if it lays one, and then a row of
that list.
"""

from typing import Final

from librt.vecs import extend, vec
from mypy_extensions import i32, i64, u8

from arena.games.float32.bits import FLAGS, ONE, float32, table
from arena.games.float32.encoding import Float32Encoding
from arena.games.trigahex.rules.game import Trigahex, TrigahexState
from arena.games.trigahex.rules.layout import (
    ANY_COLOUR,
    EMPTY,
    FITTING,
    NOBODY,
    Layout,
    cards_of,
    face_of,
    hexagon_at,
    in_reading_order,
    needed_colour,
    side_of,
)
from arena.games.trigahex.rules.notation import (
    CARDS,
    IN_HAND,
    PASS,
    PLACE,
    REMOVE,
    STACK,
    card_of,
    is_white,
    kind_of,
    make_move,
    spot_of,
)
from arena.rules.encoding import seats_after
from arena.rules.game import NO_MOVE
from arena.rules.outcome import squash

# The actions: the cards as they lie, the three action cards, the pass, and the places.
FIRST_ACTION_CARD: Final = CARDS
PASS_ACTION: Final = 57
FIRST_PLACE: Final = 58

# The lengths of the observation's parts, which the game's page lists field by field.
DESIGNS: Final = 22  # the cards that differ however they are turned
HEADER: Final = 139
SEAT: Final = 6 + DESIGNS
SIDE: Final = 2 + 2 * DESIGNS
ROW: Final = 21  # and five more for each side

_UNCHOSEN: Final = -1
_HALF: Final = float32(0.5)
_SIXTHS: Final = table([cards / 6.0 for cards in range(8)])
_UPRIGHT: Final = [card for card in range(CARDS) if IN_HAND[card] == card]
_DESIGN: Final = vec[i64]([_UPRIGHT.index(IN_HAND[card]) for card in range(CARDS)])


class TrigahexEncoding(Float32Encoding[TrigahexState]):
    def __init__(self, game: Trigahex) -> None:
        self.sides: i64 = game.side_count()
        # Removals can leave every card alone among three open places. A turn adds two places at
        # most, but for a card on the bare table, which makes four.
        rows: i64 = min(4 * self.sides * len(game.deck), 2 * game.max_turns + 2)
        self.sides_at: i64 = HEADER + SEAT * game.players
        self.rows_at: i64 = self.sides_at + SIDE * self.sides
        self.row_size: i64 = ROW + 5 * self.sides
        super().__init__([self.rows_at + self.row_size * rows], FIRST_PLACE + rows, rewrites=True)

    def write(
        self, state: TrigahexState, seat: i64, chosen: list[int], out: vec[i32], at: i64
    ) -> None:
        position, layout, sides = state.position, state.position.layout, self.sides
        own = position.side(seat)
        _write_cards_held(state, seat, out, at)

        for side in range(sides):
            start = at + self.sides_at + SIDE * seats_after(own, side, sides)
            deck = position.decks[side]
            out[start] = float32(
                min(1.0, float(layout.hexagons_of(side)) / float(state.trigahex.target))
            )
            out[start + 1] = float32(float(len(deck.cards)) / float(len(state.trigahex.deck)))
            for card in deck.known():
                _count(out, start + 2 + _DESIGN[card])

        places = _places(layout)
        self._write_places(layout, places, own, position.playable(seat), out, at + self.rows_at)
        for row in range(len(layout.open_cells()), len(places)):
            cell, start = places[row], at + self.rows_at + self.row_size * row
            top = layout.tops[cell]
            fixed = ONE if layout.is_locked(cell) else _HALF if layout.is_stuck(cell) else 0
            out[start + 1] = fixed
            self._count_laid(top, own, out, at)
            self._write_piece(top, own, out, start + 16)
        for spot, piece in layout.covered:  # the lowest first, so that the highest is left
            start = at + self.rows_at + self.row_size * _row_of(places, layout.cell(spot))
            self._count_laid(piece, own, out, at)
            _count(out, start + 15)
            self._write_piece(piece, own, out, start + 17 + sides)
        if chosen:
            self.rewrite(state, chosen, out, at)

    def rewrite(self, state: TrigahexState, chosen: list[int], out: vec[i32], at: i64) -> None:
        for action in chosen:
            out[at + action] = ONE
        card = _chosen_card(chosen)
        if card != _UNCHOSEN:
            needs, fitting, flags = state.position.layout.needs, FITTING, FLAGS
            at += self.rows_at
            for cell in _places(state.position.layout):
                out[at + 5] = flags[fitting[needs[cell]] >> card & 1]
                at += self.row_size

    def extent(self, state: TrigahexState) -> i64:
        layout = state.position.layout
        return self.rows_at + self.row_size * (len(layout.open_cells()) + len(layout.taken))

    def _count_laid(self, piece: i64, own: i64, out: vec[i32], at: i64) -> None:
        start = at + self.sides_at + SIDE * _after(own, side_of(piece), self.sides)
        _count(out, start + 2 + DESIGNS + _DESIGN[face_of(piece)])

    def _write_piece(self, piece: i64, own: i64, out: vec[i32], at: i64) -> None:
        """Whose it is, and whether it is white."""
        for later in range(self.sides):
            out[at + later] = 0
        out[at + _after(own, side_of(piece), self.sides)] = ONE
        out[at + self.sides] = FLAGS[i64(is_white(face_of(piece)))]

    def _write_places(
        self, layout: Layout, places: vec[i64], own: i64, wanted: i64, out: vec[i32], at: i64
    ) -> None:
        """All that a row says of its place, whether or not a card lies there."""
        sides, width, flags, sixths, fitting = self.sides, layout.width, FLAGS, _SIXTHS, FITTING
        tops, needs, tallies = layout.tops, layout.needs, layout.tallies
        across = vec[i32]([float32(squash(float(layout.left + x) / 8.0)) for x in range(width)])
        down = vec[i32](
            [float32(squash(float(layout.top + y) / 4.0)) for y in range(layout.height)]
        )
        second, third = (own + 1) % sides, (own + 2) % sides
        for cell in places:
            need = needs[cell]
            out[at] = flags[i64(tops[cell] == EMPTY)]
            out[at + 2] = flags[1 - (cell & 1)]
            out[at + 3] = across[cell % width]
            out[at + 4] = down[cell // width]
            out[at + 5] = flags[i64(wanted & fitting[need] != 0)]
            for edge in range(i64(3)):
                colour = needed_colour(need, edge)
                needed = i64(colour != ANY_COLOUR)  # a branch would often be guessed wrong
                out[at + 6 + 3 * edge + colour * needed] = flags[needed]
            at += 18 + 2 * sides
            for corner in range(i64(3)):
                tally = tallies[hexagon_at(cell, corner, width)]
                out[at] = sixths[cards_of(tally, own)]
                out[at + 1] = sixths[cards_of(tally, second)]
                if sides == 3:
                    out[at + 2] = sixths[cards_of(tally, third)]
                out[at + sides] = sixths[cards_of(tally, NOBODY)]
                at += sides + 1

    def actions_of(self, state: TrigahexState, move: int) -> list[int]:
        if move == PASS:
            return [PASS_ACTION]
        layout, kind = state.position.layout, kind_of(move)
        actions: list[int] = [] if kind == PLACE else [FIRST_ACTION_CARD + kind]
        if kind != REMOVE:
            actions.append(card_of(move))
        actions.append(FIRST_PLACE + _row_of(_places(layout), layout.cell(spot_of(move))))
        return actions

    def mark_legal(self, state: TrigahexState, chosen: list[int], out: vec[u8], at: i64) -> None:
        """Listing every move would cost more than all the rest of a step."""
        position, seat = state.position, state.to_move
        layout, playable = position.layout, position.playable(seat)
        kind, card = _chosen_kind(chosen), _chosen_card(chosen)
        if kind == REMOVE or card != _UNCHOSEN:
            wanted = playable if kind == REMOVE else 1 << card
            place = at + FIRST_PLACE + (0 if kind == PLACE else len(layout.open_cells()))
            for cell in in_reading_order(_cells_for(layout, kind)):
                out[place] = u8(_cards_at(layout, cell, kind, wanted) != 0)
                place += 1
            return
        cards = _cards_anywhere(layout, kind, playable)
        for each in range(i64(CARDS)):
            out[at + each] = u8(cards >> each & 1)
        if not chosen:
            out[at + PASS_ACTION] = u8(cards == 0)
            for held in position.actions[seat].cards:
                out[at + FIRST_ACTION_CARD + held] = u8(
                    _cards_anywhere(layout, held, playable) != 0
                )

    def move_of(self, state: TrigahexState, chosen: list[int]) -> int:
        layout, last = state.position.layout, chosen[-1]
        if last < FIRST_PLACE:
            return PASS if last == PASS_ACTION else NO_MOVE
        kind = _chosen_kind(chosen)
        row = last - FIRST_PLACE - (0 if kind == PLACE else len(layout.open_cells()))
        spot = layout.spot(in_reading_order(_cells_for(layout, kind))[row])
        return make_move(kind, spot, 0 if kind == REMOVE else _chosen_card(chosen))


def _places(layout: Layout) -> vec[i64]:
    """The open places and then the cards, each in reading order."""
    return extend(in_reading_order(layout.open_cells()), in_reading_order(layout.taken))


def _row_of(places: vec[i64], cell: i64) -> i64:
    row: i64 = 0
    while places[row] != cell:
        row += 1
    return row


def _cells_for(layout: Layout, kind: i64) -> vec[i64]:
    return layout.open_cells() if kind == PLACE else layout.taken


def _cards_at(layout: Layout, cell: i64, kind: i64, cards: i64) -> i64:
    """The mask of those cards that a move of this kind may lay there. A removal counts as one."""
    if kind != PLACE and (layout.is_locked(cell) or (kind != STACK and layout.is_stuck(cell))):
        return 0
    return 1 if kind == REMOVE else cards & layout.fitting(cell)


def _cards_anywhere(layout: Layout, kind: i64, cards: i64) -> i64:
    found: i64 = 0
    for cell in _cells_for(layout, kind):
        found |= _cards_at(layout, cell, kind, cards)
        if found == cards or (found and kind == REMOVE):
            break
    return found


def _after(own: i64, side: i64, sides: i64) -> i64:
    """`seats_after` without a division, for the inner loops."""
    return side - own + sides * i64(side < own)


def _chosen_kind(chosen: list[int]) -> i64:
    return chosen[0] - FIRST_ACTION_CARD if chosen and chosen[0] >= CARDS else PLACE


def _chosen_card(chosen: list[int]) -> i64:
    for action in chosen:
        if action < CARDS:
            return action
    return _UNCHOSEN


def _count(out: vec[i32], at: i64) -> None:
    """Count one more: none is 0, one is 1/2, two are 3/4, and so on."""
    # From 1/2 to 1 the float32s are evenly spaced, so their bits can be averaged as they are.
    out[at] = (out[at] + ONE + 1) >> 1 if out[at] else _HALF


def _write_cards_held(state: TrigahexState, seat: i64, out: vec[i32], at: i64) -> None:
    """The header after the chosen actions, and the seats."""
    game, position, pile = state.trigahex, state.position, state.position.action_pile
    out[at + 57] = float32(float(state.turns) / float(game.max_turns))
    out[at + 58] = float32(float(state.passes) / float(game.players))
    out[at + 59] = float32(float(len(pile.cards)) / 18.0)
    for card in position.hands[seat].cards:
        _count(out, at + 60 + _DESIGN[card])
    for action in position.actions[seat].cards:
        _count(out, at + 82 + action)
    for lowest in range(pile.returned):
        out[at + 85 + 3 * (len(pile.cards) - 1 - lowest) + pile.cards[lowest]] = ONE
    for other in range(game.players):
        start = at + HEADER + SEAT * seats_after(seat, other, game.players)
        out[start] = ONE if other == state.to_move else 0
        out[start + 1] = float32(float(len(position.hands[other].cards)) / float(game.hand_size))
        for _ in position.actions[other].cards:
            _count(out, start + 2)
        for action in position.actions[other].known:
            _count(out, start + 3 + action)
        for card in position.hands[other].known:
            _count(out, start + 6 + _DESIGN[card])
