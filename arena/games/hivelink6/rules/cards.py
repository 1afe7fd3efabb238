"""The cards. A card is an index into `NAMES`, and so is the label of a cell."""

from typing import Final

from mypy_extensions import i64

SUITS: Final = "roygbpw"
RANKS: Final = 13
WILD_SUIT: Final = 6
COLOURED: Final = 78  # the cards below this have a colour
RANKED: Final = 91  # and those below this a rank
BOMB: Final = 91
WALL: Final = 92
ANY: Final = 93
HAND_SIZE: Final = 6

NAMES: Final = [f"{suit}{rank + 1}" for suit in SUITS for rank in range(RANKS)] + [
    "bomb",
    "wall",
    "any",
]
BY_NAME: Final = {name: card for card, name in enumerate(NAMES)}
FULL_DECK: Final = list(range(RANKED)) + [BOMB] * 4 + [WALL] * 4 + [ANY] * 5


def suit_of(card: i64) -> i64:
    return card // RANKS


def rank_of(card: i64) -> i64:
    return card % RANKS + 1


def removes(card: i64) -> bool:
    return card >= RANKED and card != WALL


def blocks(card: i64) -> bool:
    return card >= WALL


def names_of(cards: list[int]) -> list[str]:
    return [NAMES[card] for card in cards]


def cards_of(names: list[str]) -> list[int]:
    return [BY_NAME[name] for name in names]
