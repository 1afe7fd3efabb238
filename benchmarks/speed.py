"""Measures each speed beside its baseline. docs/performance.md explains the rows."""

import argparse
import contextlib
import os
import random
import select
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from rig import ARENA, HERE, Rig, medians, rate_of, timed

import arena
from arena.bots.search import Search
from arena.formats.pairing import pair_round
from arena.games.registry import game_ids
from arena.rules.chance import Rng
from arena.version import is_compiled

_PLAYOUTS = """
import sys, time, arena
from arena.bots.search import random_playouts
from arena.rules.chance import Rng
from arena.version import is_compiled
assert is_compiled() == (sys.argv[2] == "compiled")
state, rng, moves, started = arena.new_game(sys.argv[1], seed=1), Rng(1), 0, time.process_time()
while time.process_time() - started < 0.25:
    moves += random_playouts(state, rng, 3)
print(moves / (time.process_time() - started))
"""


@contextlib.contextmanager
def one_core() -> Iterator[None]:
    """For all that starts meanwhile. Waking another core costs thrice as much on some machines."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


class Row(NamedTuple):
    what: str
    ours: float
    baseline: float
    at_least: float | None = None
    at_most: float | None = None

    def __str__(self) -> str:
        ratio, verdict = self.ours / self.baseline, ""
        if self.at_least:
            verdict = f">= {self.at_least:.3g}: {'met' if ratio >= self.at_least else 'MISSED'}"
        if self.at_most:
            verdict = f"<= {self.at_most:.3g}: {'met' if ratio <= self.at_most else 'MISSED'}"
        return f"{self.what:58} {self.ours:12,.1f} {self.baseline:12,.1f} {ratio:7.2f}  {verdict}"


class Bench:
    def __init__(self, rig: Rig, options: argparse.Namespace) -> None:
        self.rig = rig
        self.options = options
        self.medians = partial(medians, options.repeats)

    def ping_pong(self) -> float:
        """Round trips a second with two instant bots in turn: a write, a poll and a read."""
        pipe, poller = subprocess.PIPE, select.poll()
        bots = [
            subprocess.Popen([self.rig.folder / "instant"], stdin=pipe, stdout=pipe) for _ in "ab"
        ]
        ends = [
            (bot.stdin.fileno(), bot.stdout.fileno()) for bot in bots if bot.stdin and bot.stdout
        ]
        for _, output in ends:
            poller.register(output, select.POLLIN)
        started, trips = time.perf_counter(), 40_000
        for into, output in ends * (trips // 2):
            os.write(into, b"go time 10000 inc 100\n")
            poller.poll()
            os.read(output, 4096)
        seconds = time.perf_counter() - started
        for bot in bots:
            bot.communicate()
        return trips / seconds

    def c_ping_pong(self) -> float:
        return float(subprocess.check_output(["./ping_pong", "./instant"], cwd=self.rig.folder))

    def hex_run(self) -> arena.Run:
        return self.rig.play(game="bridge", deals=500, engines=self.rig.instant_pair("legal"))

    def fastchess(self) -> float:
        engines = [w for n in "ab" for w in ("-engine", "cmd=./instant_uci", f"name={n}")]
        command = [self.options.fastchess, *engines, "-each", "tc=10+0.1", "-concurrency", "1"]
        command += ["-pgnout", "file=games.pgn", "-repeat", "-maxmoves", "50", "-rounds"]
        pgn = self.rig.folder / "games.pgn"

        def until_last_game(rounds: int) -> float:
            started = time.time()
            timed([*command, str(rounds)], self.rig.folder)
            return pgn.stat().st_mtime - started  # it exits only at a whole second after that

        few, many = until_last_game(10), until_last_game(210)
        if pgn.read_text().count('[PlyCount "100"]') != 440:
            sys.exit("fastchess did not play the instant engine's games to their end")
        pgn.unlink()
        return 400 * 100 / (many - few)  # the difference leaves its start-up out, like ours

    def referee(self) -> Iterator[Row]:
        peers = [self.fastchess] if self.options.fastchess else []
        with one_core():
            ours, bare, limit, *peer = self.medians(
                lambda: rate_of(self.hex_run(), "plies"), self.ping_pong, self.c_ping_pong, *peers
            )
            charged = self.hex_run().moves.think_ms * 1000
        yield Row("moves/s, 11 x 11 Hex, against ping-pong in Python", ours, bare, at_least=0.6)
        yield Row("moves/s, against ping-pong in C", ours, limit)
        for speed in peer:
            yield Row("moves/s, against fastchess (on chess)", ours, speed, at_least=4.5)
        yield Row(
            "median us charged, against a round trip", charged.median(), 1e6 / bare, at_most=3
        )
        yield Row("99th percentile", charged.quantile(0.99), 1e6 / bare)

    def games(self) -> Iterator[Row]:
        engines = self.rig.instant_pair("moves view legal")

        def moves_a_second(game: str, deals: int) -> float:
            return rate_of(self.rig.play(game=game, deals=deals, engines=engines), "plies")

        for game in game_ids():
            state, plies = arena.new_game(game, seed=1), 0
            while state.outcome is None:
                state.apply(state.random_move(Rng(plies)))
                plies += 1
            deals = max(32, 8000 // plies)
            with one_core():
                ours, bare = self.medians(partial(moves_a_second, game, deals), self.ping_pong)
            target = 0.25 if game in ("hexagonos", "trigahex") else 1 / 15
            yield Row(f"moves/s with moves, view and legal: {game}", ours, bare, at_least=target)

    def search(self) -> Iterator[Row]:
        import pyspiel

        count = 10_000

        def ours() -> float:
            state, started = arena.new_game("bridge"), time.perf_counter()
            Search(state.game, state.view(0), Rng(1)).run(count, 0, lambda: False)
            return count / (time.perf_counter() - started)

        def theirs() -> float:
            game, rollout = pyspiel.load_game("hex"), pyspiel.RandomRolloutEvaluator(1, 1)
            bot = pyspiel.MCTSBot(game, rollout, 2, count, 1000, False, 1, False)
            started = time.perf_counter()
            bot.step(game.new_initial_state())
            return count / (time.perf_counter() - started)

        yield Row("mcts simulations/s, against OpenSpiel", *self.medians(ours, theirs), at_least=3)

    def playouts(self) -> Iterator[Row]:
        def speed(game: str, kind: str) -> float:
            env = {**os.environ, "PYTHONPATH": "" if kind == "compiled" else str(HERE.parent)}
            command = [sys.executable, "-P", "-c", _PLAYOUTS, game, kind]
            return float(subprocess.check_output(command, env=env, cwd=self.rig.folder))

        for game in game_ids():
            pair = self.medians(*(partial(speed, game, kind) for kind in ("compiled", "plain")))
            yield Row(f"playout moves/s, compiled against not: {game}", *pair, at_least=5)

    def workers(self) -> Iterator[Row]:
        engines = [{"name": name, "builtin": "mcts"} for name in "ab"]

        def speed(workers: int, affinity: bool = True) -> float:
            keys = {"workers": workers, "affinity": affinity, "deals": 12 * workers}
            return rate_of(
                self.rig.play(game="bridge", time={"nodes": 200}, engines=engines, **keys)
            )

        two, one, free = self.medians(*(partial(speed, *how) for how in ([2], [1], [2, False])))
        yield Row("games/s of CPU-bound bots, two workers against one", two, one, at_least=1.8)
        yield Row("the same, against `affinity: false`", two, free)

    def scale(self) -> Iterator[Row]:
        def costs(games: int) -> list[float]:
            rig, engines = self.rig, self.rig.instant_pair("legal")
            rig.write(
                game="bridge",
                options={"size": 3},
                deals=games // 2,
                engines=engines,
                workers=2,
                affinity=hasattr(os, "sched_setaffinity"),
            )
            run = rig.command("run", "bench.yaml")
            later = medians(
                3,
                lambda: rig.command("run", "bench.yaml").seconds,
                lambda: rig.command("rate", "results/bench").seconds,
            )
            return [run.peak_mb, run.seconds, *later]

        names = ["peak MB", "s to run", "s to resume", "s to rate"]
        for name, small, large in zip(names, costs(100_000), costs(1_000_000)):
            limit = 1.2 if name == "peak MB" else 12
            yield Row(f"{name}, 1,000,000 games against 100,000", large, small, at_most=limit)

    def start(self) -> Iterator[Row]:
        def until_output(*command: str) -> float:
            started = time.perf_counter()
            with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as bot:
                assert bot.stdin and bot.stdout
                os.write(bot.stdin.fileno(), b"hai 1\n")
                while bot.stdout.readline() not in (b"haiok\n", b""):
                    pass
                return 1000 * (time.perf_counter() - started)

        names = ("mcts", "expert")
        bare, *bots = medians(
            25,
            partial(until_output, sys.executable, "-c", "pass"),
            *(partial(until_output, *ARENA, "engine", name) for name in names),
        )
        for name, bot in zip(names, bots):
            yield Row(f"ms to {name}'s haiok, against python -c pass", bot, bare, at_most=5)

    def swiss(self) -> Iterator[Row]:
        def slowest_round(entrants: int, size: int) -> float:
            scores, earlier = {f"e{n}": 0.0 for n in range(entrants)}, []
            rng, slowest = random.Random(1), 0.0
            for _ in range(10):
                scores = dict(sorted(scores.items(), key=lambda item: -item[1]))
                started = time.perf_counter()
                earlier += pair_round(scores, earlier, size)
                slowest = max(slowest, time.perf_counter() - started)
                scores = {name: score + rng.randrange(5) / 4 for name, score in scores.items()}
            return 1000 * slowest

        for size in (2, 4):
            times = (slowest_round(entrants, size) for entrants in (1000, 100))
            yield Row(f"ms to seat 1,000 at tables of {size}, against 100", *times)


PARTS = ("referee", "games", "search", "playouts", "workers", "scale", "start", "swiss")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--fastchess", type=os.path.abspath, help="the path of its program")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    if not is_compiled() or set(options.parts) - set(PARTS):
        parser.error(f"this needs a compiled install, and parts among: {', '.join(PARTS)}")
    print(f"{'':58} {'measured':>12} {'baseline':>12} {'ratio':>7}")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Rig(Path(folder)), options)
        for part in options.parts or PARTS:
            for row in getattr(bench, part)():
                print(row, flush=True)


if __name__ == "__main__":
    main()
