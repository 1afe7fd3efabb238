"""The table and the hands, as plain text and as a picture. Both are made from views."""

import math
from typing import Final

from arena.games.trigahex.rules.game import TrigahexState
from arena.games.trigahex.rules.notation import PASS, spot_of, x_of, y_of
from arena.rules.drawing import Drawing
from arena.rules.game import View
from arena.rules.picture import (
    INK,
    MUTED,
    PAPER,
    RULE,
    SEAT_COLOURS,
    SEAT_LETTERS,
    SEAT_SYMBOLS,
    WHITE,
    YELLOW,
    Picture,
    Point,
)

Place = tuple[int, int]

# Paler than the sides' own red, green and blue, so that the centres stand out.
EDGE_COLOURS: Final = {"r": "#f4a68c", "g": "#8fd9b6", "b": "#93c6ee"}
SIDE: Final = 3.2
HEIGHT: Final = SIDE * math.sqrt(3) / 2
CARD_SIZE: Final = 0.95  # of its place, which leaves a gap between neighbours
CENTRE_SIZE: Final = 0.5


class TrigahexDrawing(Drawing[TrigahexState]):
    def diagram(self, state: TrigahexState, seat: int | None) -> str:
        view = state.view(seat or 0)
        lines = _table_lines(state, view)
        lines += [
            "^ v open places, lower-case side: white centre, + covers a card, * locked",
            "Type edges clockwise from the left: ^ left right base, v left base right",
        ]
        for name, pile in view["table"].items():
            if len(pile) > 1:
                lower = ", ".join(
                    f"{_side_letter(entry)} {entry['card']}" for entry in pile[-2::-1]
                )
                lines.append(f"Under {name}: {lower}")
        if view.get("stuck"):
            lines.append(f"Stuck, so never removed or replaced: {' '.join(view['stuck'])}")
        for holder, side in enumerate(state.game.sides):
            cards, actions = view["known_cards"][holder], view["known_actions"][holder]
            if seat in (None, holder):
                own = state.view(holder)
                cards, actions = own["hand"], own["actions"]
            lines.append(
                f"Seat {holder} ({SEAT_LETTERS[side]}): "
                f"hexagons {view['scores'][holder]}/{state.trigahex.target}, "
                f"deck {view['deck_sizes'][side]}, "
                f"hand {_holding(view['hand_sizes'][holder], cards)}, "
                f"actions {_holding(view['action_counts'][holder], actions)}"
            )
        return "\n".join(lines)

    def draw(self, state: TrigahexState, picture: Picture, last: int) -> None:
        view = state.view(0)
        for place in _open_places(state):
            picture.polygon(
                _corners(_middle(place), _points_up(place), CARD_SIZE), PAPER, RULE, 0.03
            )
            picture.text(_middle(place), f"{place[0]},{place[1]}", 0.5, MUTED)
        for name, pile in view["table"].items():
            middle, up = _middle(_place(name)), _points_up(_place(name))
            _draw_card(picture, middle, up, pile[-1]["card"], pile[-1]["side"])
            if len(pile) > 1:
                badge = _toward(middle, 270 if up else 90, 0.42 * HEIGHT)
                picture.circle(badge, 0.28, INK, WHITE, 0.04)
                picture.text(badge, str(len(pile)), 0.42, WHITE)
            if name in view.get("stuck", []):
                badge = _toward(middle, 30 if up else 330, 0.42 * HEIGHT)
                picture.circle(badge, 0.28, WHITE, INK, 0.04)
                picture.text(badge, "!", 0.42)
        hubs = [(_hub(_place(hexagon["at"])), hexagon["side"]) for hexagon in view["won"]]
        for hub, _ in hubs:
            rim = [_toward(hub, 60 * corner, SIDE) for corner in range(6)]
            picture.polygon(rim, "", INK, 0.26)
            picture.polygon(rim, "", YELLOW, 0.16)
        if last > PASS:
            place = x_of(spot_of(last)), y_of(spot_of(last))
            picture.polygon(_corners(_middle(place), _points_up(place), 1.0), "", INK, 0.2)
        for hub, side in hubs:
            picture.circle(hub, 0.55, YELLOW, INK)
            picture.text(hub, SEAT_SYMBOLS[side], 0.8, SEAT_COLOURS[side])

    def draw_hand(self, state: TrigahexState, picture: Picture, seat: int) -> None:
        view, side = state.view(seat), state.game.sides[seat]
        pitch = 0.62 * SIDE
        width = pitch * int(state.trigahex.hand_size - 1) + SIDE
        picture.include((0, 0))
        picture.include((width, 0))
        for index, card in enumerate(view["hand"]):
            up = index % 2 == 0
            _draw_card(picture, (SIDE / 2 + index * pitch, _middle((index, 0))[1]), up, card, side)
        row = HEIGHT + 0.75
        picture.text((1.2, row), f"deck {view['deck_sizes'][side]}", 0.6, MUTED)
        chip = (width - 2.6) / 3
        for index, action in enumerate(sorted(set(view["actions"]))):
            left, count = 2.7 + index * chip, view["actions"].count(action)
            right, top, bottom = left + chip - 0.15, row - 0.45, row + 0.45
            picture.polygon(
                [(left, top), (right, top), (right, bottom), (left, bottom)], PAPER, INK
            )
            picture.text(((left + right) / 2, row), f"{count} {action}", 0.55)


