"""Chess, on the square board. The pieces are polygons, since a phone's fonts may lack them."""

import functools
import re
from collections.abc import Mapping
from typing import Any, ClassVar

import pyspiel

from arena.games.openspiel.favourites.drawing import parameter, winner
from arena.games.openspiel.favourites.square_drawing import EMPTY, Cell, Piece, Rows, SquareBoard
from arena.games.openspiel.game import SpielState
from arena.rules.drawing import Step
from arena.rules.picture import INK, SEAT_COLOURS, WHITE, Picture, Point

_BLACK, _WHITE = 0, 1  # OpenSpiel's seats
_NAMES = {"k": "king", "q": "queen", "r": "rook", "b": "bishop", "n": "knight", "p": "pawn"}
_WORTH = {"q": 9, "r": 5, "b": 3, "n": 3, "p": 1}
_CASTLED = {4672: (2, 3), 4673: (6, 5)}  # by action, the columns in which king and rook end

# Outlines in hundredths, from the foot upwards. All but the knight's are a right half.
_OUTLINES = {
    "pawn": "42,70 42,55 20,38 12,6 27,2 12,-8 22,-20 22,-34 11,-46",
    "rook": "52,70 52,53 34,43 29,-22 46,-32 46,-62 26,-62 26,-47 11,-47 11,-62",
    "bishop": "50,70 50,56 18,44 13,22 30,16 19,8 33,-10 29,-30 6,-56 12,-66 0,-77",
    "queen": "50,70 50,56 36,46 42,20 70,-44 33,-6 35,-63 12,-12 0,-74",
    "king": "50,70 50,56 36,46 60,0 55,-20 34,-28 8,-16 8,-42 24,-42 24,-58 8,-58 8,-76",
    "knight": "52,70 52,20 44,-20 24,-48 2,-56 -8,-73 -18,-54 -34,-40 -62,4 -48,20 -30,6 -6,-4 "
    "-14,20 -38,50 -38,70",
}
_STRAIGHT = [(0, 1), (1, 0), (0, -1), (-1, 0)]
_SLANTED = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
_LEAPS = [(a * r, b * c) for r, c in _SLANTED for a, b in ((1, 2), (2, 1))]


def _figure(picture: Picture, at: Point, piece: Piece) -> None:
    outline = [tuple(map(int, pair.split(","))) for pair in _OUTLINES[piece.name].split()]
    if piece.name != "knight":
        outline += [(-x, y) for x, y in reversed(outline)]
    points = [(at[0] + x / 100, at[1] + y / 100) for x, y in outline]
    picture.polygon(points, piece.fill, SEAT_COLOURS[piece.seat], 0.08)


