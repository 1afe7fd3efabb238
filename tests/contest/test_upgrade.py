"""A class ladder that release 1.2.0 began goes on as it was."""

import signal
import sys
import tarfile

import pandas as pd
import pytest
from harness import ROOT, game_list

from arena.contest.links import TEAM_PATH, read_links
from arena.errors import InputError

pytestmark = pytest.mark.once
TEAMS = "roster: {file: class.csv, team: name}"
ENTRIES = 'entries: ["in/*", "in/hw3-{id}"]'
# It runs the arena, and is killed as it comes to a function for the so-manyth time.
KILLED = """
import importlib, os, sys
from arena.cli import main
module, name, calls = importlib.import_module(sys.argv[1]), sys.argv[2], int(sys.argv[3])
real = getattr(module, name)
def counted(*given):
    global calls
    result, calls = real(*given), calls - 1
    return result if calls else os.kill(os.getpid(), 9)
setattr(module, name, counted)
sys.argv[1:] = ["run", "cup.yaml"]
main()
"""


@pytest.fixture
def course(desk):
    with tarfile.open(ROOT / "tests/data/format-3/contest.tar.gz") as archive:
        archive.extractall(desk.folder, filter="data")
    return desk


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def upgrade(course):
    edit(course.folder / "cup.yaml", "roster: class.csv", TEAMS)
    edit(course.folder / "cup.yaml", "entries: in/*", ENTRIES)


def shown(course, table):
    return pd.read_csv(course.folder / f"shown-{table}.csv", dtype={"id": str, "entrant": str})


def versions(engines):
    return engines[["name", "entrant", "version", "status", "hash"]].to_numpy().tolist()


def test_it_opens_whole(course):
    run = course.load()
    assert versions(run.engines) == versions(shown(course, "engines"))
    assert run.ratings().elo.tolist() == pytest.approx(shown(course, "ratings").elo.tolist())
    marks = run.standings(all=True).set_index("id")
    assert marks.status[["101", "103", "108"]].tolist() == ["active", "active", "waiting"]
    assert "SyntaxError" in marks.reason["105"]


def test_without_the_upgrade_steps_it_is_refused_with_the_lines_to_write(course):
    def refusal():
        with pytest.raises(InputError) as refused:
            course.run_file()
        return str(refused.value)

    store = (course.folder / "results/cup/results.sqlite").read_bytes()
    assert refusal().endswith(TEAMS)
    edit(course.folder / "class.csv", "Section", "Team")  # it was only carried into the marks
    assert refusal().endswith(TEAMS)
    edit(course.folder / "cup.yaml", "roster: class.csv", TEAMS)
    assert refusal().endswith(ENTRIES)
    assert (course.folder / "results/cup/results.sqlite").read_bytes() == store


@pytest.mark.slow
def test_it_goes_on_with_the_same_versions_and_links_though_it_is_killed_half_way(course):
    games = game_list(course.load())
    upgrade(course)
    for place in ("arena.contest.shelf settle 3", "arena.results.store _write_manifest 1"):
        process = course.start(*place.split(), command=[sys.executable, "-P", "-c", KILLED])
        assert process.wait(120) == -signal.SIGKILL
        assert versions(course.load().engines) == versions(shown(course, "engines"))
    run = course.run_file()
    *old, new = versions(run.engines)
    assert (old, new[0]) == (versions(shown(course, "engines")), "Gus@1")
    assert [g for g in game_list(run) if "Gus@1" not in str(g)] == games
    links = read_links(run.folder)
    rows = [[i, name, TEAM_PATH + links.token(i)] for i, name in links.entrants.items()]
    assert rows == shown(course, "links").to_numpy().tolist()
    assert not run.standings(all=True).reason.str.contains("taken in").any()
