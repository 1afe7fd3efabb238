"""100,000 games with a tenth of the bots misbehaving, and the arena and its workers killed.

Then honest bots meet ones that keep threads and hidden children spinning, that never answer, or
that sleep. That is played on a quiet machine and a busy one, and `--crowded` plays only that.
"""

import contextlib
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import psutil
from rig import ARENA, HERE, Rig

import arena

ENGINES, DEALS, KILLS = 10, 1112, 50
NAP_MS = 400
GAMES = ENGINES * (ENGINES - 1) * DEALS


def kill_something(run: subprocess.Popen[bytes], rng: random.Random) -> str | None:
    with contextlib.suppress(psutil.NoSuchProcess):
        children = psutil.Process(run.pid).children(recursive=True)
        workers = [child for child in children if "worker_main" in " ".join(child.cmdline())]
        if workers and rng.random() < 0.5:
            rng.choice(workers).kill()
            return "worker"
        run.kill()
        run.wait()
        return "arena"
    return None


def survivors(folder: Path) -> list[psutil.Process]:
    """Everything that the arena starts has the scratch folder as its own."""
    time.sleep(1)
    return [p for p in psutil.process_iter(["cwd"]) if p.info["cwd"] == str(folder.resolve())]


def crowded(rig: Rig, load: int) -> int:
    """Play honest bots among bad ones, beside `load` busy threads. Count the wrong verdicts."""
    commands = {f"honest{n}": "./busy think 30" for n in range(2)}
    commands |= {"spinner": "./busy spin 16", "hider": "./busy hide 8"}
    engines = [{"name": name, "command": command} for name, command in commands.items()]
    slow = [
        {"name": "honest", "command": "./busy"},
        {"name": "endless", "command": "./busy think 999999999"},
        {"name": "late", "command": f"./busy nap {NAP_MS}"},
        {"name": "napper", "command": f"./busy nap {NAP_MS}", "time": {"move": 10}},
    ]
    keys = {"game": "bridge", "time": {"move": 0.1}, "workers": 2}
    with subprocess.Popen([rig.folder / "busy", "spin", str(load)], stdin=subprocess.PIPE):
        rig.write(**keys, options={"size": 4}, engines=engines, deals=8)
        rig.command("run", "bench.yaml")
        results = arena.load(rig.folder / "results/bench")
        innocent = int(results.forfeits.engine.str.startswith("honest").sum())
        print(f"beside {load} busy threads: {results.count()} games, {innocent} honest forfeits")
        rig.write(**keys, options={"size": 2}, engines=slow, deals=4, format="gauntlet")
        rig.command("run", "bench.yaml")
    results = arena.load(rig.folder / "results/bench")
    lost = Counter(results.forfeits.query("kind == 'time'").engine)
    naps = results.moves.query("engine == 'napper'").think_ms
    print(f"  lost on time, of 8 games each: {dict(lost)}")
    print(f"  naps of {NAP_MS} ms were stored as {naps.min():.0f} to {naps.max():.0f} ms")
    # An answer may have come at any time in the referee's last wait for a core.
    return innocent + (lost != {"endless": 8, "late": 8}) + (naps.min() < 0.9 * NAP_MS)


def second_half(rig: Rig) -> int:
    build = ["cc", "-O2", "-pthread", "-o", rig.folder / "busy", HERE / "busy.c"]
    subprocess.run(build, check=True)
    return sum(crowded(rig, load) for load in (0, 4))


def main() -> None:
    rng, kills, started = random.Random(1), Counter[str | None](), time.monotonic()
    with tempfile.TemporaryDirectory() as scratch:
        rig = Rig(Path(scratch))
        if sys.argv[1:] == ["--crowded"]:
            sys.exit("the soak FAILED" if second_half(rig) else 0)
        subprocess.run(["cc", "-O2", "-o", rig.folder / "flaky", HERE / "flaky.c"], check=True)
        engines = [{"name": f"good{n}", "command": "./instant legal"} for n in range(ENGINES - 1)]
        engines.append({"name": "flaky", "command": "./flaky"})
        rig.write(
            game="bridge",
            options={"size": 4},
            deals=DEALS,
            time={"move": 0.1},
            engines=engines,
            workers=2,
        )
        run, quiet = None, subprocess.DEVNULL
        while run is None or run.poll() != 0:
            if run is not None and run.returncode not in (None, -9):
                sys.exit(f"the arena failed with exit code {run.returncode}")
            if run is None or run.returncode is not None:
                run = subprocess.Popen(
                    [*ARENA, "run", "bench.yaml"], cwd=scratch, stdout=quiet, stderr=quiet
                )
            time.sleep(rng.uniform(0.05, 2.5))
            if kills["arena"] + kills["worker"] < KILLS and run.poll() is None:
                kills[kill_something(run, rng)] += 1
        seconds = time.monotonic() - started
        left = survivors(rig.folder)
        rig.command("verify", "results/bench")
        results = arena.load(rig.folder / "results/bench")
        games, forfeits = results.games, results.forfeits
        crowded_out = second_half(rig)
        left += survivors(rig.folder)
    distinct = len(games.drop_duplicates(["deal", "rotation"]))
    innocent = int((forfeits.engine != "flaky").sum())
    print(
        f"{seconds:.0f} s, with kill -9 of the arena {kills['arena']}, a worker {kills['worker']}"
    )
    print(f"{len(games):,} games stored, {distinct:,} distinct, {GAMES:,} planned; verify is clean")
    print(f"forfeits: {forfeits.kind.value_counts().to_dict()}; by well-behaved bots: {innocent}")
    print(f"processes left: {len(left)}")
    complete = kills["arena"] + kills["worker"] == KILLS and len(games) == distinct == GAMES
    sys.exit(0 if complete and not (innocent or crowded_out or left) else "the soak FAILED")


if __name__ == "__main__":
    main()
