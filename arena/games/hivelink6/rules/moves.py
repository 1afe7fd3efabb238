"""A move as a number and as text. The number packs a kind, a card, a partner card and a cell."""

import re
from typing import Final

from mypy_extensions import i64

from arena.errors import MalformedMoveError
from arena.games.hivelink6.rules.cards import BY_NAME, NAMES, RANKED
from arena.rules.grid import Grid

PLACE: Final = 0
COMBINE: Final = 1
REMOVE: Final = 2
BLOCK: Final = 3
DISCARD: Final = 4

_FORMS: Final = "r7@c4, r3+r4@c4, bomb:remove@c4, wall:block@c4 or discard:r7"
_ON_A_CELL: Final = re.compile(r"(\w+)(?:\+(\w+)|:(remove|block))?@(\w+)")


def pack(kind: i64, card: i64, cell: i64 = 0, partner: i64 = 0) -> i64:
    return kind << 21 | partner << 14 | card << 7 | cell


def kind_of(move: i64) -> i64:
    return move >> 21


def partner_of(move: i64) -> i64:
    return move >> 14 & 127


def card_of(move: i64) -> i64:
    return move >> 7 & 127


def cell_of(move: i64) -> i64:
    return move & 127


def write(move: i64, grid: Grid) -> str:
    kind, card, cell = kind_of(move), NAMES[card_of(move)], grid.names[cell_of(move)]
    if kind == PLACE:
        return f"{card}@{cell}"
    if kind == COMBINE:
        return f"{card}+{NAMES[partner_of(move)]}@{cell}"
    if kind == DISCARD:
        return f"discard:{card}"
    return f"{card}:{'remove' if kind == REMOVE else 'block'}@{cell}"


def read(text: str, grid: Grid) -> int:
    if text.startswith("discard:"):
        return pack(DISCARD, _card(text.removeprefix("discard:")))
    found = _ON_A_CELL.fullmatch(text)
    if not found:
        raise MalformedMoveError(f"{text!r:.40} is not a move like {_FORMS}")
    card, cell = _card(found[1]), grid.cell(found[4])
    if found[2]:
        partner = _card(found[2])
        if partner <= card:
            raise MalformedMoveError(
                f"{text!r:.40} must name two different cards, by suit (roygbp) and then by rank"
            )
        return pack(COMBINE, card, cell, partner)
    if found[3]:
        return pack(REMOVE if found[3] == "remove" else BLOCK, card, cell)
    if card >= RANKED:
        raise MalformedMoveError(f"{text!r:.40} needs ':remove' or ':block' after the action card")
    return pack(PLACE, card, cell)


def _card(name: str) -> int:
    card = BY_NAME.get(name)
    if card is None:
        raise MalformedMoveError(f"{name!r:.40} is not a card")
    return card
