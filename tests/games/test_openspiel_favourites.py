"""The pictures, names, rules and endings of OpenSpiel's best-known games."""

import itertools

import pytest

from arena.games.registry import load_game
from arena.games.rulebooks import rules_text
from arena.report.game_text import ending_sentence
from arena.rules.chance import Rng
from arena.rules.game import NO_MOVE
from arena.rules.picture import Picture
from arena.web.boards import table_for
from arena.web.seat_view import SeatView

pyspiel = pytest.importorskip("pyspiel")
pytestmark = pytest.mark.once

PD = {"stage_game": "matrix_pd()", "num_repetitions": 7}
BOARDS = [
    ("tic_tac_toe", 2, {}),
    ("connect_four", 2, {}),
    ("connect_four", 2, {"rows": 4, "columns": 12, "x_in_row": 3}),
    ("othello", 2, {}),
    ("go", 2, {"board_size": 5}),
    ("checkers", 2, {}),
    ("checkers", 2, {"rows": 10, "columns": 6}),
    ("chess", 2, {}),
    ("chess", 2, {"chess960": True}),
]
SECRETS = [
    ("kuhn_poker", 2, {}),
    ("kuhn_poker", 10, {}),
    ("leduc_poker", 2, {}),
    ("leduc_poker", 3, {"suit_isomorphism": True, "action_mapping": True, "starting_player": 1}),
    ("liars_dice", 2, {"numdice": 2, "dice_sides": 8, "bidding_rule": "reset-quantity"}),
    ("matrix_rps", 2, {}),
    ("repeated_game", 2, PD),
    ("repeated_game", 3, {"stage_game": "matching_pennies_3p()", "num_repetitions": 2}),
]


def start(name, players=2, key="deal", **options):
    return load_game(f"openspiel:{name}", players, **options).start(key)


def after(name, moves, players=2, **options):
    state = start(name, players, **options)
    for move in moves.split(","):
        state.play(move)
    return state


def dealt(name, chances, moves="", players=2):
    """A hand with these cards or dice. Leduc's shared card is the first that is left."""
    state = start(name, players)
    state.inner = state.spiel.loaded.game.new_initial_state()
    for chance in chances:
        state.inner.apply_action(chance)
    state.settle()
    for move in filter(None, moves.split(",")):
        state.inner.apply_action(state.parse(move, state.legal()))
        if state.inner.is_chance_node():
            state.inner.apply_action(state.inner.legal_actions()[0])
        state.settle()
    return state


def table(state, last=NO_MOVE):
    state.draw(picture := Picture(), last)
    return picture.shapes


def ending(state):
    return ending_sentence(state, state.outcome, [], ["Ann", "Bob", "Cy"][: state.game.players])


def from_fen(fen, moves):
    state = start("chess")
    state.inner = state.spiel.loaded.game.new_initial_state(fen)
    state.settle()
    for move in moves.split():
        state.play(move)
    return state


@pytest.mark.parametrize(("name", "players", "options"), BOARDS + SECRETS)
def test_every_move_has_a_name_and_clicks_of_its_own(name, players, options):
    state, rng = start(name, players, **options), Rng(1)
    drawing = state.game.drawing
    assert "\n## Moves" in rules_text(state.game.spec, state.game)
    for ply in itertools.count():
        if state.outcome is not None:
            break
        move = state.random_move(rng)
        if ply % 10 == 0 or ply < 10:
            assert state.parse(state.move_name(move), state.legal()) == move
            clicks = {tuple(s[:2] for s in drawing.steps(state, one)) for one in state.legal()}
            assert len(clicks) == (len(state.legal()) if (name, players, options) in BOARDS else 1)
            assert drawing.goal(state) and state.diagram(0) and state.diagram()
        state.apply(move)
        assert ply % 10 or set(table(state)) <= set(table(state, move))
    assert drawing.ending(state, list("ABCDEFGHIJ"[:players])).endswith(".")


@pytest.mark.parametrize(("name", "players", "options"), SECRETS[:5])
def test_a_table_and_a_seats_text_do_not_depend_on_the_others_cards(name, players, options):
    """Each deal gets the same moves. What a seat sees may differ only if its own view does."""
    game, own = (load_game(f"openspiel:{name}", players, **options) for _ in range(2))
    own.drawing.face(0)
    for line in range(3):
        tables, texts = {}, {}
        for deal in range(12):
            state, rng = game.start(str(deal)), Rng(line)
            for ply in itertools.takewhile(lambda _: state.outcome is None, itertools.count()):  # noqa: B023
                shared = state.inner.public_card() if name == "leduc_poker" else None
                assert tables.setdefault((ply, shared), table(state)) == table(state)
                state.draw_hand(hand := Picture(), 0)
                own.drawing.draw(state, own_table := Picture(), NO_MOVE)
                seen = (state.diagram(0), hand.shapes, own_table.shapes)
                assert texts.setdefault(state.view(0)["information"], seen) == seen
                state.apply(state.random_move(rng))


