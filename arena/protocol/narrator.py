"""The lines that tell each seat about a game. Every fact that reaches a bot passes through here."""

import json
from collections.abc import Callable, Collection
from functools import partial
from typing import Final

import orjson
from librt.strings import BytesWriter

from arena.rules.game import Game, State, View
from arena.rules.move_texts import Legal
from arena.rules.outcome import Outcome

_COMPACT: Final = json.JSONEncoder(separators=(",", ":"), check_circular=False)
_QUICKLY: Final = partial(orjson.dumps, default=orjson.Fragment)  # it takes bytes for JSON


def compact(value: object) -> str:
    return _COMPACT.encode(value)


def _encode(view: View) -> bytes:
    return compact(view).encode()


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
        self.texts = game.move_texts()  # shared by the narrators of all those deals
        # orjson is many times quicker, but a plug-in's view may hold what only `json` can write.
        ours = type(game).__module__.startswith("arena.games.")
        self.encode: Callable[[View], bytes] = _QUICKLY if ours else _encode

    def lines(self, seat: int, seed: int) -> str:
        return f"{self.start}{seat} seed {seed}{self.end}"


class Narrator:
    """Tells one seat what it wants to know, and may know."""

    def __init__(self, intro: Introduction, seat: int, wants: Collection[str]) -> None:
        self.texts = intro.texts
        self.encode = intro.encode
        self.seat = seat
        self.wants_moves = "moves" in wants
        self.wants_view = "view" in wants
        self.wants_legal = "legal" in wants
        self.owed = ""

    def witness(self, state: State, move: int) -> None:
        """Note a move, just before it is applied to `state`."""
        if self.wants_moves:
            mover = state.to_move
            for seat, earlier, _ in state.unveiled(move):
                self.owed += "" if seat == self.seat else f"played {seat} {earlier}\n"
            text = state.game.text(move) if mover == self.seat else state.seen_as(move, self.seat)
            if text is not None:
                self.owed += f"played {mover} {text}\n"

    def write_turn(self, out: BytesWriter, state: State, legal: Legal) -> None:
        """All that comes before a `go`."""
        if self.owed:
            out.write(self.owed.encode())
            self.owed = ""
        if self.wants_view:
            out.write(b"view ")
            out.write(self.encode(state.view_to_send(self.seat)))
            out.write(b"\n")
        if self.wants_legal:
            out.write(b"legal")
            self.texts.write(out, legal)
            out.write(b"\n")

    def ending(self, outcome: Outcome) -> str:
        lines, self.owed = self.owed, ""
        return f"{lines}gameover {self.encode(outcome.as_dict()).decode()}\n"
