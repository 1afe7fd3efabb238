"""A bot's questions are served on its own clock, and harm nobody else."""

import contextlib
import resource
import textwrap
import time

import pytest
from harness import need, puppet
from refereeing import one_game

import arena
from arena.errors import ArenaError, InputError
from arena.games.registry import game_ids
from arena.processes.spec import EngineSpec
from arena.protocol.narrator import Introduction
from arena.protocol.time_control import TimeControl
from arena.referee.clock import Clock
from arena.referee.jobs import Setup
from arena.referee.warm import WarmEngines
from arena.rules.chance import Rng
from arena.version import is_compiled

WANTS = "wants=legal,lookahead"
HUGE = "playout 0 " + "9" * 30


def asker(questions, *words, **keys):
    return puppet("asker", WANTS, f"ask={questions}", "log=heard", *words, **keys)


def answers(desk):
    [lines] = desk.logs("heard")
    return [line for line in lines if line.split()[0] in ("position", "points", "seen", "refused")]


def test_more_questions_than_a_pipe_holds_are_answered_in_order(desk):
    bot = asker("try # a1;PLAYOUT # 1 a1 a1;try #", "many=4000")
    record = one_game(desk.folder, bot, puppet("other"))
    assert record.forfeits == []
    heard = answers(desk)
    assert [line[:18] for line in heard[:3]] == [
        "position to_move 1",
        "refused move 2 of ",
        "position to_move 0",
    ]
    assert heard == heard[:3] * 4000


def test_a_question_past_the_limit_of_a_line_is_refused_in_its_place(desk):
    bot = asker(f"try 0;try 0 {'a1 ' * 30_000};look 0")
    assert one_game(desk.folder, bot, puppet("other")).forfeits == []
    assert [line.split()[0] for line in answers(desk)] == ["position", "refused", "seen"]
    assert "at most 65536 bytes" in answers(desk)[1]


@pytest.mark.parametrize(
    ("bot", "cause"),
    [
        (asker(HUGE), "the arena was at work on 'playout 0 999"),
        (asker(HUGE, "spin"), "the arena was at work on 'playout 0 999"),
        (asker("playout # 9999", "many=1000"), "the arena was at work on 'playout"),
        (puppet("asker", WANTS, "flood"), "it does not read its stdin"),
    ],
    ids=["huge", "huge and busy", "many", "flood"],
)
def test_too_much_ends_in_the_askers_own_time_forfeit(desk, bot, cause):
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    record = one_game(desk.folder, puppet("other"), bot, time="move=0.3", size=7)
    [forfeit] = record.forfeits
    assert (forfeit.seat, forfeit.kind) == (1, "time") and cause in forfeit.detail
    assert 0.4 <= forfeit.taken_s < 2 and record.think_s[0] < 0.4
    assert "> go movetime 300" in forfeit.traffic and forfeit.traffic.count("\n") < 20
    assert resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before < 100_000


def test_the_time_for_answers_is_charged(desk):
    before = time.thread_time()
    record = one_game(
        desk.folder,
        asker(f"playout 0 {30_000 if is_compiled() else 300}"),
        puppet("other"),
        size=11,
    )
    assert record.think_s[0] > (time.thread_time() - before) / 2


def test_evidence_keeps_the_position_the_first_refusal_and_the_last_exchange(desk):
    questions = ";".join(["try 0"] * 500 + ["try 0 z9"] + ["look 0"] * 500)
    [forfeit] = one_game(desk.folder, asker(questions, "illegal"), puppet("other")).forfeits
    lines = forfeit.traffic.splitlines()
    assert [line[:12] for line in lines[lines.index("> go nodes 1") - 1 :]] == [
        *("> legal a1 b", "> go nodes 1"),
        *("< try 0", "> position t") * 2,
        *("# 498 more a", "< try 0 z9", "> refused mo"),
        *("# 499 more a", "< look 0", '> seen {"sea'),
        "< bestmove z",
    ]


def test_a_question_is_answered_although_the_games_timer_rings_meanwhile(desk):
    course = {"game": "pathfinder", "board": "rect:4x2", "blockers": 0, "distance": 3, "timer": 1}
    bot = asker("try 0;playout 0 5", "ask-after-stop", "pick=first")
    record = one_game(desk.folder, puppet("first", "pick=first"), bot, **course)
    assert record.forfeits == [] and record.moves.sources[2] == "t"
    assert [line.split()[0] for line in answers(desk)] == ["position", "points"]


