"""A batch of a game whose encoding is a plug-in's, and so writes float64."""

import numpy as np

import arena

# A move is two digits, one action each. The observation lists the digits so far.
DIGITS = """
from arena.rules.encoding import Encoding
from arena.rules.game import Game, State
from arena.rules.outcome import Outcome
from arena.rules.spec import GameSpec

class Digits(Game):
    def start(self, key): return Said(self, [])

class Said(State):
    def __init__(self, game, digits):
        super().__init__(game)
        self.digits = digits
    def legal(self): return [0, 1, 2, 3]
    def apply(self, move):
        self.digits += divmod(move, 2)
        if len(self.digits) == 4: self.outcome = Outcome([1], [0], "end")

class Listed(Encoding):
    def __init__(self, game):
        super().__init__([4], 2)
        self.revises = True
    def actions_of(self, state, move): return list(divmod(move, 2))
    def extent(self, state): return len(state.digits) + 1
    def observe(self, state, seat, chosen, out, at):
        for place, digit in enumerate(state.digits): out[at + place] = 0.1 + digit / 2
    def revise(self, state, chosen, out, at): out[at + len(state.digits)] = 0.1 + chosen[0] / 2

SPEC = GameSpec("digits", "Digits", "", "", [1], [], Digits, encoding=Listed)
"""


def test_a_plug_in_may_cut_its_observation_short_and_revise_it(tmp_path):
    (tmp_path / "digits.py").write_text(DIGITS)
    env = arena.batch_env(str(tmp_path / "digits.py"), 2, players=1)
    env.reset(1)
    said = np.float32([[0.1, 0.6, 0.6, 0], [0.6, 0.1, 0.1, 0]])
    for count, actions in enumerate([[0, 1], [1, 0], [1, 0]], 1):
        assert (env.step(actions).observation == said * (np.arange(4) < count)).all()
    last = env.step([0, 0])
    assert last.done.all() and not last.observation.any()
