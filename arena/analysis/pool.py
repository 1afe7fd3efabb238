"""Several runs, rated as one."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from arena.analysis.results import Results
from arena.analysis.run import Run
from arena.errors import InputError
from arena.lazy import pd
from arena.ratings.elo import Ratings
from arena.ratings.frame import frame_deals
from arena.ratings.standings import Scores, Standing
from arena.results.frames import frame_of
from arena.results.reader import Reader
from arena.rules.game import State


class Pool(Results):
    """Several runs as one. Engines are matched by name, and games by label."""

    def __init__(self, runs: Sequence[Run]) -> None:
        super().__init__()
        self.runs, self.folder = runs, runs[0].folder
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
        self.notes = [*dict.fromkeys(note for run in runs for note in run.notes), *clashes(runs)]

    def __repr__(self) -> str:
        return f"<{len(self.runs)} runs pooled: {self.name!r}>"

    def readers(self) -> Iterator[Reader]:
        for run in self.runs:
            yield from run.readers()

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

    def run_of(self, game_id: str | int) -> Run:
        for run in self.runs:
            with run.reader() as reader:
                if "-" in str(game_id) and reader.number_of(str(game_id)):
                    return run
        raise InputError(f"none of these runs has a game {game_id!r:.60}; give its whole id")

    def replay(self, game_id: str | int) -> list[State]:
        return self.run_of(game_id).replay(game_id)


def clashes(runs: Sequence[Run]) -> Iterator[str]:
    """Names each label and engine that does not mean the same in all the runs."""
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
