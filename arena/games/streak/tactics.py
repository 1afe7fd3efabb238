"""How the built-in bots judge cells: by the lines through them that someone can still complete."""

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from arena.games.streak.lines import BLOCKED, UNCLAIMED
from arena.rules.cells import Pool, full_pool
from arena.rules.chance import Rng
from arena.rules.grid import OFF_BOARD

if TYPE_CHECKING:
    from arena.games.streak.game import StreakState

WIN: Final = 100_000_000
BLOCK: Final = 1_000_000  # times how soon the threat's holder moves
FORK: Final = 100_000  # two lines that are each left one cell short
BLOCK_FORK: Final = 10_000
WIDTH: Final = 12
NOISE: Final = 8


def cell_value(state: "StreakState", cell: i64) -> i64:
    rules, seat = state.rules, state.to_move
    lines, holders, missing = rules.lines, state.holders, state.missing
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
            value += 1 + 4 * (rules.length - short)
            if short == 2:
                own_threats += 1
        elif holder != BLOCKED:
            value += 3 * (rules.length - short)
            if short == 1:
                urgency = max(urgency, (seat + rules.players - holder) % rules.players)
            elif short == 2:
                rival_threats += 1
    if own_threats > 1:
        value += FORK
    if rival_threats > 1:
        value += BLOCK_FORK
    return value + urgency * BLOCK


def candidates(state: "StreakState") -> list[int]:
    """A win, or else a block of the next player's win, or else the cells of the highest value."""
    ranked = [(-cell_value(state, cell), cell) for cell in state.legal()]
    ranked.sort()
    forced = -ranked[0][0] >= (state.rules.players - 1) * BLOCK
    return [cell for _, cell in ranked[: 1 if forced else WIDTH]]


def add_neighbours(state: "StreakState", frontier: Pool, cell: i64) -> None:
    neighbours = state.rules.grid.neighbours
    for link in range(6 * cell, 6 * cell + 6):
        if neighbours[link] != OFF_BOARD and state.empty.has(neighbours[link]):
            frontier.add(neighbours[link])


def play_out(state: "StreakState", rng: Rng) -> None:
    """Play the best cell beside a coloured one, with a little noise, up to the horizon."""
    empty, cells = state.empty, state.rules.grid.size
    frontier = full_pool(cells)
    frontier.count = 0
    for cell in range(cells):
        if not empty.has(cell):
            add_neighbours(state, frontier, cell)
    left: i64 = state.rules.hints.horizon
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
