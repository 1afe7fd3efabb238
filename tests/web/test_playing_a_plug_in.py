"""A person's choices in a plug-in game whose drawing has no words of its own."""

from pathlib import Path

import pytest

import arena
from arena.games.registry import find_spec
from arena.rules.drawing import Drawing, Step
from arena.rules.grid_drawing import cell_step, refusals
from arena.web.choices import Choices
from arena.web.play_menu import rules_html
from arena.web.seat_view import SeatView

pytestmark = pytest.mark.once

SNORT = str(Path(__file__).parents[2] / "docs/example-game/snort.py")


class Clicks(Drawing):
    def steps(self, state, move):
        return [cell_step(state.grid, move)]

    def attempts(self, state):
        return refusals(state.grid, state.legal(), lambda cell: "it is barred")


def snort(drawing, hidden=False):
    state = arena.new_game(SNORT)
    state.game.drawing, state.game.hidden = drawing, hidden
    state.apply(0)
    return state


def test_without_a_drawing_each_move_is_a_button_beside_the_picture():
    state = snort(None)
    choices = Choices(state, True)
    assert [move["name"] for move in choices.document["legal"]] == state.legal_moves()
    assert choices.document["prompts"] == {"": "Click the button of your move."}
    assert "<polygon" in SeatView(state, ("a", "b"), 1).position(choices)["table"]["svg"]


@pytest.mark.parametrize("can_rebuild", [True, False])
def test_steps_and_attempts_are_enough(can_rebuild):
    choices = Choices(snort(Clicks()), can_rebuild)
    assert choices.document["prompts"] == {"": "Click a marked spot on the table."}
    assert choices.why_not([], choices.document["spots"][-1]) == "it is barred"
    assert choices.document["may_hint"] == can_rebuild


def test_steps_that_end_in_a_turn_give_way_to_buttons():
    class Turning(Clicks):
        def steps(self, state, move):
            return [*super().steps(state, move), Step("turn", "upright")]

    assert not any(move["steps"] for move in Choices(snort(Turning()), True).document["legal"])


def test_with_secrets_and_no_rebuilding_only_the_seats_own_text_is_sent():
    state = snort(Clicks(), hidden=True)
    choices = Choices(state, False)
    position = SeatView(state, ("a", "b"), 1).position(choices)
    assert (choices.document["steps"], position["table"]) == ([], None)
    assert position["text"] == state.diagram(1)


def test_the_rules_stay_text(monkeypatch):
    spec = find_spec(SNORT)
    monkeypatch.setattr(spec, "rulebook", "**Go** <b>on</b> [here](page) ![map](map.png)")
    html = rules_html(spec.id)
    assert "<strong>Go</strong> &lt;b&gt;on&lt;/b&gt; [here](page) ![map](map.png)" in html
