import json
import socket

import pytest
from harness import ROOT, need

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
def test_what_a_bot_can_reach(desk, monkeypatch, sandbox, home):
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
        run = desk.play(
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
    assert ("guess a seed" in desk.last.stderr) == sandbox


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
