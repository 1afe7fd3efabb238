import copy
import pickle
import warnings

import numpy as np
import pytest
from harness import ROOT

import arena
from arena.games.registry import game_ids
from arena.rules.chance import Rng
from arena.rules.outcome import side_points

SHORT = {
    "capture": {"board": "hex:2"},
    "hexagonos": {"turns": 4},
    "hivelink6": {"max_turns": 20},
    "trigahex": {"max_turns": 10},
    "pathfinder": {"board": "hex:3", "blockers": 2, "distance": 2},
}
EVERY_GAME = pytest.mark.parametrize("game", game_ids())


def any_legal(masks, rng):
    return (masks * (1 + rng.random(masks.shape))).argmax(axis=-1)


@EVERY_GAME
def test_pettingzoos_own_tests(game):
    tests = pytest.importorskip("pettingzoo.test")
    with warnings.catch_warnings(
        action="ignore"
    ):  # it prefers plain arrays, as its own games do not
        tests.api_test(arena.env(game, **SHORT.get(game, {})), num_cycles=300)
        tests.seed_test(lambda: arena.env(game, **SHORT.get(game, {})), num_cycles=30)


@EVERY_GAME
def test_gymnasiums_checker(game):
    checker = pytest.importorskip("gymnasium.utils.env_checker")
    env = arena.solo_env(game, opponents=["random"], render_mode="ansi", **SHORT.get(game, {}))
    checker.check_env(env)
    assert env.render() == str(env.episode.state)


def test_rewards_are_the_arenas_points():
    pytest.importorskip("pettingzoo")
    env, rng, rewards = (
        arena.env("hexagonos", players=3, turns=2, render_mode="svg"),
        np.random.default_rng(1),
        {},
    )
    env.reset(seed=1)
    for agent in env.agent_iter():
        seen, rewards[agent], ended, _, info = env.last()
        env.step(None if ended else any_legal(seen["action_mask"], rng))
    assert [rewards[f"player_{n}"] for n in range(3)] == [
        side_points(info["ranks"], [0, 1, 2], n) for n in range(3)
    ]
    assert (sum(rewards.values()), env.render()[:4]) == (1.5, "<svg")


@pytest.mark.parametrize("opponent", ["greedy", "mcts", "expert", lambda seen, mask: mask.argmax()])
def test_solo_opponents_and_illegal_actions(opponent):
    pytest.importorskip("gymnasium")
    env = arena.solo_env("hex", opponents=[opponent], seat=1, nodes=10, size=3)
    seen, _ = env.reset(seed=1)
    assert seen[..., 1].sum() == 1
    for action, cause in (
        (env.action_masks().argmin(), "illegal now"),
        (9, "not among 0 to 8"),
        ([1, 2], "one whole number"),
        (0.5, "one whole number"),
    ):
        with pytest.raises(ValueError, match=cause):
            env.step(action)
    twin, ended = copy.deepcopy(env), False
    assert (twin.episode.observation(1) == seen).all()
    while not ended:
        _, reward, ended, _, info = env.step(env.action_masks().argmax())
    assert reward == (info["ranks"][1] == 1)


@pytest.mark.parametrize(
    ("opponents", "cause"),
    [
        (["random", "greedy"], "2 opponents are too many for 2 players"),
        ([], "must name at least one"),
        ([{}], "there is no opponent"),
        ([arena.Bot], "a Bot plays in arena.run"),
    ],
)
def test_opponents_that_cannot_play(opponents, cause):
    pytest.importorskip("gymnasium")
    with pytest.raises(ValueError, match=cause):
        arena.solo_env("hex", opponents=opponents, players=2)


@EVERY_GAME
def test_a_batch_agrees_with_single_games(game):
    env, rng = arena.batch_env(game, 3, **SHORT.get(game, {})), np.random.default_rng(1)
    first = step = env.reset(seed=5)
    states, chosen, finished = env.states, [[], [], []], 0
    while finished < 2:
        for place, state in enumerate(states):
            assert step.to_move[place] == state.to_move
            assert (step.action_mask[place] == env.arrays.mask(state, chosen[place])).all()
            assert (
                step.observation[place]
                == env.arrays.observation(state, state.to_move, chosen[place])
            ).all()
        actions = any_legal(step.action_mask, rng)
        step = env.step(actions)
        for place, state in enumerate(states):
            chosen[place], move = env.arrays.follow(state, [*chosen[place], actions[place]])
            if move >= 0:
                state.apply(move)
                chosen[place] = []
            ended = state.outcome
            assert step.done[place] == (ended is not None)
            assert step.rewards[place].tolist() == [
                side_points(ended.ranks, [0, 1], n) if ended else 0 for n in (0, 1)
            ]
            if ended:
                states[place], finished = env.states[place], finished + 1
    assert (env.reset(seed=5).observation == first.observation).all()


def test_a_bad_batch_of_actions_changes_nothing():
    env = arena.batch_env("hex", 2, size=3)
    env.reset(1)
    env.step([4, 4])
    for actions, cause in (
        ([0, 4], "in game 1 .* action 4 is illegal"),
        ([0, -1], "not among"),
        ([0], r"shape \(2,\)"),
        ([0.0, 1.0], "whole numbers"),
    ):
        with pytest.raises(ValueError, match=cause):
            env.step(actions)
    assert env.step(np.array([0, 1], np.uint8)).action_mask.sum() == 14


def test_a_grid_plug_in_gets_arrays_and_pickles(monkeypatch):
    monkeypatch.setenv("HEX_ARENA_GAME_FILES", "{}")
    env = arena.batch_env(str(ROOT / "docs/example-game/snort.py"), 1, size=2)
    env.reset(1)
    step = env.step([0])
    assert (step.observation.shape, step.observation.sum(axis=(0, 1, 2)).tolist()) == (
        (1, 3, 3, 4),
        [0, 1, 7, 3],
    )
    assert (
        pickle.loads(pickle.dumps(env.states[0])).legal()
        == np.flatnonzero(step.action_mask).tolist()
    )


@EVERY_GAME
def test_states_behave_like_python_objects(game):
    state, rng = arena.new_game(game, np.int64(2), seed=np.int64(1), **SHORT.get(game, {})), Rng(1)
    twins = [pickle.loads(pickle.dumps(state)), copy.deepcopy(state)]
    while state.outcome is None:
        move = np.int64(state.random_move(rng))
        assert state.game.text(move) in state.legal_moves()
        for one in (state, *twins):
            one.apply(move)
        twins[0] = pickle.loads(pickle.dumps(twins[0]))
        assert twins[0].whole() == twins[1].whole() == state.whole()
    assert type(twins[0].view(np.int32(1))["seat"]) is int
    assert twins[0].outcome == state.outcome


@pytest.mark.parametrize("game", ["hexagonos", "trigahex"])
def test_a_revised_observation_is_that_of_a_single_game(game):
    env, rng = arena.batch_env(game, 2), np.random.default_rng(1)
    step, chosen, revised = env.reset(seed=1), [], 0
    for _ in range(150):
        state, actions = env.states[0], any_legal(step.action_mask, rng)
        assert (step.observation[0] == env.arrays.observation(state, state.to_move, chosen)).all()
        chosen, move = env.arrays.follow(state, [*chosen, actions[0]])
        chosen = [] if move >= 0 else chosen
        revised += bool(chosen)
        step.observation[:] = 7  # the caller's to change
        step = env.step(actions)
    assert revised > 50
