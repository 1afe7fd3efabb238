import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli.shared import say
from arena.errors import InputError

if TYPE_CHECKING:
    from arena.referee.conduct import Finding


def check(
    command: Annotated[list[str], typer.Argument(metavar="-- COMMAND...")],
    game: Annotated[
        list[str] | None, typer.Option(help="Check only this game; may be repeated.")
    ] = None,
    like: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Take an entry as this tournament would."),
    ] = None,
    no_sandbox: Annotated[
        bool, typer.Option("--no-sandbox", help="With --like: do not confine the entry.")
    ] = False,
    timeout: Annotated[
        float, typer.Option(min=0.1, max=3600, help="Seconds to wait for an answer off the clock.")
    ] = 10,
) -> None:
    """Test a bot's conduct, and say how to mend each fault.

    \b
    Example:
      arena check --game bridge -- python3 bot.py
      arena check --like contest.yaml my-bot.zip
    """
    from arena.games.registry import find_spec
    from arena.processes.launch import builtin_command
    from arena.processes.spec import EngineSpec
    from arena.programs.words import engine_item
    from arena.referee.conduct import MARGIN, ConductCheck

    if like is not None:
        if command[1:] or game:
            raise InputError("--like FILE takes one entry, and the file's games")
        _check_entry(like, Path(command[0]), timeout, not no_sandbox)
        return
    games = [find_spec(name).id for name in game or []]
    if len(command) == 1:
        entry = engine_item(command[0])
        command = (
            list(builtin_command(entry["builtin"])) if "builtin" in entry else entry["command"]
        )
    spec = EngineSpec("bot", tuple(command or [""]), os.getcwd())
    faults = len(_tell(ConductCheck(spec, timeout).findings(games), "FAIL") - {MARGIN})
    say([f"{faults} check(s) failed." if faults else "All checks passed."])
    if faults:
        raise typer.Exit(1)


def _check_entry(file: Path, entry: Path, timeout: float, may_confine: bool) -> None:
    from arena.tools.try_entry import EntryRefusedError, try_entry
    from arena.tournament.plan import load_plan

    try:
        faults = _tell(
            try_entry(load_plan(file), entry, timeout, lambda line: say([line]), may_confine),
            "WARN",
        )
    except EntryRefusedError as refusal:
        say([f"FAIL  {refusal}", f"{file} would leave this entry out."])
        raise typer.Exit(1) from None
    verdict = f"{file} would take this entry" + ("" if may_confine else " without a sandbox")
    say([verdict + (", but it may forfeit games." if faults else ".")])


def _tell(findings: Iterable["Finding"], mark: str) -> set[str]:
    """Returns the names of the checks that found something."""
    from arena.referee.conduct import MARGIN
    from arena.report.game_text import evidence_lines

    faults = set()
    for name, fault, remedy in findings:
        if fault is None:
            say([f"ok    {name}"])
            continue
        faults.add(name)
        evidence = evidence_lines(fault.traffic, fault.stderr)
        shown = "WARN" if name == MARGIN else mark
        say([f"{shown}  {name}: {fault.detail}", *evidence, f"  To mend it: {remedy}"])
    return faults
