"""The whole states, drawings and encodings of Hex Match and HiveLink6."""

import itertools
import json
import math
from hashlib import shake_256

import pytest
from hivelink6_table import CELLS, DECK, LABELS, RING, ROW, chips, position
from librt.vecs import vec
from mypy_extensions import u8

import arena
from arena.games.hexmatch.rules.puzzles import stored_records
from arena.rules.chance import Rng
from arena.rules.encoding import encoding_of
from arena.rules.game import NO_MOVE
from arena.rules.picture import YELLOW, Picture, centre

NAMES = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo"]
CARDS = [f"{suit}{rank}" for suit in "roygbpw" for rank in range(1, 14)] + ["bomb", "wall", "any"]
MATCH_CELLS = arena.load_game("hexmatch").rules()["cells"]
TEAM = {"mode": "cooperative"}

variants = pytest.mark.parametrize(
    ("game_id", "players", "options"),
    [
        ("hexmatch", 1, {"grey": 10, "synergy": True}),
        ("hexmatch", 1, {"scenario": 38}),
        ("hexmatch", 2, {}),
        ("hexmatch", 3, {**TEAM, "turns": 20}),
        ("hexmatch", 4, {"grey": 58}),
        ("hivelink6", 2, {"max_turns": 110}),
        ("hivelink6", 3, {"combine": "tyson", "destroyable_walls": True, "max_turns": 90}),
        ("hivelink6", 5, {"teams": 2, "layout": LABELS[::-1], "max_turns": 90}),
        ("hivelink6", 6, {"combine": "math", "restricted_wilds": True, "max_turns": 150}),
    ],
)


def along_a_game(game_id, players, options, every):
    """Every so many positions of a random game, and the final one."""
    state, rng = arena.new_game(game_id, players, seed=4, **options), Rng(4)
    for ply in itertools.count():
        if state.outcome is not None:
            break
        if ply % every == 1:
            yield state.copy()
        state.apply(state.random_move(rng))
    yield state


def match_position(players=2, options=None, **facts):
    game = arena.load_game("hexmatch", players, **(options or {}))
    return game.from_view({**game.start("1").view(0), **facts}, Rng(1))


def played(state, moves):
    for move in moves.split():
        state.play(move)
    return state


def restored(state):
    twin = state.game.restore(json.loads(json.dumps(state.whole())))
    twin.outcome = state.outcome
    return twin


def table(state, last=NO_MOVE):
    picture = Picture()
    state.draw(picture, last)
    return picture


def observed(state, seat, chosen=()):
    """An observation, written into the middle of a longer array."""
    encoding = encoding_of(state.game)
    out = vec[float]([0.0] * (encoding.size + 6))
    encoding.observe(state, seat, list(chosen), out, 3)
    values = list(out)
    assert values[:3] == values[-3:] == [0, 0, 0]
    return values[3:-3]


def allowed(state, chosen):
    encoding = encoding_of(state.game)
    out = vec[u8]([0] * (encoding.actions + 2))
    encoding.mark_legal(state, list(chosen), out, 2)
    return {place - 2 for place, mark in enumerate(out) if mark}


def actions(state, text):
    return encoding_of(state.game).actions_of(state, state.parse(text, state.legal()))


def steps(state, text):
    return state.game.drawing.steps(state, state.parse(text, state.legal()))


def reasons(state):
    return [reason for _, reason in state.game.drawing.attempts(state)]


def ending(state):
    return state.game.drawing.ending(state, NAMES[: state.game.players])


def axial(cell):
    return ord(cell[0]) - ord("a"), int(cell[1:]) - 1


def planes_at(values, cell, span, planes):
    q, r = axial(cell)
    return values[(span * r + q) * planes :][:planes]


def by_card(values):
    return {card: value for card, value in zip(CARDS, values) if value}


# Whole states


@variants
def test_a_restored_state_looks_and_plays_the_same(game_id, players, options):
    for state in along_a_game(game_id, players, options, 40):
        twin, rng = restored(state), Rng(2)
        assert twin.whole() == state.whole()
        assert all(twin.view(seat) == state.view(seat) for seat in range(players))
        assert (str(twin), twin.legal_moves()) == (str(state), state.legal_moves())
        while state.outcome is None:
            move = state.random_move(rng)
            state.apply(move)
            twin.apply(move)
        assert twin.whole() == state.whole()


def test_solitaire_draws_its_upcoming_tiles_in_order_and_leaves_sixty():
    state = arena.new_game("hexmatch", 1, seed=1)
    before = state.whole()
    assert len(before["upcoming"]) == before["reserve"] + 60
    after = played(state, f"{before['carousel'][0]}@e5").whole()
    assert [after["carousel"][0], *after["upcoming"]] == before["upcoming"]


