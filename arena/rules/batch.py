"""Many games that take an action each at once, and start anew when they end."""

from typing import Any, Final

from librt.vecs import vec
from mypy_extensions import i64, u8

from arena.errors import InputError
from arena.rules.encoding import Encoding
from arena.rules.game import NO_MOVE, Game, State

MOST_DEALS: Final = 1000  # in a row that end before they have begun


class Batch:
    """The flat arrays hold each game's part in turn."""

    def __init__(self, game: Game, encoding: Encoding[Any], count: i64, key: str) -> None:
        self.game = game
        self.encoding = encoding
        self.key = key
        self.deals: i64 = 0
        self.states: list[State] = [self.deal() for _ in range(count)]
        self.chosen: list[list[int]] = [[] for _ in range(count)]
        self.seen: list[vec[float]] = [vec[float]() for _ in range(count)]  # in this move, if kept
        self.masks: vec[u8] = vec[u8]([0] * (count * encoding.actions))
        self.to_move: vec[i64] = vec[i64]([0] * count)
        self.rewards: vec[float] = vec[float]([0.0] * (count * game.players))
        self.done: vec[u8] = vec[u8]([0] * count)
        for place in range(count):
            self.look(place, self.states[place], [])

    def deal(self) -> State:
        for _ in range(MOST_DEALS):
            self.deals += 1
            state = self.game.start(f"{self.key} {self.deals}")
            if state.outcome is None:
                return state
        raise InputError("under these options, the game ends before its first move")

    def look(self, place: i64, state: State, chosen: list[int]) -> None:
        self.encoding.mark_legal(state, chosen, self.masks, place * self.encoding.actions)
        self.to_move[place] = state.to_move

    def observe(self, place: i64) -> vec[float]:
        """One mover's observation, as far as its `extent`. Call it after every step."""
        encoding, state, chosen = self.encoding, self.states[place], self.chosen[place]
        if encoding.revises and chosen:
            encoding.revise(state, chosen, self.seen[place], 0)
            return self.seen[place]
        out = vec[float]([0.0] * encoding.extent(state))
        encoding.observe(state, state.to_move, chosen, out, 0)
        if encoding.revises:
            self.seen[place] = out
        return out

    def first_illegal(self, actions: list[int]) -> int | None:
        """The first game whose mask does not allow its action."""
        masks, count = self.masks, self.encoding.actions
        for place, action in enumerate(actions):
            if not (0 <= action < int(count) and masks[i64(place) * count + i64(action)]):
                return place
        return None

    def step(self, actions: list[int]) -> None:
        """The actions must be legal."""
        players, rewards = self.game.players, self.rewards
        self.masks = vec[u8](bytes(len(self.masks)))
        for place in range(i64(len(actions))):
            state, chosen = self.states[place], self.chosen[place]
            chosen.append(actions[place])
            move = self.encoding.move_of(state, chosen)
            if move != NO_MOVE:
                chosen.clear()
                state.apply(move)
            outcome = state.outcome
            self.done[place] = 0 if outcome is None else 1
            points = None if outcome is None else self.game.points(outcome)
            for seat in range(players):
                rewards[place * players + seat] = 0.0 if points is None else points[seat]
            if outcome is not None:
                state = self.states[place] = self.deal()
            self.look(place, state, chosen)
