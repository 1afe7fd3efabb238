"""Whether this machine can play a plan as it asks, and with how many workers."""

import os
from collections.abc import Callable
from pathlib import Path

from arena.contest.downloads import entries_line
from arena.contest.program import HandedIn
from arena.errors import InputError
from arena.processes.cores import core_count
from arena.processes.sandbox import require_sandbox
from arena.results.schema import FILE_NAME
from arena.tournament.plan import Plan

SAFE_SEED_LENGTH = 20
_OTHER_IDS = "Name the roster's column that has these ids, as in: roster: {file: FILE, id: HEADING}"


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
        shelf = program.shelf if isinstance(program, HandedIn) else None
        exposed = not (program.settings.sandbox or program.withdrawn)
        if shelf and exposed and any(one.is_upload for one in shelf.hand_ins()):
            raise InputError(f"{program.name} came by upload, so it cannot have 'sandbox: false'")
    entries = config.takes_entries and config.engine_defaults.sandbox is not False
    # On a cluster, only builds run here.
    if entries or any(not config.cluster or program.settings.build for program in confined):
        require_sandbox()
    return entries or bool(confined)


def _check_hand_ins(plan: Plan, folder: Path, warn: Callable[[str], None]) -> None:
    # A final is not drawn without a hand-in. Once it has begun, a later one cannot stop it.
    for doubt in filter(None, (one.doubt for one in plan.qualifiers.values())):
        if not (folder / FILE_NAME).exists():
            raise InputError(f"{doubt}: run its file again first, without --watch")
        warn(doubt)
    if plan.hand_ins and (patterns := plan.config.entries):
        delivery = plan.hand_ins.delivery
        if delivery.notes and not delivery.files:
            advice = f"Write: {entries_line(patterns, delivery)}" if delivery.advice else _OTHER_IDS
            raise InputError(f"no download is anybody's: {delivery.notes[0]}. {advice}")
        if not delivery.paths or not (delivery.files or plan.hand_ins.roster):
            warn(f"'entries' matches nothing in {plan.base}: {', '.join(patterns)}")


def check_machine(plan: Plan, folder: Path, warn: Callable[[str], None]) -> None:
    config = plan.config
    _check_hand_ins(plan, folder, warn)
    if check_sandbox(plan, folder) and config.seed and len(config.seed) < SAFE_SEED_LENGTH:
        warn("a bot can guess a seed this short, and then the cards: leave 'seed' out")
    if config.affinity and (config.cluster or not hasattr(os, "sched_setaffinity")):
        raise InputError("'affinity' needs Linux, and is for local workers only")