def shuffled_as_the_page_says(cards, key, purpose):
    cards = sorted(cards, key=CARDS.index)
    digest = shake_256(f"{len(key)}:{key}{len(purpose)}:{purpose}".encode()).hexdigest(16)
    stream = shake_256(digest.encode()).digest(7 * len(cards))
    for i in range(len(cards) - 1, 0, -1):
        other = int.from_bytes(stream[7 * i : 7 * i + 7], "big") % (i + 1)
        cards[i], cards[other] = cards[other], cards[i]
    return cards[::-1]


def test_a_port_can_derive_the_deal_and_a_reshuffle_from_the_whole_state():
    state, rng = arena.load_game("hivelink6", 6, match="exact").start("abc"), Rng(1)
    deal = shuffled_as_the_page_says(DECK.elements(), "abc", "deal")
    assert state.whole()["hands"][1] == sorted(deal[6:12], key=CARDS.index)
    assert state.whole()["draw_pile"] == deal[36:]
    while state.view(0)["pile"]:
        state.apply(state.random_move(rng))
    before = state.whole()
    assert any(before["face_down"])
    move = state.legal_moves()[0]
    (card,) = set(move.split("@")[0].split(":")) & set(CARDS)
    spent = [card, *itertools.chain(*before["used"], *before["face_down"])]
    pile = shuffled_as_the_page_says(spent, before["key"], "reshuffle 1")
    after = played(state, move).whole()
    assert after["draw_pile"] == pile[1:]
    assert pile[0] in after["hands"][before["to_move"]]
    assert after["last_reshuffles"] == [state.view(seat)["last_reshuffle"] for seat in range(6)]


@pytest.mark.parametrize("cells", [ROW, RING, [*ROW, "g6"], [*ROW, *RING]])
def test_a_restored_win_marks_the_same_shape(cells):
    walls = chips(["f1", "g1", "h1", "i1", "j1", "k1"], "wall")
    state = position("w1", chips(set(cells) - {"e6"}) | walls)
    assert YELLOW not in table(restored(state)).svg()
    played(state, "w1@e6")
    assert YELLOW in table(state).svg()
    assert table(restored(state)).shapes == table(state).shapes


# Drawings


@variants
def test_pictures_and_arrays_show_nothing_hidden(game_id, players, options):
    for state in along_a_game(game_id, players, options, 28):
        for seat in range(players):
            twin = state.game.from_view(state.view(seat), Rng(seat))
            values = observed(state, seat)
            assert values == observed(twin, seat)
            assert 0 <= min(values) <= max(values) <= 1
            if state.outcome is None:
                assert table(twin).shapes == table(state).shapes
                hands = Picture(), Picture()
                state.draw_hand(hands[0], seat)
                twin.draw_hand(hands[1], seat)
                assert hands[0].shapes == hands[1].shapes


@variants
def test_clicks_tell_all_moves_apart_and_miss_the_vain_spots(game_id, players, options):
    for state in list(along_a_game(game_id, players, options, 28))[:-1]:
        drawing = state.game.drawing
        twin = state.game.from_view(state.view(state.to_move), Rng(1))
        lists = [drawing.steps(twin, move) for move in state.legal()]
        paths = sorted([step[:2] for step in clicks] for clicks in lists)
        assert all(later[: len(path)] != path for path, later in itertools.pairwise(paths))
        spots = {(s.kind, s.at, s.radius) for clicks in lists for s in clicks if s.kind != "button"}
        vain = [(step.kind, step.at, step.radius) for step, _ in drawing.attempts(twin)]
        for one, other in itertools.combinations([*spots, *vain], 2):
            assert one[0] != other[0] or math.dist(one[1], other[1]) >= one[2] + other[2]


def test_a_move_changes_few_shapes():
    for game_id in ("hexmatch", "hivelink6"):
        state = list(along_a_game(game_id, 2, {}, 20))[1]
        before, move = table(state).shapes, state.legal()[0]
        state.apply(move)
        after = table(state, move).shapes
        assert after[0] is before[0]
        assert len(set(after) - set(before)) <= 6


def test_a_catalyst_is_picked_between_the_tile_and_the_cell():
    state = match_position(board={"f5": 0}, carousel=[1, 3, 3])
    assert [step.label for step in steps(state, "3@e5")] == ["the 3 in the carousel", "the cell e5"]
    _, catalyst, cell, cleared = steps(state, "3@e5-f5")
    assert (catalyst.kind, cell.at, cleared.at) == ("hand", centre(4, 4), centre(5, 4))
    assert len(cleared.preview.shapes) > len(cell.preview.shapes) > 0
    assert reasons(state) == ["the leftmost 3 is played first"]
    spent = match_position(board={"f5": 0}, carousel=[1, 2, 3], catalysts=[0, 2])
    assert reasons(spent) == ["f5 is taken", "you have no catalyst"]
    assert state.game.drawing.hands_are_open(state)


def test_pairs_and_discards_have_buttons():
    state = position("r3 r4 bomb", combine="math")
    labels = [step.label for step in steps(state, f"r3+r4@{CELLS[LABELS.index('r7')]}")]
    assert labels[:3] == ["Play two cards", "the card r3", "the card r4"]
    assert [step.kind for step in steps(state, "discard:bomb")] == ["hand", "button"]
    assert not state.game.drawing.hands_are_open(state)


