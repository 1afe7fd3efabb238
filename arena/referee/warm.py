"""Keeps a bounded number of engines running between games, and paused while they are in none."""

import contextlib
import os
import resource

from arena.processes import limits
from arena.processes.faults import EngineError, VoidError
from arena.processes.launch import command_line
from arena.processes.polling import Poller
from arena.processes.process import Process
from arena.processes.runtimes import environment
from arena.processes.sandbox import confine
from arena.processes.spawn import Guarded
from arena.processes.spec import EngineSpec
from arena.referee.engine import Engine
from arena.referee.gtp import GtpEngine
from arena.referee.hai import HaiEngine
from arena.referee.jobs import Setup

MAX_LIVE = 8
MAX_DEALS_SEEN = 20_000  # then the process is replaced, which keeps the memory of them bounded
QUIT_GRACE_S = 0.5
_FILES_PER_ENGINE = 4
_FILES_IN_RESERVE = 24


class WarmEngines:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.poller = Poller(setup.log)
        self.idle: list[Engine] = []  # the longest idle first
        self.busy: list[Engine] = []
        self.limits = limits.Watcher(self.poller)
        self.launched = 0
        files = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
        room = (files - _FILES_IN_RESERVE) // _FILES_PER_ENGINE
        self.capacity = MAX_LIVE if files == resource.RLIM_INFINITY else min(MAX_LIVE, room)

    def take(self, name: str, secret_deal: str | None) -> Engine | None:
        """An idle process of this engine that has not seen this deal."""
        for engine in reversed(self.idle.copy()):
            if engine.spec.name == name:
                self.idle.remove(engine)
                if not engine.process.ended and secret_deal not in engine.deals_seen:
                    self.busy.append(engine)
                    return engine
                self.dismiss([engine])
        return None

    def launch(self, spec: EngineSpec) -> Engine:
        """A new process, not yet greeted."""
        while self.idle and len(self.idle) + len(self.busy) >= self.capacity:
            self.dismiss([self.idle.pop(0)])
        command, env = command_line(spec), environment(spec, os.environ)
        if spec.sandbox:
            command, env = confine(command, spec, self.setup), {}
        process = Process(self.poller, spec.name, Guarded(command, spec.folder, env))
        self.launched += 1
        self.limits.hold(process, spec)
        protocol = GtpEngine if spec.protocol == "gtp" else HaiEngine
        self.busy.append(protocol(spec, process, self.setup.timeouts))
        return self.busy[-1]

    def pause_idle(self) -> None:
        for engine in self.idle:
            engine.process.pause()

    def release_all(self) -> None:
        """The game is over: keep the processes that can play another."""
        spent: list[Engine] = []
        for engine in self.busy:
            if not engine.process.stopped:
                engine.process.may_run = engine.prompted = False
                worn = engine.spec.restart or len(engine.deals_seen) >= MAX_DEALS_SEEN
                (spent if worn else self.idle).append(engine)
        self.busy = []
        self.dismiss(spent)

    def abandon_game(self) -> None:
        for engine in self.busy:
            engine.process.stop()
        self.busy = []

    def dismiss(self, engines: list[Engine]) -> None:
        if not engines:
            return
        # One that was paused may not have got to the end of its last `gameover`.
        behind = [engine for engine in engines if engine.process.paused]
        for engine in engines:
            engine.process.may_run = True
        for engine in behind:
            with contextlib.suppress(EngineError, VoidError):
                engine.catch_up()
        for engine in engines:
            engine.farewell()
        for engine in engines:
            engine.process.await_exit(QUIT_GRACE_S)
            engine.process.stop()

    def own_processes(self) -> set[int]:
        """The engines and their guards."""
        programs = [e.process.program for e in self.idle + self.busy if not e.process.stopped]
        return {pid for program in programs for pid in (program.pid, program.guard.pid)}

    def dismiss_all(self) -> None:
        self.abandon_game()
        self.dismiss(self.idle)
        self.idle = []

    def close(self) -> None:
        self.dismiss_all()
        self.poller.closed = True
