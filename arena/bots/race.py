"""The search of `expert` where a tree would learn nothing, since sampled hands seldom repeat.

All moves that are still in the race are tried in the same worlds with the same luck. After each
stage the worse half drops out, which is the sequential halving of Karnin, Koren and Somekh.
"""

import math
from typing import Any

from arena.bots.search import Node
from arena.rules.chance import Rng
from arena.rules.effort import Advice, Effort
from arena.rules.game import State, View
from arena.rules.strategy import Strategy


def race(strategy: Strategy[Any], state: State, view: View, effort: Effort, rng: Rng) -> Advice:
    root, luck = Node(strategy, state, rng), Rng(0)
    runners = list(range(len(root.moves)))
    stages = math.ceil(math.log2(len(runners)))
    worlds = 0.0
    for stage in range(1, stages + 1):
        while effort.used < stage / stages:
            world, seed = state.game.from_view(view, rng), rng.word()
            values: list[float] = []
            for edge in runners:
                luck.reseed(seed)
                values.append(_trial(strategy, world.copy(), root.moves[edge], root.side, luck))
                if not effort.spend(1.0):
                    break
            if len(values) == len(runners):
                worlds += 1.0
                for edge, value in zip(runners, values):
                    root.gains[edge] += value
        ranked = [(-root.gains[e] - root.bonus[e] * math.sqrt(worlds + 1.0), e) for e in runners]
        runners = [edge for _, edge in sorted(ranked)[: (len(runners) + 1) // 2]]
    move = root.moves[runners[0]]
    if worlds:
        return Advice([move], root.gains[runners[0]] / worlds)
    return Advice([move], _trial(strategy, state.copy(), move, root.side, rng))


def _trial(strategy: Strategy[Any], state: State, move: int, side: int, luck: Rng) -> float:
    state.apply(move)
    if state.outcome is None:
        strategy.playout(state, luck)
    return strategy.value(state, side)
