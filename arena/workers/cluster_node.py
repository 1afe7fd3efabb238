"""What runs on a Dask worker.

Each of its threads hands the games to a referee process of its own, so that no clock waits for
Dask's interpreter lock, and the engines stay warm from batch to batch.
"""

import io
import os
import pickle
import re
import secrets
import shutil
import socket
import tarfile
import tempfile
import threading
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from arena.games.registry import game_version
from arena.identity.hashes import UNREADABLE, changed_files, file_hash
from arena.processes.cores import core_share
from arena.referee.jobs import Fatal, Job, Reply, Setup, Task, Void
from arena.version import VERSION
from arena.workers.process import Forker
from arena.workers.worker import Worker, dismiss, worker_main

IDLE_S = 30.0  # then the engines are let go, in case their client was killed
# These variables must have the client's values, and not those that Dask has set.
CLIENTS_OWN = re.compile(
    r"DASK_.*|HEX_ARENA_GAME_FILES|(OMP|MKL|OPENBLAS)_NUM_THREADS|MALLOC_TRIM_THRESHOLD_|PYTHONHASHSEED"
)


class Session(NamedTuple):
    id: str
    setup: Setup
    version: str
    files: dict[str, tuple[str, dict[str, str]]]  # by engine, its folder and the client's hashes
    env: dict[str, str]  # the client's values of the variables that Dask sets
    rules: dict[str, str | None]  # the client's `rules_here`


def rules_here(setup: Setup) -> dict[str, str | None]:
    """The versions of the games that have one, and the hashes of plug-in games' files."""
    versions = {spec.game: game_version(spec.game) for spec in setup.labels.values()}
    return versions | {path: file_hash(Path(path)) for path in setup.game_files}


def engines_in(tasks: list[Task]) -> set[str]:
    return {name for task in tasks for name in (task.engines if isinstance(task, Job) else task)}


def pack(folder: str) -> bytes:
    """A stored copy of an entry, built, as one string of bytes. Its links stay links."""
    home, packed = Path(folder).resolve(), io.BytesIO()

    def portable(member: tarfile.TarInfo) -> tarfile.TarInfo:
        member.mode, member.uid, member.gid = member.mode & 0o755, 0, 0
        member.uname = member.gname = ""
        if member.issym() and Path(member.linkname).is_relative_to(home):  # the folder moves
            member.linkname = os.path.relpath(member.linkname, (home / member.name).parent)
        return member

    with tarfile.open(fileobj=packed, mode="w") as archive:
        archive.add(home, ".", filter=portable)
    return packed.getvalue()


def unpack(packed: bytes, folder: Path) -> None:
    with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
        # `pack` follows no link, so nothing is written through one. A link may lead to the system.
        archive.extraction_filter = lambda member, _: member
        archive.extractall(folder)


def mismatch(session: Session, tasks: list[Task] | None = None) -> str | None:
    """How this host differs from the client, if it does."""
    host = socket.gethostname()
    if session.version != VERSION:
        return f"host {host} has hex-arena {VERSION}, and the client {session.version}"
    for part, found in rules_here(session.setup).items():
        # An installed plug-in may be at another path here.
        if found not in (session.rules[part], UNREADABLE):
            return f"on host {host}, the game's rules differ from the client's: {part}"
    for name in session.files.keys() & engines_in(tasks) if tasks else session.files:
        spec, (home, hashes) = session.setup.engines[name], session.files[name]
        if spec.copy and home and not os.path.isdir(home):
            continue  # a Python bot's pickle may hold all that it needs
        spec = replace(spec, folder=home or spec.folder)
        if changed := changed_files(spec, hashes):
            return (
                f"on host {host}, engine {name!r} is missing or differs from the client's: "
                f"{', '.join(changed)} in {spec.folder}"
            )
    return None


class _Crew:
    """One session's referee processes on this host, and the folder of its entries' copies.

    It is no `WorkerPlugin`, since the scheduler would keep one for good if its client was killed.
    """

    def __init__(self) -> None:
        self.forker = Forker(worker_main)
        self.idle: list[Worker] = []
        self.busy: set[Worker] = set()
        self.home = Path(tempfile.gettempdir(), f"hex-arena-{secrets.token_hex(8)}")
        self.timer = threading.Timer(IDLE_S, self.retire)
        self.stopping = False

    def with_own_copies(self, setup: Setup, packed: dict[str, bytes]) -> Setup:
        for digest in [digest for digest in packed if not (self.home / digest).exists()]:
            self.home.mkdir(0o700, exist_ok=True)
            unpack(packed[digest], self.home / digest)
        engines = {
            name: replace(spec, folder=str(self.home / spec.copy)) if spec.copy else spec
            for name, spec in setup.engines.items()
        }
        return replace(setup, engines=engines)

    def play(self, session: Session, packed: dict[str, bytes], tasks: list[Task]) -> list[Reply]:
        with _lock:
            if self.stopping:
                return [Void(task, "cancelled") for task in tasks]
            setup = self.with_own_copies(session.setup, packed)
            own = {key: text for key, text in os.environ.items() if not CLIENTS_OWN.fullmatch(key)}
            self.forker.env = own | session.env
            worker = self.idle.pop() if self.idle else Worker(self.forker, setup, _free_cores())
            self.busy.add(worker)
            worker.update(setup)
            worker.give(tasks)
        replies: list[Reply] = []
        while worker.tasks:
            replies += worker.receive()
        with _lock:
            self.busy.remove(worker)
            if worker.dead:
                dismiss([worker])
            else:
                self.idle.append(worker)
            self.timer.cancel()
            self.timer = threading.Timer(IDLE_S, self.retire)
            self.timer.daemon = True
            self.timer.start()
        return replies

    def retire(self, even_if_busy: bool = False) -> None:
        with _lock:
            if even_if_busy or not self.busy:
                dismiss(self.idle)
                self.idle = []
                self.forker.close()
                shutil.rmtree(self.home, ignore_errors=True)


_lock = threading.Lock()
_crews: defaultdict[str, _Crew] = defaultdict(_Crew)  # by session


def _free_cores() -> list[int] | None:
    """The share of this host's cores that the fewest referees have."""
    from distributed import get_worker  # only a cluster's hosts need have Dask

    threads = get_worker().state.nthreads
    taken = [worker.cores for crew in _crews.values() for worker in (*crew.idle, *crew.busy)]
    return min((core_share(n, threads) for n in range(threads)), key=taken.count)


def play_parcel(parcel: bytes, packed: dict[str, bytes]) -> bytes:
    session, tasks = pickle.loads(parcel)
    # A host may have joined late, and a program may change at any time.
    if problem := mismatch(session, tasks):
        return pickle.dumps([Fatal(problem)])
    with _lock:
        crew = _crews[session.id]
    return pickle.dumps(crew.play(session, packed, tasks))


def cancel_waiting(session_id: str) -> None:
    with _lock:
        crew = _crews[session_id]
        crew.stopping = True
        for worker in crew.busy:
            worker.cancel_waiting()


def end_session(session_id: str) -> None:
    cancel_waiting(session_id)
    _crews[session_id].retire(even_if_busy=True)
