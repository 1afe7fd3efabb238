"""The rows of `arena list`: each game in brief, with how far a bot's own score fell."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from arena.games.registry import NO_REASON
from arena.protocol.info import parse_info
from arena.results.reader import Reader, StoredGame
from arena.results.replay import unpack
from arena.results.search import GameFilter, find_games

_MATE = 100_000  # beyond any score in centipawns


class ListedGame(NamedTuple):
    game_id: str
    name: str
    label: str
    seats: str
    ranks: str
    plies: int
    end: str
    swing: float | None
    swing_ply: int | None  # of the move before the fall


def own_score(info: str) -> float | None:
    fields = parse_info(info)
    mate, score = fields.get("mate"), fields.get("score")
    if isinstance(mate, int):
        return _MATE if mate > 0 else -_MATE
    return score if isinstance(score, float) else None


def _swing(reader: Reader, game: StoredGame, seats: list[int]) -> tuple[float | None, int | None]:
    """The largest fall in a seat's score from one of its moves to its next."""
    moves = reader.moves(game.number)
    plies, falls = unpack(moves) if moves.infos else [], []
    for seat in seats:
        said = [(n, own_score(ply.info)) for n, ply in enumerate(plies) if ply.seat == seat]
        scores = [(number, score) for number, score in said if score is not None]
        falls += [
            (high - low, n) for (n, high), (_, low) in itertools.pairwise(scores) if low < high
        ]
    return max(falls, default=(None, None))


def listed_games(reader: Reader, wanted: GameFilter) -> Iterator[ListedGame]:
    """The swing is that of the filter's engine, or else of any seat."""
    own = {engine.name for engine in reader.manifest.versions(wanted.engine or "")}
    for game in find_games(reader, wanted):
        seats = [seat for seat in game.seats if not own or seat.engine in own]
        kinds = [f"{seat.engine}: {seat.forfeit}" for seat in game.seats if seat.forfeit]
        yield ListedGame(
            reader.game_id(game.number),
            reader.game_name(game),
            game.label,
            ", ".join(game.names()),
            "-".join(str(seat.rank) for seat in game.seats),
            game.plies,
            ", ".join(kinds) or ("" if game.reason == NO_REASON else game.reason),
            *_swing(reader, game, [seat.seat for seat in seats]),
        )
