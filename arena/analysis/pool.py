"""`arena.load`: one run's results, or several pooled."""

from __future__ import annotations

import json
import os
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property

from arena.analysis.run import Replay, Run
from arena.errors import InputError
from arena.lazy import pd
from arena.ratings.elo import Ratings
from arena.ratings.frame import frame_deals
from arena.ratings.standings import Scores, Standing
from arena.results.frames import frame_of
from arena.results.reader import Reader
from arena.rules.game import State

Folder = str | os.PathLike[str]


class Pool(Run):
    """Several runs as one. Engines are matched by name, and games by label."""

    def __init__(self, runs: Sequence[Run]) -> None:
        self._runs, self._known, self.folder = runs, {}, runs[0].folder
        engines = {e.name: e for run in runs for e in run.stored.engines}
        engines |= {e.name: e for run in runs for e in run.stored.engines if not e.excluded}
        anchors = [run.stored.anchor for run in runs if run.stored.anchor]
        self.stored = runs[0].stored.model_copy(
            update={
                "name": " + ".join(run.name for run in runs),
                "labels": {label: e for run in runs for label, e in run.stored.labels.items()},
                "engines": list(engines.values()),
                "anchor": next(iter(anchors), None),
                "roster": None,
                "finished": all(run.stored.finished for run in runs),
            }
        )
        self.notes = [*dict.fromkeys(note for run in runs for note in run.notes), *_doubts(runs)]

    @property
    def runs(self) -> Sequence[Run]:
        return self._runs

    def __repr__(self) -> str:
        return f"<{len(self.runs)} runs pooled: {self.name!r}>"

    @contextmanager
    def reader(self) -> Iterator[Reader]:
        raise InputError("that is a question for a single run: ask one of `runs`")
        yield

    @cached_property
    def engines(self) -> pd.DataFrame:
        frame = pd.concat([run.engines for run in self.runs], ignore_index=True)
        return frame[~frame.astype(str).duplicated()].reset_index(drop=True)

    def _rate(self, label: str | None) -> Ratings:
        # From the frame, so that a deal that two runs share counts as one.
        sides = self.sides if label is None else self.sides[self.sides["label"] == label]
        return Ratings(frame_deals(sides, []))

    def _standings(self, everyone: bool) -> pd.DataFrame:
        scores = Scores()
        scores.add_round(deal for reader in self.readers() for deal in reader.deals())
        rows = scores.placed(self.stored.admitted(), lambda row: (row.share, row.sonneborn_berger))
        return frame_of(Standing, rows)

    def _run_of(self, game_id: str | int) -> Run:
        for run in self.runs:
            with run.reader() as reader:
                if "-" in str(game_id) and reader.number_of(str(game_id)):
                    return run
        raise InputError(f"none of these runs has a game {game_id!r:.60}; give its whole id")

    def replay(self, game_id: str | int) -> list[State]:
        return self._run_of(game_id).replay(game_id)

    def show(self, game_id: str | int) -> Replay:
        return self._run_of(game_id).show(game_id)


def _doubts(runs: Sequence[Run]) -> Iterator[str]:
    meanings: defaultdict[tuple[str, str, str], set[str]] = defaultdict(set)
    for run in runs:
        for label, spec in run.stored.labels.items():
            meanings["label", label, "games"].add(spec.conditions() + spec.time)
        for engine in run.stored.engines:
            settings = engine.settings
            setup = settings.model_dump(include={"options", "time", "env", "init"})
            identity = [engine.program_hash(), (settings.command or [])[1:], setup]
            if not engine.excluded:
                meanings["name", engine.name, "programs"].add(json.dumps(identity, sort_keys=True))
    for (noun, name, things), kinds in meanings.items():
        if len(kinds) > 1:
            yield f"The {noun} {name} hides {len(kinds)} different {things} or settings."


def pooled(sources: Iterable[Folder | Run]) -> Run:
    given = [source if isinstance(source, Run) else Run(source) for source in sources]
    runs: dict[str, Run] = {}
    for run in [one for each in given for one in each.runs]:
        # Of two copies of one run, the later has all that the earlier has.
        known = runs.get(run.stored.run_id)
        runs[run.stored.run_id] = run if known is None or known.count() < run.count() else known
    if not runs:
        raise InputError("there are no runs to load")
    first, *others = runs.values()
    return Pool([first, *others]) if others else first


def load(folder: Folder | Iterable[Folder | Run]) -> Run:
    """The results in a run's folder, even while it is being played; or of several runs, pooled."""
    run = pooled([folder] if isinstance(folder, str | os.PathLike) else folder)
    for doubt in _doubts(run.runs):
        warnings.warn(doubt, stacklevel=2)
    return run
