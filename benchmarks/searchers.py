"""Plays the starters of `arena new --search` against a built-in bot, at 0.1 s a move."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import yaml
from rig import ARENA, HERE

import arena

LANGUAGES = ("c", "cpp", "java", "javascript", "python", "rust")


def built(folder: Path, language: str, *flags: str, command: list[str] = ARENA) -> dict[str, Any]:
    """A new starter's engine, once the steps that `arena new` prints have been followed."""
    said = subprocess.check_output([*command, "new", language, folder, *flags], text=True)
    subprocess.run(" && ".join(said.splitlines()[1:-1]), shell=True, check=True)
    engine = yaml.safe_load((folder / "tournament.yaml").read_text())["engines"][0]
    return {**engine, "dir": str(folder)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs="*", default=LANGUAGES)
    parser.add_argument("--against", default="random")
    parser.add_argument("--deals", type=int, default=10, help="of two games each")
    parser.add_argument("--margin", type=float, default=0.1)
    options = parser.parse_args()
    games = yaml.safe_load((HERE.parent / "tournaments/ladder-greedy.yaml").read_text())["games"]
    for language in options.languages:
        with tempfile.TemporaryDirectory() as folder:
            run = arena.run(
                games=games,
                engines=[built(Path(folder, "bot"), language, "--search"), options.against],
                deals=options.deals,
                time={"move": 0.1},
                margin=options.margin,
                workers=1,
                out=Path(folder, "results"),
                progress=False,
            )
            own = run.sides.query("engine == 'mine'").groupby("label", observed=True).points
            print(f"{language} against {options.against}, with {len(run.forfeits)} forfeit(s):")
            print(own.agg(["sum", "count"]).to_string(header=["points", "games"]))
            sys.stdout.flush()


if __name__ == "__main__":
    main()
