"""Takes one entry exactly as a tournament would, but into a folder that is thrown away."""

import dataclasses
import shlex
from collections.abc import Callable, Iterator
from pathlib import Path

from arena.contest.downloads import sort_out
from arena.contest.program import HandedIn
from arena.contest.roster import read_roster
from arena.errors import InputError
from arena.identity.hashes import stamp
from arena.processes.causes import likely_cause
from arena.processes.sandbox import require_sandbox
from arena.programs.entries import entry_name
from arena.programs.entries.unpacking import walk
from arena.referee.conduct import ConductCheck, Finding
from arena.referee.single import StartError, checked_referee
from arena.results.engines import StoredEngine
from arena.tournament.entrants import keys_for_entry
from arena.tournament.plan import Plan
from arena.tournament.preparing import prepared

_IN_THE_SANDBOX = (
    "the contest has a sandbox, and this trial has none: there a bot has no network, sees no files "
    "but its own and the system's, and can write only to /tmp"
)


class EntryRefusedError(Exception):
    """The tournament would leave the entry out, for this reason."""


def _recipe_lines(record: StoredEngine) -> Iterator[str]:
    build, command = record.settings.build or [], record.settings.command or []
    if build:
        yield f"it is built with: {build[2] if build[:2] == ['sh', '-c'] else shlex.join(build)}"
    if command:
        yield f"it is run as: {' '.join(command)}"
    if record.left_out:
        yield f"left out: {', '.join(record.left_out)}"


def try_entry(
    plan: Plan, path: Path, patience: float, say: Callable[[str], None], may_confine: bool = True
) -> Iterator[Finding]:
    """Raises `EntryRefusedError`, or else yields how the entry behaves in play."""
    if not path.exists():
        raise InputError(f"there is no {path}")
    path = path.resolve()
    name = entry_name(path)
    if plan.config.roster and (file := plan.roster_file) and file.exists():  # a student lacks it
        roster = read_roster(file, plan.config.roster)
        owners = sort_out(plan.config.entries, plan.base, roster).files.items()
        name = next((n for n, own in owners if any(f.path.resolve() == path for f in own)), name)
    program = HandedIn.of(
        name, (path,), keys_for_entry(plan.config, name), plan.config.engine_defaults
    )
    if is_freer := program.settings.sandbox and not may_confine:
        program = dataclasses.replace(program, settings=program.settings.but(sandbox=False))
        say(_IN_THE_SANDBOX)
    if program.settings.sandbox:
        try:
            require_sandbox()
        except InputError as error:
            raise InputError(f"{error}\nFor an entry of your own, add --no-sandbox.") from None
    with prepared(dataclasses.replace(plan, entrants={name: program}), say) as (setup, records):
        for line in _recipe_lines(records[name]):
            say(line)
        if reason := records[name].excluded:
            raise EntryRefusedError(reason)
        copy = Path(setup.engines[name].folder)
        before = {file: stamp(file) for file in walk(copy, [])}
        try:
            with checked_referee(setup):
                pass
        except StartError as error:
            raise EntryRefusedError(error.problem) from None
        yield Finding("it is built, and passes the start-up check", None, "")
        games = {label: planned.game for label, planned in plan.labels.items()}
        for finding in ConductCheck(setup.engines[name], patience, setup).in_games(games):
            if finding.fault:
                finding.fault.detail += likely_cause(setup.engines[name], finding.fault.stderr)
            yield finding
        written = [file for file in walk(copy, []) if stamp(file) != before.get(file)]
        if is_freer and written:
            names = ", ".join(str(file.relative_to(copy)) for file in written[:5])
            raise EntryRefusedError(
                f"it writes {names} in its folder, which is read-only in the contest. Unless it "
                "catches that error, it crashes there: write to stderr, or to /tmp"
            )
