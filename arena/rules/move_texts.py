"""Lists of moves as bytes. The `legal` line would otherwise be a referee's largest cost."""

from collections.abc import Callable
from typing import Final

from librt.strings import BytesWriter

_SLOTS: Final = 8_209  # a prime; few enough to stay in the processor's cache


class MoveTexts:
    """A small cache of moves' texts. Most of one turn's legal moves were legal the turn before."""

    def __init__(self, write_move: Callable[[int], str]) -> None:
        self.write_move = write_move
        self.moves: list[int] = [slot + 1 for slot in range(_SLOTS)]  # none is in its own slot
        self.words: list[bytes] = [b""] * _SLOTS

    def write(self, out: BytesWriter, moves: list[int]) -> None:
        """Each move, with a blank before it."""
        known, words = self.moves, self.words
        for move in moves:
            slot = move % _SLOTS
            if known[slot] != move:
                known[slot] = move
                words[slot] = (" " + self.write_move(move)).encode()
            out.write(words[slot])
