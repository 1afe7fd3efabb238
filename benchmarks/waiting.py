"""What the arena itself takes for each game in play, when many workers' bots only wait.

    python benchmarks/waiting.py [WORKERS]

It counts every process of a run but the bots, and sums their PSS, which divides a shared page among
the processes that share it. The yardstick is a Python that has loaded the referee. It needs Linux.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from rig import ARENA

WAITER = """
import os, sys, time
for word, *rest in map(str.split, sys.stdin):
    if word == "go":
        open(f"thinking-{os.getppid()}", "w").close()
        time.sleep(600)
    print({"hai": "haiok", "isready": "readyok"}.get(word, ""), flush=True)
"""
YARDSTICK = "import arena.referee.referee; print(flush=True); input()"


def megabytes(processes: list[psutil.Process]) -> float:
    return sum(process.memory_full_info().pss for process in processes) / 2**20


def in_play(workers: int) -> tuple[int, float]:
    """The arena's own processes and their megabytes, once every worker waits for a move."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "waiter.py").write_text(WAITER)
        keys = {
            "game": "bridge",
            "deals": workers,
            "workers": workers,
            "time": {"move": 900},
            "engines": [{"name": n, "command": f"{sys.executable} -S waiter.py {n}"} for n in "ab"],
        }
        (folder / "bench.yaml").write_text(json.dumps(keys))
        with subprocess.Popen([*ARENA, "run", "bench.yaml"], cwd=folder, stdout=sys.stderr) as run:
            while len(list(folder.glob("thinking-*"))) < workers:
                if run.poll() is not None:
                    sys.exit("the run ended early")
                time.sleep(0.2)
            family = [psutil.Process(run.pid), *psutil.Process(run.pid).children(recursive=True)]
            own = [process for process in family if "waiter.py" not in process.cmdline()]
            cost = len(own), megabytes(own)
            run.terminate()
    return cost


def main(workers: int = 16) -> None:
    (few, little), (many, much) = in_play(1), in_play(workers)
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-P", "-c", YARDSTICK], stdin=pipe, stdout=pipe) as one:
        one.stdout.readline()
        yardstick = megabytes([psutil.Process(one.pid)])
        one.communicate(b"\n")
    each = (much - little) / (workers - 1)
    print(f"1 game: {few} processes and {little:.0f} MB; {workers} games: {many} and {much:.0f} MB")
    print(f"each further game: {(many - few) / (workers - 1):.1f} processes and {each:.1f} MB")
    print(f"that is {each / yardstick:.2f} of a Python with the referee ({yardstick:.1f} MB)")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
