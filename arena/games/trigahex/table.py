"""The cards on the table, the places that are open, and the hexagons won.

The table has no bounds. Its arrays cover a window around the cards, which is framed anew when a
card comes near the rim. A cell is an index into that window, and so lasts only until the next
change; a spot lasts. The window's width is odd and its first cell points up, so even cells point
up and odd ones down. A hexagon goes by its top left cell.
"""

from typing import Final

from librt.vecs import append, remove, vec
from mypy_extensions import i64

from arena.games.trigahex.notation import (
    CARDS,
    ORIGIN,
    edge_colour,
    is_white,
    spot_at,
    x_of,
    y_of,
)

EMPTY: Final = -1
OUTSIDE: Final = -1

# A piece is a card as it lies, with its side above it, and above that a flag.
_LOCKED: Final = 256

# A cell's need has two bits per edge: the colour that the neighbour shows there, or ANY_COLOUR.
ANY_COLOUR: Final = 3
NO_NEED: Final = 63

# A hexagon's tally has three bits per side for the cards that count for it, three for all its
# cards, and then a bit per side that a rival's locked card shuts out.
_ONE_CARD: Final = 1 << 9
_SHUT_OUT: Final = 12

_MARGIN_X: Final = 4  # the hexagons of an open cell reach three columns and two rows from a card
_MARGIN_Y: Final = 2
_ROOM_X: Final = 10
_ROOM_Y: Final = 5


def make_piece(side: i64, card: i64) -> i64:
    return side << 6 | card


def side_of(piece: i64) -> i64:
    return piece >> 6 & 3


def face_of(piece: i64) -> i64:
    return piece & 63


def cards_of(tally: i64, side: i64) -> i64:
    return tally >> 3 * side & 7


def cards_in(tally: i64) -> i64:
    return tally >> 9 & 7


def shuts_out(tally: i64, side: i64) -> bool:
    return (tally >> (_SHUT_OUT + side) & 1) == 1


def needed_colour(need: i64, edge: i64) -> i64:
    return need >> 2 * edge & 3


def _fitting(need: i64) -> i64:
    mask: i64 = 0
    for card in range(i64(CARDS)):
        fits = True
        for edge in range(i64(3)):
            colour = needed_colour(need, edge)
            fits = fits and colour in (ANY_COLOUR, edge_colour(card, edge))
        if fits:
            mask |= 1 << card
    return mask


FITTING: Final = vec[i64]([_fitting(need) for need in range(NO_NEED + 1)])


