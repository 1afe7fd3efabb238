"""The tables that users see, as streams of rows. Frames and exports are both made from them."""

import functools
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from arena.protocol.info import COUNTS, parse_info
from arena.ratings.deals import Contest
from arena.results.reader import Reader, StoredGame
from arena.results.replay import Replayer, unpack
from arena.results.schema import deal_id
from arena.rules.outcome import side_points

Row = tuple[Any, ...]

_INFO = (*COUNTS, "mate", "score", "pv")


class RowTable(NamedTuple):
    columns: dict[str, str]  # name to dtype; `json` is a nested value
    rows: Callable[[Reader], Iterator[Row]]


def _columns(text: str) -> dict[str, str]:
    return {name: kind or "string" for name, _, kind in (c.partition(":") for c in text.split())}


def _points(reader: Reader) -> Callable[[StoredGame], list[float]]:
    """A function from a game to each seat's points."""

    @functools.lru_cache(256)
    def solo_contest(table: int, index: int) -> Contest:
        deal = reader.deal(table, index)
        assert deal is not None
        return deal.contests[0]

    def points(game: StoredGame) -> list[float]:
        sides = [seat.side for seat in game.seats]
        if any(sides):
            ranks = [seat.rank for seat in game.seats]
            return [side_points(ranks, sides, side) for side in sides]
        contest = solo_contest(game.table, game.deal_index)
        own = next(f for f in contest.finishes if f.engine == game.seats[0].engine)
        return [contest.points(own)] * len(sides)

    return points


def _heading(reader: Reader, game: StoredGame) -> Row:
    game_name = reader.manifest["events"][game.label]["game"]
    deal = deal_id(game.key, reader.conditions[game.label])
    return reader.game_id(game.number), game_name, game.label, game.round, deal


def _games(reader: Reader) -> Iterator[Row]:
    for game in reader.games():
        facts = (game.deal_index, game.rotation, game.plies, game.reason, game.duration_s)
        forfeits = sum(seat.forfeit is not None for seat in game.seats)
        yield *_heading(reader, game), *facts, len(game.seats), forfeits, game.finished


def _seats(reader: Reader) -> Iterator[Row]:
    points = _points(reader)
    for game in reader.games():
        heading, sides = _heading(reader, game), max(seat.side for seat in game.seats) + 1
        for seat, share in zip(game.seats, points(game)):
            yield *heading, *seat[:5], share, *seat[5:], sides, game.fingerprint


def _sides(reader: Reader) -> Iterator[Row]:
    points = _points(reader)
    for game in reader.games():
        heading, sides = _heading(reader, game), max(seat.side for seat in game.seats) + 1
        shares = points(game)
        for side in range(sides):
            team = [seat for seat in game.seats if seat.side == side]
            forfeit = next((seat.forfeit for seat in team if seat.forfeit), None)
            effort = sum(seat.think_s for seat in team), sum(seat.moves for seat in team)
            result = (*team[0][:5], shares[team[0].seat], forfeit)
            yield *heading, *result, *effort, sides, game.fingerprint


def _moves(reader: Reader) -> Iterator[Row]:
    silent = (None,) * (len(_INFO) + 1)
    for game in reader.games():
        game_id = reader.game_id(game.number)
        for number, ply in enumerate(unpack(reader.moves(game.number))):
            said = (*map(parse_info(ply.info).get, _INFO), ply.info) if ply.info else silent
            yield game_id, number, ply.seat, game.seats[ply.seat].engine, *ply[1:5], *said


def _positions(reader: Reader) -> Iterator[Row]:
    replayer, points = Replayer(reader), _points(reader)
    for game in reader.games():
        heading, state, shares = _heading(reader, game)[:3], replayer.start(game), points(game)
        for number, ply in enumerate(unpack(reader.moves(game.number))):
            seat = game.seats[ply.seat]
            choice = (state.view(ply.seat), state.legal_moves(), ply.move, ply.source)
            outcome = (seat.rank, seat.score, shares[ply.seat], game.reason)
            yield *heading, number, ply.seat, seat.engine, *choice, *outcome
            state.play(ply.move)


def _forfeits(reader: Reader) -> Iterator[Row]:
    for number in reader.forfeited_games():
        game = reader.game(number)
        for forfeit in reader.forfeits(number):
            yield reader.game_id(number), game.label, game.seats[forfeit.seat].engine, *forfeit[:8]


_HEADING = "game_id game label round:int64 deal"
_SEAT_COLUMNS = _columns(
    f"{_HEADING} seat:int64 side:int64 engine rank:int64 score:int64 points:float64 "
    "forfeit:forfeit think_s:float64 moves:int64 sides:int64 fingerprint:int64"
)
TABLES = {
    "games": RowTable(
        _columns(
            f"{_HEADING} deal_index:int64 rotation:int64 plies:int64 reason duration_s:float64 "
            "players:int64 forfeits:int64 finished:time"
        ),
        _games,
    ),
    "seats": RowTable(_SEAT_COLUMNS, _seats),
    "sides": RowTable(_SEAT_COLUMNS, _sides),
    "moves": RowTable(
        _columns(
            "game_id ply:int64 seat:int64 engine move source:source think_ms:float64 "
            f"clock_ms:float64 {' '.join(f'info_{key}:Int64' for key in _INFO[:-2])} "
            "info_score:float64 info_pv info"
        ),
        _moves,
    ),
    "positions": RowTable(
        _columns(
            "game_id game label ply:int64 seat:int64 engine view:json legal:json move "
            "source:source rank:int64 score:int64 points:float64 reason"
        ),
        _positions,
    ),
    "forfeits": RowTable(
        _columns(
            "game_id label engine seat:int64 kind:forfeit ply:int64 detail limit_s:float64 "
            "taken_s:float64 traffic stderr"
        ),
        _forfeits,
    ),
}
