import pytest
from librt.strings import BytesWriter

import arena
from arena.games.registry import game_ids
from arena.rules.chance import Rng


@pytest.mark.parametrize("game_id", game_ids())
def test_the_legal_line_spells_each_move_as_the_game_does(game_id):
    state, rng = arena.new_game(game_id, seed=1), Rng(1)
    texts = state.game.move_texts()
    while state.outcome is None:
        out = BytesWriter()
        texts.write(out, state.legal())
        assert out.getvalue().decode().split(" ") == ["", *state.legal_moves()]
        state.apply(state.random_move(rng))
