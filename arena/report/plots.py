"""Figures of a run, sized for one column of a paper."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from arena.analysis.results import Results
from arena.errors import unknown
from arena.results.printable import printable
from arena.rules.picture import BLUE

_WIDTH = 4.5  # inches
_MOST_LABELLED_CELLS = 14


def _axes(run: Results, rows: list[str], row_height: float = 0.28) -> Axes:
    """With a row for each engine, the best on top."""
    figure = Figure((_WIDTH, min(60, 0.9 + row_height * len(rows))), dpi=200, layout="constrained")
    axes = figure.subplots()
    commits = {e.name: f" ({e.commit[:7]})" for e in run.stored.engines if e.commit}
    titles = [printable(name) + commits.get(name, "") for name in rows]
    axes.set_yticks(range(len(rows)), titles, parse_math=False)
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def _ratings(run: Results, label: str | None) -> Axes:
    table = run.ratings(label)
    axes, elo = _axes(run, table["engine"].tolist()), table["elo"]
    reach = [elo - table["low"], table["high"] - elo]
    axes.errorbar(elo, range(len(table)), xerr=reach, fmt="o", color=BLUE, capsize=2, markersize=4)
    axes.set_xlabel("Elo, with its 95% interval")
    axes.grid(axis="x", alpha=0.3)
    return axes


def _crosstable(run: Results, label: str | None) -> Axes:
    shares, counts = run.crosstable(label), run.crosstable(label, counts=True).to_numpy()
    names, cells = shares.index.tolist(), shares.to_numpy()
    axes = _axes(run, names, 3.2 / max(len(names), 6) + 0.1)
    image = axes.imshow(cells, cmap="RdBu", vmin=0, vmax=1, aspect="auto")
    axes.set_xticks(
        range(len(names)), list(map(printable, names)), parse_math=False, rotation=45, ha="right"
    )
    for row, column in np.argwhere(counts) if len(names) <= _MOST_LABELLED_CELLS else []:
        share, size = cells[row, column], min(8, 45 / len(names))
        ink = "white" if abs(share - 0.5) > 0.3 else "black"
        text = f"{share:.0%}\n({counts[row, column]})"
        axes.text(column, row, text, ha="center", va="center", color=ink, fontsize=size)
    axes.figure.colorbar(image, ax=axes, label="The row's share (games)")
    return axes


def _think_times(run: Results, label: str | None) -> Axes:
    names, moves = run.ratings(label)["engine"].tolist(), run.moves
    moves = moves[moves["source"] == "engine"]
    if label is not None:
        moves = moves[moves["game_id"].isin(run.games["game_id"][run.games["label"] == label])]
    times = dict(iter(moves.groupby("engine")["think_ms"]))
    axes = _axes(run, names)
    for row, name in enumerate(names):
        if name in times:
            low, lower, median, upper, high = times[name].quantile([0.01, 0.25, 0.5, 0.75, 0.99])
            axes.hlines([row, row], [low, lower], [high, upper], BLUE, linewidths=[1, 6])
            axes.plot(median, row, "|", color="white", markersize=6)
    axes.set(xscale="log", xlabel="ms for a move: the middle half, and 98%")
    axes.grid(axis="x", alpha=0.3)
    return axes


_KINDS = {"ratings": _ratings, "crosstable": _crosstable, "think_times": _think_times}


def plot(run: Results, kind: str, label: str | None) -> Figure:
    key = kind.lower().replace(" ", "_").replace("-", "_")
    key = "think_times" if key.startswith(("think", "time")) else key
    if key not in _KINDS:
        raise unknown("plot", kind, list(_KINDS))
    figure = _KINDS[key](run, label).figure
    assert isinstance(figure, Figure)
    return figure
