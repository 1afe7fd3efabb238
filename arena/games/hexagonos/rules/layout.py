"""The tiles on the table, which has no edge.

A *cell* is the index of a place that holds a tile or touches one. Each cell stores the colours and
dots that its neighbours turn towards it, in words like those of a face (see `tiles`). One bitwise
test then says whether a tile fits there, and one sum gives its points.
"""

from typing import Final

from librt.vecs import append, remove, vec
from mypy_extensions import i64

from arena.games.hexagonos.rules.moves import PLACE_STEPS
from arena.games.hexagonos.rules.tiles import (
    ALL_SIDES,
    FIELD,
    TileSet,
    field_of,
    field_sum,
    with_field,
)
from arena.rules.grid import DIRECTIONS

EMPTY: Final = -1


class Layout:
    def __init__(self, tiles: TileSet, stacking: bool) -> None:
        self.tiles = tiles
        self.stacking = stacking
        self.cells: dict[int, int] = {}  # each place's cell
        self.places = vec[i64]()  # this and the next four are indexed by cell
        self.tops = vec[i64]()  # the face that shows, or EMPTY
        self.touching = vec[i64]()  # a full field for each side with a neighbour
        self.banned = vec[i64]()  # the colours that each side may not have
        self.dots = vec[i64]()  # the neighbours' dots
        self.open = vec[i64]()  # the cells that may take a tile, in reading order
        self.covered: list[tuple[int, int]] = []  # place and face, lower tiles first

    def copy(self) -> "Layout":
        twin = Layout(self.tiles, self.stacking)
        twin.cells = self.cells.copy()
        twin.places = self.places[:]
        twin.tops = self.tops[:]
        twin.touching = self.touching[:]
        twin.banned = self.banned[:]
        twin.dots = self.dots[:]
        twin.open = self.open[:]
        twin.covered = self.covered.copy()
        return twin

    def fits(self, cell: i64, face: i64) -> bool:
        return self.tiles.colours[face] & self.banned[cell] == 0

    def points(self, cell: i64, face: i64) -> i64:
        return field_sum((self.tiles.dots[face] & self.touching[cell]) + self.dots[cell])

    def why_misfit(self, place: int, face: int) -> str:
        """Why a face cannot be laid on a place."""
        cell = self.cells.get(place, EMPTY)
        if cell != EMPTY and self.tops[cell] != EMPTY and not self.stacking:
            return "the place is taken"
        if cell == EMPTY or not self.touching[cell]:
            return "the tile would have no neighbour"
        clashes = self.tiles.colours[face] & self.banned[cell]
        sides = [DIRECTIONS[side] for side in range(6) if field_of(clashes, side)]
        return f"the colours differ towards {', '.join(sides)}"

    def neighbour(self, cell: i64, side: i64) -> i64:
        """The cell on that side, or EMPTY if it neither holds a tile nor touches one."""
        return self.cells.get(self.places[cell] + PLACE_STEPS[side], EMPTY)

    def touches_wild(self, cell: i64) -> bool:
        for side in range(i64(6)):
            if field_of(self.touching[cell], side):
                top = self.tops[self.neighbour(cell, side)]
                if self.tiles.wild[top // 6]:
                    return True
        return False

    def wins(self, cell: i64, face: i64) -> bool:
        """Whether a face that fits would match six sides, with no wild among the seven tiles."""
        if self.touching[cell] != ALL_SIDES:
            return False
        return not self.tiles.wild[face // 6] and not self.touches_wild(cell)

    def lay(self, place: i64, face: i64) -> None:
        cell = self._cell_at(place)
        if self.tops[cell] != EMPTY:
            self.covered.append((place, self.tops[cell]))
        elif self.touching[cell] and not self.stacking:
            self.open = remove(self.open, cell)
        self.tops[cell] = face
        colours, dots = self.tiles.colours[face], self.tiles.dots[face]
        for side in range(i64(6)):
            near, facing = self._cell_at(place + PLACE_STEPS[side]), (side + 3) % 6
            if not self.touching[near] and (self.stacking or self.tops[near] == EMPTY):
                self._open_cell(near)
            colour = field_of(colours, side)
            others = FIELD - colour if colour else 0
            self.touching[near] = with_field(self.touching[near], facing, FIELD)
            self.banned[near] = with_field(self.banned[near], facing, others)
            self.dots[near] = with_field(self.dots[near], facing, field_of(dots, side))

    def faces_laid(self) -> list[int]:
        """Every face on the table, covered or not."""
        faces: list[int] = [top for top in self.tops if top != EMPTY]
        return faces + [face for _, face in self.covered]

    def _cell_at(self, place: i64) -> i64:
        cell: i64 = self.cells.get(place, EMPTY)
        if cell == EMPTY:
            cell = len(self.places)
            self.cells[place] = cell
            self.places = append(self.places, place)
            self.tops = append(self.tops, EMPTY)
            self.touching = append(self.touching, 0)
            self.banned = append(self.banned, 0)
            self.dots = append(self.dots, 0)
        return cell

    def _open_cell(self, cell: i64) -> None:
        cells, places = append(self.open, cell), self.places
        slot, place = len(cells) - 1, places[cell]
        while slot > 0:
            before = cells[slot - 1]
            if places[before] < place:
                break
            cells[slot] = before
            slot -= 1
        cells[slot] = cell
        self.open = cells
