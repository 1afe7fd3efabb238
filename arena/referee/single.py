"""Plays single games outside a run: against a person, again from a store, or for a book."""

import contextlib
from collections.abc import Callable, Iterator, Mapping

from arena.errors import ArenaError, InputError
from arena.processes.faults import MAX_VOIDS, VoidError
from arena.referee.jobs import (
    Dropped,
    Fatal,
    Forfeit,
    Job,
    Record,
    Reply,
    Setup,
    StartCheck,
    Task,
    Void,
)
from arena.referee.loop import Observer
from arena.referee.player import Player
from arena.referee.referee import Referee
from arena.rules.game import State


class StartError(InputError):
    def __init__(self, engine: str, problem: str) -> None:
        super().__init__(f"{engine} failed the start-up check: {problem}")
        self.problem = problem


def settle(handle: Callable[[Task], Reply], task: Task) -> Record | None:
    """Ask until the task is not void. A start-up check that passes gives None."""
    for _ in range(MAX_VOIDS):
        reply = handle(task)
        if isinstance(reply, Fatal | Dropped):
            raise ArenaError(reply.cause)
        if isinstance(reply, Record):
            return reply
        if not isinstance(reply, Void):
            if reply.problem:
                raise StartError(reply.engine, reply.problem)
            return None
        cause = reply.cause
    raise ArenaError(f"a game was void {MAX_VOIDS} times: {cause}")


@contextlib.contextmanager
def checked_referee(setup: Setup) -> Iterator[Referee]:
    """A referee in this thread, whose engines have passed the start-up check. Or `StartError`."""
    with contextlib.closing(Referee(setup)) as referee:
        for name in setup.engines:
            settle(referee.handle, StartCheck(name))
        yield referee


def play(handle: Callable[[Task], Reply], job: Job) -> Record:
    """A game between engines. `handle` is a referee's, or passes the task to one."""
    record = settle(handle, job)
    assert record
    return record


class _Scribe(Observer):
    """Keeps the moves, and tells the observer of each once, however often the game is set up."""

    def __init__(self, observer: Observer) -> None:
        self.observer = observer
        self.moves: list[str] = []
        self.ply = 0

    def moving(self, state: State, move: int) -> None:
        self.ply += 1
        if self.ply > len(self.moves):
            self.moves.append(state.game.text(move))
            self.observer.moving(state, move)

    def forfeited(self, forfeit: Forfeit) -> None:
        self.observer.forfeited(forfeit)


def play_with(
    referee: Referee, job: Job, people: Mapping[int, Player], observer: Observer
) -> Record:
    """A game with people in it. They lose no moves to a void: new engines go on from there."""
    scribe = _Scribe(observer)

    def go_on(task: Task) -> Reply:
        scribe.ply, opening = 0, max(job.opening, " ".join(scribe.moves), key=len)
        try:
            return referee.play(job._replace(opening=opening), people, [scribe])
        except VoidError as error:
            referee.engines.abandon_game()
            return Void(task, str(error))

    return play(go_on, job)
