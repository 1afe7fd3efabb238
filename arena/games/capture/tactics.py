"""How the built-in bots judge edges.

An edge is safe if it leaves no hexagon with one gap. A chain is a run of hexagons with two gaps
each: tracing any of its edges gives the whole of it to the next player.
"""

from typing import TYPE_CHECKING, Final

from librt.vecs import vec
from mypy_extensions import i64

from arena.rules.chance import Rng
from arena.rules.grid import OFF_BOARD

if TYPE_CHECKING:
    from arena.games.capture.game import CaptureState

ENDLESS: Final = 1_000_000
SEARCH_FROM: Final = 30  # with more safe edges than this, playouts cannot tell them apart
SACRIFICE_FROM: Final = 4  # with this few, it can pay to give hexagons away for the turn
SACRIFICES: Final = 8


def gaps_of(state: "CaptureState", cell: i64) -> i64:
    """The outside counts as a hexagon that never closes."""
    return ENDLESS if cell == OFF_BOARD else state.gaps[cell]


def is_safe(state: "CaptureState", edge: i64) -> bool:
    edges = state.rules.edges
    return state.gaps[edges.first[edge]] > 2 and gaps_of(state, edges.second[edge]) > 2


def safe_edges(state: "CaptureState") -> list[int]:
    untraced = state.untraced
    return [
        untraced.items[place]
        for place in range(untraced.count)
        if is_safe(state, untraced.items[place])
    ]


def follow(state: "CaptureState", start: i64, cell: i64, limit: i64) -> tuple[i64, i64, i64]:
    """Walk a chain from the edge `start` into `cell`, for at most `limit` hexagons.

    Returns the hexagons passed, the last edge crossed and the cell behind it.
    """
    edges, edge = state.rules.edges, start
    length: i64 = 0
    while length < limit and gaps_of(state, cell) == 2:
        length += 1
        edge ^= state.gap_edges[cell]
        cell = edges.across(edge, cell)
        if edge == start:
            break
    return length, edge, cell


def gift(state: "CaptureState", edge: i64, limit: i64) -> i64:
    """The hexagons that `edge` lays open. Counting may stop once it reaches `limit`."""
    edges = state.rules.edges
    ahead, front_edge, front = follow(state, edge, edges.first[edge], limit)
    if ahead and front_edge == edge:  # a ring
        return ahead
    behind, back_edge, back = follow(state, edge, edges.second[edge], limit)
    if front != back or gaps_of(state, front) != 3:
        return ahead + behind
    # Both ends meet in one hexagon, which falls too, along with the chain on its third gap.
    tail = state.gap_edges[front] ^ front_edge ^ back_edge
    return ahead + behind + 1 + follow(state, tail, edges.across(tail, front), limit)[0]


def edge_value(state: "CaptureState", edge: i64) -> float:
    """The hexagons taken, or else minus those given away."""
    edges = state.rules.edges
    one, other = state.gaps[edges.first[edge]], gaps_of(state, edges.second[edge])
    if one == 1 or other == 1:
        return 2.0 if one == other else 1.0
    # A pair that is split down the middle cannot be handed back.
    return (0.25 if one == 2 and other == 2 else 0.0) - float(gift(state, edge, ENDLESS))


def candidates(state: "CaptureState") -> list[int]:
    safe = safe_edges(state)
    if state.ripe.count:
        return captures(state, len(safe) <= SACRIFICE_FROM)
    if len(safe) > SEARCH_FROM:
        # Seeded by the position, so that the edges are spread about and follow the other players'.
        return [Rng(sum(safe)).pick(safe)]
    return safe if len(safe) > SACRIFICE_FROM else safe + sacrifices(state)


def captures(state: "CaptureState", may_decline: bool) -> list[int]:
    """One capture, and where only the end of a chain is left, the edge that hands it over."""
    moves: list[int] = []
    for place in range(state.ripe.count):
        cell = state.ripe.items[place]
        edge = state.gap_edges[cell]
        near = state.rules.edges.across(edge, cell)
        length, _, end = follow(state, edge, near, 3)
        if not may_decline or length != (2 if gaps_of(state, end) == 1 else 1):
            return [edge]
        moves = [edge, state.gap_edges[near] ^ edge]
    return moves


def sacrifices(state: "CaptureState") -> list[int]:
    """The best edge of each of the shortest chains."""
    edges = state.rules.edges
    ranked = [
        (-edge_value(state, edge), edge) for edge in state.legal() if not is_safe(state, edge)
    ]
    ranked.sort()
    chains: dict[int, int] = {}
    for _, edge in ranked:
        front = follow(state, edge, edges.first[edge], ENDLESS)
        back = follow(state, edge, edges.second[edge], ENDLESS)
        is_ring = front[0] > 0 and front[1] == edge
        chains.setdefault(-front[0] if is_ring else min(front[1], back[1]), edge)
        if len(chains) == SACRIFICES:
            break
    return list(chains.values())


def smallest_gift(state: "CaptureState", rng: Rng) -> i64:
    """For a position without safe edges."""
    untraced = state.untraced
    place = rng.below(untraced.count)
    best: i64 = 0
    least: i64 = ENDLESS
    for _ in range(untraced.count):
        size = gift(state, untraced.items[place], least)
        if size < least:
            best, least = untraced.items[place], size
            if size == 1:
                break
        place = place + 1 if place + 1 < untraced.count else 0
    return best


def play_out(state: "CaptureState", rng: Rng) -> None:
    """Take all that is on offer, else play safe, else give as little as possible."""
    # An edge never becomes safe again, so each of these needs to be drawn only once.
    safe = vec[i64](safe_edges(state))
    left: i64 = len(safe)
    while state.outcome is None:
        if state.ripe.count:
            state.apply(state.gap_edges[state.ripe.items[0]])
        elif left:
            place = rng.below(left)
            edge = safe[place]
            left -= 1
            safe[place] = safe[left]
            if is_safe(state, edge):
                state.apply(edge)
        else:
            state.apply(smallest_gift(state, rng))
