"""How fast a run goes, and how long it has left, as seen from outside it."""

import time
from bisect import bisect
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from arena.formats.summary import SprtSummary
from arena.report.wording import stage_words
from arena.results.store import is_running

if TYPE_CHECKING:
    from arena.analysis.run import Run

_RECENT_GAMES = 5000
_RECENT_S = 300
_UNITS = {"years": 31_557_600, "days": 86_400, "hours": 3600, "minutes": 60}


def duration(seconds: float) -> str:
    for unit, length in _UNITS.items():
        if seconds >= 2 * length:
            count = seconds / length
            return f"{count:,.0f} {unit}" if count < 1e9 else f"{count:.0e} {unit}"
    return f"{seconds:.0f} seconds"


class Pace(NamedTuple):
    games: int
    total: int | None
    running: bool
    rate: float | None  # games a second
    seconds_left: float | None
    waiting: bool  # a watched ladder, for a new version

    def words(self, run: "Run") -> str:
        state = "running" if self.running else "finished" if run.stored.finished else "stopped"
        parts = [f"{self.games:,}{f'/{self.total:,}' if self.total else ''} games"]
        if self.running:
            parts += [f"{self.rate:.1f}/s"] if self.rate and not self.waiting else []
            parts += [f"about {duration(self.seconds_left)} left"] if self.seconds_left else []
            parts += [stage_words("waiting" if self.waiting else run.format.stage)]
        return f"{state}: {', '.join(filter(None, parts))}"


def _deals_left(test: SprtSummary) -> list[float]:
    """Two guesses: if the ratio drifts on as it has, and as long as a random walk would take."""
    course, lower, upper = test.state.course, test.state.lower, test.state.upper
    if len(course) < 10:
        return []
    ratio, steps = course[-1], sum((b - a) ** 2 for a, b in pairwise(course)) / len(course)
    drift = [((upper if ratio > 0 else lower) / ratio - 1) * len(course)] if ratio else []
    return drift + ([(upper - ratio) * (ratio - lower) / steps] if steps else [])


def recent_rate(times: list[float], now: float | None, arrivals: list[float]) -> float | None:
    """Games a second in the last minutes, or over the last ten games if they took longer.

    Games ended at `times`. From one's end to a new version's arrival, a ladder was idle.
    """
    if not times:
        return None
    now = now or times[-1]
    times = [t for t in times[:-10] if t > now - _RECENT_S] + times[-10:]
    # Of several arrivals in one gap, the first ended the wait.
    woken = {bisect(times, t): t for t in sorted(arrivals, reverse=True) if times[0] < t < now}
    busy = now - times[0] - sum(t - times[place - 1] for place, t in woken.items())
    later = sum(t > times[0] for t in times)
    return later / busy if later else None


def pace_of(run: "Run") -> Pace:
    running, system = is_running(run.folder), run.format
    with run.reader() as reader:
        games, times = reader.count(), reader.recent_finishes(_RECENT_GAMES)
        done = run.stored.finished or system.finished
        left = expected = 0 if done else system.games_left(reader)
        if not (done or system.shows) and isinstance(test := system.summary(reader), SprtSummary):
            guesses = [round(n * games / len(test.state.course)) for n in _deals_left(test)]
            expected = min([*guesses, *([] if left is None else [left])], default=None)
    waiting = running and system.has_versions and left == 0
    times = [t for t in times if t >= (run.stored.opened or 0)]  # only this sitting counts
    arrivals = [e.added for e in run.stored.engines if e.added and not e.excluded]
    rate = recent_rate(times, time.time() if running and not waiting else None, arrivals)
    seconds_left = expected / rate if rate and expected is not None else 0 if done else None
    total = None if left is None else games + left
    return Pace(games, total, running, rate, seconds_left, waiting)
