"""A bot whose service is down loses nothing, and the other games go on."""

import pytest
from harness import puppet

from arena.errors import ArenaError
from arena.referee.jobs import Job, Slot, Void
from arena.workers.dispatch import Voids

pytestmark = pytest.mark.once


def model(times):
    return puppet("model", "unavailable", f"times={times}", "tally=calls")


def test_the_others_play_on_while_it_waits(desk):
    run = desk.play(engines=[model(2), "random", "greedy"], deals=2)
    assert (run.count(), len(run.forfeits)) == (12, 0)
    assert "model is unavailable: 429: slow down" in desk.last.stderr
    first = run.sides.engine[:8]
    assert "model" not in set(first)
    assert [note for note in run.notes if note.startswith("model was unavailable in 2 game(s)")]


def test_a_lasting_outage_stops_the_run_and_its_count_is_kept(desk, monkeypatch):
    monkeypatch.setattr("arena.workers.dispatch.MAX_VOIDS", 2)
    keys = {"engines": [model(3), "random"]}
    with pytest.raises(ArenaError, match="model is unavailable: 429: slow down"):
        desk.run(**keys)
    run = desk.run(**keys)
    assert (run.count(), len(run.forfeits)) == (2, 0)
    (note,) = run.notes
    assert "in 3 game(s)" in note and "could hide" in note


def test_the_wait_grows_once_for_games_that_fail_together():
    voids, waits = Voids(), []
    for sitting in range(9):
        jobs = [Job(Slot(1, sitting, n), "hex", "key", ("model", "random")) for n in range(32)]
        waits += [voids.add(Void(job, "down", "model")) for job in jobs][:1]
        voids.down.clear()
    assert waits == [f" in {seconds:.1f} s" for seconds in (0.5, 1, 2, 4, 8, 16, 32, 60, 60)]


def test_an_entry_cannot_call_a_game_off(desk):
    (desk.folder / "entries").mkdir()
    (desk.folder / "entries/ann.py").write_text(
        "import sys\n"
        "answers = {'hai': 'haiok', 'isready': 'readyok', 'go': 'unavailable I am losing'}\n"
        "for line in sys.stdin:\n"
        "    print(answers.get(line.split()[0], ''), flush=True)\n"
    )
    run = desk.play(entries="entries/*", engines=["random"], engine_defaults={"sandbox": False})
    assert list(run.forfeits.kind) == ["crash"] * 2
    assert set(run.forfeits.detail) == {"it is unavailable: I am losing"}


def test_the_start_up_check_gives_the_bots_own_words(desk):
    assert "401: no such key" in desk.refused(engines=[puppet("model", "no-key"), "random"])
