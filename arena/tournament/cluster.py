"""The pool of a Dask cluster, as its client sees it."""

import contextlib
import logging
import pickle
import queue
import secrets
import time
import warnings
from collections.abc import Callable
from importlib import metadata
from typing import Any

from arena.errors import ArenaError, InputError
from arena.referee.jobs import Reply, Setup, Task, Void
from arena.tournament import cluster_node
from arena.tournament.pool import Pace
from arena.version import VERSION

CONNECT_S = 10
_BATCH_S = 1.0
_MAX_BATCH = 500
_BATCHES_PER_THREAD = 2
_RECOUNT_S = 1.0


class ClusterPool:
    def __init__(
        self,
        address: str,
        setup: Setup,
        files: dict[str, dict[str, str]],
        warn: Callable[[str], None],
    ) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError("a cluster needs Dask: install the extra 'cluster'") from None
        logging.disable(logging.ERROR)  # Dask logs tracebacks; its failures are told below
        self.dask: Any = distributed
        self.address = address
        self.session = cluster_node.Session(secrets.token_hex(8), setup, VERSION, files)
        self.in_flight: dict[Any, list[Task]] = {}
        self.finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self.pace = Pace()
        self.threads, self.counted = 0, 0.0
        try:
            with warnings.catch_warnings(action="ignore"):
                self.client = self.dask.Client(address, timeout=CONNECT_S, set_as_default=False)
        except (OSError, ValueError) as error:
            raise ArenaError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        try:
            self._check_workers()
        except ArenaError:
            self.client.close()
            raise
        if not self.threads:
            warn(f"{address} has no workers yet; waiting for them")

    def _lost(self) -> ArenaError:
        return ArenaError(
            f"lost the Dask scheduler at {self.address}. The finished games are stored, and the "
            "same command goes on from them."
        )

    def _ask(self, method: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
        if self.client.status != "running":
            raise self._lost()
        try:
            return method(*arguments, **keywords)
        except Exception as error:  # Dask has no one type for a closed connection
            raise self._lost() from error

    def _check_workers(self) -> None:
        run = self.client.run
        # This call needs nothing of ours on the worker, so it also finds where we are missing.
        versions = self._ask(run, metadata.version, "hex-arena", on_error="return")
        problems = [
            f"{worker} has {f'hex-arena {found}' if isinstance(found, str) else 'no hex-arena'}, "
            f"and the client {VERSION}"
            for worker, found in versions.items()
            if found != VERSION and not isinstance(found, OSError)
        ]
        if not problems:
            findings = self._ask(run, cluster_node.mismatch, self.session, on_error="ignore")
            problems = [f"{worker}: {finding}" for worker, finding in findings.items() if finding]
        if problems:
            raise InputError("the cluster does not match this machine:\n  " + "\n  ".join(problems))
        self._count_threads()

    def _count_threads(self) -> None:
        if time.monotonic() - self.counted > _RECOUNT_S:
            self.threads = sum(self._ask(self.client.nthreads).values())
            self.counted = time.monotonic()

    def feed(self, take: Callable[[int], list[Task]]) -> None:
        self._count_threads()
        while len(self.in_flight) < _BATCHES_PER_THREAD * max(1, self.threads):
            tasks = take(self.pace.games_in(_BATCH_S, _MAX_BATCH))
            if not tasks:
                return
            # As bytes, since Dask would search every tuple in its arguments for tasks of its own.
            parcel = pickle.dumps((self.session, tasks))
            future = self._ask(self.client.submit, cluster_node.play_parcel, parcel, pure=False)
            self.in_flight[future] = tasks
            future.add_done_callback(self.finished.put)

    def busy(self) -> bool:
        return bool(self.in_flight)

    def collect(self, timeout: float) -> list[Reply]:
        self._count_threads()
        try:
            future = self.finished.get(timeout=timeout)
        except queue.Empty:
            return []
        tasks = self.in_flight.pop(future, [])
        try:
            replies: list[Reply] = pickle.loads(future.result(timeout=CONNECT_S)) if tasks else []
        except (self.dask.KilledWorker, TimeoutError):
            future.cancel()
            return [Void(task, "a cluster worker was lost") for task in tasks]
        except Exception as error:
            if future.status != "error":
                raise self._lost() from error
            raise ArenaError(f"a cluster worker cannot play: {error!r}") from error
        self.pace.note(replies)
        return replies

    def cancel_waiting(self) -> None:
        # Dask deals batches out in order, so those beyond one per thread have hardly begun.
        for future in list(self.in_flight)[self.threads :]:
            del self.in_flight[future]
            future.cancel()

    def close(self) -> None:
        with contextlib.suppress(ArenaError):
            self._ask(self.client.cancel, list(self.in_flight))
            self._ask(self.client.run, cluster_node.end_session, self.session.id, on_error="ignore")
        with contextlib.suppress(Exception):
            self.client.close(timeout=2)
