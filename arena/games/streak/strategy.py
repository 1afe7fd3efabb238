"""How the built-in bots play Streak: by the lines through a cell that can still be completed."""

from typing import Final

from mypy_extensions import i64

from arena.games.streak.rules import BLOCKED, UNCLAIMED, Streak, StreakState
from arena.rules.cells import Pool, full_pool
from arena.rules.chance import Rng
from arena.rules.grid import OFF_BOARD
from arena.rules.hints import SearchHints
from arena.rules.outcome import side_points
from arena.rules.strategy import Strategy

# What a cell is worth if it wins, blocks a win, makes a fork or blocks one. A fork leaves two lines
# one cell short at once. A block counts several times over, the more the sooner that rival moves.
WIN: Final = 100_000_000
BLOCK: Final = 1_000_000
FORK: Final = 100_000
BLOCK_FORK: Final = 10_000

CANDIDATES: Final = 12  # the most cells that are searched in one position
NOISE: Final = 8  # a playout adds a random number below this to each cell's value


class StreakStrategy(Strategy[StreakState]):
    def __init__(self, game: Streak) -> None:
        # Two players soon settle a short streak; other games tend to fill much of the board.
        quick = game.players == 2 and game.length <= 4
        moves = 10 if quick else max(4, game.grid.size // game.players)
        super().__init__(SearchHints(exploration=0.35, horizon=30, moves_per_seat=moves))

    def move_value(self, state: StreakState, move: int) -> float:
        return float(cell_value(state, move))

    def candidates(self, state: StreakState) -> list[int]:
        """A win, or else a block of the next player's win, or else the most valuable cells."""
        ranked = [(-cell_value(state, cell), cell) for cell in state.legal()]
        ranked.sort()
        forced = -ranked[0][0] >= (state.streak.players - 1) * BLOCK
        return [cell for _, cell in ranked[: 1 if forced else CANDIDATES]]

    def playout(self, state: StreakState, rng: Rng) -> None:
        """Play the best cell beside a coloured one, with a little noise, up to the horizon."""
        empty, cells = state.empty, state.streak.grid.size
        frontier = full_pool(cells)
        frontier.count = 0
        for cell in range(cells):
            if not empty.has(cell):
                add_neighbours(state, frontier, cell)
        left: i64 = self.hints.horizon
        while left and state.outcome is None:
            best = empty.pick(rng)
            best_value: i64 = -1
            for place in range(frontier.count):
                value = cell_value(state, frontier.items[place]) + rng.below(NOISE)
                if value > best_value:
                    best, best_value = frontier.items[place], value
            state.apply(best)
            frontier.discard(best)
            add_neighbours(state, frontier, best)
            left -= 1

    def value(self, state: StreakState, side: int) -> float:
        """A late result counts for less, so the search wins quickly and loses slowly."""
        if state.outcome is None:
            return 0.5
        stones = float(state.streak.grid.size - state.empty.count)
        weight = 0.5 + 0.5 / (1.0 + stones * stones / 200.0)
        return 0.5 + weight * (side_points(state.outcome.ranks, state.streak.sides, side) - 0.5)


def cell_value(state: StreakState, cell: i64) -> i64:
    streak, seat = state.streak, state.to_move
    lines, holders, missing = streak.lines, state.holders, state.missing
    value: i64 = 0
    urgency: i64 = 0
    own_threats: i64 = 0
    rival_threats: i64 = 0
    for link in range(lines.starts[cell], lines.starts[cell + 1]):
        line = lines.through[link]
        holder, short = holders[line], missing[line]
        if holder == UNCLAIMED:
            value += 1
        elif holder == seat:
            if short == 1:
                return WIN
            value += 1 + 4 * (streak.length - short)
            if short == 2:
                own_threats += 1
        elif holder != BLOCKED:
            value += 3 * (streak.length - short)
            if short == 1:
                urgency = max(urgency, (seat + streak.players - holder) % streak.players)
            elif short == 2:
                rival_threats += 1
    if own_threats > 1:
        value += FORK
    if rival_threats > 1:
        value += BLOCK_FORK
    return value + urgency * BLOCK


def add_neighbours(state: StreakState, frontier: Pool, cell: i64) -> None:
    neighbours = state.streak.grid.neighbours
    for link in range(6 * cell, 6 * cell + 6):
        if neighbours[link] != OFF_BOARD and state.empty.has(neighbours[link]):
            frontier.add(neighbours[link])
