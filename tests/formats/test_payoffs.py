"""Where the score is the aim, every format goes by the score, and not by who won more often."""

import random
import sys
from collections import Counter

import pytest
from fields import said, summary_of
from harness import ROOT

import arena
from arena.config.document import Document
from arena.formats import format_of
from arena.formats.base import Block
from arena.formats.schedule import Schedule
from arena.formats.sprt import payoff_ratio
from arena.ratings.likelihood import levels
from arena.report.terminal.summary import facts, print_summary
from arena.results.store import writing
from arena.tournament.plan import make_plan

sys.path.append(str(ROOT / "benchmarks"))
import payoff_sprt
from ladder_simulation import made_up_record

pytestmark = pytest.mark.once


def play(folder, names=("often", "rich"), payoffs=(-100, 100), **keys):
    """`often` wins a chip in three deals of four, and loses nine to `rich` in the fourth."""
    field = [{"name": name, "builtin": "random"} for name in names]
    plan = make_plan(Document("", {"game": "hex", "engines": field, "seed": 1, **keys}))
    manifest, rng = plan.draft(), random.Random(1)
    manifest.labels["bridge"].payoffs = payoffs
    with writing(folder, manifest, print) as store:
        system, schedule = format_of(manifest), Schedule(plan.labels, store)
        for block in (step for step in system.schedule(store) if isinstance(step, Block)):
            records = []
            for job in schedule.jobs(block):
                gain = (9 if job.slot[1] % 4 == 3 else -1) * ("rich" in job.engines)
                scores = [gain if name == "rich" else -gain for name in job.engines]
                ranks = [1 + (score < 0) for score in scores]
                records.append(made_up_record(job, ranks, scores, str(rng.random())))
            store.add(records)
            system.take(store, records)
            if system.finished:
                break
    return arena.load(folder)


@pytest.mark.parametrize("system", ["round-robin", "gauntlet", "swiss", "knockout", "ladder"])
def test_places_go_by_the_chips(tmp_path, system):
    size = {"ladder": {"games": 16}} if system == "ladder" else {"deals": 8}
    standings = play(tmp_path, format=system, **size).standings()
    assert standings.engine.tolist() == ["rich", "often"]
    assert standings.payoff.tolist() == pytest.approx([1.5, -1.5])


def test_a_bracket_shows_the_shares_of_the_chips(tmp_path):
    (final,) = summary_of(play(tmp_path, format="knockout", deals=8)).rounds[1]
    assert (final.shares, final.decided_by) == (pytest.approx([0.5075, 0.4925]), None)


def test_a_bye_is_worth_an_even_result(tmp_path):
    names = ("often", "rich", "third")
    run = play(tmp_path, names, (-10, 90), format="swiss", rounds=1, deals=8)
    assert run.standings().query("byes == 1").score.tolist() == pytest.approx([0.1])


@pytest.mark.parametrize(("order", "verdict"), [(1, "h1"), (-1, "h0")])
def test_an_sprt_sees_a_gain_of_a_few_chips(tmp_path, capsys, order, verdict):
    names = ("rich", "often")[::order]
    run = play(tmp_path, names, (-40, 40), format="sprt", deals=2000, sprt={"elo1": 24})
    test = run.sprt()
    assert (test.verdict, test.elo * order > 0) == (verdict, True)
    assert test.llr == pytest.approx(test.course[-1])
    assert "wins" not in said(run)
    print_summary(run)
    assert "Mean payoff a game" in capsys.readouterr().out
    assert [row["engine"] for row in facts(run)["payoffs"]] == ["rich", "often"]


def test_small_stakes_are_no_evidence_against_a_patch():
    def ratio(stake, won, lost):
        shares = Counter()
        for lead in [stake] * won + [-stake] * lost:
            shares.update(levels(0.5 + lead))
        return payoff_ratio(shares, 2, 0, 24, "normalized")

    for won, lost in ((500, 500), (520, 480), (540, 460)):
        assert min(0, ratio(0.25, won, lost)) - 0.01 <= ratio(2**-10, won, lost)
    # Nor do many small wins pass it, while one large loss could undo them all.
    assert ratio(2**-10, 200, 0) < 2.94 < ratio(0.25, 200, 0)


@pytest.mark.slow
def test_an_sprt_holds_its_error_rates_with_rare_large_losses():
    false_pass, false_fail, _ = payoff_sprt.errors(payoff_sprt.SPREADS["rare large losses"], 100)
    assert max(false_pass, false_fail) <= 0.1  # 5%, and 2.3 standard errors