class Chess(SquareBoard):
    page = "chess"
    look = "chequered"
    sides = ("Black", "White")
    far_seat = _BLACK
    pieces: ClassVar[Mapping[str, Piece]] = {
        **{letter: Piece(_BLACK, _figure, INK, name) for letter, name in _NAMES.items()},
        **{letter.upper(): Piece(_WHITE, _figure, WHITE, name) for letter, name in _NAMES.items()},
    }

    def read_rows(self, state: SpielState) -> Rows:
        placement = str(state.inner).split()[0]
        return re.sub(r"\d", lambda gap: EMPTY * int(gap[0]), placement).split("/")

    def cells_of(self, state: SpielState, move: int) -> list[Cell]:
        return _cells(_squares(state, move))

    def last_cells(self, state: SpielState, last: int) -> list[Cell]:
        by_white = str(state.inner).split()[1] == "b"
        if last in _CASTLED:
            return [(7 if by_white else 0, column) for column in _CASTLED[last]]
        # The squares of any other action depend only on whose it is, so any board of theirs serves.
        return _cells(pyspiel.chess.action_to_move(last, _any_position(by_white).board()).to_lan())

    def move_names(self, state: SpielState, move: int) -> list[str]:
        name = state.inner.action_to_string(state.to_move, move)
        bare = name.rstrip("+#")
        return [name, bare, bare.replace("=", "").replace("O", "0"), _squares(state, move)]

    def steps(self, state: SpielState, move: int) -> list[Step]:
        promotions = [Step("button", _NAMES[new].title()) for new in _squares(state, move)[4:]]
        return super().steps(state, move) + promotions

    def count(self, state: SpielState, rows: Rows, seat: int) -> str:
        own = [mark for mark in "".join(rows) if mark != EMPTY and self.pieces[mark].seat == seat]
        return f"material {sum(_WORTH.get(mark.lower(), 0) for mark in own)}"

    def stressed(self, state: SpielState, rows: Rows) -> dict[Cell, int]:
        """A king in check is framed."""
        return {king: 1 - seat for seat in (0, 1) if (king := _checked_king(rows, seat))}

    def why_not(self, state: SpielState, cell: Cell) -> str:
        return self.why_it_stays(state, cell)

    def refusal(self, state: SpielState, made: list[Step], spot: Step) -> str:
        checked = _checked_king(self.rows(state), state.to_move)
        return super().refusal(state, made, spot) + ("; you are in check" if checked else "")

    def goal(self, state: SpielState) -> str:
        shuffled = " This is Chess960: to castle, move your king onto its rook."
        return "Checkmate the other king." + (shuffled if parameter(state, "chess960") else "")

    def prompt(self, state: SpielState, made: list[Step]) -> str:
        if made:
            return "Choose what the pawn becomes." if made[1:] else "Click the square to go to."
        checked = ", and in check" if _checked_king(self.rows(state), state.to_move) else ""
        return f"You are {self.sides[state.to_move]}{checked}. Click a piece to move."

    def ending(self, state: SpielState, names: list[str]) -> str:
        inner = state.inner
        if (seat := winner(state)) is not None:
            return f"{names[seat]} won by checkmate."
        if inner.is_repetition_draw():
            return "It is a draw: the same position came up three times."
        if not inner.board().has_legal_moves():
            return "It is a draw by stalemate."
        if int(str(inner).split()[4]) >= 100:
            return "It is a draw: each side made 50 moves without a capture or a pawn's move."
        return "It is a draw: neither side has the pieces to give checkmate."


def _squares(state: SpielState, move: int) -> str:
    """A legal move in the form e2e4, or e7e8q for a promotion."""
    board = state.inner.board()
    made = pyspiel.chess.action_to_move(move, board)
    return str(made.to_lan(parameter(state, "chess960"), board))


def _cells(squares: str) -> list[Cell]:
    return [(8 - int(squares[n + 1]), ord(squares[n]) - ord("a")) for n in (0, 2)]


@functools.cache
def _any_position(white_to_move: bool) -> Any:
    fen = f"4k3/8/8/8/8/8/8/4K3 {'w' if white_to_move else 'b'} - - 0 1"
    return pyspiel.load_game("chess").new_initial_state(fen)


def _checked_king(rows: Rows, seat: int) -> Cell | None:
    """Where a seat's king stands, if it is in check. OpenSpiel does not tell Python that."""
    # With the colours swapped for Black, the attackers are always the small letters.
    marks = "".join(rows) if seat == _WHITE else "".join(rows).swapcase()
    row, column = divmod(marks.index("K"), 8)
    ahead = -1 if seat == _WHITE else 1
    pawns = [(ahead, -1), (ahead, 1)]
    threats = [(_STRAIGHT, 7, "rq"), (_SLANTED, 7, "bq"), (_LEAPS, 1, "n"), (pawns, 1, "p")]
    for directions, reach, attackers in threats:
        for down, across in directions:
            ray = [(row + n * down, column + n * across) for n in range(1, reach + 1)]
            met = "".join(marks[8 * r + c] for r, c in ray if 0 <= r < 8 and 0 <= c < 8)
            if met.lstrip(EMPTY).startswith(tuple(attackers)):
                return row, column
    return None
