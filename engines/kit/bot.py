"""A bot on the Python kit. It tries each move in random games, for as long as it may."""

import time

from arena import Bot, Spin, Turn


class Sampler(Bot):
    rounds = Spin(20, 1, 10_000)  # a tournament file can set it, in the engine's `options`

    def choose(self, turn: Turn) -> str:
        """Your logic goes here."""
        deadline = time.monotonic() + 0.8 * (turn.budget() or 0.2)
        values: dict[str, list[float]] = {}
        for move in turn.random.sample(turn.legal, len(turn.legal)) * self.rounds:
            state = turn.state()
            state.play(move)
            state.playout(turn.rng)
            values.setdefault(move, []).append(state.value(turn.rules["sides"][turn.seat]))
            if time.monotonic() > deadline:
                break
        return max(values, key=lambda move: sum(values[move]) / len(values[move]))


if __name__ == "__main__":
    Sampler().run()
