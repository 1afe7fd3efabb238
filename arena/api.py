"""`arena.run`: a tournament from Python. The commands that play one are clients of it."""

import contextlib
import itertools
import json
import os
import threading
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from arena.config.document import Document
from arena.identity.hashes import file_hash
from arena.identity.loads import is_code
from arena.processes.launch import named_files
from arena.programs.words import engine_items
from arena.report.terminal.progress import Quiet, progress_for
from arena.results.files import replacing
from arena.results.text import csv_lines
from arena.rules.chance import derive
from arena.tournament.confirmation import write_confirmation
from arena.tournament.plan import Plan, load_plan, make_plan
from arena.tournament.resume import DifferentRunError
from arena.tournament.runner import Runner, RunOptions

if TYPE_CHECKING:
    from arena.loaded import Run

_FREE_KEYS = ("deals", "workers", "cluster", "affinity")  # they may change on resuming


class Interrupted(KeyboardInterrupt):
    """The run was stopped by a signal. `run` has its results so far, if it had begun."""

    def __init__(self, run: "Run | None") -> None:
        super().__init__("the finished games are stored, and the same call goes on from them")
        self.run = run


def plan_for(file: str | os.PathLike[str] | None, keys: Mapping[str, Any]) -> Plan:
    keys = dict(keys)
    if isinstance(keys.get("engines"), Mapping | list | tuple):
        keys["engines"] = engine_items(keys["engines"])
    plan = (
        make_plan(Document("", keys)) if file is None else load_plan(Path(file).expanduser(), keys)
    )
    if file is None and plan.config.name is None:
        # The same call resumes, but a rebuilt bot or another setting gets a folder of its own.
        specs = [program.spec for program in plan.entrants.values() if program.home]
        code = [path for spec in specs for path in named_files(spec).values() if is_code(path)]
        given = plan.config.model_dump(
            exclude=set(_FREE_KEYS), exclude_defaults=True, warnings=False
        )
        digest = derive(json.dumps(given, default=str), *map(file_hash, code))
        plan.name = f"{next(iter(plan.labels))}-{digest[:6]}"
    return plan


def run(
    file: str | os.PathLike[str] | None = None,
    /,
    *,
    out: str | os.PathLike[str] | None = None,
    fresh: bool = False,
    progress: bool = True,
    log: bool = False,
    watch: bool = False,
    **keys: Any,
) -> "Run":
    """Play a tournament, or go on where it stopped, and return its results.

    The other keywords are the tournament file's keys, and take the place of those in `file`.
    Bad input raises `ValueError`.
    """
    plan = plan_for(file, keys)
    unnamed, stem = file is None and out is None and plan.config.name is None, plan.name
    # What sums the run up needs numpy, which can load while the engines start.
    loading = threading.Thread(target=import_module, args=["arena.loaded"], daemon=True)
    loading.start()
    for attempt in itertools.count(2):
        folder = plan.default_folder() if out is None else Path(out).expanduser()
        options = RunOptions(folder, fresh, log, watch, strict=file is None)
        with contextlib.closing(progress_for(folder) if progress else Quiet()) as shown:
            runner = Runner(plan, options, shown)
            try:
                finished = runner.run()
                break
            except DifferentRunError:
                if not unnamed:
                    raise
                plan.name = f"{stem}-{attempt}"
    if not runner.began:
        raise Interrupted(None)
    loading.join()
    from arena.loaded import Run
    from arena.ratings.elo import Rating

    results = Run(folder)
    with replacing(folder / "ratings.csv") as ratings:
        rows = results.rating_rows()[0]
        ratings.write(csv_lines([Rating._fields, *rows]).encode(errors="replace"))
    write_confirmation(plan, results)
    if not finished:
        raise Interrupted(results)
    if 0 < shown.resumed == shown.done:
        shown.say("Nothing was played: these are earlier results. --fresh plays anew.")
    return results
