"""Gathers the subcommands, and turns errors into messages and exit codes."""

import io
import sys
from importlib import import_module
from typing import Annotated

import typer

from arena.errors import ArenaError, InputError
from arena.results.printable import printable_lines
from arena.version import VERSION, is_compiled

COMMANDS = (
    *("run", "match", "rate", "standings", "export", "report", "replay", "verify"),
    *("games", "new", "check", "engine", "play", "schema"),
)

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _name in COMMANDS:
    app.command(_name)(getattr(import_module(f"arena.cli.{_name}"), _name))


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
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # an ASCII terminal must not end a run
    try:
        app(prog_name="arena")
    except (ArenaError, OSError) as error:
        print(f"error: {printable_lines(str(error))}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
    except KeyboardInterrupt:
        sys.exit(130)
