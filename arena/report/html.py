"""The report: one HTML file that needs nothing else."""

import math
from collections import defaultdict
from dataclasses import dataclass
from itertools import islice
from typing import Any

import jinja2
import pandas as pd

from arena.errors import InputError, nearest
from arena.report.film import film
from arena.report.sample import spread
from arena.report.summary import ratings_for_people, standings_for_people
from arena.report.tables import cell
from arena.results.printable import printable, printable_lines
from arena.results.reader import Reader, StoredGame
from arena.results.replay import Replayer
from arena.results.rows import forfeit_rows
from arena.tournament.run import Run

MAX_LISTED_GAMES = 3000
MAX_LISTED_FORFEITS = 100
MAX_CROSSTABLE = 60
MAX_COURSE_POINTS = 600


@dataclass(frozen=True)
class Selection:
    """Which games get a replay."""

    count: int = 100
    game_ids: tuple[str, ...] = ()
    engine: str | None = None
    label: str | None = None
    max_bytes: int = 10_000_000


def _ticks(low: float, high: float) -> list[float]:
    unit = 10 ** math.floor(math.log10((high - low) / 4))
    step = next(unit * k for k in (1, 2, 5, 10) if (high - low) / (unit * k) <= 8)
    return [step * k for k in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _chart(ratings: pd.DataFrame) -> dict[str, Any]:
    low, high = ratings["low"].min(), ratings["high"].max()
    return {
        "rows": ratings_for_people(ratings).to_dict("records"),
        "notes": ratings.attrs["notes"],
        "low": low,
        "span": high - low,
        "ticks": _ticks(low, high),
    }


def _course(run: Run) -> dict[str, Any] | None:
    if not run.format.conditions():
        return None
    test = run.sprt()
    points = list(enumerate([0.0, *test.course]))
    points = points[:: 1 + len(points) // MAX_COURSE_POINTS] + points[-1:]
    reach = 1.15 * max(test.upper, -test.lower, *(abs(ratio) for _, ratio in points))
    return {"test": test, "lines": [], "points": points, "reach": reach}


def _time_use(reader: Reader) -> pd.DataFrame:
    totals: defaultdict[str, list[float]] = defaultdict(lambda: [0, 0, 0.0, 0.0])
    for game in reader.games():
        for seat in game.seats:
            seats, moves, seconds, most = totals[seat.engine]
            most = max(most, seat.think_s)
            totals[seat.engine] = [seats + 1, moves + seat.moves, seconds + seat.think_s, most]
    rows = [
        (name, moves, 1000 * seconds / max(moves, 1), seconds / seats, most)
        for name, (seats, moves, seconds, most) in sorted(totals.items())
    ]
    return pd.DataFrame(
        rows, columns=["engine", "moves", "ms a move", "s a game", "most s in a game"]
    )


def _chosen(run: Run, reader: Reader, selection: Selection) -> list[StoredGame]:
    engine, label = selection.engine, selection.label
    if label is not None:
        run.require_label(label)
    if engine is not None and engine not in reader.names:
        raise InputError(f"there is no engine {engine!r}{nearest(engine, reader.names)}")
    matching = (
        game
        for game in reader.games()
        if label in (None, game.label) and engine in (None, *(s.engine for s in game.seats))
    )
    return spread(matching, max(MAX_LISTED_GAMES, selection.count))


def _listed(reader: Reader, game: StoredGame) -> dict[str, Any]:
    return {
        "id": reader.game_id(game.number),
        "label": printable(game.label),
        "round": game.round,
        "plies": game.plies,
        "reason": game.reason,
        "seats": [[printable(s.engine), s.rank, s.score, s.forfeit] for s in game.seats],
    }


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("arena.report", "page"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(printable=printable, printable_lines=printable_lines)
    environment.globals.update(cell=cell, zip=zip)
    return environment.get_template("report.html")


def render(run: Run, selection: Selection) -> str:
    template = _template()
    with run.reader() as reader:
        named = [reader.game(game_id) for game_id in selection.game_ids]
        sample = _chosen(run, reader, selection)
        listed = {game.number: game for game in (*named, *sample)}
        forfeits = islice(forfeit_rows(reader), MAX_LISTED_FORFEITS)
        by_kind = run.forfeits_by_kind()
        films: dict[str, str] = {}
        page = {
            "run": run,
            "total": reader.count(),
            "selection": selection,
            "overall": _chart(run.ratings()),
            "by_label": {name: _chart(run.ratings(name)) for name in run.labels if run.labels[1:]},
            "standings": standings_for_people(run),
            "crosstable": run.crosstable().iloc[:MAX_CROSSTABLE, :MAX_CROSSTABLE],
            "by_seat": run.score_by_seat(),
            "time_use": _time_use(reader),
            "by_kind": by_kind[by_kind.any(axis=1)].reset_index(),
            "forfeit_count": int(by_kind.to_numpy().sum()),
            "forfeits": [row._asdict() for row in forfeits],
            "course": _course(run),
            "games": [_listed(reader, listed[number]) for number in sorted(listed)],
            "films": films,
        }
        room = selection.max_bytes - len(template.render(page).encode())
        replayer = Replayer(reader)
        for place, game in enumerate([*named, *sample[: selection.count]]):
            data = film(replayer, game)
            room -= len(data) + 50
            if room < 0 and place >= len(named):
                break
            films[reader.game_id(game.number)] = data
    return template.render(page)
