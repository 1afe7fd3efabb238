import random

import pytest

from arena.errors import InputError
from arena.rules.bits import WORD_BITS, lowest_bit
from arena.rules.cells import full_pool
from arena.rules.grid import OFF_BOARD, Grid


@pytest.mark.parametrize(("board", "size"), [("hex:3", 19), ("rhombus:4", 16), ("rect:5x4", 20)])
def test_neighbours_face_each_other_and_are_the_cells_one_step_away(board, size):
    grid = Grid(board, ["c3"])
    assert grid.size == size - 1
    for cell in range(grid.size):
        around = list(grid.neighbours[6 * cell : 6 * cell + 6])
        near = {other for other in range(grid.size) if grid.distance(cell, other) == 1}
        assert set(around) - {OFF_BOARD} == near
        for other in near:
            assert grid.neighbours[6 * other + (around.index(other) + 3) % 6] == cell


@pytest.mark.parametrize(
    ("board", "holes", "message"),
    [
        ("hex:0", [], "must be rect:WxH, rhombus:N or hex:N"),
        ("hex:14", [], "more than 26 columns"),
        ("hex:2", ["a1"], "'a1' is not a cell of hex:2"),
        ("rect:1x1", ["a1"], "leaves no cell"),
    ],
)
def test_a_board_that_cannot_be_is_refused(board, holes, message):
    with pytest.raises(InputError, match=message):
        Grid(board, holes)


def test_a_pool_behaves_like_a_set():
    pool, plain, rng = full_pool(9), set(range(9)), random.Random(1)
    twin = pool.copy()
    for _ in range(300):
        method, item = rng.choice(["add", "discard"]), rng.randrange(9)
        getattr(pool, method)(item)
        getattr(plain, method)(item)
        assert (pool.members(), pool.has(item)) == (sorted(plain), item in plain)
    assert twin.members() == list(range(9))


def test_the_lowest_bit_of_a_word():
    bits = range(WORD_BITS)
    assert [lowest_bit(2**WORD_BITS - 2**bit) for bit in bits] == list(bits)
