"""Keeps a bounded number of engines warm between games."""

import os
import resource

from arena.referee.faults import EngineError
from arena.referee.gtp import GtpPlayer
from arena.referee.hai import HaiPlayer
from arena.referee.jobs import EngineSpec, Setup
from arena.referee.launch import command_line
from arena.referee.player import Player
from arena.referee.process import Process, Switchboard

MAX_LIVE = 8
MAX_DEALS_SEEN = 20_000  # then the process is replaced, which keeps the memory of them bounded
QUIT_GRACE_S = 0.5
_FILES_PER_ENGINE = 4
_FILES_IN_RESERVE = 24


class Bench:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.board = Switchboard(setup.log)
        self.idle: list[Player] = []  # the longest idle first
        self.busy: list[Player] = []
        files = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
        room = (files - _FILES_IN_RESERVE) // _FILES_PER_ENGINE
        self.capacity = MAX_LIVE if files == resource.RLIM_INFINITY else min(MAX_LIVE, room)
        if any(spec.memory for spec in setup.engines.values()):
            from arena.referee import memory  # psutil is slow to load

            memory.watch(self.board)

    def warm(self, name: str, secret_deal: str | None) -> Player | None:
        """An idle process of this engine that has not seen this deal."""
        for player in reversed(self.idle.copy()):
            if player.spec.name == name:
                self.idle.remove(player)
                if not player.process.ended and secret_deal not in player.deals_seen:
                    self.busy.append(player)
                    return player
                self.dismiss([player])
        return None

    def launch(self, spec: EngineSpec) -> Player:
        """A new process, not yet greeted."""
        while self.idle and len(self.idle) + len(self.busy) >= self.capacity:
            self.dismiss([self.idle.pop(0)])
        command, env = command_line(spec), {**os.environ, **spec.env}
        if spec.sandbox:
            from arena.referee.sandbox import confine

            command, env = confine(command, spec, self.setup), {}
        process = Process(self.board, spec.name, command, spec.folder, env)
        process.memory_limit = spec.memory or 0
        dialect = GtpPlayer if spec.protocol == "gtp" else HaiPlayer
        self.busy.append(dialect(spec, process, self.setup.timeouts))
        return self.busy[-1]

    def expel(self, player: Player, error: EngineError) -> None:
        player.process.attach_evidence(error)
        player.process.stop()

    def release_all(self) -> None:
        """The game is over: keep the processes that can play another."""
        players = [player for player in self.busy if not player.process.stopped]
        spent = [p for p in players if p.spec.restart or len(p.deals_seen) >= MAX_DEALS_SEEN]
        self.idle += [player for player in players if player not in spent]
        self.busy = []
        self.dismiss(spent)

    def abandon_game(self) -> None:
        for player in self.busy:
            player.process.stop()
        self.busy = []

    def dismiss(self, players: list[Player]) -> None:
        for player in players:
            player.farewell()
        for player in players:
            player.process.await_exit(QUIT_GRACE_S)
            player.process.stop()

    def close(self) -> None:
        self.abandon_game()
        self.dismiss(self.idle)
        self.idle = []
        self.board.closed = True
