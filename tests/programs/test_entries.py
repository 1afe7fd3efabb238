"""Entries as students hand them in, and what each student gets back."""

import errno
import json
import re
import zipfile
from pathlib import Path

import pytest
from harness import ROOT, Desk, need, report_data

from arena.errors import ArenaError

pytestmark = pytest.mark.once


def starter(language):
    (path,) = (ROOT / "engines" / language).glob("[bB]ot.*")
    return {path.name: path.read_text()}


# The harness takes any traceback for the arena's own, so these bots fail with the last line alone.
TERSE = "import sys\nsys.tracebacklimit = 0\n"
PYTHON = starter("python")["bot.py"]
CRASHER = TERSE + PYTHON.replace("return random.choice(legal)", "raise ValueError('SECRET-WHO')")
GOOD = {
    "Zoe\u0308 & co.zip": {
        "my bot/bot.py": f"import numpy\n{PYTHON}".replace("\n", "\r\n"),
        "__MACOSX/my bot/._bot.py": "x",
    },
    "kit": {
        "src/bot.py": starter("kit")["bot.py"],
        "src/bot.yaml": "options: {rounds: 1}",
        "README.md": "",
    },
    "c": {
        **starter("c"),
        "Makefile": "bot: bot.c\r\n\t@echo LOG-c; cc -o bot bot.c\r\n",
        "bot": "stale",
    },
    "script": {
        "bot.yaml": "command: ./go",
        "go": "#!/bin/sh\r\nexec python3 main.py\r\n",
        "main.py": PYTHON,
    },
    "crash-a": {"bot.py": CRASHER.replace("WHO", "a")},
    "crash-b": {"bot.py": CRASHER.replace("WHO", "b")},
}
BROKEN = {
    "escape.zip": ({"bot.py": PYTHON, "../evil.py": ""}, "outside its folder"),
    "typo": ({"bot.c": "int main(void) { SECRET-typo }"}, "its build failed"),
    "greedy-limits": ({"bot.py": PYTHON, "bot.yaml": "sandbox: false"}, "unknown key 'sandbox'"),
    "outsider": ({"bot.yaml": "command: /bin/sh"}, "outside its folder"),
    "writer": ({"bot.py": f"{TERSE}open('x', 'w')\n{PYTHON}"}, "its folder is read-only"),
    "needs": ({"bot.py": f"{TERSE}import tensorflow"}, "only the arena's own packages"),
    "empty": ({"notes.txt": ""}, "not clear how to run it"),
}


def hand_in(folder, name, files):
    folder.mkdir(exist_ok=True)
    if name.endswith(".zip"):
        with zipfile.ZipFile(folder / name, "w") as archive:
            for path, text in files.items():
                archive.writestr(path, text)
        return
    for path, text in files.items():
        (folder / name / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / name / path).write_bytes(text.encode())


@pytest.fixture(scope="module")
def contest(tmp_path_factory):
    for program in ("bwrap", "cc", "make"):
        need(program)
    desk = Desk(tmp_path_factory.mktemp("contest"))
    for name, files in {**GOOD, **{name: files for name, (files, _) in BROKEN.items()}}.items():
        hand_in(desk.folder / "in", name, files)
    desk.keys = {
        "entries": "in/*",
        "engines": ["greedy"],
        "format": "swiss",
        "rounds": 2,
        "workers": 2,
        "engine_defaults": {"memory": "512MB"},
    }
    desk.results = desk.play(**desk.keys)
    return desk


def test_good_entries_play_and_each_broken_one_has_its_reason(contest):
    rows = json.loads(
        contest.command("standings", "results/cup", "--all", "--format", "json").stdout
    )
    placed = {row["engine"] for row in rows if row["place"] and row["status"] == "active"}
    assert placed == {"Zoë & co", "kit", "c", "script", "crash-a", "crash-b"}
    assert set(contest.results.forfeits.engine) == {"crash-a", "crash-b"}
    reasons = {row["engine"]: row["reason"] for row in rows if row["status"] == "excluded"}
    assert len(reasons) == len(BROKEN)
    for name, (_, cause) in BROKEN.items():
        assert cause in reasons[name.removesuffix(".zip")]
    assert list(contest.folder.rglob("evil.py")) == []


