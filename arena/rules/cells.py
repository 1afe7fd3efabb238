"""A base for games whose moves are the empty cells of a grid."""

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from arena.rules.chance import Rng
from arena.rules.game import Game, View
from arena.rules.grid import Grid
from arena.rules.move_texts import as_list
from arena.rules.options import Options


@mypyc_attr(allow_interpreted_subclasses=True)
class GridGame(Game):
    """A game on a `Grid`. Unless it says otherwise, a move is a cell."""

    def __init__(self, players: int, options: Options, grid: Grid) -> None:
        super().__init__(players, options)
        self.grid = grid

    def write_move(self, move: int) -> str:
        return self.grid.names[move]

    def read_move(self, text: str) -> int:
        return self.grid.cell(text)

    def constants(self) -> View:
        return {"cells": self.grid.names}


class Pool:
    """A set of the numbers below a bound, with removal and random choice in constant time."""

    def __init__(self, items: vec[i64], places: vec[i64], count: i64) -> None:
        self.items = items  # the members come first
        self.places = places  # where each number is in `items`
        self.count = count

    def has(self, item: i64) -> bool:
        return self.places[item] < self.count

    def _move_to(self, item: i64, place: i64) -> None:
        other, old = self.items[place], self.places[item]
        self.items[old] = other
        self.places[other] = old
        self.items[place] = item
        self.places[item] = place

    def discard(self, item: i64) -> None:
        if self.has(item):
            self.count -= 1
            self._move_to(item, self.count)

    def add(self, item: i64) -> None:
        if not self.has(item):
            self._move_to(item, self.count)
            self.count += 1

    def pick(self, rng: Rng) -> i64:
        return self.items[rng.below(self.count)]

    def members(self) -> list[int]:
        """In rising order."""
        return as_list(self.packed())

    def packed(self) -> vec[i64]:
        places, count = self.places, self.count
        members = self.items[:count]
        found: i64 = 0
        item: i64 = 0
        while found < count:  # no branch, which would often be guessed wrong
            members[found] = item
            found += i64(places[item] < count)
            item += 1
        return members

    def copy(self) -> "Pool":
        return Pool(self.items[:], self.places[:], self.count)


def full_pool(size: i64) -> Pool:
    items = vec[i64]([0] * size)
    for item in range(size):
        items[item] = item
    return Pool(items, items[:], size)
