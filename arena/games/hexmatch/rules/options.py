"""The options, and which of them go together."""

from typing import Final

from arena.errors import InputError
from arena.rules.options import Choice, Flag, Option, Options, Timer, Whole

MODE: Final = Choice(
    "mode", "competitive", ["competitive", "cooperative"], "play against or with each other"
)
DIAMONDS: Final = Whole("diamonds", 5, 1, 30, "the 6s that a cooperative team has to make")
TURNS: Final = Whole("turns", 30, 1, 120, "the turns that a cooperative team has in all")
TARGET: Final = Whole("target", 2500, 1, 1_000_000, "the score that a lone player has to reach")
GREY_TILES: Final = Whole("grey", 0, 0, 60, "grey tiles dealt onto the board; 10 is Prism Lockout")
TIMER: Final = Timer(None, "seconds for a turn, then a random tile; 30 is Timed Cascade Blitz")
SYNERGY: Final = Flag("synergy", False, "Master Synergy: tiles match by their sum")
SCENARIO: Final = Whole("scenario", None, 1, 50, "a solo puzzle; 1 is the easiest")
TRIPLE_CROSS: Final = Flag(
    "triple_cross", True, "lines that cross score triple; false gives the scoring table's 500"
)

OPTIONS: Final[list[Option]] = [
    MODE,
    DIAMONDS,
    TURNS,
    TARGET,
    GREY_TILES,
    TIMER,
    SYNERGY,
    SCENARIO,
    TRIPLE_CROSS,
]


def is_cooperative(options: Options) -> bool:
    return MODE.of(options) == "cooperative"


def check_combination(players: int, options: Options) -> None:
    """Refuse an option that does not apply to this mode."""
    if SCENARIO.of(options):
        if players > 1:
            raise InputError(
                f"option 'scenario' must be none with {players} players: a puzzle is for 1 player",
                "scenario",
            )
        fixed: list[Option] = [DIAMONDS, TURNS, TARGET, GREY_TILES, SYNERGY, TRIPLE_CROSS]
        _require_defaults(fixed, options, "in a scenario")
    if players == 1:
        _require_defaults([MODE], options, "with 1 player")
    else:
        _require_defaults([TARGET], options, "unless there is 1 player")
    if not is_cooperative(options):
        _require_defaults([DIAMONDS, TURNS], options, "unless 'mode' is cooperative")


def _require_defaults(unused: list[Option], options: Options, when: str) -> None:
    for option in unused:
        if options[option.name] != option.default:
            default = str(option.default).lower()
            raise InputError(
                f"option '{option.name}' must be left at {default} {when}", option.name
            )
