import itertools
import pickle
from collections import Counter

from arena.rules.chance import Rng, derive, shuffled


def test_deals_never_change():
    assert derive("seed", 1) == "07ec6dbe0aaaf0ca765f9e761c867838"
    assert shuffled(list(range(10)), "key", "pile") == [1, 5, 2, 8, 6, 4, 3, 0, 7, 9]


def test_a_key_depends_on_where_its_parts_end():
    assert len({derive("ab", "c"), derive("a", "bc"), derive("abc"), derive("abc", "")}) == 4


def test_both_shuffles_give_every_order_equally_often():
    rng, dealt, searched = Rng(1), Counter(), Counter()
    for deal in range(1200):
        dealt[tuple(shuffled([0, 1, 2], str(deal), "pile"))] += 1
        rng.shuffle(items := [0, 1, 2])
        searched[tuple(items)] += 1
    for order in itertools.permutations(range(3)):  # 200 are due, with a deviation of 13
        assert 150 < dealt[order] < 250 and 150 < searched[order] < 250


def test_the_fast_generator_is_xoshiro128_starstar():
    rng = Rng(0)
    rng.a, rng.b, rng.c, rng.d = 1, 2, 3, 4
    assert [rng.word() for _ in range(4)] == [11520, 0, 5927040, 70819200]


def test_a_pickled_generator_goes_on_where_it_was():
    rng = Rng(2**40 + 1)
    rng.word()
    twin = pickle.loads(pickle.dumps(rng))
    assert [twin.word() for _ in range(5)] == [rng.word() for _ in range(5)]