def test_a_folded_card_is_never_shown():
    folded = [dealt("kuhn_poker", cards, "Bet,Fold") for cards in ([0, 1], [2, 0])]
    assert table(folded[0]) == table(folded[1])
    moves = "Bet,Fold,Call,Check,Check"
    three = [dealt("leduc_poker", [7, card, 4], moves, 3) for card in (2, 5)]
    assert table(three[0]) == table(three[1]) and three[0].diagram(0) == three[1].diagram(0)
    assert "K♥" in "".join(table(three[0])) and "Q♠" in three[0].diagram(0)


def test_a_choice_is_not_shown_before_all_have_chosen():
    one, other = (after("repeated_game", f"0,1,{choice}", **PD) for choice in "01")
    assert table(one, 0) == table(other, 1) and one.diagram(1) == other.diagram(1)


def test_a_replay_of_a_repeated_game_never_goes_through_its_history_again():
    state, rng = start("repeated_game", **PD), Rng(2)
    table(state)
    stage, counted = state.game.drawing.stage(state), []
    payoffs = stage.payoffs
    stage.payoffs = lambda choices: counted.append(choices) or payoffs(choices)
    costs = []
    while state.outcome is None:
        state.apply(move := state.random_move(rng))
        counted.clear()
        shapes = table(state, move)
        costs.append(len(counted))
    assert costs[-1] == costs[-3]
    assert shapes == table(state.copy())
    assert ending(state) == "Ann got {} and Bob got {}, in 7 rounds.".format(*state.scores())


def test_a_persons_table_counts_the_choices_that_were_sealed():
    view, rng = SeatView(start("repeated_game", **PD), ("a", "b"), 1), Rng(3)
    while view.state.outcome is None:
        view.note_move(view.state.random_move(rng))
        view.position(None)
    assert [*view.state.game.drawing.tally(view.state).totals] == view.state.scores()
    assert [mover for mover, _ in view.moves] == [0, 1] * 7


def test_the_chips_on_the_table_are_those_that_are_won_and_lost():
    for name, players, options in SECRETS[:4]:
        game = load_game(f"openspiel:{name}", players, **options)
        for deal in range(30):
            state, rng = game.start(str(deal)), Rng(deal)
            while state.outcome is None:
                state.apply(state.random_move(rng))
            stakes = game.drawing.betting(state).stakes
            taken = {round(gain + stake, 6) for gain, stake in zip(state.scores(), stakes)} - {0}
            assert len(taken) == 1


def test_the_count_of_go_agrees_with_openspiel():
    game = load_game("openspiel:go", 2, board_size=4, komi=1)
    for deal in range(60):
        state, rng = game.start(""), Rng(deal)
        while state.outcome is None:
            state.apply(state.random_move(rng))
        sentence = ending(state)
        if " won by " in sentence:
            more, fewer = sentence.partition(",")[0].split(" won by ")[1].split(" points to ")
            assert float(more) > float(fewer)
        assert ("draw" in sentence) == (state.scores() == [0, 0])


def test_chess_marks_the_last_move_and_a_check_as_openspiel_has_them():
    state, rng = start("chess"), Rng(3)
    drawing = state.game.drawing
    while state.outcome is None:
        move = state.random_move(rng)
        name, cells = state.move_name(move), drawing.cells_of(state, move)
        state.apply(move)
        assert name.startswith("O-O") or drawing.last_cells(state, move) == cells
        assert bool(drawing.stressed(state, drawing.rows(state))) == (name[-1] in "+#")


def test_chess_takes_squares_and_asks_what_a_pawn_becomes():
    state = from_fen("r3k2r/1P6/8/8/8/8/8/R3K2R w KQkq - 0 1", "")
    names = {state.move_name(state.parse(text, state.legal())) for text in ("e1g1", "0-0", "o-o")}
    assert names == {"O-O"}
    steps = state.game.drawing.steps(state, state.parse("b7a8n", state.legal()))
    assert [step.label for step in steps] == ["the square b7", "the square a8", "Knight"]


def test_black_sees_the_board_from_its_own_side():
    state = after("chess", "e2e4")
    drawing, move = state.game.drawing, state.parse("e5", state.legal())
    far = drawing.steps(state, move)[0].at
    drawing.face(0)
    assert drawing.steps(state, move)[0].at[1] > far[1]
    assert state.diagram(0).splitlines()[0] == " 1 R N B K Q B N R"


