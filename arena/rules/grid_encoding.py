"""What the encodings of the grid games share. `starts` is that of a `GridPlanes`."""

from librt.vecs import vec
from mypy_extensions import i64, u8

from arena.rules.cells import Pool
from arena.rules.encoding import seats_after
from arena.rules.game import State


def fill_plane(starts: vec[i64], out: vec[float], at: i64, value: float) -> None:
    """Give every cell the same value in one plane. `at` includes the plane's number."""
    if value > 0.0:
        for start in starts:
            out[at + start] = value


def mark_members(pool: Pool, out: vec[u8], at: i64) -> None:
    items = pool.items
    for place in range(pool.count):
        out[at + items[place]] = 1


def turn_value(state: State, seat: i64) -> float:
    """1 if `seat` is to move, and one part in `players` less for each seat further on."""
    players = state.game.players
    return 1.0 - float(seats_after(seat, state.to_move, players)) / float(players)