class Table:
    def __init__(self, white_counts: bool) -> None:
        """Not ready for use: see `empty_table` and `copy`."""
        self.white_counts = white_counts
        self.left: i64 = 0
        self.top: i64 = 0
        self.width: i64 = 0
        self.height: i64 = 0
        self.tops: vec[i64] = vec[i64]()  # per cell the piece that shows, or EMPTY
        self.needs: vec[i64] = vec[i64]()
        self.tallies: vec[i64] = vec[i64]()
        self.taken: vec[i64] = vec[i64]()  # the cells with a card
        self.fringe: vec[i64] = vec[i64]()  # the empty cells beside them
        self.covered: list[tuple[int, int]] = []  # spot and piece, the lowest first
        self.won: list[tuple[int, int]] = []  # spot and side

    def copy(self) -> "Table":
        twin = Table(self.white_counts)
        twin.left, twin.top, twin.width, twin.height = self.left, self.top, self.width, self.height
        twin.tops, twin.needs, twin.tallies = self.tops[:], self.needs[:], self.tallies[:]
        twin.taken, twin.fringe = self.taken[:], self.fringe[:]
        twin.covered, twin.won = self.covered.copy(), self.won.copy()
        return twin

    def cell(self, spot: i64) -> i64:
        column, row = x_of(spot) - self.left, y_of(spot) - self.top
        inside = 0 <= column < self.width and 0 <= row < self.height
        return row * self.width + column if inside else OUTSIDE

    def spot(self, cell: i64) -> i64:
        return spot_at(self.left + cell % self.width, self.top + cell // self.width)

    def neighbour(self, cell: i64, edge: i64) -> i64:
        if edge == 0:
            return cell - 1
        if cell & 1:
            return cell - self.width if edge == 1 else cell + 1
        return cell + 1 if edge == 1 else cell + self.width

    def hexagon(self, cell: i64, corner: i64) -> i64:
        """The hexagon around one of the cell's three corners."""
        if cell & 1:
            return cell - 1 if corner == 2 else cell - self.width - 2 * corner
        return cell - self.width - 1 if corner == 2 else cell - 2 * corner

    def open_cells(self) -> vec[i64]:
        return self.fringe if len(self.taken) else vec[i64]([self.cell(ORIGIN)])

    def is_locked(self, cell: i64) -> bool:
        return self.tops[cell] >= _LOCKED

    def fitting(self, cell: i64) -> i64:
        """The mask of the cards that match all of the cell's neighbours."""
        return FITTING[self.needs[cell]]

    def share(self, piece: i64) -> i64:
        """What a piece adds to the tally of each hexagon that it shows in."""
        if piece == EMPTY:
            return 0
        if is_white(face_of(piece)) and not self.white_counts:
            return _ONE_CARD
        return _ONE_CARD + (1 << 3 * side_of(piece))

    def beneath(self, spot: i64) -> i64:
        """The piece that would show if the top one went, or EMPTY."""
        piece: i64 = EMPTY
        for where, lower in self.covered:
            if where == spot:
                piece = lower
        return piece

    def hexagons_of(self, side: i64) -> i64:
        count: i64 = 0
        for _, winner in self.won:
            if winner == side:
                count += 1
        return count

    def lay(self, spot: i64, piece: i64) -> None:
        """Put a piece on an empty place, or on top of what lies there."""
        column, row = x_of(spot) - self.left, y_of(spot) - self.top
        if not (
            _MARGIN_X <= column < self.width - _MARGIN_X
            and _MARGIN_Y <= row < self.height - _MARGIN_Y
        ):
            self.frame(spot)
        cell = self.cell(spot)
        if self.tops[cell] != EMPTY:
            self.covered.append((spot, self.tops[cell]))
        self.show(cell, piece)

    def swap(self, spot: i64, piece: i64) -> i64:
        """Exchange the top piece, and return it. What it covers never shows in between."""
        cell = self.cell(spot)
        old = self.tops[cell]
        self.show(cell, piece)
        return old

    def lift(self, spot: i64) -> i64:
        """Take the top piece off, and return it."""
        lower: i64 = EMPTY
        for index in range(len(self.covered) - 1, -1, -1):
            if self.covered[index][0] == spot:
                lower = self.covered.pop(index)[1]
                break
        old = self.swap(spot, lower)
        if not len(self.taken):
            self.frame(ORIGIN)
        return old

    def show(self, cell: i64, piece: i64) -> None:
        old = self.tops[cell]
        self.tops[cell] = piece
        touches = self.needs[cell] != NO_NEED
        if old == EMPTY:
            self.taken = append(self.taken, cell)
            if touches:
                self.fringe = remove(self.fringe, cell)
        elif piece == EMPTY:
            self.taken = remove(self.taken, cell)
            if touches:
                self.fringe = append(self.fringe, cell)
        for edge in range(i64(3)):
            colour = ANY_COLOUR if piece == EMPTY else edge_colour(face_of(piece), edge)
            facing = (edge + 1) % 3 if cell & 1 else (edge + 2) % 3
            self.demand(self.neighbour(cell, edge), facing, colour)
        change = self.share(piece) - self.share(old)
        for corner in range(i64(3)):
            hexagon = self.hexagon(cell, corner)
            self.tallies[hexagon] += change
            if piece != EMPTY and cards_of(self.tallies[hexagon], side_of(piece)) == 6:
                self.award(hexagon, side_of(piece))

    def demand(self, cell: i64, edge: i64, colour: i64) -> None:
        before = self.needs[cell]
        after = before & ~(3 << 2 * edge) | colour << 2 * edge
        self.needs[cell] = after
        if self.tops[cell] == EMPTY:
            if before == NO_NEED:
                self.fringe = append(self.fringe, cell)
            elif after == NO_NEED:
                self.fringe = remove(self.fringe, cell)

    def award(self, hexagon: i64, side: i64) -> None:
        self.won.append((self.spot(hexagon), side))
        rivals = (7 ^ (1 << side)) << _SHUT_OUT
        for part in range(i64(6)):
            cell = hexagon + part // 3 * self.width + part % 3
            self.tops[cell] |= _LOCKED
            for corner in range(i64(3)):
                self.tallies[self.hexagon(cell, corner)] |= rivals

    def frame(self, extra: i64) -> None:
        """Fit the window around the cards and the spot `extra`, and lay the top cards again."""
        spots = vec[i64]([self.spot(cell) for cell in self.taken])
        pieces = vec[i64]([self.tops[cell] & ~_LOCKED for cell in self.taken])
        left = right = x_of(extra)
        top = bottom = y_of(extra)
        for spot in spots:
            left, right = min(left, x_of(spot)), max(right, x_of(spot))
            top, bottom = min(top, y_of(spot)), max(bottom, y_of(spot))
        self.top = top - _ROOM_Y
        self.left = left - _ROOM_X - ((left - _ROOM_X + self.top) & 1)
        self.width = (right + _ROOM_X + 1 - self.left) | 1
        self.height = bottom + _ROOM_Y + 1 - self.top
        size = self.width * self.height
        self.tops = vec[i64]([EMPTY] * size)
        self.needs = vec[i64]([NO_NEED] * size)
        self.tallies = vec[i64]([0] * size)
        self.taken, self.fringe, self.won = vec[i64](), vec[i64](), []
        for index in range(len(spots)):
            self.show(self.cell(spots[index]), pieces[index])


def empty_table(white_counts: bool) -> Table:
    table = Table(white_counts)
    table.frame(ORIGIN)
    return table


def in_reading_order(cells: vec[i64]) -> list[int]:
    ordered: list[int] = [cell for cell in cells]  # noqa: C416
    ordered.sort()
    return ordered
