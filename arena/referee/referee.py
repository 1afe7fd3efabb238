"""Turns a task into a reply: seats the engines, has the game played, and assigns any blame."""

import errno
import time

from arena.errors import ArenaError
from arena.games.registry import find_spec
from arena.protocol.narrator import Introduction
from arena.referee.bench import Bench
from arena.referee.clock import Clock
from arena.referee.faults import EngineError, SuspendedError
from arena.referee.jobs import Audition, Fatal, Job, Record, Reply, Setup, Task, Verdict, Void
from arena.referee.openings import listed_opening, random_opening
from arena.referee.player import Player
from arena.referee.table import Table
from arena.rules.chance import derive

_ASLEEP_S = 1.0


class Referee:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.bench = Bench(setup)
        self.games = {
            label: find_spec(event.game).load(event.players, event.options)
            for label, event in setup.events.items()
        }
        self.intros = {label: Introduction(game) for label, game in self.games.items()}

    def handle(self, task: Task) -> Reply:
        try:
            return self.play(task) if isinstance(task, Job) else self.audition(task)
        except SuspendedError as error:
            self.bench.abandon_game()
            return Void(task, str(error))
        except ArenaError as error:
            return Fatal(str(error))
        except OSError as error:
            self.bench.abandon_game()
            hint = "; raise 'ulimit -n'" if error.errno in (errno.EMFILE, errno.ENFILE) else ""
            return Fatal(f"the arena cannot run its engines: {error.strerror}{hint}")

    def audition(self, task: Audition) -> Verdict:
        spec = self.setup.engines[task.engine]
        player = None
        try:
            player = self.bench.launch(spec)
            player.greet()
            for label, game in self.games.items():
                if not player.plays(game.id):
                    raise EngineError("crash", f"it does not play {game.id}")
                clock = Clock(spec.time or self.setup.events[label].time)
                player.begin(game, self.intros[label], 0, 0, clock)
        except EngineError as error:
            if player is not None:
                self.bench.expel(player, error)
            self.bench.abandon_game()
            return Verdict(task, "", error.explain())
        self.bench.release_all()
        return Verdict(task, player.identity, None)

    def open_table(self, job: Job) -> Table:
        """Seat the engines. A seat whose name is empty is left for the caller to play."""
        event, engines = self.setup.events[job.label], self.setup.engines
        state = self.games[job.label].start(job.key)
        clocks = [
            Clock((engines[name].time if name else None) or event.time) for name in job.engines
        ]
        seating = job.slot.rotation if state.game.side_count() > 1 else job.engines[0]
        table = Table(self.bench, state, clocks, f"{job.key} {seating}")
        for seat, name in enumerate(job.engines):
            try:
                if name:
                    table.players[seat] = self.seat(job, seat, table)
            except EngineError as error:
                table.forfeit(seat, error, at_start=True)
        return table

    def play(self, job: Job) -> Record:
        started, wall_started = time.monotonic(), time.time()
        table = self.open_table(job)
        event, state = self.setup.events[job.label], table.state
        opening = listed_opening(state, job.opening) if job.opening else []
        if event.random_opening:
            opening = random_opening(state, event.random_opening, job.key)
        outcome = table.play(opening)
        duration = time.monotonic() - started
        if time.time() - wall_started - duration > _ASLEEP_S:  # monotonic time stands still then
            raise SuspendedError("the machine was asleep")
        self.bench.release_all()
        return Record(
            job,
            outcome.ranks,
            outcome.scores,
            outcome.reason,
            table.think_s,
            duration,
            table.packed_moves(),
            table.forfeits,
            self.bench.board.take_log(),
        )

    def seat(self, job: Job, seat: int, table: Table) -> Player:
        name, game = job.engines[seat], self.games[job.label]
        if name in job.absent:
            raise EngineError("crash", "not played: it failed to start three times running")
        seed = int(derive(table.luck, "bot", seat)[:8], 16) >> 1
        warm = self.bench.warm(name, job.key if game.hidden else None)
        while True:
            player = warm or self.bench.launch(self.setup.engines[name])
            try:
                if warm is None:
                    player.greet()
                if game.hidden:
                    player.deals_seen.add(job.key)
                player.begin(game, self.intros[job.label], seat, seed, table.clocks[seat])
            except EngineError as error:
                self.bench.expel(player, error)
                if warm is None:
                    raise
                warm = None  # what went wrong after its last game must not cost it this one
            else:
                return player

    def close(self) -> None:
        self.bench.close()
