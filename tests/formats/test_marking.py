"""A marking run: its games, and the marks that come of them."""

from collections import Counter, defaultdict
from itertools import chain

import pytest
from fields import command_at, hand_in
from harness import SEED

from arena.config.document import Document
from arena.errors import InputError
from arena.formats import format_of
from arena.formats.schedule import Schedule
from arena.results.engines import HandIn
from arena.results.store import writing
from arena.tournament.plan import make_plan

pytestmark = pytest.mark.once
GAMES = {
    "two": {"game": "bridge"},
    "six": {"game": "hexagonos", "players": 6},
    "teams": {"game": "hivelink6", "players": 4, "options": {"teams": 2}},
    "solo": {"game": "hexmatch", "players": 1},
    "unrotated": {"game": "hexagonos", "players": 3, "rotate": False},
    "labels": {"games": ["bridge", {"game": "hexagonos", "players": 4}]},
}


def scheduled(folder, entrants, **keys):
    """The format and its jobs, with built-in bots in the place of entries, and nothing played."""
    # The baselines' names stand in the middle of the alphabet.
    names = ["m", "n", *(f"{'az'[number % 2]}{number}" for number in range(entrants))]
    engines = [{"name": name, "builtin": "random"} for name in names]
    plan = make_plan(Document("", {"engines": engines, "deals": 3, "seed": SEED, **keys}))
    manifest = plan.draft()
    manifest.settings.format = "marking"
    for engine in manifest.engines[2:]:
        engine.hand_in = HandIn()
    system = format_of(manifest)
    with writing(folder, manifest, print) as store:
        system.resume(store)
        blocks = list(system.schedule(store))
        return system, [(b, job) for b in blocks for job in Schedule(plan.labels, store).jobs(b)]


@pytest.mark.parametrize("kind", GAMES)
def test_every_entrant_gets_the_very_same_games_and_as_many_tables(tmp_path, kind):
    system, jobs = scheduled(tmp_path, 7, **GAMES[kind])
    assert Counter(job.label for _, job in jobs) == system.size().games
    games = defaultdict(list)
    for block, job in jobs:
        own = set(job.engines) - {"m", "n"}
        for name in own if block.round == 1 else ():
            seats = [None if engine == name else engine for engine in job.engines]
            sides = system.manifest.labels[job.label].sides
            assert len({side for side, engine in zip(sides, seats) if not engine}) == 1
            games[name].append((job.label, job.key, job.opening, seats))
    assert list(games.values()) == [games["a0"]] * 7
    for tables in system.drawn.values():
        assert len(set(Counter(chain(*tables)).values())) == 1
    assert bool(system.drawn) == (kind != "solo")


@pytest.mark.parametrize(("before", "tables", "each"), [(2, None, 2), (20, None, 8), (20, 30, 3)])
def test_a_latecomer_sits_as_often_as_the_others_did_whose_tables_stay(
    tmp_path, before, tables, each
):
    keys = {"game": "bridge", "tables": tables}
    earlier = scheduled(tmp_path, before, **keys)[0].drawn[2]
    now = scheduled(tmp_path, before + 1, **keys)[0]
    assert now.drawn[2][: len(earlier)] == earlier
    assert [now.field[-1] in table for table in now.drawn[2][len(earlier) :]] == [True] * each
    assert scheduled(tmp_path, before + 1, **keys)[0].drawn == now.drawn


def test_the_games_grow_with_the_class_and_no_faster(desk):
    def games(entrants):
        for number in range(entrants):
            hand_in(desk, f"s{number}")
        file = desk.write(format="marking", entries="in/*", engines=["random"], deals=5)
        return command_at(desk, "run", file, "--dry-run").stdout

    assert "1500 games in all" in games(30)
    assert "15000 games in all" in games(300)


def test_what_cannot_be_marked_is_refused(desk):
    with pytest.raises(InputError, match="nobody to mark"):
        desk.run(format="marking", engines=["random", "greedy"])
    with pytest.raises(InputError, match="'tables' must be a number"):
        desk.run(format="marking", entries="in/*", tables="all")
