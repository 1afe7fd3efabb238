"""Forfeits, and which of them a page shows the evidence of."""

import shlex
from collections.abc import Collection, Iterator
from itertools import islice
from typing import NamedTuple

from arena.referee.jobs import FORFEITS, Forfeit
from arena.report.pages import documents
from arena.report.pages.audience import Audience
from arena.report.pages.reading import Reading
from arena.report.pages.sample import in_turns
from arena.report.pages.tables import table
from arena.report.tables import text_table
from arena.results.printable import printable, printable_lines
from arena.results.reader import Reader

MAX_LISTED = 100
_MAX_ALIKE = 10  # of one version and kind


class Case(NamedTuple):
    number: int  # of the game
    engine: str
    kind: str


def _cases(reading: Reading, names: Collection[str]) -> list[Iterator[Case]]:
    """A queue for each version and kind. The queues and their cases are both newest first."""
    queues = [
        [Case(number, name, kind) for number in numbers[:_MAX_ALIKE]]
        for name in names
        for kind, numbers in reading.forfeits.get(name, {}).items()
    ]
    return list(map(iter, sorted(queues, reverse=True)))


def chosen(reading: Reading, names: Collection[str]) -> tuple[list[Case], list[Case]]:
    """The newest of each kind for every present version, and as many more as fit."""
    present = _cases(reading, [name for name in names if name in reading.present])
    older = _cases(reading, [name for name in names if name not in reading.present])
    first = list(map(next, present))
    more = in_turns([in_turns(present), in_turns(older)])
    return first, list(islice(more, max(0, MAX_LISTED - len(first))))


def evidence(forfeit: Forfeit) -> documents.Evidence:
    return {
        "seat": forfeit.seat,
        "kind": forfeit.kind,
        "ply": forfeit.ply,
        "detail": printable_lines(forfeit.detail),
        "limit_s": forfeit.limit_s,
        "taken_s": forfeit.taken_s,
        "cpu_s": forfeit.cpu_s,
        "traffic": printable_lines(forfeit.traffic),
        "stderr": printable_lines(forfeit.stderr),
    }


def _listed(
    reading: Reading, reader: Reader, case: Case, audience: Audience
) -> documents.ListedForfeit:
    game = reader.game(case.number)
    own = (f for f in reader.forfeits(case.number) if game.seats[f.seat].engine == case.engine)
    forfeit = audience.evidence(
        next(f for f in own if f.kind == case.kind), case.engine, reading.run.folder
    )
    replay, debug = audience.may_replay(reader, game), ""
    if not replay:  # the lines that it was sent would give the deal away
        forfeit = forfeit._replace(traffic="")
    if audience.is_organiser and reading.engines[case.engine].settings.protocol == "hai":
        words = [str(reading.run.folder), reader.game_id(case.number), "--ply", str(forfeit.ply)]
        debug = printable(shlex.join(["arena", "replay", *words, "--stdin"]))
    others = ", ".join(dict.fromkeys(name for name in game.names() if name != case.engine))
    return {
        **evidence(forfeit),
        "game": printable(game.label + (others and f" against {others}")),
        "engine": printable(case.engine),
        "number": case.number,
        "replay": replay,
        "debug": debug,
    }


def listed(
    reading: Reading, names: Collection[str], audience: Audience, most: int | None = None
) -> list[documents.ListedForfeit]:
    """Present versions' forfeits come first, and among them the newest."""
    first, more = chosen(reading, names)
    cases = sorted({*first, *more}, key=lambda c: (c.engine in reading.present, c), reverse=True)
    with reading.run.reader() as reader:
        return [_listed(reading, reader, case, audience) for case in cases[:most]]


def kinds(reading: Reading, names: Collection[str]) -> documents.Table:
    own = {name: reading.forfeits[name] for name in names if name in reading.forfeits}
    seen = [kind for kind in FORFEITS if any(kind in games for games in own.values())]
    rows = [[name, *(len(games.get(kind, [])) for kind in seen)] for name, games in own.items()]
    return table(text_table(["engine", *seen], rows))


def forfeits(reading: Reading, names: Collection[str], audience: Audience) -> documents.Forfeits:
    count = sum(len(games) for name in names for games in reading.forfeits.get(name, {}).values())
    return {
        "kinds": kinds(reading, names),
        "count": count,
        "listed": listed(reading, names, audience),
    }
