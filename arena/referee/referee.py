"""Turns a task into a reply: seats the players, has the game played, and assigns any blame."""

import errno
import time
import traceback
from collections.abc import Mapping, Sequence
from contextlib import closing

from arena.errors import ArenaError, DealError
from arena.games.registry import find_spec
from arena.processes.causes import likely_cause
from arena.processes.faults import EngineError, VoidError
from arena.protocol.handshake import Handshake
from arena.protocol.narrator import Introduction
from arena.referee.clock import Clock
from arena.referee.engine import Engine
from arena.referee.jobs import (
    Dropped,
    Fatal,
    Job,
    Record,
    Reply,
    Setup,
    StartCheck,
    StartResult,
    Task,
    Void,
)
from arena.referee.live import LiveFile
from arena.referee.loop import GameLoop, Observer
from arena.referee.openings import listed_opening, random_opening
from arena.referee.player import Player
from arena.referee.warm import WarmEngines
from arena.rules.chance import derive
from arena.rules.game import Game

_ASLEEP_S = 1.0
_NO_BUGS = (ArenaError, EngineError, VoidError, OSError)


def luck_of(game: Game, key: str, rotation: int, first_engine: str) -> str:
    """The key of all chance in one game besides its deal: bots' seeds, stand-ins and timers."""
    return f"{key} {rotation if game.side_count() > 1 else first_engine}"


def bot_seed(luck: str, seat: int) -> int:
    return int(derive(luck, "bot", seat)[:8], 16) >> 1


def _where(job: Job, loop: GameLoop | None) -> str:
    moves = " ".join(loop.sheet.texts if loop else []) or "none"
    return f"with the seed {job.key} and after these moves: {moves}"


def _losers_stderr(loop: GameLoop, ranks: list[int]) -> dict[int, str]:
    return {
        seat: player.process.stderr_tail.decode("utf-8", "replace")
        for seat, player in loop.players.items()
        if ranks[seat] > 1 and isinstance(player, Engine)
        if player.process.stderr_tail and player.spec.copy
    }


def _game_failed(game: Game, where: str) -> ArenaError:
    """For the exception being handled: a bug, perhaps in a plug-in game."""
    return ArenaError(f"the game {game.id} failed, {where}\n{traceback.format_exc()}")


