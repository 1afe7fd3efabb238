"""What a run says when it stops: for people, and as JSON."""

from __future__ import annotations

import dataclasses
import json
import sys
from itertools import chain
from typing import Any

from arena.analysis.run import Run
from arena.contest.marks import without_roster
from arena.formats.summary import SprtSummary, Summary, TuneSummary
from arena.lazy import pd
from arena.report.game_text import debug_line
from arena.report.tables import print_frame, print_notes, print_ratings
from arena.report.wording import advice, conclusion, shown_folder
from arena.results.export import records
from arena.results.printable import printable, say


def standings_for_people(run: Run, everyone: bool = False) -> pd.DataFrame:
    """Only the columns that matter in the run's format."""
    frame = without_roster(run.standings(everyone), run.stored.roster if everyone else None)
    shares = [name for name in frame if f"{name}_low" in frame]  # against the baselines
    figures = [*run.format.columns, *shares, "payoff", "forfeits"]
    shown = frame.filter(
        ["place", "best", "worst", "engine", "commit", *figures, "status", "reason"]
    )
    if "commit" in shown:
        shown["commit"] = shown["commit"].str[:10]
    if "late" in frame and frame["late"].any():
        shown.insert(len(shown.columns) - 1, "late", frame["late"].map({True: "late"}))
    return shown


def main_table(run: Run) -> pd.DataFrame:
    """The result, where there is room for only one table."""
    if run.stored.settings.format == "tune":
        return run.tuned()
    return standings_for_people(run) if "standings" in run.format.shows else run.ratings()


def _print_ratings(run: Run, style: str) -> None:
    overall, notes = run.rating_rows()
    if len(run.labels) > 1:
        for label in run.labels:
            print(f"\n{printable(label)}")
            print_ratings(run.rating_rows(label).rows, run.label_notes(label), style)
        print("\nOverall, each game weighing the same")
    print_ratings(overall, notes, style)


def _print_forfeits(run: Run, style: str) -> None:
    if not any(reader.forfeited_games() for reader in run.readers()):
        return
    forfeits = run.forfeits_by_kind()
    print("\nForfeits")
    print_frame(forfeits.loc[forfeits.any(axis=1), forfeits.any()].reset_index(), style)
    with run.reader() as reader:
        found = ((n, forfeit) for n in reader.forfeited_games() for forfeit in reader.forfeits(n))
        first = next(found)
        faults = (pair for pair in chain([first], found) if pair[1].kind != "resign")
        number, forfeit = next(faults, first)
        say([f"`arena replay` shows why; the first is in game {reader.game_id(number)}."])
        say(debug_line(reader, reader.game(number), forfeit, shown_folder(run)))


def print_summary(run: Run, style: str = "table") -> None:
    shows = run.format.shows
    for place, name in enumerate(shows):
        if shows[1:]:
            print("\n" * bool(place) + name.title())
        if name == "ratings":
            _print_ratings(run, style)
        else:
            print_frame(standings_for_people(run), style)
    with run.reader() as reader:
        lines = conclusion(run.format.summary(reader)) + advice(run)
    if lines:
        say(["", *lines] if shows else lines)
    # A tune's two sides change with every deal, so their means say nothing.
    if run.stored.has_payoffs and run.stored.settings.format != "tune":
        print("\nMean payoff a game")
        print_frame(run.payoffs(), style)
    print_notes([] if shows else run.notes_on_play())
    _print_forfeits(run, style)
    sys.stdout.flush()


def _summary_facts(summary: Summary) -> dict[str, Any]:
    if isinstance(summary, SprtSummary):
        state = dataclasses.asdict(dataclasses.replace(summary.state, course=[]))
        del state["course"]
        return {"sprt": {**state, **summary.hypotheses.model_dump(), "distinct": summary.distinct}}
    if isinstance(summary, TuneSummary):
        return {"tuned": {option.name: json.loads(option.value) for option in summary.options}}
    return {}


def facts(run: Run) -> dict[str, Any]:
    ratings = run.ratings()
    with run.reader() as reader:
        return {
            "name": run.name,
            "folder": str(run.folder),
            "finished": run.stored.finished,
            "games": reader.count(),
            "forfeits": sum(reader.forfeit_counts().values()),
            "ratings": records(ratings),
            **({"standings": records(run.standings())} if "standings" in run.format.shows else {}),
            **({"payoffs": records(run.payoffs())} if run.stored.has_payoffs else {}),
            "notes": ratings.attrs["notes"] + run.payoffs().attrs.get("notes", []),
            **_summary_facts(run.format.summary(reader)),
        }
