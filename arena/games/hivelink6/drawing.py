"""HiveLink6 as text and as a picture."""

from functools import cache, lru_cache

from arena.games.hivelink6 import guidance
from arena.games.hivelink6.rules.board import EMPTY, LINK, NO_SHAPE, WALLED
from arena.games.hivelink6.rules.cards import (
    ANY,
    BOMB,
    BY_NAME,
    NAMES,
    RANKED,
    WALL,
    names_of,
    suit_of,
)
from arena.games.hivelink6.rules.game import HiveLinkState
from arena.games.hivelink6.rules.moves import (
    BLOCK,
    COMBINE,
    DISCARD,
    REMOVE,
    card_of,
    cell_of,
    kind_of,
    partner_of,
)
from arena.games.hivelink6.rules.options import BOARD
from arena.rules.drawing import Drawing, Mode, Step
from arena.rules.grid import DIRECTIONS, Grid
from arena.rules.picture import (
    INK,
    MUTED,
    RULE,
    SEAT_COLOURS,
    SEAT_LETTERS,
    SEAT_SYMBOLS,
    WHITE,
    YELLOW,
    Picture,
    Point,
    centre,
)

# Pale, so that the chips stand out. In the order of the suits.
SUIT_TINTS = ["#f6bcb6", "#fbd9a8", "#faf5b4", "#bfe6cb", "#bcdaf3", "#dcc8ee", WHITE]
BRICK = "#4b5160"
CELL_WIDTH = 7  # characters
CARD_PITCH = 1.75

