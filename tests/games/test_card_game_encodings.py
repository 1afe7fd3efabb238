"""The encodings of Hex Match and HiveLink6."""

import pytest
from card_games import CARDS, along_a_game, match_position, observed, played, variants
from hivelink6_table import CELLS, LABELS, position
from librt.vecs import vec
from mypy_extensions import u8
from numpy import float32

from arena.rules.chance import Rng
from arena.rules.encoding import encoding_of
from arena.rules.game import NO_MOVE


def allowed(state, chosen):
    encoding = encoding_of(state.game)
    out = vec[u8]([0] * (encoding.actions + 2))
    encoding.mark_legal(state, list(chosen), out, 2)
    return {place - 2 for place, mark in enumerate(out) if mark}


def actions(state, text):
    return encoding_of(state.game).actions_of(state, state.parse(text, state.legal()))


def axial(cell):
    return ord(cell[0]) - ord("a"), int(cell[1:]) - 1


def planes_at(values, cell, span, planes):
    q, r = axial(cell)
    return values[(span * r + q) * planes :][:planes]


def by_card(values):
    return {card: value for card, value in zip(CARDS, values) if value}


@variants
def test_the_masks_lead_to_exactly_the_legal_moves(game_id, players, options):
    for state in list(along_a_game(game_id, players, options, 28))[:-1]:
        encoding, found = encoding_of(state.game), {}
        twin = state.game.from_view(state.view(state.to_move), Rng(1))
        paths = [[]]
        for chosen in paths:
            move = encoding.move_of(twin, chosen)
            if move == NO_MOVE:
                onward = allowed(twin, chosen)
                assert onward
                paths += [[*chosen, action] for action in onward]
            else:
                assert found.setdefault(move, chosen) == chosen
        assert found == {move: encoding.actions_of(state, move) for move in state.legal()}


def test_hex_match_asks_about_a_catalyst_only_where_one_can_be_spent():
    state, e5 = match_position(board={"f5": 0, "e4": 2}, carousel=[1, 3, 3]), 6 + 30
    assert actions(state, "3@e5-f5") == [2, e5, 67]
    assert actions(state, "3@e5") == [2, e5, 73]
    assert allowed(state, [2, e5]) == {67, 71, 73}
    assert actions(state, "1@e1") == [0, 6]
    spent = match_position(board={"f5": 0}, carousel=[3], catalysts=[0, 2])
    assert actions(spent, "3@e5") == [2, e5]


def test_the_values_of_a_hex_match_observation():
    state = match_position(
        board={"f5": 0, "e4": 6},
        carousel=[1, 3, 3],
        unseen=[12, 0, 6, 5, 16, 3],
        reserve=42,
        turn=75,
        to_move=1,
        points=[10_000, 9100],
        catalysts=[2, 1],
        chains=[3, 0],
        diamonds=[5, 0],
    )
    values = observed(state, 1, [2, 36])
    assert planes_at(values, "f5", 9, 9) == [0, 1, 0, 0, 0, 0, 0, 0, 0]
    assert planes_at(values, "e4", 9, 9) == [0, 0, 0, 0, 0, 0, 0, 1, 0]
    assert planes_at(values, "e5", 9, 9) == [1, 0, 0, 0, 0, 0, 0, 0, 1]
    assert sum(values[:729]) == 62
    assert values[729:741] == pytest.approx([1 / 3, 0, 2 / 3, 0, 0, 0, 0, 0, 1, 0, 0, 0])
    assert values[741:747] == [0.5, 0, 0.25, 0.25, 1, 0.25]
    assert values[747:755] == pytest.approx([1, 0, 0, 0, 0, 42 / 120, 75 / 120, 0])
    assert values[755:761] == pytest.approx([1, 0.5, 91 / 191, 0.5, 0, 0])
    assert values[761:] == [0, 1, 0.5, 0.75, 0.5, 0.5]


def test_the_actions_of_hivelink6():
    state = position("r3 r4 any bomb", {"f1": 1}, combine="math")
    seven = LABELS.index("r7")
    assert actions(state, f"r3+r4@{CELLS[seven]}") == [2, 3, 94 + seven]
    assert actions(state, "any:remove@f1") == [93, 94]
    assert actions(state, "any:block@g1") == [93, 95]
    assert actions(position("bomb"), "discard:bomb") == [91, 185]


def test_the_values_of_a_hivelink6_observation():
    board = {"f1": 0, "g1": 1, "h1": "wall"}
    state = position("r1 r4 w1 bomb bomb any", board, 5, seat=1, teams=2, max_turns=10)
    values = observed(state, 1, [3])
    assert len(values) == 605 + 500
    assert planes_at(values, "f1", 11, 5) == pytest.approx([0, 0, 3 / 6, 0, 1])
    assert planes_at(values, "g1", 11, 5) == pytest.approx([0, 0, 1 / 6, 1, 0])
    assert planes_at(values, "h1", 11, 5) == pytest.approx([0, 1, 1 / 6, 0, 0])
    assert by_card(values[605:]) == {"r1": 1, "r4": 1, "w1": 1, "bomb": 0.5, "any": float32(0.2)}
    assert by_card(values[605 + 94 :]) == {"r4": 1}
    assert values[605 + 473 : 605 + 488] == [1, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0]
    played(state, "r4@i1")
    own, other = observed(state, 1)[605:], observed(state, 3)[605:]
    assert by_card(own[188:]) == by_card(other[376:]) == {"r4": 1}
    assert by_card(own[376:]) == by_card(other[188:]) == {}
    assert own[470:473] == pytest.approx([73 / 104, 0.1, 0])
    assert own[488:] == [0, 1] + [0] * 10


def test_an_observation_counts_cards_at_a_reshuffle_and_hides_discards():
    state = played(position("bomb"), "discard:bomb")
    assert by_card(observed(state, 0)[605 + 188 :]) == {"bomb": 0.25}
    assert by_card(observed(state, 1)[605 + 376 :]) == {}
    assert observed(state, 1)[-1] == float32(1 / 104)
    *_, state = along_a_game("hivelink6", 6, {"match": "exact", "max_turns": 75}, 100)
    last, fields = state.view(2)["last_reshuffle"], observed(state, 2)[121 * 9 :]
    assert set(by_card(fields[282:])) == set(last["unseen"])
    assert fields[472] == float32(last["held"] / len(last["unseen"]))


def test_all_copies_of_a_card_and_six_fitting_cards_stay_within_one():
    for hand in ("any any any any any", "w1 w2 w3 w4 w5 w6"):
        assert max(observed(position(hand), 0)) == 1
