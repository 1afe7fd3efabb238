"""Cards, places and moves, as numbers and as text.

A card as it lies is a number below 54: its three edge colours in base 3, plus 27 if its centre is
white. Off the table a card has no orientation, and has the lowest number of its rotations.
A *spot* is a place's two coordinates packed into one number. Spots sort row by row, left to right.
"""

import itertools
import re
from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from arena.errors import MalformedMoveError

COLOURS: Final = "rgb"
FACES: Final = 27
CARDS: Final = 54
CARD_NAMES: Final = [
    "".join(edges) + centre
    for centre in ["", "w"]
    for edges in itertools.product(COLOURS, repeat=3)
]
CARD_NUMBERS: Final = {name: card for card, name in enumerate(CARD_NAMES)}

# The kinds of move. The first three are also the action cards.
REMOVE: Final = 0
REPLACE: Final = 1
STACK: Final = 2
PLACE: Final = 3
ACTION_NAMES: Final = ["remove", "replace", "stack"]

PASS: Final = 0  # no other move has this number: its spot is too far out to be written

PIECE_BITS: Final = 8  # of a move, for its kind and its card
_SPOT_BITS: Final = 21
_REACH: Final = 1 << 20
ORIGIN: Final = _REACH << _SPOT_BITS | _REACH

_SPOT_NAMES: Final[dict[int, str]] = {}
_MOST_NAMES: Final = 10_000

_NEAR: Final = {str(number): number for number in range(-99, 100)}
_COORDINATE: Final = "(0|-?[1-9][0-9]{0,5})"
_MOVE: Final = re.compile(
    f"(?:remove|(?:(replace|stack):)?([rgb]{{3}}w?))@{_COORDINATE},{_COORDINATE}"
)


def _rotations(card: int) -> list[int]:
    name = CARD_NAMES[card]
    return [CARD_NUMBERS[name[turn:3] + name[:turn] + name[3:]] for turn in range(3)]


# For a card as it lies, its number off the table.
IN_HAND: Final = vec[i64]([min(_rotations(card)) for card in range(CARDS)])
# A set of cards as they lie is a *mask*, with one bit for each. These are each card's rotations.
ROTATIONS: Final = vec[i64](
    [sum([1 << turned for turned in set(_rotations(card))]) for card in range(CARDS)]
)


def standard_deck() -> list[int]:
    """Our stand-in for a deck: every colour triple twice, with seven of the 54 cards white."""
    second_copies = [face + FACES if face % 4 == 1 else face for face in range(FACES)]
    return [IN_HAND[card] for card in list(range(FACES)) + second_copies]


def is_white(card: i64) -> bool:
    return card >= FACES


def edge_colour(card: i64, edge: i64) -> i64:
    """The colour of an edge, counted clockwise from the left one."""
    return (card // 9 if edge == 0 else card // 3 if edge == 1 else card) % 3


def spot_at(x: i64, y: i64) -> i64:
    return (y + _REACH) << _SPOT_BITS | (x + _REACH)


def x_of(spot: i64) -> i64:
    return (spot & (2 * _REACH - 1)) - _REACH


def y_of(spot: i64) -> i64:
    return (spot >> _SPOT_BITS) - _REACH


def spot_name(spot: i64) -> str:
    name = _SPOT_NAMES.get(spot)
    if name is None:
        name = f"{x_of(spot)},{y_of(spot)}"
        if len(_SPOT_NAMES) < _MOST_NAMES:
            _SPOT_NAMES[spot] = name
    return name


def read_spot(name: str) -> i64:
    x, y = name.split(",")
    return spot_at(int(x), int(y))


def make_move(kind: i64, spot: i64, card: i64) -> i64:
    """`card` is 0 for a removal."""
    return spot << PIECE_BITS | kind << 6 | card


def spot_of(move: i64) -> i64:
    return move >> PIECE_BITS


def kind_of(move: i64) -> i64:
    return move >> 6 & 3


def card_of(move: i64) -> i64:
    return move & 63


def move_text(move: i64) -> str:
    if move == PASS:
        return "pass"
    kind, place = kind_of(move), spot_name(spot_of(move))
    if kind == REMOVE:
        return f"remove@{place}"
    laid = f"{CARD_NAMES[card_of(move)]}@{place}"
    return laid if kind == PLACE else f"{ACTION_NAMES[kind]}:{laid}"


def move_number(text: str) -> i64:
    if text == "pass":
        return PASS
    laid, _, place = text.partition("@")
    x, _, y = place.partition(",")
    if laid in CARD_NUMBERS and x in _NEAR and y in _NEAR:  # as most are, and it is quicker so
        return make_move(PLACE, spot_at(_NEAR[x], _NEAR[y]), CARD_NUMBERS[laid])
    found = _MOVE.fullmatch(text)
    if not found:
        raise MalformedMoveError(
            f"{text!r:.40} is not a move such as gbr@1,0, remove@1,0, replace:gbr@1,0, "
            "stack:gbr@1,0 or pass"
        )
    spot = spot_at(int(found[3]), int(found[4]))
    if not found[2]:
        return make_move(REMOVE, spot, 0)
    kind: i64 = ACTION_NAMES.index(found[1]) if found[1] else PLACE
    return make_move(kind, spot, CARD_NUMBERS[found[2]])
