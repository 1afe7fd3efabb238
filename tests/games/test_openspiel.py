"""The adapter for OpenSpiel's games, checked against OpenSpiel itself."""

import collections
import json
import pickle
import subprocess
import sys
import warnings

import numpy as np
import pytest
from harness import puppet

import arena
from arena.bots.expert import Expert
from arena.bots.search import Search
from arena.errors import ArenaError, InputError
from arena.games.registry import find_spec, game_version, openspiel_ids
from arena.rules.chance import Rng
from arena.rules.effort import Effort
from arena.testing import check_game

pyspiel = pytest.importorskip("pyspiel")


def new(name, players=2, seed=1, **options):
    return arena.new_game(f"openspiel:{name}", players, seed, **options)


def finish(state, seed=1):
    rng = Rng(seed)
    while state.outcome is None:
        state.apply(state.random_move(rng))
    return state


def check_against_openspiel(run):
    """Each stored game, on a fresh state of OpenSpiel's own, ends with the stored scores."""
    with run.reader() as reader:
        for stored in reader.games():
            spec = reader.manifest.labels[stored.label]
            moves = list(map(int, reader.moves(stored.number).texts.split()))
            ours = arena.load_game(spec.game, spec.players, **spec.options).start(stored.key)
            for move in moves:
                ours.apply(move)
            # The adapter gives only the seed and the outcomes of chance, which no store holds.
            state = pyspiel.load_game(str(ours.inner.get_game())).new_initial_state()
            for step in ours.inner.full_history():
                if state.is_chance_node():
                    assert dict(state.chance_outcomes())[step.action] > 0
                    state.apply_action(step.action)
                else:
                    state.apply_action_with_legality_check(moves.pop(0))
            assert state.is_terminal() and not moves, spec.game
            assert state.returns() == [seat.score for seat in stored.seats], spec.game


@pytest.mark.slow
@pytest.mark.once
def test_every_game_plays_and_verifies_or_is_refused_at_the_start(desk):
    games, refused = [], {}
    # These two solve their deals with open cards, which takes seconds.
    quick = {
        "bridge": {"use_double_dummy_result": False},
        "bridge_uncontested_bidding": {"num_redeals": 1},
    }
    for kind in pyspiel.registered_games():
        game_id = f"openspiel:{kind.short_name}"
        if kind.default_loadable and game_id in openspiel_ids():
            players = pyspiel.load_game(kind.short_name).num_players()
            options = quick.get(kind.short_name, {})
            try:
                arena.load_game(game_id, players)
                games.append({"game": game_id, "players": players, "options": options})
            except InputError as error:
                refused[kind.short_name] = str(error)
    assert list(refused) == ["crossword"] and len(games) >= 107
    run = desk.run(game=None, options=None, games=games, engines=[puppet("a"), puppet("b")])
    assert (run.games.label.nunique(), len(run.forfeits)) == (len(games), 0)
    assert f"{run.count()} games checked, 0 problems" in desk.command("verify", run.folder).stdout
    check_against_openspiel(run)


def test_a_run_of_each_kind_of_game_agrees_with_openspiel(desk):
    names = ["connect_four", "leduc_poker", "matrix_rps", "negotiation"]
    games = [{"game": f"openspiel:{name}"} for name in names]
    games.append({"game": "openspiel:skat", "players": 3})
    run = desk.run(game=None, options=None, games=games, engines=[puppet("a"), puppet("b")])
    assert (run.games.label.nunique(), len(run.forfeits)) == (5, 0)
    check_against_openspiel(run)


@pytest.mark.parametrize(
    ("name", "players", "options"),
    [("tic_tac_toe", 2, {}), ("pig", 3, {"winscore": 10}), ("catch", 1, {})],
)
def test_the_contract_holds_with_perfect_information(name, players, options):
    check_game(f"openspiel:{name}", players, options)


def test_the_built_in_bots_find_a_win():
    state = new("connect_four")
    for move in "010101":
        state.play(move)
    search = Search(state.game, state.view(0), Rng(1))
    search.run(100, 0, lambda: False)
    assert search.best_move() == 0
    advice = Expert(state.game).advise(state.view(0), Effort(100, 0, lambda: False), Rng(1))
    assert (advice.line[0], advice.score) == (0, 1.0)


