"""How the built-in bots judge moves and positions. Worths are in points."""

import math
from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from arena.games.hexagonos.holes import best_ring_chance, ring_moves
from arena.games.hexagonos.moves import (
    DECLINE,
    FIRST_PLACEMENT,
    PASS,
    PLACING,
    SKIP_SEAT,
    SKIPPING,
    STEALING,
    face_of,
    place_of,
    placement,
)
from arena.games.hexagonos.tiles import DOUBLE, SKIP, STEAL, TWO
from arena.rules.game import squash
from arena.rules.outcome import Outcome, side_points

if TYPE_CHECKING:
    from arena.games.hexagonos.state import HexagonosState

_WIN: Final = 1e9
_TURN: Final = 21.0  # a typical turn
_EXTRA_TURN: Final = 8.0  # for /two and /skip, which gain as much later, but block the hand
_KEPT_STEAL: Final = 48.0
_KEPT_DOUBLE: Final = 24.0
_KEPT_WILD: Final = 5.0
_PATIENT_TURNS: Final = 6.0  # with fewer turns left, a kept tile loses its worth
_RING: Final = 150.0  # a sure ring, when ranking candidates
_RING_TURNS: Final = 8.0  # with this many turns left, a ring's chance is squared
_SPREAD_PER_TURN: Final = 10.0  # of the lead; it grows with the root of the turns left
_MARGIN_SHARE: Final = 0.25
_SCORING_CANDIDATES: Final = 10
_RING_CANDIDATES: Final = 6


def _turns_left(state: "HexagonosState", seat: i64) -> float:
    """About how many more tiles the seat will lay."""
    rules = state.rules
    players, lost = float(rules.players), float(state.turns_to_lose[seat])
    wait = float((seat - state.to_move) * state.direction % rules.players)
    drawn = (float(len(state.pile)) + (players - 1.0) / 2.0 - wait) / players - lost
    left = float(len(state.hands[seat])) + (max(0.0, drawn) if state.pile else 0.0)
    if rules.turn_limit:
        left = min(left, float(rules.turn_limit - state.turns_taken[seat]) - lost)
    if rules.target:
        needed = float(rules.target) - float(max(state.totals))
        left = min(left, needed / _TURN + 1.0 - wait / players - lost)
    return max(0.0, left)


def _patience(state: "HexagonosState", seat: i64) -> float:
    """From 0 to 1: how likely a better moment for a tile is still to come."""
    if state.rules.hand_size == 1:
        return 0.0
    return max(0.0, min(1.0, (_turns_left(state, seat) - 1.0) / _PATIENT_TURNS))


def _kept_worth(state: "HexagonosState", kind: i64) -> float:
    power = state.rules.tiles.powers[kind]
    if power == STEAL and state.rules.players > 1:
        return _KEPT_STEAL
    if power == DOUBLE:
        return _KEPT_DOUBLE
    return _KEPT_WILD if state.rules.tiles.wild[kind] else 0.0


