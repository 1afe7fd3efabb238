"""A float32 as the whole number that has the same 32 bits. Zero is 0."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i32, i64

ONE: Final = 0x3F800000
FLAGS: Final = vec[i32]([0, ONE])  # looking one up is quicker than a branch that is guessed wrong

_SIGN: Final = -0x80000000
_UNIT: Final = 0x800000  # the exponent's lowest bit, above the 23 of the fraction
_WHOLE: Final = 4503599627370496.0  # 2**52, from which on a float64 has no fraction


def float32(value: float) -> i32:
    """The bits of the nearest float32. The value must be 0, or within float32's normal range."""
    if value == 0.0:
        return 0
    bits: i64 = ONE if value > 0.0 else ONE + _SIGN
    value = abs(value)
    while value < 1.0:
        value *= 2.0
        bits -= _UNIT
    while value >= 2.0:
        value *= 0.5
        bits += _UNIT
    # The sum rounds the fraction as numpy would. One that rounds up to 1 carries to the exponent.
    return i32(bits + int((value - 1.0) * _UNIT + _WHOLE - _WHOLE))


def table(values: list[float]) -> vec[i32]:
    """Looking a fraction up is quicker than working it out."""
    return vec[i32]([float32(value) for value in values])


def fill_plane(starts: vec[i64], out: vec[i32], at: i64, value: float) -> None:
    """Give every cell the same value in one plane. `at` includes the plane's number."""
    if value > 0.0:
        bits = float32(value)
        for start in starts:
            out[at + start] = bits
