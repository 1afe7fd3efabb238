import contextlib
import itertools
import secrets
import shlex
import sys
import time
from collections.abc import Iterable, Iterator
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from arena.cli import shared
from arena.errors import ArenaError
from arena.results.printable import printable_lines

_TRIES_FOR_EACH = 50  # lines that a judge may turn down, for each that is asked for
_TELL_EVERY_S = 5.0


class Command(TyperCommand):
    """Lets `--judge` stand without a value, which typer has no setting for."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        words = [
            "--judge=expert" if word == "--judge" and following.startswith("-") else word
            for word, following in itertools.pairwise([*args, "-"])
        ]
        return super().parse_args(ctx, words)


def openings(
    game: shared.GameName,
    plies: Annotated[int, typer.Option(min=1, max=1000, help="Moves in each line.")] = 2,
    count: Annotated[int, typer.Option(min=1, max=10**6, help="Lines in the book.")] = 100,
    judge: Annotated[
        str | None,
        typer.Option(
            metavar="[ENGINE]", help="Keep the lines that it finds even; expert by default."
        ),
    ] = None,
    move: shared.MoveTime = None,
    nodes: Annotated[str | None, typer.Option(help="The judge's nodes per move; 200.")] = None,
    depth: shared.Depth = None,
    players: shared.Players = None,
    option: shared.GameOptions = None,
    seed: shared.Seed = None,
    workers: shared.Workers = None,
) -> None:
    """Write a book of distinct openings to stdout.

    \b
    Example:
      arena openings streak --plies 3 --count 50 --judge > book.txt
    """
    from arena.api import plan_for
    from arena.tools.make_book import Judge, distinct_lines
    from arena.tournament.machine import worker_count
    from arena.tournament.preparing import ready_setup

    keys = {
        "game": game,
        "players": players,
        "options": shared.game_options(option),
        "time": shared.time_control(None, move, nodes, depth) or {"nodes": 200},
        "engines": [judge or "random"],
        "workers": workers,
    }
    plan = plan_for(None, keys)
    (planned,) = plan.labels.values()
    seed = seed or secrets.token_hex(4)
    given = {"plies": plies, "count": count, "players": players, "judge": judge}
    given |= {"move": move, "nodes": nodes, "depth": depth, "seed": seed}
    words = ["arena", "openings", game, *(word for pair in option or [] for word in ("-o", pair))]
    words += [word for key, value in given.items() if value for word in (f"--{key}", str(value))]
    header = " ".join(f"# {shlex.join(words)}".splitlines())
    lines, kept = distinct_lines(planned.game, plies, seed), 0
    with contextlib.ExitStack() as stack:
        if judge:
            setup = stack.enter_context(ready_setup(plan, _tell))
            jury = Judge(setup, planned.game, worker_count(plan))
            verdicts = stack.enter_context(contextlib.closing(jury)).verdicts
            lines = _even(verdicts(itertools.islice(lines, _TRIES_FOR_EACH * (count + 2))), count)
            _tell(f"Judging lines from seed {seed}; each is played several times.")
        for line in itertools.islice(lines, count):
            print(line if kept else f"{header}\n{line}", flush=True)
            kept += 1
    if kept < count:
        kind = "even" if judge else "distinct"
        raise ArenaError(f"only {kept} {kind} lines of {plies} moves were found: raise --plies")


def _tell(line: str) -> None:
    print(printable_lines(line), file=sys.stderr)


def _even(verdicts: Iterable[tuple[str, bool]], count: int) -> Iterator[str]:
    """Up to `count` even lines, with the tally on stderr every few seconds and at the end."""
    kept, rejected, told = 0, 0, time.monotonic()

    def tell() -> None:
        _tell(f"{kept:,}/{count:,} lines kept, {rejected:,} rejected as uneven")

    for line, even in verdicts:
        kept, rejected = kept + even, rejected + (not even)
        if kept == count or time.monotonic() - told > _TELL_EVERY_S:
            told = time.monotonic()
            tell()
        if even:
            yield line
    tell()
