"""The chances of rings: a seat's own from the tiles in its hand, and its rival's from the table."""

from librt.vecs import vec
from mypy_extensions import i64

from arena.games.hexagonos.rules.layout import EMPTY, Layout
from arena.games.hexagonos.rules.tiles import FIELD, SKIP, TWO, TileSet, field_of, with_field
from arena.games.hexagonos.strategy import neighbour_count, repeats_colour


class Odds:
    """The constants of `expert`."""

    def __init__(self) -> None:
        self.survival: float = 0.6  # of a ring, over one turn of the rival
        self.two_sides: float = 0.8  # of drawing in time a tile that must match on two sides
        self.further_side: float = 0.45  # what each further side leaves of that
        self.second_ring: float = 0.4  # the weight of every ring but the best
        self.own_worth: float = 900.0  # of a sure ring, in points
        self.rival_worth: float = 600.0
        self.rival_gap: float = 0.3  # what each gap leaves of a rival's chance


class Rings:
    def __init__(self, tiles: TileSet, odds: Odds) -> None:
        self.tiles, self.odds = tiles, odds
        self.survival: float = odds.survival
        # Of the ring that is being judged, by side: the colours that a gap may not have, which
        # is 0 where there is a tile, and the face that is planned for the gap.
        self.banned = vec[i64]([0] * 6)
        self.planned = vec[i64]([EMPTY] * 6)
        self.hand = vec[i64]()

    def gains_a_turn(self, kind: i64) -> bool:
        power = self.tiles.powers[kind]
        return power in (TWO, SKIP)

    def own_chance(self, layout: Layout, hand: list[int], turns: float) -> float:
        self.hand = vec[i64]([kind for kind in hand if not self.tiles.wild[kind]])
        best = total = 0.0
        for hole in layout.open:
            count = neighbour_count(layout, hole)
            if count < 2 or float(7 - count) > turns or layout.tops[hole] != EMPTY:
                continue
            chance = 0.0
            for held in range(len(self.hand)):
                for face in range(6 * self.hand[held], 6 * self.hand[held] + 6):
                    if layout.fits(hole, face) and self.begin(layout, hole, face):
                        chance = max(chance, self.survival * self.fill(0, 1 << held))
            best, total = max(best, chance), total + chance
        return min(1.0, best + self.odds.second_ring * (total - best) * (1.0 - best))

    def rival_chance(self, layout: Layout, unseen: list[int]) -> float:
        """A hole that an unseen tile would fit is the likelier to be a plan, the fuller it is."""
        total = 0.0
        for hole in layout.open:
            count = neighbour_count(layout, hole)
            chance = 0.0
            for kind in unseen if count > 2 and layout.tops[hole] == EMPTY else []:
                for face in range(6 * i64(kind), 6 * i64(kind) + 6):
                    if layout.fits(hole, face) and self.begin(layout, hole, face):
                        chance = max(chance, self.drawn_chance())
            total += chance * (self.odds.rival_gap / self.odds.two_sides) ** float(6 - count)
        return min(total, 1.0)

    def begin(self, layout: Layout, hole: i64, face: i64) -> bool:
        """Note what each gap needs for this face to win, and say whether it can at all."""
        for side in range(i64(6)):
            self.banned[side] = 0
            if not field_of(layout.touching[hole], side):
                gap = layout.neighbour(hole, side)
                banned = 0 if gap == EMPTY else layout.banned[gap]
                colour = field_of(self.tiles.colours[face], side)
                if repeats_colour(banned, colour):
                    return False
                self.banned[side] = with_field(banned, (side + 3) % 6, FIELD - colour)
        return not layout.touches_wild(hole)

    def fill(self, side: i64, used: i64) -> float:
        """The best chance, if each gap from this side on gets a held tile or a drawn one."""
        while side < 6 and not self.banned[side]:
            side += 1
        if side == 6:
            return self.drawn_chance()
        best, banned = self.survival * self.fill(side + 1, used), self.needs(side)
        for held in range(len(self.hand)):
            kind = self.hand[held]
            for face in range(6 * kind, 6 * kind + (0 if used >> held & 1 else 6)):
                if not self.tiles.colours[face] & banned:
                    self.planned[side] = face
                    delay = 1.0 if self.gains_a_turn(kind) else self.survival
                    best = max(best, delay * self.fill(side + 1, used | 1 << held))
                    self.planned[side] = EMPTY
        return best

    def needs(self, side: i64) -> i64:
        """The colours that a gap may not have, with the faces planned beside it."""
        banned = self.banned[side]
        for turn in range(i64(1), 6, 4):
            face = self.planned[(side + turn) % 6]
            if face != EMPTY:
                way = (side + 2 * turn) % 6
                colour = field_of(self.tiles.colours[face], (way + 3) % 6)
                banned = with_field(banned, way, FIELD - colour)
        return banned

    def drawn_chance(self) -> float:
        """The chance of drawing tiles for all the gaps that have no face planned."""
        chance = 1.0
        for side in range(i64(6)):
            if not self.banned[side] or self.planned[side] != EMPTY:
                continue
            banned, following = self.needs(side), (side + 1) % 6
            if repeats_colour(banned, 0):
                return 0.0
            sides = i64(self.banned[following] != 0 and self.planned[following] == EMPTY)
            for way in range(i64(6)):
                sides += i64(field_of(banned, way) != 0)
            chance *= self.odds.two_sides
            for _ in range(sides - 2):
                chance *= self.odds.further_side
        return chance
