"""One entrant: where it stands, and what became of each of its versions."""

import math
import shlex
from collections import defaultdict

from arena.analysis.engines import command_text
from arena.analysis.run import Run
from arena.processes.launch import PYTHON
from arena.ratings.elo import performance
from arena.report.pages import answers, documents, evidence
from arena.report.pages.audience import Audience
from arena.report.pages.reading import Reading
from arena.report.pages.tables import interval, table
from arena.report.tables import text_table
from arena.results.engines import UNCHECKED, StoredEngine, newest_versions, standing_versions
from arena.results.printable import printable
from arena.results.schema import PROGRAMS

_COURSE_POINTS = 30  # for all its versions together
_DETAILED = 3  # the newest so many versions come with their opponents and build logs
_MAX_OPPONENTS = 60
_LOSSES = 10


def _command(line: str) -> str:
    return printable(line.replace(shlex.quote(PYTHON), "python"))


def _program(
    engine: StoredEngine, audience: Audience, run: Run, detailed: bool
) -> documents.Recipe:
    folder, log = run.folder, ""
    if detailed:
        with run.reader() as reader:
            log = reader.build_log(engine)
    return {
        "source": printable(engine.source),
        "copy": engine.stored_copy and f"{PROGRAMS}/{engine.stored_copy}",
        "commit": (engine.commit or "")[:10],
        "build": _command(shlex.join(engine.settings.build or [])),
        "command": _command(command_text(engine)),
        "left_out": list(map(printable, engine.left_out)),
        "problem": audience.output(engine.problem or "", engine.name, folder),
        "build_log": audience.output(log, engine.name, folder),
    }


def _status(engine: StoredEngine, audience: Audience) -> str:
    if engine.problem == UNCHECKED:
        return "not checked yet"
    if not audience.owns(engine.name):
        return "stopped" if engine.withdrawn else engine.status  # it may have been disqualified
    return "refused" if engine.problem else engine.status


def _version(
    reading: Reading, engine: StoredEngine, audience: Audience, points: int, detailed: bool
) -> documents.Version:
    ratings, meetings = reading.ratings, reading.meetings.get(engine.name, [])
    games, scored = defaultdict[str, int](int), defaultdict[str, float](float)
    course: list[documents.Point] = []
    for place, meeting in enumerate(meetings, 1):
        games[meeting.opponent] += meeting.games
        scored[meeting.opponent] += meeting.points
        if place == len(meetings) or not place % math.ceil(len(meetings) / points):
            results = [(ratings[name].elo, games[name], scored[name]) for name in games]
            course.append({"x": meeting.until, "y": round(performance(results))})
    met = sorted(games, key=lambda name: -ratings[name].elo)[: _MAX_OPPONENTS * detailed]
    rows = [(name, ratings[name].elo, games[name], scored[name] / games[name]) for name in met]
    columns, rating = ["opponent", "elo", "games", "share"], ratings.get(engine.name)
    if reading.run.stored.settings.format == "marking" and not audience.is_organiser:
        met = []  # the opponents' ratings are their marks
    return {
        "name": printable(engine.name),
        "version": engine.version,
        "status": _status(engine, audience),
        "added": engine.added,
        "time": engine.settings.time,
        "games": rating.games if rating else 0,
        "rating": interval(rating) if rating and rating.games else None,
        "course": course,
        "opponents": table(text_table(columns, rows)) if met else None,
        "program": _program(engine, audience, reading.run, detailed)
        if audience.owns(engine.name)
        else None,
    }


def _outputs(reading: Reading, names: list[str], audience: Audience) -> list[documents.Output]:
    """Of their latest losses."""
    batches = [(name, s) for name in names for s in reading.games.get(name, []) if s.lost]
    lost = [(number, name) for name, batch in batches for number in batch.numbers[:_LOSSES]]
    outputs: list[documents.Output] = []
    with reading.run.reader() as reader:
        for number, name in sorted(set(lost), reverse=True)[:_LOSSES]:
            game = reader.game(number)
            own = [
                t for seat, t in reader.stderr(number).items() if game.seats[seat].engine == name
            ]
            if own and audience.may_replay(reader, game):
                stderr = audience.output(own[0], name, reading.run.folder)
                outputs.append({"number": number, "engine": printable(name), "stderr": stderr})
    return outputs


def entrant(
    reading: Reading, versions: list[StoredEngine], audience: Audience
) -> documents.Entrant | None:
    """`versions` may be newer than the reading. To others, an excluded version does not exist."""
    versions = [engine for engine in versions if audience.owns(engine.name) or not engine.excluded]
    if not versions:
        return None
    name, points = versions[0].entrant, max(2, _COURSE_POINTS // len(versions))
    standing = standing_versions(versions)[name]
    newest = newest_versions(versions).get(name, standing)
    detailed = {engine.name for engine in (standing, *versions[-_DETAILED:])}
    own = [engine.name for engine in versions if engine.name in (audience.own or ())]
    return {
        "name": printable(name),
        "answers": answers.answers(reading, newest, standing, audience),
        "mark": answers.mark(reading, standing, audience),
        "baselines": answers.against_baselines(reading, standing, audience),
        "versions": [_version(reading, e, audience, points, e.name in detailed) for e in versions],
        "forfeits": evidence.kinds(reading, [engine.name for engine in versions]),
        "outputs": _outputs(reading, own, audience) if own else [],
    }
