"""A person who plays in a terminal, and what they are told of the others' moves."""

import textwrap
from collections.abc import Sequence

from arena.errors import InputError, nearest
from arena.referee.clock import Clock
from arena.referee.jobs import Forfeit
from arena.referee.loop import Observer
from arena.referee.player import Player
from arena.report.game_text import (
    ending_sentence,
    forfeit_lines,
    named_moves,
    outcome_lines,
    position,
    told,
)
from arena.results.printable import say
from arena.rules.game import State
from arena.rules.move_texts import Legal
from arena.rules.outcome import Outcome

HELP = "Type a move, 'moves' for the legal ones ('moves r7' for those with r7), or 'resign'."


def _plain(text: str) -> str:
    return "".join(text.lower().split())


class TerminalPlayer(Player):
    def prompt(self, state: State, legal: Legal, clock: Clock, timer: float) -> None:
        self.state = state
        say(["", position(state, state.to_move)])

    def answer(self, limit: float) -> str:
        state, named = self.state, named_moves(self.state)
        while True:
            try:
                typed = input("your move> ").strip()
            except EOFError:
                return "resign"
            word, _, rest = typed.lower().partition(" ")
            # Capitals count only where they must, as between chess's bxc3 and Bxc3.
            meant = [typed] if typed in named else [n for n in named if _plain(n) == _plain(typed)]
            if len(meant) == 1:
                return state.game.text(named[meant[0]])
            if meant:
                say([f"Which one: {' or '.join(meant)}?"])
            elif word in ("resign", "quit", "exit"):
                return "resign"
            elif word in ("moves", "legal", "?"):
                gap = ", " if any(" " in name for name in named) else " "
                listed = gap.join(name for name in named if _plain(rest) in _plain(name))
                say(textwrap.wrap(listed or "There is no such move.", 100, break_on_hyphens=False))
            elif word in ("", "help"):
                say([HELP])
            else:
                try:
                    return state.game.text(state.parse("".join(typed.split()), state.legal()))
                except InputError as error:
                    # The game's own reason speaks of its notation, and not of names.
                    notation = all(name == state.game.text(move) for name, move in named.items())
                    why = error if notation else f"{typed!r:.40} is not a legal move"
                    hint = nearest(typed.lower(), list(named))
                    say([f"{why}{hint}", f"For example: {next(iter(named))}. {HELP}"])


class Commentary(Observer):
    """Says as much of each move as one seat may know."""

    def __init__(self, seat: int, names: Sequence[str]) -> None:
        self.seat = seat
        self.names = names
        self.state: State | None = None
        self.out = False
        self.forfeits: list[Forfeit] = []

    def moving(self, state: State, move: int) -> None:
        self.state = state
        for mover, name in told(state, move, self.seat):
            if mover != self.seat and not self.out:
                say([f"{self.names[mover]} (seat {mover}) plays {name}"])

    def forfeited(self, forfeit: Forfeit) -> None:
        self.forfeits.append(forfeit)
        self.out = self.out or forfeit.seat == self.seat
        if forfeit.seat != self.seat:
            say(forfeit_lines(forfeit, self.names)[:2])

    def show_ending(self, outcome: Outcome) -> None:
        if self.state is not None:
            ending = ending_sentence(self.state, outcome, self.forfeits, self.names)
            say(["", position(self.state, self.seat), ending])
        say(outcome_lines(outcome, self.names))
