"""One reading of a run. Whatever takes a pass over its games is done once for all pages."""

from collections import defaultdict
from functools import cached_property
from typing import Any

from arena.analysis.run import Run
from arena.contest.marks import marks_by_entrant
from arena.ratings.elo import Rating
from arena.results import catalogue, queries
from arena.results.engines import newest_versions, standing_versions
from arena.results.export import records

_STRETCHES = 30


class Reading:
    def __init__(self, run: Run, label: str | None = None) -> None:
        self.run = run
        self.label = label  # if only that label's forfeits are wanted
        self.engines = {engine.name: engine for engine in run.stored.engines}

    @cached_property
    def present(self) -> set[str]:
        """The versions that their authors care about now."""
        engines = self.run.stored.engines
        latest = [*newest_versions(engines).values(), *standing_versions(engines).values()]
        return {e.name for e in latest} | {e.name for e in engines if e.status == "active"}

    @cached_property
    def ratings(self) -> dict[str, Rating]:
        return {row.engine: row for row in self.run.rating_rows()[0]}

    @cached_property
    def places(self) -> dict[str, dict[str, Any]]:
        """By engine, its row of the marks, or of the standings in a run without entries."""
        if any(engine.hand_in for engine in self.engines.values()):
            marks = marks_by_entrant(self.run.standings(all=True), self.run.stored.roster)
            rows = [row for row in marks.values() if row["engine"]]
        else:
            rows = records(self.run.standings())
        return {row["engine"]: row for row in rows}

    @cached_property
    def games(self) -> dict[str, list[catalogue.Batch]]:
        with self.run.reader() as reader:
            return catalogue.games_by_engine(reader)

    @cached_property
    def forfeits(self) -> dict[str, dict[str, list[int]]]:
        with self.run.reader() as reader:
            return catalogue.forfeits_by_engine(reader, self.label)

    @cached_property
    def meetings(self) -> dict[str, list[queries.Meetings]]:
        by_engine = defaultdict(list)
        with self.run.reader() as reader:
            for meeting in queries.meetings(reader, self.engines, _STRETCHES):
                by_engine[meeting.engine].append(meeting)
        return dict(by_engine)

    @cached_property
    def time_use(self) -> dict[str, queries.TimeUse]:
        with self.run.reader() as reader:
            return {row.engine: row for row in queries.time_use(reader)}
