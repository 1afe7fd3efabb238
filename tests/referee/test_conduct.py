"""`arena check` on a bot that looks ahead."""

import pytest
from harness import puppet

import arena
from arena.processes.spec import EngineSpec
from arena.protocol.time_control import TimeControl
from arena.referee.conduct import ConductCheck
from arena.referee.jobs import LabelSpec, Setup

WANTS = "wants=legal,lookahead"


def first_fault(game, *words):
    spec = EngineSpec("bot", tuple(puppet("", *words)["command"]))
    findings = ConductCheck(spec, 10).findings([game])
    try:
        return next(f for f in findings if f.fault or f.check == f"game {game}")
    finally:
        findings.close()


@pytest.mark.parametrize(
    ("words", "check", "cause"),
    [
        ((WANTS, "ask=try a1"), "lookahead", "WORLD is a whole number from 0"),
        ((WANTS, "ask=try 0 h5 h5"), "lookahead", "'h5' is illegal"),
        ((WANTS, "ask-late"), "lookahead", "did not come between 'go' and 'bestmove'"),
        (("ask=try 0",), "game streak", "its 'wants' line lacks 'lookahead'"),
    ],
)
def test_a_slip_in_asking_is_explained(words, check, cause):
    finding = first_fault("streak", *words)
    assert finding.check == check and cause in finding.fault.detail
    assert "as in 'try 0 a1 b2'" in finding.remedy


def test_with_secrets_a_refused_line_of_play_is_no_slip():
    assert first_fault("trigahex", WANTS, "ask=try 0 zz", "resign", "at=1").fault is None


@pytest.mark.parametrize(("think", "warned"), [(0.15, True), (0, False)])
def test_a_bot_that_lives_on_the_margin_is_told(think, warned):
    spec = EngineSpec("bot", tuple(puppet("bot", f"think={think}")["command"]))
    label = LabelSpec("hex", "bridge", 2, {"size": 3}, TimeControl(move=0.05))
    check = ConductCheck(spec, 10, Setup({"bot": spec}, {"hex": label}, margin=5))
    game, *warnings = check.in_games({"hex": arena.load_game("bridge", 2, size=3)})
    assert game.fault is None
    assert ["it lives on the margin" in found.fault.detail for found in warnings] == [True] * warned
