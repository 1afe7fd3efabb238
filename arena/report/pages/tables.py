"""A run's tables, with their cells as the terminal shows them."""

from collections.abc import Collection

from arena.lazy import pd
from arena.ratings.elo import Rating
from arena.report.pages import documents
from arena.report.pages.reading import Reading
from arena.report.tables import TextTable, cell, frame_table, ratings_table, text_table
from arena.report.terminal.summary import standings_for_people
from arena.results.printable import printable
from arena.results.queries import TimeUse

MAX_CROSSTABLE = 60


def table(shown: TextTable) -> documents.Table:
    return {
        "columns": [
            {"name": name, "numeric": is_} for name, is_ in zip(shown.columns, shown.numeric)
        ],
        "rows": [dict(zip(shown.columns, row)) for row in shown.rows],
    }


def interval(row: Rating) -> documents.Interval:
    return {"low": round(row.low), "elo": round(row.elo), "high": round(row.high)}


def ratings(reading: Reading, rows: list[Rating], notes: list[str]) -> documents.Ratings:
    """Of the versions that have not been replaced. The others are on their entrants' pages."""
    kept = [row for row in rows if not reading.engines[row.engine].replaced]
    shown = table(ratings_table(kept))
    # LOS compares a row with its neighbour among all the rows.
    if len(kept) < len(rows):
        shown["columns"] = [column for column in shown["columns"] if column["name"] != "los"]
    return {**shown, "intervals": list(map(interval, kept)), "notes": notes}


def standings(reading: Reading) -> documents.Table:
    """With the places of the marks, so that a page gives an entrant only one place."""
    frame = standings_for_people(reading.run)
    places = [reading.places.get(name, {}).get("place") for name in frame["engine"]]
    return table(frame_table(frame.assign(place=pd.array(places, dtype="Int64"))))


def payoffs(reading: Reading) -> documents.NotedTable:
    frame = reading.run.payoffs()
    shown = table(frame_table(frame[frame["engine"].isin(reading.present)]))
    return {**shown, "notes": list(map(printable, frame.attrs["notes"]))}


def crosstable(reading: Reading, label: str | None = None) -> documents.Crosstable:
    names = [name for name in reading.ratings if not reading.engines[name].replaced]
    shown, rated = names[:MAX_CROSSTABLE], reading.run.rated(label)
    means = {
        (row.engine, other): [cell("payoff", value) for value in (row.mean, row.low, row.high)]
        for other in (shown if label or not reading.run.labels[1:] else [])
        for row in rated.payoffs.rows(other)
    }

    def meeting(one: str, other: str) -> documents.Meeting | None:
        if not (games := rated.tally.met[one][other]):
            return None
        percent = round(100 * rated.tally.against(one, other))
        return {"percent": percent, "games": games, "payoff": means.get((one, other), [])}

    cells = [[meeting(one, other) for other in shown] for one in shown]
    return {"names": list(map(printable, shown)), "cells": cells, "of": len(names)}


def time_use(reading: Reading, only: Collection[str] | None = None) -> documents.Table:
    names = sorted(reading.time_use.keys() & (reading.present if only is None else only))
    return table(text_table(TimeUse._fields, [reading.time_use[name] for name in names]))
