"""The options, the deal and the notation."""

from typing import Final

from mypy_extensions import i64

from arena.errors import InputError
from arena.games.components import Pieces
from arena.games.hexagonos.moves import FIRST_PLACEMENT, ORIGIN, Notation
from arena.games.hexagonos.state import HexagonosState
from arena.games.hexagonos.table import Table
from arena.games.hexagonos.tiles import WILD, TileSet, check_tiles, standard_tiles
from arena.games.hexagonos.views import rebuild
from arena.rules.chance import Rng, shuffled
from arena.rules.game import Game, SearchHints, View
from arena.rules.options import Choice, Flag, Options, Timer, Whole
from arena.rules.spec import GameSpec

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


def _tiles_in_play(options: Options) -> list[str]:
    tiles = TILES.of(options)
    check_tiles(tiles)
    specials = SPECIALS.of(options)
    wilds = specials and WILDS.of(options)
    return [
        tile
        for tile in tiles or standard_tiles()
        if (wilds or WILD not in tile) and (specials or "/" not in tile)
    ]


class Hexagonos(Game):
    def __init__(self, players: int, options: Options) -> None:
        super().__init__(players, options)
        self.hidden = True
        self.first_out = END.of(options) == "first_out"
        self.turn_limit: i64 = TURNS.of(options)  # 0 is none
        self.target: i64 = TARGET.of(options)  # 0 is none
        self.skip_choice = SKIP_CHOICE.of(options)
        self.open_hands = OPEN_HANDS.of(options)
        self.stacking = STACKING.of(options)
        self.hand_size: i64 = HAND.of(options)
        self.tiles = TileSet(_tiles_in_play(options))
        self.notation = Notation(self.tiles)
        self._check_fit()
        self.hints = self._search_hints()

    def _check_fit(self) -> None:
        solo = self.players == 1
        if self.timer and not solo:
            raise InputError("option 'timer' must be none with more than one player")
        if solo and self.hand_size > SOLO_TILES:
            raise InputError(f"option 'hand' must be from 1 to {SOLO_TILES} with one player")
        needed = 1 + (SOLO_TILES if solo else self.players * self.hand_size)
        if len(self.tiles.kinds) < needed:
            raise InputError(
                f"option '{'tiles' if TILES.of(self.options) else 'hand'}': this deal needs at "
                f"least {needed} tiles, and {len(self.tiles.kinds)} are in play"
            )

    def _search_hints(self) -> SearchHints:
        if self.players == 1:
            return SearchHints(exploration=0.1, score_scale=200.0, moves_per_seat=SOLO_TILES)
        turns = len(self.tiles.kinds) // self.players
        turns = min(
            turns, self.turn_limit or turns, self.target // 20 + 1 if self.target else turns
        )
        # Sampled hands seldom repeat, so a tree pays only in a long search.
        return SearchHints(exploration=0.1, expand_after=2000, moves_per_seat=turns + 2)

    def start(self, key: str) -> HexagonosState:
        bag = shuffled(self.tiles.kinds, key, "bag")
        table = Table(self.tiles, self.stacking)
        table.lay(ORIGIN, 6 * bag.pop())
        state = HexagonosState(self, table, bag[-SOLO_TILES:] if self.players == 1 else bag)
        for seat in range(self.players):
            state.refill(seat, self.hand_size)
        return state

    def from_view(self, view: View, rng: Rng) -> HexagonosState:
        state = HexagonosState(self, Table(self.tiles, self.stacking), [])
        rebuild(state, view, rng)
        return state

    def write_move(self, move: int) -> str:
        return self.notation.write(move)

    def text(self, move: int) -> str:
        # There are too many placements to remember: writing one afresh is faster.
        return super().text(move) if move < FIRST_PLACEMENT else self.notation.write(move)

    def read_move(self, text: str) -> int:
        return self.notation.read(text)

    def constants(self) -> View:
        return {"tile_set": self.tiles.names(self.tiles.kinds)}


def _solo_defaults(players: int, given: Options) -> Options:
    return {"timer": SOLO_SECONDS, "hand": SOLO_TILES} if players == 1 else {}


SPEC: Final = GameSpec(
    id="hexagonos",
    title="Hexágonos",
    summary="Lay tiles so that their colours meet, and score the dots on both sides.",
    notation=(
        "A tile as it will lie, clockwise from east, and its place: g4b5p6r1o2y3@1,-1. "
        "Also steal:TILE@q,r, decline, skip:SEAT and pass."
    ),
    players=[1, 2, 3, 4, 5, 6],
    options=[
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
    ],
    build=Hexagonos,
    defaults=_solo_defaults,
)
