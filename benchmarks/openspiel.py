"""Measures the refereed moves a second of OpenSpiel's games, beside the bare pipe loop."""

import argparse
import random
import tempfile
import time
from functools import partial
from pathlib import Path

import pyspiel
from rig import Rig, medians, rate_of
from speed import Bench, Row, one_core

from arena.version import is_compiled

# Each game with its deals, and the ratios that it should reach with `legal` alone and with all.
GAMES = {"connect_four": (1500, 0.25, 0.35), "chess": (40, None, 0.15)}


def own_rate(name: str, deals: int) -> float:
    """Moves a second of nothing but the calls to OpenSpiel that each move and its view need."""
    game, rng, lines = pyspiel.load_game(name), random.Random(1), []
    for _ in range(deals):
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(rng.choice(state.legal_actions()))
        lines.append(state.history())
    started = time.perf_counter()
    for line in lines:
        state = game.new_initial_state()
        for action in line:
            seat = state.current_player()
            state.legal_actions()
            state.observation_string(seat)
            state.information_state_string(seat)
            state.apply_action(action)
    return sum(map(len, lines)) / (time.perf_counter() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    if not is_compiled():
        parser.error("this needs a compiled install")
    print(f"{'':58} {'measured':>12} {'baseline':>12} {'ratio':>7}")
    with tempfile.TemporaryDirectory() as folder, one_core():
        rig = Rig(Path(folder))

        def moves_a_second(name: str, deals: int, wants: str) -> float:
            run = rig.play(game=f"openspiel:{name}", deals=deals, engines=rig.instant_pair(wants))
            return rate_of(run, "plies")

        for name, (deals, target, full_target) in GAMES.items():
            plain, full, own, bare = medians(
                options.repeats,
                partial(moves_a_second, name, deals, "legal"),
                partial(moves_a_second, name, deals, "moves view legal"),
                partial(own_rate, name, deals),
                Bench(rig, options).ping_pong,
            )
            rows = [
                Row(f"moves/s with legal: {name}", plain, bare, at_least=target),
                Row(
                    f"moves/s with moves, view and legal: {name}", full, bare, at_least=full_target
                ),
                Row("  the same, less the time inside OpenSpiel", 1 / (1 / full - 1 / own), bare),
            ]
            print(*rows, sep="\n", flush=True)


if __name__ == "__main__":
    main()
