"""Hex Match as text and as a picture."""

import math
from functools import cache
from itertools import groupby

from arena.games.hexmatch import guidance
from arena.games.hexmatch.rules.board import CELLS, EMPTY, GREY, GRID
from arena.games.hexmatch.rules.game import CAROUSEL_SLOTS, CATALYST_POINTS, HexMatchState
from arena.games.hexmatch.rules.moves import NO_CELL, cell_of, cleared_by, tier_of
from arena.games.hexmatch.rules.puzzles import DIAMONDS_MADE, GREYS_CLEARED, NO_GOAL, SCORE
from arena.rules.drawing import Drawing, Mode, Step
from arena.rules.game import TIMEOUT
from arena.rules.outcome import Outcome
from arena.rules.picture import (
    BLUE,
    GREEN,
    INK,
    MUTED,
    ORANGE,
    PURPLE,
    RED,
    RULE,
    WHITE,
    YELLOW,
    Picture,
    Point,
    centre,
)

SLATE, CELL_EDGE, CELL_NAME = "#232b3a", "#3f6680", "#93a0b4"
TIER_COLOURS = [MUTED, RED, BLUE, GREEN, ORANGE, PURPLE, "#cdeeff"]
DIAMOND = [(-0.4, -0.48), (0.4, -0.48), (0.7, -0.1), (0.0, 0.76), (-0.7, -0.1)]

