"""Runs the arena as a user does: as a command, in a folder of its own."""

import base64
import contextlib
import functools
import gzip
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from launcher import Launcher

import arena
from arena.errors import InputError
from arena.results.reader import reading

ROOT = Path(__file__).parents[2]
ARENA = [sys.executable, "-P", "-m", "arena"]
SMALL = {"game": "bridge", "options": {"size": 3}, "deals": 1, "time": {"nodes": 10}, "workers": 1}
SEED = "long enough that no bot can guess it"

launcher = functools.cache(Launcher)


def puppet(name, *words, **keys):
    script = str(Path(__file__).with_name("puppet.py"))
    return {"name": name, "command": [sys.executable, "-S", "-E", script, *words], **keys}


def need(program):
    """The path of a program. Without it the test is skipped, or in CI fails."""
    path = shutil.which(program)
    if path is None:
        (pytest.fail if os.environ.get("HEX_ARENA_NO_SKIPS") else pytest.skip)(f"needs {program}")
    return path


def drop_games(db, query):
    """Remove the games whose numbers `query` selects, as if they had never been played."""
    for table in ("seats", "moves"):
        db.execute(f"DELETE FROM {table} WHERE game IN ({query})")
    db.execute(f"DELETE FROM games WHERE number IN ({query})")


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def alive(pid):
    with contextlib.suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


def game_list(run):
    """All that must be equal between two runs of one tournament."""
    with run.reader() as reader:
        return sorted(
            (
                game.key,
                game.round,
                [seat[:6] for seat in game.seats],
                reader.moves(game.number).texts,
            )
            for game in reader.games()
        )


def report_data(path):
    """All that a report holds, with its replays unpacked."""
    data = json.loads(path.read_text().partition('type="application/json">')[2].partition("</")[0])
    packed = data["replays"].items()
    data["replays"] = {n: json.loads(gzip.decompress(base64.b64decode(text))) for n, text in packed}
    return data


class Desk:
    def __init__(self, folder):
        self.folder = folder
        self.started = []

    def write(self, name="cup", **keys):
        keys = {**SMALL, "seed": SEED, **keys}
        keys = {key: value for key, value in keys.items() if value is not None}
        lines = [f"{key}: {json.dumps(value)}\n" for key, value in keys.items()]
        (self.folder / f"{name}.yaml").write_text("".join(lines))
        return f"{name}.yaml"

    def command(self, *words, code=0, **more):
        words = list(map(str, words))
        if more.keys() <= {"input"} and launcher().fits():
            done = launcher().run(words, self.folder, more.get("input", ""))
        else:
            settings = {"capture_output": True, "text": True, "timeout": 300}
            done = subprocess.run([*ARENA, *words], cwd=self.folder, **settings, **more)
        assert done.returncode == code, done.stdout + done.stderr
        assert "Traceback (most recent" not in done.stderr, done.stderr
        return done

    def play(self, *words, name="cup", **keys):
        self.last = self.command("run", self.write(name, **keys), *words)
        return self.load(name)

    def run(self, name="cup", fresh=False, **keys):
        """As `play`, but in this process, which is quicker."""
        self.write(name, **keys)
        return self.run_file(name, fresh)

    def run_file(self, name="cup", fresh=False):
        file = self.folder / f"{name}.yaml"
        return arena.run(file, out=self.folder / "results" / name, fresh=fresh)

    def refused(self, *words, **keys):
        return self.command("run", self.write(**keys), *words, code=2).stderr

    def start(self, *words, command=ARENA):
        """A run in the background, in a process group of its own, as a shell would start it."""
        pipe = subprocess.PIPE
        self.started.append(
            subprocess.Popen(
                [*command, *map(str, words)],
                cwd=self.folder,
                stdout=pipe,
                stderr=pipe,
                text=True,
                process_group=0,
            )
        )
        return self.started[-1]

    def load(self, name="cup"):
        return arena.load(self.folder / "results" / name)

    def stored(self, name="cup"):
        with contextlib.suppress(InputError), reading(self.folder / "results" / name) as reader:
            return reader.count()
        return 0

    def text(self, stem):
        path = self.folder / f"{stem}.txt"
        return path.read_text() if path.exists() else ""

    def logs(self, stem):
        """The lines that each process of a puppet with `log=stem` was sent."""
        return [
            path.read_text().splitlines() for path in sorted(self.folder.glob(f"{stem}.[0-9]*"))
        ]

    def close(self):
        for process in self.started:
            process.kill()
            process.communicate()
