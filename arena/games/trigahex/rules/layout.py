"""The cards on the table, the places that are open, and the hexagons won.

The table has no bounds, so the arrays cover a window around the cards. The window is moved and
enlarged when a card comes near its rim. A *cell* is an index into the window, and is valid only
until the next card is laid or lifted; a *spot* (see `notation`) is always valid. The window's width
is odd and its first cell points up, so even cells point up and odd ones down. A hexagon is known by
its top left cell.
"""

from typing import Final

from librt.vecs import append, remove, vec
from mypy_extensions import i64

from arena.games.trigahex.rules.notation import (
    CARDS,
    ORIGIN,
    edge_colour,
    is_white,
    spot_at,
    x_of,
    y_of,
)
from arena.rules.bits import WORD_BITS, lowest_bit

EMPTY: Final = -1
OUTSIDE: Final = -1

# A piece is a card on the table: six bits for the card as it lies, two for its side, and flags.
_STUCK: Final = 256  # with `stuck_forever`: it was stacked on, and has been uncovered since
_LOCKED: Final = 512  # it is part of a won hexagon

# A cell's need has two bits per edge: the colour that the neighbour shows there, or ANY_COLOUR.
ANY_COLOUR: Final = 3
NO_NEED: Final = 63

# A hexagon's tally says whom its cards count for: three bits for each side, and three for nobody.
NOBODY: Final = 3

# The window keeps a margin around the cards, and is given more room than that when it is moved.
_MARGIN_X: Final = 4  # the hexagons of an open cell reach three columns and two rows from a card
_MARGIN_Y: Final = 2
_ROOM_X: Final = 10
_ROOM_Y: Final = 5


def make_piece(side: i64, card: i64) -> i64:
    return side << 6 | card


def as_stuck(piece: i64) -> i64:
    return piece | _STUCK


def side_of(piece: i64) -> i64:
    return piece >> 6 & 3


def face_of(piece: i64) -> i64:
    return piece & 63


def cards_of(tally: i64, side: i64) -> i64:
    return tally >> 3 * side & 7


def needed_colour(need: i64, edge: i64) -> i64:
    return need >> 2 * edge & 3


def hexagon_at(cell: i64, corner: i64, width: i64) -> i64:
    """The hexagon around one of the cell's three corners, in a window of this width."""
    down = cell & 1  # arithmetic, since a branch on it would often be guessed wrong
    return cell - 1 - width * (1 - down) if corner == 2 else cell - 2 * corner - width * down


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


class Layout:
    def __init__(self, white_counts: bool, stuck_forever: bool) -> None:
        """This has no window yet. Use `empty_layout` or `copy`."""
        self.white_counts = white_counts
        self.stuck_forever = stuck_forever
        self.left: i64 = 0
        self.top: i64 = 0
        self.width: i64 = 0
        self.height: i64 = 0
        self.tops: vec[i64] = vec[i64]()  # per cell the piece that shows, or EMPTY
        self.needs: vec[i64] = vec[i64]()  # per cell
        self.tallies: vec[i64] = vec[i64]()  # per hexagon
        self.taken: vec[i64] = vec[i64]()  # the cells with a card
        self.fringe: vec[i64] = vec[i64]()  # the empty cells beside them
        self.covered: list[tuple[int, int]] = []  # spot and piece, the lowest first
        self.won: list[tuple[int, int]] = []  # spot and side

    def copy(self) -> "Layout":
        twin = Layout(self.white_counts, self.stuck_forever)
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
        return hexagon_at(cell, corner, self.width)

    def open_cells(self) -> vec[i64]:
        return self.fringe if len(self.taken) else vec[i64]([self.cell(ORIGIN)])

    def is_locked(self, cell: i64) -> bool:
        return self.tops[cell] >= _LOCKED

    def is_stuck(self, cell: i64) -> bool:
        """Whether the top card of a taken cell may be neither removed nor replaced."""
        return (self.tops[cell] & _STUCK) != 0

    def fitting(self, cell: i64) -> i64:
        """The mask of the cards that match all of the cell's neighbours."""
        return FITTING[self.needs[cell]]

    def share(self, piece: i64) -> i64:
        """What a piece adds to the tally of each hexagon that it shows in."""
        if piece == EMPTY:
            return 0
        if is_white(face_of(piece)) and not self.white_counts:
            return 1 << 3 * NOBODY
        return 1 << 3 * side_of(piece)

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
            self.move_window(spot)
        cell = self.cell(spot)
        if self.tops[cell] != EMPTY:
            self.covered.append((spot, self.tops[cell]))
        self.set_top(cell, piece)

    def swap(self, spot: i64, piece: i64) -> i64:
        """Exchange the top piece, and return the old one. A covered piece stays covered."""
        cell = self.cell(spot)
        old = self.tops[cell]
        self.set_top(cell, piece)
        return old

    def lift(self, spot: i64) -> i64:
        """Take the top piece off, and return it."""
        lower: i64 = EMPTY
        for index in range(len(self.covered) - 1, -1, -1):
            if self.covered[index][0] == spot:
                lower = self.covered.pop(index)[1]
                if self.stuck_forever:
                    lower = as_stuck(lower)
                break
        old = self.swap(spot, lower)
        if not len(self.taken):
            self.move_window(ORIGIN)
        return old

    def set_top(self, cell: i64, piece: i64) -> None:
        """Make a piece, or EMPTY, the top of a cell, and award any hexagon that it completes."""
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
            self.set_need(self.neighbour(cell, edge), facing, colour)
        change = self.share(piece) - self.share(old)
        for corner in range(i64(3)):
            hexagon = self.hexagon(cell, corner)
            self.tallies[hexagon] += change
            if piece != EMPTY and cards_of(self.tallies[hexagon], side_of(piece)) == 6:
                self.award(hexagon, side_of(piece))

    def set_need(self, cell: i64, edge: i64, colour: i64) -> None:
        before = self.needs[cell]
        after = before & ~(3 << 2 * edge) | colour << 2 * edge
        self.needs[cell] = after
        if self.tops[cell] == EMPTY:
            if before == NO_NEED:
                self.fringe = append(self.fringe, cell)
            elif after == NO_NEED:
                self.fringe = remove(self.fringe, cell)

    def award(self, hexagon: i64, side: i64) -> None:
        """Give the hexagon to the side, and lock its six cards."""
        self.won.append((self.spot(hexagon), side))
        for part in range(i64(6)):
            cell = hexagon + part // 3 * self.width + part % 3
            self.tops[cell] |= _LOCKED

    def move_window(self, extra: i64) -> None:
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
            self.set_top(self.cell(spots[index]), pieces[index])


def empty_layout(white_counts: bool, stuck_forever: bool) -> Layout:
    layout = Layout(white_counts, stuck_forever)
    layout.move_window(ORIGIN)
    return layout


def in_reading_order(cells: vec[i64]) -> vec[i64]:
    """Sorts by setting a bit for each cell, which is quicker than comparing them."""
    last: i64 = 0
    for cell in cells:
        last = max(last, cell)
    words, ordered = vec[i64]([0] * (last // WORD_BITS + 1)), cells[:]
    for cell in cells:
        words[cell // WORD_BITS] |= 1 << cell % WORD_BITS
    found: i64 = 0
    for index in range(len(words)):
        word = words[index]
        while word:
            ordered[found] = WORD_BITS * index + lowest_bit(word)
            word &= word - 1
            found += 1
    return ordered
