"""Hex Match as text and as a picture."""

import math
from itertools import groupby

from arena.games.hexmatch.rules.board import CELLS, EMPTY, GREY, GRID
from arena.games.hexmatch.rules.game import CAROUSEL_SLOTS, CATALYSTS, HexMatchState
from arena.games.hexmatch.rules.moves import NO_CELL, cell_of, cleared_by
from arena.games.hexmatch.rules.puzzles import DIAMONDS_MADE, NO_GOAL, SCORE
from arena.rules.drawing import Drawing
from arena.rules.game import TIMEOUT
from arena.rules.picture import (
    BLUE,
    GREEN,
    INK,
    MUTED,
    ORANGE,
    PURPLE,
    RED,
    RULE,
    SKY,
    WHITE,
    YELLOW,
    Picture,
    Point,
    centre,
    corners,
)

SLATE, CELL_EDGE, CELL_NAME = "#232b3a", "#3f6680", "#93a0b4"
TIER_COLOURS = [MUTED, RED, BLUE, GREEN, ORANGE, PURPLE, "#cdeeff"]


class HexMatchDrawing(Drawing[HexMatchState]):
    def diagram(self, state: HexMatchState, seat: int | None) -> str:
        carousel = " ".join(map(str, state.carousel)) or "empty"
        lines = [*board_rows(state), f"carousel: {carousel}   {reserve_line(state)}"]
        for each, score in enumerate(state.scores()):
            catalysts = state.catalysts[each]
            lines.append(
                f"seat {each}: score {score}, catalysts {catalysts}, {record_line(state, each)}"
            )
        lines.append(goal_line(state))
        lines.append("tiles match when one is the sum of two" if state.hexmatch.synergy else "")
        lines.append("" if state.hexmatch.triple_cross else "crossing lines are not tripled")
        return "\n".join(line for line in lines if line)

    def draw(self, state: HexMatchState, picture: Picture, last: int) -> None:
        centres = [centre(q, r) for q, r in GRID.places]
        middle = centres[CELLS // 2]
        picture.polygon(outline(middle, [8.3] * 6, 0), SLATE)
        for cell, at in enumerate(centres):
            picture.hexagon(at, "", CELL_EDGE)
            if state.board.tiles[cell] == EMPTY:
                picture.text(at, GRID.names[cell], 0.45, CELL_NAME)
            else:
                draw_tile(picture, at, state.board.tiles[cell])
        if last >= 0:
            picture.hexagon(centres[cell_of(last)], "", YELLOW, 0.97, 0.2)
            if cleared_by(last) != NO_CELL:
                tips = outline(centres[cleared_by(last)], [0.65] * 4, 45)
                picture.line(tips[0::2], YELLOW, 0.12)
                picture.line(tips[1::2], YELLOW, 0.12)
        x, y = middle[0], middle[1] + 8.5
        for slot in range(CAROUSEL_SLOTS):
            at = (x + 2.0 * (slot - 1), y)
            picture.hexagon(at, SLATE, CELL_EDGE)
            if slot < len(state.carousel):
                draw_tile(picture, at, state.carousel[slot])
        picture.text((x - 5.0, y), "timeout" if last == TIMEOUT else "carousel", 0.6, MUTED)
        picture.text((x + 5.6, y), reserve_line(state), 0.55, MUTED)
        if state.hexmatch.goal != NO_GOAL:
            picture.text((x, y + 1.7), goal_line(state), 0.65, INK)

    def draw_hand(self, state: HexMatchState, picture: Picture, seat: int) -> None:
        for token in range(CATALYSTS):
            at = (1.2 * token, 0.0)
            held = token < state.catalysts[seat]
            picture.circle(at, 0.5, YELLOW if held else "", INK if held else RULE)
            if held:
                picture.text(at, "C", 0.6)
        picture.include((10.0, 0.0))
        picture.text((6.0, -0.35), f"{state.scores()[seat]} points", 0.65)
        picture.text((6.0, 0.4), record_line(state, seat), 0.5, MUTED)


def goal_line(state: HexMatchState) -> str:
    game = state.hexmatch
    if game.goal == NO_GOAL:
        return ""
    if game.goal == SCORE:
        return f"goal: {game.amount} points"
    counted = "diamonds made" if game.goal == DIAMONDS_MADE else "grey tiles cleared"
    turns = f", turns left: {game.turn_limit - state.turn}" if game.turn_limit else ""
    return f"{counted}: {state.progress()} of {game.amount}{turns}"


def reserve_line(state: HexMatchState) -> str:
    if state.hexmatch.hidden or not state.reserve:
        return f"reserve: {state.reserve}"
    return "then: " + " ".join(map(str, state.pile[state.drawn :]))


def record_line(state: HexMatchState, seat: int) -> str:
    return f"best chain {state.chains[seat]}, diamonds {state.diamonds[seat]}"


def board_rows(state: HexMatchState) -> list[str]:
    """An empty cell shows its name. Each row ends with the names of its first and last cell."""
    tiles, rows = state.board.tiles, []
    for _, row in groupby(range(CELLS), key=lambda cell: GRID.places[cell][1]):
        cells = list(row)
        marks = [GRID.names[c] if tiles[c] == EMPTY else f"[{tiles[c] or '#'}]" for c in cells]
        text = "".join(f"{mark:^6}" for mark in marks)
        rows.append(f"{text:^54} | {GRID.names[cells[0]]} to {GRID.names[cells[-1]]}")
    return rows


def outline(at: Point, radii: list[float], turn: float = -90.0) -> list[Point]:
    """A polygon with evenly spread corners, each at its own distance from `at`."""
    angles = [math.radians(turn + 360 * corner / len(radii)) for corner in range(len(radii))]
    return [(at[0] + r * math.cos(a), at[1] + r * math.sin(a)) for r, a in zip(radii, angles)]


def draw_tile(picture: Picture, at: Point, tier: int) -> None:
    picture.hexagon(at, TIER_COLOURS[tier], SLATE, 0.93)
    if tier == GREY:
        picture.text(at, "#", 0.9, RULE)
        return
    if tier == 1:
        picture.circle(at, 0.48, WHITE)
    else:
        icons = {
            2: outline(at, [0.74] * 3),
            3: outline(at, [0.6] * 4, 45),
            4: outline(at, [0.76, 0.42] * 5),
            5: outline(at, [0.7, 0.55] * 2),
            6: corners(at, 0.58),
        }
        picture.polygon(icons[tier], WHITE, SKY if tier == 6 else "")
    picture.text(at, str(tier), 0.62)
