"""The options, the legal moves and the course of a game."""

from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i64

from arena.errors import InputError
from arena.games.components import Pieces
from arena.games.trigahex.rules.layout import (
    ANY_COLOUR,
    EMPTY,
    OUTSIDE,
    empty_layout,
    in_reading_order,
    needed_colour,
)
from arena.games.trigahex.rules.notation import (
    ACTION_NAMES,
    CARD_NAMES,
    CARD_NUMBERS,
    COLOURS,
    IN_HAND,
    PASS,
    PIECE_BITS,
    PLACE,
    REMOVE,
    STACK,
    card_of,
    edge_colour,
    kind_of,
    make_move,
    move_number,
    move_text,
    spot_name,
    spot_of,
    standard_deck,
)
from arena.games.trigahex.rules.piles import Hand, Pile
from arena.games.trigahex.rules.position import ACTION_CARDS, Position
from arena.games.trigahex.rules.views import (
    add_cards,
    read_secrets,
    sample_position,
    secrets_of,
    table,
    table_as_json,
)
from arena.rules.bits import lowest_bit
from arena.rules.chance import Rng, shuffled
from arena.rules.game import Game, State, View
from arena.rules.move_texts import Legal, MoveTexts, PlacementTexts, as_list
from arena.rules.options import Flag, Options, Whole
from arena.rules.outcome import Outcome, rank_by

MAX_DECK: Final = 1000

HEXAGONS: Final = Whole("hexagons", 1, 1, 3, "hexagons that win the game")
TEAMS: Final = Whole("teams", None, 2, 3, "2 for four players; 3 or 2 for six")
WHITE_COUNTS: Final = Flag("white_counts", False, "a white card counts for the side that laid it")
OWN_CARDS: Final = Pieces(
    "cards", "a list of cards such as rgb or rrgw", "each side's deck, instead of the built-in one"
)
MAX_TURNS: Final = Whole("max_turns", 1000, 1, 100_000, "turns, of all seats, that end the game")
STUCK_FOREVER: Final = Flag(
    "stuck_forever", False, "a card that was stacked on can never be removed or replaced"
)

TEAM_COUNTS: Final = {2: [2], 3: [3], 4: [2], 6: [3, 2]}  # by players; the first is the default


def default_teams(players: int, given: Options) -> Options:
    return {"teams": TEAM_COUNTS[players][0]} if players > 3 else {}


def _side_count(players: int, options: Options) -> int:
    count = TEAMS.of(options) or players
    if count not in TEAM_COUNTS[players]:
        allowed = " or ".join([str(teams) for teams in TEAM_COUNTS[players]])
        alone = " or none" if players <= 3 else ""
        raise InputError(
            f"option 'teams' must be {allowed}{alone} for {players} players, "
            f"not {TEAMS.of(options) or 'none'}",
            "teams",
        )
    return count


def _deck(options: Options, dealt: int) -> list[int]:
    names = OWN_CARDS.of(options)
    if not names:
        return standard_deck()
    for name in names:
        if name not in CARD_NUMBERS:
            raise InputError(
                f"option 'cards': {name!r:.20} is not a card; write three of r, g and b, "
                "and then w if the centre is white",
                "cards",
            )
    if not dealt <= len(names) <= MAX_DECK:
        raise InputError(
            f"option 'cards' must list from {dealt} (a side's first hands) to {MAX_DECK} cards, "
            f"not {len(names)}",
            "cards",
        )
    return [IN_HAND[CARD_NUMBERS[name]] for name in names]


