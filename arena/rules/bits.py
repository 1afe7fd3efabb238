"""Sets of small numbers, as the bits of one word."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

WORD_BITS: Final = 62  # of a word that compiled and plain code treat alike

_PRIME: Final = 67  # each power of two in a word leaves a different remainder by it
_POWERS: Final = {pow(2, bit, _PRIME): bit for bit in range(WORD_BITS)}
_BITS: Final = vec[i64]([_POWERS.get(remainder, -1) for remainder in range(_PRIME)])


def lowest_bit(word: i64) -> i64:
    """The smallest member. `word &= word - 1` takes it out."""
    return _BITS[(word & -word) % _PRIME]
