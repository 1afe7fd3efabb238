"""What a run says when it stops: for people, and as JSON."""

import os
import sys
from typing import Any

import pandas as pd

from arena.report.game_text import debug_line
from arena.report.tables import print_frame
from arena.results.export import records
from arena.results.printable import printable, say
from arena.tournament.run import RunResults


def shown_folder(run: RunResults) -> str:
    relative = os.path.relpath(run.folder)
    return str(run.folder) if relative.startswith("..") else relative


def standings_for_people(run: RunResults, everyone: bool = False) -> pd.DataFrame:
    """Only the columns that matter in the run's format."""
    frame = run.standings(everyone)
    shown = frame[["place", "engine", *run.format.columns, "forfeits"]]
    if everyone:
        shown = shown.assign(status=frame["status"], reason=frame["reason"].str.partition("\n")[0])
    return shown


def ratings_for_people(table: pd.DataFrame) -> pd.DataFrame:
    """The last row has no next row to be compared with."""
    return table.assign(los=table["los"].where(table.index < len(table) - 1))


def _print_ratings(run: RunResults, style: str) -> None:
    if len(run.labels) > 1:
        for label in run.labels:
            print(f"\n{printable(label)}")
            table = ratings_for_people(run.ratings(label))
            overall = run.ratings().attrs["notes"]
            table.attrs["notes"] = [note for note in table.attrs["notes"] if note not in overall]
            print_frame(table, style)
        print("\nOverall, each game weighing the same")
    print_frame(ratings_for_people(run.ratings()), style)


def _print_forfeits(run: RunResults, style: str) -> None:
    forfeits = run.forfeits_by_kind()
    if not forfeits.to_numpy().any():
        return
    print("\nForfeits")
    print_frame(forfeits.loc[forfeits.any(axis=1), forfeits.any()].reset_index(), style)
    with run.reader() as reader:
        found = ((n, forfeit) for n in reader.forfeited_games() for forfeit in reader.forfeits(n))
        first = next(found)
        number, forfeit = (
            first
            if first[1].kind != "resign"
            else next((f for f in found if f[1].kind != "resign"), first)
        )
        say([f"`arena replay` shows why; the first is in game {reader.game_id(number)}."])
        say(debug_line(reader, reader.game(number), forfeit, shown_folder(run)))


def print_summary(run: RunResults, style: str = "table") -> None:
    shows = run.format.shows
    for place, name in enumerate(shows):
        if shows[1:]:
            print("\n" * bool(place) + name.title())
        if name == "ratings":
            _print_ratings(run, style)
        else:
            print_frame(standings_for_people(run), style)
    with run.reader() as reader:
        lines = run.format.conclusion(reader) + run.format.advice()
    if lines:
        say(["", *lines] if shows else lines)
    for note in [] if shows else run.notes_on_play():
        print(f"note: {printable(note)}", file=sys.stderr)
    _print_forfeits(run, style)
    sys.stdout.flush()


def facts(run: RunResults) -> dict[str, Any]:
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
            "notes": ratings.attrs["notes"],
            **run.format.facts(reader),
        }
