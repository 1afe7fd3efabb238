"""Chooses what goes into a file, for that file's readers. Nothing in it links to the rest."""

import shlex
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain, islice

from arena.analysis.run import Run
from arena.protocol.narrator import compact
from arena.report.pages import documents, evidence, tables
from arena.report.pages.animation import animation
from arena.report.pages.answers import against_baselines
from arena.report.pages.audience import ORGANISER, Audience
from arena.report.pages.entrant import entrant
from arena.report.pages.html import packed, page
from arena.report.pages.listing import listed_game
from arena.report.pages.overview import heading, overview
from arena.report.pages.reading import Reading
from arena.report.pages.sample import in_turns, shared_games, unique
from arena.results.engines import StoredEngine
from arena.results.printable import printable
from arena.results.reader import Reader, StoredGame
from arena.results.replay import Replayer

MAX_LISTED_GAMES = 3000
MAX_ENTRANT_PAGES = 500

Track = Callable[[list[StoredGame]], Iterable[StoredGame]]


@dataclass(frozen=True)
class Selection:
    """Which games a file lists, and which of them get a replay."""

    count: int = 100
    game_ids: tuple[str, ...] = ()
    engine: str | None = None
    label: str | None = None
    max_bytes: int = 10_000_000
    audience: Audience = ORGANISER


def _games(
    reading: Reading, reader: Reader, names: list[str], selection: Selection
) -> tuple[list[StoredGame], list[StoredGame]]:
    """The games to list, and those to replay in the order of their worth."""
    first, more = ([case.number for case in cases] for cases in evidence.chosen(reading, names))
    others = shared_games(reading, names, selection.label)
    own = (reading.engines[name] for name in names if name in reading.present)
    behind = (g for e in own for g in against_baselines(reading, e, selection.audience).values())
    marked = [game["number"] for game in in_turns(behind)]  # a dispute is about these
    numbers = unique(chain(first, marked, in_turns([more, others, others])))
    batches = iter(lambda: list(islice(numbers, 500)), [])
    games = chain.from_iterable(map(reader.games_numbered, batches))
    fitting = (game for game in games if selection.label in (None, game.label))
    listed = list(islice(fitting, max(MAX_LISTED_GAMES, selection.count)))
    allowed = (game for game in listed if selection.audience.may_replay(reader, game))
    return listed, list(islice(allowed, selection.count))


def _entrants(reading: Reading, names: list[str], audience: Audience) -> list[documents.Entrant]:
    versions: defaultdict[str, list[StoredEngine]] = defaultdict(list)
    for name in names:
        versions[reading.engines[name].entrant].append(reading.engines[name])
    pages = (entrant(reading, own, audience) for own in versions.values())
    return list(islice(filter(None, pages), MAX_ENTRANT_PAGES))


def contents(
    reading: Reading, summary: documents.Overview, selection: Selection, track: Track = iter
) -> documents.File:
    """`track` goes through the games that get a replay, and may show how far it is."""
    run, audience = reading.run, selection.audience
    run.require_label(selection.label)
    only = run.names_of(selection.engine) if selection.engine else None
    names = [name for name in reading.engines if only is None or name in only]
    forfeits = evidence.forfeits(reading, names, audience)
    with run.reader() as reader:
        named = [reader.game(game_id) for game_id in selection.game_ids]
        listed, replayed = _games(reading, reader, names, selection)
        rows = {game.number: listed_game(reader, game, False) for game in (*named, *listed)}
        seated = {seat["engine"] for row in rows.values() for seat in row["seats"]}
        shown = seated | set(map(printable, [*names, *reading.present]))
        engines = [engine for engine in summary["engines"] if engine["name"] in shown]
        data: documents.File = {
            "heading": heading(run, reader.count()),
            "overview": {**summary, "engines": engines, "forfeits": forfeits},
            "time_use": tables.time_use(reading, only),
            "entrants": _entrants(reading, names, audience),
            "engine": printable(selection.engine or ""),
            "label": printable(selection.label or ""),
            "folder": printable(shlex.quote(str(run.folder))) if audience.is_organiser else "",
            "games": [rows[number] for number in sorted(rows)],
            "replays": {},
        }
        room = selection.max_bytes - len(page(run.name, {})) - len(compact(data).encode())
        replayer = Replayer(reader)
        for place, game in enumerate(track(named + replayed)):
            replay = packed(animation(replayer, game, audience))
            room -= len(replay) + 20
            if room < 0 and place >= len(named):
                break
            data["replays"][game.number], rows[game.number]["replay"] = replay, True
    for forfeit in forfeits["listed"]:
        forfeit["replay"] = forfeit["number"] in data["replays"]
    return data


def report_page(run: Run, selection: Selection, track: Track = iter) -> str:
    reading = Reading(run, selection.label)
    return page(
        run.name, contents(reading, overview(reading, selection.audience), selection, track)
    )
