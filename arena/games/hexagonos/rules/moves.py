"""Places, moves and the phases of a turn, as numbers and as text.

A *place* is a pair of coordinates packed into one number. A *placement* is a move that lays a tile.
"""

import re
from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from arena.errors import MalformedMoveError
from arena.games.hexagonos.rules.tiles import MAX_TILES, TileSet
from arena.rules.grid import STEPS

# What the seat to move has to decide.
PLACING: Final = 0
PLACING_AGAIN: Final = 1
SKIPPING: Final = 2
STEALING: Final = 3
PHASES: Final = ["place", "again", "skip", "steal"]

PASS: Final = 0
DECLINE: Final = 1
SKIP_SEAT: Final = 2  # plus the seat
FIRST_PLACEMENT: Final = 12

_FACE_BITS: Final = 13
PIECE_BITS: Final = _FACE_BITS + 1  # with the bit of a steal
_REACH: Final = MAX_TILES  # no row of tiles gets further from the first one
WIDTH: Final = 2 * _REACH + 1
ORIGIN: Final = _REACH * WIDTH + _REACH
PLACE_STEPS: Final = vec[i64]([dr * WIDTH + dq for dq, dr in STEPS])

_NUMBER: Final = "(0|-?[1-9][0-9]{0,3})"
_PLACE: Final = re.compile(f"{_NUMBER},{_NUMBER}")
_SKIP: Final = re.compile("skip:[0-9]")


def coordinates(place: i64) -> tuple[i64, i64]:
    return place % WIDTH - _REACH, place // WIDTH - _REACH


def placement(place: i64, face: i64, steals: bool) -> i64:
    """The move that lays `face` on `place`. Moves sort by place: row by row, left to right."""
    return FIRST_PLACEMENT + ((place << _FACE_BITS | face) << 1 | (1 if steals else 0))


def place_of(move: i64) -> i64:
    return (move - FIRST_PLACEMENT) >> PIECE_BITS


def face_of(move: i64) -> i64:
    return (move - FIRST_PLACEMENT) >> 1 & (1 << _FACE_BITS) - 1


def is_steal(move: i64) -> bool:
    return move >= FIRST_PLACEMENT and (move - FIRST_PLACEMENT) & 1 == 1


class Notation:
    """Writes and reads moves and places, and remembers the names of the places."""

    def __init__(self, tiles: TileSet) -> None:
        self.tiles = tiles
        self._names: dict[int, str] = {}
        self._places: dict[str, int] = {}

    def write_place(self, place: int) -> str:
        name = self._names.get(place)
        if name is None:
            q, r = coordinates(place)
            name = self._names[place] = f"{q},{r}"
            self._places[name] = place
        return name

    def read_place(self, name: str) -> int:
        place = self._places.get(name)
        if place is not None:
            return place
        found = _PLACE.fullmatch(name)
        if not found or max(abs(int(found[1])), abs(int(found[2]))) > _REACH:
            raise MalformedMoveError(
                f"{name!r:.40} is not a place: write q,r with both from -{_REACH} to {_REACH}"
            )
        return ORIGIN + int(found[2]) * WIDTH + int(found[1])

    def write(self, move: int) -> str:
        if move >= FIRST_PLACEMENT:
            text = f"{self.tiles.texts[face_of(move)]}@{self.write_place(place_of(move))}"
            return f"steal:{text}" if is_steal(move) else text
        if move >= SKIP_SEAT:
            return f"skip:{move - SKIP_SEAT}"
        return "pass" if move == PASS else "decline"

    def read(self, text: str) -> int:
        if text in ("pass", "decline"):
            return PASS if text == "pass" else DECLINE
        tile, at, name = text.removeprefix("steal:").partition("@")
        if at:
            face = self.tiles.faces.get(tile)
            if face is None:
                raise MalformedMoveError(f"{tile!r:.40} is not a tile of this game")
            return placement(self.read_place(name), face, text.startswith("steal:"))
        if _SKIP.fullmatch(text):
            return SKIP_SEAT + int(text[-1])
        raise MalformedMoveError(
            f"{text!r:.40} is not TILE@q,r, steal:TILE@q,r, decline, skip:SEAT or pass"
        )
