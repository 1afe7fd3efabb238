"""Does the ladder order a field as well as a round robin of twice the games, and do its
intervals hold?

The formats, the schedule and the store are the real ones. Only the games are drawn by lot.
"""

import argparse
import random
import tempfile
import time
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

import arena
from arena.config.document import Document
from arena.formats import format_of
from arena.formats.base import Block
from arena.formats.schedule import Schedule
from arena.referee.jobs import Job, Moves, Record
from arena.results.store import writing
from arena.tournament.plan import make_plan

ENGINES, SPREAD = 50, 2000
ROBIN_DEALS = 4
LADDER_GAMES = 170  # for each version, which comes to just under half of the round robin's games


class Quality(NamedTuple):
    games: float
    wrong_pairs: float  # of engines, in the wrong order
    coverage: float
    slowest_choice_ms: float


def made_up_record(job: Job, ranks: list[int], scores: Any = None, moves: str = "") -> Record:
    zeros = [0] * len(ranks)
    played = Moves(moves, "", "", b"", b"", "")
    return Record(job, ranks, scores or zeros, "", zeros, 0, played, [], "")


def simulate(folder: Path, engines: int, seed: int, **keys: Any) -> Quality:
    rng = random.Random(seed)
    elos = [SPREAD * (place / (engines - 1) - 0.5) for place in range(engines)]
    truth = {f"e{n}": elo for n, elo in enumerate(rng.sample(elos, engines))}
    field = [{"name": name, "builtin": "random"} for name in truth]
    plan = make_plan(Document("", {"game": "bridge", "engines": field, "seed": seed, **keys}))
    folder.mkdir()
    slowest = 0.0
    with writing(folder, plan.draft(), print) as store:
        system, schedule = format_of(store.manifest), Schedule(plan.labels, store)
        blocks = (step for step in system.schedule(store) if isinstance(step, Block))
        while True:
            started = time.perf_counter()
            if (block := next(blocks, None)) is None:
                break
            jobs = schedule.jobs(block)
            slowest = max(slowest, time.perf_counter() - started) if store.last_number() else 0
            records = []
            for job in jobs:
                lead = truth[job.engines[0]] - truth[job.engines[1]]
                ranks = [1, 2] if rng.random() < 1 / (1 + 10 ** (-lead / 400)) else [2, 1]
                records.append(made_up_record(job, ranks, moves=str(rng.random())))
            store.add(records)
            system.take(store, records)
    run = arena.load(folder)
    table = run.ratings()
    true = table.engine.map(truth).astype(float)
    wrong = sum(above < below for above, below in combinations(true, 2))
    return Quality(run.count(), wrong, true.between(table.low, table.high).mean(), 1000 * slowest)


def compare(folder: Path, trials: int) -> list[Quality]:
    """The ladder's mean quality, and the round robin's."""
    formats = {"ladder": {"ladder": {"games": LADDER_GAMES}}, "round-robin": {"deals": ROBIN_DEALS}}
    means = []
    for name, keys in formats.items():
        runs = [
            simulate(folder / f"{name}{n}", ENGINES, n, format=name, **keys) for n in range(trials)
        ]
        means.append(Quality(*(sum(column) / trials for column in zip(*runs))))
    return means


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=40)
    parser.add_argument(
        "--large", action="store_true", help="also 1,000 versions and a million games"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name, quality in zip(("ladder", "round robin"), compare(Path(folder), options.trials)):
            print(name, quality)
        if options.large:
            started = time.perf_counter()
            large = simulate(
                Path(folder, "large"), 1000, 1, format="ladder", ladder={"games": 2000}
            )
            print(
                "large",
                large,
                f"{large.games / (time.perf_counter() - started):,.0f} games a second",
            )


if __name__ == "__main__":
    main()
