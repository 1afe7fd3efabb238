"""The options, and the checks that go beyond one value's type."""

from typing import Final

from arena.errors import InputError
from arena.games.components import Labels
from arena.games.hivelink6.rules.cards import BY_NAME, NAMES, RANKED, RANKS, SUITS, cards_of
from arena.rules.options import Choice, Flag, Option, Options, Whole

BOARD: Final = "hex:6"

MATCH: Final = Choice(
    "match",
    "either",
    ["either", "exact"],
    "a card needs the cell's suit or rank, or both; exact is the default with combine",
)
TEAMS: Final = Whole(
    "teams", None, 2, 3, "teams that share chips: 2 with 4 to 6 players, or 3 with 6"
)
RESTRICTED_WILDS: Final = Flag("restricted_wilds", False, "a wild fits only cells of its rank")
COMBINATIONS: Final = Choice(
    "combine", "none", ["none", "tyson", "math"], "how two cards may place one chip together"
)
DESTROYABLE_WALLS: Final = Flag("destroyable_walls", False, "a wall can be removed like a chip")
MAX_TURNS: Final = Whole("max_turns", 1000, 1, 1_000_000, "turns of all seats before a draw")
LAYOUT: Final = Labels(
    "layout",
    BOARD,
    "a list of the 91 cards r1 to w13, each once",
    "the cells' labels, in reading order",
)

OPTIONS: Final[list[Option]] = [
    MATCH,
    TEAMS,
    RESTRICTED_WILDS,
    COMBINATIONS,
    DESTROYABLE_WALLS,
    MAX_TURNS,
    LAYOUT,
]


def dependent_defaults(players: int, given: Options) -> Options:
    # Pairs need `exact`: under `either`, one card already fits every cell that a Tyson pair does.
    return {} if given.get("combine", "none") == "none" else {"match": "exact"}


def read_sides(players: int, options: Options) -> list[int]:
    teams = TEAMS.of(options)
    if players < 2 * teams:
        raise InputError(
            "option 'teams' must be 2 with 4 or 5 players, 2 or 3 with 6 players, or none, "
            f"not {teams} with {players} players",
            "teams",
        )
    return [seat % (teams or players) for seat in range(players)]


def read_labels(options: Options) -> list[int]:
    """The card that each cell shows."""
    words = LAYOUT.of(options)
    if not words:
        return [cell % len(SUITS) * RANKS + cell % RANKS for cell in range(RANKED)]
    demand = f"option 'layout' must be {LAYOUT.allowed}"
    for word in words:
        if BY_NAME.get(word, RANKED) >= RANKED:
            raise InputError(f"{demand}, but {word!r:.20} is not one of them")
    if len(words) != RANKED:
        raise InputError(f"{demand}, but it has {len(words)}")
    for name in NAMES[:RANKED]:
        if name not in words:
            repeated = max(words, key=words.count)
            raise InputError(f"{demand}, but it repeats {repeated} and lacks {name}")
    return cards_of(words)
