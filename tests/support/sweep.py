"""Plays OpenSpiel's games at random, and checks all that the adapter relies on.

The tests run it briefly, and `benchmarks/openspiel_sweep.py` at length.
"""

import json
import math

import pyspiel

from arena.games.openspiel.encoding import SpielEncoding
from arena.games.openspiel.facts import refusal
from arena.games.openspiel.spec import spec_of
from arena.rules.chance import Rng

_TWO_AGENTS = "A..b\n....\nB..a\n"
_HOLD_EM = {
    "betting": "limit",
    "numrounds": 4,
    "numranks": 13,
    "numholecards": 2,
    "numboardcards": "0 3 1 1",
    "firstplayer": "2 1 1 1",
    "blind": "10 5",
    "raisesize": "10 10 20 20",
    "maxraises": "3 4 4 4",
}
# The usual parameters beside the defaults. Each flag is also tried the other way by itself.
USUAL = {
    "2048": [{"max_tile": 16}],
    "add_noise": [{"game": f"{name}()", "epsilon": 0.1} for name in ("kuhn_poker", "nim")],
    "backgammon": [{"scoring_type": "full_scoring"}],
    "bargaining": [{"discount": 0.9, "prob_end": 0.2}],
    "battleship": [{"loss_multiplier": 0.5, "num_shots": 100}],
    "connect_four": [{"rows": 5, "columns": 5}],
    "dark_hex": [{"gameversion": "adh"}, {"obstype": "reveal-numturns", "board_size": 4}],
    "gin_rummy": [{"num_ranks": 8, "hand_size": 5}],
    "go": [{"board_size": 9}, {"board_size": 19, "handicap": 4, "max_game_length": 60}],
    "goofspiel": [{"returns_type": "point_difference"}, {"returns_type": "total_points"}],
    "hanabi": [{"colors": 2, "hand_size": 2}],
    "hex": [{"board_size": 5}],
    "liars_dice": [{"numdice": 3}, {"bidding_rule": "reset-quantity"}],
    "misere": [{"game": "tic_tac_toe()"}, {"game": "kuhn_poker()"}],
    "normal_form_extensive_game": [{"game": "kuhn_poker()"}],
    "pathfinding": [{"players": 2, "grid": _TWO_AGENTS}],
    "phantom_ttt": [{"gameversion": "abrupt"}],
    "pig": [{"winscore": 20}],
    "quoridor": [{"board_size": 5}],
    "repeated_game": [
        {"stage_game": "matrix_pd()", "num_repetitions": 10},
        {"stage_game": "matching_pennies_3p()", "num_repetitions": 4, "players": 3},
    ],
    "start_at": [{"game": "tic_tac_toe()", "history": "4;0"}],
    "turn_based_simultaneous_game": [{"game": "goofspiel(num_cards=4)"}],
    "universal_poker": [_HOLD_EM, {"bettingabstraction": "fullgame", "stack": "300 500"}],
    "zerosum": [{"game": "sheriff()"}, {"game": "matrix_pd()"}],
}
# These two solve their deals with open cards, which takes seconds.
QUICK = {
    "bridge": {"use_double_dummy_result": False},
    "bridge_uncontested_bidding": {"num_redeals": 1},
}


def settings(name, every_count):
    """Each player count with its options that the sweep tries for a game."""
    spec, found = spec_of(name), []
    counts = spec.players if every_count else sorted({*spec.players[:2], spec.players[-1]})
    if spec.kind.default_loadable:
        found += [(players, {}) for players in counts]
        flags = [one for one in spec.options if isinstance(one.default, bool)]
        found += [(spec.players[0], {one.name: not one.default}) for one in flags]
    for usual in map(dict, USUAL.get(name, [])):
        least = spec.players[0] if spec.kind.default_loadable else 2
        found.append((usual.pop("players", least), usual))
    quick = QUICK.get(name, {})
    return [(players, quick | given) for players, given in found if not refusal(name, given)]


