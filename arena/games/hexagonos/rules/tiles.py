"""The tiles of one game.

Equal tiles are of one *kind*. A *face* is a kind turned some way, and has the number
6 * kind + turns. A *word* is an integer that holds one 7-bit *field* for each of the six sides,
clockwise from east. A face has one word for its colours and one for its dots.
"""

import re
from itertools import permutations
from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from arena.errors import InputError

COLOURS: Final = "roygbp"
WILD: Final = "*"
MAX_TILES: Final = 1000

PLAIN: Final = 0
TWO: Final = 1
REVERSE: Final = 2
DOUBLE: Final = 3
SKIP: Final = 4
STEAL: Final = 5
SUFFIXES: Final = ["", "/two", "/reverse", "/double", "/skip", "/steal"]

FIELD_BITS: Final = 7
FIELD: Final = 127
ALL_SIDES: Final = (1 << 42) - 1

_TILE: Final = re.compile(f"(?:[{COLOURS}{WILD}][0-9]){{6}}(?:{'|'.join(SUFFIXES)})")


def standard_tiles() -> list[str]:
    """Our stand-ins for the 150 tiles of the box, whose faces are not published."""
    tiles = []
    for number, order in enumerate(permutations(COLOURS[1:])):
        colours = COLOURS[0] + "".join(order)
        tiles.append("".join([f"{colours[side]}{1 + (number + side) % 6}" for side in range(6)]))
    for number in range(30):
        tile = tiles[7 * number % 120]
        if number < 5:
            tile = tile[: 2 * number] + WILD + tile[2 * number + 1 :]
        tiles.append(tile + SUFFIXES[number // 5])
    return tiles


def check_tiles(tiles: list[str]) -> None:
    if len(tiles) > MAX_TILES:
        raise InputError(
            f"option 'tiles' must list at most {MAX_TILES} tiles, not {len(tiles)}", "tiles"
        )
    for tile in tiles:
        if not _TILE.fullmatch(tile):
            raise InputError(
                f"option 'tiles': {tile!r:.40} is not a tile. A tile is six pairs of a colour "
                f"({', '.join(COLOURS)} or {WILD}) and its dots (0 to 9), and may end in one of "
                f"{', '.join(SUFFIXES[1:])}, as in r1o2y3g4b5p6/steal",
                "tiles",
            )


def field_of(word: i64, side: i64) -> i64:
    return word >> FIELD_BITS * side & FIELD


def with_field(word: i64, side: i64, value: i64) -> i64:
    return word + ((value - field_of(word, side)) * (1 << FIELD_BITS * side))


def field_sum(word: i64) -> i64:
    """The sum of the fields, which must be under 127. Twelve sides have at most 108 dots.

    A number in base 128 leaves the same remainder by 127 as the sum of its digits does.
    """
    return word % FIELD


class TileSet:
    def __init__(self, tiles: list[str]) -> None:
        self.texts: list[str] = []  # by face
        self.faces: dict[str, int] = {}
        self.kinds: list[int] = []  # the kind of each tile in play
        for tile in tiles:
            if tile not in self.faces:
                for cut in range(12, 0, -2):
                    turned = tile[cut:12] + tile[:cut] + tile[12:]
                    self.faces.setdefault(turned, len(self.texts))
                    self.texts.append(turned)
            self.kinds.append(self.faces[tile] // 6)

        unturned = self.texts[::6]
        self.powers = vec[i64]([SUFFIXES.index(text[12:]) for text in unturned])
        self.wild: list[bool] = [WILD in text for text in unturned]
        # A symmetric tile has fewer than six different faces; they are its first ones.
        self.face_counts = vec[i64](
            [len(set(self.texts[first : first + 6])) for first in range(0, len(self.texts), 6)]
        )
        self.colours = vec[i64]([0] * len(self.texts))  # a bit per colour; a wild side has none
        self.dots = vec[i64]([0] * len(self.texts))
        for face, text in enumerate(self.texts):
            for side in range(6):
                colour, shift = text[2 * side], FIELD_BITS * side
                if colour != WILD:
                    self.colours[face] += 1 << COLOURS.index(colour) + shift
                self.dots[face] += int(text[2 * side + 1]) << shift

    def kind(self, text: str) -> int:
        return self.faces[text] // 6

    def kinds_of(self, texts: list[str]) -> list[int]:
        return [self.kind(text) for text in texts]

    def names(self, kinds: list[int]) -> list[str]:
        return [self.texts[6 * kind] for kind in kinds]
