"""Results stay whole and honest through readers, copies, kills and odd text."""

import csv
import io
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from harness import ARENA, ROOT, puppet, wait_until

import arena

pytestmark = pytest.mark.once

PAIR = [puppet("a"), puppet("b")]
PERFECT = [{"name": name, "builtin": "mcts"} for name in "ab"]


def test_a_kill_in_the_middle_of_a_journalled_change(desk):
    path = desk.run(engines=PAIR, deals=100).folder / "results.sqlite"
    dying = f"""import os, sqlite3
db = sqlite3.connect({str(path)!r}); db.execute('PRAGMA cache_size = 1')
db.execute('UPDATE moves SET infos = zeroblob(9000)'); os._exit(9)"""
    subprocess.run([sys.executable, "-c", dying])
    assert path.with_name("results.sqlite-journal").exists()
    assert desk.run(engines=PAIR, deals=101).count() == 202


def test_a_finished_file_is_whole_although_a_reader_was_open(desk):
    process = desk.start(
        "run", desk.write(engines=[puppet("a", "think=0.002"), PAIR[1]], deals=100)
    )
    wait_until(desk.stored)
    with desk.load().reader() as reader:
        next(games := reader.games())
        assert process.wait(60) == 0
        shutil.copy(reader.path, desk.folder)
        games.close()
    assert (arena.load(desk.folder).count(), arena.load(desk.folder).notes) == (200, [])


def test_a_file_that_lacks_its_log_says_so(desk):
    process = desk.start("run", desk.write(engines=PAIR, deals=10**6))
    wait_until(desk.stored)
    process.kill()
    process.wait()
    shutil.copy(desk.folder / "results/cup/results.sqlite", desk.folder)
    assert desk.load().notes == []
    assert "without its log" in desk.command("rate", ".").stderr
    assert "without its log" in desk.command("verify", ".", code=1).stdout
    with pytest.warns(UserWarning, match="without its log"):
        _ = arena.load(desk.folder).games


def test_a_paused_export_blocks_no_run(desk):
    desk.run(engines=PAIR, deals=300)
    export = desk.start("export", "results/cup", "--table", "positions", "--out", "-")
    export.stdout.readline()
    assert desk.run(engines=PAIR, deals=301).count() == 602
    assert export.poll() is None


def test_another_programs_lock_is_waited_for_aloud(desk):
    with closing(sqlite3.connect(desk.run(engines=PAIR).folder / "results.sqlite")) as db:
        held = db.execute("SELECT * FROM seats")
        process = desk.start("run", desk.write(engines=PAIR, deals=2))
        assert "waiting up to 30 s" in process.stderr.readline()
        held.close()
    assert (process.wait(60), desk.stored()) == (0, 4)


def test_text_stays_in_its_cell_and_out_of_the_terminal(desk):
    names = ["depth 1\r=1+1", "\x1b[2Jx"]
    run = desk.run(engines=[puppet(name) for name in names])
    with (run.folder / "ratings.csv").open(newline="") as file:
        assert sorted(row["engine"] for row in csv.DictReader(file)) == sorted(names)
    for words in (
        ["rate", "--format", "csv"],
        ["standings", "--format", "csv"],
        ["export", "--table", "engines", "--out", "-"],
    ):
        shown = subprocess.check_output([*ARENA, *words, run.folder]).decode()
        assert (len(list(csv.reader(io.StringIO(shown)))), "\x1b" in shown, "\r" in shown) == (
            3,
            False,
            False,
        )


def test_a_closed_stdout_ends_no_run(desk):
    done = subprocess.run(
        ["sh", "-c", '"$@" >&-', "sh", *ARENA, "run", desk.write(engines=PAIR)],
        cwd=desk.folder,
        stderr=subprocess.PIPE,
    )
    assert (done.returncode, desk.stored(), b"Traceback" in done.stderr) == (0, 2, False)


def test_a_game_of_eleven_seats_works_with_every_command(desk):
    source = (ROOT / "docs/example-game/snort.py").read_text()
    for old, new in (
        ("players=[2]", "players=[11]"),
        ("1 - mover", "(mover + 1) % 11"),
        ("[2, 1] if mover else [1, 2], [0, 0]", "[2 - (s == mover) for s in range(11)], [0] * 11"),
        ("self.owners.get(c, 2)", "min(2, self.owners.get(c, 2))"),
    ):
        source = source.replace(old, new)
    (desk.folder / "crowd.py").write_text(source)
    desk.command(
        "run",
        desk.write(game="crowd.py", players=11, options={"size": 5}, rotate=False, engines=PAIR),
    )
    desk.command("report", "results/cup")
    assert "0 problems" in desk.command("verify", "results/cup").stdout
    moves = desk.command("export", "results/cup", "--table", "moves", "--out", "-").stdout
    assert [row["seat"] for row in csv.DictReader(io.StringIO(moves))][9:12] == ["9", "10", "0"]


@pytest.mark.parametrize(
    ("keys", "note"),
    [
        (
            {"options": {"size": 2}, "engines": PERFECT, "time": {"nodes": 200}},
            "seat 0 won 12 of 12",
        ),
        (
            {"game": "hivelink6", "options": {"max_turns": 2}, "engines": PAIR},
            "12 of 12 games were drawn",
        ),
    ],
)
def test_a_game_that_cannot_tell_bots_apart_is_named(desk, keys, note):
    assert note in " ".join(desk.run(**keys, deals=6).ratings().attrs["notes"])


def test_the_last_rows_los_is_blank_for_people(desk):
    rows = desk.command("run", desk.write(engines=PAIR)).stdout.splitlines()[2:]
    assert [row.count("%") for row in rows] == [2, 1]
