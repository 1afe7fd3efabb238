"""What an entrant most wants to know, in words. Its page and its `/status` both say these."""

from datetime import datetime

from arena.formats.marking import Marking
from arena.report.pages import documents, evidence
from arena.report.pages.audience import Audience
from arena.report.pages.listing import listed_game
from arena.report.pages.reading import Reading
from arena.report.tables import cell
from arena.results.engines import UNCHECKED, StoredEngine
from arena.results.printable import printable


def moment_text(moment: datetime | float) -> str:
    moment = moment if isinstance(moment, datetime) else datetime.fromtimestamp(moment).astimezone()
    return f"{moment:%Y-%m-%d %H:%M:%S %z}"


def _hand_in(newest: StoredEngine, standing: StoredEngine, audience: Audience) -> str:
    """Did the last hand-in work?"""
    if not (audience.owns(newest.name) and (newest.hand_in or newest.problem)):
        return ""
    came = newest.hand_in and (newest.hand_in.dated or newest.hand_in.arrived)
    which = newest.name + (f" ({newest.source}, handed in at {moment_text(came)})" if came else "")
    if newest.withdrawn:
        return f"{which} plays no more."
    if newest.problem == UNCHECKED:
        return f"{which} has yet to pass its start-up check."
    if newest.problem:
        instead = f" {standing.name} plays in its place." * (standing.status == "active")
        return f"{which} was refused.{instead}"
    return f"{which} was built and started. {newest.name} plays."


def _standing(reading: Reading, engine: StoredEngine, audience: Audience) -> str:
    """Where does it stand?"""
    if engine.withdrawn:  # others are not told of a disqualification
        told = audience.owns(engine.name)
        return "It was withdrawn, and has no place." if told else "It plays no more."
    row, rows = reading.places.get(engine.name), reading.places.values()
    if engine.name not in reading.games:
        return "It has played no game yet, and has no place."
    if row is None or row["place"] is None:
        return "It has no place among the entrants."
    count = sum(other["place"] is not None for other in rows)
    words = f"Place {row['place']} of {count}, after {row['games']:,} games."
    if row.get("best") != row.get("worst"):
        words += f" The games cannot tell places {row['best']} to {row['worst']} apart."
    return words + " It is still due games." * (row.get("status") == "unfinished")


def _trouble(reading: Reading, engine: StoredEngine) -> str:
    """What went wrong most recently, in the version that plays now?"""
    batches = [b for b in reading.games.get(engine.name, []) if reading.label in (None, b.label)]
    if not (games := len({number for batch in batches for number in batch.numbers})):
        return ""
    kinds = reading.forfeits.get(engine.name, {}).values()
    count = len({number for numbers in kinds for number in numbers})
    return (
        f"{engine.name} has forfeited {count or 'none'} of its {games:,} game{'s' * (games > 1)}."
    )


def answers(
    reading: Reading, newest: StoredEngine, standing: StoredEngine, audience: Audience
) -> documents.Answers:
    problem = "" if newest.withdrawn or newest.problem == UNCHECKED else newest.problem or ""
    for last in evidence.listed(reading, [newest.name] if problem else [], audience, most=1):
        problem += f". In the last, {last['detail']}\n{last['stderr']}"
    return {
        "hand_in": printable(_hand_in(newest, standing, audience)),
        "refusal": audience.output(problem, newest.name, reading.run.folder),
        "standing": _standing(reading, standing, audience),
        "trouble": printable(_trouble(reading, standing)),
        "forfeit": next(iter(evidence.listed(reading, [standing.name], audience, most=1)), None),
    }


def mark(reading: Reading, engine: StoredEngine, audience: Audience) -> documents.Row:
    """Its row of the marks, which is for the organiser and itself alone."""
    row = reading.places.get(engine.name, {}) if engine.hand_in else {}
    shown = row.items() if audience.owns(engine.name) else ()
    return {printable(name): cell(name, value) for name, value in shown if value is not None}


def against_baselines(
    reading: Reading, engine: StoredEngine, audience: Audience
) -> dict[str, list[documents.ListedGame]]:
    """In a marking run, the games behind each share. In solo play, the baseline's own are there."""
    system, labels = reading.run.format, reading.run.stored.labels
    if not (isinstance(system, Marking) and engine.name in (audience.own or ())):
        return {}
    found = {}
    with reading.run.reader() as reader:
        for name in system.baselines:
            solo = [b for b in reading.games.get(name, []) if labels[b.label].side_count == 1]
            numbers = {n for b in (*reading.games.get(engine.name, []), *solo) for n in b.numbers}
            games = [
                game
                for game in reader.games_numbered(list(numbers))
                if game.round == 1 and (name in game.names() or labels[game.label].side_count == 1)
            ]
            games.sort(key=lambda game: (game.label, game.deal_index, game.rotation))
            rows = [listed_game(reader, game, audience.may_replay(reader, game)) for game in games]
            found[printable(name)] = rows
    return found
