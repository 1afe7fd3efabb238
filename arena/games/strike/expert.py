"""How `expert` plays Strike: once two seats are left, by the theorem of Sprague and Grundy.

The seat that takes the last safe cell wins. The safe cells fall into regions that cannot affect
each other. Each region acts like a heap in Nim, whose size is its *nimber*, and the mover loses if
the nimbers' XOR is 0. A set of cells is a number with a bit for each safe cell or lone stone.
"""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from arena.games.strike.rules import EMPTY, Strike, StrikeState
from arena.games.strike.strategy import StrikeStrategy
from arena.rules.chance import Rng
from arena.rules.effort import Advice, Effort
from arena.rules.grid import OFF_BOARD

_BITS: Final = 62
_NODES_A_STEP: Final = 0.03
_MAX_KNOWN: Final = 2_000_000  # regions, which take about 300 MB
_SOLVING: Final = 0.8  # the share of the effort after which the general search takes over
_UNKNOWN: Final = -1
# For a set with one member, that member is at the set modulo 67.
_MEMBER: Final = vec[i64]([0] * 67)
for _bit in range(_BITS):
    _MEMBER[(1 << _bit) % 67] = _bit


class StrikeExpert(StrikeStrategy):
    def __init__(self, game: Strike) -> None:
        super().__init__(game)

    def advise(self, state: StrikeState, effort: Effort, rng: Rng) -> Advice | None:
        # While a strike is not yet possible, the board may fill up and the game be drawn.
        if state.still_in() > 2 or not state.safe.count:
            return None
        safe, neighbours = state.safe.members(), state.strike.grid.neighbours
        rng.shuffle(safe)
        beside = {neighbours[6 * cell + way] for cell in safe for way in range(6)} - {OFF_BOARD}
        stones = sorted([cell for cell in beside if state.owners[cell] != EMPTY])
        if len(safe) + len(stones) > _BITS:  # so far from the end, no search tells moves apart
            return Advice(safe[:1], 0.5)
        if state.safe.count == state.empty.count:
            return None
        solver = Solver(safe + stones, neighbours, effort)
        all_safe: i64 = (1 << len(safe)) - 1
        all_stones: i64 = (1 << len(stones)) - 1 << len(safe)
        options = [(solver.after(all_safe, all_stones, bit), bit) for bit in range(len(safe))]
        order = sorted([(solver.hardness(*left), left, bit) for left, bit in options])
        for _, (cells, lone), bit in order:
            lost = solver.loses(cells, lone, 0)
            if lost == _UNKNOWN:
                break
            if lost:
                return Advice([safe[bit]], 1.0)
        else:
            return Advice([safe[order[-1][2]]], 0.0)
        return None


class Solver:
    def __init__(self, cells: list[int], neighbours: vec[i64], effort: Effort) -> None:
        bits = {cell: 1 << place for place, cell in enumerate(cells)}
        self.near = vec[i64](
            [sum([bits.get(neighbours[6 * cell + way], 0) for way in range(6)]) for cell in cells]
        )
        self.effort = effort
        # For each region, its nimber as ~nimber, or else a bit for each nimber that it is not.
        self.known: dict[int, int] = {}

    def beside(self, cells: i64) -> i64:
        found: i64 = 0
        while cells:
            found |= self.near[_MEMBER[(cells & -cells) % 67]]
            cells &= cells - 1
        return found

    def after(self, safe: i64, stones: i64, cell: i64) -> tuple[i64, i64]:
        near = self.near[cell]
        safe &= ~(1 << cell)
        if near & stones:
            return safe & ~(near | self.beside(near & stones)), stones & ~near
        return safe & ~(near & self.beside(stones & self.beside(near & safe))), stones | 1 << cell

    def region(self, safe: i64, stones: i64) -> i64:
        """The safe cells and stones that hang together with the first safe cell."""
        found = edge = safe & -safe
        while edge:
            edge = self.beside(edge) & (safe | stones) & ~found
            found |= edge
        return found

    def hardness(self, safe: i64, stones: i64) -> i64:
        total: i64 = 0
        while safe:
            region = self.region(safe, stones) & safe
            total += _size(region) * _size(region)
            safe &= ~region
        return total

    def loses(self, safe: i64, stones: i64, heap: i64) -> i64:
        """Whether the mover loses, with a heap of Nim beside the board: 1, 0 or _UNKNOWN.

        Only the small regions need their nimbers. For the largest, one comparison is enough.
        """
        largest: i64 = 0
        left = safe
        while left:
            region = self.region(left, stones)
            left &= ~region
            if _size(region & safe) > _size(largest & safe):
                region, largest = largest, region
            nimber: i64 = 0
            while region:
                equal = self.equals(region & safe, region & stones, nimber)
                if equal == _UNKNOWN:
                    return _UNKNOWN
                if equal:
                    break
                nimber += 1
            heap ^= nimber
        return self.equals(largest & safe, largest & stones, heap)

    def equals(self, safe: i64, stones: i64, nimber: i64) -> i64:
        if not safe & safe - 1:
            return i64(nimber == i64(safe != 0))
        key = int(safe) << _BITS | int(stones)
        known: i64 = self.known.get(key, 0)
        if known < 0 or known >> nimber & 1:
            return i64(~known == nimber)
        self.effort.spend(_NODES_A_STEP)
        if self.effort.used > _SOLVING or len(self.known) > _MAX_KNOWN:
            return _UNKNOWN
        winning: i64 = 0
        for smaller in range(nimber):
            winning = winning or self.equals(safe, stones, smaller)
        if winning == 1:
            return 0
        options: list[int] = []
        for cell in range(i64(len(self.near)) if not winning else 0):
            if safe >> cell & 1:
                options.append(_size(self.after(safe, stones, cell)[0]) << 6 | cell)
        options.sort()
        for option in options:
            cells, lone = self.after(safe, stones, option & 63)
            winning = self.loses(cells, lone, nimber)
            if winning:
                break
        if winning == _UNKNOWN:
            return _UNKNOWN
        self.known[key] = self.known.get(key, 0) | 1 << nimber if winning else ~nimber
        return 1 - winning


def _size(cells: i64) -> i64:
    cells -= cells >> 1 & 0x1555555555555555
    cells = (cells & 0x3333333333333333) + (cells >> 2 & 0x3333333333333333)
    return (cells + (cells >> 4) & 0x0F0F0F0F0F0F0F0F) % 255
