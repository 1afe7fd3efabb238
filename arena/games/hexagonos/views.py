"""From a position to what one seat knows of it, and back."""

from typing import TYPE_CHECKING

from librt.vecs import vec
from mypy_extensions import i64

from arena.games.hexagonos.moves import PHASES, STEALING
from arena.games.hexagonos.table import EMPTY
from arena.rules.chance import Rng
from arena.rules.game import View

if TYPE_CHECKING:
    from arena.games.hexagonos.state import HexagonosState


def describe(state: "HexagonosState", seat: int) -> View:
    """The view's keys, from a state that has been through `as_seen_by`."""
    rules, table = state.rules, state.table
    tiles, notation = rules.tiles, rules.notation
    tops: dict[str, str] = {}
    for cell in range(len(table.tops)):
        if table.tops[cell] != EMPTY:
            tops[notation.write_place(table.places[cell])] = tiles.texts[table.tops[cell]]
    view: View = {
        "to_move": state.to_move,
        "phase": PHASES[state.phase],
        "turn_points": state.turn_points,
        "steal_from": state.last_mover if state.phase == STEALING else None,
        "direction": state.direction,
        "turns_taken": list(state.turns_taken),
        "turns_to_lose": list(state.turns_to_lose),
        "passed": [other for other in range(rules.players) if state.passed >> other & 1],
        "pile": len(state.pile),
        "hand_sizes": [len(hand) for hand in state.hands],
        "hand": tiles.names(state.hands[seat]),
        "table": tops,
    }
    if rules.open_hands:
        view["hands"] = [tiles.names(hand) for hand in state.hands]
    if rules.stacking:
        covered: dict[str, list[str]] = {}
        for place, face in table.covered:
            covered.setdefault(notation.write_place(place), []).append(tiles.texts[face])
        view["covered"] = covered
    return view


def rebuild(state: "HexagonosState", view: View, rng: Rng) -> None:
    """Make a blank state agree with the view, and deal the unseen tiles at random."""
    rules = state.rules
    tiles, notation = rules.tiles, rules.notation
    for name, stack in view.get("covered", {}).items():
        for text in stack:
            state.table.lay(notation.read_place(name), tiles.faces[text])
    for name, text in view["table"].items():
        state.table.lay(notation.read_place(name), tiles.faces[text])
    shown: dict[int, list[str]] = (
        dict(enumerate(view["hands"])) if rules.open_hands else {view["seat"]: view["hand"]}
    )
    for seat, texts in shown.items():
        state.hands[seat] = [tiles.kind(text) for text in texts]

    state.pile = _unseen(state)
    rng.shuffle(state.pile)
    for seat, size in enumerate(view["hand_sizes"]):
        state.refill(seat, size)
    state.pile = state.pile[: view["pile"]]  # a solo game leaves most tiles in the box

    state.to_move = view["to_move"]
    state.phase = PHASES.index(view["phase"])
    state.turn_points = view["turn_points"]
    state.last_mover = view["steal_from"] or 0
    state.direction = view["direction"]
    state.totals = list(view["scores"])
    state.turns_taken = vec[i64](view["turns_taken"])
    state.turns_to_lose = vec[i64](view["turns_to_lose"])
    for seat in view["passed"]:
        state.passed |= 1 << seat


def _unseen(state: "HexagonosState") -> list[int]:
    tiles = state.rules.tiles
    seen = vec[i64]([0] * len(tiles.powers))
    for top in state.table.tops:
        if top != EMPTY:
            seen[top // 6] += 1
    for _, face in state.table.covered:
        seen[face // 6] += 1
    for hand in state.hands:
        for kind in hand:
            seen[kind] += 1
    unseen = []
    for kind in tiles.kinds:
        seen[kind] -= 1
        if seen[kind] < 0:
            unseen.append(kind)
    return unseen
