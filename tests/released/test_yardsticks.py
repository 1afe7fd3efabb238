import json

import pytest
import state_hooks
from yardsticks import RECORDED, VARIANTS, play, variant_name


@pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: variant_name(*variant))
def test_the_three_yardsticks_play_the_released_moves(variant):
    assert play(*variant) == json.loads(RECORDED.read_text())[variant_name(*variant)]


@pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: variant_name(*variant))
def test_a_state_still_answers_the_hooks_that_bots_call(variant):
    recorded = json.loads(state_hooks.RECORDED.read_text())
    assert state_hooks.answers(*variant) == recorded[variant_name(*variant)]
