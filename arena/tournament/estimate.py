"""The size of a schedule, and how long its clocks allow it to take."""

from collections import Counter
from typing import NamedTuple

from arena.config.labels import PlannedLabel
from arena.formats import format_of
from arena.formats.summary import Size
from arena.rules.chance import Rng
from arena.tournament.machine import worker_count
from arena.tournament.plan import Plan

_SAMPLES = 20


class Estimate(NamedTuple):
    size: Size
    game_seconds: dict[str, float | None]  # the longest, by label, if there is a clock
    workers: int
    seconds: float | None  # for all games, if they and their clocks have a limit
    warnings: list[str]


def _longest_game(plan: Plan, planned: PlannedLabel) -> float | None:
    """The most time that any of some random games would allow the slowest time control."""
    controls = {spec.time or planned.spec.time for spec in plan.engines.values()}
    if not all(control.base or control.move for control in controls):
        return None
    rng, longest = Rng(1), 0.0
    for sample in range(_SAMPLES):
        state = planned.game.start(str(sample))
        moves: Counter[int] = Counter()
        while state.outcome is None:
            moves[state.to_move] += 1
            state.apply(state.random_move(rng))
        allowed = sum(
            max(c.base + count * (c.increment + c.move) for c in controls)
            for count in moves.values()
        )
        longest = max(longest, allowed)
    return longest


def estimate(plan: Plan) -> Estimate:
    system, workers = format_of(plan.draft()), worker_count(plan)
    warnings, size = system.check(), system.size()
    each = {label: _longest_game(plan, planned) for label, planned in plan.labels.items()}
    seconds = None
    if None not in size.games.values() and all(each.values()):
        work = sum((size.games[label] or 0) * (each[label] or 0) for label in each)
        # At the end of each round, all workers but one may be waiting for its last game.
        waits = size.rounds * max(filter(None, each.values())) * (1 - 1 / workers)
        seconds = work / workers + waits
    return Estimate(size, each, workers, seconds, warnings)
