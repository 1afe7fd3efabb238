"""The frames that users see, as streams of typed rows. Exports are made from the same rows."""

import functools
from collections.abc import Callable, Iterator
from typing import Annotated, Any, NamedTuple

from arena.protocol.info import parse_info
from arena.ratings.deals import Contest
from arena.results.reader import Reader, Seat, StoredGame
from arena.results.replay import Replayer, unpack
from arena.rules.outcome import seat_points as outcome_points

# A column's dtype follows from its type, or from one of these notes.
ForfeitKind = Annotated[str | None, "forfeit"]
Source = Annotated[str, "source"]
Time = Annotated[float, "time"]
Score = Annotated[float, "score"]  # integers, unless some score of the run needs more
Nested = Annotated[Any, "json"]


class GameRow(NamedTuple):
    game_id: str
    game: str
    label: str
    round: int
    deal: str
    deal_index: int
    rotation: int
    plies: int
    reason: str
    duration_s: float
    players: int
    forfeits: int
    finished: Time
    opening: str | None
    name: str


class SeatRow(NamedTuple):
    game_id: str
    game: str
    label: str
    round: int
    deal: str
    seat: int
    side: int
    engine: str
    rank: int
    score: Score
    points: float
    forfeit: ForfeitKind
    think_s: float
    moves: int
    sides: int
    fingerprint: int
    varied: bool


class MoveRow(NamedTuple):
    game_id: str
    ply: int
    seat: int
    engine: str
    move: str
    source: Source
    think_ms: float
    clock_ms: float | None
    info_depth: int | None = None
    info_seldepth: int | None = None
    info_nodes: int | None = None
    info_nps: int | None = None
    info_time: int | None = None
    info_mate: int | None = None
    info_score: float | None = None
    info_pv: str | None = None
    info: str | None = None
    retries: int = 0


class PositionRow(NamedTuple):
    game_id: str
    game: str
    label: str
    ply: int
    seat: int
    engine: str
    view: Nested
    legal: Nested
    move: str
    source: Source
    rank: int
    score: Score
    points: float
    reason: str


class ForfeitRow(NamedTuple):
    game_id: str
    label: str
    engine: str
    seat: int
    kind: ForfeitKind
    ply: int
    detail: str
    limit_s: float | None
    taken_s: float | None
    traffic: str
    stderr: str
    cpu_s: float | None


def seat_points(reader: Reader) -> Callable[[StoredGame], list[float]]:
    """A function from a game to each seat's points."""

    @functools.lru_cache(256)
    def solo_contest(table: int, index: int) -> Contest:
        deal = reader.deal(table, index)
        assert deal is not None
        return deal.contests[0]

    def points(game: StoredGame) -> list[float]:
        sides = [seat.side for seat in game.seats]
        payoffs = reader.manifest.labels[game.label].payoffs
        if any(sides) or payoffs:
            return outcome_points(game.outcome(), sides, payoffs)
        contest = solo_contest(game.table, game.deal_index)
        own = next(f for f in contest.finishes if f.engine == game.seats[0].engine)
        return [contest.points(own)] * len(sides)

    return points


def game_rows(reader: Reader) -> Iterator[GameRow]:
    for game in reader.games():
        spec = reader.manifest.labels[game.label]
        yield GameRow(
            game_id=reader.game_id(game.number),
            game=spec.game,
            label=game.label,
            round=game.round,
            deal=reader.deal_id(game),
            deal_index=game.deal_index,
            rotation=game.rotation,
            plies=game.plies,
            reason=game.reason,
            duration_s=game.duration_s,
            players=len(game.seats),
            forfeits=sum(seat.forfeit is not None for seat in game.seats),
            finished=game.finished,
            opening=(spec.openings and reader.opening(game.number)) or None,
            name=reader.game_name(game),
        )


def _as_one(team: list[Seat]) -> Seat:
    return team[0]._replace(
        forfeit=next((seat.forfeit for seat in team if seat.forfeit), None),
        think_s=sum(seat.think_s for seat in team),
        moves=sum(seat.moves for seat in team),
    )


def seat_rows(reader: Reader, by_side: bool = False) -> Iterator[SeatRow]:
    points, is_varied = seat_points(reader), functools.cache(reader.is_varied)
    for game in reader.games():
        spec, seats, shares = reader.manifest.labels[game.label], game.seats, points(game)
        game_id, deal, sides = reader.game_id(game.number), reader.deal_id(game), spec.side_count
        luck = int(deal[1:13], 16) if spec.chance else 0
        if by_side and sides < len(seats):
            seats = [_as_one([s for s in seats if s.side == side]) for side in range(sides)]
        for seat in seats:
            yield SeatRow(
                game_id=game_id,
                game=spec.game,
                label=game.label,
                round=game.round,
                deal=deal,
                seat=seat.seat,
                side=seat.side,
                engine=seat.engine,
                rank=seat.rank,
                score=seat.score,
                points=shares[seat.seat],
                forfeit=seat.forfeit,
                think_s=seat.think_s,
                moves=seat.moves,
                sides=sides,
                fingerprint=game.fingerprint ^ luck,
                varied=is_varied(game.table, game.label),
            )


def move_rows(reader: Reader) -> Iterator[MoveRow]:
    for game in reader.games():
        game_id = reader.game_id(game.number)
        for number, ply in enumerate(unpack(reader.moves(game.number))):
            engine = game.seats[ply.seat].engine
            made = (ply.move, ply.source, ply.think_ms, ply.clock_ms)
            row = MoveRow(game_id, number, ply.seat, engine, *made, retries=ply.retries)
            if ply.info:
                said: dict[str, Any] = {f"info_{k}": v for k, v in parse_info(ply.info).items()}
                said.pop("info_string", None)
                row = row._replace(info=ply.info, **said)
            yield row


def position_rows(reader: Reader) -> Iterator[PositionRow]:
    replayer, points = Replayer(reader), seat_points(reader)
    for game in reader.games():
        state, shares = replayer.start(game), points(game)
        for number, ply in enumerate(unpack(reader.moves(game.number))):
            seat = game.seats[ply.seat]
            yield PositionRow(
                game_id=reader.game_id(game.number),
                game=state.game.id,
                label=game.label,
                ply=number,
                seat=ply.seat,
                engine=seat.engine,
                view=state.view(ply.seat),
                legal=state.legal_moves(),
                move=ply.move,
                source=ply.source,
                rank=seat.rank,
                score=seat.score,
                points=shares[ply.seat],
                reason=game.reason,
            )
            state.play(ply.move)


def forfeit_rows(reader: Reader) -> Iterator[ForfeitRow]:
    for number in reader.forfeited_games():
        game = reader.game(number)
        for forfeit in reader.forfeits(number):
            evidence = forfeit._asdict()
            del evidence["at_start"]
            engine = game.seats[forfeit.seat].engine
            yield ForfeitRow(reader.game_id(number), game.label, engine, **evidence)


class FrameSource(NamedTuple):
    row_type: type
    rows: Callable[[Reader], Iterator[tuple[Any, ...]]]
    part_size: int = 20_000  # rows at a time


FRAMES = {
    "games": FrameSource(GameRow, game_rows),
    "seats": FrameSource(SeatRow, seat_rows),
    "sides": FrameSource(SeatRow, functools.partial(seat_rows, by_side=True)),
    "moves": FrameSource(MoveRow, move_rows),
    "positions": FrameSource(PositionRow, position_rows, 1000),
    "forfeits": FrameSource(ForfeitRow, forfeit_rows, 1000),
}
