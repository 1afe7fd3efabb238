"""A run's results, for Python."""

import json
import os
import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import pandas as pd

from arena.errors import InputError, nearest
from arena.ratings.elo import Ratings
from arena.ratings.frame import rate
from arena.ratings.sequential import Sprt
from arena.ratings.standings import Standing
from arena.referee.jobs import FORFEITS
from arena.results import frames
from arena.results.reader import Reader, reading
from arena.results.replay import Replayer
from arena.results.schema import conditions, program_hash
from arena.results.sprt_course import SprtCourse
from arena.rules.game import State


class Run:
    """The games that were stored when it was loaded. Each frame is read when first asked for."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder).expanduser().absolute()
        with reading(self.folder) as reader:
            self._last = reader.last_number()
        with reading(self.folder) as reader:  # read second, it knows all these games' engines
            self.manifest = reader.manifest
        self.name = self.manifest["name"]
        self.labels = list(self.manifest["events"])
        self._ratings: dict[str | None, Ratings] = {}

    def count(self) -> int:
        """How many games it has."""
        with self.reader() as reader:
            return reader.count()

    def __repr__(self) -> str:
        return f"<Run {self.name!r} in {self.folder}>"

    @contextmanager
    def reader(self) -> Iterator[Reader]:
        with reading(self.folder, self._last) as reader:
            if reader.manifest["run_id"] != self.manifest["run_id"]:
                raise InputError(f"{self.folder} holds another run by now: load it again")
            yield reader

    def _frame(self, table: str) -> pd.DataFrame:
        with self.reader() as reader:
            return frames.whole(reader, table)

    @cached_property
    def games(self) -> pd.DataFrame:
        return self._frame("games")

    @cached_property
    def seats(self) -> pd.DataFrame:
        return self._frame("seats")

    @cached_property
    def sides(self) -> pd.DataFrame:
        """As `seats`, but with a team as one row."""
        return self._frame("sides")

    @cached_property
    def moves(self) -> pd.DataFrame:
        return self._frame("moves")

    @cached_property
    def forfeits(self) -> pd.DataFrame:
        """Each forfeit, with its evidence."""
        return self._frame("forfeits")

    @cached_property
    def engines(self) -> pd.DataFrame:
        rows = [
            {
                "name": engine["name"],
                "command": shlex.join(
                    engine["settings"]["command"]
                    or ["arena", "engine", engine["settings"]["builtin"]]
                ),
                "options": engine["settings"]["options"],
                "hash": program_hash(engine),
                "identity": engine["identity"],
                "time": engine["settings"]["time"],
                "excluded": engine["excluded"],
            }
            for engine in self.manifest["engines"]
        ]
        frame = pd.DataFrame(rows)
        return frame.astype({column: "string" for column in frame if column != "options"})

    def _rated(self, label: str | None) -> Ratings:
        if label is not None:
            require_label(label, self.labels)
        if label not in self._ratings:
            with self.reader() as reader:
                self._ratings[label] = Ratings(reader.deals(label), reader.entrants())
        return self._ratings[label]

    def ratings(self, label: str | None = None) -> pd.DataFrame:
        """The Elo table of one label, or of all. `attrs["notes"]` says what it cannot know."""
        ratings, anchor = self._rated(label), self.manifest["anchor"]
        absent = anchor is not None and anchor["engine"] not in ratings.engines
        table = ratings.table(None if absent else anchor)
        table.attrs["notes"] += self.manifest["notes"]
        table.attrs["notes"] += ["The anchor was left out, so the mean is 0."] if absent else []
        return table

    def crosstable(self, label: str | None = None) -> pd.DataFrame:
        """The share that each row scored against each column."""
        return self._rated(label).crosstable()

    def los(self, label: str | None = None) -> pd.DataFrame:
        """The likelihood that each row is stronger than each column."""
        return self._rated(label).superiority()

    def standings(self) -> pd.DataFrame:
        with self.reader() as reader:
            frame = pd.DataFrame(reader.standings(), columns=list(Standing._fields))
        return frame.astype({"engine": "string", "buchholz": float, "sonneborn_berger": float})

    def score_by_seat(self) -> pd.DataFrame:
        """The mean points of each seat, by label."""
        parts = []
        with self.reader() as reader:
            for chunk in frames.chunks(reader, "seats"):
                parts.append(chunk.groupby(["label", "seat"])["points"].agg(["count", "sum"]))
        totals = pd.concat(parts).groupby(["label", "seat"]).sum()
        means = {"games": totals["count"], "points": totals["sum"] / totals["count"]}
        return pd.DataFrame(means).reset_index()

    def forfeits_by_kind(self) -> pd.DataFrame:
        with self.reader() as reader:
            counts, names = reader.forfeit_counts(), reader.entrants()
        rows = [[counts.get((name, kind), 0) for kind in FORFEITS] for name in names]
        return pd.DataFrame(rows, pd.Index(names, dtype="string", name="engine"), list(FORFEITS))

    def sprt(self) -> Sprt:
        with self.reader() as reader:
            course = SprtCourse(reader)
            course.advance()
            return course.state()

    def replay(self, game_id: str | int) -> list[State]:
        """A game's first position, and the one after each move."""
        with self.reader() as reader:
            return Replayer(reader).states(reader.game(game_id))


def load(folder: str | os.PathLike[str]) -> Run:
    """The results in a run's folder, even while it is being played."""
    return Run(folder)


def require_label(label: str, labels: list[str]) -> None:
    if label not in labels:
        raise InputError(
            f"there is no label {label!r}{nearest(label, labels)}; there are: {', '.join(labels)}"
        )


def pooled_ratings(runs: Sequence[Run], label: str | None = None) -> pd.DataFrame:
    """One table from several runs. Engines are matched by name."""
    # Of two copies of one run, the later has all that the earlier has.
    runs = list({run.manifest["run_id"]: run for run in sorted(runs, key=Run.count)}.values())
    if len(runs) == 1:
        return runs[0].ratings(label)
    sides = pd.concat([run.sides for run in runs], ignore_index=True)
    if label is not None:
        require_label(label, sorted({known for run in runs for known in run.labels}))
        sides = sides[sides["label"] == label]
    playing = set(sides["engine"])
    anchors = [run.manifest["anchor"] for run in runs]
    table = rate(sides, next((a for a in anchors if a and a["engine"] in playing), None))
    table.attrs["notes"] += _pooling_notes(runs)
    return table


def _pooling_notes(runs: Sequence[Run]) -> Iterator[str]:
    meanings: defaultdict[tuple[str, str, str], set[str]] = defaultdict(set)
    for run in runs:
        yield from run.manifest["notes"]
        for label, event in run.manifest["events"].items():
            meanings["label", label, "games"].add(conditions(event) + event["time"])
        for engine in run.manifest["engines"]:
            settings = engine["settings"]
            setup = [settings[key] for key in ("options", "time", "env", "init")]
            identity = [program_hash(engine), (settings["command"] or [])[1:], *setup]
            if not engine["excluded"]:
                meanings["name", engine["name"], "programs"].add(
                    json.dumps(identity, sort_keys=True)
                )
    for (noun, name, things), kinds in meanings.items():
        if len(kinds) > 1:
            yield f"The {noun} {name} hides {len(kinds)} different {things} or settings."