@pytest.mark.parametrize("name", ["c", "crash-a", "writer", "typo", "escape.zip"])
def test_check_like_passes_exactly_when_the_contest_took_it(contest, name):
    said = contest.command(
        "check", "--like", "cup.yaml", f"in/{name}", code=int(name in BROKEN)
    ).stdout
    assert (BROKEN[name][1] if name in BROKEN else "would take this entry") in said
    assert ("may forfeit" in said) == (name == "crash-a")


@pytest.mark.parametrize(("name", "said"), [("writer", "it writes x in"), ("c", "has no network")])
def test_a_check_without_the_sandbox_says_what_differs(contest, name, said):
    words = ("check", "--like", "cup.yaml", "--no-sandbox", f"in/{name}")
    assert said in contest.command(*words, code=int(name in BROKEN)).stdout


def test_feedback_and_the_public_report_keep_secrets(contest):
    contest.command("feedback", "results/cup", "--out", "feedback")
    contest.command("report", "results/cup", "--public")
    pages = {path.stem: report_data(path) for path in (contest.folder / "feedback").iterdir()}
    assert len(pages) == len(GOOD) + len(BROKEN)
    pages["public"] = report_data(contest.folder / "results/cup/public.html")
    owners = {"SECRET-a": "crash-a", "SECRET-b": "crash-b", "SECRET-typo": "typo", "LOG-c": "c"}
    for secret, owner in owners.items():
        assert [name for name, data in pages.items() if secret in json.dumps(data)] == [owner]
    for private in (contest.results.seed, str(contest.folder)):
        assert private not in json.dumps(pages["public"])
    assert pages["c"]["entrants"][0]["answers"]["standing"].startswith("Place ")
    assert len(pages["c"]["replays"]) == len(pages["c"]["games"]) == 4


def test_an_edit_disturbs_no_run_and_a_final_takes_the_versions_that_played(contest, capfd):
    for name in ("c", "script", "kit"):
        hand_in(contest.folder / "in", name, {"bot.yaml": "command: ./gone"})
    built = {path: path.stat().st_mtime_ns for path in contest.folder.glob("results/cup/*/*/bot")}
    run = contest.run(**{**contest.keys, "rounds": 3})
    said = capfd.readouterr().err
    assert "c has changed since the run began" in said
    assert re.findall("building (.*)", said) == ["typo"]  # the machine may have been at fault
    assert built
    assert {path: path.stat().st_mtime_ns for path in built} == built
    assert set(run.forfeits.engine) == {"crash-a", "crash-b"}
    final = contest.run(
        name="final", format="knockout", engines=[{"from": "results/cup", "top": 4}]
    )
    best = [name for name in run.standings().engine if name != "greedy"][:4]
    assert final.engines.name.tolist() == best
    assert final.engines.hash.tolist() == run.engines.set_index("name").hash[best].tolist()
    assert set(final.forfeits.engine) <= {"crash-a", "crash-b"}


def test_a_final_takes_only_entries_and_passes_over_one_that_is_withdrawn(desk):
    need("bwrap")
    for name in "abc":
        hand_in(desk.folder / "in", name, {"bot.py": f"{PYTHON}# {name}"})
    run = desk.run(entries="in/*", engines=["greedy"], format="round-robin")
    first, *rest = (name for name in run.standings().engine if name != "greedy")
    engines = [{"from": "results/cup", "top": 2}, {"name": first, "withdrawn": True}]
    assert set(desk.run(name="final", format="knockout", engines=engines).seats.engine) == set(rest)


