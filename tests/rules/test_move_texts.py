import random

from librt.strings import BytesWriter
from librt.vecs import vec
from mypy_extensions import i64

from arena.rules.move_texts import MoveTexts, Texts


def test_a_list_is_joined_alike_whatever_came_before_it():
    texts, rng, numbers = Texts(lambda number: f" {number}"), random.Random(1), []
    pool = [0, 1, 7, 10, 8209, 8210, 2**60]  # few, so that lists repeat; some share a slot
    for _ in range(3000):
        start = rng.randint(0, len(numbers))
        numbers[start : start + rng.randrange(4)] = rng.choices(pool, k=rng.randrange(3))
        assert texts.joined(vec[i64](numbers)).decode() == "".join(f" {n}" for n in numbers)


def test_a_plug_in_may_number_its_moves_as_it_likes():
    out, moves = BytesWriter(), [-1, -5, 0, 8209, 2**70, 0]
    MoveTexts(str).write(out, moves)
    assert out.getvalue().split() == [str(move).encode() for move in moves]
