"""A Hex board made for searching, and the cells on it that can be filled in without a move.

A *spot* is a cell, or a place in the rim of two rows around them, whose stones stand for the banks.
A spot's *ring* is its six neighbours as digits in base 3, clockwise from east. A digit is 0 for an
empty spot, and otherwise a *colour*, which is the seat plus one.
"""

from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i64

from arena.games.bridge.rules import BridgeState
from arena.rules.grid import STEPS

RINGS: Final = 729  # a spot with a stone has this added to its ring
DIGITS: Final = vec[i64]([1, 3, 9, 27, 81, 243])
NO_SPOT: Final = 0


def digits_of(ring: int) -> list[int]:
    return [ring // DIGITS[direction] % 3 for direction in range(6)]


def _dead_rings() -> vec[i64]:
    """1 for the rings of a cell that neither side can use (Björnsson, Hayward and others, 2006)."""
    dead = vec[i64]([0] * (2 * RINGS))
    for own, rival in ((1, 2), (2, 1)):
        for shape in ([own, own, own, own, 0, 0], [own, own, own, 0, rival, 0]):
            _mark(dead, shape)
        _mark(dead, [own, own, 0, rival, rival, 0])
    return dead


def _mark(rings: vec[i64], shape: list[int]) -> None:
    """Mark every turn of a shape, with anything in place of its two zeros."""
    for fillers in range(9):
        full = shape.copy()
        full[5], full[shape.index(0)] = fillers // 3, fillers % 3
        for turn in range(6):
            rings[sum([full[(d + turn) % 6] * DIGITS[d] for d in range(6)])] = 1


DEAD: Final = _dead_rings()


class Frame:
    """What all boards of one size share."""

    def __init__(self, size: int) -> None:
        self.size: i64 = size
        self.width: i64 = size + 4
        self.area: i64 = self.width * self.width
        self.steps = vec[i64]([dq + dr * self.width for dq, dr in STEPS + STEPS])  # twice round
        self.spots = vec[i64]([self.spot(cell % size, cell // size) for cell in range(size * size)])
        # At 2 * seat + end, the cells beside one of the seat's banks.
        self.shores = vec[vec[i64]](
            [vec[i64]([self.spot(q, r) for q in range(size)]) for r in (0, size - 1)]
            + [vec[i64]([self.spot(q, r) for r in range(size)]) for q in (0, size - 1)]
        )
        self.cells = vec[i64]([-1] * self.area)
        for cell in range(size * size):
            self.cells[self.spots[cell]] = cell

    def spot(self, q: i64, r: i64) -> i64:
        return (r + 2) * self.width + q + 2


class Board:
    def __init__(
        self, frame: Frame, colours: vec[i64], rings: vec[i64], empty: vec[i64], places: vec[i64]
    ) -> None:
        self.frame = frame
        self.colours = colours
        self.rings = rings
        self.empty = empty  # the first `count` are the empty spots
        self.places = places  # where each spot is in `empty`
        self.count: i64 = len(empty)
        self.seat: i64 = 0
        self.last: i64 = NO_SPOT
        self.before_last: i64 = NO_SPOT

    def copy(self) -> "Board":
        empty = self.empty[: self.count]
        twin = Board(self.frame, self.colours[:], self.rings[:], empty, self.places[:])
        twin.seat, twin.last, twin.before_last = self.seat, self.last, self.before_last
        return twin

    def put(self, spot: i64, colour: i64) -> None:
        rings, width = self.rings, self.frame.width
        self.colours[spot] = colour
        rings[spot] += RINGS
        rings[spot - 1] += colour
        rings[spot - width] += 3 * colour
        rings[spot - width + 1] += 9 * colour
        rings[spot + 1] += 27 * colour
        rings[spot + width] += 81 * colour
        rings[spot + width - 1] += 243 * colour
        self.count -= 1
        moved, place = self.empty[self.count], self.places[spot]
        self.empty[place] = moved
        self.places[moved] = place

    def play(self, spot: i64) -> None:
        self.put(spot, self.seat + 1)
        self.seat = 1 - self.seat
        self.before_last, self.last = self.last, spot

    def fill_in(self) -> vec[i64]:
        """Fill dead cells, and the pairs of cells that one side has captured; return them.

        A side has captured a pair if its stone on either cell would leave the other dead.
        """
        filled, rings, steps = vec[i64](), self.rings, self.frame.steps
        before: i64 = -1
        while before < len(filled):
            before = len(filled)
            for spot in self.empty[: self.count]:
                if not 0 < rings[spot] < RINGS:
                    continue
                if DEAD[rings[spot]]:
                    self.put(spot, 2 - self.seat)
                    filled = append(filled, spot)
                for link in range(i64(6)):
                    way, colour = link >> 1, 1 + (link & 1)
                    other = spot + steps[way]
                    if (
                        DEAD[rings[spot] + colour * DIGITS[way]]
                        if rings[spot] < RINGS and rings[other] < RINGS
                        else 0
                    ) and DEAD[rings[other] + colour * DIGITS[way + 3]]:
                        self.put(spot, colour)
                        self.put(other, colour)
                        filled = append(append(filled, spot), other)
        return filled

    def connects(self, seat: i64) -> bool:
        """Whether the seat's stones join its banks. It negates those that it reaches."""
        colours, frame, stack = self.colours, self.frame, self.places
        steps, cells, height = frame.steps, frame.cells, i64(0)
        for spot in frame.shores[2 * seat]:
            if colours[spot] == seat + 1:
                colours[spot] = -1 - seat
                stack[height] = spot
                height += 1
        while height:
            height -= 1
            spot = stack[height]
            for direction in range(i64(6)):
                near = spot + steps[direction]
                if colours[near] == seat + 1 and cells[near] >= 0:
                    colours[near] = -1 - seat
                    stack[height] = near
                    height += 1
        return any(colours[spot] < 0 for spot in frame.shores[2 * seat + 1])


def board_of(frame: Frame, state: BridgeState) -> Board:
    width = frame.width
    colours = vec[i64]([2 if 2 <= spot // width < width - 2 else 1 for spot in range(frame.area)])
    rings, places = vec[i64]([RINGS] * frame.area), vec[i64]([0] * frame.area)
    for spot in frame.spots:
        colours[spot], places[spot] = 0, frame.cells[spot]
    for spot in frame.spots:
        rings[spot] = 0
        for direction in range(6):
            rings[spot] += colours[spot + frame.steps[direction]] * DIGITS[direction]
    board = Board(frame, colours, rings, frame.spots[:], places)
    for cell in range(len(frame.spots)):
        if state.owners[cell] >= 0:
            board.put(frame.spots[cell], state.owners[cell] + 1)
    board.seat = state.to_move
    return board
