"""The table and the hands, as text and as a picture."""

import math
from collections import Counter
from functools import lru_cache

from arena.games.hexagonos.rules.game import HexagonosState
from arena.games.hexagonos.rules.layout import EMPTY
from arena.games.hexagonos.rules.moves import (
    FIRST_PLACEMENT,
    PLACING_AGAIN,
    SKIPPING,
    STEALING,
    coordinates,
    place_of,
)
from arena.games.hexagonos.rules.tiles import COLOURS, WILD
from arena.rules.drawing import Drawing
from arena.rules.picture import (
    BLUE,
    GREEN,
    INK,
    MUTED,
    ORANGE,
    PAPER,
    PURPLE,
    RED,
    WHITE,
    YELLOW,
    Picture,
    Point,
    centre,
    corners,
)

_FILLS = dict(zip(COLOURS, [RED, ORANGE, YELLOW, GREEN, BLUE, PURPLE]))
_DARK_FILLS = "rgb"
_BADGES = {"/two": "+1", "/reverse": "⇄", "/double": "x2", "/skip": "Ø", "/steal": "$"}
_MARKS = {"": "", "/two": "T", "/reverse": "R", "/double": "D", "/skip": "S", "/steal": "$"}
_TILE_SIZE = 0.92  # the gap tells tiles apart where their colours meet
_HAND_ROW = 3
_LEGEND = (
    "Places are q,r; q rises to the right. Type a tile's sides clockwise from its right one.\n"
    "* wild   T /two   R /reverse   D /double   S /skip   $ /steal"
)


