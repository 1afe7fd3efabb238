import pytest
from librt.strings import BytesWriter
from yardsticks import VARIANTS, variant_name

import arena
from arena.protocol.narrator import Introduction, Narrator, compact
from arena.rules.chance import Rng

STACKERS = ["rrr", "rrrw", "rrgw", "rrr"] * 6  # many whites, so many piles and removals
RARE = [
    ("hexagonos", 2, {"hand": 20, "open_hands": True}),
    ("trigahex", 4, {"hexagons": 3, "cards": STACKERS, "stuck_forever": True, "max_turns": 150}),
]


@pytest.mark.parametrize(
    "variant", VARIANTS + RARE, ids=lambda variant: variant_name(*variant)[:40]
)
def test_a_turn_is_sent_as_json_and_the_game_would_write_it(variant):
    game_id, players, options = variant
    state, rng = arena.new_game(game_id, players, seed=1, **options), Rng(1)
    narrator = Narrator(Introduction(state.game), 0, ["view", "legal"])
    while state.outcome is None:
        out = BytesWriter()
        narrator.write_turn(out, state, state.legal_to_send())
        legal = " ".join(state.legal_moves())
        assert out.getvalue().decode() == f"view {compact(state.view(0))}\nlegal {legal}\n"
        state.apply(state.random_move(rng))
