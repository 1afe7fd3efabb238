"""The supply of tiles, the turn, catalysts, goals and the end of the game."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from arena.games.hexmatch.rules import moves
from arena.games.hexmatch.rules.board import (
    AROUND,
    CELLS,
    DIAMOND,
    EMPTY,
    GREY,
    GRID,
    Board,
    board_with,
)
from arena.games.hexmatch.rules.moves import NO_CELL, cell_of, cleared_by, pack, tier_of
from arena.games.hexmatch.rules.options import (
    DIAMONDS,
    GREY_TILES,
    SCENARIO,
    SYNERGY,
    TARGET,
    TRIPLE_CROSS,
    TURNS,
    check_combination,
    is_cooperative,
)
from arena.games.hexmatch.rules.puzzles import (
    DIAMONDS_MADE,
    GOAL_NAMES,
    GREYS_CLEARED,
    NO_GOAL,
    SCORE,
    Puzzle,
    load_puzzle,
)
from arena.rules.cells import GridGame
from arena.rules.chance import Rng, shuffled
from arena.rules.game import TIMEOUT, State, View
from arena.rules.options import Options
from arena.rules.outcome import Outcome, rank_by

TILES_PER_TIER: Final = [24, 24, 24, 20, 16, 12]
SOLITAIRE_TILES: Final = 60
CAROUSEL_SLOTS: Final = 3
CATALYSTS: Final = 2
CATALYST_POINTS: Final = 100


def tiles_from(counts: list[int]) -> list[int]:
    """Tiles in rising order, from the number of each tier."""
    return [place + 1 for place, count in enumerate(counts) for _ in range(count)]


class HexMatch(GridGame):
    def __init__(self, players: int, options: Options, puzzle: Puzzle | None) -> None:
        super().__init__(players, options, GRID)
        self.puzzle = puzzle
        self.hidden = puzzle is None
        self.synergy = SYNERGY.of(options)
        self.triple_cross = TRIPLE_CROSS.of(options)
        self.greys: i64 = GREY_TILES.of(options)
        self.supply: i64 = sum(TILES_PER_TIER)
        self.turn_limit: i64 = 0  # 0 is no limit
        self.goal: i64 = NO_GOAL
        self.amount: i64 = 0  # the points, diamonds or grey tiles that the goal asks for
        if puzzle is not None:
            self.goal, self.amount = puzzle.goal, puzzle.amount
            self.supply = len(puzzle.tiles)
            self.greys = list(puzzle.board.values()).count(GREY)
        elif players == 1:
            self.goal, self.amount = SCORE, TARGET.of(options)
            self.supply = SOLITAIRE_TILES
        elif is_cooperative(options):
            self.goal, self.amount = DIAMONDS_MADE, DIAMONDS.of(options)
            self.turn_limit = TURNS.of(options)
            self.sides = [0] * players

    def start(self, key: str) -> "HexMatchState":
        puzzle = self.puzzle
        if puzzle is None:
            tiles = shuffled(tiles_from(TILES_PER_TIER), key, "tiles")
            cells = shuffled(list(range(CELLS)), key, "grey")[: self.greys]
            layout = {GRID.names[cell]: GREY for cell in cells}
            catalysts = CATALYSTS
        else:
            tiles, layout, catalysts = puzzle.tiles, puzzle.board, puzzle.catalysts
        board = board_with(layout, self.synergy, self.triple_cross)
        state = HexMatchState(self, board, tiles[:CAROUSEL_SLOTS], tiles[CAROUSEL_SLOTS:])
        state.reserve = self.supply - len(state.carousel)
        state.catalysts = vec[i64]([catalysts] * self.players)
        return state

    def from_view(self, view: View, rng: Rng) -> "HexMatchState":
        if self.hidden:
            pile = tiles_from(view["unseen"])
            rng.shuffle(pile)
        else:
            pile = list(view["upcoming"])
        board = board_with(view["board"], self.synergy, self.triple_cross)
        state = HexMatchState(self, board, list(view["carousel"]), pile)
        state.to_move = view["to_move"]
        state.reserve = view["reserve"]
        state.turn = view["turn"]
        state.timeouts = view["timeouts"]
        for seat in range(self.players):
            state.points[seat] = view["points"][seat]
            state.catalysts[seat] = view["catalysts"][seat]
            state.chains[seat] = view["chains"][seat]
            state.diamonds[seat] = view["diamonds"][seat]
        return state

    def restore(self, whole: View) -> "HexMatchState":
        state = self.from_view(whole, Rng(0))
        state.pile = list(whole["upcoming"])
        return state

    def write_move(self, move: int) -> str:
        return moves.write(move)

    def read_move(self, text: str) -> int:
        return moves.read(text)

    def constants(self) -> View:
        goal = None if self.goal == NO_GOAL else {GOAL_NAMES[self.goal]: self.amount}
        return {"cells": GRID.names, "goal": goal}


class HexMatchState(State):
    def __init__(self, game: HexMatch, board: Board, carousel: list[int], pile: list[int]) -> None:
        super().__init__(game)
        self.hexmatch = game
        self.board = board
        self.carousel = carousel
        self.pile = pile  # never changed, so copies share it
        self.drawn: i64 = 0
        self.reserve: i64 = 0  # tiles still to be drawn; solitaire leaves part of the pile out
        self.turn: i64 = 0
        self.timeouts: i64 = 0  # in a row
        self.points = vec[i64]([0] * game.players)
        self.catalysts = self.points[:]
        self.chains = self.points[:]  # the steps of each seat's longest cascade
        self.diamonds = self.points[:]  # those that each seat has made by merging

    def copy(self) -> "HexMatchState":
        twin = HexMatchState(self.hexmatch, self.board.copy(), self.carousel.copy(), self.pile)
        twin.to_move = self.to_move
        twin.outcome = self.outcome
        twin.drawn = self.drawn
        twin.reserve = self.reserve
        twin.turn = self.turn
        twin.timeouts = self.timeouts
        for seat in range(self.hexmatch.players):
            twin.points[seat] = self.points[seat]
            twin.catalysts[seat] = self.catalysts[seat]
            twin.chains[seat] = self.chains[seat]
            twin.diamonds[seat] = self.diamonds[seat]
        return twin

    def legal(self) -> list[int]:
        tiles, offered = self.board.tiles, tier_bits(self.carousel)
        found: list[int] = []
        for tier in range(i64(1), DIAMOND + 1):
            if not offered >> tier & 1:
                continue
            for cell in range(i64(CELLS)):
                if tiles[cell] != EMPTY:
                    continue
                found.append(pack(tier, cell, NO_CELL))
                if self.catalysts[self.to_move]:
                    for link in range(6 * cell, 6 * cell + 6):
                        if tiles[AROUND[link]] != EMPTY:
                            found.append(pack(tier, cell, AROUND[link]))
        return found

    def why_illegal(self, move: int) -> str:
        cell, cleared = cell_of(move), cleared_by(move)
        if tier_of(move) not in self.carousel:
            return f"the carousel has no {tier_of(move)}"
        if self.board.tiles[cell] != EMPTY:
            return f"{GRID.names[cell]} is taken"
        if not self.catalysts[self.to_move]:
            return f"seat {self.to_move} has no catalyst"
        if GRID.distance(cell, cleared) != 1:
            return f"{GRID.names[cleared]} is not next to {GRID.names[cell]}"
        return f"{GRID.names[cleared]} holds no tile to clear"

    def timer_span(self) -> int:
        return self.turn

    def timer_move(self, rng: Rng) -> int:
        """A random tier on a random empty cell, with no catalyst. A pass would reward waiting."""
        return pack(self.random_tier(rng), self.board.random_empty_cell(rng), NO_CELL)

    def apply(self, move: int) -> None:
        if move == TIMEOUT:  # a pass, which only games stored by release 1.0.0 contain
            self.timeouts += 1
        else:
            self.timeouts = 0
            self.place(move)
        self.turn += 1
        self.to_move = (self.to_move + 1) % self.hexmatch.players
        reason = self.reason_to_end()
        if reason is not None:
            scores = self.tally(CATALYST_POINTS)
            self.outcome = Outcome(self.ranks(scores, reason), scores, reason)

    def place(self, move: i64) -> None:
        seat, board = self.to_move, self.board
        if cleared_by(move) != NO_CELL:
            self.catalysts[seat] -= 1
            board.remove(cleared_by(move))
        self.points[seat] += board.play(cell_of(move), tier_of(move))
        self.diamonds[seat] += board.diamonds
        if board.chain > self.chains[seat]:
            self.chains[seat] = board.chain
        slot = self.slot_of(tier_of(move))
        if self.reserve:
            self.carousel[slot] = self.pile[self.drawn]
            self.drawn += 1
            self.reserve -= 1
        else:
            self.carousel.pop(slot)

    def slot_of(self, tier: int) -> i64:
        """The first slot of the carousel that holds this tier."""
        slot: i64 = 0
        while self.carousel[slot] != tier:
            slot += 1
        return slot

    def progress(self) -> i64:
        """The diamonds made or the grey tiles cleared, whichever the goal counts."""
        if self.hexmatch.goal == GREYS_CLEARED:
            return self.hexmatch.greys - self.board.count(GREY)
        return total(self.diamonds)

    def reason_to_end(self) -> str | None:
        game = self.hexmatch
        if game.goal != NO_GOAL and game.goal != SCORE and self.progress() >= game.amount:
            return "goal"
        if not self.board.free:
            return "full"
        if not self.carousel:
            return "tiles"
        if self.turn == game.turn_limit:
            return "turns"
        return "timeouts" if self.timeouts == game.players else None

    def ranks(self, scores: list[int], reason: str) -> list[int]:
        game = self.hexmatch
        if game.goal == NO_GOAL:
            # The score and the tie-breakers, in that order, become the base-256 digits of a merit.
            merits = scores
            for breaker in [list(self.chains), list(self.diamonds), list(self.catalysts)]:
                merits = [256 * merit + breaker[seat] for seat, merit in enumerate(merits)]
            return rank_by(merits, game.sides)
        if game.goal == SCORE:
            return [1 if scores[0] >= game.amount and reason != "full" else 2]
        return [1 if reason == "goal" else 2] * game.players

    def tally(self, per_catalyst: i64) -> list[int]:
        """Each seat's score, with this bonus for a catalyst held. Partners share one score."""
        players = self.hexmatch.players
        if self.hexmatch.goal != NO_GOAL:
            return [total(self.points) + per_catalyst * total(self.catalysts)] * players
        return [self.points[seat] + per_catalyst * self.catalysts[seat] for seat in range(players)]

    def scores(self) -> list[int]:
        return self.tally(0 if self.outcome is None else CATALYST_POINTS)

    def knowledge(self, seat: int) -> View:
        view: View = {
            "board": GRID.filled(self.board.tiles),
            "carousel": self.carousel.copy(),
            "catalysts": list(self.catalysts),
            "points": list(self.points),
            "chains": list(self.chains),
            "diamonds": list(self.diamonds),
            "turn": self.turn,
            "timeouts": self.timeouts,
            "reserve": self.reserve,
        }
        if self.hexmatch.hidden:
            unseen = [0] * DIAMOND
            for tier in self.pile[self.drawn :]:
                unseen[tier - 1] += 1
            view["unseen"] = unseen
        else:
            view["upcoming"] = self.pile[self.drawn :]
        return view

    def secrets(self) -> View:
        return {"upcoming": self.pile[self.drawn :]} if self.hexmatch.hidden else {}

    def random_tier(self, rng: Rng) -> i64:
        """One of the carousel's tiers, each as likely as any other."""
        offered = tier_bits(self.carousel)
        tier = 1 + rng.below(DIAMOND)
        while not offered >> tier & 1:
            tier = 1 + rng.below(DIAMOND)
        return tier

    def random_move(self, rng: Rng) -> int:
        # Drawing again after a miss keeps every legal move equally likely.
        tier = self.random_tier(rng)
        while True:
            cell = self.board.random_empty_cell(rng)
            direction = rng.below(7) if self.catalysts[self.to_move] else 6
            if direction == 6:
                return pack(tier, cell, NO_CELL)
            if self.board.tiles[AROUND[6 * cell + direction]] != EMPTY:
                return pack(tier, cell, AROUND[6 * cell + direction])


def build_game(players: int, options: Options) -> HexMatch:
    check_combination(players, options)
    number = SCENARIO.of(options)
    return HexMatch(players, options, load_puzzle(number) if number else None)


def tier_bits(tiers: list[int]) -> i64:
    """A set of tiers as an integer with one bit for each."""
    bits: i64 = 0
    for tier in tiers:
        bits |= 1 << i64(tier)
    return bits


def total(counts: vec[i64]) -> i64:
    result: i64 = 0
    for count in counts:
        result += count
    return result
