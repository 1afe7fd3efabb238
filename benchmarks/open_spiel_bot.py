"""OpenSpiel's C++ MCTS as a Hex bot, for a match at equal time:

arena match bridge mcts "{python} benchmarks/open_spiel_bot.py" --move 0.1
"""

import time

import pyspiel

from arena import Bot, Turn


class OpenSpielMcts(Bot):
    games = ("bridge",)
    wants = ("moves",)
    speed = (
        5000.0  # simulations a second; its search takes a count, so the last move's rate is used
    )

    def choose(self, turn: Turn) -> str:
        game = pyspiel.load_game("hex", {"board_size": turn.rules["size"]})
        state = game.new_initial_state()
        for _, move in turn.played:
            state.apply_action(turn.rules["cells"].index(move))
        count, seed = max(2, int(self.speed * (turn.time_left or 0.1))), turn.random.getrandbits(30)
        rollouts, started = pyspiel.RandomRolloutEvaluator(1, seed), time.monotonic()
        root = pyspiel.MCTSBot(game, rollouts, 1.4, count, 1000, True, seed, False).mcts_search(
            state
        )
        if root.explore_count == count:
            self.speed = min(2 * self.speed, count / (time.monotonic() - started))
        turn.info(nodes=root.explore_count)
        return str(turn.rules["cells"][root.best_child().action])

    def game_over(self, outcome: dict[str, object]) -> None:
        self.speed = OpenSpielMcts.speed


if __name__ == "__main__":
    OpenSpielMcts().run()
