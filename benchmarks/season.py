"""Measures what reads a season's ladder, at ten times its entrants, versions, logs and plies.

The results are drawn by lot, and the moves are those of random games, so no bot is started.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import arena
from arena.config.document import Document
from arena.referee.jobs import Job, Moves, Record, Slot
from arena.results.engines import EngineSettings, HandIn, StoredEngine
from arena.results.manifest import StoredAnchor
from arena.results.store import Store, writing
from arena.tournament.plan import make_plan

TABLES = 5  # that each new version starts, of one deal each
SIZE = 5
LARGE = {"versions": 100, "log": 20_000, "rounds": 2000}  # of an entrant, in bytes, of a game
ARENA = ["-m", "arena"]
FIRST_OVERVIEW = """
import sys, time, pathlib
from arena.report.pages.audience import ORGANISER
from arena.web.watch import WatchedRun
feed = WatchedRun(pathlib.Path(sys.argv[1]), ORGANISER).feeds["overview"]
while not feed.latest():
    time.sleep(0.02)
"""
# It prints the bytes that the store writes for one more version.
NEW_VERSION = """
import pathlib, psutil, arena
from arena.results.store import writing
manifest = arena.load(".").stored
with writing(pathlib.Path(), manifest, print) as store:
    before = psutil.Process().io_counters().write_chars
    new = manifest.engines[-1].model_copy(update={"name": "new", "build_log": "x"})
    manifest.engines.append(new)
    store.save_manifest(manifest)
    print(psutil.Process().io_counters().write_chars - before)
"""
# What is timed, and how many times as long it may take with ten times the entrants.
JOBS = {
    "standings": ([*ARENA, "standings", "."], 4),
    "report": ([*ARENA, "report", "."], 4),
    "overview": (["-c", FIRST_OVERVIEW, "."], 4),
    "feedback": ([*ARENA, "feedback", ".", "--out", "feedback"], 12),
}


def random_games(rng: random.Random) -> dict[bool, list[Record]]:
    """By whether seat 0 won."""
    games: dict[bool, list[Record]] = {True: [], False: []}
    nobody = Job(Slot(0, 0, 0), "", "", ())
    for _ in range(200):
        state, texts, seats = arena.new_game("bridge", size=SIZE, seed=0), [], ""
        while state.outcome is None:
            seats += str(state.to_move)
            texts.append(rng.choice(state.legal_moves()))
            state.play(texts[-1])
        zeros, end = bytes(4 * len(texts)), state.outcome
        moves = Moves(" ".join(texts), seats, "e" * len(texts), zeros, zeros, "")
        record = Record(nobody, end.ranks, end.scores, end.reason, [0, 0], 0, moves, [], "")
        games[end.ranks[0] == 1].append(record)
    return games


def play_season(store: Store, engines: list[StoredEngine], rng: random.Random) -> None:
    """Each version meets near opponents among those that play when it comes."""
    games, playing, elo = random_games(rng), dict[str, str](), dict[str, float]()
    for engine in engines:
        before = elo.get(playing.get(engine.entrant, ""))
        elo[engine.name] = rng.gauss(0, 300) if before is None else before + rng.gauss(30, 60)
        playing[engine.entrant] = engine.name
        rivals = [name for name in playing.values() if name != engine.name]
        rivals.sort(key=lambda name: abs(elo[name] - elo[engine.name]) + rng.uniform(0, 400))
        records = []
        for rival in rivals[:TABLES]:
            pair = sorted([engine.name, rival])
            table = store.table_id("bridge", 1, pair, False)
            for rotation, (one, other) in enumerate([pair, pair[::-1]]):
                won = rng.random() < 1 / (1 + 10 ** ((elo[other] - elo[one]) / 400))
                job = Job(Slot(table, 0, rotation), "bridge", f"key {table}", (one, other))
                records.append(rng.choice(games[won])._replace(job=job))
        store.add(records)


def make_season(folder: Path, entrants: int = 20, versions: int = 10, log: int = 2000) -> None:
    rng, teams = random.Random(1), [f"team-{number}" for number in range(entrants)]
    keys = {"game": "bridge", "options": {"size": SIZE}, "format": "ladder", "seed": 1}
    manifest = make_plan(Document("", {**keys, "engines": ["random", "greedy"]})).draft()
    manifest.finished, manifest.anchor = True, StoredAnchor(engine=teams[0], elo=1000)
    manifest.engines = [
        StoredEngine(
            name=f"{team}@{version}",
            entrant=team,
            version=version,
            settings=EngineSettings(command=["python3", "bot.py"]),
            stored_copy=f"{rng.getrandbits(80):020x}",
            kind="entry",
            hand_in=HandIn(),
            build_log=rng.randbytes(log // 2).hex(),
            status="replaced" if version < versions else "active",
        )
        for version in range(1, versions + 1)
        for team in rng.sample(teams, entrants)
    ]
    folder.mkdir(parents=True)
    with writing(folder, manifest, print) as store:
        play_season(store, manifest.engines, rng)
        store.sum_up()


class Cost(NamedTuple):
    cpu_s: float
    megabytes: float


def cost_of(words: list[str], folder: Path) -> Cost:
    quiet, command = subprocess.DEVNULL, [sys.executable, *words]
    with subprocess.Popen(command, cwd=folder, stdout=quiet, stderr=quiet) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"this failed in {folder}: {' '.join(command)}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def make_long_games(folder: Path, rounds: int) -> None:
    arena.run(
        game="openspiel:repeated_game",
        options={"stage_game": "matrix_pd()", "num_repetitions": rounds},
        engines={"one": "random", "other": "random"},
        deals=1,
        time={"nodes": 1},
        out=folder,
        progress=False,
    )


def compare(folders: list[Path], names: list[str], has_targets: bool) -> None:
    for name in names:
        words, most = JOBS[name]
        small, large = (cost_of(words, folder) for folder in folders)
        costs = "".join(f"{c.cpu_s:7.1f} s {c.megabytes:4.0f} MB" for c in (small, large))
        time, memory = (b / a for a, b in zip(small, large))
        target = f"; the target is {most}" * has_targets
        print(f"  {name:10}{costs}  {time:4.1f} times the time{target}; {memory:.1f} the memory")
    command = [sys.executable, "-c", NEW_VERSION]
    small, large = (int(subprocess.check_output(command, cwd=folder)) for folder in folders)
    print(f"  a new version writes {small:,} and {large:,} bytes: {large / small:.1f} times")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="Only make a season, in DIR.")
    parser.add_argument("--entrants", type=int, default=200)
    parser.add_argument("--only", nargs="+", choices=list(JOBS), default=list(JOBS))
    given = parser.parse_args()
    if given.keep:
        make_season(given.keep, given.entrants)
        return
    for what, most in {"entrants": given.entrants, **LARGE}.items():
        make = make_long_games if what == "rounds" else make_season
        with tempfile.TemporaryDirectory() as scratch:
            sizes = {Path(scratch, str(size)): size for size in (most // 10, most)}
            for folder, size in sizes.items():
                make(folder, **{what: size})
            print(f"CPU time and peak memory, with {what} at {most // 10:,} and at {most:,}")
            compare(list(sizes), given.only, what == "entrants")


if __name__ == "__main__":
    main()
