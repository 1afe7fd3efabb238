"""Gathers the subcommands, and turns errors into messages and exit codes."""

import io
import os
import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from arena.errors import ArenaError, InputError
from arena.results.printable import printable_lines
from arena.version import VERSION, is_compiled

JOBS = {
    "Play a tournament": ("run", "match", "sprt", "status", "serve"),
    "Read the results": ("rate", "standings", "list", "export", "report", "feedback"),
    "Look into games": ("replay", "rerun", "verify"),
    "Write a bot": ("games", "play", "new", "check", "engine", "perft", "vectors"),
    "Prepare a tournament": ("openings", "schema"),
}
COMMANDS = tuple(name for names in JOBS.values() for name in names)


class _ByJob(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, COMMANDS))
        room = formatter.width - width - 4
        for job, names in JOBS.items():
            with formatter.section(job):
                formatter.write_dl(
                    [(n.ljust(width), self.commands[n].get_short_help_str(room)) for n in names]
                )


app = typer.Typer(
    cls=_ByJob,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _name in COMMANDS:
    _module = import_module(f"arena.cli.{_name}")
    app.command(_name, cls=getattr(_module, "Command", None))(getattr(_module, _name))


def _show_version(asked: bool) -> None:
    if asked:
        print(f"hex-arena {VERSION} ({'compiled' if is_compiled() else 'interpreted'})")
        raise typer.Exit


@app.callback()
def _arena(
    version: Annotated[
        bool,
        typer.Option(
            "--version",
            callback=_show_version,
            is_eager=True,
            help="Show the version, and whether the rules are compiled.",
        ),
    ] = False,
) -> None:
    """Tournaments for bots that play hexagon games.

    \b
    Example:
      arena match bridge mcts random --nodes 200
    """


def run_app() -> None:
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        # It was closed, and the next file opened would take its place.
        if getattr(sys, name) is None:
            os.dup2(os.open(os.devnull, os.O_RDWR), number)
            os.set_inheritable(number, True)
            setattr(sys, name, os.fdopen(number, "w" if number else "r"))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # an ASCII terminal must not end a run
    try:
        app(prog_name="arena")
    except BrokenPipeError:  # as after `| head`
        os._exit(1)
    except (ArenaError, OSError) as error:
        print(f"error: {printable_lines(str(error))}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
