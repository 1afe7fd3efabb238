"""Many games that take an action each at once, and start anew when they end."""

from typing import Any

from librt.vecs import vec
from mypy_extensions import i64, u8

from arena.rules.encoding import Encoding
from arena.rules.game import NO_MOVE, Game, State
from arena.rules.outcome import side_points


class Batch:
    """The flat arrays hold each game's part in turn."""

    def __init__(self, game: Game, encoding: Encoding[Any], count: i64, key: str) -> None:
        self.game = game
        self.encoding = encoding
        self.key = key
        self.deals: i64 = 0
        self.states: list[State] = [self.deal() for _ in range(count)]
        self.chosen: list[list[int]] = [[] for _ in range(count)]
        self.observations: vec[float] = vec[float]()
        self.masks: vec[u8] = vec[u8]()
        self.to_move: vec[i64] = vec[i64]([0] * count)
        self.rewards: vec[float] = vec[float]([0.0] * (count * game.players))
        self.done: vec[u8] = vec[u8]([0] * count)
        self.look()

    def deal(self) -> State:
        self.deals += 1
        return self.game.start(f"{self.key} {self.deals}")

    def look(self) -> None:
        encoding, count = self.encoding, i64(len(self.states))
        self.observations = vec[float]()  # so that the old and the new are never both held
        observations = self.observations = vec[float]([0.0] * (count * encoding.size))
        masks = self.masks = vec[u8]([0] * (count * encoding.actions))
        for place in range(count):
            state, chosen = self.states[place], self.chosen[place]
            encoding.observe(state, state.to_move, chosen, observations, place * encoding.size)
            encoding.mark_legal(state, chosen, masks, place * encoding.actions)
            self.to_move[place] = state.to_move

    def step(self, actions: list[int]) -> None:
        """The actions must be legal."""
        players, sides = self.game.players, self.game.sides
        for place in range(i64(len(actions))):
            state, chosen = self.states[place], self.chosen[place]
            chosen.append(actions[place])
            move = self.encoding.move_of(state, chosen)
            if move != NO_MOVE:
                chosen.clear()
                state.apply(move)
            outcome = state.outcome
            self.done[place] = 0 if outcome is None else 1
            for seat in range(players):
                points = 0.0 if outcome is None else side_points(outcome.ranks, sides, sides[seat])
                self.rewards[place * players + seat] = points
            if outcome is not None:
                self.states[place] = self.deal()
        self.look()
