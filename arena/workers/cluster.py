"""The workers of a Dask cluster, as its client sees them.

Each thread of each worker has one batch of games at a time, so that nothing waits in Dask's own
queues: a stop reaches every game, and a silent worker's games are known.
"""

import contextlib
import logging
import os
import pickle
import queue
import secrets
import threading
import time
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from importlib import metadata
from typing import Any

from arena.errors import ArenaError, InputError, missing_extra
from arena.referee.jobs import Reply, Setup, Task, Void
from arena.results.manifest import Manifest
from arena.version import VERSION
from arena.workers import cluster_node
from arena.workers.dispatch import Interrupts
from arena.workers.local import Pace

CONNECT_S = 10
SILENT_S = 20  # a scheduler or a worker that says nothing for so long is taken for lost
_BATCH_S = 1.0
_MAX_BATCH = 500
_RECOUNT_S = 1.0


@contextlib.contextmanager
def _dask_is_quiet() -> Iterator[None]:
    """Dask logs tracebacks of the failures that we report in a sentence."""
    names = ("distributed", "tornado")
    loggers = [
        logging.getLogger(n) for n in [*logging.root.manager.loggerDict] if n.startswith(names)
    ]

    def drop(record: logging.LogRecord) -> bool:
        return False

    with contextlib.ExitStack() as stack:
        for logger in loggers:
            logger.addFilter(drop)
            stack.callback(logger.removeFilter, drop)
        yield


