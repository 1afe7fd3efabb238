import os
import re
import sys
import termios
import tty
from collections.abc import Iterator
from typing import Annotated

import typer

from arena.cli.shared import Folder, GameId, say
from arena.errors import InputError

_CLEAR_SCREEN = "\x1b[2J\x1b[H"
_KEYS = "right or space: next, left: back, g: first, G: last, q: quit"
_STEPS = {"\x1b[C": 1, " ": 1, "\n": 1, "n": 1, "\x1b[D": -1, "p": -1, "b": -1}
_STEPS |= {"\x1b[B": 10, "\x1b[A": -10}
_STEPS |= {"g": -sys.maxsize, "\x1b[H": -sys.maxsize, "G": sys.maxsize, "\x1b[F": sys.maxsize}


def _keys() -> Iterator[str]:
    """An empty key for the first screen, then each key as it is pressed, until one that quits."""
    before = termios.tcgetattr(0)
    tty.setcbreak(0)
    try:
        yield ""
        while typed := os.read(0, 1024).decode(errors="ignore"):
            for key in re.findall(r"(?s)\x1b\[.|.", typed):
                if key in ("q", "\x1b", "\x04"):
                    return
                yield key
    finally:
        termios.tcsetattr(0, termios.TCSADRAIN, before)


def replay(
    folder: Folder,
    game_id: GameId,
    command: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[-- COMMAND...]",
            help="With --stdin: send it to this program too, such as a debugger, with no clock.",
        ),
    ] = None,
    ply: Annotated[
        int | None, typer.Option(min=0, help="Show the board after so many moves.")
    ] = None,
    every: Annotated[bool, typer.Option("--all", help="Print the board after every move.")] = False,
    stdin: Annotated[
        bool, typer.Option("--stdin", help="Print what brings a new bot to the decision at --ply.")
    ] = False,
) -> None:
    """Step through one game, and show the evidence of its forfeits.

    Without a terminal, it prints the moves and the last position.

    \b
    Example:
      arena replay results/cup 17
      arena replay results/cup 17 --ply 30 --stdin > input.txt
      arena replay results/cup 17 --ply 30 --stdin -- gdbserver :9000 ./bot
    """
    from arena.report import game_text
    from arena.results.reader import reading
    from arena.results.replay import Replayer, unpack

    if stdin:
        from arena.tools.rehearse import write_input

        write_input(folder, game_id, ply, command or [])
        return
    if command:
        raise InputError(f"a command, here {command[0]!r:.60}, goes only with --stdin")
    with reading(folder) as reader:
        game = reader.game(game_id)
        start, plies = Replayer(reader).start(game), unpack(reader.moves(game.number))
        ending = game_text.ending_lines(reader, game, str(folder))
    names = game.names()
    title = f"game {reader.game_id(game.number)}, {game.label}: {', '.join(names)}"
    moves: list[str] = []
    state, reached = start.copy(), 0

    def screen(made: int) -> list[str]:
        """Only one state is kept, since each of OpenSpiel's holds its whole history."""
        nonlocal state, reached
        if made < reached:
            state, reached = start.copy(), 0
        for number in range(reached, made):
            if number == len(moves):
                name = game_text.move_name(state, plies[number].move)
                moves.append(game_text.ply_line(number, plies[number], name, names))
            state.play(plies[number].move)
        reached = made
        return [*moves[made - 1 : made], game_text.position(state), ""]

    if every:
        say([title, *(line for made in range(len(plies) + 1) for line in screen(made)), *ending])
    elif ply is not None:
        say([title, *screen(min(ply, len(plies)))])
    elif sys.stdin.isatty() and sys.stdout.isatty():
        made = 0
        for key in _keys():
            made = max(0, min(made + _STEPS.get(key, 0), len(plies)))
            print(_CLEAR_SCREEN, end="")
            say([title, *screen(made), f"{made}/{len(plies)}   {_KEYS}"])
        say(ending)
    else:
        last = screen(len(plies))[-2]
        say([title, *moves, last, *ending])