class HexagonosDrawing(Drawing[HexagonosState]):
    def diagram(self, state: HexagonosState, seat: int | None) -> str:
        if seat is not None:
            state = state.as_seen_by(seat)
        game = state.hexagonos
        lines = [*_table_lines(state), _LEGEND]
        if game.stacking:
            lines.append("^ lies on another tile")
        lines.append(_table_status(state))
        for other, hand in enumerate(state.hands):
            shown = seat in (None, other) or game.open_hands
            held = " ".join(game.tiles.names(hand)) if shown and hand else f"{len(hand)} in hand"
            score = f"{state.totals[other]} points"
            lines.append(f"seat {other}: {score}, {_seat_status(state, other)}; {held}")
        if state.outcome is None:
            lines.append(_prompt(state))
        return "\n".join(lines)

    def draw(self, state: HexagonosState, picture: Picture, last: int) -> None:
        layout = state.layout
        beneath = Counter(place for place, _ in layout.covered)
        for place, cell in layout.cells.items():
            if layout.tops[cell] == EMPTY:
                q, r = coordinates(place)
                picture.hexagon(centre(q, r), PAPER, WHITE)
                picture.text(centre(q, r), f"{q},{r}", 0.4, MUTED)
        for place, cell in layout.cells.items():
            if layout.tops[cell] != EMPTY:
                _draw_tile(
                    picture, centre(*coordinates(place)), layout.tiles.texts[layout.tops[cell]]
                )
        if last >= FIRST_PLACEMENT:
            picture.hexagon(centre(*coordinates(place_of(last))), "", INK, 1.02, 0.22)
        for place, count in beneath.items():
            x, y = centre(*coordinates(place))
            picture.circle((x, y - 0.76), 0.19, INK, WHITE, 0.03)
            picture.text((x, y - 0.76), str(count + 1), 0.27, WHITE)
        middle = (picture.left + picture.right) / 2
        picture.text((middle, picture.bottom + 0.5), _table_status(state), 0.45, MUTED)

    def draw_hand(self, state: HexagonosState, picture: Picture, seat: int) -> None:
        game = state.hexagonos
        per_row = _HAND_ROW if game.hand_size <= 2 * _HAND_ROW else 5
        for slot, tile in enumerate(game.tiles.names(state.hands[seat])):
            _draw_tile(picture, (1.9 * (slot % per_row), 2.1 * (slot // per_row)), tile)
        # The frame is that of a full hand, so that tiles keep their size as it empties.
        right, bottom = 1.9 * (per_row - 1), 2.1 * int((game.hand_size - 1) // per_row)
        picture.include((0, 0), 1.0)
        picture.include((right, bottom), 1.0)
        picture.text((right / 2, bottom + 1.35), _seat_status(state, seat), 0.36, MUTED)


def _table_status(state: HexagonosState) -> str:
    order = "rising" if state.direction > 0 else "falling"
    pile = f"{len(state.pile)} in the pile"
    return f"{pile}, seats play in {order} order" if state.hexagonos.players > 2 else pile


def _seat_status(state: HexagonosState, seat: int) -> str:
    limit, to_lose = state.hexagonos.turn_limit, state.turns_to_lose[seat]
    taken = f"turns: {state.turns_taken[seat]}" + (f" of {limit}" if limit else "")
    return f"{taken}, {to_lose} to lose" if to_lose else taken


def _prompt(state: HexagonosState) -> str:
    mover, points = f"seat {state.to_move}", f"{state.turn_points} points"
    if state.phase == STEALING:
        return f"{mover} may steal {points} from seat {state.last_mover}, or decline"
    if state.phase == SKIPPING:
        return f"{mover} names who loses a turn, with {points} this turn"
    if state.phase == PLACING_AGAIN:
        return f"{mover} places again, with {points} this turn"
    return f"{mover} places a tile"


def _table_lines(state: HexagonosState) -> list[str]:
    """A tile is three lines of nine characters, and shares its bars with the tiles beside it."""
    layout = state.layout
    spots = {coordinates(place): cell for place, cell in layout.cells.items()}
    stacked = {place for place, _ in layout.covered}
    left, top = min(2 * q + r for q, r in spots), min(r for _, r in spots)
    lines = [""] * 3 * (max(r for _, r in spots) - top + 1)
    for (q, r), cell in sorted(spots.items()):
        if layout.tops[cell] == EMPTY:
            block = ["", f"{q},{r}".center(9), ""]
        else:
            block = _tile_block(
                layout.tiles.texts[layout.tops[cell]], layout.places[cell] in stacked
            )
        for row, text in enumerate(block, 3 * (r - top)):
            line = lines[row].ljust(4 * (2 * q + r - left) + len(text) - len(text.lstrip()))
            shared_bar = line.endswith("|") and text.startswith("|")
            lines[row] = (line + text.strip()[shared_bar:]).rstrip()
    return lines[1:-1]


def _tile_block(tile: str, stacked: bool) -> list[str]:
    e, se, sw, w, nw, ne = (tile[start : start + 2] for start in range(0, 12, 2))
    mark = "^" * stacked + _MARKS[tile[12:]]
    return [f" /{nw} {ne}\\", f"|{w}{mark:^3}{e}|", f" \\{sw} {se}/"]


def _draw_tile(picture: Picture, at: Point, tile: str) -> None:
    picture.shapes.extend(_tile_shapes(at, tile))
    picture.include(at, 1.0)


@lru_cache(maxsize=1024)
def _tile_shapes(at: Point, tile: str) -> tuple[str, ...]:
    """Remembered, since a replay draws the same tile in the same place after every move."""
    picture = Picture()
    for side in range(6):
        _draw_side(picture, at, side, tile[2 * side], int(tile[2 * side + 1]))
    picture.hexagon(at, "", INK, _TILE_SIZE, 0.04)
    if tile[12:]:
        picture.circle(at, 0.25, WHITE, INK, 0.03)
        picture.text(at, _BADGES[tile[12:]], 0.3)
    return tuple(picture.shapes)


def _draw_side(picture: Picture, at: Point, side: int, colour: str, dots: int) -> None:
    cos, sin = math.cos(math.radians(60 * side)), math.sin(math.radians(60 * side))

    def spot(out: float, across: float) -> Point:
        out, across = out * _TILE_SIZE, across * _TILE_SIZE
        return at[0] + out * cos - across * sin, at[1] + out * sin + across * cos

    rim = corners(at, _TILE_SIZE)
    picture.polygon([at, rim[side], rim[(side + 1) % 6]], _FILLS.get(colour, WHITE))
    if colour == WILD:
        for band, fill in enumerate(_FILLS.values()):
            out = 0.52 - 0.05 * band
            picture.line([spot(out, -0.5 * out), spot(out, 0.5 * out)], fill, 0.05)
        picture.circle(spot(0.41, 0), 0.11, WHITE)
    ink = WHITE if colour in _DARK_FILLS else INK
    picture.text(spot(0.41, 0), "★" if colour == WILD else colour.upper(), 0.22, ink)
    rows = [(0.69, dots)] if dots <= 3 else [(0.76, dots - dots // 2), (0.61, dots // 2)]
    for out, count in rows:
        for dot in range(count):
            picture.circle(spot(out, 0.16 * (dot - (count - 1) / 2)), 0.055, ink)
