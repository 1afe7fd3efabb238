"""What a run says when it stops."""

import pandas as pd

from arena.ratings.elo import NOTABLE_REPEATS
from arena.ratings.sequential import Sprt
from arena.report.tables import print_frame
from arena.results.printable import printable
from arena.results.run import Run

_COLUMNS = {
    "swiss": ["place", "engine", "score", "buchholz", "sonneborn_berger", "byes", "forfeits"],
    "knockout": ["place", "engine", "rounds", "games", "share", "byes", "forfeits"],
}


def standings_for_people(run: Run) -> pd.DataFrame:
    """Only the columns that matter in the run's format."""
    usual = ["place", "engine", "score", "games", "share", "sonneborn_berger", "forfeits"]
    return run.standings()[_COLUMNS.get(run.manifest["settings"]["format"], usual)]


def sprt_lines(run: Run, test: Sprt) -> list[str]:
    settings = run.manifest["settings"]
    (patch, baseline), terms = settings["order"], settings["sprt"]
    low, high = (f"{terms[key]:g}" for key in ("elo0", "elo1"))
    verdict = {
        "h1": f"H1 accepted: {patch} passes, its gain being nearer {high} than {low}",
        "h0": f"H0 accepted: {patch} fails, its gain being nearer {low} than {high}",
        None: "no verdict yet",
    }[test.verdict]
    doubt = (
        f"Do not trust this if the bots are deterministic: {test.repeated:.0%} of the deals repeat "
        "an earlier one, and the ratio counts them all. Give the file 'openings'."
    )
    return [
        f"SPRT of {patch} against {baseline}, {low} or {high} {terms['model']} Elo: {verdict}",
        f"LLR {test.llr:.2f} ({test.lower:.2f}, {test.upper:.2f}), counts {test.counts}, "
        f"Elo {test.elo:z.1f} ({test.elo_low:z.1f} to {test.elo_high:z.1f}), LOS {test.los:.1%}",
        *([doubt] if test.repeated >= NOTABLE_REPEATS else []),
    ]


def print_summary(run: Run) -> None:
    system = run.manifest["settings"]["format"]
    if len(run.labels) > 1:
        for label in run.labels:
            print(f"\n{printable(label)}")
            print_frame(run.ratings(label))
        print("\nOverall, each game weighing the same")
    print_frame(run.ratings())
    if system in _COLUMNS:
        print("\nStandings")
        print_frame(standings_for_people(run))
    forfeits = run.forfeits_by_kind()
    if forfeits.to_numpy().any():
        print("\nForfeits")
        print_frame(forfeits.loc[forfeits.any(axis=1), forfeits.any()].reset_index())
        with run.reader() as reader:
            first = reader.game_id(next(reader.forfeited_games()))
        print(f"`arena replay` shows why; the first is in game {first}.")
    if system == "sprt":
        print("", *map(printable, sprt_lines(run, run.sprt())), sep="\n")
