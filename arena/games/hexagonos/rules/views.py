"""A position as JSON, and back: what one seat sees of it, and the secrets that complete it."""

from librt.vecs import vec
from mypy_extensions import i64

from arena.games.hexagonos.rules.layout import EMPTY, Layout
from arena.games.hexagonos.rules.moves import PHASES, STEALING, Notation, placement
from arena.games.hexagonos.rules.position import NOWHERE, Position
from arena.games.hexagonos.rules.tiles import TileSet
from arena.rules.chance import Rng
from arena.rules.game import View
from arena.rules.move_texts import Texts, as_list


def _entry(move: str) -> str:
    tile, _, place = move.partition("@")
    return f',"{place}":"{tile}"'


class Views:
    def __init__(
        self, tiles: TileSet, notation: Notation, open_hands: bool, stacking: bool
    ) -> None:
        self.tiles = tiles
        self.notation = notation
        self.open_hands = open_hands
        self.stacking = stacking
        self.entries = Texts(lambda move: _entry(notation.write(move)))  # by the tile's placement

    def table(self, layout: Layout) -> dict[str, str]:
        """The top tile on each place, in the order of the cells."""
        tops, places, texts = layout.tops, layout.places, self.tiles.texts
        return {
            self.notation.write_place(places[cell]): texts[tops[cell]]
            for cell in range(len(tops))
            if tops[cell] != EMPTY
        }

    def table_as_json(self, layout: Layout) -> bytes:
        """The same, without an object for each tile."""
        tops, places = layout.tops, layout.places
        laid = tops[:]
        count: i64 = 0
        for cell in range(len(tops)):  # no branch, which would often be guessed wrong
            top = tops[cell]
            laid[count] = placement(places[cell], top, False)
            count += i64(top != EMPTY)
        return b"{" + self.entries.joined(laid[:count])[1:] + b"}"

    def write(self, state: Position, seat: int, table: object, view: View) -> View:
        """Add the keys of `seat`'s view, of the state that `as_seen_by` returns."""
        tiles, notation, layout = self.tiles, self.notation, state.layout
        view["to_move"] = state.to_move
        view["phase"] = PHASES[state.phase]
        view["turn_points"] = state.turn_points
        view["steal_from"] = state.last_mover if state.phase == STEALING else None
        view["direction"] = state.direction
        view["turns_taken"] = as_list(state.turns_taken)
        view["turns_to_lose"] = as_list(state.turns_to_lose)
        view["passed"] = [other for other in range(state.game.players) if state.passed >> other & 1]
        view["pile"] = len(state.pile)
        view["hand_sizes"] = [len(hand) for hand in state.hands]
        view["hand"] = tiles.names(state.hands[seat])
        view["table"] = table
        if self.open_hands:
            view["hands"] = [tiles.names(hand) for hand in state.hands]
        if self.stacking:
            covered: dict[str, list[str]] = {}
            for place, face in layout.covered:
                covered.setdefault(notation.write_place(place), []).append(tiles.texts[face])
            view["covered"] = covered
        return view

    def write_secrets(self, state: Position) -> View:
        tiles, notation, place = self.tiles, self.notation, state.winning_place
        return {
            "hands": [tiles.names(hand) for hand in state.hands],
            "pile_order": tiles.names(state.pile[::-1]),
            "winning_place": None if place == NOWHERE else notation.write_place(place),
        }

    def read_secrets(self, state: Position, whole: View) -> None:
        state.hands = [self.tiles.kinds_of(hand) for hand in whole["hands"]]
        state.pile = self.tiles.kinds_of(whole["pile_order"][::-1])
        if whole["winning_place"] is not None:
            state.winning_place = self.notation.read_place(whole["winning_place"])

    def read(self, state: Position, view: View, rng: Rng) -> None:
        """Make a blank state agree with the view, and deal the unseen tiles at random."""
        tiles, notation = self.tiles, self.notation
        for name, stack in view.get("covered", {}).items():
            for text in stack:
                state.layout.lay(notation.read_place(name), tiles.faces[text])
        for name, text in view["table"].items():
            state.layout.lay(notation.read_place(name), tiles.faces[text])
        shown: dict[int, list[str]] = (
            dict(enumerate(view["hands"])) if self.open_hands else {view["seat"]: view["hand"]}
        )
        for seat, texts in shown.items():
            state.hands[seat] = tiles.kinds_of(texts)

        state.pile = self._unseen_tiles(state)
        rng.shuffle(state.pile)
        for seat, size in enumerate(view["hand_sizes"]):
            state.refill(seat, size)
        state.pile = state.pile[: view["pile"]]  # a solo game leaves most tiles in the box

        state.to_move = view["to_move"]
        state.phase = PHASES.index(view["phase"])
        state.turn_points = view["turn_points"]
        state.last_mover = view["steal_from"] or 0
        state.direction = view["direction"]
        state.totals = list(view["scores"])
        state.turns_taken = vec[i64](view["turns_taken"])
        state.turns_to_lose = vec[i64](view["turns_to_lose"])
        for seat in view["passed"]:
            state.passed |= 1 << seat

    def _unseen_tiles(self, state: Position) -> list[int]:
        tiles = self.tiles
        seen = vec[i64]([0] * len(tiles.powers))
        for face in state.layout.faces_laid():
            seen[face // 6] += 1
        for hand in state.hands:
            for kind in hand:
                seen[kind] += 1
        unseen = []
        for kind in tiles.kinds:
            seen[kind] -= 1
            if seen[kind] < 0:
                unseen.append(kind)
        return unseen