class Trigahex(Game):
    def __init__(self, players: int, options: Options) -> None:
        super().__init__(players, options)
        teams = _side_count(players, options)
        self.sides = [seat % teams for seat in range(players)]
        self.hidden = True
        self.hand_size: i64 = 6 if players <= 3 else 5
        self.deck = _deck(options, players // teams * self.hand_size)
        self.target: i64 = HEXAGONS.of(options)
        self.white_counts = WHITE_COUNTS.of(options)
        self.stuck_forever = STUCK_FOREVER.of(options)
        self.max_turns: i64 = MAX_TURNS.of(options)

    def start(self, key: str) -> "TrigahexState":
        position = Position(
            empty_layout(self.white_counts, self.stuck_forever),
            [Hand([], []) for _ in self.sides],
            [
                Pile(shuffled(self.deck, key, f"deck {side}"), 0)
                for side in range(self.side_count())
            ],
            [Hand([], []) for _ in self.sides],
            Pile(shuffled(ACTION_CARDS, key, "actions"), 0),
        )
        for seat in range(self.players):
            position.refill(seat, self.hand_size)
        return TrigahexState(self, position, 0, 0)

    def from_view(self, view: View, rng: Rng) -> "TrigahexState":
        layout = empty_layout(self.white_counts, self.stuck_forever)
        position = sample_position(view, self.deck, layout, rng)
        state = TrigahexState(self, position, view["turns"], view["passes"])
        state.to_move = view["to_move"]
        return state

    def restore(self, whole: View) -> "TrigahexState":
        state = self.from_view(whole, Rng(0))
        read_secrets(state.position, whole)
        return state

    def write_move(self, move: int) -> str:
        return move_text(move)

    def move_texts(self) -> MoveTexts:
        return PlacementTexts(self.write_move, 1 << PIECE_BITS, PIECE_BITS)

    def read_move(self, text: str) -> int:
        return move_number(text)

    def constants(self) -> View:
        return {
            "hand_size": self.hand_size,
            "deck": [CARD_NAMES[card] for card in sorted(self.deck)],
        }


def _with_moves(moves: vec[i64], kind: i64, spot: i64, cards: i64) -> vec[i64]:
    """Add one move for each card in the mask `cards`."""
    while cards:
        moves = append(moves, make_move(kind, spot, lowest_bit(cards)))
        cards &= cards - 1
    return moves


class TrigahexState(State):
    def __init__(self, game: Trigahex, position: Position, turns: i64, passes: i64) -> None:
        super().__init__(game)
        self.trigahex = game
        self.position = position
        self.turns = turns
        self.passes = passes  # in a row

    def copy(self) -> "TrigahexState":
        twin = TrigahexState(self.trigahex, self.position.copy(), self.turns, self.passes)
        twin.to_move = self.to_move
        twin.outcome = self.outcome
        return twin

    def legal(self) -> list[int]:
        return as_list(self.packed_legal())

    def legal_to_send(self) -> Legal:
        return self.packed_legal()

    def packed_legal(self) -> vec[i64]:
        position, seat = self.position, self.to_move
        layout, playable = position.layout, position.playable(seat)
        moves = vec[i64](capacity=100)
        for cell in in_reading_order(layout.open_cells()):
            moves = _with_moves(moves, PLACE, layout.spot(cell), playable & layout.fitting(cell))
        if not len(moves):
            moves = append(moves, PASS)
        taken = in_reading_order(layout.taken) if position.actions[seat].cards else vec[i64]()
        for action in range(i64(STACK + 1)):
            if not position.holds(seat, action):
                continue
            for cell in taken:
                if layout.is_locked(cell) or (action != STACK and layout.is_stuck(cell)):
                    continue
                # A removal is written with the card 0.
                cards = 1 if action == REMOVE else playable & layout.fitting(cell)
                moves = _with_moves(moves, action, layout.spot(cell), cards)
        return moves

    def why_illegal(self, move: int) -> str:
        if move == PASS:
            return "a card in your hand fits an empty place"
        position, layout, seat = self.position, self.position.layout, self.to_move
        kind, card, cell = kind_of(move), card_of(move), layout.cell(spot_of(move))
        if kind != PLACE and not position.holds(seat, kind):
            return f"you hold no {ACTION_NAMES[kind]} card"
        if kind != REMOVE and not position.playable(seat) >> card & 1:
            return f"no card in your hand can be turned to {CARD_NAMES[card]}"
        taken = cell != OUTSIDE and layout.tops[cell] != EMPTY
        if kind != PLACE:
            if not taken:
                return "no card lies there"
            if layout.is_locked(cell):
                return "that card is locked in a won hexagon"
            if kind != STACK and layout.is_stuck(cell):
                return "that card was stacked on, so it is stuck on the table"
        elif taken:
            return "a card lies there already"
        elif cell not in in_reading_order(layout.open_cells()):
            return (
                "the place touches no card" if len(layout.taken) else "the first card goes on 0,0"
            )
        return self.mismatches(cell, card)

    def mismatches(self, cell: i64, card: i64) -> str:
        layout = self.position.layout
        faults = []
        for edge in range(i64(3)):
            wanted, given = needed_colour(layout.needs[cell], edge), edge_colour(card, edge)
            if wanted not in (ANY_COLOUR, given):
                beyond = spot_name(layout.spot(layout.neighbour(cell, edge)))
                faults.append(f"towards {beyond} must be {COLOURS[wanted]}, not {COLOURS[given]}")
        return "the edge " + ", and the edge ".join(faults)

    def apply(self, move: int) -> None:
        position, game, seat = self.position, self.trigahex, self.to_move
        if move == PASS:
            self.passes += 1
        else:
            self.passes = 0
            position.perform(seat, move)
        position.refill(seat, game.hand_size)
        self.turns += 1
        self.to_move = (seat + 1) % game.players
        if len(position.layout.won) >= game.target and max(self.hexagons()) >= game.target:
            self.finish("hexagons")
        elif self.passes == game.players:
            self.finish("passes")
        elif self.turns == game.max_turns:
            self.finish("max_turns")

    def finish(self, reason: str) -> None:
        self.outcome = Outcome(rank_by(self.hexagons(), self.trigahex.sides), self.scores(), reason)

    def hexagons(self) -> list[int]:
        """How many each side has won."""
        return [self.position.layout.hexagons_of(side) for side in range(len(self.position.decks))]

    def scores(self) -> list[int]:
        return [self.position.layout.hexagons_of(side) for side in self.trigahex.sides]

    def knowledge(self, seat: int) -> View:
        return self.add_knowledge({}, seat, table(self.position.layout))

    def view_to_send(self, seat: int) -> View:
        return self.add_knowledge(self.common_view(seat), seat, table_as_json(self.position.layout))

    def add_knowledge(self, view: View, seat: int, piles: object) -> View:
        add_cards(view, self.position, seat, piles)
        view["turns"], view["passes"] = self.turns, self.passes
        return view

    def secrets(self) -> View:
        return secrets_of(self.position)
