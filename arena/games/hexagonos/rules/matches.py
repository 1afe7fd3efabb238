"""Finds where some faces fit. It tries a word's worth of them on a cell at once, a bit for each."""

from typing import Final

from librt.vecs import extend, vec
from mypy_extensions import i64

from arena.games.hexagonos.rules.layout import Layout
from arena.games.hexagonos.rules.tiles import ALL_SIDES, FIELD, field_of
from arena.rules.bits import WORD_BITS, lowest_bit

_INDEX_BITS: Final = 7  # enough for the faces of the largest hand
_SIDE: Final = 128  # the values of one side's field


def row_of(match: i64) -> i64:
    """The cell's place in `Layout.open`."""
    return match >> _INDEX_BITS


def index_of(match: i64) -> i64:
    """The face's place in `faces`."""
    return match & (1 << _INDEX_BITS) - 1


def matches(layout: Layout, faces: vec[i64]) -> vec[i64]:
    """Each pair of an open cell and a face that fits it, in the order of the cells."""
    # Two words hold the faces of the largest hand.
    low, high = _fitting(layout, faces[:WORD_BITS]), _fitting(layout, faces[WORD_BITS:])
    found = vec[i64]([0] * (3 * len(low) + len(faces)))
    count: i64 = 0
    for row in range(len(low)):
        if count + len(faces) > len(found):
            found = extend(found, found[:])
        first, fitting = row << _INDEX_BITS, low[row]
        while fitting:
            found[count] = first + lowest_bit(fitting)
            fitting &= fitting - 1
            count += 1
        fitting = high[row] if len(high) else 0
        while fitting:
            found[count] = first + WORD_BITS + lowest_bit(fitting)
            fitting &= fitting - 1
            count += 1
    return found[:count]


def _fitting(layout: Layout, faces: vec[i64]) -> vec[i64]:
    """For each open cell, the faces that fit it. Without faces, it is empty."""
    if not len(faces):
        return faces
    sets, bans, fitting = _sets_by_ban(layout.tiles.colours, faces), layout.banned, layout.open[:]
    for row in range(len(fitting)):
        banned = bans[fitting[row]]
        fitting[row] = (
            sets[field_of(banned, 0)]
            & sets[_SIDE + field_of(banned, 1)]
            & sets[2 * _SIDE + field_of(banned, 2)]
            & sets[3 * _SIDE + field_of(banned, 3)]
            & sets[4 * _SIDE + field_of(banned, 4)]
            & sets[5 * _SIDE + field_of(banned, 5)]
        )
    return fitting


def _sets_by_ban(colours: vec[i64], faces: vec[i64]) -> vec[i64]:
    """By side and field of `Layout.banned`: the faces that this field does not rule out."""
    sets = vec[i64]([0] * (6 * _SIDE))
    bit: i64 = 1
    for face in faces:
        bans = ALL_SIDES - colours[face]  # those that its colours meet; a wild side has the last
        sets[field_of(bans, 0)] |= bit
        sets[_SIDE + field_of(bans, 1)] |= bit
        sets[2 * _SIDE + field_of(bans, 2)] |= bit
        sets[3 * _SIDE + field_of(bans, 3)] |= bit
        sets[4 * _SIDE + field_of(bans, 4)] |= bit
        sets[5 * _SIDE + field_of(bans, 5)] |= bit
        bit <<= 1
    for side in range(i64(6)):
        wild = _SIDE * side + FIELD
        sets[_SIDE * side] = bit - 1
        for colour in range(i64(6)):
            sets[wild - (1 << colour)] |= sets[wild]
    return sets
