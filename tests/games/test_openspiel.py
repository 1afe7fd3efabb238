"""The adapter for OpenSpiel's games, checked against OpenSpiel itself."""

import collections
import json
import pickle
import re
import shutil
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import pytest
from harness import puppet

import arena
from arena.bots.expert import Expert
from arena.bots.search import Search
from arena.errors import ArenaError, DealError, InputError
from arena.games.registry import find_spec, game_version, openspiel_ids
from arena.protocol.narrator import Introduction, Narrator
from arena.results.luck import has_chance
from arena.rules.chance import Rng
from arena.rules.effort import Effort
from arena.testing import check_game
from arena.tournament.plan import load_plan

pyspiel = pytest.importorskip("pyspiel")

import sweep  # noqa: E402

from arena.games.openspiel import game as adapter  # noqa: E402
from arena.games.openspiel import loading  # noqa: E402
from arena.games.openspiel.facts import FACTS  # noqa: E402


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
@pytest.mark.parametrize("name", [one.removeprefix("openspiel:") for one in openspiel_ids()])
def test_the_sweep_finds_no_fault_in_a_listed_game(name, monkeypatch):
    monkeypatch.setattr(loading, "try_apart", lambda name, parameters: None)  # a process for each
    sweep.check_defaults(name)
    for players, options in sweep.settings(name, every_count=False):
        sweep.check_deal(find_spec(f"openspiel:{name}").load(players, options), seed=1, looks=3)


def test_the_table_of_facts_has_only_games_that_exist_and_covers_all_with_secrets():
    assert FACTS.keys() <= loading.registered().keys()
    assert all(facts.source for facts in FACTS.values())
    assert all(FACTS[one.partition(":")[2]].refused for one in openspiel_ids(refused=True))


def test_the_listing_says_why_a_game_is_refused(desk):
    said = desk.command("games", "openspiel").stdout
    assert re.search(r"repeated_leduc_poker .* Refused: a folded card is shown", said)
    assert "openspiel:crossword" not in openspiel_ids()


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


def told(state, moves, seat):
    """The seat and move of each `played` line that `seat` is owed after these moves."""
    narrator = Narrator(Introduction(state.game), seat, ["moves"])
    for move in moves:
        narrator.witness(state, move)
        state.apply(move)
    return [tuple(map(int, line.split()[1:])) for line in narrator.owed.splitlines()]


@pytest.mark.parametrize(
    ("name", "players", "hidden"),
    [
        ("hanabi", 3, 0),
        ("leduc_poker", 3, 0),
        ("dou_dizhu", 3, 0),
        ("gin_rummy", 2, 0),
        ("battleship", 2, 10),  # the ships
        ("sheriff", 2, 1),  # the cargo
        ("trade_comm", 2, 2),  # the trades
        ("skat", 3, 2),  # the discards
        ("first_sealed_auction", 3, 3),
    ],
)
def test_all_moves_are_announced_but_the_hidden_ones(name, players, hidden):
    state, rng, unseen = new(name, players), Rng(1), 0
    while state.outcome is None:
        move = state.random_move(rng)
        unseen += state.seen_as(move, (state.to_move + 1) % players) is None
        state.apply(move)
    assert unseen == hidden


@pytest.mark.parametrize("name", ["hearts", "euchre"])
def test_a_card_is_announced_only_as_it_is_played_to_a_trick(name):
    unseen = set()
    for seed in range(12):
        state, rng, count = new(name, 4, seed), Rng(seed), 0
        while state.outcome is None:
            move, other = state.random_move(rng), (state.to_move + 2) % 4
            card, seen = state.move_name(move), state.seen_as(move, other)
            state.apply(move)
            if len(card) == 2 and state.outcome is None:
                tricks = state.view(other)["information"].partition("Tricks:")[2]
                assert (card in tricks) == (seen is not None)
                count += seen is None
        unseen.add(count)
    assert unseen - {0} == {12 if name == "hearts" else 1}


def test_simultaneous_moves_are_told_once_all_have_chosen():
    assert told(new("goofspiel", 3), [4, 5], 2) == []
    assert told(new("goofspiel", 3), [4, 5, 6, 7], 2) == [(0, 4), (1, 5), (2, 6)]
    assert told(new("goofspiel", 3), [4, 5, 6, 7], 0) == [(0, 4), (1, 5), (2, 6), (0, 7)]
    assert told(new("goofspiel", imp_info=True), [4, 5, 6], 1) == [(1, 5)]
    assert told(new("zerosum", game="matrix_pd()"), [1, 0], 1) == [(0, 1), (1, 0)]


@pytest.mark.parametrize(("obstype", "counted"), [("reveal-nothing", 0), ("reveal-numturns", 1)])
def test_dark_hex_counts_the_others_attempts_only_if_asked_to(obstype, counted):
    clean, clumsy = (new("misere", game=f"dark_hex(obstype={obstype})") for _ in "ab")
    told(clean, [0, 4], 0)
    told(clumsy, [0, 0, 4], 0)
    assert (clean.view(0) != clumsy.view(0)) == counted


@pytest.mark.parametrize("name", ["connect_four", "backgammon", "kuhn_poker"])
def test_the_view_that_is_sent_is_the_view(name):
    state, rng = new(name), Rng(1)
    encode = Introduction(state.game).encode
    while state.outcome is None:
        assert json.loads(encode(state.view_to_send(0))) == state.view(0)
        state.apply(state.random_move(rng))


