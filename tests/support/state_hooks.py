"""What the search and drawing methods of `State` give along a random game, as digests.

Release 1.0.0 wrote tests/released/state_hooks.json, by `python tests/support/state_hooks.py`.
"""

import hashlib
import json
from pathlib import Path

from yardsticks import VARIANTS, variant_name

import arena
from arena.rules.chance import Rng

RECORDED = Path(__file__).parent.parent / "released" / "state_hooks.json"


def digest(values):
    return hashlib.sha256(repr(values).encode()).hexdigest()[:12]


def answers(game_id, players, options):
    state, rng = arena.new_game(game_id, players, seed=3, **options), Rng(5)
    sides = range(state.game.side_count())
    seen = {"hints": [getattr(state.game.hints, name) for name in ("width", "moves_per_seat")]}
    for ply in range(10_000):
        if state.outcome is not None:
            break
        move = state.random_move(rng)
        if ply % (3 + ply // 8) == 0:
            end = state.copy()
            end.playout(rng)
            found = {
                "move_value": round(state.move_value(move), 6),
                "candidates": state.candidates(),
                "playout_move": state.playout_move(rng),
                "played_by": end.played_by(move),
                "value": [round(one.value(side), 6) for one in (state, end) for side in sides],
                "diagram": [str(state), state.diagram(0)],
            }
            for hook, value in found.items():
                seen.setdefault(hook, []).append(value)
        state.apply(move)
    return {hook: digest(values) for hook, values in seen.items()}


if __name__ == "__main__":
    found = {variant_name(*variant): answers(*variant) for variant in VARIANTS}
    RECORDED.write_text(json.dumps(found, indent=1) + "\n")
