"""Finds games: by who played or lost them, and by how far a bot's own score fell."""

import itertools
from collections.abc import Collection, Iterator
from typing import NamedTuple

from arena.protocol.info import parse_info
from arena.results.reader import Reader, StoredGame
from arena.results.replay import unpack
from arena.results.rows import seat_points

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


def listed_games(
    reader: Reader,
    playing: Collection[str] | None,
    losing: Collection[str] | None,
    label: str | None,
    only_forfeits: bool,
) -> Iterator[ListedGame]:
    """A side has lost if another side, or another engine on a solo deal, did better."""
    points = seat_points(reader)
    for game in reader.games():
        seats = [seat for seat in game.seats if playing is None or seat.engine in playing]
        if not seats or label not in (None, game.label):
            continue
        if losing is not None:
            best, solo = min(seat.rank for seat in game.seats), not any(s.side for s in game.seats)
            seats = [
                seat
                for seat in game.seats
                if seat.engine in losing
                and (seat.forfeit or (points(game)[0] < 0.5 if solo else seat.rank > best))
            ]
        if not seats or (only_forfeits and not any(seat.forfeit for seat in seats)):
            continue
        kinds = [f"{seat.engine}: {seat.forfeit}" for seat in game.seats if seat.forfeit]
        yield ListedGame(
            reader.game_id(game.number),
            reader.game_name(game),
            game.label,
            ", ".join(game.names()),
            "-".join(str(seat.rank) for seat in game.seats),
            game.plies,
            ", ".join(kinds) or game.reason,
            *_swing(reader, game, [seat.seat for seat in seats]),
        )
