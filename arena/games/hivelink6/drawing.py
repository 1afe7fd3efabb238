"""HiveLink6 as text and as a picture."""

from arena.games.hivelink6.rules.board import EMPTY, LINK, NO_SHAPE, WALLED
from arena.games.hivelink6.rules.cards import ANY, BOMB, NAMES, RANKED, WALL, names_of, suit_of
from arena.games.hivelink6.rules.game import HiveLinkState
from arena.games.hivelink6.rules.moves import DISCARD, cell_of, kind_of
from arena.rules.drawing import Drawing
from arena.rules.picture import (
    INK,
    MUTED,
    RULE,
    SEAT_COLOURS,
    SEAT_LETTERS,
    SEAT_SYMBOLS,
    WHITE,
    Picture,
    Point,
    centre,
)

# Pale, so that the chips stand out. In the order of the suits.
SUIT_TINTS = ["#f6bcb6", "#fbd9a8", "#faf5b4", "#bfe6cb", "#bcdaf3", "#dcc8ee", WHITE]
BRICK = "#4b5160"
CELL_WIDTH = 7  # characters


class HiveLinkDrawing(Drawing[HiveLinkState]):
    def diagram(self, state: HiveLinkState, seat: int | None) -> str:
        game, deck = state.hivelink, state.deck
        lines = _board_lines(state)
        lines.append("Each cell's name is above its label. [X] is a chip, and [#] a wall.")
        lines.append(f"{_status(state)}, {_spent(state)}")
        for each, hand in enumerate(deck.hands):
            cards = " ".join(names_of(hand)) if seat in (None, each) else f"{len(hand)} cards"
            lines.append(f"seat {each} [{SEAT_LETTERS[game.sides[each]]}]: {cards}")
        return "\n".join(lines)

    def draw(self, state: HiveLinkState, picture: Picture, last: int) -> None:
        game = state.hivelink
        centres = [centre(q, r) for q, r in game.grid.places]
        for at, label in zip(centres, game.legality.matching.labels):
            picture.hexagon(at, SUIT_TINTS[suit_of(label)])
        if state.winning_shape != NO_SHAPE:
            first = LINK * state.winning_shape
            path = [centres[cell] for cell in game.shapes.cells[first : first + LINK]]
            is_ring = state.winning_shape >= game.shapes.line_count
            picture.line([*path, path[0]] if is_ring else path, INK, 0.4)
        for cell, at in enumerate(centres):
            _draw_cell(
                picture, at, state.board.owners[cell], game.labels[cell], game.grid.names[cell]
            )
        if last >= 0 and kind_of(last) != DISCARD:
            picture.mark(centres[cell_of(last)])
        middle = centres[len(centres) // 2][0]
        below = centres[-1][1] + 1.7
        picture.text((middle, below), f"{_status(state)}, {_spent(state)}", 0.5, MUTED)
        if last >= 0:
            # The discarded card lies face down, so it is not named.
            text = "discard" if kind_of(last) == DISCARD else game.text(last)
            picture.text((middle, below + 0.8), f"last move: {text}", 0.5)
        else:
            picture.include((middle, below + 1.05))

    def draw_hand(self, state: HiveLinkState, picture: Picture, seat: int) -> None:
        for place, card in enumerate(state.deck.hands[seat]):
            x = 1.75 * place
            if card < RANKED:
                picture.polygon(_box((x, 0), 0.78, 1.05), SUIT_TINTS[suit_of(card)], MUTED)
                picture.text((x, 0), NAMES[card], 0.66)
                continue
            picture.polygon(_box((x, 0), 0.78, 1.05), BRICK, INK)
            picture.text((x, 0.62), NAMES[card], 0.48, WHITE)
            if card == BOMB:
                picture.circle((x, -0.18), 0.36, INK, WHITE)
                picture.line([(x + 0.2, -0.5), (x + 0.3, -0.74), (x + 0.5, -0.76)], WHITE, 0.08)
            elif card == WALL:
                _draw_bricks(picture, (x, -0.28))
            elif card == ANY:
                picture.text((x, -0.28), "?", 1.1, WHITE)


def _board_lines(state: HiveLinkState) -> list[str]:
    game = state.hivelink
    left = min(2 * q + r for q, r in game.grid.places)
    rows: dict[int, tuple[str, str]] = {}
    for cell, (q, r) in enumerate(game.grid.places):
        owner, label = state.board.owners[cell], game.labels[cell]
        face = f"({label})" if owner == EMPTY else f"[{(SEAT_LETTERS + '#')[owner]}]{label}"
        indent = (2 * q + r - left) * CELL_WIDTH // 2
        names, faces = rows.get(r, ("", ""))
        rows[r] = f"{names.ljust(indent)} {game.grid.names[cell]}", faces.ljust(indent) + face
    return [line for names, faces in rows.values() for line in (names, faces, "")]


def _status(state: HiveLinkState) -> str:
    return f"turns played {state.turns} of {state.hivelink.max_turns}, pile {len(state.deck.pile)}"


def _spent(state: HiveLinkState) -> str:
    deck = state.deck
    return f"used {sum(map(len, deck.used))}, face down {sum(map(len, deck.discarded))}"


def _draw_cell(picture: Picture, at: Point, owner: int, label: str, name: str) -> None:
    x, y = at
    if owner == EMPTY:
        picture.text((x, y - 0.12), label, 0.62)
        picture.text((x, y + 0.52), name, 0.36, MUTED)
    elif owner == WALLED:
        picture.hexagon(at, BRICK, WHITE)
        _draw_bricks(picture, at)
    else:
        picture.circle(at, 0.7, SEAT_COLOURS[owner], WHITE, 0.08)
        picture.text((x, y - 0.2), SEAT_SYMBOLS[owner], 0.65, WHITE)
        picture.text((x, y + 0.36), label, 0.36, WHITE)


def _draw_bricks(picture: Picture, at: Point) -> None:
    x, y = at
    picture.polygon(_box(at, 0.54, 0.42), BRICK, RULE)
    for height in (-0.14, 0.14):
        picture.line([(x - 0.54, y + height), (x + 0.54, y + height)], RULE, 0.06)
    for across, top in ((0, -0.42), (-0.24, -0.14), (0.24, -0.14), (0, 0.14)):
        picture.line([(x + across, y + top), (x + across, y + top + 0.28)], RULE, 0.06)


def _box(at: Point, half_width: float, half_height: float) -> list[Point]:
    signs = [(-1, -1), (1, -1), (1, 1), (-1, 1)]
    return [(at[0] + across * half_width, at[1] + down * half_height) for across, down in signs]
