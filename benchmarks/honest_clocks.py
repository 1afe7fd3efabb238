"""Counts the time forfeits of every starter and built-in bot, under two short clocks.

`--arena` names another install's command, so that two releases can be compared.
"""

import argparse
import contextlib
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from rig import ARENA, HERE
from searchers import LANGUAGES, built

import arena

CLOCKS = {"move": {"move": 0.05}, "game": "1+0.01"}


def field(command: list[str], folder: Path) -> list[str | dict[str, Any]]:
    starters = {language: [language] for language in (*LANGUAGES, "kit")}
    starters |= {f"{language}-search": [language, "--search"] for language in LANGUAGES}
    engines = [
        {**built(folder / name, *words, command=command), "name": name}
        for name, words in starters.items()
    ]
    return ["random", "greedy", "mcts", "expert", *engines]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--arena", help="the command to run; by default this Python's")
    parser.add_argument("--busy", type=int, default=0, help="so many threads spin meanwhile")
    parser.add_argument("--games", nargs="+", default=["bridge", "hexagonos"])
    parser.add_argument("--deals", type=int, default=1, help="of two games each, against random")
    options = parser.parse_args()
    command = [options.arena] if options.arena else ARENA
    with tempfile.TemporaryDirectory() as scratch, contextlib.ExitStack() as stack:
        folder = Path(scratch)
        keys = {"format": "gauntlet", "engines": field(command, folder), "seed": 1, "workers": 2}
        keys |= {"games": [{"game": game} for game in options.games], "deals": options.deals}
        subprocess.run(["cc", "-pthread", "-o", folder / "busy", HERE / "busy.c"], check=True)
        load = [folder / "busy", "spin", str(options.busy)]
        stack.enter_context(subprocess.Popen(load, stdin=subprocess.PIPE))
        for name, clock in CLOCKS.items():
            (folder / f"{name}.yaml").write_text(json.dumps({**keys, "time": clock}))
            done = subprocess.run(
                [*command, "run", f"{name}.yaml"], cwd=folder, capture_output=True, text=True
            )
            if done.returncode:
                print("the run stopped:", *done.stderr.splitlines()[-2:])
            voids = sum(map(int, re.findall(r"(\d+) game\(s\) void", done.stderr)))
            run = arena.load(folder / "results" / name)
            late = run.forfeits.query("kind == 'time'")
            print(f"{clock}: {run.count()} games, {voids} void, {len(late)} lost on time")
            for forfeit in late.itertuples():
                print(f"  {forfeit.engine}, {forfeit.label}: {forfeit.detail}")
            sys.stdout.flush()


if __name__ == "__main__":
    main()