def _placement_worth(state: "HexagonosState", cell: i64, face: i64, patience: float) -> float:
    table, players = state.table, state.rules.players
    if players > 1 and table.wins(cell, face):
        return _WIN
    worth, power = float(table.points(cell, face)), table.tiles.powers[face // 6]
    if state.phase == STEALING:
        worth += float(state.turn_points) * (1.0 + 1.0 / float(players - 1))
    elif power == DOUBLE:
        worth += worth + float(state.turn_points)
    elif power == TWO or (power == SKIP and players > 1):
        worth += _EXTRA_TURN
    return worth - patience * _kept_worth(state, face // 6)


def move_value(state: "HexagonosState", move: int) -> float:
    if move >= FIRST_PLACEMENT:
        cell = state.table.cells[place_of(move)]
        return _placement_worth(state, cell, face_of(move), _patience(state, state.to_move))
    if move >= SKIP_SEAT:
        seat = move - SKIP_SEAT
        return float(state.totals[seat]) if state.in_play(seat) else -1.0
    return _TURN if move == DECLINE else 0.0  # a steal would use up a turn


def best_move(state: "HexagonosState") -> int:
    """The first legal move of the highest `move_value`, without listing the placements."""
    if state.phase == SKIPPING:
        return _best_of([(move_value(state, move), move) for move in state.legal()], 1)[0]
    table, stealing = state.table, state.phase == STEALING
    faces, patience = state.faces_held(state.to_move, stealing), _patience(state, state.to_move)
    colours = table.tiles.colours
    best: i64 = DECLINE if stealing else PASS
    best_worth = _TURN if stealing else -_WIN
    for cell in table.open:
        banned = table.banned[cell]
        for face in faces:
            if colours[face] & banned == 0:
                worth = _placement_worth(state, cell, face, patience)
                if worth > best_worth:
                    best, best_worth = placement(table.places[cell], face, stealing), worth
    return best


def _best_of(rated: list[tuple[float, int]], count: int) -> list[int]:
    return [move for _, move in sorted(rated, reverse=True)[:count]]


def candidates(state: "HexagonosState") -> list[int]:
    """The moves that score best, and those that do most for a ring."""
    moves = _best_of([(move_value(state, m), m) for m in state.legal()], _SCORING_CANDIDATES)
    if move_value(state, moves[0]) == _WIN:
        return moves[:1]
    if state.phase == STEALING:
        return moves if DECLINE in moves else [*moves, DECLINE]
    if state.phase == SKIPPING or state.rules.players == 1:
        return moves
    builders = [
        (move_value(state, move) + _RING * chance, move)
        for move, chance in ring_moves(state).items()
        if move not in moves
    ]
    return moves + _best_of(builders, _RING_CANDIDATES)


def play_replies(state: "HexagonosState") -> None:
    """Finish the turn and let the others answer it; near the end, or alone, play the game out."""
    players, mover = state.rules.players, state.to_move
    to_the_end = players == 1 or _turns_left(state, mover) < 2.0
    replies = players - 1
    while state.outcome is None and (to_the_end or replies > 0 or state.phase != PLACING):
        move = best_move(state)
        if state.phase == PLACING or (state.phase == STEALING and move != DECLINE):
            replies -= 1
        state.apply(move)


def _expected_score(state: "HexagonosState", seat: i64) -> float:
    expected = float(state.totals[seat]) + _TURN * _turns_left(state, seat)
    patience = _patience(state, seat)
    for kind in state.hands[seat]:
        expected += patience * _kept_worth(state, kind)
    if seat == state.to_move and state.phase == PLACING:
        expected += 0.7 * (min(move_value(state, best_move(state)), 4.0 * _TURN) - _TURN)
    return expected


def final_value(state: "HexagonosState", outcome: Outcome, seat: int) -> float:
    """The result, and a little for the margin, so that a decided game is still played well."""
    result = side_points(outcome.ranks, state.rules.sides, seat)
    if outcome.reason == "hexagonos":
        return result
    lead = outcome.scores[seat] - sum(outcome.scores) / len(outcome.scores)
    return result + _MARGIN_SHARE * (squash(lead / _TURN) - result)


def winning_chance(state: "HexagonosState", seat: i64) -> float:
    """The share of its rivals that the seat can expect to beat, on points or by a ring."""
    players, own = state.rules.players, _expected_score(state, seat)
    turns = _turns_left(state, seat)
    spread = _SPREAD_PER_TURN * math.sqrt(turns + 1.0)
    share = 0.0
    for rival in range(players):
        if rival != seat:
            lead = (own - _expected_score(state, rival)) / spread
            share += (0.5 + 0.5 * lead / math.sqrt(1.0 + lead * lead)) / float(players - 1)
    ring = math.pow(best_ring_chance(state, seat), 1.0 + _RING_TURNS / turns) if turns else 0.0
    return ring + (1.0 - ring) * share