def test_the_rules_name_the_seats():
    state = new("chess")
    assert state.game.rules()["seats"][state.to_move] == "White"
    assert "seats" not in new("kuhn_poker").game.rules()


@pytest.mark.parametrize("chess960", [False, True])
def test_the_quick_names_of_chess_moves_are_openspiels(chess960):
    game = arena.load_game("openspiel:chess", chess960=chess960)
    assert (game.hidden, has_chance(game)) == (chess960, chess960)
    for seed in range(4):
        state, rng = game.start(str(seed)), Rng(seed)
        while state.outcome is None:
            theirs = {str(move): state.inner.action_to_string(move) for move in state.legal()}
            assert state.view(state.to_move)["names"] == theirs
            state.apply(state.random_move(rng))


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


@pytest.mark.parametrize(("name", "players"), [("negotiation", 2), ("stones_and_gems", 1)])
def test_a_game_with_its_own_generator_follows_the_key_and_hides_it(name, players):
    state = new(name, players)
    finish(state.copy(), seed=9)  # it must not use up the original's numbers
    ends = [finish(one).whole() for one in (state, new(name, players))]
    assert ends[0] == ends[1] != finish(new(name, players, 2)).whole()
    assert "seed" not in json.dumps(state.game.rules()) and not state.game.can_rebuild()


def test_a_game_with_its_own_generator_is_refused_for_entries(desk):
    keys = {"options": None, "entries": "handed-in/*"}
    with pytest.raises(InputError, match=r"line \d+: openspiel:negotiation has so few seeds"):
        load_plan(desk.folder / desk.write(game="openspiel:negotiation", **keys))
    # Hanabi takes a seed too, but its cards are drawn from the deal's key.
    assert load_plan(desk.folder / desk.write(game="openspiel:hanabi", **keys)).has_entries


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
    assert new("universal_poker", 3).inner.num_players() == 3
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
        ("hex", 2, {"board_size": 10_000}, "needs more than 1000 MB"),
        ("pathfinding", 3, {}, "'players' must be 1"),
        ("negotiation", 2, {"rng_seed": 1}, "no option 'rng_seed'"),
        ("quoridor", 3, {}, "credited to the wrong seat"),
        ("checkers", 2, {"columns": 10}, "the wrong piece"),
        ("zerosum", 2, {"game": "go_fish()"}, "in go_fish, a seat is shown"),
        ("start_at", 2, {"game": "kuhn_poker()", "history": "0"}, "nobody has checked"),
        ("add_noise", 2, {"game": "negotiation()", "epsilon": 0.1}, "cannot be given a seed"),
        ("misere", 2, {"game": "add_noise(game=nim(),epsilon=0.1,seed=1)"}, "given a seed"),
        ("mfg_garnet", 1, {}, "mean-field"),
        ("crossword", 1, {}, "its moves have no numbers"),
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


def test_an_error_of_openspiels_costs_a_real_deal_and_not_an_imagined_one():
    state = new("tic_tac_toe")
    state.play("4")
    imagined = state.game.from_view(state.view(1), Rng(1))
    imagined.apply(4)  # the cell is taken, so OpenSpiel fails one of its checks
    assert (imagined.outcome.reason, imagined.value(0)) == ("error", 0.5)
    with pytest.raises(DealError, match="tic_tac_toe failed inside OpenSpiel"):
        state.apply(4)


def test_a_return_out_of_bounds_is_never_clamped():
    with pytest.raises(DealError, match="outside its bounds"):
        finish(new("misere", 1, game="2048(max_tile=16)"))  # it takes 2048's own bound
    state = finish(new("2048", 1, max_tile=16))
    assert state.inner.get_game().max_utility() < state.outcome.scores[0] < state.game.payoffs[1]


def test_a_game_without_an_end_is_broken_off():
    state = new("pig", winscore=10**9, horizon=2 * 10**9)
    imagined = state.game.from_view(state.view(0), Rng(1))
    state.length = imagined.length = adapter._MOST_ACTIONS - 10
    assert finish(imagined).outcome.reason == "error"
    with pytest.raises(DealError, match="has not ended after 1,000,000 actions"):
        finish(state)


def test_a_copy_of_morpion_solitaire_outlives_its_original():
    finish(new("morpion_solitaire", 1).copy().copy())


@pytest.mark.once
def test_games_that_an_earlier_release_played_open_although_they_are_refused_now(desk, tmp_path):
    folder = shutil.copytree(Path(__file__).parent.parent / "data/openspiel", tmp_path / "old")
    assert "13 games checked, 0 problems" in desk.command("verify", folder).stdout
    desk.command("report", folder)
    run = arena.load(folder)
    assert set(run.positions.label) == set(run.games.label)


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


def test_a_trump_that_is_named_in_euchres_second_round_reaches_every_seat():
    state = find_spec("openspiel:euchre").load(4, {}).start("key")
    for _ in range(4):
        state.apply(state.parse("Pass", state.legal()))
    trump = state.legal()[-1]
    assert state.move_name(trump) in ("Clubs", "Diamonds", "Hearts", "Spades")
    assert {state.seen_as(trump, seat) for seat in range(4)} == {str(trump)}