GRID = Grid(BOARD)
CENTRES = [centre(q, r) for q, r in GRID.places]
CAPTION = (CENTRES[GRID.size // 2][0], CENTRES[-1][1] + 1.7)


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
        game, labels = state.hivelink, state.hivelink.labels
        picture.paste(_empty_board(tuple(labels)))
        if state.winning_shape != NO_SHAPE:
            _draw_win(picture, state)
        picture.shapes += [
            _piece_shape(cell, owner, labels[cell])
            for cell, owner in enumerate(state.board.owners)
            if owner != EMPTY
        ]
        if last >= 0 and kind_of(last) != DISCARD:
            picture.mark(CENTRES[cell_of(last)])
        x, y = CAPTION
        picture.text((x, y), f"{_status(state)}, {_spent(state)}", 0.5, MUTED)
        if last >= 0:
            # The discarded card lies face down, so it is not named.
            text = "discard" if kind_of(last) == DISCARD else game.text(last)
            picture.text((x, y + 0.8), f"last move: {text}", 0.5)

    def draw_hand(self, state: HiveLinkState, picture: Picture, seat: int) -> None:
        for place, card in enumerate(state.deck.hands[seat]):
            picture.paste(_card(place, card))

    def goal(self, state: HiveLinkState) -> str:
        game = state.hivelink
        whose = "your chips" if game.side_count() == game.players else "your team's chips"
        if game.legality.matching.exact:
            fit = "its own label or the w label of its rank"
        else:
            fit = "a cell of its colour or its rank"
        return (
            f"Get six of {whose} in a straight line, or in a ring round one cell, before the game "
            f"is drawn after {_turns(game.max_turns)}. A coloured card puts a chip on {fit}."
        )

    def ending(self, state: HiveLinkState, names: list[str]) -> str:
        if state.outcome is None:
            return ""
        if state.winning_shape == NO_SHAPE:
            return f"Nobody made a line or a ring in {_turns(state.turns)}, so the game is drawn."
        *partners, final = [name for name, rank in zip(names, state.outcome.ranks) if rank == 1]
        who = f"{', '.join(partners)} and {final}" if partners else final
        cells = _winning_cells(state)
        if state.outcome.reason == "ring":
            inside = GRID.neighbours[6 * cells[0] + DIRECTIONS.index("w")]
            return f"{who} won with a ring of six chips round {GRID.names[inside]}."
        ends = f"{GRID.names[cells[0]]} to {GRID.names[cells[-1]]}"
        return f"{who} won with a line of six chips from {ends}."

    def steps(self, state: HiveLinkState, move: int) -> list[Step]:
        game, hand = state.hivelink, state.deck.hands[state.to_move]
        kind, cell = kind_of(move), cell_of(move)
        cards = [card_of(move), partner_of(move)] if kind == COMBINE else [card_of(move)]
        picks = [_pick(hand.index(card), f"the card {NAMES[card]}", card) for card in cards]
        if kind == DISCARD:
            return [*picks, Step("button", "Discard it")]
        owner = EMPTY if kind == REMOVE else WALLED if kind == BLOCK else game.sides[state.to_move]
        target = _target(cell, owner, game.labels[cell])
        if kind == COMBINE:
            return [Step("button", "Play two cards"), *picks, target]
        return [*picks, target]

    def modes(self) -> list[Mode]:
        return guidance.MODES

    def prompt(self, state: HiveLinkState, made: list[Step]) -> str:
        return guidance.prompt(state, made)

    def refusal(self, state: HiveLinkState, made: list[Step], spot: Step) -> str:
        return guidance.refusal(state, made, spot) or super().refusal(state, made, spot)

    def twins(self, state: HiveLinkState) -> list[Step]:
        hand = state.deck.hands[state.to_move]
        return [
            _pick(place, f"the card {NAMES[card]}", card)
            for place, card in enumerate(hand)
            if place != hand.index(card)
        ]

    def attempts(self, state: HiveLinkState) -> list[tuple[Step, str]]:
        if state.outcome is not None:
            return []
        game = state.hivelink
        reached = {cell_of(move) for move in state.legal() if kind_of(move) != DISCARD}
        found = []
        for cell, (owner, label) in enumerate(zip(state.board.owners, game.labels)):
            if cell in reached:
                continue
            name = GRID.names[cell]
            if owner == EMPTY:
                reason = f"none of your cards fits {name}, which shows {label}"
            elif game.legality.removable(owner):
                piece = "wall" if owner == WALLED else "chip"
                reason = f"{name} has a {piece}, and you hold no card that removes it"
            else:
                reason = f"{name} has a wall, and walls cannot be removed"
            found.append((_spot(cell, label), reason))
        return found


def _turns(count: int) -> str:
    return f"{count} turn{'' if count == 1 else 's'}"


def _winning_cells(state: HiveLinkState) -> list[int]:
    """A line from end to end, or a ring clockwise from the east."""
    first = LINK * state.winning_shape
    return list(state.hivelink.shapes.cells[first : first + LINK])


def _draw_win(picture: Picture, state: HiveLinkState) -> None:
    path = [CENTRES[cell] for cell in _winning_cells(state)]
    for at in path:
        picture.hexagon(at, INK, INK)
    is_ring = state.winning_shape >= state.hivelink.shapes.line_count
    picture.line([*path, path[0]] if is_ring else path, YELLOW, 0.5)


def _pick(place: int, label: str, card: int) -> Step:
    return Step("hand", label, (CARD_PITCH * place, 0.0), 0.85, number=card)


def _spot(cell: int, label: str) -> Step:
    name = f"the cell {GRID.names[cell]}, which shows {label}"
    return Step("table", name, CENTRES[cell], number=cell)


@lru_cache(4096)
def _target(cell: int, owner: int, label: str) -> Step:
    """A cell, with a preview of what the move leaves on it."""
    preview = Picture()
    if owner == EMPTY:
        _draw_cell(preview, cell, label)
    else:
        _draw_piece(preview, CENTRES[cell], owner, label)
    return _spot(cell, label)._replace(preview=preview)


@lru_cache(16)
def _empty_board(labels: tuple[str, ...]) -> Picture:
    board = Picture()
    for cell, label in enumerate(labels):
        _draw_cell(board, cell, label)
    board.include((CAPTION[0], CAPTION[1] + 1.05))
    return board


@lru_cache(4096)
def _piece_shape(cell: int, owner: int, label: str) -> str:
    piece = Picture()
    _draw_piece(piece, CENTRES[cell], owner, label)
    return "".join(piece.shapes)


@cache
def _card(place: int, card: int) -> Picture:
    picture, x = Picture(), CARD_PITCH * place
    if card < RANKED:
        picture.polygon(_box((x, 0), 0.78, 1.05), SUIT_TINTS[suit_of(card)], MUTED)
        picture.text((x, 0), NAMES[card], 0.66)
        return picture
    picture.polygon(_box((x, 0), 0.78, 1.05), BRICK, INK)
    picture.text((x, 0.62), NAMES[card], 0.48, WHITE)
    if card == BOMB:
        picture.circle((x, -0.18), 0.36, INK, WHITE)
        picture.line([(x + 0.2, -0.5), (x + 0.3, -0.74), (x + 0.5, -0.76)], WHITE, 0.08)
    elif card == WALL:
        _draw_bricks(picture, (x, -0.28))
    elif card == ANY:
        picture.text((x, -0.28), "?", 1.1, WHITE)
    return picture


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


def _draw_cell(picture: Picture, cell: int, label: str) -> None:
    x, y = CENTRES[cell]
    picture.hexagon((x, y), SUIT_TINTS[suit_of(BY_NAME[label])])
    picture.text((x, y - 0.14), label, 0.6)
    picture.text((x, y + 0.44), GRID.names[cell], 0.36, MUTED)


def _draw_piece(picture: Picture, at: Point, owner: int, label: str) -> None:
    """A chip or a wall, large enough to cover the words on its cell."""
    x, y = at
    if owner == WALLED:
        picture.hexagon(at, BRICK, WHITE)
        _draw_bricks(picture, at)
    else:
        picture.circle(at, 0.72, SEAT_COLOURS[owner], WHITE, 0.08)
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
