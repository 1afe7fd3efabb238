import os
from typing import Annotated

import typer

from arena.cli.shared import engine_entries, say


def check(
    command: Annotated[list[str], typer.Argument(metavar="-- COMMAND...")],
    game: Annotated[
        list[str] | None, typer.Option(help="Check only this game; may be repeated.")
    ] = None,
    timeout: Annotated[
        float, typer.Option(min=0.1, max=3600, help="Seconds to wait for an answer off the clock.")
    ] = 10,
) -> None:
    """Test a bot's conduct, and say how to mend each fault.

    \b
    Example:
      arena check --game bridge -- python3 bot.py
    """
    from arena.games.registry import find_spec
    from arena.referee.conduct import Examination
    from arena.referee.jobs import EngineSpec
    from arena.referee.launch import builtin_command
    from arena.report.game_text import evidence_lines

    games = [find_spec(name).id for name in game or []]
    if len(command) == 1:
        entry = engine_entries(command)[0]
        command = (
            list(builtin_command(entry["builtin"])) if "builtin" in entry else entry["command"]
        )
    spec = EngineSpec("bot", tuple(command or [""]), os.getcwd())
    faults = 0
    for name, fault, remedy in Examination(spec, timeout).findings(games):
        if fault is None:
            say([f"ok    {name}"])
            continue
        faults += 1
        evidence = evidence_lines(fault.traffic, fault.stderr)
        say([f"FAIL  {name}: {fault.detail}", *evidence, f"  To mend it: {remedy}"])
    say([f"{faults} check(s) failed." if faults else "All checks passed."])
    if faults:
        raise typer.Exit(1)
