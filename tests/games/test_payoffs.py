"""Plug-in games whose aim is the score, whose scores are fractions, or that rebuild no state."""

import pytest

import arena
from arena.bots.expert import Expert
from arena.bots.search import Search, best_by_heuristic
from arena.errors import ArenaError, InputError
from arena.rules.chance import Rng
from arena.rules.effort import Effort
from arena.testing import ContractError, check_game

# Seat 0 names its winnings. With `gamble`, move 2 gains 5 in half the deals, and else loses 0.5.
BET = """
from arena.rules.chance import shuffled
from arena.rules.game import Game, State
from arena.rules.options import Flag
from arena.rules.outcome import Outcome, rank_by
from arena.rules.spec import GameSpec

class Bet(Game):
    def __init__(self, players, options):
        super().__init__(players, options)
        self.hidden = options["gamble"]
    def start(self, key): return Table(self, shuffled([0, 1], key, "coin")[0])
    def from_view(self, view, rng): return Table(self, rng.below(2))
    def write_move(self, move): return str(move)
    def read_move(self, text): return "012".find(text) % 4 if len(text) == 1 else 3

class Table(State):
    def __init__(self, game, coin):
        super().__init__(game)
        self.coin, self.won = coin, 0
    def legal(self): return [0, 1, 2]
    def copy(self):
        twin = Table(self.game, self.coin)
        twin.won, twin.outcome = self.won, self.outcome
        return twin
    def knowledge(self, seat): return {"won": self.won}
    def scores(self): return [self.won, -self.won]
    def apply(self, move):
        self.won = [0.25, 0.75, [-0.5, 5][self.coin] if self.game.hidden else 0.5][move]
        self.outcome = Outcome(rank_by(self.scores(), [0, 1]), self.scores(), "paid")

SPEC = GameSpec("bet", "Bet", "", "", [2], [Flag("gamble", False, "")], Bet, payoffs=(-5, 5))
"""


@pytest.fixture
def bet(tmp_path, monkeypatch):
    monkeypatch.setenv("HEX_ARENA_GAME_FILES", "{}")

    def write(old="", new=""):
        (tmp_path / "bet.py").write_text(BET.replace(old, new))
        return str(tmp_path / "bet.py")

    return write


@pytest.mark.parametrize(("gamble", "best", "points"), [(False, 1, 0.575), (True, 2, 0.725)])
def test_the_built_in_bots_play_for_the_mean_score(bet, gamble, best, points):
    state = arena.new_game(bet(), gamble=gamble)
    search = Search(state.game, state.view(0), Rng(1))
    search.run(1000, 0, lambda: False)
    advice = Expert(state.game).advise(state.view(0), Effort(1000, 0, lambda: False), Rng(1))
    assert (search.best_move(), advice.line[0]) == (best, best)
    assert advice.score == pytest.approx(points, abs=0.03)
    assert gamble or best_by_heuristic(state, Rng(1)) == best


def test_the_contract_takes_fractions_and_checks_the_payoffs(bet):
    check_game(bet())
    with pytest.raises(ContractError, match="within the payoffs"):
        check_game(bet("(-5, 5)", "(0, 5)"))
    with pytest.raises(InputError, match="its lowest and its highest score"):
        check_game(bet("(-5, 5)", "(5, -5)"))
    with pytest.raises(ContractError, match="from_view"):
        check_game(bet("def from_view", "def unused"))


def test_fractions_are_played_and_stored(bet, desk):
    run = desk.run(game=bet(), options=None, engines=["greedy", "random"])
    assert run.seats.score[(run.seats.engine == "greedy") & (run.seats.seat == 0)].item() == 0.75


@pytest.mark.once
def test_the_bots_that_search_are_refused_without_from_view(bet, desk):
    with pytest.raises(ArenaError) as refusal:
        game = bet("def from_view", "def unused")
        desk.run(game=game, options=None, engines=["greedy", "mcts", "expert", "random"])
    assert str(refusal.value).count("has no 'from_view' method") == 3 and desk.stored() == 0
