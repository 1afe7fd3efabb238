"""The options of Hexágonos, and the tiles that they put in play."""

from typing import Final

from arena.games.components import Pieces
from arena.games.hexagonos.rules.tiles import WILD, check_tiles, standard_tiles
from arena.rules.options import Choice, Flag, Option, Options, Timer, Whole

SOLO_TILES: Final = 10
SOLO_SECONDS: Final = 60

END: Final = Choice("end", "all_out", ["all_out", "first_out"], "whose empty hands end the game")
TURNS: Final = Whole("turns", None, 1, 10_000, "turns per seat; Short Game 1 has 10")
TARGET: Final = Whole("target", None, 1, 1_000_000, "the score that ends it; Short Game 2 has 300")
TIMER: Final = Timer(None, "the time for a whole solo game; 60 with one player")
WILDS: Final = Flag("wilds", True, "play with the wild tiles")
SPECIALS: Final = Flag("specials", True, "play with the special tiles, wilds among them")
SKIP_CHOICE: Final = Flag("skip_choice", False, "whoever lays a /skip names the seat that it hits")
OPEN_HANDS: Final = Flag("open_hands", False, "every seat sees every hand")
STACKING: Final = Flag("stacking", False, "3D: tiles may go on top of others")
HAND: Final = Whole("hand", 6, 1, 20, "tiles in a hand; 10 with one player")
TILES: Final = Pieces("tiles", "a list of tiles, such as r1o2y3g4b5p6/two", "your own set of tiles")

OPTIONS: Final[list[Option]] = [
    END,
    TURNS,
    TARGET,
    TIMER,
    WILDS,
    SPECIALS,
    SKIP_CHOICE,
    OPEN_HANDS,
    STACKING,
    HAND,
    TILES,
]


def solo_defaults(players: int, given: Options) -> Options:
    return {"timer": SOLO_SECONDS, "hand": SOLO_TILES} if players == 1 else {}


def tiles_in_play(options: Options) -> list[str]:
    tiles = TILES.of(options)
    check_tiles(tiles)
    specials = SPECIALS.of(options)
    wilds = specials and WILDS.of(options)
    return [
        tile
        for tile in tiles or standard_tiles()
        if (wilds or WILD not in tile) and (specials or "/" not in tile)
    ]
