"""The names of chess moves, exactly as OpenSpiel gives them, at a fraction of its cost.

OpenSpiel generates all legal moves again for each name (chess_board.cc:228). Most names are only a
piece, a capture and a square, and are written here. It is still asked about any move that may give
check, promote, castle or take in passing, or that another piece of the same kind could make.
"""

from typing import Any, Final

import pyspiel
from mypy_extensions import i64

_CASTLING: Final = 64 * 73  # the first action that is no pair of squares
_EMPTY: Final = ord(".")
_LOWER_CASE: Final = 32  # the bit that tells Black's letters from White's
_PAWN: Final = ord("p")
_KNIGHT: Final = ord("n")
_BISHOP: Final = ord("b")
_ROOK: Final = ord("r")
_QUEEN: Final = ord("q")
_KING: Final = ord("k")
_SQUARES: Final = [f"{file}{rank}" for rank in "12345678" for file in "abcdefgh"]


class ChessNames:
    def __init__(self) -> None:
        # By seat and action: 64 times the square that is left, plus the one that is reached.
        self.paths: list[list[int]] = [[-1] * _CASTLING, [-1] * _CASTLING]
        self.plain: dict[int, str] = {}  # by piece, path and capture

    def of(self, state: Any, fen: str, seat: i64, moves: list[int]) -> list[str]:
        board = _board(fen)
        king = board.index(_KING if seat else _KING - _LOWER_CASE)  # the other's; White is seat 1
        paths = [self.path(state, seat, move) for move in moves]
        arrivals = [0] * 64  # a bit for each kind of piece that can reach a square
        shared = [0] * 64  # the same, for a kind of which two can
        for path in paths:
            if path >= 0:
                kind = 1 << (board[path >> 6] & 31)
                shared[path & 63] |= arrivals[path & 63] & kind
                arrivals[path & 63] |= kind
        names = []
        for place, path in enumerate(paths):
            if (
                path < 0
                or shared[path & 63] & 1 << (board[path >> 6] & 31)
                or _is_special(board, path >> 6, path & 63, king)
            ):
                names.append(state.action_to_string(seat, moves[place]))
            else:
                names.append(self.name(board, path))
        return names

    def path(self, state: Any, seat: i64, move: i64) -> int:
        if move >= _CASTLING:
            return -1
        if self.paths[seat][move] < 0:
            made = pyspiel.chess.action_to_move(move, state.board())
            start, end = made.from_square, made.to_square
            self.paths[seat][move] = (start.y * 8 + start.x) * 64 + end.y * 8 + end.x
        return self.paths[seat][move]

    def name(self, board: list[int], path: i64) -> str:
        piece, takes = board[path >> 6] | _LOWER_CASE, board[path & 63] != _EMPTY
        key = (piece * 4096 + path) * 2 + takes
        name = self.plain.get(key)
        if name is None:
            pawn = _SQUARES[path >> 6][0] if takes else ""
            mover = pawn if piece == _PAWN else chr(piece).upper()
            name = self.plain[key] = f"{mover}{'x' if takes else ''}{_SQUARES[path & 63]}"
        return name


def _board(fen: str) -> list[int]:
    """The code of each square's letter, from a1 to h8."""
    board = [_EMPTY] * 64
    square: i64 = 56
    for code in fen[: fen.index(" ")].encode():
        if code == ord("/"):
            square -= 16
        elif code <= ord("8"):
            square += code - ord("0")
        else:
            board[square] = code
            square += 1
    return board


def _is_special(board: list[int], start: i64, end: i64, king: i64) -> bool:
    """Whether a move promotes, takes in passing, or may give check to the king on `king`."""
    piece: i64 = board[start] | _LOWER_CASE
    across: i64 = (end & 7) - (king & 7)
    up: i64 = (end >> 3) - (king >> 3)
    distance = across * across + up * up
    if piece == _PAWN:
        passing = (start & 7) != (end & 7) and board[end] == _EMPTY
        if passing or end < 8 or end >= 56 or distance == 2:
            return True
    elif piece == _KNIGHT:
        if distance == 5:
            return True
    elif _slides(piece, _open_step(board, king, end, start)):
        return True
    step = _open_step(board, king, start, start)
    if not step:
        return False
    behind = start + step  # a piece there may be uncovered
    while 0 <= behind < 64 and board[behind] == _EMPTY:
        behind += step
    if not 0 <= behind < 64 or (board[behind] ^ board[start]) & _LOWER_CASE:
        return False
    return _slides(board[behind] | _LOWER_CASE, step)


def _open_step(board: list[int], king: i64, square: i64, vacated: i64) -> i64:
    """The step from `king` towards `square`, if they are in line with nothing between. Else 0."""
    across, up = (square & 7) - (king & 7), (square >> 3) - (king >> 3)
    if across and up and across != up and across != -up:
        return 0
    step: i64 = (8 if up > 0 else -8 if up else 0) + (1 if across > 0 else -1 if across else 0)
    between = king + step
    while between != square:
        if board[between] != _EMPTY and between != vacated:
            return 0
        between += step
    return step


def _slides(piece: i64, step: i64) -> bool:
    if not step:
        return False
    straight = step == 1 or step == -1 or step == 8 or step == -8
    return piece == _QUEEN or piece == (_ROOK if straight else _BISHOP)
