"""What runs on a Dask worker.

Each of its threads hands the games to a referee process of its own, so that no clock waits for
Dask's interpreter lock, and the engines stay warm from batch to batch.
"""

import pickle
import socket
import threading
from typing import NamedTuple

from arena.referee.jobs import Fatal, Reply, Setup, Task
from arena.referee.launch import changed_files
from arena.tournament.worker import Worker
from arena.version import VERSION

IDLE_S = 30.0  # then the engines are let go, in case their client was killed


class Session(NamedTuple):
    id: str
    setup: Setup
    version: str
    files: dict[str, dict[str, str]]  # the client's hashes, by engine


_lock = threading.Lock()
_idle: dict[Worker, tuple[str, threading.Timer]] = {}
_busy: dict[Worker, str] = {}
_ended: set[str] = set()


def mismatch(session: Session) -> str | None:
    """How this host differs from the client, if it does."""
    host = socket.gethostname()
    if session.version != VERSION:
        return f"host {host} has hex-arena {VERSION}, and the client {session.version}"
    for name, hashes in session.files.items():
        spec = session.setup.engines[name]
        if changed := changed_files(spec, hashes):
            return (
                f"on host {host}, engine {name!r} is missing or differs from the client's: "
                f"{', '.join(changed)} in {spec.folder}"
            )
    return None


def _let_go(worker: Worker) -> None:
    worker.dismiss()
    worker.join()


def _retire(worker: Worker) -> None:
    with _lock:
        entry = _idle.pop(worker, None)
    if entry:
        entry[1].cancel()
        _let_go(worker)


def _take_idle(session_id: str) -> Worker | None:
    with _lock:
        for worker, (owner, timer) in _idle.items():
            if owner == session_id:
                timer.cancel()
                del _idle[worker]
                return worker
    return None


def play_parcel(parcel: bytes) -> bytes:
    return pickle.dumps(_play_batch(*pickle.loads(parcel)))


def _play_batch(session: Session, tasks: list[Task]) -> list[Reply]:
    worker = _take_idle(session.id)
    if worker is None:
        if problem := mismatch(session):  # a worker that joined late was not checked before
            return [Fatal(problem)]
        worker = Worker(session.setup)
    with _lock:
        _busy[worker] = session.id
    replies: list[Reply] = []
    if session.id not in _ended:
        worker.give(tasks)
    while worker.tasks:
        replies += worker.receive()
    timer = threading.Timer(IDLE_S, _retire, [worker])
    timer.daemon = True
    with _lock:
        del _busy[worker]
        _idle[worker] = (session.id, timer)
        timer.start()
    if worker.dead or session.id in _ended:
        _retire(worker)
    return replies


def end_session(session_id: str) -> None:
    with _lock:
        _ended.add(session_id)
        idle = [worker for worker, (owner, _) in _idle.items() if owner == session_id]
        for worker, owner in _busy.items():
            if owner == session_id:
                worker.process.terminate()
    for worker in idle:
        _retire(worker)