def test_a_seat_is_told_nothing_of_anothers_hidden_move(desk):
    engines = [puppet("a", "log=sent"), puppet("b", "log=sent")]
    desk.run(game="openspiel:dark_hex", options=None, engines=engines)
    told, seat = 0, None
    for lines in desk.logs("sent"):
        for words in map(str.split, lines):
            seat = words[5] if words[0] == "newgame" else seat
            if words[0] == "played":
                assert words[1] == seat
                told += 1
            if words[0] == "view":
                assert "history" not in json.loads(" ".join(words[1:]))
    assert told


@pytest.mark.parametrize("name", ["dark_hex", "matrix_rps", "goofspiel"])
def test_a_view_is_the_same_after_any_hidden_move(name):
    seen = set()
    for move in (first := new(name)).legal():
        (state := first.copy()).apply(move)
        seen.add(json.dumps([state.view(1), state.diagram(1), first.seen_as(move, 1)]))
    assert len(seen) == 1


def test_a_view_has_openspiels_strings_and_names():
    state = new("kuhn_poker")
    assert state.view(0) == {
        "seat": 0,
        "to_move": 0,
        "scores": [0, 0],
        "observation": state.inner.observation_string(0),
        "information": state.inner.information_state_string(0),
        "names": {"0": "Pass", "1": "Bet"},
    }
    assert (state.view(1)["names"], state.move_name(1)) == ({}, "Bet")
    assert state.game.move_names(state.view(0)) == {"0": "Pass", "1": "Bet"}


def test_a_move_may_be_given_by_its_name():
    assert new("kuhn_poker").play(" bet ") == 1
    assert new("hanabi").play("(play  0)") == 5
    with pytest.raises(ValueError, match="'raise' is not the number or name"):
        new("kuhn_poker").play("Raise")
    state = new("chess")
    for name in ["d4", "e6", "Bd2", "Bb4", "h3", "Bc3"]:
        state.play(name)
    assert state.move_named("bxc3") != state.move_named("Bxc3")
    with pytest.raises(ValueError, match="one legal move"):
        state.play("BXC3")


def test_chance_has_openspiels_odds_and_ignores_the_play():
    rolls = collections.Counter(new("2048", 1, seed).inner.history()[0] % 2 for seed in range(1000))
    assert 70 < rolls[1] < 130  # one new tile in ten is a 4
    for seed in range(10):
        boards = set()
        for line in ("1 1", "2 1", "1 2 1"):
            state = new("leduc_poker", seed=seed)
            for move in line.split():
                state.play(move)
            boards.add((*state.inner.history()[:2], state.inner.history()[-1]))
        assert len(boards) == 1


def test_a_rebuilt_state_does_not_foresee_the_dice():
    state = new("pig")
    rolls = set()
    for seed in range(40):
        guess = state.game.from_view(state.view(0), Rng(seed))
        guess.play("0")
        rolls.add(guess.inner.history()[-1])
    assert len(rolls) == 6


@pytest.mark.parametrize(("name", "players"), [("tarok", 3), ("stones_and_gems", 1)])
def test_a_game_with_its_own_generator_follows_the_key_and_hides_it(name, players):
    state = new(name, players)
    finish(state.copy(), seed=9)  # it must not use up the original's numbers
    ends = [finish(one).whole() for one in (state, new(name, players))]
    assert ends[0] == ends[1] != finish(new(name, players, 2)).whole()
    assert "seed" not in json.dumps(state.game.rules()) and not state.game.can_rebuild()


@pytest.mark.parametrize("name", ["backgammon", "leduc_poker", "negotiation"])
def test_a_pickled_state_plays_on_alike(name):
    state = new(name)
    state.apply(state.legal()[0])
    twin = pickle.loads(pickle.dumps(state))
    assert finish(twin).whole() == finish(state).whole()
    assert pickle.loads(pickle.dumps(state)).outcome == state.outcome


def test_parameters_are_options():
    game = arena.load_game("OpenSpiel:connect_four", rows="4", columns=5)
    assert (game.options, len(game.start("").legal())) == ({"rows": 4, "columns": 5}, 5)
    assert game.rules()["parameters"]["x_in_row"] == 4
    assert arena.load_game("openspiel:kuhn_poker", 3).payoffs == (-2, 4)
    assert arena.load_game("openspiel:hanabi", 3).sides == [0, 0, 0]
    assert len(new("dark_hex", board_size=4).legal()) == 16
    twice = finish(new("repeated_game", stage_game="matrix_pd()", num_repetitions=2))
    assert len(twice.inner.history()) == 4
    assert game_version(game.id).endswith(pyspiel.__version__) and game_version("bridge") is None


