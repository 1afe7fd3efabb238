"""What sums a run up: its heading, its result and its tables."""

from arena.analysis.run import Run
from arena.contest.lookalikes import lookalikes
from arena.formats.summary import RoundsSummary, SprtSummary, Summary, TuneSummary
from arena.games.registry import find_spec
from arena.protocol.narrator import option_word
from arena.report import wording
from arena.report.pages import documents, tables
from arena.report.pages.audience import Audience
from arena.report.pages.reading import Reading
from arena.report.tables import cell
from arena.results.engines import newest_versions
from arena.results.printable import printable, printable_lines

_CHART_POINTS = 400


def heading(
    run: Run, games: int, total: int | None = None, progress: str = ""
) -> documents.Heading:
    stored = run.stored
    counted = f"{games:,} game{'s' * (games != 1)}"
    return {
        "name": printable(run.name),
        "run_id": stored.run_id,
        "format": stored.settings.format,
        "entrants": len({engine.entrant for engine in stored.engines if engine.status == "active"}),
        "revision": stored.revision,
        "games": games,
        "total": total,
        "progress": progress
        or counted + " so far; the run is not finished" * (not stored.finished),
        "finished": stored.finished,
    }


def _notes(run: Run, notes: list[str], audience: Audience) -> list[str]:
    """A run's own notes name files."""
    private = [] if audience.is_organiser else [note for note in notes if note in run.notes]
    shown = [printable(note) for note in notes if note not in private]
    return shown + ["The organiser's view has a warning about these results."] * bool(private)


def _ratings(reading: Reading, label: str | None, audience: Audience) -> documents.Ratings:
    run = reading.run
    rows, notes = run.rating_rows(label)
    notes = notes if label is None else run.label_notes(label)
    return tables.ratings(reading, rows, _notes(run, notes, audience))


def _chart(title: str, course: list[float], marks: dict[str, float]) -> documents.Chart:
    """How something moved: its value before the first deal, and after each."""
    points = list(enumerate(course))
    points = points[:: 1 + len(points) // _CHART_POINTS] + points[-1:]
    return {
        "title": printable(title),
        "points": [{"x": deals, "y": float(f"{value:.5g}")} for deals, value in points],
        "marks": marks,
    }


def _result(run: Run, summary: Summary, audience: Audience) -> documents.Result | None:
    if not (lines := wording.conclusion(summary)):
        return None
    options = summary.options if isinstance(summary, TuneSummary) else []
    figures, charts = {}, [_chart(o.name, o.course, {"max": o.high, "min": o.low}) for o in options]
    if isinstance(summary, SprtSummary):
        lines = [wording.headline(summary), wording.verdict(summary)]
        figures, state = wording.figures(summary), summary.state
        marks = {"H1": state.upper, "H0": state.lower}
        charts = [_chart("The log-likelihood ratio", [0.0, *state.course], marks)]
    return {
        "headline": printable(lines[0]),
        "figures": [
            {"name": name, "value": value, "meaning": wording.MEANINGS.get(name, "")}
            for name, value in figures.items()
        ],
        "lines": list(map(printable, lines[1:])),
        "advice": list(map(printable, wording.advice(run))) if audience.is_organiser else [],
        "charts": charts,
    }


def _rounds(summary: Summary) -> list[documents.Round]:
    return [
        {
            "number": number,
            "pairings": [
                {
                    "engines": list(map(printable, table.engines)),
                    "shares": table.shares,
                    "through": table.through,
                    "remark": wording.remark(table),
                }
                for table in played
            ],
        }
        for number, played in (summary.rounds if isinstance(summary, RoundsSummary) else {}).items()
    ]


def _label(reading: Reading, label: str, audience: Audience) -> documents.LabelSummary:
    run, spec = reading.run, reading.run.stored.labels[label]
    options = {name: option_word(value) for name, value in spec.options.items()}
    openings = str(spec.book or spec.openings or "")
    is_rated = len(run.labels) > 1 and run.format.shows
    return {
        "label": printable(label) if label != spec.game else "",
        "title": find_spec(spec.game).title,
        "players": spec.players,
        "time": spec.time,
        "options": ", ".join(f"{name} {word}" for name, word in options.items() if word),
        "openings": "from a book" if spec.book and not audience.is_organiser else openings,
        "seat_shares": [cell("share", share) for share in run.rated().balance.shares(label)],
        "ratings": _ratings(reading, label, audience) if is_rated else None,
        "crosstable": tables.crosstable(reading, label) if is_rated and spec.payoffs else None,
    }


def _remarks(run: Run) -> list[documents.Remark]:
    """On the field, for the organiser."""
    engines = run.stored.engines
    remarks = {
        f"{e.name} was {'refused' if e.problem and e.replaced else e.status}": e.problem or ""
        for e in newest_versions(engines).values()
        if e.problem or e.withdrawn
    }
    remarks |= dict.fromkeys(lookalikes(engines).values(), "")
    return [{"text": printable(t), "more": printable_lines(more)} for t, more in remarks.items()]


def overview(reading: Reading, audience: Audience) -> documents.Overview:
    """Without the forfeits. It is the same for everyone but the organiser."""
    run, admitted = reading.run, [e for e in reading.run.stored.engines if not e.excluded]
    with run.reader() as reader:
        summary = run.format.summary(reader)
    return {
        "engines": [{"name": printable(e.name), "entrant": printable(e.entrant)} for e in admitted],
        "shows": list(run.format.shows),
        "result": _result(run, summary, audience),
        "notes": _notes(run, [] if run.format.shows else run.notes_on_play(), audience),
        "ratings": _ratings(reading, None, audience),
        "payoffs": tables.payoffs(reading) if run.stored.has_payoffs else None,
        "standings": tables.standings(reading),
        "remarks": _remarks(run) if audience.is_organiser else [],
        "rounds": _rounds(summary),
        "crosstable": tables.crosstable(reading),
        "labels": [_label(reading, label, audience) for label in run.labels],
        "own_times": [
            {"engine": printable(engine.name), "time": engine.settings.time}
            for engine in admitted
            if engine.settings.time and not engine.replaced
        ],
    }
