"""Moves and tables as bytes. The `legal` line would otherwise be a referee's largest cost."""

from collections.abc import Callable
from typing import Final, TypeAlias

from librt.strings import BytesWriter
from librt.vecs import extend, vec
from mypy_extensions import i64

Legal: TypeAlias = "list[int] | vec[i64]"  # a turn's moves; a `vec` makes no object for each

_SLOTS: Final = 8_209  # a prime; few enough to stay in the processor's cache
_LARGEST: Final = 1 << 61  # a plug-in's move may be any whole number


def as_list(numbers: vec[i64]) -> list[int]:
    return [number for number in numbers]  # noqa: C416 - compiled, it is quicker than `list`


class _Joined:
    def __init__(self, numbers: vec[i64], lengths: vec[i64], text: bytes) -> None:
        self.numbers = numbers
        self.lengths = lengths  # of each number's part of the text
        self.text = text


class Texts:
    """The texts of numbers that are not negative, with a small cache."""

    def __init__(self, text_of: Callable[[int], str]) -> None:
        self.text_of = text_of
        self.numbers = vec[i64]([-1] * _SLOTS)
        self.texts = vec[bytes]([b""] * _SLOTS)
        self.last = _Joined(vec[i64](), vec[i64](), b"")  # replaced whole, so threads may share it

    def of(self, number: i64) -> bytes:
        slot = number if number < _SLOTS else number % _SLOTS
        return self.texts[slot] if self.numbers[slot] == number else self.learn(number, slot)

    def learn(self, number: i64, slot: i64) -> bytes:
        text = self.text_of(number).encode()
        self.numbers[slot], self.texts[slot] = number, text
        return text

    def joined(self, numbers: vec[i64]) -> bytes:
        """One turn's list mostly starts and ends as the last did, so those parts are copied."""
        last = self.last
        old, lengths, text = last.numbers, last.lengths, last.text
        shift = len(old) - len(numbers)
        head: i64 = 0
        before: i64 = 0
        most: i64 = min(len(old), len(numbers))
        while head < most and numbers[head] == old[head]:
            before += lengths[head]
            head += 1
        tail: i64 = len(old)
        after: i64 = len(text)
        least = head + max(shift, 0)
        while tail > least and numbers[tail - 1 - shift] == old[tail - 1]:
            tail -= 1
            after -= lengths[tail]
        out, middle = BytesWriter(), numbers[head : tail - shift]
        out.write(text[:before])
        for index in range(len(middle)):
            part = self.of(middle[index])
            out.write(part)
            middle[index] = len(part)
        out.write(text[after:])
        text = out.getvalue()
        self.last = _Joined(numbers, extend(extend(lengths[:head], middle), lengths[tail:]), text)
        return text


class MoveTexts:
    """Writes lists of moves, each with a blank before it."""

    def __init__(self, write_move: Callable[[int], str]) -> None:
        self.words = Texts(lambda move: " " + write_move(move))

    def write(self, out: BytesWriter, moves: Legal) -> None:
        if not isinstance(moves, list):
            self.write_packed(out, moves)
            return
        words = self.words
        for move in moves:
            out.write(words.of(move) if 0 <= move < _LARGEST else words.text_of(move).encode())

    def write_packed(self, out: BytesWriter, moves: vec[i64]) -> None:
        out.write(self.words.joined(moves))


class PlacementTexts(MoveTexts):
    """For `PIECE@PLACE` on a table without an edge, where there are too many moves to remember.

    Such a move is `first + (place << bits | piece)`. Smaller numbers are other moves.
    """

    def __init__(self, write_move: Callable[[int], str], first: i64, bits: i64) -> None:
        super().__init__(write_move)
        self.first, self.bits = first, bits
        self.pieces = vec[bytes]([b""] * (1 << bits))
        self.places = Texts(lambda place: write_move(first + (place << bits)).partition("@")[2])

    def write_packed(self, out: BytesWriter, moves: vec[i64]) -> None:
        pieces, first, bits = self.pieces, self.first, self.bits
        mask: i64 = (1 << bits) - 1
        place: i64 = -1
        ending = b""
        for move in moves:
            number = move - first
            if number < 0:
                out.write(self.words.of(move))
                continue
            piece = pieces[number & mask]
            if not len(piece):
                piece = pieces[number & mask] = self.words.of(move).partition(b"@")[0] + b"@"
            if number >> bits != place:
                place = number >> bits
                ending = self.places.of(place)
            out.write(piece)
            out.write(ending)
