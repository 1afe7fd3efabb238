"""The margin is a reserve."""

import pytest
from harness import puppet
from refereeing import one_game

from arena.protocol.time_control import TimeControl
from arena.referee.clock import Clock


@pytest.mark.parametrize(
    ("moves", "reserve"),
    [
        ([(0.11, 0)], 0.045),
        ([(0.11, 0), (0.03, 0)], 0.07),
        ([(0.11, 0), (0, 0), (0, 0)], 0.1),
        ([(0.055, 0)] * 50, 0.1),
        ([(0.11, 0.04)], 0.085),
        ([(0.11, 0), (0.09, 0.08)], 0.05),  # being starved earns nothing either
    ],
)
def test_a_late_move_draws_and_each_move_puts_back(moves, reserve):
    clock = Clock(TimeControl(move=0.05), margin=0.1)
    for seconds, starved in moves:
        clock.charge(seconds, starved)
    assert clock.reserve == pytest.approx(reserve)


@pytest.mark.parametrize("time", ["move=0.05", "0.05+0.05"])
def test_a_bot_that_is_always_late_runs_out_of_reserve(tmp_path, time):
    field = [puppet("slow", "think=0.35", "pick=first"), puppet("other", "pick=last")]
    (forfeit,) = one_game(tmp_path, *field, time=time, margin=0.45, size=5).forfeits
    assert (forfeit.seat, forfeit.kind) == (0, "time")
    assert forfeit.ply > 0
    assert f"Its reserve ran out: {forfeit.ply // 2} late move(s) had left 0." in forfeit.detail
