"""The way to the instant win: ring a cell with the six colours of a tile that one holds."""

from typing import TYPE_CHECKING, Final

from librt.vecs import vec
from mypy_extensions import i64

from arena.games.hexagonos.moves import placement
from arena.games.hexagonos.table import EMPTY, Table
from arena.games.hexagonos.tiles import FIELD, field_of

if TYPE_CHECKING:
    from arena.games.hexagonos.state import HexagonosState

# The rough chance of filling a gap in the ring before a rival does, by the tiles that it touches.
_FILL_CHANCE: Final = vec[float]([0.4, 0.45, 0.35, 0.15, 0.06, 0.03, 0.0])
_MIN_NEIGHBOURS: Final = 2


def ring_chance(table: Table, hole: i64, face: i64) -> float:
    """The chance that a face, which fits the hole so far, comes to win there."""
    if table.tiles.wild[face // 6] or table.touches_wild(hole):
        return 0.0
    chance = 1.0
    for side in range(i64(6)):
        if not field_of(table.touching[hole], side):
            gap = table.neighbour(hole, side)
            if gap == EMPTY:
                chance *= _FILL_CHANCE[0]
            elif _repeats_colour(table.banned[gap], field_of(table.tiles.colours[face], side)):
                return 0.0
            else:
                chance *= _FILL_CHANCE[table.neighbour_count(gap)]
    return chance


def _repeats_colour(banned: i64, colour: i64) -> bool:
    """Whether a tile that shows `colour` to the hole would need some colour on two sides."""
    needed = colour
    for side in range(i64(6)):
        others = field_of(banned, side)
        if others:
            if needed & (FIELD - others):
                return True
            needed |= FIELD - others
    return False


def best_ring_chance(state: "HexagonosState", seat: i64) -> float:
    table, faces = state.table, state.faces_held(seat, False)
    best = 0.0
    for hole in table.open:
        if table.neighbour_count(hole) > _MIN_NEIGHBOURS:
            for face in faces:
                if table.fits(hole, face):
                    best = max(best, ring_chance(table, hole, face))
    return best


def ring_moves(state: "HexagonosState") -> dict[int, float]:
    """The mover's placements that add to a ring, each with the ring's chance afterwards."""
    table, faces = state.table, state.faces_held(state.to_move, False)
    chances: dict[int, float] = {}
    for hole in table.open:
        if table.neighbour_count(hole) >= _MIN_NEIGHBOURS:
            for face in faces:
                if table.fits(hole, face):
                    _add_gap_fillers(table, hole, face, faces, chances)
    return chances


def _add_gap_fillers(
    table: Table, hole: i64, kept: i64, faces: vec[i64], chances: dict[int, float]
) -> None:
    chance, colours = ring_chance(table, hole, kept), table.tiles.colours
    if not chance:
        return
    for side in range(i64(6)):
        gap = table.neighbour(hole, side)
        if gap == EMPTY or table.tops[gap] != EMPTY:
            continue
        for face in faces:
            matches = field_of(colours[face], (side + 3) % 6) == field_of(colours[kept], side)
            if matches and face // 6 != kept // 6 and table.fits(gap, face):
                move = placement(table.places[gap], face, False)
                after = chance / _FILL_CHANCE[table.neighbour_count(gap)]
                chances[move] = max(after, chances.get(move, 0.0))