@pytest.mark.parametrize(
    ("name", "players", "options", "cause"),
    [
        ("conect_four", 2, {}, "did you mean 'connect_four'"),
        ("kuhn_poker(players=3)", 2, {}, "give its parameters as options"),
        ("connect_four", 2, {"rows": "many"}, "'rows' must be a whole number"),
        ("connect_four", 2, {"rows": 2**40}, "'rows' must be a whole number"),
        ("hanabi", 2, {"colors": 9}, "OpenSpiel crashes"),
        ("hex", 2, {"board_size": 0}, "no legal move"),
        ("hearts", 2, {}, "must be one of 4"),
        ("universal_poker", 3, {}, "'players' must be 2"),
        ("tarok", 3, {"rng_seed": 1}, "no option 'rng_seed'"),
        ("mfg_garnet", 1, {}, "mean-field"),
        ("crossword", 1, {}, "action structs only"),
        ("misere", 2, {}, "OpenSpiel says"),
        ("misere", 2, {"game": "negotiation()"}, "cannot be given a seed"),
    ],
)
def test_what_cannot_work_is_refused_with_the_reason(name, players, options, cause):
    with pytest.raises(InputError, match=cause):
        find_spec(f"openspiel:{name}").load(players, options)


@pytest.mark.once
def test_a_search_is_refused_where_seats_have_secrets(desk):
    with pytest.raises(ArenaError, match=r"mcts needs to rebuild .* have secrets"):
        desk.run(game="openspiel:kuhn_poker", options=None, engines=["mcts", "random"])
    assert desk.stored() == 0


def test_an_error_of_openspiels_stops_a_real_game_and_not_an_imagined_one():
    state = new("tic_tac_toe")
    state.play("4")
    imagined = state.game.from_view(state.view(1), Rng(1))
    imagined.apply(4)  # the cell is taken, so OpenSpiel fails one of its checks
    assert (imagined.outcome.reason, imagined.value(0)) == ("error", 0.5)
    with pytest.raises(pyspiel.SpielError) as caught:
        state.apply(4)
    assert not isinstance(caught.value, InputError)  # that would be an illegal move


def test_the_environments_give_the_tensor_and_the_chips():
    env, rng = arena.batch_env("openspiel:kuhn_poker", 50), np.random.default_rng(1)
    step = env.reset(1)
    tensors = [state.inner.information_state_tensor(0) for state in env.states]
    assert step.observation.tolist() == tensors
    rewards = set()
    for _ in range(4):
        step = env.step(rng.integers(0, 2, 50))
        rewards |= set(map(tuple, step.rewards[step.done].tolist()))
    assert rewards == {(0, 1), (0.25, 0.75), (0.75, 0.25), (1, 0)}
    tests = pytest.importorskip("pettingzoo.test")
    with warnings.catch_warnings(action="ignore"):
        tests.api_test(arena.env("openspiel:mancala"), num_cycles=100)
    solo = arena.solo_env("openspiel:kuhn_poker", opponents=[lambda seen, mask: 0], seat=0)
    solo.reset(seed=1)
    assert solo.step(1)[1:3] == (0.75, True)  # it bets, and wins the ante
    with pytest.raises(InputError, match="opponent greedy needs to rebuild"):
        arena.solo_env("openspiel:kuhn_poker")
    with pytest.raises(InputError, match="no tensor"):
        arena.batch_env("openspiel:liars_dice_ir", 1)


@pytest.mark.once
def test_our_own_games_do_not_load_openspiel_and_the_extra_is_named():
    script = """
import sys, arena
from arena.games.registry import game_ids
for game in game_ids(): arena.new_game(game)
assert "pyspiel" not in sys.modules
sys.modules["pyspiel"] = None
arena.new_game("openspiel:chess")
"""
    done = subprocess.run([sys.executable, "-P", "-c", script], capture_output=True, text=True)
    assert "needs the extra 'openspiel'" in done.stderr
