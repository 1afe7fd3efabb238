"""Lists of moves as bytes. The `legal` line would otherwise be a referee's largest cost."""

from collections.abc import Callable
from typing import Final

from librt.strings import BytesWriter
from librt.vecs import vec
from mypy_extensions import i64

_SLOTS: Final = 8_209  # a prime; few enough to stay in the processor's cache
_LARGEST: Final = 1 << 61  # a plug-in's move may be any whole number
_MOST_PLACES: Final = 10_000


class MoveTexts:
    """A small cache of moves' texts. Most of one turn's legal moves were legal the turn before."""

    def __init__(self, write_move: Callable[[int], str]) -> None:
        self.write_move = write_move
        self.moves = vec[i64]([-1] * _SLOTS)
        self.words = vec[bytes]([b""] * _SLOTS)

    def word(self, move: int) -> bytes:
        return (" " + self.write_move(move)).encode()

    def write(self, out: BytesWriter, moves: list[int]) -> None:
        """Each move, with a blank before it."""
        known, words = self.moves, self.words
        for each in moves:
            if not 0 <= each < _LARGEST:
                out.write(self.word(each))
                continue
            move: i64 = each
            slot = move if move < _SLOTS else move % _SLOTS
            if known[slot] != move:
                known[slot], words[slot] = move, self.word(each)
            out.write(words[slot])


class PlacementTexts(MoveTexts):
    """For `PIECE@PLACE` on a table without an edge, where there are too many moves to remember.

    Such a move is `first + (place << bits | piece)`. Smaller numbers are other moves.
    """

    def __init__(self, write_move: Callable[[int], str], first: i64, bits: i64) -> None:
        super().__init__(write_move)
        self.first, self.bits = first, bits
        self.pieces = vec[bytes]([b""] * (1 << bits))
        self.places: dict[int, bytes] = {}

    def write(self, out: BytesWriter, moves: list[int]) -> None:
        pieces, first, bits = self.pieces, self.first, self.bits
        place: i64 = -1
        ending = b""
        for each in moves:
            number = i64(each) - first
            if number < 0:
                out.write(self.word(each))
                continue
            piece = number & (1 << bits) - 1
            if not len(pieces[piece]):
                pieces[piece] = self.word(each).partition(b"@")[0] + b"@"
            if number >> bits != place:
                place = number >> bits
                ending = self.ending(place, each)
            out.write(pieces[piece])
            out.write(ending)

    def ending(self, place: int, move: int) -> bytes:
        text = self.places.get(place)
        if text is None:
            if len(self.places) > _MOST_PLACES:
                self.places.clear()
            text = self.places[place] = self.word(move).partition(b"@")[2]
        return text