def test_a_bot_that_asks_without_wanting_to_is_told_so(desk):
    bot = puppet("asker", "ask=try 0")
    [forfeit] = one_game(desk.folder, bot, puppet("other"), time="move=0.2").forfeits
    assert "its 'wants' line lacks 'lookahead'" in forfeit.detail


@pytest.mark.parametrize("game_id", [g for g in game_ids() if arena.load_game(g, 2).hidden])
def test_two_deals_that_look_the_same_to_a_seat_give_it_the_same_bytes(desk, game_id):
    game, rng = arena.load_game(game_id, 2), Rng(1)
    state = game.start("deal")
    with contextlib.closing(WarmEngines(Setup({}, {}))) as engines:
        for _ in range(2):
            for _ in range(5):
                state.apply(state.random_move(rng))
            twin = game.from_view(state.view(state.to_move), rng)
            assert twin.whole() != state.whole()
            move = state.legal_moves()[-1]
            bot = puppet("", WANTS, f"ask=try # {move};look # {move};playout # 1", "many=2")
            spec = EngineSpec("asker", tuple(bot["command"]))
            heard = [
                overhear(engines.launch(spec), *case)
                for case in ((state, 1), (twin, 1), (state, 2))
            ]
            assert heard[0] == heard[1] != heard[2] and heard[0].count(b"\n") == 6


def overhear(engine, state, seed):
    """The answers that an engine gets in one turn."""
    clock, heard = Clock(TimeControl(nodes=1)), []
    engine.greet()
    engine.begin(state.game, Introduction(state.game), state.to_move, seed, clock)
    engine.questions.copy_to = heard.append
    engine.prompt(state, state.legal(), clock, -1)
    assert engine.answer(30)
    return b"".join(heard)


def test_a_tournament_can_forbid_it(desk):
    with pytest.raises(InputError, match="wants 'lookahead', which this tournament forbids"):
        desk.run(engines=[asker("try 0", lookahead=False), puppet("other")])


def test_it_works_in_the_sandbox(desk):
    need("bwrap")
    bot = puppet("asker", WANTS, "ask=try 0;playout 0 5", sandbox=True)
    assert one_game(desk.folder, bot, puppet("other")).forfeits == []


def plug_in(desk, name, from_view):
    """Hex, with another `from_view`."""
    source = f"""
        from arena.games.bridge.rules import Bridge
        from arena.rules.game import Game
        from arena.rules.spec import GameSpec

        class Odd(Game):
            def __init__(self, players, options):
                super().__init__(players, options)
                self.hex = Bridge(2, {{"size": 3, "swap": False}})
            def start(self, key): return self.hex.start(key)
            def write_move(self, move): return self.hex.write_move(move)
            def read_move(self, text): return self.hex.read_move(text)
            def from_view(self, view, rng): {from_view}

        SPEC = GameSpec("{name}", "Odd", "Hex.", "A cell.", [2], [], Odd)
    """
    (desk.folder / f"{name}.py").write_text(textwrap.dedent(source))
    return {"game": f"{name}.py", "options": None}


def test_a_game_that_cannot_rebuild_a_state_refuses_the_bot_at_the_start(desk):
    game = plug_in(desk, "blind", "raise NotImplementedError")
    with pytest.raises(InputError, match="wants 'lookahead', and blind cannot rebuild a position"):
        desk.run(engines=[asker("try 0"), puppet("other")], **game)


@pytest.mark.parametrize("bot", [asker("try 0", "at=2"), "mcts"], ids=["question", "built-in"])
def test_an_error_in_the_games_own_code_is_no_forfeit(desk, bot):
    code = "return self.hex.from_view(view, rng) if len(view['board']) < 2 else 1 / 0"
    with pytest.raises(ArenaError, match=r"(?s)the game buggy failed.*ZeroDivisionError"):
        desk.run(engines=[bot, puppet("other")], **plug_in(desk, "buggy", code))
    assert desk.stored() == 0
