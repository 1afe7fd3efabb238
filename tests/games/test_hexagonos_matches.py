import pytest

import arena
from arena.games.hexagonos.rules.matches import index_of, matches, row_of
from arena.rules.chance import Rng

WILD = ["*1*1*1*1*1*1", "r1r1r1r1r1r1", "r1b2r1b2r1b2", "*1r2r2b3*0b9"] * 12


@pytest.mark.parametrize(
    "options", [{}, {"hand": 20}, {"hand": 11, "stacking": True}, {"tiles": WILD}]
)
def test_all_at_once_finds_what_one_at_a_time_does(options):
    state, rng = arena.new_game("hexagonos", seed=1, turns=25, **options), Rng(1)
    while state.outcome is None:
        layout, faces = state.layout, state.faces_held(state.to_move, False)
        assert [(row_of(match), index_of(match)) for match in matches(layout, faces)] == [
            (row, index)
            for row, cell in enumerate(layout.open)
            for index, face in enumerate(faces)
            if layout.fits(cell, face)
        ]
        state.apply(state.random_move(rng))
