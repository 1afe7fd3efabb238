"""What a kit bot is told when it has to move."""

import contextlib
import json
import random
import sys
import time
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from arena.bots.channel import Channel
from arena.errors import InputError
from arena.games.registry import OPENSPIEL, find_spec, is_built_in, load_game
from arena.protocol.info import COUNTS
from arena.protocol.requests import MAX_NOTE, one_line, pairs, parse_numbers
from arena.rules.chance import Rng
from arena.rules.game import NO_MOVE, Game, State, View
from arena.rules.hints import SearchHints

if TYPE_CHECKING:
    from arena.bots.arrays import Arrays, Mask, Observation, Policy

_RESERVE_S = 0.004  # for the reply's way back
_MIN_MOVES_AHEAD = 12
_LAST_KEYS = {"pv": 1, "string": 2}  # they take the rest of an `info` line, in this order
_INFO_WORDS = {*COUNTS, *_LAST_KEYS, "score", "cp", "lowerbound", "upperbound", "multipv"}


def _info_value(key: str, text: str) -> str:
    """A value that would not be read as one plain word goes as a JSON string without blanks."""
    plain = text.split() == [text] and text[0] != '"' and text.lower() not in _INFO_WORDS
    if plain or key in ("score", *_LAST_KEYS):  # a score may be `cp 31` or `mate 2`
        return one_line(text)[:MAX_NOTE]
    escaped = json.dumps(text[:MAX_NOTE]).replace(" ", r"\u0020")
    return rf'"\u{ord(text[0]):04x}{text[1:]}"' if text.isalpha() and text.isascii() else escaped


class Seat:
    """What a bot has been told so far in one game."""

    def __init__(self, newgame: str) -> None:
        self.game_id, *words = newgame.split() or [""]
        numbers = parse_numbers(words)
        self.players = numbers.get("players", 2)
        self.number = numbers.get("seat", 0)
        self.random = random.Random(numbers.get("seed", 0))
        self.rng = Rng(numbers.get("seed", 0))
        self.options = pairs(words)  # of the `newgame` line; `rules` has them all, and wins
        self.rules: dict[str, Any] = {}
        self.set_up = False
        self.played: list[tuple[int, str]] = []
        self.view_text = "{}"
        self.legal: list[str] = []
        self.refusal: str | None = None
        self.turns = 0

    def take(self, word: str, rest: str) -> None:
        if word == "rules":
            self.rules = self.read_json(word, rest)
        elif word == "played":
            seat, _, move = rest.partition(" ")
            if not seat.isdecimal():
                raise InputError(f"'played' takes a seat's number and a move, not {rest!r:.60}")
            self.played.append((int(seat), move))
        elif word == "view":
            self.view_text = rest
        elif word == "legal":
            self.legal = rest.split()
        elif word == "illegal":
            self.refusal = rest

    def read_json(self, word: str, text: str) -> dict[str, Any]:
        with contextlib.suppress(ValueError):
            if isinstance(value := json.loads(text), dict):
                return value
        raise InputError(f"'{word}' takes a JSON object, not {text!r:.60}")

    def preload(self) -> None:
        """Load the rules while no clock runs. A bot may well do without a game that it lacks."""
        with contextlib.suppress(InputError):
            _ = self.game
            if "numpy" in sys.modules:  # it may well want arrays
                _ = self.arrays

    @cached_property
    def arrays(self) -> "Arrays":
        from arena.bots.arrays import Arrays  # only a bot that asks for them pays for numpy

        return Arrays(self.game)

    @cached_property
    def game(self) -> Game:
        spec = find_spec(self.game_id)
        given = {**self.options, **self.rules}
        names = [option.name for option in spec.options if option.name in given]
        return load_game(self.game_id, self.players, **{name: given[name] for name in names})


