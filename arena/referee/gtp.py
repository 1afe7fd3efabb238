"""The Go Text Protocol, as Hex engines such as MoHex speak it. Black is seat 0."""

import re
from typing import Final

from arena.processes import evidence
from arena.processes.faults import EngineError
from arena.processes.process import Process
from arena.processes.spec import EngineSpec
from arena.protocol.narrator import Introduction
from arena.protocol.requests import MAX_LINE
from arena.referee.clock import Clock
from arena.referee.engine import Engine
from arena.referee.jobs import Timeouts
from arena.rules.game import Game, State
from arena.rules.move_texts import Legal

_COLOURS: Final = "bw"
_REPLY: Final = re.compile(r"[=?](\s|$)")  # we number no commands, so no reply has a number
_NO_LIMIT: Final = "0 1 0"


class GtpEngine(Engine):
    def __init__(self, spec: EngineSpec, process: Process, timeouts: Timeouts) -> None:
        super().__init__(spec, process, timeouts)
        self.known: list[str] = []
        self.owed: list[str] = []
        self.seat = 0
        self.periods = _NO_LIMIT  # as last sent with `time_settings`
        self.has_own_move = False  # a generated move is on the engine's board already
        self.stones_left = " 0"  # the third argument of `time_left`, which MoHex refuses

    def reply(self, limit: float) -> str | None:
        """The text of one reply, from its `=` or `?` up to the empty line that ends it."""
        text = ""
        while True:
            line = self.process.next_line(limit)
            if line is None:
                return None
            if text and not line:
                return text
            if not text and not _REPLY.match(line):
                if line[:1] in ("=", "?"):
                    self.process.ignored = f"{line!r:.60} is no reply, which starts with '= '"
            elif len(text) < MAX_LINE:
                text += line + "\n"

    def attempt(self, command: str, limit: float) -> str:
        self.process.ask(f"{command}\n".encode())
        text = self.reply(limit)
        if text is None:
            raise evidence.silence(self.process, "stall", f"answer to '{command}'", limit)
        return text

    def order(self, command: str, limit: float) -> str:
        text = self.attempt(command, limit)
        if text[0] == "?":
            raise EngineError("crash", f"it refused '{command}': {text[1:200].strip()}")
        return text[1:].strip()

    def greet(self) -> None:
        limit = self.timeouts.start
        replies = [self.attempt(command, limit) for command in ("name", "version")]
        name = " ".join([text[1:100] for text in replies if text[0] == "="])
        self.handshake.name = " ".join(name.split())
        self.known = self.attempt("list_commands", limit)[1:].split()
        for command in self.spec.init:
            self.order(command, limit)

    def plays(self, game_id: str) -> bool:
        return game_id == "bridge"

    def begin(self, game: Game, intro: Introduction, seat: int, seed: int, clock: Clock) -> None:
        limit, size = self.timeouts.ready, game.options["size"]
        self.seat, self.owed, self.has_own_move = seat, [], False
        if self.attempt(f"boardsize {size}", limit)[0] == "?":
            self.order(f"boardsize {size} {size}", limit)
        if "param_game" in self.known:
            self.attempt(f"param_game allow_swap {1 if game.options['swap'] else 0}", limit)
        self.order("clear_board", limit)
        seconds = int(clock.left)  # rounded down, so that it is never told of more than it has
        periods = f"{seconds} 0 0" if clock.runs_down else f"0 {seconds} 1"
        if "time_settings" in self.known and (clock.timed or self.periods != _NO_LIMIT):
            self.periods = periods if clock.timed else _NO_LIMIT
            self.attempt(f"time_settings {self.periods}", limit)

    def advice(self, clock: Clock) -> str:
        if not clock.timed or any(re.search("max_(games|time)", line) for line in self.spec.init):
            return ""
        # MoHex and Wolve list their settings, and keep to a clock only when told to.
        for command in ("param_mohex", "param_wolve"):
            listed = self.attempt(command, self.timeouts.ready) if command in self.known else ""
            managed = clock.runs_down and "use_time_management 1" in listed
            if "use_time_management" in listed and not managed:
                return (
                    f"it will ignore this clock. Add '{command} use_time_management 1' to its "
                    f"'init' for a clock such as 300+0, or else limit it with '{command} "
                    "max_time S'"
                )
        if clock.left < 1:
            return "GTP counts whole seconds, so it is told that it has 0. Limit it through 'init'"
        return ""

    def witness(self, state: State, move: int) -> None:
        text = state.game.text(move)
        if text == "swap":
            # Engines disagree on what `swap-pieces` does to the board, so it is set up anew.
            after = state.copy()
            after.apply(move)
            self.owed = ["clear_board", *[f"play w {cell}" for cell in after.view(0)["board"]]]
        elif not self.has_own_move:
            self.owed.append(f"play {_COLOURS[state.to_move]} {text}")
        self.has_own_move = False

    def prompt(self, state: State, legal: Legal, clock: Clock, timer: float) -> None:
        limit, colour = self.timeouts.stall, _COLOURS[self.seat]
        for command in self.owed:
            self.order(command, limit)
        self.owed = []
        if clock.runs_down and "time_left" in self.known:
            command = f"time_left {colour} {int(clock.left)}"
            if self.attempt(command + self.stones_left, limit)[0] == "?" and self.stones_left:
                self.stones_left = ""
                self.attempt(command, limit)
        self.ask_for_move(f"genmove {colour}\n".encode(), clock)

    def read_answer(self, limit: float) -> str | None:
        text = self.reply(limit)
        if text is None:
            return None
        if text[0] == "?":
            raise EngineError("illegal", f"it refused 'genmove': {text[1:200].strip()}")
        self.has_own_move = True
        return text[1:].strip()
