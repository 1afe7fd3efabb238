import gc

import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

import arena
from arena.games.float32.bits import float32


@given(st.floats(1e-37, 1e38) | st.floats(1e-6, 1), st.sampled_from([1, -1]))
@example(0.0, 1)
@example(1 - 2**-25, 1)  # it rounds up to the next exponent
@example(1 + 2**-24, 1)  # a tie goes to the even fraction, below
@example(1 + 3 * 2**-24, -1)  # and above
def test_the_bits_are_those_of_numpy(size, sign):
    assert float32(sign * size) == np.float32(sign * size).view(np.int32)


def test_an_observation_outlives_its_batch_and_is_the_users_to_change():
    env = arena.batch_env("bridge", 2, size=3)
    first = env.reset(1).observation
    second, empty = env.step([0, 1]).observation[0], first.copy()
    del env
    gc.collect()
    arena.batch_env("bridge", 2, size=3).reset(1).observation.fill(7)
    second += 1
    assert (first == empty).all() and (first.dtype, second.sum()) == (np.float32, 36)


def test_a_batch_that_is_written_in_parts_is_the_same(monkeypatch):
    def observations():
        env, seen = arena.batch_env("trigahex", 5), []
        step = env.reset(1)
        for _ in range(6):
            seen.append((step := env.step(step.action_mask.argmax(1))).observation)
        return np.stack(seen)

    whole = observations()
    monkeypatch.setattr("arena.learn.batch._MOST_IN_A_VEC", 0)
    assert (observations() == whole).all()
