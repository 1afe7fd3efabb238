import random

import pytest
from librt.strings import BytesWriter
from librt.vecs import vec
from mypy_extensions import i64
from yardsticks import VARIANTS, variant_name

import arena
from arena.protocol.narrator import Introduction, Narrator, compact
from arena.rules.chance import Rng
from arena.rules.move_texts import MoveTexts, Texts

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


def test_a_list_is_joined_alike_whatever_came_before_it():
    texts, rng, numbers = Texts(lambda number: f" {number}"), random.Random(1), []
    pool = [0, 1, 7, 10, 8209, 8210, 2**60]  # few, so that lists repeat; some share a slot
    for _ in range(3000):
        start = rng.randint(0, len(numbers))
        numbers[start : start + rng.randrange(4)] = rng.choices(pool, k=rng.randrange(3))
        assert texts.joined(vec[i64](numbers)).decode() == "".join(f" {n}" for n in numbers)


def test_a_plug_in_may_number_its_moves_as_it_likes():
    out, moves = BytesWriter(), [-1, -5, 0, 8209, 2**70, 0]
    MoveTexts(str).write(out, moves)
    assert out.getvalue().split() == [str(move).encode() for move in moves]
