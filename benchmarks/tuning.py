"""How much of its lost Elo does a tune win back for a bot whose best values are known?"""

import argparse
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from rig import HERE, rate_of

import arena

_ROW = r'\{"(\w+)", "\w+", ([-\d.]+), ([-\d.]+), ([-\d.]+), ([-\d.]+)\}'
OPTIONS = {
    name: list(map(float, row)) for name, *row in re.findall(_ROW, (HERE / "tunable.c").read_text())
}


def lost_elo(values: dict[str, float]) -> float:
    return sum(
        200 * ((values[name] - best) / (high - low)) ** 2
        for name, (_, low, high, best) in OPTIONS.items()
    )


def build(folder: Path) -> Path:
    subprocess.run(["cc", "-O2", "-o", folder / "tunable", HERE / "tunable.c", "-lm"], check=True)
    return folder / "tunable"


def tune(bot: Path, seed: int, **keys: Any) -> arena.Run:
    settings = {"game": "bridge", "options": {"size": 2}, "time": {"nodes": 1}, "progress": False}
    ranges: dict[str, Any] = {name: {} for name in OPTIONS}
    return arena.run(
        **settings,
        format="tune",
        tune=ranges,
        engines=[bot],
        seed=seed,
        out=bot.parent / f"tune{seed}",
        **keys,
    )


def won_back(run: arena.Run) -> float:
    tuned = run.tuned().set_index("option")
    return 1 - lost_elo(tuned["value"].to_dict()) / lost_elo(tuned["start"].to_dict())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=10)
    runs = parser.parse_args().runs
    with tempfile.TemporaryDirectory() as folder:
        bot = build(Path(folder))
        print(
            f"it starts {lost_elo({name: row[0] for name, row in OPTIONS.items()}):.0f} Elo "
            "below its best"
        )
        print(
            "won back in 20,000 games:",
            *(f"{won_back(tune(bot, n, deals=10_000)):.0%}" for n in range(runs)),
        )
        # Games of 11 x 11 Hex, where the bot plays the first legal move unless it resigns.
        keys: dict[str, Any] = {
            "game": "bridge",
            "time": {"nodes": 1},
            "deals": 3000,
            "progress": False,
            "fresh": True,
        }
        for workers in (1, 2):
            plain = arena.run(
                **keys, engines={"a": bot, "b": bot}, workers=workers, out=Path(folder, "plain")
            )
            tuned = arena.run(
                **keys,
                engines=[bot],
                workers=workers,
                out=Path(folder, "tuned"),
                format="tune",
                tune={name: {} for name in OPTIONS},
            )
            print(
                f"{workers} worker(s): {rate_of(tuned, 'plies') / rate_of(plain, 'plies'):.2f} "
                "of a plain match's moves a second"
            )


if __name__ == "__main__":
    main()