# The centres of the cells, and after them those of the carousel's slots.
SPOTS = [centre(q, r) for q, r in GRID.places]
MIDDLE = SPOTS[CELLS // 2]
SPOTS += [(MIDDLE[0] + 2.0 * (slot - 1), MIDDLE[1] + 8.5) for slot in range(CAROUSEL_SLOTS)]
CATALYST_STEP = Step("hand", "a catalyst", (0.0, 0.0), 0.65)

WHY_OVER = {
    "goal": "The goal was met",
    "full": "The board filled up",
    "tiles": "The tiles ran out",
    "turns": "The turns ran out",
    "timeouts": "The timer ran out on every seat in a row",
}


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
        picture.paste(empty_table())
        picture.shapes += [
            tile_shape(spot, tier) for spot, tier in enumerate(state.board.tiles) if tier != EMPTY
        ]
        picture.shapes += [
            tile_shape(spot, tier) for spot, tier in enumerate(state.carousel, CELLS)
        ]
        if last >= 0:
            picture.hexagon(SPOTS[cell_of(last)], "", YELLOW, 0.97, 0.2)
            if cleared_by(last) != NO_CELL:
                draw_cross(picture, SPOTS[cleared_by(last)])
        x, y = SPOTS[CELLS + 1]
        picture.text((x - 5.0, y), "timeout" if last == TIMEOUT else "carousel", 0.6, MUTED)
        picture.text((x + 5.6, y), reserve_line(state), 0.55, MUTED)
        if state.hexmatch.goal != NO_GOAL:
            picture.text((x, y + 1.7), goal_line(state), 0.65, INK)
        if state.outcome is not None:
            picture.text((x, SPOTS[0][1] - 1.7), why_over(state, state.outcome), 0.65, INK)

    def draw_hand(self, state: HexMatchState, picture: Picture, seat: int) -> None:
        picture.paste(catalyst_rack(state.catalysts[seat]))
        picture.text((6.0, -0.35), f"{state.scores()[seat]} points", 0.65)
        picture.text((6.0, 0.4), record_line(state, seat), 0.5, MUTED)

    def hands_are_open(self, state: HexMatchState) -> bool:
        return True

    def goal(self, state: HexMatchState) -> str:
        game = state.hexmatch
        bonus = f"each catalyst that you keep adds {CATALYST_POINTS}"
        if game.goal == NO_GOAL:
            aim = f"Have the most points when the board is full or the tiles run out; {bonus}."
        elif game.goal == SCORE:
            aim = (
                f"Have {counted(game.amount, 'point')} or more after all {game.supply} tiles, "
                f"and never fill the board; {bonus}."
            )
        elif game.goal == GREYS_CLEARED:
            aim = (
                f"Remove {counted(game.amount, 'grey tile')} within {game.supply} turns, "
                "by catalysts, rings or matches of 6s beside them."
            )
        else:
            aim = (
                f"{'Make' if game.players == 1 else 'Together, make'} "
                f"{counted(game.amount, 'diamond')} (tier 6) by merging, "
                f"within {counted(game.turn_limit or game.supply, 'turn')}."
            )
        if game.synergy:
            return f"{aim} Three tiles in a line or a triangle merge if two add up to the third."
        return f"{aim} Three or more tiles of one tier in a line or a triangle merge and score."

    def ending(self, state: HexMatchState, names: list[str]) -> str:
        game, outcome = state.hexmatch, state.outcome
        if outcome is None:
            return ""
        if game.goal == NO_GOAL:
            return f"{why_over(state, outcome)}, and {standing(state, outcome, names)}."
        who, won = joined(names), outcome.ranks[0] == 1
        if game.goal == SCORE:
            score = counted(outcome.scores[0], "point")
            if not won and outcome.scores[0] >= game.amount:
                return f"{who} had {score}, enough for the goal, but lost by filling the board."
            result = f"won with {score}, reaching" if won else f"lost with {score}, short of"
            return f"{why_over(state, outcome)}, and {who} {result} the goal of {game.amount}."
        making = game.goal == DIAMONDS_MADE
        thing = "diamond" if making else "grey tile"
        if won:
            return (
                f"{who} won by {'making' if making else 'removing'} "
                f"{counted(state.progress(), thing)} in {counted(state.turn, 'turn')}."
            )
        return (
            f"{why_over(state, outcome)}, and {who} lost with {state.progress()} of "
            f"{counted(game.amount, thing)} {'made' if making else 'removed'}."
        )

    def steps(self, state: HexMatchState, move: int) -> list[Step]:
        """The tile and its cell. A catalyst is picked between them, and its target after them."""
        tier, cell, cleared = tier_of(move), cell_of(move), cleared_by(move)
        take = spot_step(f"the {tier} in the carousel", CELLS + state.slot_of(tier))
        if cleared == NO_CELL:
            return [take, placing(tier, cell)]
        return [take, CATALYST_STEP, placing(tier, cell), clearing(tier, cell, cleared)]

    def modes(self) -> list[Mode]:
        return guidance.modes()

    def prompt(self, state: HexMatchState, made: list[Step]) -> str:
        return guidance.prompt(state, made)

    def refusal(self, state: HexMatchState, made: list[Step], spot: Step) -> str:
        return guidance.refusal(state, made, spot) or super().refusal(state, made, spot)

    def twins(self, state: HexMatchState) -> list[Step]:
        return [
            spot_step(f"the {tier} in the carousel", CELLS + slot)
            for slot, tier in enumerate(state.carousel)
            if slot != state.slot_of(tier)
        ]

    def attempts(self, state: HexMatchState) -> list[tuple[Step, str]]:
        if state.outcome is not None:
            return []
        clearable = {cleared_by(move) for move in state.legal()}
        found = [
            (spot_step(f"the cell {name}", cell), f"{name} is taken")
            for cell, name in enumerate(GRID.names)
            if state.board.tiles[cell] != EMPTY and cell not in clearable
        ]
        if not state.catalysts[state.to_move]:
            found.append((CATALYST_STEP, "you have no catalyst"))
        elif clearable == {NO_CELL}:
            found.append((CATALYST_STEP, "the board has no tile for a catalyst to remove"))
        return found


def counted(number: int, thing: str) -> str:
    return f"{number} {thing}{'' if number == 1 else 's'}"


def joined(names: list[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if names[1:] else names[0]


def why_over(state: HexMatchState, outcome: Outcome) -> str:
    if outcome.reason == "timeouts" and state.hexmatch.players == 1:
        return "The timer ran out"
    return WHY_OVER.get(outcome.reason, "The game ended")


def standing(state: HexMatchState, outcome: Outcome, names: list[str]) -> str:
    """Who won a competitive game, and what put them ahead of the next seat."""
    first, second = sorted(range(len(names)), key=outcome.ranks.__getitem__)[:2]
    winners = [name for name, rank in zip(names, outcome.ranks) if rank == 1]
    score = counted(outcome.scores[first], "point")
    if winners[1:]:
        return f"{joined(winners)} tied for first place on {score} and on every tie-break"
    if outcome.scores[first] > outcome.scores[second]:
        kept = state.points[first] <= state.points[second]
        thanks = f", thanks to {CATALYST_POINTS} for each catalyst kept" if kept else ""
        runner_up = f"{outcome.scores[second]} for {names[second]}"
        return f"{names[first]} won with {score} to {runner_up}{thanks}"
    level = f"{names[first]}, level with {names[second]} on {score}, won"
    for counts, merit in (
        (state.chains, "the longer cascade"),
        (state.diamonds, "more diamonds made"),
        (state.catalysts, "more catalysts kept"),
    ):
        if counts[first] != counts[second]:
            return f"{level} with {merit}, {counts[first]} to {counts[second]}"
    return level


@cache
def empty_table() -> Picture:
    table = Picture()
    table.polygon(outline(MIDDLE, [8.3] * 6, 0), SLATE)
    for at, name in zip(SPOTS, GRID.names):
        table.hexagon(at, "", CELL_EDGE)
        table.text(at, name, 0.45, CELL_NAME)
    for at in SPOTS[CELLS:]:
        table.hexagon(at, SLATE, CELL_EDGE)
    return table


@cache
def tile_shape(spot: int, tier: int) -> str:
    tile = Picture()
    draw_tile(tile, SPOTS[spot], tier)
    return "".join(tile.shapes)


@cache
def catalyst_rack(held: int) -> Picture:
    """One token and a count, so that there is one spot to click."""
    rack, at = Picture(), CATALYST_STEP.at
    rack.circle(at, CATALYST_STEP.radius, YELLOW if held else "", INK if held else RULE)
    rack.text(at, "C", 0.7, INK if held else RULE)
    rack.text((1.4, 0.0), f"x {held}", 0.6, INK if held else MUTED)
    rack.include((10.0, 0.0))
    return rack


def spot_step(label: str, spot: int, preview: Picture | None = None) -> Step:
    return Step("table", label, SPOTS[spot], preview=preview, number=spot)


@cache
def placing(tier: int, cell: int) -> Step:
    preview = Picture()
    draw_tile(preview, SPOTS[cell], tier)
    return spot_step(f"the cell {GRID.names[cell]}", cell, preview)


@cache
def clearing(tier: int, cell: int, cleared: int) -> Step:
    preview = Picture()
    draw_tile(preview, SPOTS[cell], tier)
    draw_cross(preview, SPOTS[cleared])
    return spot_step(f"the tile on {GRID.names[cleared]}", cleared, preview)


def goal_line(state: HexMatchState) -> str:
    game = state.hexmatch
    if game.goal == NO_GOAL:
        return ""
    if game.goal == SCORE:
        return f"goal: {game.amount} points"
    things = "diamonds made" if game.goal == DIAMONDS_MADE else "grey tiles cleared"
    turns = f", turns left: {game.turn_limit - state.turn}" if game.turn_limit else ""
    return f"{things}: {state.progress()} of {game.amount}{turns}"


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
            5: outline(at, [0.62] * 5),
            6: [(at[0] + x, at[1] + y) for x, y in DIAMOND],
        }
        picture.polygon(icons[tier], WHITE, BLUE if tier == 6 else "")
    picture.text(at, str(tier), 0.62)


def draw_cross(picture: Picture, at: Point) -> None:
    """The mark of a catalyst. Its dark edge shows it on a tile of any colour."""
    tips = outline(at, [0.65] * 4, 45)
    for colour, width in ((SLATE, 0.28), (YELLOW, 0.14)):
        picture.line(tips[0::2], colour, width)
        picture.line(tips[1::2], colour, width)
