"""Why a move is illegal, in words."""

from typing import TYPE_CHECKING

from arena.games.hexagonos.moves import (
    DECLINE,
    FIRST_PLACEMENT,
    PASS,
    SKIPPING,
    STEALING,
    face_of,
    is_steal,
    place_of,
)
from arena.games.hexagonos.table import EMPTY, Table
from arena.games.hexagonos.tiles import STEAL, field_of
from arena.rules.grid import DIRECTIONS

if TYPE_CHECKING:
    from arena.games.hexagonos.state import HexagonosState


def why_illegal(state: "HexagonosState", move: int) -> str:
    if state.phase == SKIPPING:
        return "another seat must be named to lose a turn: " + " or ".join(state.legal_moves())
    stealing = state.phase == STEALING
    if stealing and not is_steal(move):
        return "the choice is between steal:TILE@q,r and decline"
    if not stealing and (move == DECLINE or is_steal(move)):
        return "no points are on offer to steal"
    if move == PASS:
        return "a tile in the hand fits"
    if move < FIRST_PLACEMENT:
        return "a seat is named only right after a /skip tile, and only with skip_choice"
    face = face_of(move)
    if face // 6 not in state.hands[state.to_move]:
        return "that tile is not in the hand"
    if stealing and state.rules.tiles.powers[face // 6] != STEAL:
        return "only a /steal tile can steal"
    return _why_misfit(state.table, place_of(move), face)


def _why_misfit(table: Table, place: int, face: int) -> str:
    cell = table.cells.get(place, EMPTY)
    if cell != EMPTY and table.tops[cell] != EMPTY and not table.stacking:
        return "the place is taken"
    if cell == EMPTY or not table.touching[cell]:
        return "the tile would have no neighbour"
    clashes = table.tiles.colours[face] & table.banned[cell]
    sides = [DIRECTIONS[side] for side in range(6) if field_of(clashes, side)]
    return f"the colours differ towards {', '.join(sides)}"
