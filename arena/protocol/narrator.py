"""The lines that tell each seat about a game. Every fact that reaches a bot passes through here."""

import json
from typing import Final

from arena.rules.game import Game, State
from arena.rules.outcome import Outcome

_COMPACT: Final = json.JSONEncoder(separators=(",", ":"), check_circular=False)


def compact(value: object) -> str:
    return _COMPACT.encode(value)


def option_word(value: object) -> str | None:
    """An option's value as one word, or None if it is a list."""
    return None if isinstance(value, list) else "".join(str(value).lower().split())


class Introduction:
    """The lines that open a game. They are the same for all its deals, but for seat and seed."""

    def __init__(self, game: Game) -> None:
        self.start = f"newgame {game.id} players {game.players} seat "
        words = [(name, option_word(value)) for name, value in game.options.items()]
        pairs = "".join([f" {name} {word}" for name, word in words if word])
        self.end = f"{pairs}\nrules {compact(game.rules())}\n"

    def lines(self, seat: int, seed: int) -> str:
        return f"{self.start}{seat} seed {seed}{self.end}"


class Narrator:
    """Tells one seat what it wants to know, and may know."""

    def __init__(self, seat: int, moves: bool = True, view: bool = True, legal: bool = True):
        self.seat = seat
        self.wants_moves = moves
        self.wants_view = view
        self.wants_legal = legal
        self.owed = ""

    def witness(self, state: State, move: int) -> None:
        """Note a move, just before it is applied to `state`."""
        if self.wants_moves:
            mover = state.to_move
            text = state.game.text(move) if mover == self.seat else state.seen_as(move, self.seat)
            if text is not None:
                self.owed += f"played {mover} {text}\n"

    def turn(self, state: State, legal: list[int]) -> str:
        """All that comes before a `go`."""
        lines, self.owed = self.owed, ""
        if self.wants_view:
            lines += f"view {compact(state.view(self.seat))}\n"
        if self.wants_legal:
            game = state.game
            lines += f"legal {' '.join([game.text(move) for move in legal])}\n"
        return lines

    def ending(self, outcome: Outcome) -> str:
        lines, self.owed = self.owed, ""
        return f"{lines}gameover {compact(outcome.as_dict())}\n"
