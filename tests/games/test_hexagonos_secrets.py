import random

import pytest
from hexagonos_positions import ONE, STEAL, in_a_row, play, position, red
from narration import bytes_sent

import arena

SKIP, REVERSE = red(1, "skip"), red(1, "reverse")


def all_shown(state, seat):
    return state.view(seat), state.diagram(seat)


def test_only_open_hands_show_other_hands():
    for open_hands in (False, True):
        state = position([[ONE], [red(5)]], pile=[red(6)], open_hands=open_hands)
        for shown in map(str, all_shown(state, 0)):
            assert (red(5) in shown, red(6) in shown) == (open_hands, False)
    assert state.view(0)["hands"] == [[ONE], [red(5)]]


def test_only_the_asked_seat_sees_the_offer():
    state = play(position([[red(5), ONE], [ONE], [STEAL]]), red(5))
    keys = ["to_move", "phase", "turn_points", "steal_from"]
    assert [state.view(2)[key] for key in keys] == [2, "steal", 6, 0]
    assert [state.view(0)[key] for key in keys] == [1, "place", 0, None]
    assert state.seen_as(state.game.read_move("decline"), 0) is None


def test_the_last_mover_is_shown_to_move_if_nobody_would_follow():
    state = play(position([[ONE], [ONE], [STEAL]], end="first_out"), ONE)
    assert [state.view(seat)["to_move"] for seat in range(3)] == [0, 0, 2]


@pytest.mark.parametrize("holder", [1, 2, 3])
@pytest.mark.parametrize(
    ("turn", "options"),
    [
        ([ONE], {}),
        ([SKIP], {}),
        ([REVERSE], {}),
        ([SKIP], {"turns": 1}),
        ([SKIP, "skip:1"], {"skip_choice": True}),
        ([ONE], {"target": 2}),
    ],
)
def test_a_declined_steal_sends_the_same_bytes_as_no_steal_tile(holder, turn, options):
    def dealt(held, buried):
        hands = [[turn[0], ONE], [ONE, ONE], [ONE, ONE], [ONE, ONE]]
        hands[holder][0] = held
        return position(hands, pile=[red(3), red(4), buried], **options)

    armed, unarmed = dealt(STEAL, ONE), dealt(ONE, STEAL)
    assert "decline" in play(armed, *turn).legal_moves()
    for seat in {0, 1, 2, 3} - {holder}:
        expected = all_shown(play(unarmed, *turn), seat)
        assert all_shown(play(armed, *turn, "decline"), seat) == expected
        assert all_shown(play(armed, *turn), seat) == expected
        sent = bytes_sent(armed, in_a_row(*turn, "decline"), seat)
        assert sent == bytes_sent(unarmed, in_a_row(*turn), seat)


def test_an_asked_seat_does_not_learn_that_another_was_asked_first():
    armed = position([[ONE], [STEAL], [STEAL]], pile=[red(3), ONE])
    unarmed = position([[ONE], [ONE], [STEAL]], pile=[red(3), STEAL])
    sent = bytes_sent(armed, in_a_row(ONE, "decline"), 2)
    assert b'"phase":"steal"' in sent
    assert sent == bytes_sent(unarmed, in_a_row(ONE), 2)


def with_unplayed_tiles_moved(start, end, seat, rng):
    """The same deal, but for the tiles that `seat` never saw on the way to `end`."""
    twin = start.copy()
    unseen = set(end.pile)
    unseen.update(kind for other, hand in enumerate(end.hands) if other != seat for kind in hand)
    swap = dict(zip(sorted(unseen), rng.sample(sorted(unseen), len(unseen))))
    twin.pile = [swap.get(kind, kind) for kind in start.pile]
    twin.hands = [sorted(swap.get(kind, kind) for kind in hand) for hand in start.hands]
    return twin


def retold(twin, moves, seat):
    """The moves that `seat` saw, with others declining wherever this deal has them asked."""
    state, told = twin.copy(), []
    for mover, move in [*moves, (seat, None)]:
        if move == "decline" and mover != seat:
            continue
        while state.to_move != seat and "decline" in state.legal_moves():
            if state.to_move == mover and move.startswith("steal:"):
                break
            told.append("decline")
            state.play("decline")
        if move:
            told.append(move)
            state.play(move)
    return told


def test_deals_that_differ_only_in_unseen_tiles_send_the_same_bytes():
    box = arena.load_game("hexagonos").rules()["tile_set"]
    tiles = box[:30] + box[120:] + [f"{tile}/steal" for tile in box[30:40]]
    declines_differed = 0
    for seed in range(30):
        rng, players = random.Random(seed), 2 + seed % 5
        options = {"turns": 3, "hand": 3, "skip_choice": seed % 2 == 0, "stacking": seed % 3 == 0}
        start = arena.new_game("hexagonos", players, seed, tiles=tiles, **options)
        state, moves = start.copy(), []
        while state.outcome is None:
            legal = state.legal_moves()
            move = "decline" if "decline" in legal and rng.random() < 0.7 else rng.choice(legal)
            moves.append((state.to_move, move))
            state.play(move)
        seat = rng.randrange(players)
        twin = with_unplayed_tiles_moved(start, state, seat, rng)
        ours, theirs = [move for _, move in moves], retold(twin, moves, seat)
        declines_differed += ours != theirs
        assert bytes_sent(start, ours, seat) == bytes_sent(twin, theirs, seat)
    assert declines_differed >= 10
