"""`arena.load` and `arena.Run`: stored results as Python users get them, with plots and replays."""

from __future__ import annotations

import html
import os
import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple, cast, overload

from arena.analysis.pool import Pool as PlainPool
from arena.analysis.pool import clashes
from arena.analysis.results import Results
from arena.analysis.run import Run as PlainRun
from arena.errors import InputError, missing_extra

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Folder = str | os.PathLike[str]


class Replay(NamedTuple):
    """A page that replays one game. A notebook shows it."""

    page: str

    def _repr_html_(self) -> str:
        frame = 'sandbox="allow-scripts" width="100%" height="640" style="border:0"'
        return f'<iframe {frame} srcdoc="{html.escape(self.page)}"></iframe>'

    def __repr__(self) -> str:
        return "<a replay, for a notebook; its `page` is the HTML>"


class _Plotted(Results):
    def plot(self, kind: str = "ratings", label: str | None = None) -> Figure:
        """A matplotlib figure of the `ratings`, the `crosstable` or the `think_times`."""
        try:
            from arena.report.plots import plot  # matplotlib is an extra
        except ImportError:
            raise missing_extra("plotting", "plots") from None
        return plot(self, kind, label)


def _replay(run: PlainRun, game_id: str | int) -> Replay:
    from arena.report.pages.html import replay_page  # it loads pandas

    return Replay(replay_page(run, game_id))


class Run(PlainRun, _Plotted):
    """The games that were stored when it was loaded. docs/frames.md describes it."""

    def show(self, game_id: str | int) -> Replay:
        return _replay(self, game_id)


class Pool(PlainPool, _Plotted):
    """Several `runs` as one. Engines are matched by name, and games by label."""

    def show(self, game_id: str | int) -> Replay:
        return _replay(self.run_of(game_id), game_id)


def pooled(sources: Iterable[Folder | Run | Pool]) -> Run | Pool:
    given = [source if isinstance(source, Results) else Run(source) for source in sources]
    runs: dict[str, Run] = {}
    for run in cast(list[Run], [one for each in given for one in each.runs]):
        # Of two copies of one run, the later has all that the earlier has.
        known = runs.get(run.stored.run_id)
        runs[run.stored.run_id] = run if known is None or known.count() < run.count() else known
    if not runs:
        raise InputError("there are no runs to load")
    first, *others = runs.values()
    return Pool([first, *others]) if others else first


@overload
def load(folder: Folder) -> Run: ...
@overload
def load(folder: Iterable[Folder | Run | Pool]) -> Run | Pool: ...
def load(folder: Folder | Iterable[Folder | Run | Pool]) -> Run | Pool:
    """The results in a run's folder, even while it is being played; or of several runs, pooled."""
    run = pooled([folder] if isinstance(folder, str | os.PathLike) else folder)
    for clash in clashes(run.runs):
        warnings.warn(clash, stacklevel=2)
    return run
