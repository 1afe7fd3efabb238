"""Makes an opening book: distinct random lines, and with a judge only those that are even."""

import itertools
import json
import queue
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from arena.errors import ArenaError, InputError
from arena.referee import single
from arena.referee.jobs import Fatal, Job, Record, Reply, Setup, Slot, StartCheck, Task
from arena.referee.openings import random_opening
from arena.rules.game import Game
from arena.rules.outcome import side_points
from arena.workers.process import Forker
from arena.workers.worker import Worker, dismiss, worker_main

TRIALS = 10  # games of the judge against itself, for a line that is kept
LEAST_SHARE = 0.3  # of the points, for every side
_FIRST_LOOK = 4  # a line on which one side has no point after so many games is dropped
_MOST_MISSES = 2000  # random lines in a row that were known already


def distinct_lines(game: Game, plies: int, seed: str) -> Iterator[str]:
    """Lines that leave the game unfinished, each in another position, until none can be found."""
    if game.hidden:
        raise InputError(
            f"the legal moves of {game.id} depend on the deal, so it has no book; its deals "
            "vary anyway"
        )
    start, seen, misses = game.start(""), set(), 0
    for number in itertools.count():
        moves = random_opening(start, plies, f"{seed} {number}")
        end = start.copy()
        for move in moves:
            end.apply(move)
        position = json.dumps(end.view(0), sort_keys=True)
        misses = misses + 1 if position in seen or len(moves) < plies else 0
        if misses > _MOST_MISSES:
            return
        if not misses:
            seen.add(position)
            yield " ".join(map(game.text, moves))


class Judge:
    """An engine that plays a line out against itself, to see whether every side has its chances."""

    def __init__(self, setup: Setup, game: Game, workers: int) -> None:
        self.game = game
        self.deterministic = False  # then its trials begin with a random move for each seat
        (self.label,), (self.name,) = setup.labels, setup.engines
        self.forker = Forker(worker_main)
        self.workers = [Worker(self.forker, setup) for _ in range(workers)]
        self.free: queue.SimpleQueue[Worker] = queue.SimpleQueue()
        for worker in self.workers:
            self.free.put(worker)

    def _handle(self, task: Task) -> Reply:
        worker = self.free.get()
        try:
            worker.give([task])
            (reply,) = worker.receive()
            return Fatal("a worker died") if worker.dead else reply
        finally:
            self.free.put(worker)

    def _trial(self, line: str, number: int, varied: bool) -> Record:
        key = f"{line} {number}"
        if varied:
            state = self.game.start("")
            for text in line.split():
                state.play(text)
            more = random_opening(state, self.game.players, key)
            line = " ".join([line, *map(self.game.text, more)])
        job = Job(Slot(0, number, 0), self.label, key, (self.name,) * self.game.players, line)
        record = single.play(self._handle, job)
        for forfeit in record.forfeits:
            if forfeit.kind != "resign":
                raise ArenaError(f"the judge forfeited a game ({forfeit.kind}): {forfeit.detail}")
        return record

    def _repeats_itself(self) -> bool:
        """Tried from the start, since after a lopsided line even a random judge may repeat."""
        games = (self._trial("", number, False).moves.texts for number in range(_FIRST_LOOK))
        first = next(games)
        return all(game == first for game in games)

    def is_even(self, line: str) -> bool:
        records, sides = [self._trial(line, 0, False)], self.game.sides
        while True:
            least = min(
                sum(side_points(r.ranks, sides, side) for r in records) for side in set(sides)
            )
            if least + TRIALS - len(records) < LEAST_SHARE * TRIALS:
                return False
            if len(records) == TRIALS or (len(records) >= _FIRST_LOOK and not least):
                return bool(least)
            records.append(self._trial(line, len(records), self.deterministic))

    def verdicts(self, lines: Iterator[str]) -> Iterator[tuple[str, bool]]:
        """Each line in turn, with whether it is even."""
        single.settle(self._handle, StartCheck(self.name))
        self.deterministic = self._repeats_itself()
        with ThreadPoolExecutor(len(self.workers)) as threads:
            while batch := list(itertools.islice(lines, 4 * len(self.workers))):
                yield from zip(batch, threads.map(self.is_even, batch))

    def close(self) -> None:
        dismiss(self.workers)
        self.forker.close()
