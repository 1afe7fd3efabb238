"""What `--dry-run` says: the size of a schedule, and how long its clocks allow it to take."""

from collections import Counter
from typing import NamedTuple

from arena.rules.chance import Rng
from arena.tournament.formats import FORMATS
from arena.tournament.plan import Plan, PlannedEvent

_SAMPLES = 20


class Estimate(NamedTuple):
    label: str
    games: int | None  # None: until a verdict
    seconds_per_game: float | None  # None: no clock bounds it


def _longest_game(plan: Plan, planned: PlannedEvent) -> float | None:
    """The most time that any of some random games would allow the slowest time control."""
    controls = {spec.time or planned.event.time for spec in plan.engines.values()}
    if not all(control.base or control.move for control in controls):
        return None
    rng, longest = Rng(1), 0.0
    for sample in range(_SAMPLES):
        state = planned.rules.start(str(sample))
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


def estimate(plan: Plan) -> list[Estimate]:
    system = FORMATS[plan.config.format](plan.terms(list(plan.engines), ""))
    return [
        Estimate(label, system.games(label), _longest_game(plan, planned))
        for label, planned in plan.events.items()
    ]
