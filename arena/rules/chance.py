"""Two generators: a cryptographic one for deals, and a fast one for search.

A deal must not be recoverable from one hand, so it comes from SHAKE-256 of a long key. Stored
games are replayed from their key: `shuffled` may never change its output.
"""

from hashlib import shake_256
from typing import Any, Final

from mypy_extensions import i64

_WORD: Final = 0xFFFFFFFF


def derive(*parts: object) -> str:
    """A 128-bit key, in hex, that depends on every part and gives none of them away."""
    text = "".join([f"{len(str(part))}:{part}" for part in parts])
    return shake_256(text.encode("utf-8", "surrogatepass")).hexdigest(16)


def shuffled(items: list[int], key: str, purpose: str) -> list[int]:
    """A shuffled copy of `items`. Each shuffle of one deal needs a `purpose` of its own."""
    result = items.copy()
    stream = shake_256(derive(key, purpose).encode()).digest(7 * len(result))
    last: i64 = len(result) - 1
    while last > 0:
        draw: i64 = 0
        for offset in range(7):  # 56 bits leave no measurable bias after the modulo
            draw = draw << 8 | stream[7 * last + offset]
        other = draw % (last + 1)
        result[last], result[other] = result[other], result[last]
        last -= 1
    return result


class Rng:
    """xoshiro128** (Blackman and Vigna), on masked words, since i64 wraps only when compiled."""

    def __init__(self, seed: int) -> None:
        self.a: i64 = 0
        self.b: i64 = 0
        self.c: i64 = 0
        self.d: i64 = 0
        self.reseed(seed & _WORD ^ (seed >> 32) & _WORD)

    def __reduce__(self) -> Any:
        return _rng_again, (self.a, self.b, self.c, self.d)

    def reseed(self, seed: i64) -> None:
        self.a = _scramble(seed + 0x9E3779B9)
        self.b = _scramble(self.a + 0x7F4A7C15)
        self.c = _scramble(self.b + 0x85EBCA6B)
        self.d = _scramble(self.c + 0x27D4EB2F) | 1

    def word(self) -> i64:
        """32 random bits."""
        a, b = self.a, self.b
        scaled = b * 5 & _WORD
        result = ((scaled << 7 | scaled >> 25) & _WORD) * 9 & _WORD
        c = self.c ^ a
        d = self.d ^ b
        self.a = a ^ d
        self.b = b ^ c
        self.c = c ^ (b << 9 & _WORD)
        self.d = (d << 11 | d >> 21) & _WORD
        return result

    def below(self, bound: i64) -> i64:
        """A number from 0 to `bound` - 1, for bounds under 2**31."""
        return self.word() * bound >> 32

    def fraction(self) -> float:
        return float(self.word()) / 4294967296.0

    def pick(self, items: list[int]) -> int:
        return items[self.below(len(items))]

    def shuffle(self, items: list[int]) -> None:
        last: i64 = len(items) - 1
        while last > 0:
            other = self.below(last + 1)
            items[last], items[other] = items[other], items[last]
            last -= 1

    def key(self) -> str:
        """A deal key, for a sampled state that will shuffle later on."""
        return f"{self.word()}-{self.word()}"


def _rng_again(a: i64, b: i64, c: i64, d: i64) -> Rng:
    rng = Rng(0)
    rng.a, rng.b, rng.c, rng.d = a, b, c, d
    return rng


def _scramble(word: i64) -> i64:
    word &= _WORD
    word = (word ^ word >> 16) * 0x45D9F3B & _WORD
    word = (word ^ word >> 16) * 0x45D9F3B & _WORD
    return word ^ word >> 16


def rng_from(*parts: object) -> Rng:
    """A fast generator for a key. Its output may be seen without giving the key away."""
    return Rng(int(derive(*parts)[:15], 16))
