"""Recorded games that pin every deal, move text and view.

Record one with `python tests/support/playthrough.py GAME`. A change to an existing recording
breaks stored results and bots.
"""

import hashlib
import sys
from pathlib import Path

import arena
from arena.protocol.narrator import compact
from arena.rules.chance import Rng

FOLDER = Path(__file__).parent.parent / "playthroughs"


def narrate(game_id, choose):
    state = arena.new_game(game_id, seed=1)
    lines = [f"rules {compact(state.game.rules())}", f"view {compact(state.view(0))}"]
    while state.outcome is None:
        mover, legal = state.to_move, state.legal_moves()
        digest = hashlib.sha256(compact([state.view(mover), legal]).encode()).hexdigest()[:8]
        move = choose(legal)
        state.play(move)
        lines.append(f"move {mover} {move} of {len(legal)} {digest}")
    lines += [f"view {compact(state.view(0))}", f"outcome {compact(state.outcome.as_dict())}"]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    rng = Rng(1)
    text = narrate(sys.argv[1], lambda legal: legal[rng.below(len(legal))])
    (FOLDER / f"{sys.argv[1]}.txt").write_text(text)