class Turn:
    """One request for a move. Times are in seconds, and None where there is no such limit."""

    def __init__(self, seat: Seat, go: str, channel: Channel) -> None:
        self._started = time.monotonic()
        self._seat = seat
        self._channel = channel
        self._limits = parse_numbers(go.split())
        self.game_id = seat.game_id
        self.seat = seat.number
        self.rules = seat.rules
        self.played = seat.played  # (seat, move) since the game began
        self.legal = seat.legal
        self.random = seat.random  # seeded by the arena, so that a run can be repeated
        self.rng = seat.rng  # the same, for the rules core
        self.nodes = self._limits.get("nodes")
        self.depth = self._limits.get("depth")
        self.increment = self._limits.get("inc", 0) / 1000
        self.refusal, seat.refusal = seat.refusal, None  # why its last answer was not taken
        seat.turns += self.refusal is None

    def _left(self, key: str) -> float | None:
        if key not in self._limits:
            return None
        return max(0.0, self._limits[key] / 1000 - (time.monotonic() - self._started))

    @property
    def time_left(self) -> float | None:
        """What remains, right now, of the clock or of the time for this move."""
        return self._left("time" if "time" in self._limits else "movetime")

    @property
    def timer(self) -> float | None:
        """What remains of the game's own timer."""
        return self._left("timer")

    @cached_property
    def view(self) -> View:
        return self._seat.read_json("view", self._seat.view_text)

    @property
    def game(self) -> Game:
        return self._seat.game

    def state(self) -> State:
        """A position to play on. What this seat cannot know is drawn anew on each call."""
        return self._rebuild(self.rng)

    def _rebuild(self, rng: Rng) -> State:
        try:
            return self.game.from_view(self.view, rng)
        except NotImplementedError:
            self.game.require_rebuild("turn.state()")
            raise
        except KeyError as error:
            raise InputError(f"'go' needs a 'view' line before it, with the key {error}") from None

    @cached_property
    def _position(self) -> State:
        return self._rebuild(Rng(0))  # for what shows nothing that is drawn

    @property
    def rules_text(self) -> str:
        """The game's rules and notation, as Markdown."""
        from arena.games.rulebooks import rules_text

        return rules_text(self.game.spec, self.game)

    @property
    def names(self) -> list[str]:
        """The legal moves by name, where they have one. A bot may answer with a name."""
        names = self.game.move_names(self.view)
        return [names.get(move, move) for move in self.legal]

    def text(self, legal: bool = False) -> str:
        """The position as this seat may know it. With `legal`, a list of `names` follows."""
        game = self.game
        if "seat" not in self.view:
            raise InputError("turn.text() needs 'view' among the bot's wants")
        lines = [f"{game.spec.title}. You are seat {self.seat}, and it is your move."]
        if game.options:
            lines.append(f"Options: {json.dumps(game.options)}")
        # Only our own diagrams are known to leave out what a rebuilt position merely guesses.
        guessed = not is_built_in(game.id) and (game.hidden or not game.can_rebuild())
        if guessed or game.id.startswith(OPENSPIEL):
            lines.append(game.describe(self.view))
        else:
            lines.append(self._position.diagram(self.seat))
            if any(self.view["scores"]):
                lines.append(f"Scores by seat: {self.view['scores']}")
        if legal:
            lines += ["\nThe legal moves, one to a line:", *self.names]
        elif names := game.move_names(self.view):  # a number alone says nothing of its move
            lines.append("\nThe legal moves, each with its name:")
            lines += [f"{move}: {names.get(move, move)}" for move in self.legal or names]
        return "\n".join(lines)

    def observation(self, chosen: Sequence[int] = ()) -> "Observation":
        """The array that the environments give. `chosen` are this move's actions so far."""
        arrays, state = self._seat.arrays, self._position
        return arrays.observation(state, state.to_move, arrays.follow(state, chosen)[0])

    def action_mask(self, chosen: Sequence[int] = ()) -> "Mask":
        arrays, state = self._seat.arrays, self._position
        actions, move = arrays.follow(state, chosen)
        if move != NO_MOVE:
            raise InputError(f"the actions {actions} are a whole move already")
        return arrays.mask(state, actions)

    def move(self, *actions: int) -> str | None:
        """The move that these actions make, or None if it takes more of them."""
        move = self._seat.arrays.follow(self._position, actions)[1]
        return None if move == NO_MOVE else self.game.text(move)

    def decide(self, policy: "Policy") -> str:
        """The move of a function from an observation and a mask to an action."""
        return self.game.text(self._seat.arrays.decide(self._position, policy))

    def budget(self) -> float | None:
        """A sensible time to think from now on."""
        left, timer = self.time_left, self.timer
        if left is None:
            return None
        try:
            hints = self.game.hints
        except InputError:  # a game that this bot's copy of the arena lacks
            hints = SearchHints()
        ahead = max(_MIN_MOVES_AHEAD, hints.moves_per_seat - self._seat.turns)
        share = 0.95 * left
        if "time" in self._limits:
            share = min(left / 2, left / ahead + 0.8 * self.increment)
        if timer is not None:
            share = min(share, timer / (2 * ahead))
        return max(0.0001, share - _RESERVE_S)

    def stopped(self) -> bool:
        """Whether the arena wants the answer at once."""
        return self._channel.stop_requested()

    def info(self, **fields: object) -> None:
        """Report on the search, as in `info(depth=3, score=0.6)`. It is stored with the move."""
        # Texts follow the numbers, since only the start of a long line is stored.
        keys = sorted(fields, key=lambda k: (_LAST_KEYS.get(k, 0), isinstance(fields[k], str)))
        said = [f"{key} {_info_value(key, str(fields[key]))}" for key in keys]
        self._channel.write(one_line(" ".join(["info", *said])))
