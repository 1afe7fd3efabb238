"""What the benchmarks share: a scratch folder, the instant bots, and timed runs of the command."""

import json
import shutil
import statistics
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import arena

HERE = Path(__file__).resolve().parent
ARENA = [sys.executable, "-P", "-m", "arena"]
# A child's peak memory starts from its parent's, so a small process stands in between.
_MEASURE = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=sys.stderr, check=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Cost(NamedTuple):
    seconds: float
    peak_mb: float  # of the largest process


def timed(command: list[str], folder: Path) -> Cost:
    done = subprocess.run(
        [sys.executable, "-S", "-c", _MEASURE, *command], cwd=folder, capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stderr}")
    seconds, peak = map(float, done.stdout.split())
    return Cost(seconds, peak / (2**20 if sys.platform == "darwin" else 2**10))


def medians(repeats: int, *measures: Callable[[], float]) -> list[float]:
    """Each measure's median. They take turns, so that a drifting machine hits all alike."""
    samples = [[measure() for measure in measures] for _ in range(repeats)]
    return [statistics.median(column) for column in zip(*samples)]


class Rig:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        for name in ("instant", "instant_uci", "ping_pong"):
            subprocess.run(["cc", "-O2", "-o", folder / name, HERE / f"{name}.c"], check=True)

    def instant_pair(self, wants: str) -> list[dict[str, str]]:
        return [{"name": name, "command": f"./instant {wants}"} for name in "ab"]

    def write(self, **keys: Any) -> None:
        """A new tournament, without results."""
        shutil.rmtree(self.folder / "results", ignore_errors=True)
        (self.folder / "bench.yaml").write_text(json.dumps({"workers": 1, "seed": 1, **keys}))

    def command(self, *words: str) -> Cost:
        return timed([*ARENA, *words], self.folder)

    def play(self, **keys: Any) -> arena.Run:
        self.write(**keys)
        self.command("run", "bench.yaml")
        run = arena.load(self.folder / "results/bench")
        if len(run.forfeits):
            sys.exit(f"a benchmark had forfeits:\n{run.forfeits.iloc[0]}")
        return run


def rate_of(run: arena.Run, column: str | None = None) -> float:
    """Games, or a column's sum, per second from the first commit to the last."""
    games = run.games
    later = games[games.finished > games.finished.min()]
    span = (games.finished.max() - games.finished.min()).total_seconds()
    return float((later[column].sum() if column else len(later)) / span)