def test_each_cell_out_of_reach_has_its_reason():
    board = {"f1": 1, "g1": "wall"}
    assert reasons(position("r1", board, match="exact"))[:3] == [
        "f1 has a chip, and you hold no card that removes it",
        "g1 has a wall, and walls cannot be removed",
        "none of your cards fits h1, which shows y3",
    ]
    assert reasons(position("any any", board, destroyable_walls=True)) == [
        "the leftmost 'any' is played first"
    ]


@pytest.mark.parametrize(
    ("facts", "sentence"),
    [
        ({"points": [100, 900]}, "Bo won with 1100 points to 300 for Ann"),
        (
            {"points": [500, 600], "catalysts": [2, 0]},
            "Ann won with 700 points to 600 for Bo, thanks to 100 for each catalyst kept",
        ),
        (
            {"chains": [1, 3], "diamonds": [2, 0]},
            "Bo, level with Ann on 200 points, won with the longer cascade, 3 to 1",
        ),
        (
            {"diamonds": [2, 0]},
            "Ann, level with Bo on 200 points, won with more diamonds made, 2 to 0",
        ),
        (
            {"points": [100, 0], "catalysts": [1, 2]},
            "Bo, level with Ann on 200 points, won with more catalysts kept, 2 to 1",
        ),
        ({}, "Ann and Bo tied for first place on 200 points and on every tie-break"),
    ],
)
def test_a_competitive_ending_names_what_decided(facts, sentence):
    state = played(match_position(carousel=[1], reserve=0, **facts), "1@e5")
    assert ending(state) == f"The tiles ran out, and {sentence}."
    assert "The tiles ran out" in table(state).svg()


def test_the_endings_of_solitaire_teams_and_timers():
    greys = dict.fromkeys(set(MATCH_CELLS) - {"e5"}, 0)
    full = played(match_position(1, board=greys, carousel=[1], points=[3000]), "1@e5")
    assert (
        ending(full) == "Ann had 3200 points, enough for the goal, but lost by filling the board."
    )
    short = played(match_position(1, carousel=[1], reserve=0), "1@e5")
    assert ending(short).endswith("and Ann lost with 200 points, short of the goal of 2500.")
    met = match_position(3, {**TEAM, "diamonds": 1}, board={"c5": 5, "d5": 5}, carousel=[5])
    assert ending(played(met, "5@e5")) == "Ann, Bo and Cy won by making 1 diamond in 1 turn."
    late = played(match_position(2, {**TEAM, "turns": 1}, carousel=[5]), "5@e5")
    assert ending(late) == "The turns ran out, and Ann and Bo lost with 0 of 5 diamonds made."
    idle = played(match_position(2, {"timer": 30}), "timeout timeout")
    assert ending(idle).startswith("The timer ran out on every seat in a row, and Ann and Bo tied")


def test_every_puzzle_states_its_goal_and_fits_one_shape():
    for number, record in enumerate(stored_records(), 1):
        state = arena.new_game("hexmatch", 1, scenario=number)
        assert f" {record['amount']} " in state.game.drawing.goal(state)
        values = observed(state, 0)
        assert len(values) == 785
        upcoming = [place % 6 + 1 for place, value in enumerate(values[761:]) if value]
        assert upcoming == record["tiles"][3:]
        played(state, " ".join(record["solution"]))
        assert "Ann won" in ending(state)
        assert observed(state, 0)[751] == 1


def test_the_endings_of_hivelink6():
    line = played(position("w1", chips(ROW[1:]), 5, teams=2), "w1@a6")
    assert ending(line) == "Ann, Cy and Ed won with a line of six chips from a6 to f6."
    assert "your team's chips" in line.game.drawing.goal(line)
    ring = played(position("w1", chips(RING[1:], 1), seat=1), "w1@g6")
    assert ending(ring) == "Bo won with a ring of six chips round f6."
    drawn = played(position("w1", max_turns=1), "w1@g6")
    assert ending(drawn) == "Nobody made a line or a ring in 1 turn, so the game is drawn."


# Encodings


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
    assert by_card(values[605:]) == {"r1": 1, "r4": 1, "w1": 1, "bomb": 0.5, "any": 0.2}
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
    assert observed(state, 1)[-1] == 1 / 104
    *_, state = along_a_game("hivelink6", 6, {"match": "exact", "max_turns": 75}, 100)
    last, fields = state.view(2)["last_reshuffle"], observed(state, 2)[121 * 9 :]
    assert set(by_card(fields[282:])) == set(last["unseen"])
    assert fields[472] == last["held"] / len(last["unseen"])


def test_all_copies_of_a_card_and_six_fitting_cards_stay_within_one():
    for hand in ("any any any any any", "w1 w2 w3 w4 w5 w6"):
        assert max(observed(position(hand), 0)) == 1
