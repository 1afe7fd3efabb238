"""What programs are prepared with: the run's folder of stored copies, and its builds."""

import contextlib
import subprocess
import threading
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from arena.errors import ArenaError, InputError
from arena.processes.build import build
from arena.processes.spec import EngineSpec
from arena.referee.jobs import Setup
from arena.results.engines import StoredEngine

_locks: defaultdict[Path, threading.Lock] = defaultdict(threading.Lock)  # by stored copy


def _remove(folder: Path) -> None:
    """`shutil.rmtree` fails on what a build may leave: very deep folders, and read-only ones."""
    if folder.exists():
        for words in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            subprocess.run([*words, folder], stderr=subprocess.DEVNULL, env={})


@dataclass(frozen=True)
class Workshop:
    copies: Path
    setup: Setup
    build_seconds: float
    say: Callable[[str], None]
    shared: set[Path]  # folders that are no one engine's own
    hidden: set[Path]  # files that are part of no program
    has_versions: bool = False
    keeps_old_versions: bool = False
    stop: threading.Event = field(default_factory=threading.Event)
    built: list[tuple[EngineSpec, StoredEngine]] = field(default_factory=list)  # in one folder

    def build(self, spec: EngineSpec, record: StoredEngine) -> None:
        if spec.build:
            self.say(f"building {spec.name}")
            record.build_log, problem = build(spec, self.setup, self.build_seconds, self.stop)
            if problem:
                raise InputError(problem)

    def keep(self, record: StoredEngine, make: Callable[[Path], object]) -> None:
        """Have `make` fill the folder of the record's stored copy, unless that is whole already."""
        folder = self.copies / record.stored_copy
        log = folder.with_suffix(".log")  # it is written last
        try:
            with _locks[folder], contextlib.ExitStack() as undo:
                if not (log.exists() and folder.exists()):
                    log.unlink(missing_ok=True)
                    _remove(folder)
                    undo.callback(_remove, folder)
                    folder.mkdir(parents=True)
                    make(folder)
                    log.write_text(record.build_log, encoding="utf-8")
                    undo.pop_all()
                record.build_log = log.read_text(encoding="utf-8")
        except OSError as error:
            raise ArenaError(
                f"cannot store a copy of {record.name} in {self.copies}: {error.strerror or error}"
                ". Nobody is left out for that: put it right, and run the same command again"
            ) from error
