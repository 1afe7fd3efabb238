"""Lets others watch the game that a worker is playing, through a small file that it keeps current.

The worker never waits for a reader. A game that is over in a moment is never written at all.
"""

import contextlib
import json
import os
from typing import Final

from arena.processes.polling import monotonic
from arena.referee.jobs import Job
from arena.referee.loop import Observer
from arena.rules.game import State

_EVERY_S: Final = 0.25
_THOUGHT_S: Final = 0.02  # after so long a think, the move and the reply to it are written at once


class LiveFile(Observer):
    def __init__(self, folder: str, job: Job) -> None:
        self.folder = folder
        self.job = job
        self.moves: list[int] = []
        self.moved: float = monotonic()
        self.written: float = self.moved
        self.slow_moves = 0
        self.path = ""

    def moving(self, state: State, move: int) -> None:
        self.moves.append(move)
        before, self.moved = self.moved, monotonic()
        self.slow_moves = 2 if self.moved - before > _THOUGHT_S else self.slow_moves - 1
        if self.slow_moves > 0 or self.moved - self.written > _EVERY_S:
            self.written = self.moved
            self.write([state.game.text(made) for made in self.moves])

    def write(self, texts: list[str]) -> None:
        job = self.job
        self.path = os.path.join(self.folder, f"{os.getpid()}.json")
        game = {"label": job.label, "key": job.key, "engines": job.engines, "moves": texts}
        with contextlib.suppress(OSError):
            with open(f"{self.path}.new", "w") as file:
                file.write(json.dumps(game))
            # Renaming over a file would make some file systems write it out to the disk first.
            with contextlib.suppress(FileNotFoundError):
                os.unlink(self.path)
            os.rename(f"{self.path}.new", self.path)

    def close(self) -> None:
        if self.path:
            with contextlib.suppress(OSError):
                os.unlink(self.path)