class ClusterWorkers:
    def __init__(
        self,
        address: str,
        setup: Setup,
        manifest: Manifest,
        interrupts: Interrupts,
        warn: Callable[[str], None],
    ) -> None:
        try:
            import distributed
        except ImportError:
            raise missing_extra("a cluster", "cluster") from None
        self.dask: Any = distributed
        self.address = address
        self.manifest = manifest
        self.interrupts = interrupts
        self.id = secrets.token_hex(8)
        self.copies: dict[str, Any] = {}  # a future for each stored copy, packed
        self.in_flight: dict[Any, tuple[str, list[Task]]] = {}  # with the worker's address
        self.finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self.pace = Pace()
        self.threads: dict[str, int] = {}  # of the workers that are heard from
        self.heard: dict[str, tuple[float, float]] = {}  # the scheduler's time, and ours
        self.counted, self.lost = 0.0, False
        self.update(setup)
        with contextlib.ExitStack() as on_failure:
            on_failure.enter_context(_dask_is_quiet())
            try:
                with warnings.catch_warnings(action="ignore"):
                    self.client = self.dask.Client(address, timeout=CONNECT_S, set_as_default=False)
            except (OSError, ValueError) as error:
                raise ArenaError(f"cannot reach a Dask scheduler at {address}: {error}") from None
            on_failure.callback(self._leave)
            self._check_workers()
            self.closing = on_failure.pop_all()
        if not self.threads:
            warn(f"{address} has no workers yet; waiting for them")

    def update(self, setup: Setup) -> None:
        engines = [engine for engine in self.manifest.engines if engine.name in setup.engines]
        files = {e.name: (e.folder, e.files_in_place()) for e in engines if not e.replaced}
        env = {k: text for k, text in os.environ.items() if cluster_node.CLIENTS_OWN.fullmatch(k)}
        rules = cluster_node.rules_here(setup)
        self.session = cluster_node.Session(self.id, setup, VERSION, files, env, rules)

    def _within(self, seconds: float, call: Callable[[], Any], stoppable: bool = True) -> Any:
        """The call's result, or `TimeoutError`. Dask's own calls may wait for ever."""
        answers: queue.SimpleQueue[tuple[Any, Exception | None]] = queue.SimpleQueue()

        def work() -> None:
            try:
                answers.put((call(), None))
            except Exception as error:
                answers.put((None, error))

        threading.Thread(target=work, daemon=True).start()
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline and not (stoppable and self.interrupts.halted):
            with contextlib.suppress(queue.Empty):
                result, error = answers.get(timeout=0.1)
                if error:
                    raise error
                return result
        raise TimeoutError

    def _failure(self, error: Exception) -> ArenaError:
        if self.client.status == "running" and not isinstance(error, OSError | CancelledError):
            return ArenaError(
                f"Dask failed at {self.address}: {error!r}. Every machine needs the same version "
                f"of 'distributed', and this one has {self.dask.__version__}"
            )
        self.lost = True
        return ArenaError(
            f"lost the Dask scheduler at {self.address}. The finished games are stored, and the "
            "same command goes on from them."
        )

    def _on_workers(self, seconds: float, *call: Any, stoppable: bool = True) -> dict[str, Any]:
        """The answers of those workers that give one in time."""
        answers: dict[str, Any] = {}

        def ask(worker: str) -> None:
            with contextlib.suppress(Exception):
                answers.update(self.client.run(*call, workers=[worker], on_error="return"))

        threads = [threading.Thread(target=ask, args=[w], daemon=True) for w in self.threads]
        for thread in threads:
            thread.start()
        with contextlib.suppress(TimeoutError):
            self._within(seconds, lambda: list(map(threading.Thread.join, threads)), stoppable)
        return dict(answers)

    def _check_workers(self) -> None:
        self._count_threads()
        # This call needs nothing of ours on the worker, so it also finds where we are missing.
        versions = self._on_workers(CONNECT_S, metadata.version, "hex-arena")
        problems = [
            f"{worker} has {f'hex-arena {found}' if isinstance(found, str) else 'no hex-arena'}, "
            f"and the client {VERSION}"
            for worker, found in versions.items()
            if found != VERSION and not isinstance(found, OSError)
        ]
        if not problems:
            findings = self._on_workers(CONNECT_S, cluster_node.mismatch, self.session).items()
            problems = [
                f"{worker}: {found}" for worker, found in findings if isinstance(found, str)
            ]
        if problems:
            raise InputError("the cluster does not match this machine:\n  " + "\n  ".join(problems))

    def _count_threads(self) -> None:
        if time.monotonic() - self.counted < _RECOUNT_S:
            return
        client = self.client
        try:
            if client.status != "running":
                raise ConnectionError
            known = self._within(
                SILENT_S, lambda: client.sync(client.scheduler.identity, n_workers=-1)["workers"]
            )
        except Exception as error:  # Dask has no one type for a closed connection
            if self.interrupts.halted:
                self.lost = True
                return
            raise self._failure(error) from error
        self.counted = now = time.monotonic()
        for worker, facts in known.items():
            if self.heard.get(worker, (None,))[0] != facts["last_seen"]:
                self.heard[worker] = (facts["last_seen"], now)
        self.threads = {
            w: f["nthreads"] for w, f in known.items() if now - self.heard[w][1] < SILENT_S
        }

    def _packed_copies(self, tasks: list[Task]) -> dict[str, Any]:
        """Dask carries each to a worker once, and keeps it there."""
        names = cluster_node.engines_in(tasks)
        specs = [spec for spec in map(self.session.setup.engines.__getitem__, names) if spec.copy]
        for spec in specs:
            if spec.copy not in self.copies:
                with warnings.catch_warnings(action="ignore"):  # of a large task
                    packed = cluster_node.pack(spec.folder)
                    self.copies[spec.copy] = self.client.submit(bytes, packed, pure=False)
        return {spec.copy: self.copies[spec.copy] for spec in specs}

    def feed(self, take: Callable[[int], list[Task]]) -> None:
        self._count_threads()
        free = Counter(self.threads) - Counter(worker for worker, _ in self.in_flight.values())
        for worker in free.elements():
            tasks = take(self.pace.games_in(_BATCH_S, _MAX_BATCH))
            if not tasks:
                return
            # As bytes, since Dask would search every tuple in its arguments for tasks of its own.
            parcel = pickle.dumps((self.session, tasks))
            try:
                future = self.client.submit(
                    cluster_node.play_parcel,
                    parcel,
                    self._packed_copies(tasks),
                    pure=False,
                    workers=[worker],
                )
            except Exception as error:
                raise self._failure(error) from error
            self.in_flight[future] = (worker, tasks)
            future.add_done_callback(self.finished.put)

    def busy(self) -> bool:
        return bool(self.in_flight)

    def _give_up(self, future: Any) -> list[Reply]:
        with contextlib.suppress(Exception):
            future.release()
        return [Void(task, "a cluster worker was lost") for task in self.in_flight.pop(future)[1]]

    def collect(self, timeout: float) -> list[Reply]:
        self._count_threads()
        gone = [f for f, (worker, _) in self.in_flight.items() if worker not in self.threads]
        if gone:
            return [void for future in gone for void in self._give_up(future)]
        try:
            future = self.finished.get(timeout=timeout)
        except queue.Empty:
            return []
        if future not in self.in_flight:
            return []
        try:
            replies: list[Reply] = pickle.loads(self._within(SILENT_S, future.result))
        except (self.dask.KilledWorker, TimeoutError):
            return self._give_up(future)
        except Exception as error:
            if future.status != "error":
                raise self._failure(error) from error
            raise ArenaError(f"a cluster worker cannot play: {error!r}") from error
        del self.in_flight[future]
        self.pace.note(replies)
        return replies

    def cancel_waiting(self) -> None:
        self._on_workers(2, cluster_node.cancel_waiting, self.id)

    def _leave(self) -> None:
        if not self.lost:
            self._on_workers(2, cluster_node.end_session, self.id, stoppable=False)
        with contextlib.suppress(Exception):
            self._within(2, lambda: self.client.close(timeout=1), stoppable=False)

    def close(self) -> None:
        self.closing.close()
