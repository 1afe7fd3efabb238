"""Who a page is for, and so what it may hold."""

import re
from pathlib import Path
from typing import NamedTuple

from arena.referee.jobs import Forfeit
from arena.results.manifest import Manifest
from arena.results.printable import printable_lines
from arena.results.reader import Reader, StoredGame
from arena.results.schema import PROGRAMS

_PLAIN_CAUSES = {
    "time": "it ran out of time",
    "illegal": "its move was illegal",
    "crash": "its program ended",
    "stall": "it stopped answering",
    "memory": "it was over a limit on memory or processes",
    "resign": "it resigned",
}


class Audience(NamedTuple):
    """The organiser sees everything. Others see the output and paths of their `own` engines
    only."""

    own: frozenset[str] | None = None

    @classmethod
    def of(cls, manifest: Manifest, entrant: str) -> "Audience":
        return cls(frozenset(e.name for e in manifest.engines if e.entrant == entrant))

    @property
    def is_organiser(self) -> bool:
        return self.own is None

    def owns(self, engine: str) -> bool:
        return self.own is None or engine in self.own

    def output(self, text: str, engine: str, folder: Path) -> str:
        """What an engine or its build wrote. Its author sees paths from their own folder."""
        if self.is_organiser or not text:
            return printable_lines(text)
        copies = rf"{re.escape(str(folder.resolve() / PROGRAMS))}/\w+/?"
        return printable_lines(re.sub(copies, "", text)) if self.owns(engine) else ""

    def evidence(self, forfeit: Forfeit, engine: str, folder: Path) -> Forfeit:
        if self.owns(engine):
            return forfeit._replace(stderr=self.output(forfeit.stderr, engine, folder))
        return forfeit._replace(detail=_PLAIN_CAUSES[forfeit.kind], traffic="", stderr="")

    def may_replay(self, reader: Reader, game: StoredGame) -> bool:
        """Only the organiser may see a deal that is still to be played from other seats."""
        manifest = reader.manifest
        if self.is_organiser or manifest.finished:
            return True
        if manifest.settings.format == "marking" and game.round == 1:  # all play the same deals
            return False
        deal = reader.deal(game.table, game.deal_index)
        sides = manifest.labels[game.label].side_count
        assert deal is not None
        active = {engine.name for engine in manifest.engines if engine.status == "active"}
        if sides > 1:
            cut_off = not active.issuperset(reader.engines_at(game.table))
            return cut_off or deal.games() >= (sides if manifest.settings.rotate else 1)
        due = active.intersection(reader.engines_at(game.table) or active)
        return due <= {finish.engine for finish in deal.contests[0].finishes}


ORGANISER = Audience()
PUBLIC = Audience(frozenset())
