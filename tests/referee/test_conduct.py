"""`arena check` on a bot that looks ahead."""

import pytest
from harness import puppet

from arena.processes.spec import EngineSpec
from arena.referee.conduct import ConductCheck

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