class Referee:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.engines = WarmEngines(setup)
        self.games = {
            label: find_spec(spec.game).load(spec.players, spec.options)
            for label, spec in setup.labels.items()
        }
        self.intros = {label: Introduction(game) for label, game in self.games.items()}

    def update(self, setup: Setup) -> None:
        """Take a setup with other engines."""
        self.setup = self.engines.setup = setup

    def handle(self, task: Task) -> Reply:
        try:
            if not isinstance(task, Job):
                return self.check(task)
            if not self.setup.live_folder:
                return self.play(task, {})
            with closing(LiveFile(self.setup.live_folder, task)) as live:
                return self.play(task, {}, [live])
        except VoidError as error:
            self.engines.abandon_game()
            return Void(task, str(error), error.engine)
        except DealError as error:
            self.engines.abandon_game()
            return Dropped(task, str(error)) if isinstance(task, Job) else Fatal(str(error))
        except ArenaError as error:
            return Fatal(str(error))
        except OSError as error:
            self.engines.abandon_game()
            hint = "; raise 'ulimit -n'" if error.errno in (errno.EMFILE, errno.ENFILE) else ""
            return Fatal(f"the arena cannot run its engines: {error.strerror}{hint}")

    def check(self, task: StartCheck) -> StartResult:
        spec = self.setup.engines[task.engine]
        engine, advice = None, ""
        try:
            engine = self.engines.launch(spec)
            engine.greet()
            engine.configure(spec.options)
            for label, game in self.games.items():
                if not engine.plays(game.id):
                    raise EngineError("crash", f"it does not play {game.id}")
                clock = Clock(spec.time or self.setup.labels[label].time)
                try:
                    engine.begin(game, self.intros[label], 0, 0, clock)
                except _NO_BUGS:
                    raise
                except Exception as error:
                    raise _game_failed(game, "in the start-up check") from error
                advice = advice or engine.advice(clock)
            self.engines.limits.check(engine.process, spec)
        except EngineError as error:
            if engine is not None:
                engine.leave(error)
            self.engines.abandon_game()
            error.detail += likely_cause(spec, error.stderr)
            return StartResult(spec.name, Handshake(), error.explain())
        self.engines.release_all()
        return StartResult(spec.name, engine.handshake, None, advice)

    def play(
        self, job: Job, people: Mapping[int, Player], observers: Sequence[Observer] = ()
    ) -> Record:
        """Play one game. `people` have the seats that no engine has."""
        started, wall_started = time.monotonic(), time.time()
        spec, game = self.setup.labels[job.label], self.games[job.label]
        own_times = [
            None if seat in people else self.setup.engines[name].time
            for seat, name in enumerate(job.engines)
        ]
        clocks = [Clock(control or spec.time, self.setup.margin) for control in own_times]
        luck = luck_of(game, job.key, job.slot.rotation, job.engines[0])
        loop = None
        try:
            loop = GameLoop(self.setup, game.start(job.key), clocks, luck)
            loop.observers = list(observers)
            self._seat_all(job, people, loop)
            if job.opening:
                opening = listed_opening(loop.state, job.opening)
            else:
                opening = random_opening(loop.state, spec.random_opening, job.key)
            outcome = loop.play(opening)
        except _NO_BUGS:
            raise
        except Exception as error:
            raise _game_failed(game, _where(job, loop)) from error
        if loop.forfeits:
            self._rule_out_own_fault(game, job, loop)
        duration = time.monotonic() - started
        # Monotonic time stands still while the machine sleeps.
        if time.time() - wall_started - duration > _ASLEEP_S and not people:
            raise VoidError("the machine was asleep")
        self.engines.release_all()
        return Record(
            job,
            outcome.ranks,
            outcome.scores,
            outcome.reason,
            loop.think_s,
            duration,
            loop.sheet.packed(),
            loop.forfeits,
            self.engines.poller.take_log(),
            _losers_stderr(loop, outcome.ranks),
        )

    def _rule_out_own_fault(self, game: Game, job: Job, loop: GameLoop) -> None:
        """A built-in bot runs only our code and the game's, so an error in it is no forfeit."""
        for forfeit in loop.forfeits:
            name = job.engines[forfeit.seat]
            if forfeit.at_start or forfeit.kind not in ("crash", "illegal"):
                continue
            for engine in self.engines.busy:
                raised = engine.process.program.child.returncode == 1  # and was not killed
                ours = engine.spec.name == name and engine.spec.builtin
                if ours and (raised or forfeit.kind == "illegal"):
                    if cause := forfeit.stderr.partition(f".{DealError.__name__}: ")[2]:
                        raise DealError(cause.strip())
                    raise ArenaError(
                        f"the game {game.id} failed inside the built-in bot {name}, "
                        f"{_where(job, loop)}\n{forfeit.detail}\n{forfeit.stderr}"
                    )

    def _seat_all(self, job: Job, people: Mapping[int, Player], loop: GameLoop) -> None:
        for seat in range(len(job.engines)):
            try:
                loop.seat(seat, people.get(seat) or self._seat(job, seat, loop))
            except EngineError as error:
                loop.forfeit(seat, error, at_start=True)
        self.engines.pause_idle()
        for engine in self.engines.busy:
            if engine.spec.ponder and not engine.process.stopped:
                engine.process.may_run = True
                engine.process.resume()

    def _seat(self, job: Job, seat: int, loop: GameLoop) -> Engine:
        name, game = job.engines[seat], self.games[job.label]
        if name in job.absent:
            raise EngineError("crash", "not played: it failed to start three times running")
        spec, seed = self.setup.engines[name], bot_seed(loop.luck, seat)
        options = spec.options
        if job.options:
            options = options | {key: text for owner, key, text in job.options if owner == name}
        warm = self.engines.take(name, job.key if game.hidden else None)
        while True:
            engine = warm or self.engines.launch(spec)
            engine.may_void = not spec.handed_in  # or an entry could call off each game it loses
            try:
                if warm is None:
                    engine.greet()
                    engine.process.program.look()
                engine.configure(options)
                if game.hidden:
                    engine.deals_seen.add(job.key)
                engine.begin(game, self.intros[job.label], seat, seed, loop.clocks[seat])
            except EngineError as error:
                engine.leave(error)
                if warm is None:
                    raise
                warm = None  # what went wrong after its last game must not cost it this one
            else:
                if warm is not None:
                    engine.process.stderr_tail = b""  # it is about earlier games
                return engine

    def close(self) -> None:
        self.engines.close()
