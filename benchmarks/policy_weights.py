"""Tune the weights of `expert`'s playouts by self-play, and print them for its `WEIGHTS`.

This is SPSA on the weights' logarithms. The playouts play each other directly, without a search or
a referee, so that a minute holds tens of thousands of games.
"""

import argparse

import numpy as np

import arena
from arena.games.hivelink6.expert import HiveLinkExpert
from arena.games.hivelink6.strategy.weights import WEIGHTS as HIVELINK_WEIGHTS
from arena.games.trigahex.expert import TrigahexExpert
from arena.games.trigahex.strategy import WEIGHTS as TRIGAHEX_WEIGHTS
from arena.rules.chance import Rng

GAMES = {
    "hivelink6": (HiveLinkExpert, HIVELINK_WEIGHTS, {"max_turns": 120}),
    "trigahex": (TrigahexExpert, TRIGAHEX_WEIGHTS, {"max_turns": 200}),
}
DEALS_A_STEP = 8
SPREAD = 0.25
RATE = 0.12


def lead(game, expert, ours, theirs, deals, rng):
    """Wins less losses for each game, with every deal played from both seats."""
    policies, total = [expert(game, list(weights)) for weights in (ours, theirs)], 0
    for _ in range(deals):
        start = game.start(rng.key())
        for seat in (0, 1):
            state = start.copy()
            while state.outcome is None:
                state.apply(policies[state.to_move ^ seat].playout_move(state, rng))
            total += state.outcome.ranks[1 - seat] - state.outcome.ranks[seat]
    return total / (2 * deals)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=GAMES)
    parser.add_argument("--steps", type=int, default=6000)
    arguments = parser.parse_args()
    expert, first, options = GAMES[arguments.game]
    game = arena.new_game(arguments.game, **options).game
    weights, rng, signs = np.array(first, float), Rng(1), np.random.default_rng(1)
    for step in range(1, arguments.steps + 1):
        way = signs.choice([-1.0, 1.0], len(weights))
        change = np.exp(SPREAD * way)
        gain = lead(game, expert, weights * change, weights / change, DEALS_A_STEP, rng)
        weights *= np.exp(RATE * (1.1 - step / arguments.steps) * gain * way)
        if step % (arguments.steps // 6) == 0:
            share = 0.5 + lead(game, expert, weights, first, 500, rng) / 2
            print(
                f"{share:.1%} against the first:", [float(f"{w:.3g}") for w in weights], flush=True
            )


if __name__ == "__main__":
    main()
