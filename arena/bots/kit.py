"""The base class of a Python bot. It loads next to nothing until the handshake is over."""

from __future__ import annotations

from arena.bots.channel import Channel
from arena.bots.options import BotOption
from arena.errors import InputError
from arena.protocol.requests import MAX_NOTE, one_line, parse_setoption

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from arena.bots.turn import Seat, Turn

PACKED_FILE = "bot.pickle"  # of a bot that `arena.run` sends to its own process


class Unavailable(Exception):
    """A bot raises it when a service that it needs is down. The game is then played again."""


class Bot:
    """Subclass it, write `choose`, and call `run`."""

    name = ""
    games: tuple[str, ...] | list[str] = ()  # none means all
    wants: tuple[str, ...] | list[str] = ("moves", "view", "legal")

    def choose(self, turn: Turn) -> str:
        """One of `turn.legal`, or `resign`."""
        raise NotImplementedError("a bot needs a method choose(self, turn)")

    def new_game(self, seat: Seat) -> None:
        """Called before each game, off the clock."""

    def game_over(self, outcome: dict[str, Any]) -> None:
        """Called with the `ranks`, `scores` and `reason` of each game."""

    def run(self) -> None:
        """Speak HAI on stdin and stdout until the arena says `quit`."""
        try:
            _Session(self).serve()
        except (KeyboardInterrupt, BrokenPipeError):
            raise SystemExit(1) from None
        except InputError as error:
            raise SystemExit(f"error: {error}") from None


class _Session:
    def __init__(self, bot: Bot) -> None:
        self.bot = bot
        self.channel = Channel()
        self.seat: Seat | None = None
        attributes = {name: getattr(type(bot), name) for name in dir(type(bot))}
        self.options = {n: o for n, o in attributes.items() if isinstance(o, BotOption)}
        for name, option in self.options.items():
            vars(bot).setdefault(name, option.default)

    def serve(self) -> None:
        while True:
            word, _, rest = self.channel.read().partition(" ")
            if word == "quit":
                return
            if word == "hai":
                self.introduce()
            elif word == "isready":
                self.channel.write("readyok")
            elif word == "setoption":
                self.set_option(*parse_setoption(rest))
            elif word == "newgame":
                from arena.bots import turn

                self.turn_class = turn.Turn
                self.seat = turn.Seat(rest)
            elif self.seat is not None:
                try:
                    self.play(self.seat, word, rest)
                except Unavailable as error:
                    if word != "gameover":  # nothing is awaited then, and the result stands
                        self.channel.write(f"unavailable {one_line(str(error))[:MAX_NOTE]}")
            elif word == "go":
                raise InputError("'go' needs a 'newgame' line before it")

    def introduce(self) -> None:
        bot = self.bot
        lines = [f"id name {bot.name or type(bot).__name__}"]
        lines += [f"option name {n} type {o.declaration()}" for n, o in self.options.items()]
        if bot.games:
            lines.append(f"games {' '.join(bot.games)}")
        self.channel.write("\n".join([*lines, f"wants {' '.join(bot.wants)}", "haiok"]))

    def set_option(self, typed: str, text: str) -> None:
        alike = [name for name in self.options if name.lower() == typed.lower()]
        for name in [typed] if typed in alike else alike:
            try:
                setattr(self.bot, name, self.options[name].read(text))
            except ValueError:
                raise InputError(f"option '{name}' cannot be {text!r}") from None

    def play(self, seat: Seat, word: str, rest: str) -> None:
        if word == "go":
            if not seat.set_up:  # lines typed by hand may lack `rules`
                self.set_up(seat)
            move = self.bot.choose(self.turn_class(seat, rest, self.channel))
            self.channel.write(f"bestmove {one_line(str(move))[:MAX_NOTE]}")
        elif word == "gameover":
            self.bot.game_over(seat.read_json(word, rest))
        else:
            seat.take(word, rest)
            if word == "rules":
                self.set_up(seat)

    def set_up(self, seat: Seat) -> None:
        if "view" in self.bot.wants:
            seat.preload()
        self.bot.new_game(seat)
        seat.set_up = True