@pytest.mark.slow
def test_the_other_starters_play_in_the_sandbox(desk):
    for program in ("bwrap", "node", "rustc", "javac"):
        need(program)
    others = {
        "js.zip": {f"a\\b\\{name}": text for name, text in starter("javascript").items()},
        "rust": starter("rust"),
        "java.zip": {name: f"\ufeff{text}" for name, text in starter("java").items()},
    }
    for name, files in others.items():
        hand_in(desk.folder / "in", name, files)
    run = desk.run(entries="in/*", format="round-robin", engine_defaults={"memory": "512MB"})
    assert set(run.seats.engine) == {"js", "rust", "java"}
    assert run.forfeits.empty


def test_copies_and_mere_launchers_are_named(desk, capfd):
    need("bwrap")
    hand_in(desk.folder / "in", "lazy", {"bot.yaml": "command: python -m arena.bots random"})
    for name in ("ada_1_5_bot.py", "bob_2_6_mine.py", "ada_1_7_report.pdf"):
        (desk.folder / "in" / name).write_text(PYTHON)
    run = desk.run(entries="in/*", format="round-robin")
    said = capfd.readouterr().err
    assert len(run.engines) == len(set(run.seats.engine)) == 3
    assert "ada_1_5_bot and bob_2_6_mine handed in identical files" in said
    assert "lazy mentions a built-in bot or the arena's search: arena.bots in 'bot.yaml'" in said


def test_a_full_disk_stops_the_run_and_blames_nobody(desk, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    need("bwrap")
    hand_in(desk.folder / "in", "ada", {"bot.py": PYTHON})
    with monkeypatch.context() as patch, pytest.raises(ArenaError, match="No space left"):
        patch.setattr(Path, "write_bytes", full)
        desk.run(entries="in/*", engines=["random"])
    assert set(desk.run(entries="in/*", engines=["random"]).seats.engine) == {"ada", "random"}


def test_an_entry_loads_a_plug_in_game_with_its_helpers_and_sees_nothing_beside_it(desk):
    need("bwrap")
    game = (ROOT / "docs/example-game/snort.py").read_text()
    (desk.folder / "game.py").write_text(f"{game}\nimport snort_helper\n")
    (desk.folder / "snort_helper.py").write_text("SIZE = 3\n")
    look = f"import os\nprint(*sorted(os.listdir({str(desk.folder)!r})), file=sys.stderr)\n"
    load = "from arena.games.registry import load_game\nload_game('snort')\n"
    bot = f"import sys\nsys.dont_write_bytecode = True\n{load}{look}sys.exit(1)"
    hand_in(desk.folder, "ada", {"bot.py": bot})
    keys = {"game": "./game.py", "entries": "ada", "engines": ["random", "greedy"]}
    said = desk.play(**keys).engines.excluded[2]
    assert said.endswith("| game.py results snort_helper.py")


def test_an_entry_loads_an_openspiel_game(desk):
    need("bwrap")
    pytest.importorskip("pyspiel")
    load = "from arena.games.registry import load_game\nload_game('openspiel:tic_tac_toe')\n"
    hand_in(desk.folder / "in", "ada", {"bot.py": load + PYTHON})
    run = desk.run(game="openspiel:tic_tac_toe", options=None, entries="in/*", engines=["random"])
    assert set(run.seats.engine) == {"ada", "random"}
    assert run.forfeits.empty


def test_an_endless_build_is_ended(desk):
    need("bwrap")
    hand_in(desk.folder / "in", "endless", {"bot.py": PYTHON, "bot.yaml": "build: sleep 600"})
    run = desk.run(entries="in/*", engines=["random", "greedy"], timeouts={"build": 0.2})
    assert "took longer than" in run.engines.excluded[2]


def test_an_entrys_command_opens_no_file_outside_its_copy(desk):
    need("bwrap")
    (desk.folder / "answers.txt").write_text("the answers")
    spy = {"bot.yaml": f"command: [sh, -c, 'cat $0 >&2', {desk.folder}/answers.txt]"}
    hand_in(desk.folder / "in", "spy", spy)
    run = desk.run(entries="in/*", engines=["random", "greedy"])
    assert "No such file" in run.engines.excluded[2]
