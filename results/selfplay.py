"""Train a small Hex agent by self-play, rate its checkpoints, and plot the curve.

`python results/selfplay.py` needs only numpy and the extra `plots`. docs/training.md explains it.
"""

import argparse
import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # these matrices are too small to share out

import numpy as np
from matplotlib.figure import Figure

import arena

GAMES, HIDDEN, RATE, ENTROPY = 256, 128, 0.003, 0.03


def forward(weights, observation, mask):
    """The hidden layer, each action's chance, and the expected result from -1 to 1."""
    into, policy, value = weights
    hidden = np.maximum(observation.reshape(len(mask), -1) @ into, 0)
    logits = np.where(mask, hidden @ policy, -1e9)
    chances = np.exp(logits - logits.max(axis=1, keepdims=True))
    return hidden, chances / chances.sum(axis=1, keepdims=True), hidden @ value


class Agent(arena.Bot):
    def __init__(self, weights):
        self.weights = [layer.copy() for layer in weights]

    def choose(self, turn):
        _, chances, value = forward(
            self.weights, turn.observation()[None], turn.action_mask()[None]
        )
        turn.info(score=round(float(value[0]), 3))
        return turn.move(chances.argmax())


def self_play(env, step, weights, rng, length):
    """Some steps of every game, each with the result that followed for the seat that moved."""
    seen = []
    for _ in range(length):
        chances = forward(weights, step.observation, step.action_mask)[1]
        actions = (chances / rng.exponential(size=chances.shape)).argmax(axis=1)
        after = env.step(actions)
        seen.append((step, actions, after))
        step = after
    # The seats take turns, so what is good for the next to move is bad for this one.
    results, result = [], forward(weights, step.observation, step.action_mask)[2]
    for before, _, after in reversed(seen):
        result = np.where(
            after.done, 2 * after.rewards[np.arange(GAMES), before.to_move] - 1, -result
        )
        results.append(result)
    rows = [(before.observation, before.action_mask, actions) for before, actions, _ in seen]
    return step, *map(np.concatenate, zip(*rows)), np.concatenate(results[::-1])


def gradients(weights, observation, mask, actions, results):
    """Of an actor-critic's objective, with a bonus for keeping its options open."""
    hidden, chances, value = forward(weights, observation, mask)
    surprise, logs = results - value, np.log(chances + 1e-12)
    by_logit = -chances * surprise[:, None]
    by_logit[np.arange(len(actions)), actions] += surprise
    by_logit -= ENTROPY * chances * (logs - (chances * logs).sum(axis=1, keepdims=True))
    by_hidden = (by_logit @ weights[1].T + surprise[:, None] * weights[2]) * (hidden > 0)
    inputs = observation.reshape(len(mask), -1)
    return [inputs.T @ by_hidden, hidden.T @ by_logit, hidden.T @ surprise]


def train(size, stops):
    """A checkpoint after each of these numbers of updates."""
    env, rng = arena.batch_env("bridge", GAMES, size=size), np.random.default_rng(1)
    shapes = [(np.prod(env.observation_shape), HIDDEN), (HIDDEN, env.actions), (HIDDEN,)]
    weights = [rng.normal(0, 0.05, shape).astype(np.float32) for shape in shapes]
    means, squares = ([np.zeros_like(layer) for layer in weights] for _ in range(2))
    step, checkpoints = env.reset(seed=1), {}
    for update in range(max(stops) + 1):
        if update in stops:
            checkpoints[f"step{update:05}"] = Agent(weights)
            print(f"{update} of {max(stops)} updates", flush=True)
        step, *batch = self_play(env, step, weights, rng, length=8)
        for layer, mean, square, slope in zip(weights, means, squares, gradients(weights, *batch)):
            mean += 0.1 * (slope - mean)  # Adam
            square += max(0.001, 1 / (update + 1)) * (slope**2 - square)
            layer += RATE * mean / (np.sqrt(square) + 1e-8)
    return checkpoints


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--quick", action="store_true", help="a smaller board, for a few seconds")
size, stops, deals = (
    (4, [0, 30, 200], 10) if parser.parse_args().quick else (5, [0, 30, 100, 300, 1000, 5000], 50)
)
checkpoints = train(size, stops)
run = arena.run(
    game="bridge",
    options={"size": size},
    engines={**checkpoints, "random": "random", "greedy": "greedy", "mcts": "mcts"},
    openings={"random": 2},  # the agents are deterministic
    time={"nodes": 100},
    deals=deals,
    seed=1,
    out="results/selfplay",
    fresh=True,
)
ratings = run.ratings(anchor="random").set_index("engine")
print(ratings.round(2), run.crosstable().round(2).to_string(), sep="\n\n")

axes, own = (
    Figure((4.5, 3), dpi=200, layout="constrained").subplots(),
    ratings.loc[list(checkpoints)],
)
axes.errorbar(stops, own.elo, [own.elo - own.low, own.high - own.elo], fmt="o-", capsize=2)
for name in ("random", "greedy", "mcts"):
    axes.axhline(ratings.elo[name], color="grey", linestyle=":")
    axes.annotate(name, (1.02, ratings.elo[name]), xycoords=("axes fraction", "data"), va="center")
axes.set_xscale("symlog", linthresh=stops[1])
axes.set_xticks(stops, [str(stop) for stop in stops])
axes.set(xlabel="updates", ylabel="Elo above random", xlim=(-stops[1] / 4, 1.5 * stops[-1]))
axes.figure.savefig(run.folder / "curve.png")
