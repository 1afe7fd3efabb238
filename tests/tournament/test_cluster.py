"""A real Dask scheduler and workers, on loopback."""

import json
import socket
import subprocess
import sys

import pytest
from harness import ROOT, alive, game_list, puppet, wait_until

pytest.importorskip("distributed")
pytestmark = pytest.mark.once


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, []
        file = folder / "scheduler.json"
        self.scheduler = self.start(
            "scheduler", "--port=0", "--dashboard-address=127.0.0.1:0", f"--scheduler-file={file}"
        )
        wait_until(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def start(self, *words, **more):
        command = [sys.executable, "-m", "dask", *words, "--host=127.0.0.1", "--no-dashboard"]
        self.processes.append(
            subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL, **more)
        )
        return self.processes[-1]

    def add_worker(self, **more):
        words = ["--nthreads=1", "--no-nanny", "--dashboard-address=127.0.0.1:0"]
        return self.start("worker", self.address, *words, **more)


@pytest.fixture
def cluster(tmp_path):
    cluster = Cluster(tmp_path)
    yield cluster
    for process in cluster.processes:
        process.kill()
        process.wait()


def test_a_late_worker_a_lost_worker_and_the_same_games(desk, cluster):
    engines = [puppet("a", "think=0.004", "pids=pids"), puppet("b"), "greedy"]
    keys = {"engines": engines, "deals": 150, "seed": 9}
    first = cluster.add_worker()
    process = desk.start("run", desk.write(**keys), "--cluster", cluster.address)
    wait_until(desk.stored)
    cluster.add_worker()
    wait_until(lambda: desk.stored() > 100)
    first.kill()
    assert process.wait(200) == 0, process.stderr.read()
    pids = desk.text("pids").split()
    assert 2 <= len(pids) <= 3  # a warm process on each worker
    wait_until(lambda: not any(alive(int(pid)) for pid in pids), 10)
    assert game_list(desk.load()) == game_list(desk.play(name="local", workers=2, **keys))


def test_a_lost_scheduler_leaves_a_run_that_resumes(desk, cluster):
    cluster.add_worker()
    file = desk.write(engines=[puppet("a", "think=0.004"), puppet("b")], deals=200)
    process = desk.start("run", file, "--cluster", cluster.address)
    wait_until(desk.stored)
    cluster.scheduler.kill()
    message = process.communicate(timeout=120)[1]
    assert (process.returncode, "Traceback" in message) == (1, False), message
    assert "lost the Dask scheduler" in message
    desk.command("run", file)
    assert desk.stored() == 400


def test_a_worker_with_another_program_is_named(desk, cluster, monkeypatch):
    for place in ("here", "there"):
        (desk.folder / place).mkdir()
        source = (ROOT / "engines/python/bot.py").read_text()
        (desk.folder / place / "bot").write_text(f"#!{sys.executable}\n# {place}\n{source}")
        (desk.folder / place / "bot").chmod(0o755)
    monkeypatch.setenv("PATH", str(desk.folder / "there"), prepend=":")
    cluster.add_worker()
    monkeypatch.setenv("PATH", str(desk.folder / "here"), prepend=":")
    process = desk.start("run", desk.write(engines=["bot", "random"], cluster=cluster.address))
    message = process.communicate(timeout=120)[1]
    assert f"on host {socket.gethostname()}, engine 'bot' is missing or differs" in message
    assert process.returncode in (1, 2)  # found before play, or when the worker joined
    assert desk.stored() == 0


def test_an_unreachable_scheduler(desk):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        done = desk.command("run", desk.write(engines=["random"]), "--cluster", address, code=1)
    assert f"cannot reach a Dask scheduler at {address}" in done.stderr
