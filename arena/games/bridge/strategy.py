"""How the built-in bots play Hex."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from arena.games.bridge.rules import EMPTY, Bridge, BridgeState
from arena.rules.chance import Rng
from arena.rules.hints import SearchHints
from arena.rules.strategy import Strategy

FAR: Final = 1000


class BridgeStrategy(Strategy[BridgeState]):
    def __init__(self, game: Bridge) -> None:
        moves = max(4, game.cells // 4)
        super().__init__(
            SearchHints(exploration=0.0, rave=400, expand_after=8, moves_per_seat=moves)
        )

    def playout(self, state: BridgeState, rng: Rng) -> None:
        # A full board has the same winner as the game on the way to it, so one check is enough.
        if state.outcome is not None:
            return
        owners, empty, seat = state.owners, state.empty, state.to_move
        cell: i64 = EMPTY
        while empty.count:
            if cell != EMPTY:
                cell = threatened_link(state, cell, seat)
            if cell == EMPTY:
                cell = empty.pick(rng)
            owners[cell] = seat
            empty.discard(cell)
            seat = 1 - seat
        state.declare(0 if rows_connected(state) else 1)

    def played_by(self, state: BridgeState, move: int) -> int:
        cell: i64 = move
        return state.owners[cell] if cell < state.bridge.cells else -1

    def move_value(self, state: BridgeState, move: int) -> float:
        """The lead in stones still needed; among equals, the cell nearest the centre."""
        after = state.copy()
        after.apply(move)
        seat, bridge = state.to_move, state.bridge
        needed = stones_needed(after, seat)
        if needed == 0:
            return float(FAR * FAR)
        off_centre = bridge.grid.distance(move % bridge.cells, bridge.size // 2 * (bridge.size + 1))
        return float(stones_needed(after, 1 - seat) - needed) - 0.01 * off_centre


def threatened_link(state: BridgeState, intruder: i64, seat: i64) -> i64:
    """The cell that saves two of `seat`'s stones, which `intruder` came between, or EMPTY."""
    owners, around, base = state.owners, state.bridge.around, 6 * intruder
    before, middle = around[base + 4], around[base + 5]
    for link in range(base, base + 6):
        after = around[link]
        if owners[middle] == EMPTY and owners[before] == seat and owners[after] == seat:
            return middle
        before, middle = middle, after
    return EMPTY


def rows_connected(state: BridgeState) -> bool:
    """Flood a full board from the first row. It uses up `groups` and `empty` as scratch."""
    owners, around, cells = state.owners, state.bridge.around, state.bridge.cells
    stack, seen = state.groups, state.empty.places
    height: i64 = 0
    for cell in range(state.bridge.size):
        if owners[cell] == 0:
            seen[cell] = -1
            stack[height] = cell
            height += 1
    while height:
        height -= 1
        base = 6 * stack[height]
        for link in range(base, base + 6):
            near = around[link]
            if near == cells + 1:
                return True
            if near < cells and owners[near] == 0 and seen[near] >= 0:
                seen[near] = -1
                stack[height] = near
                height += 1
    return False


def stones_needed(state: BridgeState, seat: i64) -> i64:
    owners, around, cells = state.owners, state.bridge.around, state.bridge.cells
    bank = cells + 2 * seat
    cost = vec[i64]([FAR] * (cells + 4))
    cost[bank] = 0
    best: i64 = FAR
    changed = True
    while changed:
        changed = False
        for cell in range(cells):
            if owners[cell] == 1 - seat:
                continue
            step: i64 = 0 if owners[cell] == seat else 1
            for link in range(6 * cell, 6 * cell + 6):
                if cost[around[link]] + step < cost[cell]:
                    cost[cell] = cost[around[link]] + step
                    changed = True
                if around[link] == bank + 1 and cost[cell] < best:
                    best = cost[cell]
    return best
