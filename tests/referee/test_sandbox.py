import json
import socket
import subprocess
import sys

import pytest
from harness import ROOT, need

from arena.errors import ArenaError
from arena.processes import installations
from arena.processes import sandbox as walls
from arena.processes.launch import command_line
from arena.processes.spec import EngineSpec
from arena.referee.jobs import Setup

pytestmark = pytest.mark.once

PROBE = """
import json, os, socket, sys
def attempt(action):
    try:
        return bool(action())
    except OSError:
        return False
def write(path):
    with open(path, "w") as file:
        return file.write("x")
def probe():
    found = {name: attempt(lambda: open(path, "rb").read()) for name, path in FILES.items()}
    found["write here"] = attempt(lambda: write("scratch"))
    found["write temporary"] = attempt(lambda: write(os.environ.get("TMPDIR", ".") + "/scratch"))
    found["network"] = attempt(lambda: socket.create_connection(("127.0.0.1", PORT), 5))
    found["environment"] = "ARENA_TEST_SECRET" in os.environ
    found["own environment"] = os.environ.get("MINE") == "1"
    return found
for line in sys.stdin:
    word = line.split()[0]
    if word == "go":
        print(json.dumps(probe()), file=sys.stderr, flush=True)
    reply = {"hai": "haiok", "isready": "readyok", "go": "bestmove resign"}.get(word)
    print(reply or "", flush=True)
"""
ALLOWED = {"own file", "write temporary", "own environment"}


@pytest.mark.parametrize(("sandbox", "home"), [(False, "."), (True, "."), (True, "spy")])
def test_what_a_bot_can_reach(desk, monkeypatch, capfd, sandbox, home):
    need("bwrap")
    monkeypatch.setenv("ARENA_TEST_SECRET", "1")
    outside, desk.folder = desk.folder / "outside.txt", desk.folder / "class"
    rival, spy = desk.folder / "rival" / "bot.py", desk.folder / home / "spy.py"
    for path in (rival, spy):
        path.parent.mkdir(parents=True, exist_ok=True)
    rival.write_text((ROOT / "engines/python/bot.py").read_text())
    outside.write_text("private")
    earlier = desk.folder / "runs/monday/results.sqlite"
    earlier.parent.mkdir(parents=True)
    earlier.write_text("an earlier run's seed")
    files = {
        "own file": spy,
        "outside": outside,
        "rival": rival,
        "earlier run": earlier,
        "tournament": desk.folder / "cup.yaml",
        "results": desk.folder / "results/cup/results.sqlite",
    }
    with socket.create_server(("127.0.0.1", 0)) as listener:
        paths = {name: str(path) for name, path in files.items()}
        spy.write_text(f"FILES = {paths}\nPORT = {listener.getsockname()[1]}\n{PROBE}")
        run = desk.run(
            engine_defaults={"sandbox": sandbox},
            seed=7,
            engines=[
                {"command": "{python} spy.py", "dir": home, "env": {"MINE": 1}},
                {"command": "{python} bot.py", "dir": "rival"},
                "greedy",
            ],
        )
    assert set(run.forfeits.kind) == {"resign"}
    found = json.loads(run.forfeits.stderr.iloc[-1].splitlines()[-1])
    assert {name for name in found if found[name]} == (ALLOWED if sandbox else set(found))
    assert ("guess a seed" in capfd.readouterr().err) == sandbox


def test_a_project_with_bin_and_lib_keeps_its_secrets(desk):
    need("bwrap")
    for name in ("bin", "lib"):
        (desk.folder / name).mkdir()
    (desk.folder / "bin/spy").write_text("#!/bin/sh\nls . results >&2; cat cup.yaml >&2; exit 1\n")
    (desk.folder / "bin/spy").chmod(0o755)
    message = desk.refused(engines=[{"command": "bin/spy", "sandbox": True}, "random"])
    assert "| lib" in message
    assert "engines" not in message
    assert "| cup\n" not in message


