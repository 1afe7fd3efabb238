"""Plays stored games again, to show them or to check them."""

import math
import struct
from collections.abc import Iterator
from typing import NamedTuple

from arena.errors import ArenaError
from arena.games.registry import game_version, load_stored_game
from arena.referee.adjudication import adjudicate, decided_by_forfeit
from arena.referee.jobs import SOURCES, Moves
from arena.results.reader import MISSING_LOG, Reader, StoredGame
from arena.results.schema import trace_of
from arena.rules.game import Game, State


class Ply(NamedTuple):
    seat: int
    move: str
    source: str
    think_ms: float
    clock_ms: float | None
    info: str
    retries: int = 0  # illegal answers that came before the move


def unpack(moves: Moves) -> list[Ply]:
    count = len(moves.seats)
    think, clock = (struct.unpack(f"<{count}f", data) for data in (moves.think_ms, moves.clock_ms))
    infos = moves.infos.split("\n") if moves.infos else [""] * count
    columns = (
        [ord(seat) - 48 for seat in moves.seats],
        moves.texts.split(),
        [SOURCES[source] for source in moves.sources],
        think,
        [None if math.isnan(left) else left for left in clock],
        infos,
        moves.retries or bytes(count),
    )
    return list(map(Ply._make, zip(*columns, strict=True)))


class Replayer:
    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self._games: dict[str, Game] = {}

    def start(self, game: StoredGame) -> State:
        if game.label not in self._games:
            spec = self.reader.manifest.labels[game.label]
            self._games[game.label] = load_stored_game(spec.game, spec.players, spec.options)
        return self._games[game.label].start(game.key)

    def states(self, game: StoredGame) -> list[State]:
        """The first position, and the one after each move."""
        states = [self.start(game)]
        for text in self.reader.moves(game.number).texts.split():
            states.append(states[-1].copy())
            states[-1].play(text)
        return states

    def discrepancy(self, game: StoredGame) -> str | None:
        """How a stored game departs from the rules, if it does."""
        state = self.start(game)
        sides = state.game.sides
        forfeits = self.reader.forfeits(game.number)
        forfeited = {forfeit.seat: forfeit.ply for forfeit in forfeits}
        kinds = {forfeit.seat: forfeit.kind for forfeit in forfeits}
        try:
            moves = self.reader.moves(game.number)
            plies = unpack(moves)
        except (ArenaError, ValueError, KeyError, struct.error):
            return "its moves are missing or damaged"
        for number, ply in enumerate(plies):
            out = {seat: when for seat, when in forfeited.items() if when <= number}
            if decided_by_forfeit(sides, out):
                return f"ply {number} comes after the forfeit that ended the game"
            if state.outcome is None and ply.seat != state.to_move:
                return f"ply {number} is credited to seat {ply.seat}, who was not to move"
            if ply.source != "opening" and (ply.source == "standin") != (ply.seat in out):
                return f"ply {number} has the wrong source, {ply.source}"
            try:
                state.play(ply.move)
            except ValueError as error:
                return f"ply {number}: {error}"
        if state.outcome is None and not decided_by_forfeit(sides, forfeited):
            return "it stops before the game's end"
        seats, stored, ruled = game.seats, game.outcome(), adjudicate(state, forfeited)
        if stored != ruled:
            return f"the store has {stored}, but the rules give {ruled}"
        if {s.seat: s.forfeit for s in seats if s.forfeit} != kinds:
            return "its forfeits do not match their evidence"
        trace = trace_of(game.key, game.names(), moves.texts, kinds.values())
        if (trace, len(plies), sides) != (game.fingerprint, game.plies, [s.side for s in seats]):
            return "its engines, sides or moves are not those that were recorded"
        return None


def verify(reader: Reader) -> Iterator[str]:
    """Everything that is wrong with a store."""
    if reader.lacks_log:
        yield MISSING_LOG
    for (finding,) in reader.db.execute("PRAGMA integrity_check").fetchall():
        if finding != "ok":
            yield f"the file is damaged: {finding}"
    replayer, seen = Replayer(reader), 0
    # Rules that are another library's may have changed since.
    since = {
        label: f"; it was played with other rules {spec.code} than these ({now})"
        for label, spec in reader.manifest.labels.items()
        if (now := game_version(spec.game)) and now not in (spec.code or "")
    }
    for game in reader.games():
        seen += 1
        problem = replayer.discrepancy(game)
        if problem:
            yield f"game {reader.game_id(game.number)}: {problem}{since.get(game.label, '')}"
    if seen != reader.count():
        yield f"{reader.count() - seen} games have lost their seats or their table"
