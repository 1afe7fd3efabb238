"""Plays every listed game of OpenSpiel at random, and checks all that the adapter relies on."""

import argparse
import sys
import time
import traceback
from importlib import import_module
from pathlib import Path

from arena.games.openspiel.spec import names, spec_of


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", help="their names in OpenSpiel; by default all")
    parser.add_argument("--seconds", type=float, default=2, help="of CPU time for each setting")
    options = parser.parse_args()
    sys.path.append(str(Path(__file__).parent.parent / "tests" / "support"))
    sweep = import_module("sweep")
    settings = deals = moves = faults = 0
    for name in options.games or names():
        sweep.check_defaults(name)
        for players, given in sweep.settings(name, every_count=True):
            seed = 0
            try:
                game = spec_of(name).load(players, given)
                end = time.process_time() + options.seconds
                while not seed or time.process_time() < end:
                    seed += 1
                    moves += sweep.check_deal(game, seed, looks=4)
                settings, deals = settings + 1, deals + seed
            except Exception:
                faults += 1
                print(f"{name} for {players} with {given}, seed {seed}:", flush=True)
                traceback.print_exc(limit=-1, chain=False, file=sys.stdout)
    print(f"{settings} settings, {deals:,} games, {moves:,} moves, {faults} faults")
    sys.exit(faults > 0)


if __name__ == "__main__":
    main()
