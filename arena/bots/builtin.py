"""The built-in bots.

`random`, `greedy` and `mcts` are yardsticks: under one seed and node limit they play the same moves
in every release, so ratings against them stay comparable.
"""

from __future__ import annotations

import gc

from arena.bots.kit import Bot
from arena.bots.options import Spin
from arena.errors import InputError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from arena.bots.turn import Seat, Turn

YARDSTICK_VERSION = "hex-arena 1.0.0"  # their identity in a store, which never changes
_DEFAULT_NODES = 1000  # for a `go` without any limit


class RandomBot(Bot):
    name = "random"
    wants = ("legal",)

    def choose(self, turn: Turn) -> str:
        if not turn.legal:
            raise InputError("'go' needs a 'legal' line before it")
        return turn.legal[turn.rng.below(len(turn.legal))]


class _Thinker(Bot):
    wants = ("view",)

    def new_game(self, seat: Seat) -> None:
        from arena.bots import search

        self.search = search
        _ = seat.game  # without the rules it fails now, in the start-up check, and not in a game
        # A search makes no cycles, and a collection in the middle of one could lose on time.
        gc.collect(1)
        gc.disable()


class GreedyBot(_Thinker):
    name = "greedy"

    def choose(self, turn: Turn) -> str:
        seconds = (turn.time_left or 0.0) / 2
        return turn.game.text(self.search.best_by_heuristic(turn.state(), turn.rng, seconds))


class MctsBot(_Thinker):
    name = "mcts"
    nodes: Spin | int = Spin(0, 0, 2**31 - 1)  # a cap on simulations per move; 0 is none

    def choose(self, turn: Turn) -> str:
        search = self.search.Search(turn.game, turn.view, turn.rng, first=turn.state())
        if len(search.root.moves) > 1:
            limits = [
                limit for limit in (turn.nodes, self.nodes) if isinstance(limit, int) and limit
            ]
            seconds = turn.budget() or 0.0
            search.run(min(limits, default=0 if seconds else _DEFAULT_NODES), seconds, turn.stopped)
            score = round(search.expectation(), 3)
            turn.info(depth=search.depth, score=score, nodes=search.simulations)
        return turn.game.text(search.best_move())


BUILT_IN: dict[str, type[Bot]] = {bot.name: bot for bot in (RandomBot, GreedyBot, MctsBot)}
