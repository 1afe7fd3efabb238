"""A worked analysis of a run: `python results/analysis.py results/demo`.

It prints some tables, and saves analysis.png in the run's folder. It needs the extra `plots`.
"""

import sys

import pandas as pd
from matplotlib.figure import Figure

import arena

run = arena.load(sys.argv[1])
ratings = run.ratings()
print(ratings.round(1), end="\n\n")

# Is it better to start? A frame of seats answers most such questions with one pivot.
print(run.seats.pivot_table("points", "engine", "seat").round(2), end="\n\n")

# Does the order hold in long games? Any filtered frame can be rated.
long_games = run.games[run.games.plies >= run.games.plies.median()]
print(arena.rate(run.seats[run.seats.game_id.isin(long_games.game_id)]).round(1), end="\n\n")

# Does an engine know when it is winning? Join its own scores to the results.
judged = run.moves.dropna(subset="info_score").merge(run.seats, on=["game_id", "seat", "engine"])
print(judged.groupby(pd.cut(judged.info_score, 5), observed=True).points.agg(["mean", "size"]))

figure = Figure((12, 4), layout="constrained")
strength, lengths, thinking = figure.subplots(1, 3)
reach = [ratings.elo - ratings.low, ratings.high - ratings.elo]
strength.errorbar(ratings.elo, ratings.engine.tolist(), xerr=reach, fmt="o")
strength.set(title="Elo, with 95% intervals")
strength.invert_yaxis()
lengths.hist(run.games.plies, bins=20)
lengths.set(title="Length of the games", xlabel="plies")
own_moves = run.moves[run.moves.source == "engine"]
own_moves.pivot_table("think_ms", "ply", "engine", "median").plot(ax=thinking, logy=True)
thinking.set(title="Median time for a move", ylabel="ms")
figure.savefig(run.folder / "analysis.png")
