"""How `expert` plays Capture: its playouts end with the best play on the chains that are left.

The seat that is handed a chain may take it all and open the next. Or it may leave the last two
hexagons of a chain, or the last four of a ring, so that its rival has to open the next.
"""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from arena.games.capture.rules import Capture
from arena.games.capture.strategy import (
    ENDLESS,
    CaptureStrategy,
    IndexedState,
    follow_chain,
    given_away,
    is_safe,
    safe_edges,
)
from arena.rules.chance import Rng
from arena.rules.hints import SearchHints

_SHORT: Final = 2  # a chain of up to so many hexagons can be opened so that it must be taken
_LOOK_AHEAD: Final = 10  # chains


class CaptureExpert(CaptureStrategy):
    def __init__(self, game: Capture) -> None:
        super().__init__(game)
        if game.players == 2:
            self.hints = SearchHints(exploration=0.6, expand_after=1)

    def playout(self, state: IndexedState, rng: Rng) -> None:
        if state.capture.players > 2:
            super().playout(state, rng)
            return
        safe = safe_edges(state)
        rng.shuffle(safe)
        for edge in safe:
            _take_all(state)
            if state.outcome is None and state.untraced.has(edge) and is_safe(state, edge):
                state.apply(edge)
        _take_all(state)
        while state.outcome is None and _open_short_chains(state, rng):
            pass
        if state.outcome is None:
            seat, chains = state.to_move, Chains(state)
            lead = chains.lead(0, 0, state.captured[seat], state.captured[1 - seat], _LOOK_AHEAD)
            state.captured[seat], state.captured[1 - seat] = max(lead, 0), max(-lead, 0)
            state.finish("target")


def _take_all(state: IndexedState) -> None:
    while state.outcome is None and state.capturable.count:
        state.apply(state.gap_xor[state.capturable.items[0]])


def _open_short_chains(state: IndexedState, rng: Rng) -> bool:
    """Hand over the shortest chains in turn, and say whether there were any."""
    untraced = state.untraced
    edges, start = untraced.items[: untraced.count], rng.below(untraced.count)
    for size in range(i64(1), _SHORT + 1):
        before = untraced.count
        for place in range(start - len(edges), start):
            edge = edges[place]
            playable = state.outcome is None and untraced.has(edge)
            if playable and given_away(state, edge, size + 1) == size:
                state.apply(edge)
                _take_all(state)
        if untraced.count < before:
            return True
    return False


class Chains:
    """The chains and rings of a position without safe edges, as if none touched another."""

    def __init__(self, state: IndexedState) -> None:
        edges, untraced = state.capture.edges, state.untraced
        seen = vec[i64]([0] * len(state.gaps))
        chains: list[int] = []
        rings: list[int] = []
        for start in untraced.items[: untraced.count]:
            cell = edges.first[start]
            if seen[cell] or state.gaps[cell] != 2:
                continue
            length, last, _ = follow_chain(state, start, cell, ENDLESS)
            if last == start and length > 1:
                rings.append(length)
            else:
                chains.append(given_away(state, start, ENDLESS))
            for cell in (edges.first[start], edges.second[start]):
                edge = start
                while cell >= 0 and state.gaps[cell] == 2 and not seen[cell]:
                    seen[cell] = 1
                    edge ^= state.gap_xor[cell]
                    cell = edges.first[edge] + edges.second[edge] - cell
        self.chains = vec[i64](sorted(chains))
        self.rings = vec[i64](sorted(rings))
        self.target: i64 = state.capture.target

    def lead(self, chain: i64, ring: i64, own: i64, rival: i64, depth: i64) -> i64:
        """1, 0 or -1 for the seat that must open the shortest chain or ring from these on."""
        chains, rings = self.chains, self.rings
        if own >= self.target or rival >= self.target or not depth:
            return _sign(own - rival)
        best: i64 = -2
        if chain < len(chains):
            best = self.opened(chain + 1, ring, chains[chain], 2, own, rival, depth)
        if ring < len(rings) and best < 1:
            best = max(best, self.opened(chain, ring + 1, rings[ring], 4, own, rival, depth))
        return _sign(own - rival) if best == -2 else best

    def opened(
        self, chain: i64, ring: i64, size: i64, left: i64, own: i64, rival: i64, depth: i64
    ) -> i64:
        taken = -self.lead(chain, ring, rival + size, own, depth - 1)
        if taken < 0 or size < left or size <= _SHORT:
            return taken
        return min(taken, self.lead(chain, ring, own + left, rival + size - left, depth - 1))


def _sign(lead: i64) -> i64:
    return max(-1, min(lead, 1))