def test_without_bubblewrap_the_run_is_refused(desk, monkeypatch):
    monkeypatch.setenv("PATH", str(desk.folder))
    message = desk.refused(engines=[{"builtin": "random", "sandbox": True}, "greedy"])
    assert "bubblewrap" in message
    assert "engine_defaults: {sandbox: false}" in message


@pytest.mark.parametrize(
    ("said", "advice"),
    [
        ("loopback: Failed RTM_NEWADDR: Operation not permitted", "AppArmor forbids"),
        ("setting up uid map: Permission denied", "AppArmor forbids"),
        ("Creating new namespace failed: Operation not permitted", "Docker"),
    ],
)
def test_a_refused_bubblewrap_comes_with_advice(tmp_path, monkeypatch, said, advice):
    (tmp_path / "bwrap").write_text(f"#!/bin/sh\necho 'bwrap: {said}' >&2; exit 1\n")
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ArenaError, match=f"{said}.*{advice}"):
        walls.tried_walls()


def output(spec, *secrets):
    need("bwrap")
    setup = Setup({spec.name: spec}, {}, secrets=tuple(map(str, secrets)))
    words = walls.confine(command_line(spec), spec, setup)
    return subprocess.run(words, capture_output=True, text=True, env={}).stdout.split()


def make(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"{name}\n")


@pytest.mark.parametrize("in_system", [False, True])
def test_an_entry_sees_only_its_copy(tmp_path, monkeypatch, in_system):
    """In a container, a project often lies in /usr/src."""
    names = (
        "out/programs/1/own",
        "out/programs/2/rival",
        "out/results.sqlite",
        "in/b",
        "class.csv",
    )
    make(tmp_path, *names)
    if in_system:
        monkeypatch.setattr(walls, "_SYSTEM", [*walls._SYSTEM, tmp_path])
        monkeypatch.setattr(walls, "_walls", walls.tried_walls)
        monkeypatch.setattr(walls, "SANDBOX_STORES", ())
    command = ("cat", *(str(tmp_path / name) for name in names))
    spec = EngineSpec("a", command, str(tmp_path / "out/programs/1"), sandbox=True, copy="1")
    assert output(spec, *(tmp_path / name for name in ("out", "in", "class.csv"))) == [names[0]]


def test_a_link_that_a_build_made_shows_nothing(tmp_path):
    (tmp_path / "rival").write_text("#!/bin/sh\necho rival\n")
    (tmp_path / "rival").chmod(0o755)
    (tmp_path / "copy").mkdir()
    (tmp_path / "copy/bot").symlink_to(tmp_path / "rival")
    spec = EngineSpec("a", ("./bot",), str(tmp_path / "copy"), sandbox=True)
    assert output(spec) == ["rival"]
    assert output(EngineSpec(**{**vars(spec), "copy": "1"})) == []


def test_a_path_through_a_linked_folder_leads_where_the_system_says(tmp_path):
    make(tmp_path, "far/deep/x", "far/weights", "bot/weights", "weights")
    (tmp_path / "link").symlink_to("far/deep")
    command = ("cat", "../link/../weights")
    spec = EngineSpec("a", command, str(tmp_path / "bot"), sandbox=True)
    assert output(spec) == ["far/weights"]


def test_a_python_that_is_reached_through_links_starts(tmp_path, monkeypatch):
    make(tmp_path, "bot/x", "local/bin/private")
    (tmp_path / "local/bin/python3").symlink_to(sys.executable)
    (tmp_path / "python").symlink_to("local/bin/python3")
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
    monkeypatch.setattr(installations, "python_files", installations.python_files.__wrapped__)
    command = ("{python}", "-c", "import os; print(*os.listdir('../local/bin'))")
    assert output(EngineSpec("a", command, str(tmp_path / "bot"), sandbox=True)) == ["python3"]


def test_a_pattern_in_files_shows_no_secret(tmp_path):
    make(tmp_path, "weights", "out/seed")
    command = ("sh", "-c", "cat weights out/seed")
    spec = EngineSpec("a", command, str(tmp_path), sandbox=True, files=("*",))
    assert output(spec, tmp_path / "out") == ["weights"]
