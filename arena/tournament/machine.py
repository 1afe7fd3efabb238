"""Whether this machine can play a plan as it asks, and with how many workers."""

import os
from collections.abc import Callable
from pathlib import Path

from arena.contest.marks import waiting_entrants
from arena.errors import InputError
from arena.processes.cores import core_count
from arena.processes.sandbox import require_sandbox
from arena.programs.uploaded import Uploaded
from arena.results.schema import FILE_NAME
from arena.tournament.entrants import earlier_folder
from arena.tournament.plan import Plan

SAFE_SEED_LENGTH = 20


def worker_count(plan: Plan) -> int:
    return plan.config.workers or core_count()


def check_sandbox(plan: Plan, folder: Path) -> bool:
    """Returns whether anything is to be confined, now or when entries come."""
    config = plan.config
    confined = [p for p in plan.entrants.values() if p.settings.sandbox and not p.withdrawn]
    for program in confined:
        if program.home and Path(program.home).resolve() == folder.resolve():
            raise InputError(f"{program.name} would see the results in its folder: change --out")
    for program in plan.entrants.values():
        if isinstance(program, Uploaded) and not (program.settings.sandbox or program.withdrawn):
            raise InputError(f"{program.name} came by upload, so it cannot have 'sandbox: false'")
    entries = config.takes_entries and config.engine_defaults.sandbox is not False
    # On a cluster, only builds run here.
    if entries or any(not config.cluster or program.settings.build for program in confined):
        require_sandbox()
    return entries or bool(confined)


def _check_qualifiers(plan: Plan, folder: Path, warn: Callable[[str], None]) -> None:
    """A final is not drawn without a hand-in. Once it has begun, a later one cannot stop it."""
    barred = {own.name for own in plan.config.engines if own.withdrawn}
    for own in (own for own in plan.config.engines if own.earlier_run):
        from arena.analysis.run import Run  # it loads numpy

        run = Run(earlier_folder(own, plan.base))
        roster, out = run.stored.roster, {e.entrant for e in run.stored.engines if e.withdrawn}
        if roster and (names := sorted(waiting_entrants(roster, run.folder) - barred - out)):
            problem = (
                f"the run in {own.earlier_run} has not taken in the newest hand-in of "
                f"{', '.join(names)}"
            )
            if not (folder / FILE_NAME).exists():
                raise InputError(f"{problem}: run its file again first, without --watch")
            warn(problem)


def check_machine(plan: Plan, folder: Path, warn: Callable[[str], None]) -> None:
    config = plan.config
    local = not config.cluster
    _check_qualifiers(plan, folder, warn)
    if check_sandbox(plan, folder) and config.seed and len(config.seed) < SAFE_SEED_LENGTH:
        warn("a bot can guess a seed this short, and then the cards: leave 'seed' out")
    if config.entries and not (plan.hand_ins.found or plan.hand_ins.paths):
        warn(f"'entries' matches nothing in {plan.base}: {', '.join(config.entries)}")
    if config.affinity and not (local and hasattr(os, "sched_setaffinity")):
        raise InputError("'affinity' needs Linux, and is for local workers only")
    count, cores = worker_count(plan), core_count()
    if local and count > cores:
        warn(f"{count} workers share {cores} cores, so engines may lose on time")