def check_defaults(name):
    """Each default that the listing shows gives the game that is played without it."""
    spec = spec_of(name)
    if not spec.kind.default_loadable:
        return
    played = pyspiel.load_game(name)
    shown = {one.key: one.default for one in spec.options if one.default not in (None, "")}
    reported = played.get_parameters()
    assert {key: reported.get(key, value) for key, value in shown.items()} == shown
    assert pyspiel.load_game(name, shown).num_distinct_actions() == played.num_distinct_actions()


def check_deal(game, seed, looks):
    """Plays one game to its end, and looks closely at about so many positions. Returns its moves.

    The adapter itself raises `DealError` at a return out of bounds.
    """
    assert len(game.seat_names) in (0, game.players)
    rng, state, moves = Rng(seed), game.start(str(seed)), []
    while state.outcome is None:
        if game.loaded.simultaneous:
            assert [seat for seat, _ in state.sealed] == list(range(state.to_move))
        moves.append(state.random_move(rng))
        state.apply(moves[-1])
    assert game.loaded.chance or not state.draws, "there is chance only where it is expected"
    scores = state.outcome.scores
    assert game.payoffs is not None or abs(sum(scores)) < 1e-9, "a duel's returns cancel out"
    assert not game.loaded.cooperative or len(set(scores)) == 1, "partners have one return"
    again, stops = game.start(str(seed)), {rng.below(len(moves) or 1) for _ in range(looks)}
    for ply, move in enumerate(moves):
        if ply in stops:
            again = _check_position(again, move, rng)
        again.apply(move)
    assert again.whole() == state.whole(), "a key and the moves give the same game again"
    return len(moves)


def _views(state):
    return json.dumps([state.view(seat) for seat in range(state.game.players)])


def _check_position(state, move, rng):
    """Returns a copy, which must play on when its original is gone."""
    game, before, view = state.game, _views(state), state.view(state.to_move)
    _check_names(state, view, rng)
    _check_tensor(state)
    _check_what_others_learn(state, move, rng)
    assert _views(state) == before, "a move on a copy leaves the original as it was"
    assert _views(game.restore(json.loads(json.dumps(state.whole())))) == before
    if game.can_rebuild():
        assert _views(game.from_view(view, rng)) == before, "a view rebuilds the position"
    return state.copy()


def _check_names(state, view, rng):
    name = state.inner.action_to_string
    assert view["names"] == {str(move): name(state.to_move, move) for move in state.legal()}
    named = list(state.game.move_names(view).items())
    if named:
        text, name = named[rng.below(len(named))]
        assert state.parse(name, state.legal()) == int(text), f"{name!r} is taken as a move"


def _check_tensor(state):
    kind = state.game.loaded.game.get_type()
    if kind.provides_information_state_tensor or kind.provides_observation_tensor:
        encoding = SpielEncoding(state.game)
        assert len(encoding.tensor(state, state.to_move)) == math.prod(encoding.shape)
        assert max(state.legal()) < state.game.loaded.game.num_distinct_actions()


def _tensor(state, seat):
    has_one = state.game.loaded.game.get_type().provides_information_state_tensor
    return state.inner.information_state_tensor(seat) if has_one else None


def _check_what_others_learn(state, move, rng):
    """Compares the table of facts with OpenSpiel's own account of what each seat knows."""
    loaded, other = state.game.loaded, state.random_move(rng)
    one, two = state.copy(), state.copy()
    one.apply(move)
    two.apply(other)
    if other == move or one.outcome or two.outcome:
        return
    for seat in set(range(state.game.players)) - {state.to_move}:
        alike = one.view(seat) == two.view(seat)
        if one.sealed:
            assert alike and state.seen_as(move, seat) is None, "a sealed move shows nowhere"
        elif loaded.secret and loaded.has_information and state.seen_as(move, seat):
            # Euchre's text is late to show the trump that was named aloud, but its tensor is not.
            hidden = alike and _tensor(one, seat) == _tensor(two, seat)
            assert not hidden, "no move is announced that OpenSpiel hides"