@pytest.mark.parametrize(
    ("play", "sentence"),
    [
        (lambda: after("tic_tac_toe", "a1,b1,b2,c1,c3"), "Ann won with 3 in a diagonal."),
        (lambda: after("tic_tac_toe", "a1,b2,c3,b1,b3,a3,c1,c2,a2"), "the board is full"),
        (lambda: after("connect_four", "0,3,1,3,0,3,1,column 3"), "Bob won with 4 in a column."),
        (
            lambda: after("othello", "d3,c3,b3,d2,e1,d6,d7,e3,f4"),
            "Ann won by 13 discs to 0: neither side can move.",
        ),
        (
            lambda: after("go", "c3,pass,pass", board_size=5),
            "Ann won by 25 points to 7.5, after two passes.",
        ),
        (lambda: after("go", "d4,pass,pass", handicap=0, komi=361), "a draw with 361 points each"),
        (lambda: after("go", "e5,pass,pass", handicap=2), "Bob won by 10.5 points to 2,"),
        (lambda: after("chess", "f3,e7e5,g4,Qh4"), "Ann won by checkmate."),
        (lambda: after("chess", "Nf3,Nf6,Ng1,Ng8,Nf3,Nf6,Ng1,Ng8"), "three times"),
        (lambda: from_fen("k7/8/8/2Q5/8/8/8/K7 w - - 0 1", "Qb6"), "stalemate"),
        (lambda: from_fen("k7/8/8/2Q5/8/8/8/K7 w - - 99 80", "Qc4"), "50 moves"),
        (lambda: from_fen("k7/8/8/8/8/8/r7/K7 w - - 0 1", "Kxa2"), "neither side has the pieces"),
        (lambda: dealt("kuhn_poker", [0, 2], "Bet,Fold"), "Ann won 1 chip, after Bob folded."),
        (
            lambda: dealt("kuhn_poker", [0, 2], "Check,Bet,Call"),
            "Bob won 2 chips at the showdown, with K against J.",
        ),
        (
            lambda: dealt("leduc_poker", [1, 5], "Bet,Raise,Call,Bet,Call"),
            "Ann won 9 chips at the showdown, with a pair of Js against K.",
        ),
        (
            lambda: dealt("leduc_poker", [4, 5], "Check,Check,Check,Check"),
            "Ann and Bob split the pot of 2 chips, each with K.",
        ),
        (
            lambda: dealt("liars_dice", [2, 5], "two 3s,Liar"),
            "Ann won: the bid of two 3s was true. The dice show two 3s, counting wild 6s.",
        ),
        (
            lambda: dealt("liars_dice", [0, 1], "1-2,one 5,liar"),
            "Ann won: the bid of one 5 was a lie",
        ),
        (
            lambda: after("matrix_pd", "Defect,Cooperate"),
            "Ann got 10 with Defect and Bob got 0 with Cooperate.",
        ),
    ],
)
def test_an_ending_says_why(play, sentence):
    assert sentence in ending(play())


def test_any_other_game_ends_with_its_score_and_no_empty_reason():
    bust = start("blackjack", 1)
    while bust.outcome is None:
        bust.play("Hit")
    assert ending(bust) == "The score is -1."
    assert ending(after("nim", "0", pile_sizes="1")) == "Bob won."


def test_the_public_sees_a_game_of_chance_and_is_told_of_a_game_with_secrets():
    dice, dark = (table_for(start(name), NO_MOVE, None).shapes for name in ("pig", "dark_hex"))
    assert "Scores" in "".join(dice) and "secrets" in dark[0]


def test_the_rules_are_those_of_the_options_in_force():
    game = load_game("openspiel:go", 2, board_size=9, komi=5.5)
    assert "9 by 9, the komi is 5.5" in rules_text(game.spec, game)
    assert "With the default options\n\nThe board is 19 by 19" in rules_text(game.spec)
    game = load_game("openspiel:repeated_game", 2, **PD)
    assert "Seat 0 Defect, seat 1 Cooperate: they get 10 and 0" in rules_text(game.spec, game)


def test_a_text_that_grows_with_the_game_is_drawn_in_a_size_that_does_not():
    sizes = set()
    for rounds in (1_000, 10_000):
        (picture := Picture()).lines("first\n" + "round\n" * rounds + "<last>")
        assert "first" in picture.shapes[0] and "&lt;last&gt;" in picture.shapes[-1]
        sizes.add(len(picture.shapes))
    assert len(sizes) == 1
