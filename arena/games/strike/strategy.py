"""How the built-in bots play Strike."""

from arena.games.strike.rules import Strike, StrikeState
from arena.rules.chance import Rng
from arena.rules.hints import SearchHints
from arena.rules.strategy import Strategy


class StrikeStrategy(Strategy[StrikeState]):
    def __init__(self, game: Strike) -> None:
        boards = game.players - 1 if game.wipe else 1
        moves = max(4, boards * game.grid.size // 3 // game.players)
        super().__init__(SearchHints(exploration=0.5, moves_per_seat=moves))

    def playout_move(self, state: StrikeState, rng: Rng) -> int:
        return state.safe.pick(rng) if state.safe.count else state.empty.pick(rng)

    def candidates(self, state: StrikeState) -> list[int]:
        # Without a safe cell every move is a strike, so one of them stands for all.
        return state.safe.members() if state.safe.count else state.legal()[:1]

    def move_value(self, state: StrikeState, move: int) -> float:
        """Best is a move that leaves no safe cell, and worst is a strike.

        For the others, suppose that each later turn uses up one safe cell. The move is good if a
        rival would then be the first to find none.
        """
        if not state.safe.has(move):
            return -1.0
        after = state.copy()
        after.colour(move, state.to_move)
        left, players = after.safe.count, state.still_in()
        if left == 0:
            return 2.0
        return 0.0 if left % players == players - 1 else 1.0
