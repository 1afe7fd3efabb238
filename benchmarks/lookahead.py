"""Measures a bot's questions about 11 x 11 Hex, each beside its baseline, on one core."""

import argparse
import contextlib
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from rig import HERE, Rig, medians
from speed import Bench, Row, one_core

import arena
from arena.bots.search import random_playouts
from arena.processes.spec import EngineSpec
from arena.protocol.time_control import TimeControl
from arena.referee.jobs import Job, LabelSpec, Setup, Slot
from arena.referee.referee import Referee
from arena.referee.single import play
from arena.rules.chance import Rng
from arena.version import is_compiled

QUESTIONS, BATCH, PLAYOUTS = 20_000, 50, 20_000


def asked(folder: Path, kind: str, batch: int, count: int) -> float:
    """The questions, or playouts, a second by the bot's own watch."""
    commands = {"asker": ("./asker", kind, str(batch), str(count)), "other": ("./instant",)}
    specs = {name: EngineSpec(name, words, str(folder)) for name, words in commands.items()}
    spec = LabelSpec("hex", "bridge", 2, {}, TimeControl(move=60))
    with contextlib.closing(Referee(Setup(specs, {"hex": spec}))) as referee:
        [resigned] = play(referee.handle, Job(Slot(1, 0, 0), "hex", "key", tuple(specs))).forfeits
    if resigned.kind != "resign":
        sys.exit(f"the asker failed: {resigned}")
    return float(resigned.stderr)


def in_process() -> float:
    state, started = arena.new_game("bridge"), time.perf_counter()
    random_playouts(state, Rng(1), PLAYOUTS)
    return PLAYOUTS / (time.perf_counter() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    if not is_compiled():
        parser.error("this needs a compiled install")
    with tempfile.TemporaryDirectory() as name, one_core():
        rig = Rig(Path(name))
        subprocess.run(["cc", "-O2", "-o", rig.folder / "asker", HERE / "asker.c"], check=True)
        bare, single, batched, fresh, fresh_batched, playouts, own = medians(
            options.repeats,
            Bench(rig, options).ping_pong,
            *(
                partial(asked, rig.folder, kind, batch, QUESTIONS)
                for kind in ("search", "fresh")
                for batch in (1, BATCH)
            ),
            partial(asked, rig.folder, "playout", 1, PLAYOUTS),
            in_process,
        )
    print(f"{'':58} {'measured':>12} {'baseline':>12} {'ratio':>7}")
    print(Row("try/s, ten moves deep, against ping-pong in Python", single, bare, at_least=0.4))
    print(Row(f"in batches of {BATCH}, against one at a time", batched, single, at_least=3))
    print(Row("try/s, all ten moves new, against ping-pong", fresh, bare, at_least=0.4))
    print(Row(f"those in batches of {BATCH}, against one at a time", fresh_batched, fresh))
    print(Row("playouts/s, against the same in process", playouts, own, at_least=0.8))


if __name__ == "__main__":
    main()
