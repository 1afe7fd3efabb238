"""How the built-in bots play Capture.

An edge is safe if it leaves no hexagon with one gap. A chain is a run of hexagons with two gaps
each. Tracing one of its edges is a sacrifice: the next player can take the whole chain.
"""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from arena.games.capture.rules import Capture, CaptureState
from arena.rules.cells import Pool, full_pool
from arena.rules.chance import Rng
from arena.rules.grid import OFF_BOARD
from arena.rules.hints import SearchHints
from arena.rules.strategy import Strategy

ENDLESS: Final = 1_000_000
SEARCH_FROM: Final = 30  # with more safe edges than this, playouts cannot tell them apart
SACRIFICE_FROM: Final = 4  # with this few safe edges, an early sacrifice can pay
MAX_SACRIFICES: Final = 8  # the most that are searched in one position


class IndexedCapture(Capture):
    """The same rules, with states that keep two indexes for the search."""

    def start(self, key: str) -> "IndexedState":
        cells = self.grid.size
        gap_xor = vec[i64]([0] * cells)
        for link in range(6 * cells):
            gap_xor[link // 6] ^= self.edges.around[link]
        capturable = full_pool(cells)
        capturable.count = 0
        return IndexedState(super().start(key), gap_xor, capturable)


class IndexedState(CaptureState):
    """Updates its indexes with every edge, since building them for each playout would be slow."""

    def __init__(self, plain: CaptureState, gap_xor: vec[i64], capturable: Pool) -> None:
        super().__init__(plain.capture, plain.untraced, plain.gaps, plain.owners, plain.captured)
        self.to_move = plain.to_move
        self.outcome = plain.outcome
        # Per cell, the XOR of its untraced edges. Given all of them but one, it yields that one.
        self.gap_xor = gap_xor
        self.capturable = capturable  # the cells with one gap

    def copy(self) -> "IndexedState":
        return IndexedState(super().copy(), self.gap_xor[:], self.capturable.copy())

    def trace(self, edge: i64) -> None:
        edges = self.capture.edges
        super().trace(edge)
        self.update_indexes(edges.first[edge], edge)
        if edges.second[edge] != OFF_BOARD:
            self.update_indexes(edges.second[edge], edge)

    def update_indexes(self, cell: i64, traced: i64) -> None:
        self.gap_xor[cell] ^= traced
        gaps = self.gaps[cell]
        if gaps == 1:
            self.capturable.add(cell)
        elif gaps == 0:
            self.capturable.discard(cell)


class CaptureStrategy(Strategy[IndexedState]):
    def __init__(self, game: Capture) -> None:
        super().__init__(
            SearchHints(
                exploration=0.6,
                # With several rivals the tree grows late. A deep one would have so few visits
                # per move that it would count on the rivals' mistakes.
                expand_after=2 if game.players == 2 else 1000,
                moves_per_seat=max(4, game.edges.count * 3 // 4 // game.players),
            )
        )

    def move_value(self, state: IndexedState, move: int) -> float:
        return edge_value(state, move)

    def candidates(self, state: IndexedState) -> list[int]:
        safe = safe_edges(state)
        if state.capturable.count:
            return captures(state, len(safe) <= SACRIFICE_FROM)
        if len(safe) > SEARCH_FROM:
            # Seeded by the position, so that the choice varies with the other players' moves.
            return [Rng(sum(safe)).pick(safe)]
        return safe if len(safe) > SACRIFICE_FROM else safe + sacrifices(state)

    def playout(self, state: IndexedState, rng: Rng) -> None:
        """Take all that is on offer, else play safe, else give as little as possible."""
        # An edge never becomes safe again, so each of these needs to be drawn only once.
        safe = vec[i64](safe_edges(state))
        left: i64 = len(safe)
        while state.outcome is None:
            if state.capturable.count:
                state.apply(state.gap_xor[state.capturable.items[0]])
            elif left:
                place = rng.below(left)
                edge = safe[place]
                left -= 1
                safe[place] = safe[left]
                if is_safe(state, edge):
                    state.apply(edge)
            else:
                state.apply(cheapest_sacrifice(state, rng))


def across(state: IndexedState, edge: i64, cell: i64) -> i64:
    """The cell on the other side of one of `cell`'s edges, or OFF_BOARD."""
    edges = state.capture.edges
    return edges.first[edge] + edges.second[edge] - cell


def gaps_of(state: IndexedState, cell: i64) -> i64:
    """The outside counts as a hexagon that never closes."""
    return ENDLESS if cell == OFF_BOARD else state.gaps[cell]


def is_safe(state: IndexedState, edge: i64) -> bool:
    edges = state.capture.edges
    return state.gaps[edges.first[edge]] > 2 and gaps_of(state, edges.second[edge]) > 2


def safe_edges(state: IndexedState) -> list[int]:
    untraced = state.untraced
    return [
        untraced.items[place]
        for place in range(untraced.count)
        if is_safe(state, untraced.items[place])
    ]


def follow_chain(state: IndexedState, start: i64, cell: i64, limit: i64) -> tuple[i64, i64, i64]:
    """Walk a chain from the edge `start` into `cell`, for at most `limit` hexagons.

    Returns the number of hexagons passed, the last edge crossed and the cell behind it.
    """
    edges, edge = state.capture.edges, start
    length: i64 = 0
    while length < limit and cell != OFF_BOARD and state.gaps[cell] == 2:
        length += 1
        edge ^= state.gap_xor[cell]
        cell = edges.first[edge] + edges.second[edge] - cell  # `across`, inlined for speed
        if edge == start:
            break
    return length, edge, cell


def given_away(state: IndexedState, edge: i64, limit: i64) -> i64:
    """How many hexagons the next player can take after `edge`. The count may stop at `limit`."""
    edges = state.capture.edges
    ahead, front_edge, front = follow_chain(state, edge, edges.first[edge], limit)
    if ahead and front_edge == edge:  # a ring
        return ahead
    behind, back_edge, back = follow_chain(state, edge, edges.second[edge], limit)
    if front != back or gaps_of(state, front) != 3:
        return ahead + behind
    # Both ends meet in one hexagon, which falls too, along with the chain on its third gap.
    tail = state.gap_xor[front] ^ front_edge ^ back_edge
    return ahead + behind + 1 + follow_chain(state, tail, across(state, tail, front), limit)[0]


def edge_value(state: IndexedState, edge: i64) -> float:
    """The hexagons taken, or else minus those given away."""
    edges = state.capture.edges
    one, other = state.gaps[edges.first[edge]], gaps_of(state, edges.second[edge])
    if one == 1 or other == 1:
        return 2.0 if one == other else 1.0
    # Opening a chain of two in its middle is better: the rival cannot then hand it back.
    return (0.25 if one == 2 and other == 2 else 0.0) - float(given_away(state, edge, ENDLESS))


def captures(state: IndexedState, may_decline: bool) -> list[int]:
    """One capture. If only a chain's end is left, also the edge that hands it over instead."""
    moves: list[int] = []
    for place in range(state.capturable.count):
        cell = state.capturable.items[place]
        edge = state.gap_xor[cell]
        near = across(state, edge, cell)
        length, _, end = follow_chain(state, edge, near, 3)
        if not may_decline or length != (2 if gaps_of(state, end) == 1 else 1):
            return [edge]
        moves = [edge, state.gap_xor[near] ^ edge]
    return moves


def sacrifices(state: IndexedState) -> list[int]:
    """The best edge of each of the shortest chains."""
    edges = state.capture.edges
    ranked = [
        (-edge_value(state, edge), edge) for edge in state.legal() if not is_safe(state, edge)
    ]
    ranked.sort()
    chains: dict[int, int] = {}
    for _, edge in ranked:
        front = follow_chain(state, edge, edges.first[edge], ENDLESS)
        back = follow_chain(state, edge, edges.second[edge], ENDLESS)
        is_ring = front[0] > 0 and front[1] == edge
        chains.setdefault(-front[0] if is_ring else min(front[1], back[1]), edge)
        if len(chains) == MAX_SACRIFICES:
            break
    return list(chains.values())


def cheapest_sacrifice(state: IndexedState, rng: Rng) -> i64:
    """The edge that gives away the fewest hexagons, in a position without safe edges."""
    untraced = state.untraced
    place = rng.below(untraced.count)
    best: i64 = 0
    least: i64 = ENDLESS
    for _ in range(untraced.count):
        size = given_away(state, untraced.items[place], least)
        if size < least:
            best, least = untraced.items[place], size
            if size == 1:
                break
        place = place + 1 if place + 1 < untraced.count else 0
    return best