def _place(name: str) -> Place:
    x, y = name.split(",")
    return int(x), int(y)


def _points_up(place: Place) -> bool:
    return sum(place) % 2 == 0


def _open_places(state: TrigahexState) -> list[Place]:
    layout = state.position.layout
    return sorted((x_of(spot), y_of(spot)) for spot in map(layout.spot, layout.open_cells()))


def _side_letter(entry: View) -> str:
    letter: str = SEAT_LETTERS[entry["side"]]
    return letter.lower() if entry["card"].endswith("w") else letter


def _card_text(place: Place, pile: list[View], locked: bool) -> tuple[str, str]:
    """Two lines, with each edge's colour on the side where that edge is."""
    left, second, third = pile[-1]["card"][:3]
    letter = _side_letter(pile[-1])
    mark = "*" if locked else "+" if len(pile) > 1 else " "
    if _points_up(place):
        return f"{left}{letter}{second}{mark}", f"/{third}\\ "
    return f"\\{second}/ ", f"{left}{letter}{third}{mark}"


def _table_lines(state: TrigahexState, view: View) -> list[str]:
    cells = {
        place: (" ^  ", "    ") if _points_up(place) else ("    ", " v  ")
        for place in _open_places(state)
    }
    for name, pile in view["table"].items():
        cells[_place(name)] = _card_text(_place(name), pile, name in view["locked"])
    columns = range(min(x for x, _ in cells), max(x for x, _ in cells) + 1)
    lines = [" y\\x " + "".join(f"{x:>2}".ljust(4) for x in columns)]
    for y in range(min(y for _, y in cells), max(y for _, y in cells) + 1):
        for half, label in enumerate([f"{y:>3}  ", " " * 5]):
            lines.append(label + "".join(cells.get((x, y), ("    ",) * 2)[half] for x in columns))
    return [line.rstrip() for line in lines]


def _holding(size: int, known: list[str]) -> str:
    return " ".join(known + ["?"] * (size - len(known))) or "none"


def _middle(place: Place) -> Point:
    x, y = place
    return x * SIDE / 2, (y + (2 if _points_up(place) else 1) / 3) * HEIGHT


def _hub(hexagon: Place) -> Point:
    return (hexagon[0] + 1) * SIDE / 2, (hexagon[1] + 1) * HEIGHT


def _toward(middle: Point, degrees: float, distance: float) -> Point:
    angle = math.radians(degrees)
    return middle[0] + distance * math.cos(angle), middle[1] + distance * math.sin(angle)


def _corners(middle: Point, up: bool, size: float) -> list[Point]:
    """Clockwise, so that edge `e` runs from corner `e` to corner `e + 1`."""
    first = 150 if up else 90
    return [_toward(middle, first + 120 * corner, size * HEIGHT * 2 / 3) for corner in range(3)]


def _draw_card(picture: Picture, middle: Point, up: bool, card: str, side: int) -> None:
    outer, inner = _corners(middle, up, CARD_SIZE), _corners(middle, up, CENTRE_SIZE)
    for edge, colour in enumerate(card[:3]):
        following = (edge + 1) % 3
        band = [outer[edge], outer[following], inner[following], inner[edge]]
        picture.polygon(band, EDGE_COLOURS[colour], WHITE, 0.03)
        label = _toward(middle, (210 if up else 150) + 120 * edge, 0.245 * HEIGHT)
        picture.text(label, colour.upper(), 0.38)
    white = card.endswith("w")
    picture.polygon(inner, WHITE if white else SEAT_COLOURS[side], INK, 0.04)
    symbol_colour = SEAT_COLOURS[side] if white else WHITE
    picture.text(middle, SEAT_SYMBOLS[side], 0.4 if white else 0.7, symbol_colour)
